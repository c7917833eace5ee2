//! How the program that saved a table quoted its cells, which only the whole file shows.

use memchr::{memchr, memmem};

use super::grid::{Cell, Grid, Kind};
use super::header::{MAX_TITLE_ROWS, usual_width};
use super::log::Log;
use super::{csv, lines};
use crate::Result;

/// How a quote is written between quotes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// `""`, as in spreadsheets, pandas and R's `write.csv`.
    Doubled,
    /// `\"`, as in R's `write.table`, which leaves other backslashes as they are.
    Backslash,
}

/// What R writes, with no quotes, for a missing value.
pub(super) const MISSING: &str = "NA";

/// The quoting under which the fewest of the first `limit` records are broken.
pub(super) fn of(text: &str, delimiter: u8, limit: usize) -> Quoting {
    let faults = |quoting| {
        let mut log = Log::new("", true);
        _ = csv::parse(text, delimiter, quoting, limit, &mut log);
        log.skipped()
    };
    let may_escape = memmem::find(text.as_bytes(), b"\\\"").is_some();
    match may_escape && faults(Quoting::Backslash) < faults(Quoting::Doubled) {
        true => Quoting::Backslash,
        false => Quoting::Doubled,
    }
}

pub(super) fn delimited(text: &str, delimiter: u8, log: &mut Log) -> Result<Grid> {
    let quoting = of(text, delimiter, usize::MAX);
    let mut grid = csv::parse(text, delimiter, quoting, usize::MAX, log)?;
    if quotes_every_text(text, &grid) {
        let is_missing = |cell: &&mut Cell| text[cell.span()].trim() == MISSING;
        grid.cells.iter_mut().filter(is_missing).for_each(|cell| cell.kind = Kind::Missing);
    }
    Ok(grid)
}

/// In TSV a quote is text, unless every text is quoted, or those are that need it.
pub(super) fn tabbed(text: &str) -> Grid {
    let bare = lines::tabbed(text);
    let raw = |cell: &Cell| text[cell.span()].trim();
    let has_quoted = memchr(b'"', text.as_bytes()).is_some()
        && bare.cells.iter().any(|cell| raw(cell).starts_with('"'));
    if !has_quoted || !bare.is_whole() {
        return bare;
    }
    let Ok(quoted) = delimited(text, b'\t', &mut Log::new("", false)) else { return bare };
    // A grid that ran out of memory must be refused, and not be read again without quoting.
    if !quoted.is_whole() {
        return quoted;
    }
    let with_quotes = || quoted.cells.iter().filter(|cell| raw(cell).contains('"'));
    let holds_quotes = with_quotes().any(|cell| raw(cell).matches('"').count() > 2);
    // Two stray quotes swallow the rows between them, which makes no table more regular.
    let ((width, ragged), (bare_width, bare_ragged)) = (shape(&quoted), shape(&bare));
    let mends_rows = ragged < bare_ragged || ragged == 0 && width > 1 && width != bare_width;
    let keeps_rows = quoted.records.len() == bare.records.len();
    let quotes_where_needed = with_quotes().all(|cell| cell.kind != Kind::Bare)
        && (mends_rows || holds_quotes && keeps_rows);
    if quotes_where_needed || quotes_every_text(text, &quoted) { quoted } else { bare }
}

/// The usual number of cells in a row, and how many rows have another.
fn shape(grid: &Grid) -> (usize, usize) {
    let widths = || grid.records.iter().map(|record| grid.cells(record).len());
    let usual = usual_width(widths());
    (usual, widths().filter(|&width| width != usual).count())
}

/// The first row of quoted names, if it is near the top, and else the first row.
pub(super) fn below_title(grid: &Grid) -> usize {
    let is_named = |record| {
        let mut filled = grid.cells(record).iter().filter(|cell| !cell.span().is_empty());
        filled.clone().count() > 1 && filled.all(Cell::is_quoted)
    };
    let is_quoted = |record| grid.cells(record).iter().any(Cell::is_quoted);
    let first = grid.records.iter().take(MAX_TITLE_ROWS + 1).position(is_quoted);
    // One quoted row at the end of a short file shows nothing.
    first.filter(|&at| 2 * at < grid.records.len() && is_named(&grid.records[at])).unwrap_or(0)
}

/// Whether all cells are quoted but numbers, dates, truth values and missing values, as R writes them.
pub(super) fn quotes_every_text(text: &str, grid: &Grid) -> bool {
    let is_no_text = |raw: &str| {
        raw.chars().all(|c| c.is_ascii_digit() || ".,:-+ ".contains(c))
            || raw.parse::<f64>().is_ok()
            || [MISSING, "TRUE", "FALSE", "True", "False"].contains(&raw)
    };
    let cells =
        || grid.records.iter().skip(below_title(grid)).flat_map(|record| grid.cells(record));
    cells().all(|cell| cell.is_quoted() || is_no_text(text[cell.span()].trim()))
        && cells().any(Cell::is_quoted)
}
