//! What one splitter tells each vertex, and splitting the cells by that. The search spends its time here.

use super::edges::Edge;
use super::partition::{Cell, Partition};
use super::trace::Event;
use crate::data::mix;
use crate::lexicon::Symbol;

pub(super) struct Tally {
    /// For each vertex. It is 0 for those that were told nothing.
    keys: Vec<u32>,
    /// Starts with the `count` vertices that have a key. It has room for one more than all.
    touched: Vec<Symbol>,
    count: usize,
    cells: Reached,
}

impl Tally {
    pub(super) fn new(size: usize) -> Self {
        Self {
            keys: vec![0; size],
            touched: vec![Symbol(0); size + 1],
            count: 0,
            cells: Reached { cells: Vec::new(), hits: vec![0; size], sizes: Vec::new() },
        }
    }

    /// `amount` is not 0.
    pub(super) fn add(&mut self, vertex: Symbol, amount: u32) {
        *self.touch(vertex) += amount;
    }

    /// The sum stays odd, and so never comes back to 0.
    pub(super) fn add_hash(&mut self, vertex: Symbol, hash: u32) {
        let key = self.touch(vertex);
        *key = (*key | 1).wrapping_add(hash << 1);
    }

    /// Lists the vertex if it is new, without a branch that the processor could not predict.
    fn touch(&mut self, vertex: Symbol) -> &mut u32 {
        let key = &mut self.keys[vertex.index()];
        self.touched[self.count] = vertex;
        self.count += usize::from(*key == 0);
        key
    }

    /// Counts the edges that lead to each vertex, of which there are `total`. The tally starts empty.
    pub(super) fn count<'a>(&mut self, lists: impl Iterator<Item = &'a [Edge]>, total: usize) {
        if total < 2 * self.keys.len() {
            return lists.flatten().for_each(|edge| self.add(edge.to, 1));
        }
        // With so many, it is quicker to see afterwards which vertices were reached.
        let keys = self.keys.as_mut_slice();
        lists.flatten().for_each(|edge| keys[edge.to.index()] += 1);
        for (vertex, &key) in (0..).map(Symbol).zip(&self.keys) {
            self.touched[self.count] = vertex;
            self.count += usize::from(key != 0);
        }
    }

    /// Splits each cell by the keys, and empties the tally.
    pub(super) fn split(&mut self, partition: &mut Partition, events: &mut Vec<Event>) {
        let touched = &self.touched[..std::mem::take(&mut self.count)];
        self.cells.split(
            touched.iter().copied(),
            |vertex| self.keys[vertex.index()],
            partition,
            events,
        );
        touched.iter().for_each(|vertex| self.keys[vertex.index()] = 0);
    }

    /// Splits one vertex's neighbours from the rest, which needs no counting.
    pub(super) fn split_from(
        &mut self,
        edges: &[Edge],
        partition: &mut Partition,
        events: &mut Vec<Event>,
    ) {
        self.cells.split(edges.iter().map(|edge| edge.to), |_| 1, partition, events);
    }
}

/// Scratch space for the cells that a splitter reaches.
struct Reached {
    cells: Vec<Cell>,
    /// For each cell, how many of its vertices are reached.
    hits: Vec<u32>,
    sizes: Vec<u32>,
}

impl Reached {
    fn split(
        &mut self,
        touched: impl Iterator<Item = Symbol>,
        key: impl Fn(Symbol) -> u32 + Copy,
        partition: &mut Partition,
        events: &mut Vec<Event>,
    ) {
        let Self { cells, hits, sizes } = self;
        let mut hash = 0u64;
        for vertex in touched {
            let cell = partition.cell_of(vertex);
            hash = hash.wrapping_add(mix(u64::from(cell) << 32, key(vertex)));
            if partition.size(cell) > 1 {
                let hits = &mut hits[cell as usize];
                if *hits == 0 {
                    cells.push(cell);
                }
                partition.move_back(vertex, *hits);
                *hits += 1;
            }
        }
        // New cells are numbered in an order that does not depend on the vertices' own numbers.
        cells.sort_unstable();
        for cell in cells.drain(..) {
            partition.split(cell, std::mem::take(&mut hits[cell as usize]) as usize, key, sizes);
            if sizes.len() > 1 {
                events.extend(sizes.iter().map(|&size| u64::from(cell) << 32 | u64::from(size)));
            }
        }
        events.push(hash | 1 << 63);
    }
}
