//! JSON records as rows: serde_json checks the syntax, and raw values give the spans.

use std::fmt;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use indicatif::HumanCount;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::Format;
use super::grid::{Cell, Grid, Kind};
use super::limits::{self, ROW_BYTES};
use super::lines::filled_lines;
use super::log::Log;
use super::memory::Size;
use super::names::is_image;
use crate::{InputError, Result};

/// An object whose values are left unparsed.
pub(super) type Object<'a> = IndexMap<String, &'a RawValue>;

/// Objects nested deeper than this are single values, and cannot hold an example's text.
const MAX_KEY_DEPTH: usize = 4;

/// With more keys than this, an object is a dictionary of data rather than a group of columns.
const MAX_NESTED_KEYS: usize = 1000;

/// The grid, the name of each column, and that of each group. Keys of nested objects are joined:
/// `pair.en` is in the group `pair`. But the object under a key of `whole` is one column.
pub(super) fn parse(
    text: &str,
    format: Format,
    whole: &[String],
    log: &mut Log,
) -> Result<(Grid, Vec<String>, Vec<String>)> {
    let mut dictionaries = FxHashSet::from_iter(whole.iter().cloned());
    loop {
        let (mut rows, mut attempt) = (Rows { text, dictionaries, ..Rows::default() }, log.clone());
        let known = rows.dictionaries.len();
        rows.read(format, &mut attempt)?;
        if rows.dictionaries.len() == known {
            *log = attempt;
            return Ok((
                rows.grid,
                rows.names.into_iter().collect(),
                rows.groups.into_iter().collect(),
            ));
        }
        dictionaries = rows.dictionaries;
    }
}

/// The list alone, on the same lines, if the text is one object around records that name pictures.
/// Sets of visual questions are published so: `{"info": …, "questions": [{…}, …]}`.
pub(super) fn picture_records(text: &str) -> Option<String> {
    let names_pictures = |value: &&RawValue| {
        let mut records = Deserializer::from_str(value.get().strip_prefix('[').unwrap_or(""))
            .into_iter::<Object<'_>>();
        records.next().is_some_and(|first| first.is_ok_and(|it| it.keys().any(|key| is_image(key))))
    };
    let list =
        serde_json::from_str::<Object<'_>>(text).ok()?.into_values().find(names_pictures)?.get();
    let before = &text[..list.as_ptr().addr() - text.as_ptr().addr()];
    Some("\n".repeat(before.matches('\n').count()) + list)
}

/// Fails if the records are too many to hold. They are counted, which takes no memory, only if the
/// text is long enough for that to be possible.
fn refuse_many_records(text: &str, format: Format, file: &str) -> Result<()> {
    let size = |rows: usize| Size { rows: rows as u64, ..Size::of_bytes(text.len() as u64) };
    if text.len() / 2 < limits::ROWS && size(text.len() / 2).fits() {
        return Ok(());
    }
    let count = match format {
        Format::Json => serde_json::from_str::<Vec<IgnoredAny>>(text).map_or(0, |all| all.len()),
        _ => Deserializer::from_str(text).into_iter::<IgnoredAny>().map_while(Result::ok).count(),
    };
    if count > limits::ROWS {
        return Err(InputError::in_file(file, limits::too_many_rows("record")).into());
    }
    size(count).check(file)
}

/// Whether records are spread over several lines, as pretty-printers leave them.
fn is_unfinished_object(first_line: &str, text: &str) -> bool {
    let first = Deserializer::from_str(text).into_iter::<&RawValue>().next();
    first_line.trim_end() == "{"
        || matches!(first, Some(Ok(record)) if record.get().len() > first_line.len())
}

fn syntax_cause(error: &serde_json::Error) -> String {
    // serde_json's own line number counts from the start of the record.
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    format!("not valid JSON: {cause} (column {})", error.column())
}

#[derive(Default)]
struct Rows<'a> {
    text: &'a str,
    grid: Grid,
    names: IndexSet<String>,
    groups: IndexSet<String>,
    /// How many columns each key of the records holds within it.
    nested: FxHashMap<String, usize>,
    /// The keys that are read as one value each, such as those that hold too many.
    dictionaries: FxHashSet<String>,
    /// The name of the column being read, kept to save allocations.
    path: String,
}

