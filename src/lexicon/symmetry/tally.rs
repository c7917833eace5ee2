//! What one splitter tells each vertex, and splitting the cells by that. The search spends its time here.

use super::edges::Edge;
use super::partition::{Cell, Partition};
use super::trace::Event;
use crate::data::mix;
use crate::lexicon::Symbol;

/// Fewer edges than this are never worth a pass over all cells.
const FEWEST_DENSE: usize = 64;

pub(super) struct Tally {
    /// For each vertex. It is 0 for those that were told nothing.
    keys: Vec<u32>,
    /// Starts with the `count` vertices that have a key. It has room for one more than all.
    touched: Vec<Symbol>,
    count: usize,
    /// So many have a key that they are not listed.
    is_dense: bool,
    /// The keys are only hashed, and split nothing.
    pub(super) is_hash_only: bool,
    cells: Reached,
}

impl Tally {
    pub(super) fn new(size: usize) -> Self {
        Self {
            keys: vec![0; size],
            touched: vec![Symbol(0); size + 1],
            count: 0,
            is_dense: false,
            is_hash_only: false,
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
        self.is_dense = total >= self.keys.len().max(FEWEST_DENSE);
        if !self.is_dense {
            return lists.flatten().for_each(|edge| self.add(edge.to, 1));
        }
        let keys = self.keys.as_mut_slice();
        lists.flatten().for_each(|edge| keys[edge.to.index()] += 1);
    }

    /// Splits each cell by the keys, and empties the tally.
    pub(super) fn split(&mut self, partition: &mut Partition, events: &mut Vec<Event>) {
        let keys = self.keys.as_mut_slice();
        let key = |vertex: Symbol| keys[vertex.index()];
        if std::mem::take(&mut self.is_dense) {
            let hash = hash((0..keys.len() as u32).map(Symbol), key, partition);
            for cell in (0..partition.cells()).filter(|_| !self.is_hash_only) {
                if partition.size(cell) > 1 {
                    self.cells.split_one(cell, partition.size(cell), key, partition, events);
                }
            }
            events.push(hash);
            return keys.fill(0);
        }
        let touched = &self.touched[..std::mem::take(&mut self.count)];
        match self.is_hash_only {
            true => events.push(hash(touched.iter().copied(), key, partition)),
            false => self.cells.split(touched.iter().copied(), key, partition, events),
        }
        touched.iter().for_each(|vertex| keys[vertex.index()] = 0);
    }

    /// Splits one vertex's neighbours from the rest, which needs no counting.
    pub(super) fn split_from(
        &mut self,
        edges: &[Edge],
        partition: &mut Partition,
        events: &mut Vec<Event>,
    ) {
        let neighbours = edges.iter().map(|edge| edge.to);
        match self.is_hash_only {
            true => events.push(hash(neighbours, |_| 1, partition)),
            false => self.cells.split(neighbours, |_| 1, partition, events),
        }
    }
}

/// How many of these vertices have each key in each cell.
fn hash(
    vertices: impl Iterator<Item = Symbol>,
    key: impl Fn(Symbol) -> u32,
    partition: &Partition,
) -> Event {
    let terms = vertices.map(|vertex| term(partition.cell_of(vertex), key(vertex)));
    terms.fold(0, u64::wrapping_add) | 1 << 63
}

fn term(cell: Cell, key: u32) -> u64 {
    if key == 0 { 0 } else { mix(u64::from(cell) << 32, key) }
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
        let Self { cells, hits, .. } = self;
        let mut hash = 0u64;
        for vertex in touched {
            let cell = partition.cell_of(vertex);
            hash = hash.wrapping_add(term(cell, key(vertex)));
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
        for nth in 0..cells.len() {
            let cell = self.cells[nth];
            let hits = std::mem::take(&mut self.hits[cell as usize]) as usize;
            self.split_one(cell, hits, key, partition, events);
        }
        self.cells.clear();
        events.push(hash | 1 << 63);
    }

    /// Splits a cell whose `last` vertices have keys.
    fn split_one(
        &mut self,
        cell: Cell,
        last: usize,
        key: impl Fn(Symbol) -> u32,
        partition: &mut Partition,
        events: &mut Vec<Event>,
    ) {
        partition.split(cell, last, key, &mut self.sizes);
        if self.sizes.len() > 1 {
            events.extend(self.sizes.iter().map(|&size| u64::from(cell) << 32 | u64::from(size)));
        }
    }
}
