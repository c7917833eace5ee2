//! Columns of word alignments, which a change of words would leave stale.

use std::borrow::Cow;

use super::shift;
use crate::data::files::names::is_alignment;
use crate::data::files::table::SAMPLE;
use crate::data::{Dataset, Example};

/// What becomes of a column of alignments.
pub(in crate::data::files) enum Fate {
    Rewritten,
    /// It is left out, for this reason.
    Dropped(String),
}

/// How a column spells its alignments.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Pharaoh,
    WordPairs,
    /// Lists of pairs, of positions or of words.
    Lists,
}

/// A link of a Pharaoh file: `2-1`, or `2?1` and `2p1` for a possible one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub(super) source: usize,
    pub(super) target: usize,
    mark: char,
}

/// The style of a column, if it holds alignments.
pub(super) fn style(data: &Dataset, column: usize) -> Option<Style> {
    // A column that starts so late is no column of links, and a file may have thousands like it.
    const SEARCHED_ROWS: usize = 50 * SAMPLE;
    let early = cells(data, column).take(SEARCHED_ROWS).filter(|(_, cell)| !cell.is_empty());
    let sample: Vec<_> = early.take(SAMPLE).collect();
    let mostly = |test: &dyn Fn(usize, &str) -> bool| {
        2 * sample.iter().filter(|(index, cell)| test(*index, cell)).count() >= sample.len().max(1)
    };
    let is_named = data.table.names.get(column).is_some_and(|name| is_alignment(name));
    if mostly(&|_, cell| is_word_pairs(cell)) {
        return Some(Style::WordPairs);
    }
    if is_named && mostly(&|_, cell| is_word_pairs(cell) || is_list_of_pairs(cell)) {
        return Some(Style::Lists);
    }
    // Scores and dates are spelled like links, but come alone or bear no relation to the texts.
    let is_telling = || {
        sample.iter().any(|(_, cell)| cell.contains(' '))
            && mostly(&|index, cell| {
                fits(cell, data.examples().at(index)) || cell.starts_with("0-")
            })
    };
    let is_links = mostly(&|_, cell| parse(cell).all(|link| link.is_some()));
    (is_links && (is_named || is_telling())).then_some(Style::Pharaoh)
}

/// The fate of a column, if it holds alignments.
pub(in crate::data::files) fn fate(data: &Dataset, column: usize) -> Option<Fate> {
    if style(data, column)? != Style::Pharaoh {
        return Some(Fate::Dropped("its alignments cannot be made to fit new examples".into()));
    }
    Some(
        match cells(data, column)
            .find(|(index, cell)| !cell.is_empty() && !fits(cell, data.examples().at(*index)))
        {
            None => Fate::Rewritten,
            Some((index, _)) => Fate::Dropped(format!(
                "the links on line {} do not fit the words of a source and a target",
                data.line(index)
            )),
        },
    )
}

/// The cells of a column, each with the index of its example.
fn cells(data: &Dataset, column: usize) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let cells = data.table.grid.records.iter().map(move |record| data.table.value(record, column));
    cells.enumerate()
}

/// The links of `child`, unless they are the same as `links`, those of `parent`.
pub(in crate::data::files) fn rewrite(
    links: &str,
    parent: Example<'_>,
    child: Example<'_>,
) -> Option<String> {
    let [sources, targets] = [0, 1].map(|side| {
        let [old, new] = [parent, child].map(|example| example.text(side).split_whitespace());
        shift::images(&old.collect::<Vec<_>>(), &new.collect::<Vec<_>>())
    });
    let mut moved = Vec::new();
    for link in parse(links).flatten() {
        for source in sources.get(link.source).cloned().unwrap_or_default() {
            let images = targets.get(link.target).cloned().unwrap_or_default();
            moved.extend(images.map(|target| Link { source, target, ..link }));
        }
    }
    if parse(links).flatten().eq(moved.iter().copied()) {
        return None;
    }
    moved.sort_unstable();
    moved.dedup_by_key(|link| (link.source, link.target));
    let spelled = moved.iter().map(|link| format!("{}{}{}", link.source, link.mark, link.target));
    Some(spelled.collect::<Vec<_>>().join(" "))
}

pub(super) fn parse(cell: &str) -> impl Iterator<Item = Option<Link>> {
    // `2024-01` is a month.
    let position = |digits: &str| match digits.as_bytes() {
        [b'0'] | [b'1'..=b'9', ..] => digits.parse().ok(),
        _ => None,
    };
    cell.split_whitespace().map(move |link| {
        let mark = link.chars().find(|c| matches!(c, '-' | '?' | 'p'))?;
        let (source, target) = link.split_once(mark)?;
        Some(Link { source: position(source)?, target: position(target)?, mark })
    })
}

fn fits(cell: &str, example: Example<'_>) -> bool {
    if example.texts().len() != 2 {
        return false;
    }
    let [sources, targets] = [0, 1].map(|side| example.text(side).split_whitespace().count());
    parse(cell).all(|link| link.is_some_and(|link| link.source < sources && link.target < targets))
}

/// Python's `('give', 'answer'), ('me', 'ε')`, perhaps in a list.
fn is_word_pairs(cell: &str) -> bool {
    let pairs = cell.trim_start_matches('[').trim_end_matches([']', ',']);
    ["('", "(\""].iter().any(|start| pairs.starts_with(start))
        && ["')", "\")"].iter().any(|end| pairs.ends_with(end))
        && ["',", "\","].iter().any(|comma| pairs.contains(comma))
}

/// `(0, 0), (2, 1)` or `[[0, 0], [2, 1]]`, which only a column's name tells from coordinates.
fn is_list_of_pairs(cell: &str) -> bool {
    cell.starts_with(['(', '[']) && cell.contains([',', '-']) && !cell.contains("://")
}
