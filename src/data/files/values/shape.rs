//! Which cells of a sheet are names, and which are their values.

use std::collections::BTreeMap;

use super::super::header::MAX_TITLE_ROWS;
use super::super::log::Log;
use super::super::names::{is_among, is_id};
use super::super::table::SAMPLE;
use super::sheet::{Cell, Row, Sheet};
use super::{NamedValue, PlaceNames, no_place, shown};
use crate::{InputError, Result};

/// What people write above the names in a table of long form, and above its values.
const NAMES: &str = "name slot slotname entity entitytype argument column columnname place key \
    label type field parameter variable";
const VALUES: &str = "value values slotvalue text word words example examples";

pub(super) fn named_values(
    sheet: &Sheet,
    names: &dyn PlaceNames,
    log: &mut Log,
) -> Result<Vec<NamedValue>> {
    let rows = without_total(&sheet.rows, log);
    let top = || rows.iter().take(MAX_TITLE_ROWS + 1);
    if let Some((start, columns)) = long_form(rows, names) {
        pass_over(&rows[..start], log);
        return in_rows(&rows[start..], columns, log);
    }
    let has_name = |row: &Row| row.cells.iter().any(|cell| names.has(&cell.text));
    // Further down a list, a value may well be spelled like a slot.
    let is_by_file = names.has(&sheet.stem) && !rows.first().is_some_and(has_name);
    if let Some(column) = only_column(rows).filter(|_| is_by_file) {
        let is_header = |row: &Row| {
            row.get(column).is_some_and(|it| {
                is_among(VALUES, &it.text)
                    || is_among("name names", &it.text)
                    || column > 0 && is_index(row)
            })
        };
        let start = usize::from(rows.first().is_some_and(is_header));
        pass_over(&rows[..start], log);
        let cells = rows[start..].iter().filter_map(|row| row.get(column));
        return Ok(cells.map(|cell| named(&sheet.stem, cell)).collect());
    }
    let is_below_title = |&at: &usize| match only_column(rows) {
        Some(_) if at > 0 => {
            let is_set_apart = rows[at].line > rows[at - 1].line + 1;
            is_set_apart || at == 1 && !rows[0].cells.iter().any(|it| is_among(NAMES, &it.text))
        }
        _ => true,
    };
    let Some(at) = top().position(has_name).filter(is_below_title) else {
        let Some(row) = top().find(|row| row.cells.len() > 1).or(rows.first()) else {
            return Ok(Vec::new());
        };
        let name = &row.cells[0].text;
        return Err(match only_column(rows) {
            Some(_) => {
                let cause = format!(
                    "neither `{}` nor the file's name is that of a slot, an argument or a column",
                    shown(name)
                );
                let helps = [names.help(name), names.help(&sheet.stem)];
                // The one that has a suggestion.
                let help = helps.into_iter().max_by_key(String::len);
                InputError::at_line(log.file(), row.line, cause).with_help(help).into()
            }
            None => no_place(log.file(), row.line, name, names).into(),
        });
    };
    pass_over(&rows[..at], log);
    in_columns(&rows[at], &rows[at + 1..], names, log)
}

fn named(name: &str, cell: &Cell) -> NamedValue {
    NamedValue { name: name.to_owned(), value: cell.text.clone(), line: cell.line }
}

/// The rows without a last one that sums them up, as a spreadsheet's does.
fn without_total<'a>(rows: &'a [Row], log: &mut Log) -> &'a [Row] {
    let is_total = |row: &Row| {
        row.cells.split_first().is_some_and(|(first, rest)| {
            is_among("total totals grandtotal", &first.text)
                && rest.iter().all(|it| !it.text.contains(char::is_alphabetic))
        })
    };
    match rows {
        [before @ .., last] if before.len() > 2 && is_total(last) => {
            log.note(format!("line {}: passed over as a total", last.line));
            before
        }
        _ => rows,
    }
}

fn pass_over(rows: &[Row], log: &mut Log) {
    for row in rows.iter().filter(|row| !row.cells.iter().any(|it| is_among(VALUES, &it.text))) {
        log.note(format!("line {}: passed over as a title or a header", row.line));
    }
}

/// Whether the row is the header that pandas and R write above a table with its index.
fn is_index(row: &Row) -> bool {
    row.get(0).is_none()
}

/// Whether the first column only counts the rows.
fn is_numbered(rows: &[Row]) -> bool {
    let number = |row: &Row| row.get(0).and_then(|cell| cell.text.parse::<u64>().ok());
    let body = rows.get(usize::from(rows.first().is_some_and(is_index))..).unwrap_or_default();
    body.iter().all(|row| number(row).is_some())
        && body.is_sorted_by(|a, b| number(a) < number(b))
        && body.iter().any(|row| row.cells.len() > 1)
}

