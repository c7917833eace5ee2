//! Colour refinement, on the tuples themselves.
//!
//! Colours are compared by hash. A collision can only leave two vertices in one cell for longer,
//! which costs time: no conclusion rests on the partition being equitable.

use super::graph::Graph;
use super::partition::{Cell, Partition};
use crate::data::mix;
use crate::lexicon::{Structure, Symbol};

/// What a refinement did, in terms that an isomorphism preserves. It has each split exactly.
pub(super) type Trace = Vec<u64>;

pub(super) struct Refiner<'a> {
    pub(super) structure: &'a Structure,
    pub(super) partition: Partition,
    /// The work done so far: about one step for each tuple that was looked at.
    pub(super) steps: u64,
    /// The vertices that have a new cell, which their neighbours have yet to hear of.
    changed: Vec<Symbol>,
    is_changed: Vec<bool>,
    /// For each vertex, an odd hash of what it has heard this round, or 0.
    heard: Vec<u64>,
    touched: Vec<(Cell, u64, Symbol)>,
    sizes: Vec<u32>,
}

impl<'a> Refiner<'a> {
    /// The coarsest stable partition that respects the colours.
    pub(super) fn new(structure: &'a Structure, colours: &[u32]) -> Self {
        let mut refiner = Self {
            structure,
            partition: Partition::by_colour(colours),
            steps: 0,
            changed: (0..colours.len() as u32).map(Symbol).collect(),
            is_changed: vec![false; colours.len()],
            heard: vec![0; colours.len()],
            touched: Vec::new(),
            sizes: Vec::new(),
        };
        refiner.refine(|_| true);
        refiner
    }

    /// Gives a vertex a cell of its own, and refines.
    pub(super) fn individualise(&mut self, vertex: Symbol) -> Trace {
        let mut trace = Trace::new();
        self.detach(vertex);
        self.refine(|event| {
            trace.push(event);
            true
        });
        trace
    }

    /// As [`Self::individualise`], but gives up as soon as the trace differs from `expected`.
    pub(super) fn individualise_like(&mut self, vertex: Symbol, expected: &Trace) -> bool {
        let mut expected = expected.iter();
        self.detach(vertex);
        self.refine(|event| expected.next() == Some(&event)) && expected.len() == 0
    }

    fn detach(&mut self, vertex: Symbol) {
        self.partition.detach(self.partition.cell_of(vertex), std::iter::once(vertex));
        self.changed.clear();
        self.changed.push(vertex);
    }

    fn refine(&mut self, mut go_on: impl FnMut(u64) -> bool) -> bool {
        while !self.changed.is_empty() {
            let news = self.spread();
            if !(go_on(news) && self.split_touched(&mut go_on)) {
                return false;
            }
        }
        true
    }

    /// Tells the members of each tuple that has a changed vertex the tuple's new colours. Gives a hash of all that.
    fn spread(&mut self) -> u64 {
        let Self { structure, partition, changed, is_changed, heard, touched, .. } = self;
        changed.iter().for_each(|vertex| is_changed[vertex.index()] = true);
        touched.clear();
        let mut news = 0u64;
        for &vertex in changed.iter() {
            let facts = structure.facts_of(vertex);
            self.steps += 1 + facts.len() as u64;
            for &fact in facts {
                let tuple = structure.tuple(fact);
                if tuple.iter().find(|member| is_changed[member.index()]) != Some(&vertex) {
                    continue;
                }
                let colours = tuple.iter().fold(mix(0, fact.relation), |hash, &member| {
                    mix(hash, partition.cell_of(member))
                });
                news = news.wrapping_add(colours);
                for (position, &member) in
                    (0u64..).zip(tuple).filter(|&(_, &member)| !partition.is_fixed(member))
                {
                    let sum = &mut heard[member.index()];
                    if *sum == 0 {
                        touched.push((partition.cell_of(member), 0, member));
                    }
                    *sum = (*sum | 1).wrapping_add(mix(colours, position) << 1);
                }
            }
        }
        changed.drain(..).for_each(|vertex| is_changed[vertex.index()] = false);
        touched
            .iter_mut()
            .for_each(|(_, sum, vertex)| *sum = std::mem::take(&mut heard[vertex.index()]));
        news
    }

    fn split_touched(&mut self, go_on: &mut impl FnMut(u64) -> bool) -> bool {
        let Self { partition, changed, touched, sizes, .. } = self;
        touched.sort_unstable_by_key(|&(cell, sum, _)| (cell, sum));
        for in_cell in touched.chunk_by(|a, b| a.0 == b.0) {
            let cell = in_cell[0].0;
            sizes.clear();
            sizes.extend(
                Some((partition.size(cell) - in_cell.len()) as u32)
                    .filter(|&untouched| untouched > 0),
            );
            sizes.extend(in_cell.chunk_by(|a, b| a.1 == b.1).map(|alike| alike.len() as u32));
            if sizes.len() > 1 {
                if !sizes.iter().all(|&size| go_on(u64::from(cell) << 32 | u64::from(size))) {
                    return false;
                }
                for new in
                    partition.split(cell, in_cell.iter().map(|&(_, _, vertex)| vertex), sizes)
                {
                    changed.extend(partition.members(new));
                }
            }
        }
        true
    }
}

/// The colour of each symbol once those listed have colours of their own. An automorphism that
/// takes one such list to another preserves the colours.
pub(crate) fn colours(structure: &Structure, individualised: &[Symbol]) -> Vec<u32> {
    let all: Vec<u32> = (0..structure.size() as u32).collect();
    let graph = Graph::quotient(structure, &all);
    let mut refiner = Refiner::new(&graph.structure, &graph.colours.of);
    individualised.iter().for_each(|&symbol| _ = refiner.individualise(symbol));
    all.into_iter().map(|symbol| refiner.partition.cell_of(Symbol(symbol))).collect()
}
