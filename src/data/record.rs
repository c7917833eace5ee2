//! The columns of a row besides its texts, and their cells.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::files::{Keys, folded};
use super::texts::Texts;
use super::{Example, Examples, composed};
use crate::{Error, Result};

/// The other columns of a table.
#[derive(Debug, Clone, Default, Eq, Serialize, Deserialize)]
pub(crate) struct Columns {
    pub(crate) list: Vec<Column>,
    /// The one that parts the rows into domains with their own names.
    pub(crate) scope: Option<usize>,
    /// Whether the file tells a number from a text of digits, as JSON does.
    pub(crate) is_typed: bool,
    #[serde(default, skip_serializing_if = "Keys::is_default")]
    pub(crate) keys: Keys,
}

/// The keys are left out, so that rows are equal whatever their texts were named in a file.
impl PartialEq for Columns {
    fn eq(&self, other: &Self) -> bool {
        (&self.list, self.scope, self.is_typed) == (&other.list, other.scope, other.is_typed)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Column {
    /// Its name in the file, or its number if the file has no header.
    pub(crate) name: String,
    /// Its place in the file, from 1.
    pub(crate) number: usize,
}

impl Column {
    /// Whether the user means this column, or an object that it is in.
    pub(crate) fn answers_to(&self, given: &str) -> bool {
        let is_member = self.name.strip_prefix(given).is_some_and(|rest| rest.starts_with('.'));
        is_member
            || self.name == given
            || !self.name.is_empty() && folded(&self.name) == folded(given)
            || given.parse() == Ok(self.number)
    }

    /// The name as messages give it.
    pub(crate) fn label(&self) -> String {
        match self.name.is_empty() || self.name == self.number.to_string() {
            true => format!("column {}", self.number),
            false => self.name.replace(char::is_control, " "),
        }
    }
}

/// One row's value in one of those columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cell<'a> {
    pub(crate) text: &'a str,
    /// Whether the text is JSON's own spelling of a number, list, object, truth value or null.
    pub(crate) is_json: bool,
}

impl Cell<'_> {
    pub(crate) fn is_blank(self) -> bool {
        self.text.is_empty() || self.is_json && self.text == "null"
    }

    /// What stands for "not known". An empty list would say that there is nothing.
    pub(crate) fn emptied(self) -> Cell<'static> {
        Cell { text: if self.is_json { "null" } else { "" }, is_json: self.is_json }
    }
}

/// The cells of a table, row by row. Records of JSON may each have few of many keys.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Cells {
    texts: Texts,
    /// One for each text.
    entries: Vec<Entry>,
    /// Where each row's slots start, up to the last row that has any.
    starts: Vec<usize>,
}

/// A cell's column, and in the lowest bit whether it is JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Entry(u32);

impl Entry {
    fn column(self) -> usize {
        (self.0 >> 1) as usize
    }
}

impl Cells {
    /// As [`Texts::sharing`].
    pub(super) fn sharing(file: &Arc<String>, rows: usize, cells: usize) -> Self {
        Self {
            texts: Texts::sharing(file, cells),
            entries: Vec::with_capacity(cells),
            starts: Vec::with_capacity(if cells == 0 { 0 } else { rows }),
        }
    }

    /// Adds a cell to `row`. No later row may have a cell yet.
    pub(super) fn push(&mut self, row: usize, column: usize, cell: Cell<'_>) {
        self.starts.resize(row + 1, self.entries.len());
        self.texts.push(cell.text);
        self.entries.push(Entry((column as u32) << 1 | u32::from(cell.is_json)));
    }

    pub(super) fn reserve_like(&mut self, like: &Self, rows: usize) {
        let cells = like.entries.len() / like.starts.len().max(1) * rows;
        self.texts.reserve_like(&like.texts, cells);
        self.entries.reserve(cells);
        self.starts.reserve(rows);
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.entries.truncate(self.start(rows));
        self.starts.truncate(rows);
        self.texts.truncate(self.entries.len());
    }

    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (usize, Cell<'_>)> {
        (self.start(row)..self.start(row + 1)).map(|at| self.at(at))
    }

    pub(super) fn get(&self, row: usize, column: usize) -> Option<Cell<'_>> {
        let (start, end) = (self.start(row), self.start(row + 1));
        // Most tables have every cell, in order.
        let mut likeliest_first =
            std::iter::once(start + column).filter(|&at| at < end).chain(start..end);
        likeliest_first.find(|&at| self.entries[at].column() == column).map(|at| self.at(at).1)
    }

    fn start(&self, row: usize) -> usize {
        self.starts.get(row).copied().unwrap_or(self.entries.len())
    }

    fn at(&self, at: usize) -> (usize, Cell<'_>) {
        let entry = self.entries[at];
        (entry.column(), Cell { text: self.texts.at(at), is_json: entry.0 & 1 == 1 })
    }
}

