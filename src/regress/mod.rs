//! Regression tests for relations: a spec's expectations, and what an edit did to the group.

mod diff;
mod expectation;
mod facts;
mod junit;
mod runner;

pub use diff::{Change, GroupDiff};
pub(crate) use expectation::{Claim, Expectation};
pub use facts::{Edit, NamedFact};
pub(crate) use junit::{FileResult, junit};
pub(crate) use runner::test;
pub use runner::{Outcome, Verdict};

use crate::symmetry::cycles;
use crate::{Hom, Lexicon};

/// The first few items, as a witness may move thousands of symbols.
fn abridged(items: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 12;
    let more = items.len().checked_sub(SHOWN).filter(|&more| more > 0);
    let shown = Vec::from_iter(items.take(SHOWN).map(|item| item.as_ref().to_owned())).join(", ");
    more.map_or(shown.clone(), |more| format!("{shown} and {more} more"))
}

/// A permutation as cycles, cut short if it is long.
fn short_cycles(lexicon: &Lexicon, map: &Hom) -> String {
    const MOST_LETTERS: usize = 200;
    let text = cycles(lexicon, map);
    match text.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => format!("{} … (moves {} symbols)", &text[..end], map.moves().len()),
        None => text,
    }
}
