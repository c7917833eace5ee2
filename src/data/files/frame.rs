//! JSON that is one object for a whole table, as pandas' `to_json` saves it.
//!
//! It is read as one record on each line, and such records are put together again for the output.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::escape::{on_one_line, push_json};
use super::grid::Record;
use super::json::Object;
use super::names::{SOURCES, is_among, is_usual};
use crate::{InputError, Result};

/// A longer key is data. Every record repeats the name of every column.
const NAME_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Orientation {
    /// `{"question": {"0": …, "1": …}, …}`
    Columns,
    /// `{"question": […, …], …}`
    Lists,
    /// `{"0": {"question": …}, "1": …}`
    Rows,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Frame {
    orientation: Orientation,
    /// The key of the first new row, which goes on after the largest.
    next_key: u64,
    /// Where each record starts in the text of records, its row's key, and its line in the file.
    #[serde(skip)]
    rows: Vec<(usize, String, usize)>,
}

impl Frame {
    /// The frame and the text of its records, if the file is one.
    pub(super) fn read(text: &str, file: &str) -> Result<Option<(Self, String)>> {
        let Ok(mut outer) = serde_json::from_str::<Object<'_>>(text) else { return Ok(None) };
        // Beside a column of sources, a single value is a remark on the table.
        let is_object = |value: &RawValue| value.get().starts_with('{');
        let sources = || outer.iter().filter(|(name, _)| is_among(SOURCES, name));
        if sources().count() > 0 && sources().all(|(_, value)| is_object(value)) {
            outer.retain(|_, value| value.get().starts_with(['{', '[']));
        }
        let are_lists = outer.values().all(|value| value.get().starts_with('['));
        let inner = outer.values().map(|value| members(value, are_lists));
        let Some(inner) = inner.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let Some(orientation) = orientation(&outer, &inner, are_lists, file)? else {
            return Ok(None);
        };
        let mut records = IndexMap::<&str, (String, &RawValue)>::new();
        for (outer_key, members) in outer.keys().zip(&inner) {
            for (inner_key, value) in members {
                let (row, column) = match orientation {
                    Orientation::Rows => (outer_key, inner_key),
                    _ => (inner_key, outer_key),
                };
                if column.len() > NAME_BYTES {
                    return Ok(None);
                }
                let (record, _) = records.entry(row).or_insert((String::new(), value));
                push_member(column, &on_one_line(value.get()), record);
            }
        }
        let line_ends = Vec::from_iter(memchr::memchr_iter(b'\n', text.as_bytes()));
        let largest = records.keys().filter_map(|key| key.parse::<i64>().ok()).max();
        let next_key = largest.and_then(|key| u64::try_from(key).ok()).map_or(0, |key| key + 1);
        let (mut rows, mut lines) = (Vec::new(), String::new());
        for (key, (record, first)) in records {
            let at = first.get().as_ptr().addr() - text.as_ptr().addr();
            let line = 1 + line_ends.partition_point(|&end| end < at);
            rows.push((lines.len(), key.to_owned(), line));
            lines.extend(["{", &record, "}\n"]);
        }
        Ok(Some((Self { orientation, next_key, rows }, lines)))
    }

    /// The line of the file on which the record's first value is.
    pub(super) fn line_of(&self, record: &Record) -> usize {
        self.row(record).map_or(0, |&(_, _, line)| line)
    }

    fn row(&self, record: &Record) -> Option<&(usize, String, usize)> {
        let at = self.rows.binary_search_by_key(&record.span().start, |&(start, ..)| start);
        self.rows.get(at.ok()?)
    }
}

/// The items of a list have their positions as keys.
fn members(value: &RawValue, is_list: bool) -> Option<Object<'_>> {
    if !is_list {
        return serde_json::from_str(value.get()).ok();
    }
    let items = serde_json::from_str::<Vec<&RawValue>>(value.get()).ok()?;
    Some(items.into_iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect())
}

