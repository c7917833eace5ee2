//! A row in the input's own format: the parent's bytes, with only the changed cells replaced.

use super::escape::{self, Obstacle};
use super::table::{Cell, Kind, Record, Table};
use super::{Format, json};

/// What becomes of one cell of the parent.
pub(super) enum Edit<'a> {
    Keep,
    Drop,
    Replace(&'a str),
}

/// Appends the record, with each cell edited as `edit` says for its column.
pub(super) fn splice<'a>(
    table: &Table,
    record: &Record,
    edit: impl Fn(usize) -> Edit<'a>,
    out: &mut String,
) -> Result<(), Obstacle> {
    let text = table.text.as_str();
    let cells = table.grid.cells(record);
    let mut copied = record.span.start;
    let mut has_kept_a_cell = false;
    for (at, cell) in cells.iter().enumerate() {
        match edit(cell.column) {
            Edit::Keep => has_kept_a_cell = true,
            Edit::Replace(new) => {
                has_kept_a_cell = true;
                out.push_str(&text[copied..cell.span.start]);
                replace(table, cell, new, out)
                    .map_err(|what| Obstacle { column: cell.column, what })?;
                copied = cell.span.end;
            }
            Edit::Drop if table.format.is_json() => copied = drop_member(text, cell, copied, out),
            // A cell takes one delimiter with it: the one before it, unless it comes first.
            Edit::Drop if has_kept_a_cell => {
                out.push_str(&text[copied..cells[at - 1].span.end]);
                copied = cell.span.end;
            }
            Edit::Drop => copied = cells.get(at + 1).map_or(cell.span.end, |next| next.span.start),
        }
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
        Kind::JsonScalar if escape::is_json_scalar(new) => out.push_str(new),
        Kind::JsonNested if is_array_of_codes(new) => out.push_str(new),
        Kind::JsonScalar | Kind::JsonNull | Kind::JsonNested => escape::push_json(new, out),
    }
    out.push_str(after);
    if adds_quotes {
        out.push('"');
    }
    Ok(())
}

fn is_array_of_codes(text: &str) -> bool {
    text.starts_with('[')
        && super::picture_column::is_numbers(text)
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Copies up to a JSON member, and returns where to go on without it and one of its commas.
fn drop_member(text: &str, cell: &Cell, copied: usize, out: &mut String) -> usize {
    let start = json::key_start(text, cell.span.start).unwrap_or(cell.span.start);
    out.push_str(&text[copied..start]);
    if let Some(kept) = out.trim_end().strip_suffix(',') {
        out.truncate(kept.len());
        return cell.span.end;
    }
    match text[cell.span.end..].trim_start().strip_prefix(',') {
        Some(rest) => text.len() - rest.trim_start().len(),
        None => cell.span.end,
    }
}
