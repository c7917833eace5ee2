//! Words beside slots that agree with them, as `ein`, `eine` and `einen` or `alarm` and `alarms` do.
//!
//! Such a word stands only beside those that it was seen beside.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{SIDES, word_hash};
use crate::data::fold;
use crate::learn::thresholds::slots::{ENDING, FORMS_BEFORE, SHORT_FORMS, STEM};

/// The forms of a word are so near each other in the order of the alphabet.
const NEAR: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Concord {
    /// For each side and type of slot, the words that stand there.
    neighbours: BTreeMap<(usize, usize), BTreeSet<Vec<char>>>,
    /// For each side, those of them that agree.
    agreeing: [FxHashSet<u64>; SIDES],
    /// The words that are seen to follow each other at an edge of a slot.
    pairs: FxHashSet<[u64; 2]>,
}

impl Concord {
    /// Two words in their order, of which the one at this side is a slot's neighbour.
    pub(super) fn observe(&mut self, side: usize, word_type: usize, words: [&str; 2]) {
        if words[side].chars().all(char::is_alphabetic) {
            self.neighbours
                .entry((side, word_type))
                .or_default()
                .insert(fold(words[side]).chars().collect());
        }
        self.pairs.insert(words.map(word_hash));
    }

    pub(super) fn conclude(&mut self) {
        for ((side, _), neighbours) in std::mem::take(&mut self.neighbours) {
            let words = Vec::from_iter(neighbours);
            for family in words.chunk_by(|a, b| a.first() == b.first()) {
                // Among very many neighbours, any word has some that look like it.
                let short = family.iter().filter(|it| it.len() == STEM).count();
                let is_declined = short >= SHORT_FORMS && 2 * short >= family.len();
                for (at, word) in family.iter().enumerate() {
                    let near = &family[at.saturating_sub(NEAR)..family.len().min(at + NEAR)];
                    let forms = near.iter().filter(|other| have_one_stem(word, other)).count();
                    let agrees = match side {
                        0 => forms >= FORMS_BEFORE || word.len() == STEM && is_declined,
                        _ => forms > 1 && word.len() > STEM,
                    };
                    self.agreeing[side].extend(agrees.then(|| word_hash(&String::from_iter(word))));
                }
            }
        }
    }

    /// Whether the second word may follow the first at an edge of a slot.
    pub(super) fn allows(&self, pair: [u64; 2]) -> bool {
        (0..SIDES).all(|side| !self.agreeing[side].contains(&pair[side]))
            || self.pairs.contains(&pair)
    }
}

fn have_one_stem(a: &[char], b: &[char]) -> bool {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    shared >= STEM && a.len().max(b.len()) <= shared + ENDING
}
