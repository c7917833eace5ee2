//! The spans of `subs` where targets are not trees.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::spans::{Row, Span, SpanTrees};

/// The most words in a span.
const FLAT_WORDS: usize = 8;

/// Whether the target has a number that the source lacks, such as a variable's.
pub(super) fn has_own_numbers(row: &Row) -> bool {
    let symbols = (0..row.nodes.len())
        .flat_map(|node| row.symbol(node).split(|c: char| !c.is_alphanumeric()));
    let mut numbers = symbols.filter(|text| text.parse::<u32>().is_ok());
    numbers.any(|number| (0..row.len()).all(|at| row.word(at) != number))
}

/// Runs of words that are linked to a run of symbols and to no others, with the words beside them.
pub(super) fn flat_spans(trees: &SpanTrees) -> Vec<(Span, [&str; 2])> {
    // How many more of a word's uses are linked than not.
    let mut balance = FxHashMap::<&str, isize>::default();
    for row in &trees.rows {
        for at in 0..row.len() {
            let is_linked = row.links.binary_search_by_key(&at, |link| link.0).is_ok();
            *balance.entry(row.word(at)).or_default() += if is_linked { 1 } else { -1 };
        }
    }
    let mut spans = Vec::new();
    for (at, row) in trees.rows.iter().enumerate() {
        let word =
            |at: Option<usize>| at.filter(|&at| at < row.len()).map_or("", |at| row.word(at));
        for start in 0..row.len() {
            for end in start + 1..=row.len().min(start + FLAT_WORDS) {
                let sides = [word(start.checked_sub(1)), word(Some(end))];
                let is_operator =
                    |side: &&str| balance.get(side).is_none_or(|&balance| balance < 0);
                if end - start < row.len() && sides.iter().all(is_operator) {
                    let nodes = flat_nodes(row, start..end);
                    spans.extend(
                        nodes.map(|nodes| (Span { row: at, words: start..end, nodes }, sides)),
                    );
                }
            }
        }
    }
    spans
}

/// An unlinked symbol beside the run might belong to it, so then there is none.
fn flat_nodes(row: &Row, words: Range<usize>) -> Option<Range<usize>> {
    let inside = || row.links.iter().filter(|link| words.contains(&link.0)).map(|link| link.1);
    let nodes = inside().min()?..inside().max()? + 1;
    let is_linked = |node| node == row.nodes.len() || row.links.iter().any(|link| link.1 == node);
    let is_closed =
        row.links.iter().all(|link| words.contains(&link.0) || !nodes.contains(&link.1));
    (is_closed && nodes.start.checked_sub(1).is_none_or(is_linked) && is_linked(nodes.end))
        .then_some(nodes)
}
