//! The contexts of each symbol: its facts, with holes in its place.

use std::cmp::Ordering;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::data::mix;
use crate::lexicon::{Fact, Structure, Symbol};

/// Symbols that have the same contexts, apart from equally many private ones. They are equally far
/// from each other and from any third symbol, so their pairs are counted without being tried.
pub(super) struct Class {
    pub(super) members: Vec<Symbol>,
    /// How many contexts each has that no other symbol has. They come first in its list.
    pub(super) private: usize,
    /// The rest of the list, in order. Contexts are numbered from the rarest.
    pub(super) shared: Vec<usize>,
}

impl Class {
    /// The number of each member's facts, and so of its contexts.
    pub(super) fn degree(&self) -> usize {
        self.private + self.shared.len()
    }
}

pub(super) fn classes(structure: &Structure) -> Vec<Class> {
    let mut holes = Vec::new();
    for symbol in structure.symbols() {
        holes.extend(structure.facts_of(symbol).iter().map(|&it| Hole::new(structure, it, symbol)));
    }
    holes.sort_unstable_by(|a, b| a.compare(b, structure));
    let alike = holes.chunk_by(|a, b| a.compare(b, structure).is_eq());
    let mut contexts = Vec::from_iter(alike.filter(|holes| holes.len() > 1));
    contexts.sort_by_key(|holes| holes.len());

    let mut shared = vec![Vec::new(); structure.size()];
    for (number, holes) in contexts.into_iter().enumerate() {
        holes.iter().for_each(|hole| shared[hole.symbol.index()].push(number));
    }
    let mut classes = IndexMap::<_, Vec<Symbol>, FxBuildHasher>::default();
    for (symbol, shared) in structure.symbols().zip(shared) {
        let private = structure.facts_of(symbol).len() - shared.len();
        classes.entry((private, shared)).or_default().push(symbol);
    }
    classes
        .into_iter()
        .map(|((private, shared), members)| Class { members, private, shared })
        .collect()
}

/// One context of one symbol.
struct Hole {
    /// It only speeds up the comparison.
    hash: u64,
    fact: Fact,
    symbol: Symbol,
}

impl Hole {
    fn new(structure: &Structure, fact: Fact, symbol: Symbol) -> Self {
        let hole = Self { hash: 0, fact, symbol };
        Self { hash: hole.context(structure).fold(0, mix), ..hole }
    }

    /// The relation and the members, with a number that is no symbol's for each hole.
    fn context(&self, structure: &Structure) -> impl Iterator<Item = u32> {
        let members = structure.tuple(self.fact).iter();
        let members =
            members.map(|&member| if member == self.symbol { u32::MAX } else { member.0 });
        std::iter::once(self.fact.relation).chain(members)
    }

    fn compare(&self, other: &Self, structure: &Structure) -> Ordering {
        self.hash
            .cmp(&other.hash)
            .then_with(|| self.context(structure).cmp(other.context(structure)))
    }
}
