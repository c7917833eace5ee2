//! Layouts that are no table: CoNLL and Rasa's YAML.
//!
//! Each is read as one record of JSON for each sentence, and a new record is written as its parent was.

use indexmap::IndexMap;
use serde_json::Value;

use super::Format;
use super::conll::Conll;
use super::grid::Record;
use super::log::Log;
use super::rasa::Rasa;
use crate::Result;

/// The key of a record's sentence.
pub(super) const TEXT: &str = "text";

pub(super) type Members = IndexMap<String, Value>;

/// The sentences of one file, which its reader numbers from 0.
pub(super) trait Sentences: std::fmt::Debug + Send + Sync {
    /// The key of the target, if there is one.
    fn target(&self) -> Option<&'static str>;

    /// What stands before the first sentence.
    fn preamble(&self) -> String;

    /// Appends a sentence in the manner of the nth, or says what it has that the layout cannot hold.
    /// `heading` is what the last one stands under.
    fn write(
        &self,
        nth: usize,
        record: &Members,
        heading: &mut String,
        out: &mut String,
    ) -> Result<(), &'static str>;
}

#[derive(Debug)]
pub(super) struct Document {
    pub(super) format: Format,
    pub(super) sentences: Box<dyn Sentences>,
    /// Where each record starts in the text of records, and the line of its sentence in the file.
    rows: Vec<(usize, usize)>,
}

impl Document {
    /// The document and the text of its records, if the format is one of these.
    pub(super) fn read(
        text: &str,
        format: Format,
        log: &mut Log,
    ) -> Result<Option<(Self, String)>> {
        let (mut rows, mut records) = (Vec::new(), String::new());
        let mut add = |line: usize, record: Members| {
            rows.push((records.len(), line));
            let members = record
                .iter()
                .map(|(key, value)| format!("{}: {}", Value::from(&**key), spelled(value)));
            records.extend(["{", &Vec::from_iter(members).join(", "), "}\n"]);
        };
        let sentences: Box<dyn Sentences> = match format {
            Format::Conll => Box::new(Conll::read(text, log, &mut add)?),
            Format::Rasa => Box::new(Rasa::read(text, log, &mut add)?),
            _ => return Ok(None),
        };
        Ok(Some((Self { format, sentences, rows }, records)))
    }

    fn position(&self, record: &Record) -> usize {
        self.rows.partition_point(|row| row.0 < record.span().start)
    }

    pub(super) fn line_of(&self, record: &Record) -> usize {
        self.rows[self.position(record)].1
    }

    /// Appends `row`, which is the `parent` record with some values changed.
    pub(super) fn write(
        &self,
        parent: &Record,
        row: &str,
        heading: &mut String,
        out: &mut String,
    ) -> Result<(), &'static str> {
        let record = serde_json::from_str(row).map_err(|_| "a value that is nested too deeply")?;
        self.sentences.write(self.position(parent), &record, heading, out)
    }
}

/// The value as JSON, with a space after each comma of a list, as between the members.
fn spelled(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(spelled)).join(", "))
        }
        _ => value.to_string(),
    }
}

/// A string's text, and any other value as JSON. Null is nothing.
pub(super) fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        _ => value.to_string(),
    }
}