/// `None` if the object is better taken for one record.
fn orientation(
    outer: &Object<'_>,
    inner: &[Object<'_>],
    are_lists: bool,
    file: &str,
) -> Result<Option<Orientation>> {
    let Some(first) = inner.first().filter(|first| !first.is_empty()) else { return Ok(None) };
    let is_even = inner.iter().all(|members| members.len() == first.len());
    if are_lists {
        let is_texts = |members: &Object<'_>| members.values().any(|it| it.get().starts_with('"'));
        let is_source =
            |(name, members): (&String, _)| is_among(SOURCES, name) && is_texts(members);
        let has_source = outer.keys().zip(inner).any(is_source);
        return Ok((is_even && has_source).then_some(Orientation::Lists));
    }
    let is_name = |key: &String| is_usual(key);
    let are_ids = |object: &Object<'_>| {
        let is_id = |key: &&String| key.contains(|c: char| c.is_ascii_digit()) && !is_name(key);
        4 * object.keys().filter(is_id).count() > 3 * object.len()
    };
    let has_name = |object: &Object<'_>| {
        object.len() <= 2 && object.keys().any(is_name)
            || object.keys().any(|key| is_among(SOURCES, key))
    };
    let is_square = is_even && inner.iter().all(|it| it.keys().all(|key| first.contains_key(key)));
    Ok(match (are_ids(outer), are_ids(first), has_name(outer), has_name(first)) {
        (true, true, ..) if outer.len() > first.len().max(2) => Some(Orientation::Rows),
        (_, true, ..) => Some(Orientation::Columns),
        (true, ..) => Some(Orientation::Rows),
        (.., true, false) if is_square && first.len() > 2 => Some(Orientation::Columns),
        (.., false, true) if is_square && outer.len() > 2 => Some(Orientation::Rows),
        _ if is_square && outer.len() > 1 && outer.len().max(first.len()) > 3 => {
            let cause = "the file is one object, and its keys may name either columns or rows";
            let help = "save it as a list of records, in pandas with orient=\"records\"";
            return Err(InputError::in_file(file, cause).with_help(help.to_owned()).into());
        }
        _ => None,
    })
}

fn push_member(key: &str, value: &str, out: &mut String) {
    out.push_str(if out.is_empty() { "" } else { ", " });
    push_json(key, out);
    out.extend([": ", value]);
}

/// The rows of an output that is a frame. No column can be written until all rows are there.
pub(super) struct FrameRows<'a> {
    frame: &'a Frame,
    next_key: u64,
    records: IndexMap<String, String>,
}

impl<'a> FrameRows<'a> {
    pub(super) fn new(frame: &'a Frame) -> Self {
        Self { frame, next_key: frame.next_key, records: IndexMap::new() }
    }

    /// A row that is a `copy` of one in the file keeps its key.
    pub(super) fn push(&mut self, record: &str, copy: Option<&Record>) {
        let own = copy.and_then(|record| self.frame.row(record)).map(|(_, key, _)| key.clone());
        let key = own.filter(|key| !self.records.contains_key(key)).unwrap_or_else(|| {
            self.next_key = self.next_key.wrapping_add(1);
            self.next_key.wrapping_sub(1).to_string()
        });
        self.records.insert(key, record.to_owned());
    }

    pub(super) fn to_json(&self) -> String {
        let mut all = String::new();
        if self.frame.orientation == Orientation::Rows {
            self.records.iter().for_each(|(key, record)| push_member(key, record, &mut all));
            return format!("{{{all}}}\n");
        }
        let parsed = self.records.values().map(|it| serde_json::from_str(it).unwrap_or_default());
        let rows: Vec<Object<'_>> = parsed.collect();
        for name in IndexSet::<&String>::from_iter(rows.iter().flat_map(IndexMap::keys)) {
            let values = rows.iter().map(|row| row.get(name).map_or("null", |value| value.get()));
            let column = if self.frame.orientation == Orientation::Lists {
                format!("[{}]", Vec::from_iter(values).join(", "))
            } else {
                let mut cells = String::new();
                self.records
                    .keys()
                    .zip(values)
                    .for_each(|(key, it)| push_member(key, it, &mut cells));
                format!("{{{cells}}}")
            };
            push_member(name, &column, &mut all);
        }
        format!("{{{all}}}\n")
    }
}
