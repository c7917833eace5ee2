//! The test of a type: with one row held out, do the rows of the type's other words predict it?
//!
//! A use of a word is *predicted* if a row with another word of its type has the same target but
//! for the words, or has that word in the same place of a tree. It is *contradicted* if such a row
//! has the same source but for the words, and another target.

use std::ops::Add;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;

use super::bitext::Unit;
use super::uses::Use;
use crate::data::mix;
use crate::learn::thresholds::lexicon::{FACTS_ALIKE, PREDICTED};

/// How the data bears out a type of words.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The uses of its words, in distinct rows.
    pub uses: usize,
    /// Those that a row with another of its words predicts: that row's target is the same but for
    /// the words, or has the other word in the same place of a tree. With no targets, its sentence is.
    pub predicted: usize,
    /// Those whose sentence is another row's but for the words, while its target is not.
    pub contradicted: usize,
}

impl Add for Evidence {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            uses: self.uses + other.uses,
            predicted: self.predicted + other.predicted,
            contradicted: self.contradicted + other.contradicted,
        }
    }
}

impl Evidence {
    pub(super) fn is_enough(self) -> bool {
        self.predicted > 0 && PREDICTED.reached(self.predicted, self.uses)
    }
}

/// Notes that a word has a key. Each key maps to its word, or to none if several have it.
fn hold(holders: &mut FxHashMap<u64, Option<Unit>>, key: u64, word: Option<Unit>) {
    let holder = holders.entry(key).or_insert(word);
    *holder = holder.filter(|_| *holder == word);
}

/// The evidence on each word of a type, from all uses of those.
pub(super) fn weigh(uses: &[&Use], is_tree: bool) -> FxHashMap<Unit, Evidence> {
    // For each frame: its sentence, its place in the target, and its word if it has one.
    let mut frames = IndexMap::<u64, (u64, u64, Option<Unit>), FxBuildHasher>::default();
    let number = |it: &&Use| {
        let place =
            if is_tree { it.heads[0].map_or(u64::MAX, u64::from) } else { mix(it.outcome, it.nth) };
        let entry = frames.entry(it.frame);
        let (number, frame) = (entry.index(), entry.or_insert((it.sentence, place, Some(it.word))));
        frame.2 = frame.2.filter(|&word| word == it.word);
        (it.word, number as u32)
    };
    let numbered = Vec::from_iter(uses.iter().map(number));
    let (mut sentences, mut places) = Default::default();
    for &(sentence, place, word) in frames.values() {
        hold(&mut sentences, sentence, word);
        hold(&mut places, place, word);
    }
    let of_one_use = |(sentence, place, word): &(u64, u64, Option<Unit>)| {
        let is_contradicted = word.is_some() && sentences[sentence].is_none();
        let predicted = usize::from(!is_contradicted && places[place].is_none());
        Evidence { uses: 1, predicted, contradicted: usize::from(is_contradicted) }
    };
    let of_frames = Vec::from_iter(frames.values().map(of_one_use));
    let mut evidence = FxHashMap::<Unit, Evidence>::default();
    for (word, frame) in numbered {
        let of_word = evidence.entry(word).or_default();
        *of_word = *of_word + of_frames[frame as usize];
    }
    evidence
}

/// The sentences whose target is another for most words, as where it states a fact about them. That
/// sets no word apart from the rest.
pub(super) fn sentences_with_facts(uses: &[Use]) -> FxHashSet<u64> {
    let mut outcomes = FxHashMap::<u64, Option<u64>>::default();
    for word_use in uses {
        let sole = outcomes.entry(word_use.sentence).or_insert(Some(word_use.outcome));
        *sole = sole.filter(|&it| it == word_use.outcome);
    }
    if outcomes.values().all(Option::is_some) {
        return FxHashSet::default();
    }
    let varied = uses.iter().filter(|it| outcomes[&it.sentence].is_none());
    let mut varied = Vec::from_iter(varied.map(|it| (it.sentence, it.outcome, it.word)));
    varied.sort_unstable();
    varied.dedup();
    let states_facts = |seen: &&[(u64, u64, Unit)]| {
        let words = FxHashSet::from_iter(seen.iter().map(|it| it.2)).len();
        seen.chunk_by(|a, b| a.1 == b.1)
            .all(|alike| alike.len() <= FACTS_ALIKE && 2 * alike.len() < words)
    };
    varied.chunk_by(|a, b| a.0 == b.0).filter(states_facts).map(|seen| seen[0].0).collect()
}
