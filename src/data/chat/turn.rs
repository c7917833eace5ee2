//! One turn of a conversation, in OpenAI's, ShareGPT's or Anthropic's layout.

use serde::de::IgnoredAny;

use super::Excerpt;
use super::call::name_and_arguments;
use crate::data::files::folded;
use crate::data::tree::json::{Json, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::data) enum Speaker {
    User,
    Assistant,
    System,
    /// A tool with its result, or anyone who is not known.
    Tool,
}

#[derive(Debug)]
pub(in crate::data) struct Turn<'a> {
    pub(in crate::data) speaker: Speaker,
    /// All that it says besides its calls. None is empty.
    pub(in crate::data) texts: Vec<Excerpt<'a>>,
    /// The name of each tool that it calls, and the arguments if there are any.
    pub(super) calls: Vec<(String, Option<Excerpt<'a>>)>,
    /// The byte of the cell at which it ends.
    pub(super) end: usize,
}

/// What is wrong with a turn, to follow "turn 3 has".
type Fault = String;

const SPEAKER: [&str; 2] = ["role", "from"];
/// These keys hold nothing that anyone said.
const MARKUP: [&str; 7] = ["role", "from", "name", "id", "tool_call_id", "type", "signature"];
/// What opens and closes a call inside the assistant's words.
const TAGS: [(&str, &str); 2] =
    [("<tool_call>", "</tool_call>"), ("<functioncall>", "<|endoftext|>")];

pub(super) fn role<'j>(turn: &'j Json<'_>) -> Option<&'j str> {
    SPEAKER.into_iter().find_map(|key| turn.get(key)?.as_text())
}

impl Speaker {
    /// The speaker of a role, and whether the whole content of such a turn is calls.
    pub(super) fn of(role: &str) -> (Self, bool) {
        match &*folded(role) {
            "user" | "human" => (Self::User, false),
            "assistant" | "gpt" | "model" | "bot" => (Self::Assistant, false),
            "functioncall" | "functioncalls" | "toolcall" | "toolcalls" => (Self::Assistant, true),
            "system" | "developer" => (Self::System, false),
            _ => (Self::Tool, false),
        }
    }
}

impl<'a> Turn<'a> {
    pub(super) fn parse(cell: &Excerpt<'a>, json: &Json<'_>) -> Result<Self, Fault> {
        let (Value::Object(members), Some(role)) = (&json.value, role(json)) else {
            return Err("no `role` or `from`".to_owned());
        };
        let (speaker, is_calls) = Speaker::of(role);
        let mut turn = Self { speaker, texts: Vec::new(), calls: Vec::new(), end: json.bytes.end };
        for (key, value) in members.iter().filter(|it| !matches!(it.1.value, Value::Scalar(_))) {
            match &**key {
                "tool_calls" | "function_call" => turn.add_calls(cell, value)?,
                "content" | "value" if is_calls && !has_tags(value) => {
                    turn.add_calls(cell, value)?
                }
                "content" | "value" => turn.add_content(cell, value)?,
                // Reasoning may name a value too.
                _ if speaker != Speaker::User && !MARKUP.contains(&&**key) => {
                    turn.texts.push(cell.value(value));
                }
                _ => {}
            }
        }
        turn.texts.retain(|it| !it.text.is_empty());
        Ok(turn)
    }

    pub(in crate::data) fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    fn add_content(&mut self, cell: &Excerpt<'a>, content: &Json<'_>) -> Result<(), Fault> {
        match &content.value {
            Value::List(parts) => parts.iter().try_for_each(|part| self.add_content(cell, part))?,
            Value::Text(..) if self.speaker == Speaker::Assistant => {
                self.add_tagged(cell.value(content).trimmed())?;
            }
            Value::Text(text, _) => {
                // Some templates give a tool's result as a turn of the user's.
                if text.trim_start().starts_with("<tool_response>") {
                    self.speaker = Speaker::Tool;
                }
                self.texts.push(cell.value(content).trimmed());
            }
            _ => match (content.get("type").and_then(Json::as_text), content.get("text")) {
                (Some("tool_use"), _) => self.add_calls(cell, content)?,
                (Some("tool_result"), _) => {
                    self.speaker = Speaker::Tool;
                    self.texts.push(cell.value(content));
                }
                (_, Some(text)) if text.as_text().is_some() => self.add_content(cell, text)?,
                _ if self.speaker == Speaker::User => {}
                _ => self.texts.push(cell.value(content)),
            },
        }
        Ok(())
    }

