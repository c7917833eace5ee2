//! Rasa's training data: under `nlu`, intents with their examples, and lookup tables.
//!
//! New examples keep the order in which they were made, so an intent may have several entries,
//! which Rasa joins.

use saphyr_parser::ScalarStyle;
use serde_json::Value;

use super::document::{Members, Sentences, TEXT, text_of};
use super::limits::VALUE_BYTES;
use super::log::Log;
use super::table::SAMPLE;
use super::values::NamedValue;
use super::yaml::{Content, Node};
use crate::data::tree::Marked;
use crate::wording::counted;
use crate::{InputError, Result};

const ANNOTATION: &str = "annotation";
const METADATA: &str = "metadata";

#[derive(Debug)]
pub(super) struct Rasa {
    version: Option<String>,
    /// The spaces before the dash of an intent.
    indent: String,
    /// For each entry of an intent: its name, and the lines that open it, but for that indent.
    headings: Vec<(String, String)>,
    /// The heading of each example.
    examples: Vec<usize>,
}

pub(super) fn is_rasa(text: &str) -> bool {
    text.lines()
        .take(SAMPLE)
        .any(|line| line.split('#').next().is_some_and(|it| it.trim_end() == "nlu:"))
}

/// The entries under `nlu`.
fn entries<'n>(
    roots: &'n [Node],
    file: &str,
) -> Result<impl Iterator<Item = &'n Node> + Clone + use<'n>> {
    let lists = roots.iter().filter_map(|root| root.get("nlu"));
    if lists.clone().all(|list| list.items().is_empty()) {
        let fault = InputError::in_file(file, "the YAML has no list under the key `nlu`");
        return Err(fault
            .with_help("of YAML, only Rasa's training data is read".to_owned())
            .into());
    }
    Ok(lists.flat_map(Node::items))
}

/// Each example of an entry: its line, its text and its metadata.
fn examples<'n>(entry: &'n Node, log: &mut Log) -> Result<Vec<(usize, &'n str, Option<&'n Node>)>> {
    let (mut found, Some(examples)) = (Vec::new(), entry.get("examples")) else {
        return Ok(Vec::new());
    };
    for (line, text) in
        (examples.first_line()..).zip(examples.text().unwrap_or_default().lines().map(str::trim))
    {
        match text.strip_prefix('-') {
            Some(text) => found.push((line, text.trim(), None)),
            None if text.is_empty() || text.starts_with('#') => {}
            None => log.bad_row(line, "the example does not start with `- `")?,
        }
    }
    for item in examples.items() {
        match item.get(TEXT).unwrap_or(item).text() {
            Some(text) => found.push((item.line, text.trim(), item.get(METADATA))),
            None => log.bad_row(item.line, "the example has no `text`")?,
        }
    }
    found.retain(|it| !it.1.is_empty());
    Ok(found)
}

/// The values of each lookup table.
pub(super) fn lookups(text: &str, log: &mut Log) -> Result<Vec<NamedValue>> {
    let (roots, mut values) = (Node::parse(text, log.file())?, Vec::new());
    for entry in entries(&roots, log.file())? {
        if let Some(name) = entry.get("lookup").and_then(Node::text) {
            values.extend(examples(entry, log)?.iter().map(|&(line, value, _)| NamedValue {
                name: name.to_owned(),
                value: value.to_owned(),
                line,
            }));
        }
    }
    Ok(values)
}

/// A scalar as it was written, if that needed no quotes. JSON's quotes are YAML's too.
fn spelled(node: &Node) -> String {
    match &node.content {
        Content::Scalar(text, ScalarStyle::Plain) if !text.contains('\n') => text.clone(),
        _ => node.to_json().to_string(),
    }
}

impl Rasa {
    pub(super) fn read(
        text: &str,
        log: &mut Log,
        add: &mut dyn FnMut(usize, Members),
    ) -> Result<Self> {
        let roots = Node::parse(text, log.file())?;
        let entries = entries(&roots, log.file())?;
        let first =
            entries.clone().next().and_then(|entry| text.lines().nth(entry.line.checked_sub(1)?));
        let mut rasa = Self {
            version: roots.iter().find_map(|root| root.get("version")).map(spelled),
            indent: first.unwrap_or_default().chars().take_while(|&c| c == ' ').collect(),
            headings: Vec::new(),
            examples: Vec::new(),
        };
        for entry in entries.clone() {
            let Some((intent, name)) = entry.get("intent").and_then(|it| Some((it, it.text()?)))
            else {
                continue;
            };
            if name.len() > VALUE_BYTES {
                log.bad_row(intent.line, "the intent's name is over the limit of 10,000 bytes")?;
                continue;
            }
            let metadata = entry.get(METADATA).map(|it| format!("  {METADATA}: {}\n", spelled(it)));
            rasa.headings.push((
                name.to_owned(),
                format!("- intent: {}\n{}", spelled(intent), metadata.unwrap_or_default()),
            ));
            for (line, example, metadata) in examples(entry, log)? {
                let sentence =
                    Marked::parse(example).map_or_else(|| example.to_owned(), |it| it.sentence());
                let members = [
                    (TEXT, sentence.into()),
                    (ANNOTATION, example.into()),
                    ("intent", name.into()),
                ];
                let members =
                    members.into_iter().chain(metadata.map(|it| (METADATA, it.to_json())));
                add(
                    line,
                    members.map(|(key, value): (&str, Value)| (key.to_owned(), value)).collect(),
                );
                rasa.examples.push(rasa.headings.len() - 1);
            }
        }
        match entries.filter(|entry| entry.get("lookup").is_some()).count() {
            0 => {}
            tables => log.note(format!(
                "it has {}; give the file to --values too, to use their values",
                counted(tables, "lookup table")
            )),
        }
        Ok(rasa)
    }
}

impl Sentences for Rasa {
    fn target(&self) -> Option<&'static str> {
        Some(ANNOTATION)
    }

    fn preamble(&self) -> String {
        self.version
            .iter()
            .map(|it| format!("version: {it}\n"))
            .chain(["nlu:\n".to_owned()])
            .collect()
    }

    fn write(
        &self,
        nth: usize,
        record: &Members,
        last: &mut String,
        out: &mut String,
    ) -> Result<(), &'static str> {
        let text = record.get(ANNOTATION).map(text_of).unwrap_or_default();
        let (intent, own) = (
            record.get("intent").map(text_of).unwrap_or_default(),
            &self.headings[self.examples[nth]],
        );
        let (_, opening) =
            [own].into_iter().chain(&self.headings).find(|it| it.0 == intent).ok_or("no intent")?;
        let metadata = record.get(METADATA).filter(|it| !it.is_null());
        // A block of text has no escapes, and no place for an example's metadata.
        let is_listed = metadata.is_some()
            || text.contains(|c: char| c.is_control() || "\u{2028}\u{2029}".contains(c));
        let heading = format!("{}  examples:{}", opening, if is_listed { "" } else { " |" });
        let mut lines = Vec::new();
        if heading != *last {
            lines.extend(heading.lines().map(str::to_owned));
            *last = heading;
        }
        lines.push(if is_listed {
            format!("  - text: {}", Value::from(text))
        } else {
            format!("    - {text}")
        });
        lines.extend(metadata.map(|it| format!("    {METADATA}: {it}")));
        lines.iter().for_each(|line| out.extend([&self.indent, line, "\n"]));
        Ok(())
    }
}
