//! The test of a type: with one row held out, do the rows of the type's other words predict it?

use std::hash::Hash;
use std::ops::Add;

use rustc_hash::{FxHashMap, FxHashSet};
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

/// For each key, the word that has it, or none if several do.
struct Holders<K>(FxHashMap<K, Option<Unit>>);

impl<K: Hash + Eq> Holders<K> {
    fn of(uses: &[&Use], key: impl Fn(&Use) -> K) -> Self {
        let mut holders = FxHashMap::default();
        for word_use in uses {
            let holder = holders.entry(key(word_use)).or_insert(Some(word_use.word));
            *holder = holder.filter(|&word| word == word_use.word);
        }
        Self(holders)
    }

    fn are_several(&self, key: K) -> bool {
        self.0[&key].is_none()
    }
}

/// The evidence on each word of a type, from all uses of those.
pub(super) fn weigh(uses: &[&Use], is_tree: bool) -> FxHashMap<Unit, Evidence> {
    let place = |it: &Use| {
        if is_tree {
            mix(0, it.heads[0].map_or(u64::MAX, u64::from))
        } else {
            mix(it.outcome, it.nth)
        }
    };
    let (sentences, frames) =
        (Holders::of(uses, |it| it.sentence), Holders::of(uses, |it| it.frame));
    let places = Holders::of(uses, place);
    let mut evidence = FxHashMap::<Unit, Evidence>::default();
    for word_use in uses {
        let is_contradicted =
            sentences.are_several(word_use.sentence) && !frames.are_several(word_use.frame);
        let of_word = evidence.entry(word_use.word).or_default();
        of_word.uses += 1;
        of_word.contradicted += usize::from(is_contradicted);
        of_word.predicted += usize::from(!is_contradicted && places.are_several(place(word_use)));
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
