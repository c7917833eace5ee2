//! The ways in which training trees depart from the order of their words.
//!
//! Some order of almost any symbols is well typed, but a tree that moves a symbol as no training tree
//! does is not what its sentence says. So a strict search keeps to these habits.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::beam::{Item, Tree};
use crate::data::tree::parents;

/// What was seen of a word and the key of its symbol, or of two keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Habit {
    /// A word and key had an argument before it.
    LooksBack(u32, u32),
    /// A key had a key, or any with 0, as an argument this many symbols before it.
    Reaches(u32, u32, usize),
    /// A word and key had an argument after it, with other symbols between.
    SkipsAhead(u32, u32),
    /// A word and key was such an argument.
    IsSkippedTo(u32, u32),
    /// A word with no symbol stood between a symbol and one that was so related to it.
    Joins(u32, Kinship),
    /// A word and key had a leaf as its argument, and this word came next, or none with 0.
    IsClosedBy(u32, u32, u32),
}

/// What a symbol is to the next one in the sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Kinship {
    Above,
    Below,
    Apart,
    /// There is no next.
    Last,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Habits {
    seen: FxHashSet<Habit>,
    /// The farthest that each key reaches back for each other.
    reach: FxHashMap<(u32, u32), usize>,
}

impl Habits {
    /// Whether one item may be an argument of another.
    pub(super) fn allow_edge(&self, items: &[Item<'_>], parent: usize, child: usize) -> bool {
        let (up, down) = (&items[parent], &items[child]);
        if child < parent {
            self.seen.contains(&Habit::LooksBack(up.word, up.key))
                && self
                    .reach
                    .get(&(up.key, down.key))
                    .or_else(|| self.reach.get(&(up.key, 0)))
                    .is_some_and(|&reach| parent - child <= reach)
        } else {
            child == parent + 1
                || self.seen.contains(&Habit::SkipsAhead(up.word, up.key))
                || self.seen.contains(&Habit::IsSkippedTo(down.word, down.key))
        }
    }

    /// Whether the words that have no symbol stand where they have been seen to.
    pub(super) fn allow_words(&self, items: &[Item<'_>], tree: &Tree) -> bool {
        let mut habits = of(items, tree).into_iter();
        habits.all(|habit| match habit {
            Habit::Joins(..) | Habit::IsClosedBy(..) => self.seen.contains(&habit),
            _ => true,
        })
    }
}

pub(super) fn of(items: &[Item<'_>], tree: &Tree) -> Vec<Habit> {
    let mut habits = Vec::new();
    let mut parent_of = vec![None; items.len()];
    for (parent, &(child, arity)) in parents(tree.iter().map(|node| node.1)).into_iter().zip(tree) {
        let Some(parent) = parent.map(|(parent, _)| tree[parent].0) else { continue };
        parent_of[child] = Some(parent);
        let (up, down) = (&items[parent], &items[child]);
        if child < parent {
            habits.push(Habit::LooksBack(up.word, up.key));
            habits.push(Habit::Reaches(up.key, down.key, parent - child));
            habits.push(Habit::Reaches(up.key, 0, parent - child));
        } else if child > parent + 1 {
            habits.push(Habit::SkipsAhead(up.word, up.key));
            habits.push(Habit::IsSkippedTo(down.word, down.key));
        }
        if arity == 0 && child + 1 == items.len() {
            habits.push(Habit::IsClosedBy(up.word, up.key, down.trail.last().map_or(0, |&it| it)));
        }
    }
    let is_above = |one, other: usize| {
        std::iter::successors(parent_of[other], |&at| parent_of[at]).any(|at| at == one)
    };
    for (at, item) in items.iter().enumerate().filter(|(_, item)| !item.trail.is_empty()) {
        let kinship = match at + 1 {
            next if next == items.len() => Kinship::Last,
            next if is_above(at, next) => Kinship::Above,
            next if is_above(next, at) => Kinship::Below,
            _ => Kinship::Apart,
        };
        habits.extend(item.trail.iter().map(|&word| Habit::Joins(word, kinship)));
    }
    habits
}

impl From<BTreeSet<Habit>> for Habits {
    fn from(seen: BTreeSet<Habit>) -> Self {
        // The farthest comes last.
        let reach = seen.iter().filter_map(|habit| match *habit {
            Habit::Reaches(up, down, distance) => Some(((up, down), distance)),
            _ => None,
        });
        Self { reach: reach.collect(), seen: seen.into_iter().collect() }
    }
}
