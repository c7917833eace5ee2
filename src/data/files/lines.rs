//! Parsers for the formats that have one record on each line and no quoting.

use std::ops::Range;

use memchr::{memchr_iter, memchr2_iter, memmem};

use super::grid::{Grid, Kind};
use super::limits::{self, ROW_BYTES};
use super::log::Log;
use crate::wording::counted;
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

/// Pairs the lines of two files. The spans are those of `sources` followed by `targets`.
pub(super) fn parallel(
    sources: &str,
    targets: &str,
    targets_name: &str,
    log: &mut Log,
) -> Result<Grid> {
    let offset = sources.len();
    let texts = [sources.trim_end(), targets.trim_end()];
    let names = [log.file().to_owned(), targets_name.to_owned()];
    let mut grid = Grid::default();
    for ((line, source), (_, target)) in lines(sources).zip(lines(targets)) {
        if source.start >= texts[0].len() || target.start >= texts[1].len() {
            break;
        }
        let blank = [&sources[source.clone()], &targets[target.clone()]];
        let blank = blank.map(|text| text.trim_start().is_empty());
        if blank[0] != blank[1] {
            let (here, there) = (&names[usize::from(blank[1])], &names[usize::from(blank[0])]);
            let cause =
                format!("the line is blank, but not in {there}: later pairs may be shifted");
            log.reject(InputError::at_line(here, line, cause))?;
        } else if !blank[0] {
            grid.push_cell(source.clone(), Kind::Bare);
            grid.push_cell(offset + target.start..offset + target.end, Kind::Bare);
            grid.end_record(source, line);
        }
    }
    // Not a bad row that could be skipped: nothing tells where the files part ways.
    let counts = texts.map(|text| lines(text).count());
    if counts[0] != counts[1] {
        let (long, short) = if counts[0] > counts[1] { (0, 1) } else { (1, 0) };
        let cause = format!(
            "the line has no partner: this file has {}, but {} has {}",
            counted(counts[long], "line"),
            names[short],
            counts[short]
        );
        return Err(InputError::at_line(&names[long], counts[short] + 1, cause).into());
    }
    Ok(grid)
}
