//! A parsed file: where its records and their cells lie in its text.

use std::borrow::Cow;
use std::ops::Range;

use super::frame::Frame;
use super::{Format, limits};

/// Spans in flat arrays, so that parsing allocates nothing for each row.
#[derive(Debug, Default)]
pub(super) struct Grid {
    pub(super) records: Vec<Record>,
    pub(super) cells: Vec<Cell>,
}

#[derive(Debug, Clone)]
pub(super) struct Record {
    /// The bytes, without the line end.
    pub(super) span: Range<usize>,
    /// The line on which it starts, from 1.
    pub(super) line: usize,
    /// Its part of [`Grid::cells`], in the order of the file.
    cells: Range<usize>,
}

#[derive(Debug, Clone)]
pub(super) struct Cell {
    /// The bytes, with their quotes and the spaces around them.
    pub(super) span: Range<usize>,
    pub(super) column: usize,
    pub(super) kind: Kind,
}

/// How a cell's bytes stand for its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bare,
    /// Between CSV's quotes.
    Quoted,
    /// Between quotes, with a backslash before each quote inside.
    Escaped,
    /// R's bare `NA` among quoted texts.
    Missing,
    JsonString,
    /// A number, `true` or `false`.
    JsonScalar,
    JsonNull,
    /// An array or an object.
    JsonNested,
}

impl Grid {
    /// Adds a cell to the record under construction, in its next column.
    pub(super) fn push_cell(&mut self, span: Range<usize>, kind: Kind) {
        self.cells.push(Cell { span, column: self.cells.len() - self.first_open_cell(), kind });
    }

    /// Whether the record under construction has more cells than one may have.
    pub(super) fn is_overfull(&self) -> bool {
        self.cells.len() - self.first_open_cell() > limits::COLUMNS
    }

    pub(super) fn end_record(&mut self, span: Range<usize>, line: usize) {
        self.records.push(Record { span, line, cells: self.first_open_cell()..self.cells.len() });
    }

    pub(super) fn abandon_record(&mut self) {
        self.cells.truncate(self.first_open_cell());
    }

    /// Ends the record, unless it is an empty row as a spreadsheet saves one.
    pub(super) fn end_unless_blank(&mut self, text: &str, span: Range<usize>, line: usize) {
        if self.cells[self.first_open_cell()..].iter().all(|cell| cell.is_blank(text)) {
            self.abandon_record();
        } else {
            self.end_record(span, line);
        }
    }

    pub(super) fn cells(&self, record: &Record) -> &[Cell] {
        &self.cells[record.cells.clone()]
    }

    pub(super) fn cell(&self, record: &Record, column: usize) -> Option<&Cell> {
        let cells = self.cells(record);
        // Only JSON's cells can be out of order.
        let is_wanted = |cell: &&Cell| cell.column == column;
        cells.get(column).filter(is_wanted).or_else(|| cells.iter().find(is_wanted))
    }

    fn first_open_cell(&self) -> usize {
        self.records.last().map_or(0, |record| record.cells.end)
    }
}

impl Cell {
    /// The bytes inside the quotes and the padding: the part that a new text replaces.
    pub(super) fn content(&self, text: &str) -> Range<usize> {
        let inside = trimmed(text, self.span.clone());
        match self.kind {
            Kind::Quoted | Kind::Escaped | Kind::JsonString => {
                trimmed(text, inside.start + 1..inside.end - 1)
            }
            _ => inside,
        }
    }

    pub(super) fn is_quoted(&self) -> bool {
        matches!(self.kind, Kind::Quoted | Kind::Escaped)
    }

    pub(super) fn is_blank(&self, text: &str) -> bool {
        matches!(self.kind, Kind::JsonNull | Kind::Missing) || self.content(text).is_empty()
    }

    /// The content with its escapes undone, or `None` if they stand for no valid text.
    pub(super) fn value<'a>(&self, text: &'a str) -> Option<Cow<'a, str>> {
        let content = &text[self.content(text)];
        Some(match self.kind {
            Kind::Quoted if content.contains('"') => content.replace("\"\"", "\"").into(),
            Kind::Escaped if content.contains('"') => content.replace("\\\"", "\"").into(),
            Kind::JsonString if content.contains('\\') => {
                serde_json::from_str::<String>(&format!("\"{content}\"")).ok()?.into()
            }
            Kind::JsonNull | Kind::Missing => "".into(),
            _ => content.into(),
        })
    }
}

fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}

/// A file's text with its grid and the names of its columns.
#[derive(Debug)]
pub(super) struct Table {
    pub(super) text: String,
    pub(super) format: Format,
    /// What separates the cells of a CSV or TSV file.
    pub(super) delimiter: u8,
    /// The kind of a quoted cell, in CSV and in TSV that has any.
    pub(super) quoted: Option<Kind>,
    /// How the file held the records of `text`, if it was one object of JSON.
    pub(super) frame: Option<Frame>,
    pub(super) grid: Grid,
    pub(super) header: Option<Record>,
    /// From the header or the JSON keys; empty if there are neither.
    pub(super) names: Vec<String>,
    /// The keys of JSON whose objects are one column each.
    pub(super) whole: Vec<String>,
    /// The number of columns.
    pub(super) width: usize,
}

/// How many records a guess about a whole file looks at.
pub(super) const SAMPLE: usize = 200;

impl Table {
    pub(super) fn new(text: String, format: Format, grid: Grid) -> Self {
        let first_quoted = grid.cells.iter().find(|cell| cell.is_quoted()).map(|cell| cell.kind);
        Self {
            text,
            format,
            delimiter: if format == Format::Tsv { b'\t' } else { b',' },
            quoted: first_quoted.or((format == Format::Csv).then_some(Kind::Quoted)),
            frame: None,
            grid,
            header: None,
            names: Vec::new(),
            whole: Vec::new(),
            width: 0,
        }
    }

    /// A cell's value, or nothing where the record has none.
    pub(super) fn value(&self, record: &Record, column: usize) -> Cow<'_, str> {
        self.grid.cell(record, column).and_then(|cell| cell.value(&self.text)).unwrap_or_default()
    }

    pub(super) fn values(&self, record: &Record) -> Vec<Cow<'_, str>> {
        let cells = self.grid.cells(record).iter();
        cells.map(|cell| cell.value(&self.text).unwrap_or_default()).collect()
    }

    /// The column as a message names it.
    pub(super) fn label(&self, column: usize) -> String {
        let noun = if self.format.is_json() { "key" } else { "column" };
        match self.names.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("{noun} `{name}`"),
            None => format!("column {}", column + 1),
        }
    }
}
