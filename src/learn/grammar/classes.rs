//! Slots that take the same words.

use std::collections::{BTreeMap, BTreeSet};

use super::model::Model;
use super::pattern::Token;
use super::ruleset::{Filler, Slot};
use crate::learn::thresholds::grammar::{
    CLASS_OVERLAP, LEAST_WITHIN, MOST_CLASSES, MOST_TEST_ROWS, WITHIN,
};

/// Slots that take the same words, and how often each word was seen in them.
#[derive(Default)]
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
        crate::interrupt::poll();
        let (one, two) = (self.covered_by(other), other.covered_by(self));
        let lies_within = |inner: &Self, outer: &Self, covered: f64, covers: f64| {
            covered >= (WITHIN * outer.completeness()).max(LEAST_WITHIN)
                && covers >= CLASS_OVERLAP * inner.completeness()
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
        classes.entry(class.words.keys().copied().collect()).or_default().absorb(class);
    }
    let mut classes: Vec<Class> = classes.into_values().filter(|it| !it.words.is_empty()).collect();
    classes.sort_by(|a, b| b.uses().total_cmp(&a.uses()));
    classes.truncate(MOST_CLASSES);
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
    for new in (classes.len()..).take(MOST_CLASSES) {
        let best = (0..pairs.len()).max_by(|&a, &b| pairs[a].0.total_cmp(&pairs[b].0));
        let Some((_, one, other)) = best.map(|at| pairs.swap_remove(at)) else { break };
        if try_to_merge(model, &classes[&one], &classes[&other]) {
            let mut merged = Class::default();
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
    let test_rows: Vec<usize> = (moved.iter())
        .flat_map(|(_, word)| model.slots.iter().filter_map(move |uses| uses.get(word)?.first()))
        .take(MOST_TEST_ROWS)
        .copied()
        .collect();
    model.allow_unless_refuted(&more, &test_rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::fixtures::with_each;
    use crate::learn::grammar::pairs::Pairs;

    /// Whether `row` is derived once the words after `x` and those after `y` may have been merged.
    fn merged(after_x: &str, after_y: &str, row: &str) -> bool {
        let rows =
            [with_each(after_x, &["x @ => P @"]), with_each(after_y, &["y @ => Q @"])].concat();
        // `eat_1` and `eat_2` both mean `EAT`.
        let lemmas = |row: &String| row.replace("T_1", "T").replace("T_2", "T");
        let pairs = Pairs::tiny(&Vec::from_iter(rows.iter().chain(&rows).map(lemmas)));
        let mut model = pairs.observed(&["x $0 => P $0", "y $0 => Q $0"]);
        assert!(!pairs.is_derived(&model, row));
        merge(&mut model);
        pairs.is_derived(&model, row)
    }

    #[test]
    fn classes_that_share_most_of_their_words_are_merged() {
        assert!(merged("a b c d e f", "a b c d e g", "y f => Q F"));
        assert!(!merged("a b c d e f", "a b g h i j", "y f => Q F"));
    }

    #[test]
    fn a_small_subclass_is_not() {
        assert!(merged("a b c d e f g h", "a b c", "y h => Q H"));
        assert!(!merged("a b c d e f g h", "a b", "y h => Q H"));
    }

    #[test]
    fn nor_are_classes_that_have_their_own_forms_of_one_lemma() {
        assert!(!merged("a b c d e eat_1", "a b c d e eat_2", "y eat_1 => Q EAT"));
    }
}
