//! The headers that pandas and R write for a table's row names, and for columns with no names.

use rustc_hash::FxHashSet;

use super::content::is_like_id;
use super::names::is_name_like;
use super::table::{Cell, Record, SAMPLE, Table};

fn body(table: &Table) -> impl ExactSizeIterator<Item = &Record> + Clone {
    table.grid.records.iter().skip(1).take(SAMPLE)
}

/// Whether the first row names every column but the first, as R's `write.table` has it.
pub(super) fn is_short_header(table: &Table) -> bool {
    let Some(first) = table.grid.records.first() else { return false };
    let header = table.grid.cells(first);
    let is_quoted = header.iter().all(Cell::is_quoted);
    let rows = || body(table).map(|record| table.grid.cells(record));
    let row_names = FxHashSet::from_iter(body(table).map(|record| table.value(record, 0)));
    let are_names = || table.values(first).iter().all(|it| is_name_like(&it.replace('.', "_")));
    rows().all(|cells| cells.len() == header.len() + 1)
        // A delimiter at the end of each row adds a cell too.
        && rows().any(|cells| cells.last().is_some_and(|last| !last.span.is_empty()))
        && row_names.len() == rows().len()
        && (is_quoted || header.len() > 1 && are_names() && row_names.iter().all(|it| is_like_id(it)))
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
