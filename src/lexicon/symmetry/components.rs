//! Taking a coloured structure apart.
//!
//! Call tuples alike if they have one relation and the same cells in the same order. If all the
//! tuples that could be alike are there, every map that respects the cells preserves them. They are
//! *settled*, and tie nothing together. This drops fixed hubs, frees pendant trees, and sees
//! through relations such as "differs from".

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::partition::{Cell, Partition};
use super::refine::Refiner;
use crate::lexicon::{Fact, Symbol};

/// Vertices, with the tuples on them that are not settled.
#[derive(Default)]
pub(super) struct Component {
    pub(super) vertices: SmallVec<[Symbol; 4]>,
    pub(super) facts: SmallVec<[Fact; 2]>,
}

/// What isomorphic components have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// Each cell in order, with how many of its vertices the component has.
    pub(super) cells: SmallVec<[(Cell, u32); 3]>,
    facts: usize,
}

#[derive(Default)]
pub(super) struct Pieces {
    /// The vertices that are alone in their cells.
    pub(super) fixed: Vec<Symbol>,
    pub(super) settled: Vec<Fact>,
    /// The vertices of each are sorted by cell.
    pub(super) components: Vec<Component>,
}

impl Component {
    /// The vertices of these cells, with all their tuples.
    pub(super) fn of_cells(refiner: &Refiner<'_>, cells: &[Cell]) -> Self {
        let Refiner { structure, partition, .. } = refiner;
        let vertices: SmallVec<_> =
            cells.iter().flat_map(|&cell| partition.members(cell)).copied().collect();
        let is_inside =
            |vertex: &&Symbol| cells.binary_search(&partition.cell_of(**vertex)).is_ok();
        let first_facts = |vertex: &Symbol| {
            let vertex = *vertex;
            structure
                .facts_of(vertex)
                .iter()
                .filter(move |&&fact| structure.tuple(fact).iter().find(is_inside) == Some(&vertex))
        };
        Self { facts: vertices.iter().flat_map(first_facts).copied().collect(), vertices }
    }

    fn by_cell<'a>(&'a self, partition: &'a Partition) -> impl Iterator<Item = (Cell, u32)> + 'a {
        let runs = self.vertices.chunk_by(|&a, &b| partition.cell_of(a) == partition.cell_of(b));
        runs.map(|run| (partition.cell_of(run[0]), run.len() as u32))
    }

    pub(super) fn shape(&self, partition: &Partition) -> Shape {
        Shape { cells: self.by_cell(partition).collect(), facts: self.facts.len() }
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
pub(super) struct Splitter {
    /// For each free vertex of the call at hand, its index among them.
    slots: Vec<u32>,
}

impl Splitter {
    pub(super) fn new(size: usize) -> Self {
        Self { slots: vec![0; size] }
    }

    pub(super) fn split(&mut self, refiner: &mut Refiner<'_>, whole: &Component) -> Pieces {
        refiner.steps += (whole.vertices.len() + 4 * whole.facts.len()) as u64;
        let Refiner { structure, partition, .. } = &*refiner;
        let (fixed, mut free): (Vec<Symbol>, Vec<Symbol>) =
            whole.vertices.iter().partition(|&&vertex| partition.is_fixed(vertex));
        if free.is_empty() {
            return Pieces { fixed, settled: whole.facts.to_vec(), components: Vec::new() };
        }
        free.sort_by_cached_key(|&vertex| (partition.cell_of(vertex), vertex));
        (0..).zip(&free).for_each(|(slot, vertex)| self.slots[vertex.index()] = slot);
        let slots_of = |fact: Fact| {
            let slots =
                structure.tuple(fact).iter().map(|vertex| (self.slots[vertex.index()], vertex));
            slots
                .filter(|&(slot, vertex)| free.get(slot as usize) == Some(vertex))
                .map(|(slot, _)| slot)
        };

        let (settled, live) = settle(refiner, &whole.facts);
        let mut joined = petgraph::unionfind::UnionFind::<u32>::new(free.len());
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
        Pieces { fixed, settled, components }
    }
}

/// The facts that are settled, and the others.
fn settle(refiner: &Refiner<'_>, facts: &[Fact]) -> (Vec<Fact>, Vec<Fact>) {
    let Refiner { structure, partition, .. } = refiner;
    let mut kinds: FxHashMap<SmallVec<[u32; 4]>, usize> = FxHashMap::default();
    let mut missing: Vec<u64> = Vec::new();
    let mut key = Vec::new();
    let mut kind_of = |&fact: &Fact| {
        key.clear();
        key.push(fact.relation);
        key.extend(structure.tuple(fact).iter().map(|&vertex| partition.cell_of(vertex)));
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
