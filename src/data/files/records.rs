//! Examples to and from JSON Lines in memory, for programs that hold their tables there.

use std::borrow::Cow;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::de::IgnoredAny;

use super::json::Object;
use super::keys::{Keys, Member, TextKey, members};
use super::log::Log;
use super::reader::parse_table;
use super::{Dataset, Format, ReadOptions, escape, limits, non_finite};
use crate::data::{Cell, Columns, Example, Examples};
use crate::{Error, Result};

/// The text as a file's would be read.
pub(super) fn prepare_json(name: &str, text: String) -> Result<String> {
    limits::refuse_large(name, "its text as JSON", text.len() as u64)?;
    Ok(non_finite::as_json(&text).unwrap_or(text))
}

impl Dataset {
    /// Reads one record of JSON from each line, as [`Self::read`] would from a file. Errors call the
    /// text `name`.
    ///
    /// # Errors
    ///
    /// If it has a bad row that is not to be skipped, passes a limit, or has no example.
    pub fn from_records(name: &str, lines: String, options: &ReadOptions) -> Result<Self> {
        let mut log = Log::new(name, options.skip_bad);
        let lines = prepare_json(name, lines)?;
        let table = parse_table(lines, Format::JsonLines, options, None, &mut log)?;
        Self::of_table(table, Vec::new(), PathBuf::new(), options, log)
    }

    /// A dataset in whose layout rows like these can be written, with all their columns.
    pub(super) fn of_examples(name: &str, examples: &Examples) -> Result<Self> {
        let (members, keys) = (members(examples), &examples.columns.keys);
        // A first record with every key puts the columns in order.
        let every_key = members.iter().map(|it| (vec![it.name.as_str()], "null".into()));
        let lines = object(every_key) + "\n" + &examples.to_records();
        let names = members.iter().map(|it| it.name.clone());
        let whole = Vec::from_iter(names.filter(|it| !keys.groups.contains(it)));
        let options = ReadOptions::default();
        let mut table =
            parse_table(lines, Format::JsonLines, &options, Some(&whole), &mut Log::strict(name))?;
        table.grid.records.remove(0);
        table.grid.records.iter_mut().zip(1..).for_each(|(it, line)| it.set_line(line));
        let (mut columns, mut others) =
            (vec![0; examples.fields().len()], (*examples.columns).clone());
        for (at, member) in members.iter().enumerate() {
            member.texts.iter().for_each(|&text| columns[text] = at);
            member.column.into_iter().for_each(|column| others.list[column].number = at + 1);
            let is_derived = member.column.is_some() && !member.texts.is_empty();
            table.derived =
                table.derived.or(keys.derivation.filter(|_| is_derived).map(|it| (at, it)));
        }
        let mut examples = examples.clone();
        examples.set_columns(others);
        Ok(Self::without_file(name, examples, table, columns))
    }
}

impl Examples {
    /// One line of JSON for each example, with all its columns under the keys that it was read with.
    /// A text that was read with no key has its field as one.
    pub fn to_records(&self) -> String {
        let members = members(self);
        let paths = Vec::from_iter(members.iter().map(|it| self.columns.keys.path(&it.name)));
        let record = |row| {
            let values = members.iter().map(|member| value(member, row, &self.columns.keys));
            object(paths.iter().cloned().zip(values).filter_map(|(path, it)| Some((path, it?))))
                + "\n"
        };
        self.iter().map(record).collect()
    }

    /// The key that each text has in a record, or that of the column which it is read out of.
    pub fn text_keys(&self) -> Vec<String> {
        let mut keys = vec![String::new(); self.fields().len()];
        for Member { name, texts, .. } in members(self) {
            texts.into_iter().for_each(|at| keys[at].clone_from(&name));
        }
        keys
    }