impl Examples {
    pub(crate) fn columns(&self) -> &[Column] {
        &self.columns.list
    }

    /// Whether its rows have other columns, or keys for their texts.
    pub(crate) fn has_more_than_texts(&self) -> bool {
        !self.columns().is_empty() || !self.columns.keys.is_default()
    }

    pub(crate) fn scope(&self) -> Option<usize> {
        self.columns.scope
    }

    pub(crate) fn has_typed_cells(&self) -> bool {
        self.columns.is_typed
    }

    pub(crate) fn has_columns_of(&self, example: Example<'_>) -> bool {
        Arc::ptr_eq(&self.columns, &example.table.columns) || self.columns() == example.columns()
    }

    /// The columns are those that the cells have, or will have.
    pub(crate) fn set_columns(&mut self, columns: Columns) {
        self.columns = Arc::new(columns);
    }

    /// Takes the keys of a table with the same columns.
    pub(crate) fn set_columns_like(&mut self, other: &Self) {
        self.columns = Arc::clone(&other.columns);
    }

    /// These examples with the cells of as many others.
    pub(crate) fn with_cells_of(mut self, other: &Self) -> Self {
        (self.columns, self.cells) = (Arc::clone(&other.columns), Arc::clone(&other.cells));
        self
    }

    /// Adds a cell to the last example.
    pub(crate) fn push_cell(&mut self, column: usize, cell: Cell<'_>) {
        let row = self.len() - 1;
        Arc::make_mut(&mut self.cells).push(row, column, cell);
    }

    /// The rows for each value of the scope column. With no scope, all rows are under the empty name.
    pub(crate) fn by_scope(&self) -> indexmap::IndexMap<Cow<'_, str>, Vec<usize>> {
        let mut domains = indexmap::IndexMap::<_, Vec<_>>::new();
        for example in self.iter() {
            let name =
                self.scope().and_then(|scope| example.cell(scope)).map_or("", |cell| cell.text);
            domains.entry(composed(name)).or_default().push(example.row);
        }
        domains
    }

    /// The columns besides the texts, and the texts' keys, if there are any.
    pub(crate) fn records(&self) -> Option<impl Serialize> {
        let cells = Listed(move || {
            self.iter().map(|row| {
                Listed(move || row.cells().map(|(column, it)| (column, it.text, it.is_json)))
            })
        });
        self.has_more_than_texts().then(|| Records { columns: (*self.columns).clone(), cells })
    }

    /// Gives examples that have only texts the columns that [`Self::records`] gave.
    pub(crate) fn restore(&mut self, Records { columns, cells }: Records) -> Result<(), String> {
        let used = cells.iter().flatten().map(|cell| cell.0).chain(columns.scope);
        if cells.len() != self.len() || used.max().is_some_and(|last| last >= columns.list.len()) {
            return Err("the other columns do not fit the examples".to_owned());
        }
        let mut restored = Cells::default();
        for (row, cells) in cells.iter().enumerate() {
            for (column, text, is_json) in cells {
                restored.push(row, *column, Cell { text, is_json: *is_json });
            }
        }
        self.cells = Arc::new(restored);
        self.set_columns(columns);
        Ok(())
    }

    /// The columns besides the texts, as JSON for [`Self::with_columns`], if there are any.
    pub fn columns_to_json(&self) -> Option<String> {
        serde_json::to_string(&self.records()?).ok()
    }

    /// These examples with the columns that [`Self::columns_to_json`] gave for the same ones.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if the text is not that.
    pub fn with_columns(mut self, json: &str) -> Result<Self> {
        let records = serde_json::from_str(json).map_err(|error| error.to_string());
        records.and_then(|records| self.restore(records)).map_err(Error::Usage)?;
        Ok(self)
    }
}

/// A table's other columns, as models and pickles store them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Records<Rows = Vec<Vec<(usize, String, bool)>>> {
    columns: Columns,
    /// For each row and cell: its column, its text, and whether that is JSON.
    cells: Rows,
}

/// A list that is stored item by item as this function gives them, with no copy of the whole.
pub(crate) struct Listed<F>(pub(crate) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Listed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl<'a> Example<'a> {
    /// The value in one of the file's other columns, by name or by number from 1. A list or an
    /// object is given as JSON, and a missing value or null as an empty text.
    pub fn column(self, name: &str) -> Option<&'a str> {
        let columns = || self.columns().iter();
        let column = columns()
            .position(|it| it.name == name)
            .or_else(|| columns().position(|it| it.answers_to(name)))?;
        Some(self.cell(column).filter(|cell| !cell.is_blank()).map_or("", |cell| cell.text))
    }

    pub(crate) fn columns(self) -> &'a [Column] {
        self.table.columns()
    }

    pub(crate) fn cell(self, column: usize) -> Option<Cell<'a>> {
        self.table.cells.get(self.row, column)
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = (usize, Cell<'a>)> {
        self.table.cells.row(self.row)
    }
}
