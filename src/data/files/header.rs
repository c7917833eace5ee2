//! The shape of a table with no keys: its title, its header and its width.
//!
//! The first row is a header if it has two usual names, a name that a flag asks for, an empty cell
//! above row names, or names that only count the columns. So it is if its short names stand above
//! numbers, or above phrases with one usual name among them. Unknown single words above phrases are
//! a header only in CSV.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::grid::{Record, try_retain};
use super::log::Log;
use super::names::{folded, is_name_like, is_usual};
use super::table::{SAMPLE, Table};
use super::{Format, ReadOptions, limits, row_names};
use crate::Result;
use crate::wording::counted;

pub(super) const MAX_TITLE_ROWS: usize = 10;

/// Takes the title and the header out of the records, then sets the width and holds rows to it.
pub(super) fn take_header(table: &mut Table, options: &ReadOptions, log: &mut Log) -> Result<()> {
    let is_delimited = matches!(table.format, Format::Csv | Format::Tsv);
    let short =
        row_names::short_header(table).filter(|_| is_delimited && options.header != Some(false));
    let title = short
        .unwrap_or_else(|| lone_title_rows(table, options).max(rows_above_header(table, options)));
    let is_short = short.is_some();
    for record in table.grid.records.drain(..title) {
        log.note(format!("line {}: passed over as a title", record.line()));
    }
    if !table.grid.records.is_empty()
        && options.header.unwrap_or_else(|| is_short || guess(table, options, log))
    {
        let header = table.grid.records.remove(0);
        let names = is_short.then(Cow::default).into_iter().chain(table.values(&header));
        table.names = names.map(Cow::into_owned).collect();
        table.header = Some(header);
    }
    keep_even_rows(table, log)
}

