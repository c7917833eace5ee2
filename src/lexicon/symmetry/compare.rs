//! Finding an isomorphism from a part whose tree is known to the part that now has its cells.
//!
//! A failure rests only on what isomorphisms preserve, and a success is checked tuple by tuple.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::components::{Component, Shape};
use super::edges::{Edge, Edges, Label};
use super::search::Search;
use super::ties::Ties;
use super::trace::{Deviation, Trace};
use super::tree::{Branch, Family, Product, Tree};
use crate::lexicon::{Fact, Structure, Symbol};

/// The isomorphism under construction, which is the identity elsewhere.
pub(super) struct Correspondence {
    images: Vec<Symbol>,
    changed: Vec<Symbol>,
    /// For each vertex, some edge that leads to it: from where, and with what label.
    reached: Vec<(Symbol, Label)>,
}

impl Correspondence {
    pub(super) fn identity(size: usize) -> Self {
        Self {
            images: (0..size as u32).map(Symbol).collect(),
            changed: Vec::new(),
            reached: vec![(Symbol(0), 0); size],
        }
    }

    fn set(&mut self, from: Symbol, to: Symbol) {
        let image = &mut self.images[from.index()];
        if *image == from && to != from {
            self.changed.push(from);
        }
        *image = to;
    }

    pub(super) fn reset(&mut self) {
        self.changed.drain(..).for_each(|vertex| self.images[vertex.index()] = vertex);
    }

    /// Resets, and gives the pairs that would bring it back.
    fn suspend(&mut self) -> Vec<(Symbol, Symbol)> {
        let pairs = self.changed.iter().map(|&from| (from, self.images[from.index()])).collect();
        self.reset();
        pairs
    }

    fn preserves_edges(&mut self, from: Symbol, ties: &[Edge], edges: &Edges) -> bool {
        let (images, reached) = (self.images.as_slice(), self.reached.as_mut_slice());
        let source = images[from.index()];
        if source == from && ties.iter().all(|tie| images[tie.to.index()] == tie.to) {
            return true;
        }
        edges.of(source).iter().for_each(|edge| reached[edge.to.index()] = (source, edge.label));
        ties.iter().all(|tie| reached[images[tie.to.index()].index()] == (source, tie.label))
    }

    fn preserves(&self, fact: Fact, hyperedges: &Structure) -> bool {
        let tuple = hyperedges.tuple(fact);
        let image: SmallVec<[Symbol; 4]> =
            tuple.iter().map(|vertex| self.images[vertex.index()]).collect();
        *image == *tuple || hyperedges.holds(fact.relation, &image)
    }
}

impl Search {
    /// On success, adds the image of each of the tree's positions to `out`.
    pub(super) fn matches(&mut self, tree: &Tree, out: &mut Vec<Symbol>) -> bool {
        match tree {
            Tree::Product(product) => self.matches_product(product, out),
            Tree::Branch(branch) => self.matches_branch(branch, out),
        }
    }

    fn matches_product(&mut self, product: &Product, out: &mut Vec<Symbol>) -> bool {
        if self.gives_up() {
            return false;
        }
        let start = out.len();
        self.refiner.steps += product.fixed.len() as u64;
        for &(vertex, cell) in &product.fixed {
            let image = self.refiner.partition.members(cell)[0];
            self.correspondence.set(vertex, image);
            out.push(image);
        }
        let found = match product.shared_cells.is_empty() {
            true => self.matches_in_place(&product.families, out),
            false => self.matches_components(product, out),
        } && self.preserves(&product.ties);
        if !found {
            out.truncate(start);
        }
        found
    }

    fn preserves(&mut self, ties: &Ties) -> bool {
        let Self { refiner, correspondence, .. } = self;
        refiner.steps += ties.len() as u64;
        ties.edges().all(|(from, ties)| correspondence.preserves_edges(from, ties, &refiner.edges))
            && ties.facts.iter().all(|&fact| correspondence.preserves(fact, &refiner.hyperedges))
    }

    /// Matches families that their cells tell apart.
    fn matches_in_place(&mut self, families: &[Family], out: &mut Vec<Symbol>) -> bool {
        self.in_turn(families, out, |search, family, images| search.matches(&family.tree, images))
    }

    fn matches_components(&mut self, product: &Product, out: &mut Vec<Symbol>) -> bool {
        let whole = Component::of_cells(&self.refiner, &product.shared_cells);
        let mut unmatched: FxHashMap<Shape, Vec<Component>> = FxHashMap::default();
        for component in self.decomposer.split(&mut self.refiner, &whole).components {
            unmatched.entry(component.shape(&self.refiner)).or_default().push(component);
        }
        // Isomorphism is an equivalence, so each family may take the first copies that it finds.
        self.in_turn(&product.families, out, |search, family, images| {
            let wanted = images.len() + family.layout.len();
            if let Some(alike) = unmatched.get_mut(&family.shape) {
                alike.retain(|component| {
                    !(images.len() < wanted && search.matches_copy(family, component, images))
                });
            }
            images.len() == wanted
        })
    }

