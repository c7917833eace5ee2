//! Finding the group: take the structure apart where that is possible, and otherwise fix a vertex,
//! find its stabiliser, and see which other vertices could have stood in its place.

use std::sync::OnceLock;

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::compare::Correspondence;
use super::components::{Component, Decomposer, Pieces, Shape};
use super::graph::Graph;
use super::partition::Cell;
use super::refine::Refiner;
use super::target::target_cell;
use super::ties::Ties;
use super::tree::{Branch, Family, Permutation, Product, Tree};
use crate::lexicon::Symbol;

/// Branches within branches. To pass this, a structure needs millions of tuples.
const MOST_DEPTH: usize = 1500;
const STACK_BYTES: usize = 64 << 20;

#[derive(Debug)]
pub(super) struct Found {
    pub(super) product: Product,
    /// The vertex at each position.
    pub(super) layout: Vec<Symbol>,
    /// If not, the product is a subgroup.
    pub(super) is_complete: bool,
}

/// The automorphisms of a graph that respect the colours.
pub(super) fn search(graph: Graph, budget: u64) -> Found {
    let mut refiner = Refiner::new(graph);
    refiner.complement_dense();
    let size = refiner.partition.len();
    let whole = Component {
        vertices: (0..size as u32).map(Symbol).collect(),
        facts: refiner.hyperedges.facts().collect(),
    };
    let mut search = Search {
        refiner,
        decomposer: Decomposer::new(size),
        correspondence: Correspondence::identity(size),
        positions: vec![0; size],
        is_earlier: vec![false; size],
        budget,
        depth: 0,
        gave_up: false,
    };
    let mut layout = Vec::with_capacity(size);
    let mut run = || search.product(&whole, &mut layout);
    let on_large_stack = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let outcome = thread.spawn_scoped(scope, &mut run).ok()?.join();
        Some(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let product = on_large_stack.unwrap_or_else(run);
    Found { product, layout, is_complete: !search.gave_up }
}

pub(super) struct Search {
    pub(super) refiner: Refiner,
    pub(super) decomposer: Decomposer,
    pub(super) correspondence: Correspondence,
    /// Scratch space: the position of each vertex in the branch at hand.
    positions: Vec<u32>,
    /// Scratch space for [`Ties::between`].
    is_earlier: Vec<bool>,
    budget: u64,
    depth: usize,
    gave_up: bool,
}

impl Search {
    /// Once this holds, comparisons fail and parts count as rigid, which leaves a subgroup.
    pub(super) fn gives_up(&mut self) -> bool {
        crate::interrupt::poll();
        self.gave_up |= self.refiner.steps > self.budget || self.depth > MOST_DEPTH;
        self.gave_up
    }

    /// The group of `whole`, which has its cells to itself. Adds its vertices to `layout`.
    fn product(&mut self, whole: &Component, layout: &mut Vec<Symbol>) -> Product {
        let mut pieces = self.decomposer.split(&mut self.refiner, whole);
        let ties = Ties::between(&mut pieces, &self.refiner.edges, &mut self.is_earlier);
        let Pieces { fixed, components, .. } = pieces;
        let partition = &self.refiner.partition;
        let mut by_shape: IndexMap<Shape, Vec<Component>, FxBuildHasher> = IndexMap::default();
        for component in components {
            by_shape.entry(component.shape(&self.refiner)).or_default().push(component);
        }
        let mut shared_cells: Vec<Cell> = Vec::new();
        if !by_shape.keys().all(|shape| shape.is_isolated(partition)) {
            shared_cells
                .extend(by_shape.keys().flat_map(|shape| &shape.cells).map(|&(cell, _)| cell));
            shared_cells.sort_unstable();
            shared_cells.dedup();
        }
        layout.extend(&fixed);
        let fixed = fixed.into_iter().map(|vertex| (vertex, partition.cell_of(vertex))).collect();

        let mut families = Vec::new();
        for (shape, alike) in by_shape {
            families.extend(self.families(&shape, &alike));
        }
        families.iter().for_each(|family| layout.extend(&family.layout));
        Product { fixed, families, ties, shared_cells }
    }

    /// Sorts components of one shape into isomorphic ones.
    fn families(&mut self, shape: &Shape, alike: &[Component]) -> Vec<Family> {
        // Past these, trying each family in turn would take quadratic time.
        const TRIED_BLINDLY: usize = 3;
        let mut families: Vec<Family> = Vec::new();
        let mut by_invariant: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for component in alike {
            let mark = self.refiner.partition.mark();
            component.isolate(shape, &mut self.refiner.partition);
            if !families.iter_mut().take(TRIED_BLINDLY).any(|family| self.add_if_copy(family)) {
                let peers = (families.len() >= TRIED_BLINDLY)
                    .then(|| by_invariant.entry(self.invariant(component)).or_default());
                if !peers.as_ref().is_some_and(|peers| {
                    peers.iter().any(|&peer| self.add_if_copy(&mut families[peer]))
                }) {
                    peers.into_iter().for_each(|peers| peers.push(families.len()));
                    let mut layout = Vec::with_capacity(component.vertices.len());
                    let tree = match self.refiner.partition.mark() == mark {
                        true => self.connected(component, &mut layout),
                        false => Tree::Product(self.product(component, &mut layout)),
                    };
                    families.push(Family {
                        tree,
                        shape: shape.clone(),
                        size: layout.len() as u32,
                        layout,
                    });
                }
            }
            self.refiner.partition.undo(mark);
        }
        families
    }

    /// Adds the component that was just isolated to the family, if it is a copy.
    fn add_if_copy(&mut self, family: &mut Family) -> bool {
        let is_copy = self.matches(&family.tree, &mut family.layout);
        self.correspondence.reset();
        is_copy
    }

    /// A hash that isomorphic components share, which sees one step further than refinement.
    fn invariant(&mut self, component: &Component) -> u64 {
        let (target, mark) = (self.target_cell(component), self.refiner.partition.mark());
        let mut sum = 0u64;
        for vertex in self.refiner.partition.members(target).to_vec() {
            if !self.gives_up() {
                sum = sum.wrapping_add(self.refiner.individualise(vertex).hash());
                self.refiner.partition.undo(mark);
            }
        }
        sum
    }

    fn connected(&mut self, component: &Component, layout: &mut Vec<Symbol>) -> Tree {
        if self.gives_up() {
            layout.extend_from_slice(&component.vertices);
            let fixed = component
                .vertices
                .iter()
                .map(|&vertex| (vertex, self.refiner.partition.cell_of(vertex)));
            return Tree::Product(Product { fixed: fixed.collect(), ..Product::default() });
        }
        Tree::Branch(Box::new(self.branch(component, layout)))
    }

    /// The group of a component that has its cells to itself. `layout` starts empty.
    pub(super) fn branch(&mut self, component: &Component, layout: &mut Vec<Symbol>) -> Branch {
        let (started, mark) = (self.refiner.steps, self.refiner.partition.mark());
        let target = self.target_cell(component);
        let mut candidates = self.refiner.partition.members(target).to_vec();
        candidates.sort_unstable();
        let base = candidates[0];
        let mut trace = self.refiner.individualise(base);
        self.depth += 1;
        let stabiliser = self.product(component, layout);
        self.refiner.partition.undo(mark);

        let mut orbits = Orbits::of(&stabiliser);
        self.place(layout);
        let candidates: Vec<(Symbol, u32)> =
            candidates.into_iter().map(|vertex| (vertex, self.positions[vertex.index()])).collect();
        let base_position = candidates[0].1;
        let (mut generators, mut deviations, mut images) = (Vec::new(), Vec::new(), Vec::new());
        for &(vertex, position) in &candidates {
            if orbits.is_decided(position, base_position) || self.gives_up() {
                continue;
            }
            images.clear();
            let outcome = self.stands_in(vertex, (&trace, &stabiliser), &mut images);
            self.correspondence.reset();
            if let Err(deviation) = outcome {
                deviations.push(deviation);
                orbits.refute(position);
                continue;
            }
            self.place(layout);
            let moves = (0..).zip(images.iter().map(|vertex| self.positions[vertex.index()]));
            let generator: Permutation = moves.filter(|(from, to)| from != to).collect();
            generator.iter().for_each(|&(from, to)| orbits.join(from, to));
            generators.push(generator);
        }
        deviations.sort_unstable();
        // Where nothing failed, a comparison is likely to succeed, and has only one vertex to try.
        if deviations.is_empty() {
            trace.keep_splits();
        }
        self.depth -= 1;

        let orbits = orbits.joined.into_labeling();
        let mut cells: Vec<Cell> = component
            .vertices
            .iter()
            .map(|&vertex| self.refiner.partition.cell_of(vertex))
            .collect();
        cells.dedup();
        Branch {
            base,
            base_position,
            target,
            cells,
            trace,
            deviations,
            stabiliser,
            generators,
            orbit_size: orbits
                .iter()
                .filter(|&&orbit| orbit == orbits[base_position as usize])
                .count(),
            orbits,
            cost: self.refiner.steps - started,
            transversal: OnceLock::new(),
        }
    }

    fn place(&mut self, layout: &[Symbol]) {
        (0..).zip(layout).for_each(|(position, vertex)| self.positions[vertex.index()] = position);
    }

    fn target_cell(&mut self, component: &Component) -> Cell {
        target_cell(component, &mut self.refiner, &mut self.decomposer.joins)
    }
}

/// The orbits known so far, and which of them the base is known not to be in.
struct Orbits {
    joined: UnionFind<u32>,
    refuted: Vec<bool>,
}

impl Orbits {
    fn of(stabiliser: &Product) -> Self {
        let mut labels = Vec::new();
        stabiliser.orbits(&mut labels);
        let mut joined = UnionFind::new(labels.len());
        (0..).zip(&labels).for_each(|(position, &label)| _ = joined.union(label, position));
        Self { joined, refuted: vec![false; labels.len()] }
    }

    fn is_refuted(&mut self, position: u32) -> bool {
        self.refuted[self.joined.find_mut(position) as usize]
    }

    fn is_decided(&mut self, position: u32, base: u32) -> bool {
        self.is_refuted(position) || self.joined.equiv(position, base)
    }

    fn refute(&mut self, position: u32) {
        self.refuted[self.joined.find_mut(position) as usize] = true;
    }

    fn join(&mut self, a: u32, b: u32) {
        let refuted = self.is_refuted(a) || self.is_refuted(b);
        if self.joined.union(a, b) && refuted {
            self.refute(a);
        }
    }
}