    /// These examples, with other keys for their texts.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] unless there is one name for each text, and each text is a column of its own.
    pub fn with_text_keys(mut self, names: &[String]) -> Result<Self> {
        if names == self.text_keys() {
            return Ok(self);
        }
        let mut keys = self.columns.keys.clone();
        let is_repeat = |at: usize| names[..at].contains(&names[at]);
        if names.len() != self.fields().len()
            || keys.derivation.is_some()
            || (0..names.len()).any(is_repeat)
        {
            let keys = self.text_keys().join(", ");
            return Err(Error::Usage(format!("{names:?} is not one column for each text: {keys}")));
        }
        keys.texts.resize(names.len(), TextKey::default());
        keys.texts.iter_mut().zip(names).for_each(|(key, name)| key.name.clone_from(name));
        self.set_columns(Columns { keys, ..(*self.columns).clone() });
        Ok(self)
    }

    /// Reads a record from each line, with the keys and the columns of these examples. Nothing is
    /// guessed, so no row's result depends on the others. Keys that these examples lack are ignored.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if a line is no object, or lacks a text.
    pub fn parse_records(&self, lines: &str) -> Result<Self> {
        let (members, mut rows) = (members(self), self.like());
        for (at, line) in lines.lines().enumerate() {
            let json = non_finite::as_json(line);
            rows.push_record(&members, json.as_deref().unwrap_or(line))
                .map_err(|cause| Error::Usage(format!("example {at}: {cause}")))?;
        }
        Ok(rows)
    }

    fn push_record(&mut self, members: &[Member], line: &str) -> Result<(), String> {
        let (keys, mut found) = (&self.columns.keys, Object::new());
        flatten(line, "", keys, &mut found).map_err(|_| "it is no record")?;
        let (mut texts, mut cells) = (vec![Cow::from(""); self.fields().len()], Vec::new());
        for Member { name, column, texts: positions, .. } in members {
            let cell = found.get(name).map(|raw| match unpadded(raw.get()) {
                Some(text) => (Cow::from(text), false),
                None => (raw.get().into(), true),
            });
            for &at in positions {
                let (text, is_json) = cell.clone().ok_or_else(|| {
                    let present = Vec::from_iter(found.keys().map(String::as_str)).join(", ");
                    format!("there is no column `{name}`, only {present}")
                })?;
                let field = &self.fields()[at];
                let fault = |state: &str| format!("the {field} (key `{name}`) is {state}");
                texts[at] = match keys.derivation.filter(|_| column.is_some()) {
                    _ if is_json && text == "null" => return Err(fault("null, not a string")),
                    Some(it) => it
                        .text(field, &text)
                        .map(Cow::from)
                        .or_else(|state| it.stand_in(field, text).ok_or_else(|| fault(&state)))?,
                    None => text,
                };
            }
            cells.extend(column.zip(cell));
        }
        texts.iter().for_each(|text| self.push_text(text));
        for (column, (text, is_json)) in &cells {
            self.push_cell(*column, Cell { text, is_json: *is_json });
        }
        Ok(())
    }
}

/// What is between the quotes, if the JSON is a string.
pub(super) fn content(json: &str) -> Option<&str> {
    json.strip_prefix('"')?.strip_suffix('"')
}

/// A string of JSON as the reader of files gives it, which takes no escape for a space.
pub(super) fn unpadded(json: &str) -> Option<String> {
    serde_json::from_str(&format!("\"{}\"", content(json)?.trim())).ok()
}

/// A member's value in a row, as JSON.
fn value<'a>(member: &Member, row: Example<'a>, keys: &Keys) -> Option<Cow<'a, str>> {
    let Cell { text, is_json } = match member.column {
        Some(column) => row.cell(column)?,
        None => {
            let text = row.text(*member.texts.first()?);
            Cell {
                text,
                is_json: member.is_json && serde_json::from_str::<IgnoredAny>(text).is_ok(),
            }
        }
    };
    let mut spelled = String::new();
    match is_json {
        true if text.contains('\n') => spelled = escape::on_one_line(text),
        true => return Some(text.into()),
        false => escape::push_json(&keys.paddings.restored(&member.name, text), &mut spelled),
    }
    Some(spelled.into())
}

