//! Parsers for the formats that have one record on each line and no quoting.

use std::ops::Range;

use memchr::{memchr_iter, memchr2_iter, memmem};

use super::grid::{Grid, Kind};
use super::limits::{self, ROW_BYTES};
use super::log::Log;
use crate::{InputError, Result};

pub(super) const BARS: &str = "|||";
pub(super) const IN: &str = "IN:";
pub(super) const OUT: &str = "OUT:";

/// Each line's number, from 1, and its bytes without the line end.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let ends = memchr_iter(b'\n', text.as_bytes()).chain(unended);
    (1..).zip(ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)))
}

pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
    lines(text).filter(|(_, span)| !text[span.clone()].trim_start().is_empty())
}

pub(super) fn refuse_long(text: &str, name: &str) -> Result<()> {
    let long = (text.len() > ROW_BYTES).then(|| lines(text).find(|(_, it)| it.len() > ROW_BYTES));
    long.flatten().map_or(Ok(()), |(line, _)| {
        let cause = format!("the line is {}", limits::over(ROW_BYTES as u64));
        Err(InputError::at_line(name, line, cause).into())
    })
}

/// A row with too many cells is cut no further, and is refused later.
pub(super) fn separated(text: &str, separator: &str) -> Grid {
    let finder = memmem::Finder::new(separator);
    let mut grid = Grid::default();
    for (line, span) in filled_lines(text) {
        let mut start = span.start;
        while !grid.is_overfull()
            && let Some(length) = finder.find(&text.as_bytes()[start..span.end])
        {
            grid.push_cell(start..start + length, Kind::Bare);
            start += length + separator.len();
        }
        grid.push_cell(start..span.end, Kind::Bare);
        grid.end_unless_blank(text, span, line);
    }
    grid
}

/// As [`separated`] by tabs, in one pass.
pub(super) fn tabbed(text: &str) -> Grid {
    let bytes = text.as_bytes();
    let mut grid = Grid::default();
    let (mut line, mut line_start, mut start) = (1, 0, 0);
    for end in memchr2_iter(b'\t', b'\n', bytes).chain([bytes.len()]) {
        let ends_line = bytes.get(end) != Some(&b'\t');
        if ends_line || !grid.is_overfull() {
            grid.push_cell(start..end, Kind::Bare);
            start = end + 1;
        }
        if ends_line {
            grid.end_unless_blank(text, line_start..end, line);
            (line, line_start) = (line + 1, start);
        }
    }
    grid
}

pub(super) fn plain(text: &str) -> Grid {
    let mut grid = Grid::default();
    for (line, span) in filled_lines(text) {
        grid.push_cell(span.clone(), Kind::Bare);
        grid.end_record(span, line);
    }
    grid
}

/// `IN: source OUT: target`.
pub(super) fn labelled(text: &str, log: &mut Log) -> Result<Grid> {
    let finder = memmem::Finder::new(OUT);
    let mut grid = Grid::default();
    for (line, span) in filled_lines(text) {
        let Some(rest) = text[span.clone()].trim_start().strip_prefix(IN) else {
            log.bad_row(line, format!("the line does not start with `{IN}`"))?;
            continue;
        };
        let is_word = |&at: &usize| at == 0 || rest[..at].ends_with(char::is_whitespace);
        let Some(length) = finder.find_iter(rest.as_bytes()).find(is_word) else {
            log.bad_row(line, format!("the line has no `{OUT}`"))?;
            continue;
        };
        let start = span.end - rest.len();
        grid.push_cell(start..start + length, Kind::Bare);
        grid.push_cell(start + length + OUT.len()..span.end, Kind::Bare);
        grid.end_record(span, line);
    }
    Ok(grid)
}
