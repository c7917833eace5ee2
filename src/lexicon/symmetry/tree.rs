//! A group as a tree of direct products, wreath products and point stabilisers.
//!
//! A tree acts on *positions*. The search lays the vertices out so that each subtree has a run of
//! them, and isomorphic copies are consecutive runs that correspond position by position.

use std::sync::OnceLock;

use super::components::Shape;
use super::count::Count;
use super::elements::Transversal;
use super::partition::Cell;
use super::ties::Ties;
use super::trace::{Deviation, Trace};
use crate::lexicon::Symbol;

/// Each position that moves, with its image, in order.
pub(super) type Permutation = Vec<(u32, u32)>;

#[derive(Debug)]
pub(super) enum Tree {
    Product(Product),
    Branch(Box<Branch>),
}

/// Fixed vertices, followed by families that move independently.
#[derive(Debug, Default)]
pub(super) struct Product {
    pub(super) fixed: Vec<(Symbol, Cell)>,
    pub(super) families: Vec<Family>,
    /// What an isomorphism has to be checked on at this node.
    pub(super) ties: Ties,
    /// The cells of all the families, if some of them share one.
    pub(super) shared_cells: Vec<Cell>,
}

/// Isomorphic components, which may be permuted at will.
#[derive(Debug)]
pub(super) struct Family {
    /// The group of one copy.
    pub(super) tree: Tree,
    pub(super) shape: Shape,
    /// The vertices of one copy.
    pub(super) size: u32,
    pub(super) layout: Vec<Symbol>,
}

/// A connected part, by the orbit of one vertex and that vertex's stabiliser.
#[derive(Debug)]
pub(super) struct Branch {
    pub(super) base: Symbol,
    pub(super) base_position: u32,
    pub(super) target: Cell,
    pub(super) cells: Vec<Cell>,
    pub(super) trace: Trace,
    /// How the target's vertices outside the base's orbit fail to stand in its place. Sorted.
    pub(super) deviations: Vec<Deviation>,
    pub(super) stabiliser: Product,
    /// With the stabiliser, these generate the group.
    pub(super) generators: Vec<Permutation>,
    /// For each position, one that stands for its orbit.
    pub(super) orbits: Vec<u32>,
    pub(super) orbit_size: usize,
    /// The steps that it took to find.
    pub(super) cost: u64,
    pub(super) transversal: OnceLock<Transversal>,
}

impl Family {
    pub(super) fn copies(&self) -> u32 {
        self.layout.len() as u32 / self.size
    }

    /// The permutation that sends each of some copies to another, if the family starts at `start`.
    pub(super) fn permute_copies(
        &self,
        start: u32,
        moves: impl IntoIterator<Item = (u32, u32)>,
    ) -> Permutation {
        let block = |(from, to): (u32, u32)| {
            (0..self.size)
                .map(move |at| (start + from * self.size + at, start + to * self.size + at))
        };
        moves.into_iter().flat_map(block).collect()
    }
}

/// An exchange and a rotation, which generate all permutations of `count` things.
pub(super) fn symmetric_generators(count: u32) -> impl Iterator<Item = Vec<(u32, u32)>> {
    let exchange = (count > 1).then(|| vec![(0, 1), (1, 0)]);
    exchange
        .into_iter()
        .chain((count > 2).then(|| (0..count).map(|from| (from, (from + 1) % count)).collect()))
}

impl Product {
    /// Each family, with its first position.
    pub(super) fn placed(&self) -> impl Iterator<Item = (u32, &Family)> {
        self.families.iter().scan(self.fixed.len() as u32, |next, family| {
            let start = std::mem::replace(next, *next + family.layout.len() as u32);
            Some((start, family))
        })
    }

    pub(super) fn order(&self) -> Count {
        let order = |family: &Family| {
            let copies = family.copies() as usize;
            family.tree.order().power(copies).times(&Count::factorial(copies))
        };
        self.families.iter().map(order).product()
    }

    /// Adds generators, as they act when the product starts at `offset`.
    pub(super) fn generators(&self, offset: u32, out: &mut Vec<Permutation>) {
        for (start, family) in self.placed() {
            out.extend(
                symmetric_generators(family.copies())
                    .map(|moves| family.permute_copies(offset + start, moves)),
            );
            family.tree.generators(offset + start, out);
        }
    }

    /// Adds for each position one that stands for its orbit. Positions count from the start of `out`.
    pub(super) fn orbits(&self, out: &mut Vec<u32>) {
        out.extend((out.len() as u32..).take(self.fixed.len()));
        for family in &self.families {
            let start = out.len();
            match &family.tree {
                Tree::Product(product) => product.orbits(out),
                Tree::Branch(branch) => {
                    out.extend(branch.orbits.iter().map(|orbit| start as u32 + orbit))
                }
            }
            (1..family.copies())
                .for_each(|_| out.extend_from_within(start..start + family.size as usize));
        }
    }
}

impl Branch {
    pub(super) fn order(&self) -> Count {
        self.stabiliser.order().times(&Count::of(self.orbit_size))
    }

    pub(super) fn all_generators(&self, offset: u32, out: &mut Vec<Permutation>) {
        let shifted = |moves: &Permutation| {
            moves.iter().map(|&(from, to)| (offset + from, offset + to)).collect()
        };
        out.extend(self.generators.iter().map(shifted));
        self.stabiliser.generators(offset, out);
    }
}

impl Tree {
    pub(super) fn order(&self) -> Count {
        match self {
            Self::Product(product) => product.order(),
            Self::Branch(branch) => branch.order(),
        }
    }

    fn generators(&self, offset: u32, out: &mut Vec<Permutation>) {
        match self {
            Self::Product(product) => product.generators(offset, out),
            Self::Branch(branch) => branch.all_generators(offset, out),
        }
    }
}

pub(super) fn image(permutation: &Permutation, position: u32) -> u32 {
    permutation
        .binary_search_by_key(&position, |&(from, _)| from)
        .map_or(position, |at| permutation[at].1)
}
