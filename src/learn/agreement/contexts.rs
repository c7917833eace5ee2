//! What stands around each word of a sentence, and may agree with it.

use super::sentences::{Item, Sentence};
use crate::data::{is_unspaced, mix, starts_sentence};
use crate::learn::thresholds::swaps::{ENDING_REACH, FUNCTION_WORD, LONGEST_FORMULA, WINDOW};

/// Where a token stands, as seen from a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Place {
    /// Just before it.
    Before,
    /// The same, after a given token: a case may have its own article.
    BeforeAfterToken,
    After,
    /// Further off, between two given tokens.
    Between,
    /// After it or just before it, in a row that is given but for this token.
    InFrame,
    /// Anywhere near.
    Near,
    /// Joined to its end by an apostrophe or a colon.
    Suffix,
    /// Next to it, where both have capitals, no space parts them, or a formula copies them together.
    InName,
}

/// The tokens of one slot may alternate with each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Slot {
    pub(super) family: u32,
    /// A hash of whatever the place takes as given.
    pub(super) given: u64,
    pub(super) place: Place,
}

/// Visits each token that may agree with the hole at `at`, in small letters, once for each slot that it is in.
pub(super) fn each_context(
    sentence: &Sentence<'_>,
    at: usize,
    family: usize,
    mut visit: impl FnMut(Slot, &str),
) {
    let Sentence { text, items, meaning, target } = sentence;
    let hole = &items[at];
    let hash = |at: usize| items.get(at).map_or(u64::MAX, |item| item.hash);
    let window = at.saturating_sub(WINDOW)..items.len().min(at + WINDOW + 1);
    let filling = |near: usize| mix(hash(near), near.wrapping_sub(at) as u64);
    let whole = window.clone().fold(*target, |all, near| all ^ filling(near));
    let has_capital = |item: &Item<'_>| {
        item.text.starts_with(char::is_uppercase)
            && item.text.contains(char::is_lowercase)
            && !starts_sentence(text, item.start)
    };
    for near in window {
        let item = &items[near];
        if !item.is_word || item.hole.is_some() || item.is_elided() {
            continue;
        }
        let token = &*item.lower;
        let mut visit =
            |place, given: u64| visit(Slot { family: family as u32, given, place }, token);
        let gap =
            if near < at { &text[item.end()..hole.start] } else { &text[hole.end()..item.start] };
        if near > at
            && matches!(gap, "'" | "’" | "`" | "´" | ":")
            && item.text.starts_with(char::is_lowercase)
        {
            visit(Place::Suffix, 0);
            continue;
        }
        let have_capitals =
            gap == " " && has_capital(item) && hole.text.starts_with(char::is_uppercase);
        let both = &text[item.start.min(hole.start)..item.end().max(hole.end())];
        let is_argument = |(at, _): (usize, &str)| meaning[..at].contains(['(', '=']);
        if have_capitals
            || gap == " "
                && meaning.len() <= LONGEST_FORMULA
                && meaning.match_indices(both).any(is_argument)
            || gap.is_empty() && [item, hole].iter().all(|it| it.text.starts_with(is_unspaced))
        {
            visit(Place::InName, u64::from(near < at));
        }
        let previous = hash(near.wrapping_sub(1));
        if near + 1 == at {
            visit(Place::Before, 0);
            visit(Place::BeforeAfterToken, previous);
        } else if near == at + 1 {
            visit(Place::After, 0);
        } else if near.abs_diff(at) <= ENDING_REACH
            || near > at && token.chars().nth(FUNCTION_WORD).is_none()
        {
            visit(
                Place::Between,
                mix(mix(u64::from(near < at), previous), hash(near + 1).rotate_left(1)),
            );
        }
        if near > at || near + 1 == at && token.chars().nth(FUNCTION_WORD).is_none() {
            visit(Place::InFrame, whole ^ filling(near));
        }
        visit(Place::Near, 0);
    }
}
