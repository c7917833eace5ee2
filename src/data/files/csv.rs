//! A CSV parser that keeps spans and reports an unclosed quote, as CSV libraries do not.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2};

use super::limits::too_many_columns;
use super::log::Log;
use super::table::{Grid, Kind};
use crate::Result;

struct Fault {
    /// The byte of the quote or cell that is at fault.
    at: usize,
    cause: Cow<'static, str>,
}

/// Parses until the text ends, or `limit` records have been tried.
pub(super) fn parse(text: &str, delimiter: u8, limit: usize, log: &mut Log) -> Result<Grid> {
    let bytes = text.as_bytes();
    let line_ends = |from: usize, to: usize| memchr_iter(b'\n', &bytes[from..to]).count();
    let mut grid = Grid::default();
    let (mut start, mut line) = (0, 1);
    while start < bytes.len() && grid.records.len() + log.skipped() < limit {
        let end = match record(bytes, start, delimiter, &mut grid) {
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
fn record(bytes: &[u8], mut start: usize, delimiter: u8, grid: &mut Grid) -> Result<usize, Fault> {
    loop {
        let first = after_spaces(bytes, start);
        let (end, kind) = if bytes.get(first) == Some(&b'"') {
            (quoted_end(bytes, first, delimiter)?, Kind::Quoted)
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

fn quoted_end(bytes: &[u8], opened_at: usize, delimiter: u8) -> Result<usize, Fault> {
    let unclosed = Fault { at: opened_at, cause: "a quote opens here and is never closed".into() };
    let mut at = opened_at + 1;
    loop {
        let Some(length) = memchr(b'"', &bytes[at..]) else { return Err(unclosed) };
        at += length + 1;
        if bytes.get(at) != Some(&b'"') {
            break;
        }
        at += 1;
    }
    let end = after_spaces(bytes, at);
    if bytes.get(end).is_none_or(|&next| next == delimiter || next == b'\n') {
        Ok(end)
    } else if bytes[opened_at..end].contains(&b'\n') {
        Err(unclosed)
    } else {
        let cause = "text follows a closing quote (a quote inside a quoted cell is written \"\")";
        Err(Fault { at: opened_at, cause: cause.into() })
    }
}

fn after_spaces(bytes: &[u8], start: usize) -> usize {
    start + bytes[start..].iter().take_while(|&&byte| byte == b' ').count()
}
