//! The rules of a grammar that is being learned, with their slots numbered.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::pattern::{Pattern, Token, is_variable};
use crate::learn::thresholds::grammar::SHARED_STEPS;

/// One variable of one rule, or [`START`].
pub(super) type Slot = usize;
/// The place of the whole sentence.
pub(super) const START: Slot = 0;

/// What stands in a slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Filler {
    Word(Token),
    Rule(u32),
}

pub(super) struct Rules {
    pub(super) patterns: Vec<Pattern>,
    /// Each rule's first slot, and then the number of slots.
    first_slots: Vec<Slot>,
    /// The rules by their first literal, or `None` if they start with a variable.
    by_first: FxHashMap<Option<Token>, Vec<usize>>,
    /// What is left of the steps that the sentences share.
    pub(super) reserve: Cell<usize>,
    /// The steps that all sentences have taken.
    pub(super) spent: Cell<usize>,
}

impl Rules {
    pub(super) fn new(patterns: Vec<Pattern>) -> Self {
        let (mut first_slots, mut by_first) = (vec![START + 1], FxHashMap::<_, Vec<_>>::default());
        for (rule, pattern) in patterns.iter().enumerate() {
            first_slots.push(first_slots[rule] + pattern.arity());
            let first = pattern.source.first().copied().filter(|&token| !is_variable(token));
            by_first.entry(first).or_default().push(rule);
        }
        Self {
            patterns,
            first_slots,
            by_first,
            reserve: Cell::new(SHARED_STEPS),
            spent: Cell::new(0),
        }
    }

    pub(super) fn slot_count(&self) -> usize {
        self.first_slots[self.patterns.len()]
    }

    pub(super) fn slots(&self, rule: u32) -> Range<Slot> {
        self.first_slots[rule as usize]..self.first_slots[rule as usize + 1]
    }

    pub(super) fn owner(&self, slot: Slot) -> Option<u32> {
        self.first_slots.partition_point(|&first| first <= slot).checked_sub(1).map(|it| it as u32)
    }

    /// The rules that start with this literal, or with a variable.
    pub(super) fn starting_with(&self, literal: Option<Token>) -> &[usize] {
        self.by_first.get(&literal).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_in_unary(&self, slot: Slot) -> bool {
        self.owner(slot).is_some_and(|rule| self.is_unary(Filler::Rule(rule)))
    }

    /// One such rule never stands in another, so that no phrase consists of itself alone.
    pub(super) fn is_unary(&self, filler: Filler) -> bool {
        matches!(filler, Filler::Rule(rule) if self.patterns[rule as usize].is_unary())
    }
}
