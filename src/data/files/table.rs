//! A parsed file: its text, where its cells are, and the names of its columns.

use std::borrow::Cow;
use std::sync::Arc;

use super::Format;
use super::derived::Derivation;
use super::document::Document;
use super::frame::Frame;
use super::grid::{Grid, Kind, Record};

/// A file's text with its grid and the names of its columns.
#[derive(Debug)]
pub(super) struct Table {
    /// The examples share it.
    pub(super) text: Arc<String>,
    pub(super) format: Format,
    /// What separates the cells of a CSV or TSV file.
    pub(super) delimiter: u8,
    /// The kind of a quoted cell, in CSV and in TSV that has any.
    pub(super) quoted: Option<Kind>,
    /// How the file held the records of `text`, if it was one object of JSON.
    pub(super) frame: Option<Frame>,
    /// The same if it was no table.
    pub(super) document: Option<Document>,
    /// The column that the texts are read out of, if they have no cells of their own.
    pub(super) derived: Option<(usize, Derivation)>,
    /// Whether a row is kept although that column is broken.
    pub(super) keeps_broken: bool,
    pub(super) grid: Grid,
    pub(super) header: Option<Record>,
    /// From the header or the JSON keys; empty if there are neither.
    pub(super) names: Vec<String>,
    /// The keys of JSON whose objects are one column each.
    pub(super) whole: Vec<String>,
    /// Those whose objects are groups of columns.
    pub(super) groups: Vec<String>,
    /// The number of columns.
    pub(super) width: usize,
}

/// How many records a guess about a whole file looks at.
pub(super) const SAMPLE: usize = 200;

impl Table {
    pub(super) fn new(text: String, format: Format, mut grid: Grid) -> Self {
        grid.records.shrink_to_fit();
        grid.cells.shrink_to_fit();
        let first_quoted = grid.cells.iter().find(|cell| cell.is_quoted()).map(|cell| cell.kind);
        Self {
            text: Arc::new(text),
            format,
            delimiter: if format == Format::Tsv { b'\t' } else { b',' },
            quoted: first_quoted.or((format == Format::Csv).then_some(Kind::Quoted)),
            frame: None,
            document: None,
            derived: None,
            keeps_broken: false,
            grid,
            header: None,
            names: Vec::new(),
            whole: Vec::new(),
            groups: Vec::new(),
            width: 0,
        }
    }

    /// The format of the file. For a document, [`Self::format`] is that of its records instead.
    pub(super) fn file_format(&self) -> Format {
        self.document.as_ref().map_or(self.format, |it| it.format)
    }

    /// Marks the source as derived from this column, if the column holds tokens, marks or conversations.
    pub(super) fn derive_from(&mut self, column: usize) {
        self.derived = Derivation::of(self, column).map(|it| (column, it));
    }

    pub(super) fn derivation(&self, column: usize) -> Option<Derivation> {
        self.derived.filter(|it| it.0 == column).map(|it| it.1)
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
