//! A list of turns, and the source and the target that are read out of it.

use super::turn::role;
use super::{Excerpt, Speaker, Turn};
use crate::data::tree::json::{Json, Value};
use crate::data::{Edit, edited};

/// How many prefixes of a conversation also count as conversations. Each costs a copy.
const MOST_EARLY_ENDS: usize = 32;

#[derive(Debug)]
pub(in crate::data) struct Conversation<'a> {
    pub(in crate::data) cell: &'a str,
    pub(in crate::data) turns: Vec<Turn<'a>>,
}

/// A text that is put together from excerpts.
#[derive(Default)]
pub(in crate::data) struct JoinedExcerpts<'c> {
    pub(in crate::data) text: String,
    /// Where each excerpt starts in it, and the turn that it is from.
    parts: Vec<(usize, usize, &'c Excerpt<'c>)>,
}

impl<'a> Conversation<'a> {
    /// Whether the cell is meant as one, although some turn may be broken.
    pub(in crate::data) fn is_one(cell: &str) -> bool {
        let names_speakers = ["role", "from"].iter().any(|key| cell.contains(key));
        let Some(Value::List(turns)) =
            names_speakers.then(|| Json::parse_nested(cell)).flatten().map(|it| it.value)
        else {
            return false;
        };
        turns.iter().any(|turn| {
            role(turn).is_some_and(|role| Speaker::of(role).0 != Speaker::Tool)
                && turn.get("content").or(turn.get("value")).is_some()
        })
    }

    /// An error completes the sentence "the conversation is …".
    pub(in crate::data) fn parse(cell: &'a str) -> Result<Self, String> {
        let Some(Value::List(turns)) = Json::parse(cell).map(|it| it.value) else {
            return Err("not a list of turns".to_owned());
        };
        let whole = Excerpt::whole(cell);
        let parse = |(number, turn)| {
            Turn::parse(&whole, turn).map_err(|it| format!("broken: turn {number} has {it}"))
        };
        Ok(Self { cell, turns: (1usize..).zip(&turns).map(parse).collect::<Result<_, _>>()? })
    }

    /// What the user says before the last call, or in all if there is no call.
    pub(in crate::data) fn source(&self) -> String {
        self.words_until(self.last()).text
    }

    /// The calls, as a list in JSON.
    pub(in crate::data) fn target(&self) -> String {
        self.calls_until(self.last()).text
    }

    pub(in crate::data) fn has_calls(&self) -> bool {
        self.turns.iter().any(Turn::has_calls)
    }

    /// The last turn that bears on the source and the target.
    pub(in crate::data) fn last(&self) -> usize {
        self.turns.iter().rposition(Turn::has_calls).unwrap_or(self.turns.len().saturating_sub(1))
    }

    /// Where the conversation can end if it is to have this turn. Calls with no result between them
    /// answer one request.
    pub(in crate::data) fn end_of_calls(&self, turn: usize) -> usize {
        turn + self.turns[turn + 1..].iter().take_while(|it| it.has_calls()).count()
    }

    /// The first few turns, other than the last, that end a run of calls.
    pub(in crate::data) fn early_ends(&self) -> impl Iterator<Item = usize> {
        let pairs = self.turns.windows(2).enumerate();
        let ends = pairs.filter(|(_, pair)| pair[0].has_calls() && !pair[1].has_calls());
        ends.map(|(at, _)| at).take(MOST_EARLY_ENDS)
    }

    /// Whether [`Self::early_ends`] may leave some out.
    pub(in crate::data) fn has_many_ends(&self) -> bool {
        self.early_ends().count() == MOST_EARLY_ENDS
    }

    /// The source and the target, if the conversation ended with this turn.
    pub(in crate::data) fn texts_until(&self, last: usize) -> [String; 2] {
        [self.words_until(last).text, self.calls_until(last).text]
    }

    pub(in crate::data) fn cell_until(&self, last: usize) -> String {
        edited(self.cell, &[self.cut_after(last)])
    }

    /// The edit of the cell that takes the later turns out.
    pub(in crate::data) fn cut_after(&self, last: usize) -> Edit<'static> {
        Edit::new(self.turns[last].end..self.turns[self.turns.len() - 1].end, "")
    }

    pub(in crate::data) fn words_until(&self, last: usize) -> JoinedExcerpts<'_> {
        let mut words = JoinedExcerpts::default();
        let turns = self.turns.iter().enumerate().take(last + 1);
        for (at, turn) in turns.filter(|it| it.1.speaker == Speaker::User) {
            for text in &turn.texts {
                words.text.extend((!words.parts.is_empty()).then_some('\n'));
                words.push(at, text);
            }
        }
        // No source is empty, and a conversation in which the user says nothing is no bad row.
        words.text.extend(words.parts.is_empty().then_some('…'));
        words
    }

    pub(in crate::data) fn calls_until(&self, last: usize) -> JoinedExcerpts<'_> {
        let mut calls = JoinedExcerpts { text: "[".to_owned(), parts: Vec::new() };
        for (at, turn) in self.turns.iter().enumerate().take(last + 1) {
            for (name, arguments) in &turn.calls {
                let gap = if calls.text.len() > 1 { ", " } else { "" };
                let name = serde_json::Value::from(name.as_str());
                calls.text += &format!(r#"{gap}{{"name": {name}, "arguments": "#);
                match arguments {
                    Some(arguments) => calls.push(at, arguments),
                    None => calls.text += "{}",
                }
                calls.text.push('}');
            }
        }
        calls.text.push(']');
        calls
    }
}

impl<'c> JoinedExcerpts<'c> {
    fn push(&mut self, turn: usize, excerpt: &'c Excerpt<'c>) {
        self.parts.push((self.text.len(), turn, excerpt));
        self.text += &excerpt.text;
    }

    /// The turn that an edit of this text falls in, and the same edit of the cell. `None` unless it
    /// is within one excerpt.
    pub(in crate::data) fn trace(
        &self,
        cell: &str,
        edit: &Edit<'_>,
    ) -> Option<(usize, Edit<'static>)> {
        let nth = self.parts.partition_point(|it| it.0 <= edit.bytes.start).checked_sub(1)?;
        let (start, turn, excerpt) = self.parts[nth];
        let bytes = edit.bytes.start - start..edit.bytes.end - start;
        (bytes.end <= excerpt.text.len()).then_some(())?;
        Some((turn, excerpt.edit(cell, bytes, &edit.new)?))
    }
}