/// An object with each value at the end of its path of keys.
pub(super) fn object<'a>(members: impl Iterator<Item = (Vec<&'a str>, Cow<'a, str>)>) -> String {
    let mut by_key = IndexMap::<&str, Vec<_>>::new();
    members.for_each(|(path, value)| {
        by_key.entry(path[0]).or_default().push((path[1..].to_vec(), value))
    });
    let mut out = String::from("{");
    for (key, mut inner) in by_key {
        out.push_str(if out.len() > 1 { ", " } else { "" });
        escape::push_json(key, &mut out);
        out.push_str(": ");
        match inner.iter().position(|it| it.0.is_empty()) {
            Some(leaf) => out.push_str(&inner.swap_remove(leaf).1),
            None => out.push_str(&object(inner.into_iter())),
        }
    }
    out + "}"
}

/// Adds an object's members, and in place of each group its own, under their joined names.
fn flatten<'a>(
    json: &'a str,
    prefix: &str,
    keys: &Keys,
    found: &mut Object<'a>,
) -> serde_json::Result<()> {
    for (key, value) in serde_json::from_str::<Object<'a>>(json)? {
        let name = format!("{prefix}{key}");
        match value.get().starts_with('{') && keys.groups.contains(&name) {
            true => flatten(value.get(), &format!("{name}."), keys, found)?,
            false => _ = found.insert(name, value),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &str) -> Examples {
        Dataset::from_records("t", lines.to_owned(), &ReadOptions::default()).unwrap().examples
    }

    #[test]
    fn records_come_back_as_they_were_and_are_read_alike() {
        for lines in [
            r#"{"id": 1, "pair": {"source": "a \"b\"", "target": "c"}, "x.y": [1, null], "n": null}"#,
            r#"{"prompt": "a\n", "completion": " b", "note": "  c "}"#,
            r#"{"tokens": ["to", "Oslo"], "tags": ["O", "B-city"]}"#,
            r#"{"question": "dim it", "target": {"name": "dim", "arguments": {"a": 1}}}"#,
            r#"{"messages": [{"role": "user", "content": "hi"}, {"role": "assistant", "content": "yes"}]}"#,
        ] {
            let lines = format!("{lines}\n").repeat(2);
            let examples = read(&lines);
            assert_eq!(examples.to_records(), lines);
            assert_eq!(examples.parse_records(&lines).unwrap().to_records(), lines);
            assert!(
                examples.parse_records(&lines).unwrap().at(1).texts().eq(examples.at(1).texts())
            );
        }
    }

    #[test]
    fn a_string_keeps_its_own_spaces_and_a_new_one_gets_the_usual() {
        let row = |source: &str| format!("{{\"source\": \"{source}\", \"target\": \"t\"}}\n");
        let lines = String::from_iter([" a", " b", " c", "d", "  e "].map(row));
        let examples = read(&lines);
        assert_eq!(examples.to_records(), lines);
        assert_eq!(examples.parse_records(&row("new")).unwrap().to_records(), row(" new"));
    }

    #[test]
    fn bare_texts_are_named_after_their_fields() {
        let mut examples = Examples::new(["source", "source", "target"]);
        examples.push(&["a", "b", "c"]).unwrap();
        assert_eq!(examples.text_keys(), ["source_1", "source_2", "target"]);
        let names = ["p", "h", "y"].map(str::to_owned);
        assert!(examples.clone().with_text_keys(&names[..2]).is_err());
        let named = examples.with_text_keys(&names).unwrap();
        assert_eq!(named.to_records(), "{\"p\": \"a\", \"h\": \"b\", \"y\": \"c\"}\n");
    }

    #[test]
    fn a_missing_text_is_named() {
        let error = Examples::from_pairs([("a", "b")]).parse_records(r#"{"source": "a", "t": 1}"#);
        assert_eq!(
            error.unwrap_err().to_string(),
            "example 0: there is no column `target`, only source, t"
        );
    }
}
