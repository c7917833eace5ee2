//! The headers that pandas and R write for a table's row names, and for columns with no names.

use rustc_hash::FxHashSet;

use super::content::is_like_id;
use super::grid::{Cell, Record};
use super::names::is_name_like;
use super::quoting::below_title;
use super::table::{SAMPLE, Table};

fn body(table: &Table) -> impl ExactSizeIterator<Item = &Record> + Clone {
    table.grid.records.iter().skip(1).take(SAMPLE)
}

/// The row that names every column but the first, as R's `write.table` has it. Only a quoted one
/// can be told from a title above it.
pub(super) fn short_header(table: &Table) -> Option<usize> {
    let (grid, at) = (&table.grid, below_title(&table.grid));
    // Empty cells at the end of a row come and go with the program that saved it.
    let filled = |record| {
        let cells = grid.cells(record);
        &cells[..cells.iter().rposition(|cell| !cell.span().is_empty()).map_or(0, |last| last + 1)]
    };
    let header = filled(grid.records.get(at)?);
    let rows = || grid.records.iter().skip(at + 1).take(SAMPLE);
    let row_names = FxHashSet::from_iter(rows().map(|record| table.value(record, 0)));
    let is_name = |cell: &Cell| is_name_like(&table.text[cell.span()].replace('.', "_"));
    let has_names = header.iter().all(Cell::is_quoted)
        || header.len() > 1
            && header.iter().all(is_name)
            && row_names.iter().all(|it| is_like_id(it));
    // A few bad rows should be named as such, and not hide the layout.
    let is_most = |count: usize| 2 * count > rows().len();
    let wider = rows().filter(|record| filled(record).len() == header.len() + 1).count();
    (has_names && is_most(wider) && is_most(row_names.len())).then_some(at)
}

/// Whether the first row is a header that has no name above the row names, or that only counts the
/// columns: `0,1` from pandas, and `V1,V2` or `X1,X2` from R.
pub(super) fn is_default_header(table: &Table) -> bool {
    let Some(first) = table.grid.records.first() else { return false };
    let names = table.values(first);
    let is_counted = |(prefix, start): (&str, usize)| {
        names.iter().zip(start..).all(|(name, number)| *name == format!("{prefix}{number}"))
    };
    let has_texts = body(table).any(|row| table.values(row).iter().any(|it| !is_like_id(it)));
    let is_index = |record: &Record| {
        let name = table.value(record, 0);
        let is_quoted = table.grid.cells(first).iter().all(Cell::is_quoted);
        !name.is_empty() && (is_quoted || !name.contains(' '))
    };
    let is_name = |name: &str| is_like_id(name) || is_name_like(&name.replace(['.', ':'], "_"));
    let has_index = names.len() > 2
        && names[0].is_empty()
        && names[1..].iter().all(|name| is_name(name))
        && body(table).all(is_index);
    let counts = names.len() > 1 && [("", 0), ("V", 1), ("X", 1)].into_iter().any(is_counted);
    has_texts && (has_index || counts)
}