/// Whether the row is a header on the strength of its names alone.
pub(super) fn is_evident(row: &[Cow<'_, str>], options: &ReadOptions) -> bool {
    let asked = options.fields.iter().flat_map(|(_, columns)| columns);
    let mut asked = asked.filter(|name| name.parse::<usize>().is_err());
    let usual = row.iter().filter(|name| is_usual(name)).map(|name| folded(name));
    let usual: Vec<String> = usual.collect();
    // One name is not enough: `answer` beside `ANSWER` is an example.
    usual.iter().any(|name| *name != usual[0])
        || asked.any(|name| row.iter().any(|cell| cell.to_lowercase() == name.to_lowercase()))
}

/// The commonest width, or the earliest of several. A lone cell is a row that lost its delimiter.
pub(super) fn usual_width(widths: impl Iterator<Item = usize>) -> usize {
    let mut seen = BTreeMap::new();
    for (row, width) in widths.enumerate().filter(|&(_, width)| width > 1) {
        seen.entry(width).or_insert((0, Reverse(row))).0 += 1;
    }
    seen.into_iter().max_by_key(|&(_, rank)| rank).map_or(1, |(width, _)| width)
}

/// Leading rows of one cell are a title if a header follows, or if they are set apart.
fn lone_title_rows(table: &Table, options: &ReadOptions) -> usize {
    let records = &table.grid.records;
    let is_lone =
        |record: &&Record| table.values(record).iter().filter(|v| !v.is_empty()).count() < 2;
    let lone = records.iter().take(MAX_TITLE_ROWS).take_while(is_lone).count();
    let Some(next) = records.get(lone).filter(|next| lone > 0 && !is_lone(next)) else { return 0 };
    let row = table.values(next);
    // A header has a name for each column, and so more cells than a title that is not padded.
    let is_narrow = |record: &Record| table.grid.cells(record).len() == 1;
    let is_header = options.header != Some(false)
        && (is_evident(&row, options)
            || resemblance(table, lone) >= Resemblance::Strong
            || options.header == Some(true) && records[..lone].iter().all(is_narrow));
    let is_remark = |record: &Record| {
        let raw = &table.text[record.span()];
        raw.starts_with('#') || raw.starts_with("sep=")
    };
    let is_set_apart = next.line() > records[lone - 1].line() + 1;
    if is_header || is_set_apart || records[..lone].iter().all(is_remark) { lone } else { 0 }
}

/// A title may hold the delimiter too. Then only a header that is beyond doubt shows where it ends.
fn rows_above_header(table: &Table, options: &ReadOptions) -> usize {
    let records = &table.grid.records;
    let is_named = |&at: &usize| is_evident(&table.values(&records[at]), options);
    let first = (0..records.len().saturating_sub(1)).take(MAX_TITLE_ROWS + 1).find(is_named);
    let is_sure = |&at: &usize| {
        at > 0
            && options.header != Some(false)
            && table.grid.cells(&records[at]).len() > 1
            && resemblance(table, at) == Resemblance::Strong
            && resemblance(table, 0) != Resemblance::Strong
    };
    first.filter(is_sure).unwrap_or(0)
}

fn guess(table: &Table, options: &ReadOptions, log: &mut Log) -> bool {
    let first = &table.grid.records[0];
    let row = table.values(first);
    if table.format == Format::Scan {
        return false;
    }
    if is_evident(&row, options) || row_names::is_default_header(table) {
        return true;
    }
    let is_header = match resemblance(table, 0) {
        Resemblance::None => return false,
        // Most CSV files have a header, and most other files have none.
        Resemblance::Weak => table.format == Format::Csv,
        Resemblance::Strong => true,
    };
    if !is_header {
        log.note(format!("line {}: read as an example; --header reads it as names", first.line()));
    } else if !row.iter().all(|name| is_usual(name)) {
        log.note(format!(
            "line {}: read as a header; --no-header makes it an example",
            first.line()
        ));
    }
    is_header
}

/// How much a row looks like a header, next to the rows below it.
#[derive(PartialEq, PartialOrd)]
enum Resemblance {
    None,
    Weak,
    Strong,
}

fn resemblance(table: &Table, index: usize) -> Resemblance {
    let row = table.values(&table.grid.records[index]);
    let named: Vec<(usize, &str)> =
        row.iter().map(AsRef::as_ref).enumerate().filter(|(_, name)| !name.is_empty()).collect();
    let body = table.grid.records.iter().skip(index + 1).take(SAMPLE);
    let share = |column: usize, test: &dyn Fn(&str) -> bool| {
        let passed = body.clone().filter(|record| test(&table.value(record, column))).count();
        passed as f64 / body.len().max(1) as f64
    };
    let any = |test: &dyn Fn(usize, &str) -> bool| named.iter().any(|&(at, name)| test(at, name));
    if any(&|_, name| !is_name_like(name)) {
        return Resemblance::None;
    }
    if any(&|column, _| share(column, &|value| value.parse::<f64>().is_ok()) == 1.0) {
        return Resemblance::Strong;
    }
    let heads_phrases = any(&|column, _| share(column, &|value| value.contains(' ')) > 0.5);
    let is_one_name = named.len() > 1 && !any(&|_, name| folded(name) != folded(named[0].1));
    if !is_one_name && heads_phrases && any(&|_, name| is_usual(name)) {
        return Resemblance::Strong;
    }
    // Words that come back in their own column are data, and a header's names share one style.
    let recurs = |column, name: &str| share(column, &|value| value.contains(name)) > 0.0;
    let is_lower = |name: &str| !name.starts_with(char::is_uppercase);
    let is_unlike = |column, name: &str| {
        name.contains(' ') || recurs(column, name) || is_lower(name) != is_lower(named[0].1)
    };
    if named.len() > 1 && !is_one_name && !any(&is_unlike) && heads_phrases {
        Resemblance::Weak
    } else {
        Resemblance::None
    }
}

fn keep_even_rows(table: &mut Table, log: &mut Log) -> Result<()> {
    let mut records = std::mem::take(&mut table.grid.records);
    let count = |record: &Record| table.grid.cells(record).len();
    // Empty cells at the end of a row come and go with the program that saved it.
    let filled = |record: &Record| {
        let last =
            table.grid.cells(record).iter().rposition(|cell| !cell.content(&table.text).is_empty());
        last.map_or(0, |last| last + 1)
    };
    let (least, width, model) = match &table.header {
        Some(header) => {
            let width = table.names.len();
            (filled(header) + width - count(header), width, "the header has")
        }
        None => {
            let sample = records.iter().take(SAMPLE);
            let width = usual_width(sample.clone().map(count));
            (usual_width(sample.map(filled)).min(width), width, "other rows have")
        }
    };
    let header = table.header.as_ref().map(|header| &table.text[header.span()]);
    try_retain(&mut records, |record| {
        let cells = count(record);
        if cells > limits::COLUMNS {
            log.bad_row(record.line(), limits::too_many_columns())?;
        } else if cells < least || (cells > width && filled(record) > width) {
            let cause = format!("the row has {}, but {model} {width}", counted(cells, "column"));
            log.bad_row(record.line(), cause)?;
        } else if header.is_some_and(|header| *header == table.text[record.span()]) {
            log.note(format!("line {}: passed over as a repeat of the header", record.line()));
        } else {
            return Ok(true);
        }
        Ok(false)
    })?;
    (table.grid.records, table.width) = (records, width);
    Ok(())
}