    fn add_tagged(&mut self, words: Excerpt<'a>) -> Result<(), Fault> {
        let Some((open, close)) = TAGS.into_iter().find(|it| words.text.contains(it.0)) else {
            self.texts.push(words);
            return Ok(());
        };
        let (text, mut read) = (&*words.text, 0);
        while let Some(tag) = text[read..].find(open).map(|at| read + at) {
            let start = tag + open.len();
            // Words about the tag are no call.
            if !text[start..].trim_start().starts_with(['{', '[']) {
                self.texts.push(words.slice(std::mem::replace(&mut read, start)..start));
                continue;
            }
            let end = text[start..].find(close).map_or(text.len(), |at| start + at);
            let call = words.slice(start..end);
            let json = Json::parse(&call.text).ok_or_else(|| no_json(A_CALL, &call.text))?;
            self.add_calls(&call, &json)?;
            self.texts.push(words.slice(read..tag));
            read = text.len().min(end + close.len());
        }
        self.texts.push(words.slice(read..text.len()));
        Ok(())
    }

    /// `json` is a call, a list of them, or a string that spells either.
    fn add_calls(&mut self, outer: &Excerpt<'a>, json: &Json<'_>) -> Result<(), Fault> {
        match &json.value {
            Value::List(calls) => calls.iter().try_for_each(|call| self.add_calls(outer, call)),
            Value::Text(text, _) if text.trim().is_empty() => Ok(()),
            Value::Text(..) => {
                let inner = outer.value(json);
                self.add_calls(&inner, &strict(A_CALL, &inner.text)?)
            }
            Value::Scalar("null" | "None") => Ok(()),
            _ => {
                let (name, arguments) = name_and_arguments(json).ok_or("a call with no name")?;
                let arguments = arguments.map(|it| arguments_at(outer, it)).transpose()?;
                self.calls.push((name.to_owned(), arguments.flatten()));
                Ok(())
            }
        }
    }
}

const A_CALL: &str = "a call that is";

fn has_tags(content: &Json<'_>) -> bool {
    let is_tagged = |text: &str| TAGS.iter().any(|(open, _)| text.contains(open));
    content.as_text().is_some_and(|text| !text.starts_with(['{', '[']) && is_tagged(text))
}

fn arguments_at<'a>(outer: &Excerpt<'a>, json: &Json<'_>) -> Result<Option<Excerpt<'a>>, Fault> {
    match &json.value {
        Value::Object(_) | Value::List(_) => Ok(Some(outer.value(json))),
        Value::Scalar("null" | "None") => Ok(None),
        Value::Scalar(_) => Err("arguments that are no JSON object".to_owned()),
        Value::Text(text, _) if text.trim().is_empty() => Ok(None),
        Value::Text(..) => {
            let inner = outer.value(json);
            arguments_at(&inner, &strict("arguments that are", &inner.text)?)
        }
    }
}

/// A model that is trained on a string must learn JSON from it, and not Python's spelling.
fn strict<'t>(what: &str, text: &'t str) -> Result<Json<'t>, Fault> {
    let is_json = serde_json::from_str::<IgnoredAny>(text).is_ok();
    Json::parse(text).filter(|_| is_json).ok_or_else(|| no_json(what, text))
}

fn no_json(what: &str, text: &str) -> Fault {
    match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => format!("{what} nested too deeply: the limit is 200"),
        Err(error) => {
            // Its line and column count within the string, and would be taken for the file's.
            let error = error.to_string();
            let cause = error.rsplit_once(" at line ").map_or(&*error, |it| it.0);
            format!("{what} no JSON: {cause}")
        }
    }
}
