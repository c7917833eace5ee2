//! A file of values as rows of cells, whatever its format.

use std::path::Path;

use super::super::format::is_gzip;
use super::super::grid::{Kind, Record};
use super::super::limits::ROW_BYTES;
use super::super::log::Log;
use super::super::reader::parse_rows;
use super::super::table::Table;
use super::super::{Format, ReadOptions, row_names};
use crate::Result;
use crate::data::tree::json::{Json, Value};

#[derive(Debug, Clone)]
pub(super) struct Sheet {
    /// The keys of JSON are the first.
    pub(super) rows: Vec<Row>,
    /// The file's name without its extensions.
    pub(super) stem: String,
}

#[derive(Debug, Clone)]
pub(super) struct Row {
    pub(super) line: usize,
    /// Those that are not blank. Records of JSON may each have few of many keys.
    pub(super) cells: Vec<Cell>,
}

#[derive(Debug, Clone)]
pub(super) struct Cell {
    pub(super) column: usize,
    pub(super) text: String,
    pub(super) line: usize,
}

impl Row {
    pub(super) fn get(&self, column: usize) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.column == column)
    }
}

impl Sheet {
    pub(super) fn parse(text: String, format: Format, path: &Path, log: &mut Log) -> Result<Self> {
        let table = parse_rows(text, format, &ReadOptions::default(), None, log)?;
        let mut rows = Vec::new();
        if let Some(first) = table.grid.records.first().filter(|_| !table.names.is_empty()) {
            let line = first.line();
            let key = |(column, name): (usize, &String)| Cell { column, text: name.clone(), line };
            rows.push(Row { line, cells: table.names.iter().enumerate().map(key).collect() });
        }
        for record in &table.grid.records {
            match spread(&table, record) {
                Ok(some) => rows.extend(some),
                Err(cause) => log.bad_row(record.line(), cause)?,
            }
        }
        if let Some(at) = row_names::short_header(&table).filter(|_| !format.is_json()) {
            rows.iter_mut().skip(at).take(1).flat_map(|it| &mut it.cells).for_each(|cell| {
                cell.column += 1;
            });
        }
        rows.iter_mut().for_each(|row| row.cells.retain(|cell| !cell.text.is_empty()));
        rows.retain(|row| !row.cells.is_empty());
        let name = if is_gzip(path) { path.with_extension("") } else { path.to_owned() };
        Ok(Self { rows, stem: name.file_stem().unwrap_or_default().to_string_lossy().into() })
    }
}

/// One row, or one for each item of the record's lists, with its single values in all of them.
fn spread(table: &Table, record: &Record) -> Result<Vec<Row>, &'static str> {
    let (mut single, mut rows) = (Vec::new(), Vec::<Row>::new());
    let (mut line, mut counted_to) = (record.line(), record.span().start);
    let mut line_at = |offset: usize| {
        let passed = table.text.as_bytes().get(counted_to..offset).unwrap_or_default();
        line += memchr::memchr_iter(b'\n', passed).count();
        counted_to = counted_to.max(offset);
        line
    };
    for cell in table.grid.cells(record) {
        let (column, bytes) = (cell.column(), cell.content(&table.text));
        if cell.kind != Kind::JsonNested {
            let text = cell.value(&table.text).ok_or("a value is not valid Unicode")?;
            single.push(Cell { column, text: text.trim().to_owned(), line: line_at(bytes.start) });
            continue;
        }
        const NESTED: &str = "a value is a list or an object, not a string or a number";
        let Some(Value::List(items)) = Json::parse(&table.text[bytes.clone()]).map(|it| it.value)
        else {
            return Err(NESTED);
        };
        for (nth, item) in items.iter().enumerate() {
            let text = match item.value {
                Value::Scalar("null") => "",
                _ => item.leaf().ok_or(NESTED)?.0.trim(),
            };
            let line = line_at(bytes.start + item.bytes.start);
            rows.extend((nth == rows.len()).then(|| Row { line, cells: Vec::new() }));
            rows[nth].cells.push(Cell { column, text: text.to_owned(), line });
        }
    }
    if rows.is_empty() {
        return Ok(vec![Row { line: record.line(), cells: single }]);
    }
    let repeated: usize = single.iter().map(|it| size_of::<Cell>() + it.text.len()).sum();
    if repeated * rows.len() > 10 * ROW_BYTES {
        return Err(
            "the values beside a list, repeated for each item, are over the limit of 160 MB",
        );
    }
    for row in &mut rows {
        row.cells.extend_from_slice(&single);
        row.cells.sort_by_key(|cell| cell.column);
    }
    Ok(rows)
}