/// The one column of a list. A line that is cut in two would lose a part of its value.
fn only_column(rows: &[Row]) -> Option<usize> {
    let column = usize::from(is_numbered(rows));
    rows.iter().flat_map(|row| &row.cells).all(|cell| cell.column <= column).then_some(column)
}

/// The columns of the names and the values in a table of long form.
#[derive(Clone, Copy)]
struct Long {
    name: usize,
    value: usize,
    /// The last column that a row may have a cell in.
    last: usize,
}

/// The first row of values and their columns, if each row has a name and a value.
fn long_form(rows: &[Row], names: &dyn PlaceNames) -> Option<(usize, Long)> {
    let is_name = |row: &Row, column| row.get(column).is_some_and(|it| names.has(&it.text));
    for (at, row) in rows.iter().enumerate().take(MAX_TITLE_ROWS + 1) {
        let headed = |list| row.cells.iter().filter(move |it| is_among(list, &it.text));
        let Some(value) = headed(VALUES).next() else { continue };
        let body = || rows[at + 1..].iter().take(SAMPLE);
        // In `kind,text`, the first may be a slot and the second its value.
        let heads = row.cells.iter().filter(|it| is_among(NAMES, &it.text) || !names.has(&it.text));
        let mut above_names = heads
            .filter(|it| it.column != value.column && body().any(|row| is_name(row, it.column)));
        // `name` and `value` may be two arguments, each above its own values.
        let usual = || headed(NAMES).find(|it| !names.has(&it.text) && !names.has(&value.text));
        if let Some(name) = above_names.next().or_else(usual) {
            let last = row.cells.last()?.column;
            return Some((at + 1, Long { name: name.column, value: value.column, last }));
        }
    }
    let title = rows.iter().take(MAX_TITLE_ROWS).take_while(|row| row.cells.len() < 2).count();
    let body = &rows[title..];
    let first = usize::from(is_numbered(body) && body.iter().any(|row| row.cells.len() > 2));
    let sample = &body[..body.len().min(SAMPLE)];
    let is_of_names = |&column: &usize| {
        let count = sample.iter().filter(|row| is_name(row, column)).count();
        // A name in the first row alone is a header, unless there is no other row.
        let is_header = count == 1 && sample.len() > 1 && is_name(&sample[0], column);
        let has_two = sample.iter().any(|row| row.cells.len() > first + 1);
        has_two && 2 * count >= sample.len() && !is_header
    };
    let name = [first, first + 1].into_iter().find(is_of_names)?;
    let (value, top) = (2 * first + 1 - name, &sample[0]);
    if is_name(top, name) && is_name(top, value) && sample.len() < 3 {
        return None;
    }
    let is_header = !is_name(top, name)
        && (first > 0 && is_index(top)
            || top
                .get(name)
                .is_some_and(|it| is_among(NAMES, &it.text) || is_among("0 v1", &it.text)));
    Some((title + usize::from(is_header), Long { name, value, last: first + 1 }))
}

fn in_rows(rows: &[Row], columns: Long, log: &mut Log) -> Result<Vec<NamedValue>> {
    let mut values = Vec::new();
    for row in rows {
        match (row.get(columns.name), row.get(columns.value)) {
            _ if row.cells.iter().any(|cell| cell.column > columns.last) => {
                log.bad_row(row.line, "the row has more cells than a name and a value")?
            }
            (Some(name), Some(value)) => values.push(named(&name.text, value)),
            (None, Some(_)) => log.bad_row(row.line, "the value has no name beside it")?,
            (_, None) => {}
        }
    }
    Ok(values)
}

fn in_columns(
    header: &Row,
    rows: &[Row],
    names: &dyn PlaceNames,
    log: &mut Log,
) -> Result<Vec<NamedValue>> {
    // The name of each column that has one, unless its values are of no use.
    let mut columns = BTreeMap::from_iter(is_index(header).then_some((0, None)));
    for Cell { column, text, line } in &header.cells {
        if !names.has(text) && !is_id(text) {
            log.reject(no_place(log.file(), *line, text, names))?;
        }
        columns.insert(*column, names.has(text).then_some(text));
    }
    let is_repeat =
        |row: &Row| row.cells.iter().map(|it| &it.text).eq(header.cells.iter().map(|it| &it.text));
    let mut values = Vec::new();
    for row in rows.iter().filter(|row| !is_repeat(row)) {
        match row.cells.iter().find(|cell| !columns.contains_key(&cell.column)) {
            Some(cell) => {
                let cause = format!("column {} has a value, but no name above it", cell.column + 1);
                log.bad_row(row.line, cause)?
            }
            None => values
                .extend(row.cells.iter().filter_map(|it| Some(named(columns[&it.column]?, it)))),
        }
    }
    Ok(values)
}
