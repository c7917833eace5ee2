//! A relation's tuples, indexed for conditions to look up.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::lexicon::{Relation, Symbol};

/// A tuple of which only some members are known.
pub(super) type Pattern = smallvec::SmallVec<[Option<Symbol>; 4]>;

pub(super) struct Table<'a> {
    relation: &'a Relation,
    tuples: FxHashSet<&'a [Symbol]>,
    /// For each column that has been asked about, the tuples in its order.
    sorted: Vec<OnceCell<Vec<&'a [Symbol]>>>,
}

impl<'a> Table<'a> {
    pub(super) fn new(relation: &'a Relation) -> Self {
        let sorted = vec![OnceCell::new(); relation.arity];
        Self { relation, tuples: relation.tuples().collect(), sorted }
    }

    pub(super) fn len(&self) -> usize {
        self.tuples.len()
    }

    pub(super) fn get(&self, tuple: &[Symbol]) -> Option<&'a [Symbol]> {
        self.tuples.get(tuple).copied()
    }

    pub(super) fn first(&self) -> Option<&'a [Symbol]> {
        self.relation.tuples().next()
    }

    /// The fewest tuples that share a member with the pattern, or `None` if it has no member.
    pub(super) fn candidates(&self, pattern: &[Option<Symbol>]) -> Option<&[&'a [Symbol]]> {
        let known = pattern.iter().enumerate().filter_map(|(column, &it)| Some((column, it?)));
        known.map(|(column, symbol)| self.with(column, symbol)).min_by_key(|tuples| tuples.len())
    }

    fn with(&self, column: usize, symbol: Symbol) -> &[&'a [Symbol]] {
        // An empty relation may be asked about with any arity.
        let Some(sorted) = self.sorted.get(column) else { return &[] };
        let sorted = sorted.get_or_init(|| {
            let mut tuples = Vec::from_iter(self.relation.tuples());
            tuples.sort_by_key(|tuple| tuple[column]);
            tuples
        });
        let rest = &sorted[sorted.partition_point(|tuple| tuple[column] < symbol)..];
        &rest[..rest.partition_point(|tuple| tuple[column] == symbol)]
    }
}

pub(super) fn fits(tuple: &[Symbol], pattern: &[Option<Symbol>]) -> bool {
    tuple.iter().zip(pattern).all(|(&member, known)| known.is_none_or(|known| known == member))
}
