//! What one splitter tells each vertex, and splitting the cells by that. The search spends its time here.

use super::edges::Edge;
use super::partition::{Cell, Partition};
use crate::data::mix;
use crate::lexicon::Symbol;

/// A piece of a cell that split, exactly, as its old cell and its size; or, with the top bit set, a hash.
pub(super) type Event = u64;

pub(super) struct Tally {
    /// For each vertex. It is 0 for those that were told nothing.
    keys: Vec<u32>,
    /// Starts with the `count` vertices that have a key. It has room for one more than all.
    touched: Vec<Symbol>,
    count: usize,
    /// For each cell, how many of its vertices have a key.
    hits: Vec<u32>,
    cells: Vec<Cell>,
    sizes: Vec<u32>,
}

impl Tally {
    pub(super) fn new(size: usize) -> Self {
        Self {
            keys: vec![0; size],
            touched: vec![Symbol(0); size + 1],
            count: 0,
            hits: vec![0; size],
            cells: Vec::new(),
            sizes: Vec::new(),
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

    /// Splits each cell by the keys, adds to the trace, and empties the tally.
    pub(super) fn split(&mut self, partition: &mut Partition, trace: &mut Vec<Event>) {
        let Self { keys, hits, cells, sizes, .. } = self;
        let touched = &self.touched[..std::mem::take(&mut self.count)];
        let mut hash = 0u64;
        for &vertex in touched {
            let cell = partition.cell_of(vertex);
            hash = hash.wrapping_add(mix(u64::from(cell) << 32, keys[vertex.index()]));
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
            partition.split(cell, std::mem::take(&mut hits[cell as usize]) as usize, keys, sizes);
            if sizes.len() > 1 {
                trace.extend(sizes.iter().map(|&size| u64::from(cell) << 32 | u64::from(size)));
            }
        }
        trace.push(hash | 1 << 63);
        touched.iter().for_each(|vertex| keys[vertex.index()] = 0);
    }
}
