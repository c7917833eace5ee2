//! Taking a coloured graph apart.
//!
//! Call tuples alike if they have one relation and the same cells in the same order. If all the
//! tuples that could be alike are there, every map that respects the cells preserves them. They are
//! *settled*, and tie nothing together. This drops fixed hubs, frees pendant trees, and sees
//! through relations such as "differs from". Edges are settled in the same way.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::edges::Joins;
use super::partition::{Cell, Partition};
use super::refine::Refiner;
use crate::lexicon::{Fact, Symbol};

/// Vertices, with the hyperedges on them that are not settled.
#[derive(Default)]
pub(super) struct Component {
    pub(super) vertices: SmallVec<[Symbol; 4]>,
    pub(super) facts: SmallVec<[Fact; 2]>,
}

/// What isomorphic components have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) cells: SmallVec<[(Cell, u32); 3]>,
    degrees: usize,
    facts: usize,
}

pub(super) struct Pieces {
    /// The vertices that are alone in their cells.
    pub(super) fixed: Vec<Symbol>,
    pub(super) settled: Vec<Fact>,
    /// The vertices of each are sorted by cell.
    pub(super) components: Vec<Component>,
}

impl Component {
    /// The vertices of these cells, with all their hyperedges.
    pub(super) fn of_cells(refiner: &Refiner, cells: &[Cell]) -> Self {
        let Refiner { hyperedges, partition, .. } = refiner;
        let vertices: SmallVec<_> =
            cells.iter().flat_map(|&cell| partition.members(cell)).copied().collect();
        let is_inside =
            |vertex: &&Symbol| cells.binary_search(&partition.cell_of(**vertex)).is_ok();
        let first_facts = |vertex: &Symbol| {
            let vertex = *vertex;
            hyperedges.facts_of(vertex).iter().filter(move |&&fact| {
                hyperedges.tuple(fact).iter().find(is_inside) == Some(&vertex)
            })
        };
        Self { facts: vertices.iter().flat_map(first_facts).copied().collect(), vertices }
    }

    /// Each cell in order, with how many of its vertices the component has.
    pub(super) fn by_cell<'a>(
        &'a self,
        partition: &'a Partition,
    ) -> impl Iterator<Item = (Cell, u32)> + 'a {
        let runs = self.vertices.chunk_by(|&a, &b| partition.cell_of(a) == partition.cell_of(b));
        runs.map(|run| (partition.cell_of(run[0]), run.len() as u32))
    }

    pub(super) fn shape(&self, refiner: &Refiner) -> Shape {
        Shape {
            cells: self.by_cell(&refiner.partition).collect(),
            degrees: self.vertices.iter().map(|&vertex| refiner.edges.of(vertex).len()).sum(),
            facts: self.facts.len(),
        }
    }

    /// Gives the component cells of its own. A stable partition stays stable within it.
    pub(super) fn isolate(&self, shape: &Shape, partition: &mut Partition) {
        let mut rest = self.vertices.as_slice();
        for &(cell, count) in &shape.cells {
            let (run, others) = rest.split_at(count as usize);
            partition.detach(cell, run.iter().copied());
            rest = others;
        }
    }
}

impl Shape {
    /// Whether the component has its cells to itself.
    pub(super) fn is_isolated(&self, partition: &Partition) -> bool {
        self.cells.iter().all(|&(cell, count)| partition.size(cell) == count as usize)
    }
}

/// Finds components. It holds scratch space, so that a call takes time only for what it is given.
pub(super) struct Decomposer {
    pub(super) joins: Joins,
    /// For each free vertex of the call at hand, its index among them; otherwise `OUTSIDE`.
    slots: Vec<u32>,
    /// For each cell, whether the edges to it from the cell at hand are not settled.
    is_live: Vec<bool>,
}

const OUTSIDE: u32 = u32::MAX;

impl Decomposer {
    pub(super) fn new(size: usize) -> Self {
        Self { joins: Joins::new(size), slots: vec![OUTSIDE; size], is_live: vec![false; size] }
    }