    fn matches_copy(
        &mut self,
        family: &Family,
        component: &Component,
        out: &mut Vec<Symbol>,
    ) -> bool {
        let mark = self.refiner.partition.mark();
        component.isolate(&family.shape, &mut self.refiner.partition);
        let found = self.matches(&family.tree, out);
        self.refiner.partition.undo(mark);
        found
    }

    /// Finds the images of each family, the smallest first, because that one fails soonest.
    fn in_turn(
        &mut self,
        families: &[Family],
        out: &mut Vec<Symbol>,
        mut find: impl FnMut(&mut Self, &Family, &mut Vec<Symbol>) -> bool,
    ) -> bool {
        let mut order: SmallVec<[(&Family, usize); 4]> = SmallVec::new();
        for family in families {
            order.push((family, out.len()));
            out.extend(&family.layout);
        }
        order.sort_by_key(|(family, _)| family.size);
        let mut images = Vec::new();
        order.into_iter().all(|(family, start)| {
            images.clear();
            let found = find(self, family, &mut images);
            if found {
                self.refiner.steps += images.len() as u64;
                family
                    .layout
                    .iter()
                    .zip(&images)
                    .for_each(|(&from, &to)| self.correspondence.set(from, to));
                out[start..start + images.len()].copy_from_slice(&images);
            }
            found
        })
    }

    /// Whether `vertex` can stand in the place of a base that has this trace and this stabiliser.
    pub(super) fn stands_in(
        &mut self,
        vertex: Symbol,
        (trace, stabiliser): (&Trace, &Product),
        out: &mut Vec<Symbol>,
    ) -> Result<(), Deviation> {
        let mark = self.refiner.partition.mark();
        let outcome = self.refiner.individualise_like(vertex, trace).and_then(|()| {
            self.matches_product(stabiliser, out).then_some(()).ok_or(Deviation::DEEPER)
        });
        self.refiner.partition.undo(mark);
        outcome
    }

    fn matches_branch(&mut self, branch: &Branch, out: &mut Vec<Symbol>) -> bool {
        let partition = &self.refiner.partition;
        // Leaving the base where it is gives generators that move little.
        let mut vertex = match partition.cell_of(branch.base) == branch.target {
            true => branch.base,
            false => partition.members(branch.target)[0],
        };
        let (started, mut others, mut is_pruned) = (self.refiner.steps, None, false);
        for tried in 1.. {
            match self.stands_in(vertex, (&branch.trace, &branch.stabiliser), out) {
                Ok(()) => return true,
                // An isomorphism would give this vertex a counterpart that fails in the same way.
                Err(deviation) if branch.deviations.binary_search(&deviation).is_err() => break,
                Err(_) if self.gives_up() => break,
                Err(_) => {}
            }
            let others = others.get_or_insert_with(|| self.others(branch, vertex));
            // Find this side's own group once that is likely to cost less than going on, and than
            // the failures so far.
            let spent = self.refiner.steps - started;
            let to_come = (spent / tried).saturating_mul(others.len() as u64);
            if !is_pruned && others.len() > 1 && spent.min(to_come) > branch.cost {
                (*others, is_pruned) = (self.one_from_each_orbit(branch, vertex), true);
            }
            let Some(next) = others.pop() else { break };
            vertex = next;
        }
        false
    }

    /// Enough of the target's other vertices: if there is an isomorphism, a whole orbit gives one.
    fn others(&mut self, branch: &Branch, failed: Symbol) -> Vec<Symbol> {
        let all = self.refiner.partition.members(branch.target);
        self.refiner.steps += all.len() as u64;
        let others = all.iter().copied().filter(|&vertex| vertex != failed);
        others.take(all.len() - branch.orbit_size).collect()
    }

    /// A candidate from each of this side's orbits that is as large as the base's, but for that of `failed`.
    fn one_from_each_orbit(&mut self, branch: &Branch, failed: Symbol) -> Vec<Symbol> {
        let whole = Component::of_cells(&self.refiner, &branch.cells);
        let pieces = self.decomposer.split(&mut self.refiner, &whole);
        let [component] = &pieces.components[..] else { return Vec::new() };
        let (suspended, mut layout) = (self.correspondence.suspend(), Vec::new());
        let orbits = self.branch(component, &mut layout).orbits;
        suspended.into_iter().for_each(|(from, to)| self.correspondence.set(from, to));

        let in_target = orbits
            .into_iter()
            .zip(layout)
            .filter(|&(_, vertex)| self.refiner.partition.cell_of(vertex) == branch.target);
        let mut members: Vec<(u32, Symbol)> = in_target.collect();
        members.sort_unstable();
        let orbits =
            members.chunk_by(|a, b| a.0 == b.0).filter(|orbit| orbit.len() == branch.orbit_size);
        orbits
            .filter(|orbit| orbit.iter().all(|&(_, vertex)| vertex != failed))
            .map(|orbit| orbit[0].1)
            .collect()
    }
}