impl<'a> Rows<'a> {
    fn read(&mut self, format: Format, log: &mut Log) -> Result<()> {
        let text = self.text;
        let first_line = text.trim_start().lines().next().unwrap_or_default();
        if format == Format::JsonLines && !is_unfinished_object(first_line, text) {
            for (line, span) in filled_lines(text) {
                match serde_json::from_str(&text[span]) {
                    Ok(record) => self.add(record, line, log)?,
                    Err(error) => log.bad_row(line, syntax_cause(&error))?,
                }
            }
        } else {
            refuse_many_records(text, format, log.file())?;
            let records: serde_json::Result<Vec<&RawValue>> = match format {
                Format::Json => serde_json::from_str(text),
                _ => Deserializer::from_str(text).into_iter().collect(),
            };
            let records = records.map_err(|error| {
                InputError::at_line(log.file(), error.line(), syntax_cause(&error))
            })?;
            let (mut line, mut counted_to) = (1, 0);
            for record in records {
                let start = self.span(record).start;
                line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..start]).count();
                counted_to = start;
                self.add(record, line, log)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, record: &'a RawValue, line: usize, log: &mut Log) -> Result<()> {
        if record.get().len() > ROW_BYTES {
            let cause = format!("the record is {}", limits::over(ROW_BYTES as u64));
            let help = "if it holds a list of records, save that list alone".to_owned();
            return Err(InputError::at_line(log.file(), line, cause).with_help(help).into());
        }
        let first = self.grid.records.first().map(|first| shape(&self.text[first.span()]));
        if let Some(usual) = first.filter(|&first| first != shape(record.get())) {
            let cause = format!("the record is {}, but the first is {usual}", shape(record.get()));
            return log.bad_row(line, cause);
        }
        self.path.clear();
        if !record.get().starts_with(['{', '[']) {
            self.grid.push_cell(self.span(record), kind(record));
        } else if let Err(error) = self.add_members(record, 1) {
            self.grid.abandon_record();
            return log.bad_row(line, syntax_cause(&error));
        }
        if self.grid.is_overfull() {
            self.grid.abandon_record();
            return log.bad_row(line, limits::too_many_columns());
        }
        if self.names.len() > limits::COLUMNS {
            let cause =
                format!("the records so far have over {} keys", HumanCount(limits::COLUMNS as u64));
            return Err(InputError::at_line(log.file(), line, cause).into());
        }
        self.grid.end_record(self.span(record), line);
        Ok(())
    }

    fn add_members(&mut self, value: &'a RawValue, depth: usize) -> serde_json::Result<()> {
        Deserializer::from_str(value.get()).deserialize_any(Members { rows: self, depth })
    }

    fn add_member(
        &mut self,
        key: &str,
        value: &'a RawValue,
        depth: usize,
    ) -> serde_json::Result<()> {
        let outer = self.path.len();
        if key.contains('\\') {
            self.path.push_str(&serde_json::from_str::<String>(key)?);
        } else {
            self.path.push_str(key.trim_matches('"'));
        }
        let is_dictionary = || depth == 1 && self.dictionaries.contains(&self.path);
        if value.get().starts_with('{') && depth < MAX_KEY_DEPTH && !is_dictionary() {
            let (names, cells, end) = (self.names.len(), self.grid.cells.len(), self.path.len());
            self.path.push('.');
            self.add_members(value, depth + 1)?;
            if self.names.len() > names {
                self.groups.insert(self.path[..end].to_owned());
            }
            if depth == 1 && self.names.len() > names {
                let count = self.nested.entry(self.path[..end].to_owned()).or_default();
                *count += self.names.len() - names;
                if *count > MAX_NESTED_KEYS {
                    // The rest of this pass only looks for other dictionaries.
                    self.dictionaries.insert(self.path[..end].to_owned());
                    self.names.truncate(names);
                    self.grid.cells.truncate(cells);
                }
            }
        } else {
            // Most records have their keys in one order, which saves hashing them.
            let next = self.grid.open_cells().last().map_or(0, |cell| cell.column() + 1);
            let is_next = self.names.get_index(next) == Some(&self.path);
            let known = is_next.then_some(next).or_else(|| self.names.get_index_of(&self.path));
            let column = known.unwrap_or_else(|| self.names.insert_full(self.path.clone()).0);
            self.grid.cells.push(Cell::new(self.span(value), column, kind(value)));
        }
        self.path.truncate(outer);
        Ok(())
    }

    /// Raw values borrow from the text, so their addresses give their places in it.
    fn span(&self, value: &RawValue) -> Range<usize> {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + value.get().len()
    }
}

fn shape(record: &str) -> &'static str {
    match record.as_bytes().first() {
        Some(b'{') => "an object",
        Some(b'[') => "an array",
        _ => "a single value",
    }
}

fn kind(value: &RawValue) -> Kind {
    match value.get().as_bytes().first() {
        Some(b'"') => Kind::JsonString,
        Some(b'n') => Kind::JsonNull,
        Some(b'{' | b'[') => Kind::JsonNested,
        _ => Kind::JsonScalar,
    }
}

struct Members<'r, 'a> {
    rows: &'r mut Rows<'a>,
    depth: usize,
}

impl<'a> Visitor<'a> for Members<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.rows.add_member(key.get(), value, self.depth).map_err(serde::de::Error::custom)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(value) = items.next_element::<&RawValue>()? {
            if !self.rows.grid.is_overfull() {
                self.rows.grid.push_cell(self.rows.span(value), kind(value));
            }
        }
        Ok(())
    }
}
