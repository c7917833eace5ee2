//! Slots that take the same words.

use std::collections::{BTreeMap, BTreeSet};

use super::model::Model;
use super::pattern::Token;
use super::ruleset::{Filler, Slot};

/// One class lies within another if that has the words for this share of its uses.
const WITHIN: f64 = 0.8;
/// The inner class must have the words for this share of the outer one's uses.
const SUBSTANTIAL: f64 = 1.0 / 3.0;
/// The most rows that are asked to refute one merge.
const WITNESSES: usize = 200;
/// The most merges that are tried, and the most slots that take part.
const TRIALS: usize = 500;

/// Slots that take the same words, and how often each word was seen in them.
pub(super) struct Class {
    pub(super) slots: Vec<Slot>,
    pub(super) words: BTreeMap<Token, usize>,
}

impl Class {
    fn uses(&self) -> f64 {
        self.words.values().sum::<usize>().max(1) as f64
    }

    /// The share of this class's uses whose words the other has.
    fn covered_by(&self, other: &Self) -> f64 {
        let shared = self.words.iter().filter(|(word, _)| other.words.contains_key(word));
        shared.map(|(_, count)| count).sum::<usize>() as f64 / self.uses()
    }

    /// The Good-Turing estimate of the chance that the next word in it is a known one.
    fn completeness(&self) -> f64 {
        1.0 - self.words.values().filter(|&&count| count == 1).count() as f64 / (self.uses() + 1.0)
    }

    /// How well one of the two lies within the other, if it does, allowing for unseen words.
    fn likeness(&self, other: &Self) -> Option<f64> {
        let (one, two) = (self.covered_by(other), other.covered_by(self));
        let lies_within = |inner: &Self, outer: &Self, covered: f64, covers: f64| {
            covered >= (WITHIN * outer.completeness()).max(0.5)
                && covers >= SUBSTANTIAL * inner.completeness()
        };
        (lies_within(self, other, one, two) || lies_within(other, self, two, one))
            .then_some(one * two)
    }

    fn absorb(&mut self, other: Self) {
        self.slots.extend(other.slots);
        other
            .words
            .into_iter()
            .for_each(|(word, count)| *self.words.entry(word).or_default() += count);
    }

    /// Whether each has its own form for one meaning, as with `ate` and `eaten`.
    fn contrasts_with(&self, other: &Self, model: &Model<'_>) -> bool {
        let own = |one: &Self, other: &Self| -> BTreeSet<Option<Token>> {
            let words = one.words.iter().filter(|(word, _)| !other.words.contains_key(word));
            words
                .filter(|(_, count)| **count > 1)
                .map(|(&word, _)| model.meanings.of(word))
                .collect()
        };
        !own(self, other).is_disjoint(&own(other, self))
    }
}

/// One class for each set of words that some slot takes.
pub(super) fn classes(model: &Model<'_>) -> Vec<Class> {
    let mut classes = BTreeMap::<Vec<Token>, Class>::new();
    for (slot, uses) in model.slots.iter().enumerate() {
        let words = uses.iter().filter_map(|(filler, rows)| match *filler {
            Filler::Word(word) => Some((word, rows.len())),
            Filler::Rule(_) => None,
        });
        let class = Class { slots: vec![slot], words: words.collect() };
        let empty = Class { slots: Vec::new(), words: BTreeMap::new() };
        classes.entry(class.words.keys().copied().collect()).or_insert(empty).absorb(class);
    }
    let mut classes: Vec<Class> = classes.into_values().filter(|it| !it.words.is_empty()).collect();
    classes.sort_by(|a, b| b.uses().total_cmp(&a.uses()));
    classes.truncate(TRIALS);
    classes
}

/// Makes one class of two that are alike, the most alike first, unless the rows refute it.
pub(super) fn merge(model: &mut Model<'_>) {
    let mut classes: BTreeMap<usize, Class> = classes(model).into_iter().enumerate().collect();
    let pairs_with = |classes: &BTreeMap<usize, Class>, new: usize| -> Vec<(f64, usize, usize)> {
        let likeness =
            |(&old, class): (&usize, &Class)| Some((class.likeness(&classes[&new])?, old, new));
        classes.range(..new).filter_map(likeness).collect()
    };
    let mut pairs: Vec<_> = classes.keys().flat_map(|&new| pairs_with(&classes, new)).collect();
    for new in (classes.len()..).take(TRIALS) {
        let best = (0..pairs.len()).max_by(|&a, &b| pairs[a].0.total_cmp(&pairs[b].0));
        let Some((_, one, other)) = best.map(|at| pairs.swap_remove(at)) else { break };
        if try_to_merge(model, &classes[&one], &classes[&other]) {
            let mut merged = Class { slots: Vec::new(), words: BTreeMap::new() };
            [one, other]
                .iter()
                .filter_map(|at| classes.remove(at))
                .for_each(|it| merged.absorb(it));
            classes.insert(new, merged);
            pairs.retain(|(_, a, b)| classes.contains_key(a) && classes.contains_key(b));
            pairs.extend(pairs_with(&classes, new));
        }
    }
}

fn try_to_merge(model: &mut Model<'_>, one: &Class, other: &Class) -> bool {
    if one.contrasts_with(other, model) {
        return false;
    }
    let (mut more, mut moved) = (Vec::new(), Vec::new());
    for (from, to) in [(one, other), (other, one)] {
        for (&word, &count) in from.words.iter().filter(|(it, _)| !to.words.contains_key(it)) {
            more.extend(to.slots.iter().map(|&slot| (slot, Filler::Word(word))));
            moved.push((usize::MAX - count, Filler::Word(word)));
        }
    }
    moved.sort_unstable();
    let witnesses: Vec<usize> = (moved.iter())
        .flat_map(|(_, word)| model.slots.iter().filter_map(move |uses| uses.get(word)?.first()))
        .take(WITNESSES)
        .copied()
        .collect();
    model.allow_unless_refuted(&more, &witnesses)
}
