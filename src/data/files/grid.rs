//! Where the records of a text and their cells lie.

use std::borrow::Cow;
use std::ops::Range;

use super::limits;
use super::memory::Size;
use crate::Result;

/// How many cells are added between two checks of the memory.
const CHECK_INTERVAL: usize = 1 << 16;

/// Spans in flat arrays, so that parsing allocates nothing for each row.
#[derive(Debug, Default)]
pub(super) struct Grid {
    pub(super) records: Vec<Record>,
    pub(super) cells: Vec<Cell>,
    /// The number of cells at which the memory is checked again.
    next_check: usize,
    /// Once memory is short, the further records and cells are only counted, for [`Self::check`].
    overflow: Option<(u64, u64)>,
}

/// A range in 32 bits, which hold every offset and count of a text within the [`limits`].
#[derive(Debug, Clone, Copy)]
struct Span(u32, u32);

impl Span {
    fn new(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }

    fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

#[derive(Debug, Clone)]
pub(super) struct Record {
    span: Span,
    line: u32,
    /// Its part of [`Grid::cells`], in the order of the file.
    cells: Span,
}

impl Record {
    /// The bytes, without the line end.
    pub(super) fn span(&self) -> Range<usize> {
        self.span.range()
    }

    /// The line on which it starts, from 1.
    pub(super) fn line(&self) -> usize {
        self.line as usize
    }

    pub(super) fn set_line(&mut self, line: usize) {
        self.line = line as u32;
    }
}

#[derive(Debug, Clone)]
pub(super) struct Cell {
    span: Span,
    column: u16,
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
        self.cells.push(Cell::new(span, self.open_cells().len(), kind));
    }

    /// The cells of the record under construction.
    pub(super) fn open_cells(&self) -> &[Cell] {
        &self.cells[self.first_open_cell()..]
    }

    /// Whether the record under construction has more cells than one may have.
    pub(super) fn is_overfull(&self) -> bool {
        self.open_cells().len() > limits::COLUMNS
    }

    pub(super) fn end_record(&mut self, span: Range<usize>, line: usize) {
        let cells = self.first_open_cell()..self.cells.len();
        if self.overflow.is_none() && cells.end >= self.next_check.max(CHECK_INTERVAL) {
            self.next_check = cells.end + CHECK_INTERVAL;
            let has_room = self.size(span.end).fits()
                && self.records.try_reserve(CHECK_INTERVAL + 1).is_ok()
                && self.cells.try_reserve(CHECK_INTERVAL + limits::COLUMNS + 2).is_ok();
            self.overflow = (!has_room).then_some((0, 0));
        }
        if let Some((records, count)) = self.overflow {
            self.overflow = Some((records + 1, count + cells.len() as u64));
            return self.abandon_record();
        }
        let (span, cells) = (Span::new(span), Span::new(cells));
        self.records.push(Record { span, line: line as u32, cells });
    }

    /// Whether it holds every record that was ended.
    pub(super) fn is_whole(&self) -> bool {
        self.overflow.is_none()
    }

    /// The size of the job, if the text has so many `bytes`.
    pub(super) fn size(&self, bytes: usize) -> Size {
        let (rows, cells) = self.overflow.unwrap_or_default();
        let (rows, cells) = (rows + self.records.len() as u64, cells + self.cells.len() as u64);
        Size { rows, cells, ..Size::of_bytes(bytes as u64) }
    }

    /// Fails unless it is whole.
    pub(super) fn check(&self, bytes: usize, file: &str) -> Result<()> {
        if self.is_whole() { Ok(()) } else { Err(self.size(bytes).refusal(file)) }
    }

    pub(super) fn abandon_record(&mut self) {
        self.cells.truncate(self.first_open_cell());
    }

    /// Ends the record, unless it is an empty row as a spreadsheet saves one.
    pub(super) fn end_unless_blank(&mut self, text: &str, span: Range<usize>, line: usize) {
        if self.open_cells().iter().all(|cell| cell.is_blank(text)) {
            self.abandon_record();
        } else {
            self.end_record(span, line);
        }
    }

    /// An empty row of a spreadsheet becomes a record of nulls in JSON.
    pub(super) fn drop_blank_records(&mut self, text: &str) {
        let mut records = std::mem::take(&mut self.records);
        records.retain(|record| !self.cells(record).iter().all(|cell| cell.is_blank(text)));
        self.records = records;
    }

    pub(super) fn cells(&self, record: &Record) -> &[Cell] {
        &self.cells[record.cells.range()]
    }

    pub(super) fn cell(&self, record: &Record, column: usize) -> Option<&Cell> {
        let cells = self.cells(record);
        // Only JSON's cells can be out of order.
        let is_wanted = |cell: &&Cell| cell.column() == column;
        cells.get(column).filter(is_wanted).or_else(|| cells.iter().find(is_wanted))
    }

    fn first_open_cell(&self) -> usize {
        self.records.last().map_or(0, |record| record.cells.range().end)
    }
}

impl Cell {
    pub(super) fn new(span: Range<usize>, column: usize, kind: Kind) -> Self {
        // A record with a column that does not fit is refused.
        Self { span: Span::new(span), column: column.try_into().unwrap_or(u16::MAX), kind }
    }

    /// The bytes, with their quotes and the spaces around them.
    pub(super) fn span(&self) -> Range<usize> {
        self.span.range()
    }

    pub(super) fn column(&self) -> usize {
        self.column.into()
    }

    /// The bytes inside the quotes and the padding: the part that a new text replaces.
    pub(super) fn content(&self, text: &str) -> Range<usize> {
        let inside = trimmed(text, self.span());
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
    if let [b'!'..=b'~', .., b'!'..=b'~'] = text.as_bytes()[span.clone()] {
        return span;
    }
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}

/// As [`Vec::retain`], with a test that may fail.
pub(super) fn try_retain(
    records: &mut Vec<Record>,
    mut keeps: impl FnMut(&Record) -> Result<bool>,
) -> Result<()> {
    let mut outcome = Ok(true);
    records.retain(|record| {
        if outcome.is_ok() {
            outcome = keeps(record);
        }
        !matches!(outcome, Ok(false))
    });
    outcome.map(drop)
}
