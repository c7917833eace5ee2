//! What a refinement did, in terms that an isomorphism preserves.
//!
//! A node of the tree keeps a hash of each way in which a vertex of its target departed from the
//! trace. A vertex on the other side that departs in a new way has no counterpart, which refutes
//! the whole comparison. So a strongly regular graph with few symmetries takes about two
//! refinements for each vertex, and not one for each pair.

use std::ops::Range;

use super::partition::Cell;
use crate::data::mix;

/// A piece of a cell that split, exactly, as its old cell and its size; or, with the top bit set, a hash.
pub(super) type Event = u64;

#[derive(Debug, Default)]
pub(super) struct Trace {
    rounds: Vec<Round>,
    events: Vec<Event>,
}

/// The work of one splitter.
#[derive(Debug)]
struct Round {
    splitter: Cell,
    effect: Effect,
    events: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Splits,
    /// A fixed vertex splits nothing, but may show that two fixed ones are joined otherwise.
    Checks,
    None,
}

impl Trace {
    pub(super) fn push(&mut self, splitter: Cell, effect: Effect, events: &[Event]) {
        let start = self.events.len();
        self.events.extend(events);
        self.rounds.push(Round { splitter, effect, events: start..self.events.len() });
    }

    /// Each splitter, with what came of it.
    pub(super) fn rounds(&self) -> impl Iterator<Item = (Cell, &[Event])> {
        self.rounds.iter().map(|round| (round.splitter, &self.events[round.events.clone()]))
    }

    /// The last splitters are the largest, and only show that nothing more splits.
    pub(super) fn drop_tail(&mut self) {
        while self.rounds.pop_if(|round| round.effect == Effect::None).is_some() {}
    }

    /// Makes the trace quicker to follow, and slower to refute.
    pub(super) fn keep_splits(&mut self) {
        self.rounds.retain(|round| round.effect == Effect::Splits);
    }

    pub(super) fn hash(&self) -> u64 {
        self.events.iter().copied().fold(0, mix)
    }
}

/// A hash of how one trace departs from another, which an isomorphism preserves too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Deviation(pub(super) u64);

impl Deviation {
    /// The traces agree, and what follows them does not.
    pub(super) const DEEPER: Self = Self(0);
}
