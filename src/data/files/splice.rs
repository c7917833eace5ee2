//! A row in the input's own format: the parent's bytes, with only the changed cells replaced.

use super::Format;
use super::escape::{self, Obstacle};
use super::table::{Cell, Kind, Record, Table};
use crate::data::tree::is_scalar;

/// What becomes of one cell of the parent.
pub(super) enum Fill<'a> {
    Keep,
    Replace(&'a str),
    /// A value that is spelled as JSON already.
    Json(&'a str),
}

/// Appends the record, with each cell as `fill` says for its column.
pub(super) fn splice<'a>(
    table: &Table,
    record: &Record,
    fill: impl Fn(usize) -> Fill<'a>,
    out: &mut String,
) -> Result<(), Obstacle> {
    let text = table.text.as_str();
    let mut copied = record.span.start;
    for cell in table.grid.cells(record) {
        match fill(cell.column) {
            Fill::Keep => continue,
            Fill::Json(new) if table.format.is_json() => {
                out.extend([&text[copied..cell.span.start], new])
            }
            Fill::Replace(new) | Fill::Json(new) => {
                out.push_str(&text[copied..cell.span.start]);
                replace(table, cell, new, out)
                    .map_err(|what| Obstacle { column: cell.column, what })?;
            }
        }
        copied = cell.span.end;
    }
    out.push_str(&text[copied..record.span.end]);
    Ok(())
}

/// Appends the cell with `new` as its content, and with the quotes and padding that it had.
fn replace(table: &Table, cell: &Cell, new: &str, out: &mut String) -> Result<(), &'static str> {
    let text = table.text.as_str();
    let content = cell.content(text);
    let before = &text[cell.span.start..content.start];
    let after = &text[content.end..cell.span.end];
    let held = &text[content];
    let is_csv = table.format == Format::Csv;
    if !is_csv && !table.format.is_json() {
        escape::obstacle(table.format, new, held).map_or(Ok(()), Err)?;
    }
    let adds_quotes = cell.kind == Kind::Bare
        && (is_csv && escape::needs_quotes(new, table.delimiter)
            || table.has_quoted_tabs && new.contains('"'));
    if adds_quotes {
        out.push('"');
    }
    out.push_str(before);
    if is_csv && escape::becomes_formula(new, held) {
        out.push(' ');
    }
    match cell.kind {
        Kind::Quoted => escape::push_csv_content(new, out),
        Kind::Bare if adds_quotes => escape::push_csv_content(new, out),
        Kind::Bare => {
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
    if adds_quotes {
        out.push('"');
    }
    Ok(())
}

fn is_nested(text: &str) -> bool {
    text.starts_with(['[', '{']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}