    pub(super) fn split(&mut self, refiner: &mut Refiner, whole: &Component) -> Pieces {
        refiner.steps += (whole.vertices.len() + 4 * whole.facts.len()) as u64;
        let partition = &refiner.partition;
        let (fixed, mut free): (Vec<Symbol>, Vec<Symbol>) =
            whole.vertices.iter().partition(|&&vertex| partition.is_fixed(vertex));
        if free.is_empty() {
            return Pieces { fixed, settled: whole.facts.to_vec(), components: Vec::new() };
        }
        free.sort_by_cached_key(|&vertex| (partition.cell_of(vertex), vertex));
        (0..).zip(&free).for_each(|(slot, vertex)| self.slots[vertex.index()] = slot);
        let mut joined = self.join_by_edges(refiner, &free);

        let slots_of = |fact: Fact| {
            let members = refiner.hyperedges.tuple(fact).iter();
            members.map(|vertex| self.slots[vertex.index()]).filter(|&slot| slot != OUTSIDE)
        };
        let (settled, live) = settle(refiner, &whole.facts);
        for &fact in &live {
            slots_of(fact).reduce(|first, other| {
                joined.union(first, other);
                first
            });
        }
        let (roots, mut components) = (joined.into_labeling(), Vec::<Component>::new());
        let mut component_of = vec![usize::MAX; free.len()];
        for (&vertex, &root) in free.iter().zip(&roots) {
            let index = &mut component_of[root as usize];
            if *index == usize::MAX {
                *index = components.len();
                components.push(Component::default());
            }
            components[*index].vertices.push(vertex);
        }
        for fact in live {
            slots_of(fact).take(1).for_each(|slot| {
                components[component_of[roots[slot as usize] as usize]].facts.push(fact)
            });
        }
        free.iter().for_each(|vertex| self.slots[vertex.index()] = OUTSIDE);
        Pieces { fixed, settled, components }
    }

    /// The sets of slots that edges join which are not settled. `free` is sorted by cell.
    fn join_by_edges(&mut self, refiner: &mut Refiner, free: &[Symbol]) -> UnionFind<u32> {
        let Refiner { edges, partition, steps, .. } = refiner;
        let (mut joined, mut sets) = (UnionFind::new(free.len()), free.len());
        for run in free.chunk_by(|&a, &b| partition.cell_of(a) == partition.cell_of(b)) {
            let own = partition.cell_of(run[0]);
            let joins = self.joins.of(own, edges, partition);
            // Each edge is taken from its earlier cell.
            let live = || joins.iter().filter(|join| join.cell >= own && !join.is_complete());
            if live().next().is_none() {
                continue;
            }
            live().for_each(|join| self.is_live[join.cell as usize] = true);
            for &vertex in run {
                if sets == 1 {
                    break;
                }
                *steps += edges.of(vertex).len() as u64;
                let mut root = joined.find_mut(self.slots[vertex.index()]);
                for edge in edges.of(vertex) {
                    let slot = self.slots[edge.to.index()];
                    if self.is_live[partition.cell_of(edge.to) as usize]
                        && slot != OUTSIDE
                        && joined.find_mut(slot) != root
                    {
                        joined.union(root, slot);
                        (root, sets) = (joined.find_mut(root), sets - 1);
                    }
                }
            }
            live().for_each(|join| self.is_live[join.cell as usize] = false);
        }
        joined
    }
}

/// The facts that are settled, and the others.
fn settle(refiner: &Refiner, facts: &[Fact]) -> (Vec<Fact>, Vec<Fact>) {
    let Refiner { hyperedges, partition, .. } = refiner;
    let mut kinds: FxHashMap<SmallVec<[u32; 4]>, usize> = FxHashMap::default();
    let mut missing: Vec<u64> = Vec::new();
    let mut key = Vec::new();
    let mut kind_of = |&fact: &Fact| {
        key.clear();
        key.push(fact.relation);
        key.extend(hyperedges.tuple(fact).iter().map(|&vertex| partition.cell_of(vertex)));
        let possible = possible_tuples(partition, &key[1..]);
        if possible == 1 {
            return None;
        }
        let kind = kinds.get(key.as_slice()).copied().unwrap_or_else(|| {
            kinds.insert(SmallVec::from_slice(&key), missing.len());
            missing.push(possible);
            missing.len() - 1
        });
        missing[kind] -= 1;
        Some(kind)
    };
    let kinds: Vec<Option<usize>> = facts.iter().map(&mut kind_of).collect();
    let mut is_settled = kinds.into_iter().map(|kind| kind.is_none_or(|kind| missing[kind] == 0));
    facts.iter().partition(|_| is_settled.next() == Some(true))
}

/// How many tuples of distinct vertices have these cells.
fn possible_tuples(partition: &Partition, cells: &[Cell]) -> u64 {
    let choices = |at: usize| {
        partition.size(cells[at]) - cells[..at].iter().filter(|&&cell| cell == cells[at]).count()
    };
    (0..cells.len()).fold(1, |product, at| product.saturating_mul(choices(at) as u64))
}
