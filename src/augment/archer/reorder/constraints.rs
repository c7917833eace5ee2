//! Reordering constraints: the ways in which training trees depart from the order of their words.
//!
//! Some order of almost any symbols is well typed, but a tree that moves a symbol as no training tree
//! does is not what its sentence says. So a strict search keeps to the moves that were seen.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::beam::{Item, Tree};
use crate::data::tree::parents;

/// What was seen of a word and the key of its symbol, or of two keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Move {
    /// A word and key had an argument before it.
    LooksBack(u32, u32),
    /// A key had a key, or any with 0, as an argument this many symbols before it.
    Reaches(u32, u32, usize),
    /// A word and key had an argument after it, with other symbols between.
    SkipsAhead(u32, u32),
    /// A word and key was such an argument.
    IsSkippedTo(u32, u32),
    /// A word with no symbol stood between a symbol and one that was so related to it.
    Joins(u32, Dominance),
    /// A word and key had a leaf as its argument, and this word came next, or none with 0.
    IsClosedBy(u32, u32, u32),
}

/// What a symbol is to the next one in the sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Dominance {
    Above,
    Below,
    Apart,
    /// There is no next.
    Last,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Constraints {
    seen: FxHashSet<Move>,
    /// The farthest that each key reaches back for each other.
    reach: FxHashMap<(u32, u32), usize>,
}

impl Constraints {
    /// Whether one item may be an argument of another.
    pub(super) fn allow_edge(&self, items: &[Item<'_>], parent: usize, child: usize) -> bool {
        let (up, down) = (&items[parent], &items[child]);
        if child < parent {
            self.seen.contains(&Move::LooksBack(up.word, up.key))
                && self
                    .reach
                    .get(&(up.key, down.key))
                    .or_else(|| self.reach.get(&(up.key, 0)))
                    .is_some_and(|&reach| parent - child <= reach)
        } else {
            child == parent + 1
                || self.seen.contains(&Move::SkipsAhead(up.word, up.key))
                || self.seen.contains(&Move::IsSkippedTo(down.word, down.key))
        }
    }

    /// Whether the words that have no symbol stand where they have been seen to.
    pub(super) fn allow_words(&self, items: &[Item<'_>], tree: &Tree) -> bool {
        moves(items, tree).into_iter().all(|it| match it {
            Move::Joins(..) | Move::IsClosedBy(..) => self.seen.contains(&it),
            _ => true,
        })
    }
}

pub(super) fn moves(items: &[Item<'_>], tree: &Tree) -> Vec<Move> {
    let mut moves = Vec::new();
    let mut parent_of = vec![None; items.len()];
    for (parent, &(child, arity)) in parents(tree.iter().map(|node| node.1)).into_iter().zip(tree) {
        let Some(parent) = parent.map(|(parent, _)| tree[parent].0) else { continue };
        parent_of[child] = Some(parent);
        let (up, down) = (&items[parent], &items[child]);
        if child < parent {
            moves.push(Move::LooksBack(up.word, up.key));
            moves.push(Move::Reaches(up.key, down.key, parent - child));
            moves.push(Move::Reaches(up.key, 0, parent - child));
        } else if child > parent + 1 {
            moves.push(Move::SkipsAhead(up.word, up.key));
            moves.push(Move::IsSkippedTo(down.word, down.key));
        }
        if arity == 0 && child + 1 == items.len() {
            moves.push(Move::IsClosedBy(up.word, up.key, down.trail.last().map_or(0, |&it| it)));
        }
    }
    let is_above = |one, other: usize| {
        std::iter::successors(parent_of[other], |&at| parent_of[at]).any(|at| at == one)
    };
    for (at, item) in items.iter().enumerate().filter(|(_, item)| !item.trail.is_empty()) {
        let dominance = match at + 1 {
            next if next == items.len() => Dominance::Last,
            next if is_above(at, next) => Dominance::Above,
            next if is_above(next, at) => Dominance::Below,
            _ => Dominance::Apart,
        };
        moves.extend(item.trail.iter().map(|&word| Move::Joins(word, dominance)));
    }
    moves
}

impl From<BTreeSet<Move>> for Constraints {
    fn from(seen: BTreeSet<Move>) -> Self {
        // The farthest comes last.
        let reach = seen.iter().filter_map(|it| match *it {
            Move::Reaches(up, down, distance) => Some(((up, down), distance)),
            _ => None,
        });
        Self { reach: reach.collect(), seen: seen.into_iter().collect() }
    }
}
