//! Colour refinement: cells are split, by one *splitter* cell at a time, until none tells more apart.
//!
//! Edges are counted, so the result is equitable for them. Hyperedges are compared by hash. A collision
//! can only leave two vertices in one cell for longer, which costs time: nothing rests on those.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::edges::{Edge, Edges};
use super::graph::Graph;
use super::partition::{Cell, Partition};
use super::tally::Tally;
use super::trace::{Deviation, Effect, Event, Trace};
use crate::data::mix;
use crate::lexicon::{Structure, Symbol};

pub(super) struct Refiner {
    pub(super) edges: Edges,
    pub(super) hyperedges: Structure,
    pub(super) partition: Partition,
    /// The work done so far: about one step for each tuple that was looked at.
    pub(super) steps: u64,
    have_one_label: bool,
    /// The cells below this are in `waiting`, or have been splitters.
    next_new: Cell,
    /// Small splitters go first: they cost least, and spare the large ones work.
    waiting: BinaryHeap<Reverse<u64>>,
    tally: Tally,
    by_label: Vec<Edge>,
    /// Those of the last splitter.
    events: Vec<Event>,
}

impl Refiner {
    /// The coarsest stable partition that respects the colours.
    pub(super) fn new(Graph { edges, hyperedges, colours }: Graph) -> Self {
        let mut refiner = Self {
            have_one_label: edges.have_one_label(),
            edges,
            hyperedges,
            partition: Partition::by_colour(&colours.of),
            steps: 0,
            next_new: 0,
            waiting: BinaryHeap::new(),
            tally: Tally::new(colours.of.len()),
            by_label: Vec::new(),
            events: Vec::new(),
        };
        while let Some(splitter) = refiner.next_splitter() {
            refiner.split_by(splitter);
        }
        refiner
    }

    /// Leaves fewer edges that say the same, for as long as no split so far is undone.
    pub(super) fn complement_dense(&mut self) {
        self.edges.complement_dense(&self.partition);
        self.have_one_label = self.edges.have_one_label();
    }

    /// Gives a vertex a cell of its own, and refines.
    pub(super) fn individualise(&mut self, vertex: Symbol) -> Trace {
        self.waiting.clear();
        self.next_new = self.partition.cells();
        self.detach(vertex);
        let mut trace = Trace::default();
        while let Some(splitter) = self.next_splitter() {
            let is_singleton = self.partition.size(splitter) == 1;
            self.split_by(splitter);
            let effect = match self.partition.cells() > self.next_new {
                true => Effect::Splits,
                false if is_singleton => Effect::Checks,
                false => Effect::None,
            };
            trace.push(splitter, effect, &self.events);
        }
        trace.drop_tail();
        trace
    }

    /// As [`Self::individualise`], but takes a trace's splitters, and gives up soon after their effects
    /// differ. On success the cells have the numbers and sizes that they had there, and they are stable
    /// if the two sides are isomorphic.
    pub(super) fn individualise_like(
        &mut self,
        vertex: Symbol,
        trace: &Trace,
    ) -> Result<(), Deviation> {
        self.detach(vertex);
        let mut rounds = trace.rounds();
        let differs = |&(splitter, events): &(Cell, &[Event])| {
            self.split_by(splitter);
            !self.events.iter().eq(events)
        };
        let Some((splitter, _)) = rounds.find(differs) else { return Ok(()) };
        let mut hash = self.events.iter().copied().fold(mix(0, splitter), mix);
        // The first difference is often a common one, and one more splitter makes it rare.
        if let Some((splitter, _)) = rounds.next() {
            self.tally.is_hash_only = true;
            self.split_by(splitter.min(self.partition.cells() - 1));
            self.tally.is_hash_only = false;
            hash = self.events.iter().copied().fold(hash, mix);
        }
        Err(Deviation(hash))
    }

    fn detach(&mut self, vertex: Symbol) {
        self.partition.detach(self.partition.cell_of(vertex), std::iter::once(vertex));
    }

    /// Every new cell is a splitter once. The piece that kept an old cell's number need not be,
    /// because the others imply what it would tell (Hopcroft).
    fn next_splitter(&mut self) -> Option<Cell> {
        let Self { partition, waiting, next_new, .. } = self;
        if partition.cells() as usize == partition.len() {
            return None;
        }
        for cell in std::mem::replace(next_new, partition.cells())..partition.cells() {
            waiting.push(Reverse((partition.size(cell) as u64) << 32 | u64::from(cell)));
        }
        waiting.pop().map(|Reverse(key)| key as Cell)
    }

    /// Splits the cells by how their vertices are related to the splitter's.
    fn split_by(&mut self, splitter: Cell) {
        let splitter = self.partition.places(splitter);
        self.events.clear();
        self.split_by_edges(splitter.clone());
        if !self.hyperedges.relations().is_empty() {
            self.split_by_hyperedges(splitter);
        }
    }

    fn split_by_edges(&mut self, splitter: Range<usize>) {
        let Self { edges, partition, tally, by_label, events, steps, .. } = self;
        let vertices = partition.at(splitter);
        let lists = vertices.iter().map(|&vertex| edges.of(vertex));
        let count: usize = lists.clone().map(<[_]>::len).sum();
        *steps += (vertices.len() + count) as u64;
        if let (&[vertex], true) = (vertices, self.have_one_label) {
            tally.split_from(edges.of(vertex), partition, events);
        } else if let &[vertex] = vertices {
            edges.of(vertex).iter().for_each(|edge| tally.add(edge.to, edge.label));
            tally.split(partition, events);
        } else if self.have_one_label {
            tally.count(lists, count);
            tally.split(partition, events);
        } else {
            by_label.clear();
            lists.for_each(|list| by_label.extend(list));
            by_label.sort_unstable_by_key(|edge| edge.label);
            for alike in by_label.chunk_by(|a, b| a.label == b.label) {
                tally.count(std::iter::once(alike), alike.len());
                tally.split(partition, events);
            }
        }
    }

    /// Tells the members of the splitter's hyperedges what cells those have now.
    fn split_by_hyperedges(&mut self, splitter: Range<usize>) {
        let Self { hyperedges, partition, tally, events, steps, .. } = self;
        let vertices = partition.at(splitter);
        for &vertex in vertices {
            *steps += hyperedges.facts_of(vertex).len() as u64;
            for &fact in hyperedges.facts_of(vertex) {
                let tuple = hyperedges.tuple(fact);
                let cells = tuple.iter().map(|&member| partition.cell_of(member));
                let hash = cells.fold(mix(0, fact.relation), mix);
                for (position, &member) in (0u64..).zip(tuple) {
                    tally.add_hash(member, mix(hash, position) as u32);
                }
            }
        }
        tally.split(partition, events);
    }
}

/// The colour of each symbol after refinement. Every automorphism preserves these.
pub(crate) fn colours(structure: &Structure) -> Vec<u32> {
    let all: Vec<u32> = (0..structure.size() as u32).collect();
    let refiner = Refiner::new(Graph::quotient(structure, &all));
    all.into_iter().map(|symbol| refiner.partition.cell_of(Symbol(symbol))).collect()
}
