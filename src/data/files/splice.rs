//! A row in the input's own format: the parent's bytes, with only the changed cells replaced.

use super::Format;
use super::escape::{self, Obstacle};
use super::grid::{Cell, Kind, Record};
use super::quoting::MISSING;
use super::table::Table;
use crate::data::tree::is_scalar;

/// What becomes of one cell of the parent.
pub(super) enum Fill<'a> {
    Keep,
    Replace(&'a str),
    /// A value that is spelled as JSON already.
    Json(&'a str),
}

/// Appends the record, with each cell as `fill` says for its column. Gives the number of cells that
/// got a space, so as not to be formulas.
pub(super) fn splice<'a>(
    table: &Table,
    record: &Record,
    fill: impl Fn(usize) -> Fill<'a>,
    out: &mut String,
) -> Result<usize, Obstacle> {
    let text = table.text.as_str();
    let (mut copied, mut padded) = (record.span().start, 0);
    for cell in table.grid.cells(record) {
        match fill(cell.column()) {
            Fill::Keep => continue,
            Fill::Json(new) if table.format.is_json() => {
                out.extend([&text[copied..cell.span().start], new])
            }
            Fill::Replace(new) | Fill::Json(new) => {
                out.push_str(&text[copied..cell.span().start]);
                let is_padded = replace(table, cell, new, out)
                    .map_err(|what| Obstacle { column: cell.column(), what })?;
                padded += usize::from(is_padded);
            }
        }
        copied = cell.span().end;
    }
    out.push_str(&text[copied..record.span().end]);
    Ok(padded)
}

/// Appends the cell with `new` as its content, and with the quotes and padding that it had.
/// Tells whether it got a space.
fn replace(table: &Table, cell: &Cell, new: &str, out: &mut String) -> Result<bool, &'static str> {
    let text = table.text.as_str();
    let content = cell.content(text);
    let before = &text[cell.span().start..content.start];
    let after = &text[content.end..cell.span().end];
    let held = &text[content];
    if table.quoted.is_none() && !table.format.is_json() {
        escape::obstacle(table.format, new, held).map_or(Ok(()), Err)?;
    }
    let needs_quotes = cell.kind == Kind::Missing || escape::needs_quotes(new, table.delimiter);
    let added_quotes = table.quoted.filter(|_| !cell.is_quoted() && needs_quotes);
    let is_spaced = table.delimiter == b' ';
    let is_padded = table.format == Format::Csv && !is_spaced && escape::becomes_formula(new, held);
    if added_quotes.is_some() {
        out.push('"');
    }
    out.push_str(before);
    if is_padded && !before.ends_with(' ') {
        out.push(' ');
    }
    match added_quotes.unwrap_or(cell.kind) {
        kind @ (Kind::Quoted | Kind::Escaped) => escape::push_quoted_content(new, kind, out),
        // R takes a run of spaces for one.
        Kind::Bare if is_spaced && new.is_empty() => out.push_str(MISSING),
        Kind::Bare | Kind::Missing => {
            out.push_str(new);
            // The bar would be read as the start of the separator.
            if table.format == Format::Bitext && after.is_empty() && new.ends_with('|') {
                out.push(' ');
            }
        }
        Kind::JsonString => escape::push_json_content(new, out),
        Kind::JsonScalar if is_scalar(new) => out.push_str(new),
        Kind::JsonNested if is_nested(new) => out.push_str(new),
        Kind::JsonScalar | Kind::JsonNull | Kind::JsonNested => escape::push_json(new, out),
    }
    out.push_str(after);
    if added_quotes.is_some() {
        out.push('"');
    }
    Ok(is_padded)
}

fn is_nested(text: &str) -> bool {
    text.starts_with(['[', '{']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}
