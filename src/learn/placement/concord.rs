//! Words beside slots that agree with them, as `ein`, `eine` and `einen` or `alarm` and `alarms` do.
//!
//! Such a word stands only beside those that it was seen beside.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{SIDES, word_hash};
use crate::data::fold;
use crate::learn::thresholds::slots::{ENDING, FORMS_BEFORE, SHORT_FORMS, STEM};

#[derive(Debug, Default)]
pub(super) struct Concord {
    /// For each side of a slot, how often each word stands there.
    neighbours: [BTreeMap<String, usize>; SIDES],
    /// Those of them that agree.
    agreeing: [FxHashSet<u64>; SIDES],
    /// The words that are seen to follow each other at an edge of a slot.
    pairs: FxHashSet<[u64; 2]>,
}

impl Concord {
    /// Two words in their order, of which the one at this side is a slot's neighbour.
    pub(super) fn observe(&mut self, side: usize, words: [&str; 2]) {
        *self.neighbours[side].entry(fold(words[side]).into_owned()).or_default() += 1;
        self.pairs.insert(words.map(word_hash));
    }

    pub(super) fn conclude(&mut self) {
        for (side, neighbours) in std::mem::take(&mut self.neighbours).into_iter().enumerate() {
            let common =
                neighbours.iter().filter(|it| *it.1 > 1 && it.0.chars().all(char::is_alphabetic));
            let words = Vec::from_iter(common.map(|it| Vec::from_iter(it.0.chars())));
            for family in words.chunk_by(|a, b| a.first() == b.first()) {
                let short = family.iter().filter(|it| it.len() == STEM).count();
                for word in family {
                    let forms = family.iter().filter(|other| have_one_stem(word, other)).count();
                    let agrees = match side {
                        0 => forms >= FORMS_BEFORE || word.len() == STEM && short >= SHORT_FORMS,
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
