//! Word alignments between a source and its target.
//!
//! A replaced span takes the links of the old one, and an inserted word gets none.

use std::ops::Range;

use super::thresholds::nearly_all_of;
use super::tokenisation::{Retokenised, Tokenisation};
use super::{Anchor, Draft, Fate, Kind, Refusal, Survey};
use crate::data::Example;
use crate::data::files::is_alignment;

/// How a column spells its alignments.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::data) enum Style {
    Pharaoh,
    WordPairs,
    /// Lists of pairs, of positions or of words.
    Lists,
}

/// A link of a Pharaoh file: `2-1`, or `2?1` and `2p1` for a possible one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::data) struct Link {
    pub(in crate::data) source: usize,
    pub(in crate::data) target: usize,
    mark: char,
}

#[derive(Debug)]
struct Links {
    column: usize,
    /// Whether they count the tokens between spaces. Others cannot be made to fit a new row.
    can_follow: bool,
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let cells =
        Vec::from_iter(survey.some_cells(column).map(|(row, cell)| (row.example, cell.text)));
    let style = style(&survey.examples.columns()[column].name, &cells)?;
    let can_follow =
        style == Style::Pharaoh && nearly_all_of(cells.iter().map(|&(row, cell)| fits(cell, row)));
    Some(Box::new(Links { column, can_follow }))
}

/// The style of a column, if some of its cells show that it holds alignments.
pub(in crate::data) fn style(name: &str, cells: &[(Example<'_>, &str)]) -> Option<Style> {
    let mostly = |test: &dyn Fn(Example<'_>, &str) -> bool| {
        2 * cells.iter().filter(|(row, cell)| test(*row, cell)).count() >= cells.len().max(1)
    };
    if mostly(&|_, cell| is_word_pairs(cell)) {
        return Some(Style::WordPairs);
    }
    if is_alignment(name) && mostly(&|_, cell| is_word_pairs(cell) || is_list_of_pairs(cell)) {
        return Some(Style::Lists);
    }
    // Scores and dates are spelled like links, but come alone or bear no relation to the texts.
    let is_telling = || {
        cells.iter().any(|(_, cell)| cell.contains(' '))
            && mostly(&|row, cell| fits(cell, row) || cell.starts_with("0-"))
    };
    let is_links = mostly(&|_, cell| parse(cell).all(|link| link.is_some()));
    (is_links && (is_alignment(name) || is_telling())).then_some(Style::Pharaoh)
}

/// The tokens that stand in place of an old one. Runs of one length correspond token by token.
fn image(retokenised: &Retokenised, token: usize) -> Range<usize> {
    let before = retokenised.runs.partition_point(|[old, _]| old.start <= token);
    let at = match retokenised.runs[..before].last() {
        Some([old, new]) if token < old.end && old.len() != new.len() => return new.clone(),
        Some([old, new]) => token + new.end - old.end,
        None => token,
    };
    at..at + 1
}

impl Kind for Links {
    fn fate(&self) -> Fate {
        if self.can_follow { Fate::Follows } else { Fate::Emptied }
    }

    fn fits(&self, row: Example<'_>) -> bool {
        !self.can_follow
            || row.cell(self.column).is_none_or(|cell| cell.is_blank() || fits(cell.text, row))
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        let Some(cell) = draft.cell(self.column) else { return Ok(()) };
        let retokenise = |side| Tokenisation::spaces(Anchor::Text(side)).retokenise_in(draft);
        let Some((sources, targets)) =
            self.fits(draft.parent).then(|| retokenise(0).zip(retokenise(1))).flatten()
        else {
            draft.set(self.column, None);
            return Ok(());
        };
        let mut moved = Vec::new();
        for link in parse(cell.text).flatten() {
            for source in image(&sources, link.source) {
                moved.extend(image(&targets, link.target).map(|target| Link {
                    source,
                    target,
                    ..link
                }));
            }
        }
        if !parse(cell.text).flatten().eq(moved.iter().copied()) {
            moved.sort_unstable();
            moved.dedup_by_key(|link| (link.source, link.target));
            let spelled =
                moved.iter().map(|link| format!("{}{}{}", link.source, link.mark, link.target));
            draft.replace(self.column, Vec::from_iter(spelled).join(" "));
        }
        Ok(())
    }
}

pub(in crate::data) fn parse(cell: &str) -> impl Iterator<Item = Option<Link>> {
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
