//! A CSV parser that keeps spans and reports an unclosed quote, as CSV libraries do not.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2};

use super::grid::{Grid, Kind};
use super::limits::too_many_columns;
use super::log::Log;
use super::quoting::Quoting;
use crate::Result;

struct Fault {
    /// The byte of the quote or cell that is at fault.
    at: usize,
    cause: Cow<'static, str>,
}

/// Parses until the text ends, or `limit` records have been tried.
pub(super) fn parse(
    text: &str,
    delimiter: u8,
    quoting: Quoting,
    limit: usize,
    log: &mut Log,
) -> Result<Grid> {
    let bytes = text.as_bytes();
    let line_ends = |from: usize, to: usize| memchr_iter(b'\n', &bytes[from..to]).count();
    let mut grid = Grid::default();
    let (mut start, mut line) = (0, 1);
    while start < bytes.len() && grid.records.len() + log.skipped() < limit {
        let end = match record(bytes, start, delimiter, quoting, &mut grid) {
            Ok(end) => {
                grid.end_unless_blank(text, start..end, line);
                end
            }
            Err(Fault { at, cause }) => {
                grid.abandon_record();
                log.bad_row(line + line_ends(start, at), cause)?;
                // The rows that the quote swallowed may be good.
                memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
            }
        };
        line += 1 + line_ends(start, end);
        start = end + 1;
    }
    Ok(grid)
}

/// Adds the cells of the record at `start`, and returns where it ends.
fn record(
    bytes: &[u8],
    mut start: usize,
    delimiter: u8,
    quoting: Quoting,
    grid: &mut Grid,
) -> Result<usize, Fault> {
    loop {
        let first = after_spaces(bytes, start, delimiter);
        let (end, kind) = if bytes.get(first) == Some(&b'"') {
            match quoting {
                Quoting::Doubled => (doubled_end(bytes, first, delimiter)?, Kind::Quoted),
                Quoting::Backslash => (escaped_end(bytes, first, delimiter)?, Kind::Escaped),
            }
        } else {
            let length = memchr2(delimiter, b'\n', &bytes[first..]);
            (length.map_or(bytes.len(), |length| first + length), Kind::Bare)
        };
        grid.push_cell(start..end, kind);
        if grid.is_overfull() {
            return Err(Fault { at: start, cause: too_many_columns().into() });
        }
        if bytes.get(end) != Some(&delimiter) {
            return Ok(end);
        }
        start = end + 1;
    }
}

fn doubled_end(bytes: &[u8], opened_at: usize, delimiter: u8) -> Result<usize, Fault> {
    let mut at = opened_at + 1;
    loop {
        at += memchr(b'"', &bytes[at..]).ok_or_else(|| unclosed(opened_at))?;
        if bytes.get(at + 1) != Some(&b'"') {
            return cell_end(bytes, at, delimiter).ok_or_else(|| ill_closed(bytes, opened_at, at));
        }
        at += 2;
    }
}

/// A text may end in a backslash, so a quote after one closes the cell if no other does.
fn escaped_end(bytes: &[u8], opened_at: usize, delimiter: u8) -> Result<usize, Fault> {
    let mut fallback = None;
    for at in memchr_iter(b'"', &bytes[opened_at + 1..]).map(|at| opened_at + 1 + at) {
        let end = cell_end(bytes, at, delimiter);
        if bytes[at - 1] != b'\\' {
            return end.or(fallback).ok_or_else(|| ill_closed(bytes, opened_at, at));
        }
        fallback = end.or(fallback);
    }
    fallback.ok_or_else(|| unclosed(opened_at))
}

/// Where the cell ends, if this quote is its last mark.
fn cell_end(bytes: &[u8], quote: usize, delimiter: u8) -> Option<usize> {
    let end = after_spaces(bytes, quote + 1, delimiter);
    bytes.get(end).is_none_or(|&next| next == delimiter || next == b'\n').then_some(end)
}

fn unclosed(opened_at: usize) -> Fault {
    Fault { at: opened_at, cause: "a quote opens here and is never closed".into() }
}

fn ill_closed(bytes: &[u8], opened_at: usize, closed_at: usize) -> Fault {
    if bytes[opened_at..closed_at].contains(&b'\n') {
        return unclosed(opened_at);
    }
    let cause = "text follows a closing quote (a quote inside a quoted cell is written \"\")";
    Fault { at: opened_at, cause: cause.into() }
}

fn after_spaces(bytes: &[u8], start: usize, delimiter: u8) -> usize {
    start + bytes[start..].iter().take_while(|&&byte| byte == b' ' && byte != delimiter).count()
}
