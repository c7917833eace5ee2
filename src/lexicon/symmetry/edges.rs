//! The binary relations, as one graph with labelled edges.

use rustc_hash::FxHashMap;

use super::partition::{Cell, Partition};
use crate::lexicon::{Structure, Symbol};

/// Stands for all that holds between two vertices, seen from the first. No label is 0.
pub(super) type Label = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Edge {
    pub(super) to: Symbol,
    pub(super) label: Label,
}

/// Adjacency lists. An edge is listed at both ends, and its label at one end gives that at the other.
pub(super) struct Edges {
    starts: Vec<usize>,
    all: Vec<Edge>,
}

impl Edges {
    /// The edges between `symbols`, which become the vertices in this order.
    pub(super) fn between(
        structure: &Structure,
        symbols: &[Symbol],
        vertex_of: &[Option<Symbol>],
    ) -> Self {
        let binary = structure.relations().iter().filter(|relation| relation.arity == 2);
        let mut edges = Self::with_capacity(binary.map(|relation| relation.members.len()).sum());
        let (mut labels, mut label_of) = (Labels::default(), vec![0; structure.size()]);
        // For each symbol, whether the relation at hand leads to it, from it, or both.
        let mut directions = vec![0u8; structure.size()];
        let (mut neighbours, mut related) = (Vec::new(), Vec::new());
        for &symbol in symbols {
            for facts in structure.facts_of(symbol).chunk_by(|a, b| a.relation == b.relation) {
                if structure.relation(facts[0]).arity != 2 {
                    continue;
                }
                for &fact in facts {
                    let tuple = structure.tuple(fact);
                    let at = usize::from(tuple[0] == symbol);
                    let seen = &mut directions[tuple[at].index()];
                    if *seen == 0 {
                        related.push(tuple[at]);
                    }
                    *seen |= 1 << at;
                }
                for other in related.drain(..) {
                    let label = &mut label_of[other.index()];
                    if *label == 0 {
                        neighbours.push(other);
                    }
                    let directions = std::mem::take(&mut directions[other.index()]);
                    *label = labels.extend((*label, facts[0].relation, directions));
                }
            }
            edges.push(neighbours.drain(..).filter_map(|other| {
                let label = std::mem::take(&mut label_of[other.index()]);
                vertex_of[other.index()].filter(|_| other != symbol).map(|to| Edge { to, label })
            }));
        }
        edges
    }

    fn with_capacity(edges: usize) -> Self {
        Self { starts: vec![0], all: Vec::with_capacity(edges) }
    }

    fn push(&mut self, of_next_vertex: impl Iterator<Item = Edge>) {
        self.all.extend(of_next_vertex);
        self.starts.push(self.all.len());
    }

    pub(super) fn of(&self, vertex: Symbol) -> &[Edge] {
        &self.all[self.starts[vertex.index()]..self.starts[vertex.index() + 1]]
    }

    pub(super) fn have_one_label(&self) -> bool {
        self.all.iter().all(|edge| edge.label == self.all[0].label)
    }

    /// Where most pairs between two cells of an equitable partition have one label, exchanges it with
    /// having no edge. That keeps the symmetries, and what is left often falls into components.
    pub(super) fn complement_dense(&mut self, partition: &Partition) {
        let (mut joins, mut dense) = (Joins::new(partition.len()), Vec::new());
        let mut starts = vec![0];
        for cell in 0..partition.cells() {
            let found = joins.of(cell, self, partition).iter();
            dense.extend(found.filter(|join| 2 * join.labelled > join.possible));
            starts.push(dense.len());
        }
        if dense.is_empty() {
            return;
        }
        let mut sparse = Self::with_capacity(self.all.len());
        let mut label_of = vec![0; partition.len()];
        for vertex in (0..partition.len() as u32).map(Symbol) {
            let cell = partition.cell_of(vertex) as usize;
            self.of(vertex).iter().for_each(|edge| label_of[edge.to.index()] = edge.label);
            for &Join { cell, label: common, .. } in &dense[starts[cell]..starts[cell + 1]] {
                for &to in partition.members(cell).iter().filter(|&&to| to != vertex) {
                    match label_of[to.index()] {
                        0 => sparse.all.push(Edge { to, label: common }),
                        label if label == common => label_of[to.index()] = 0,
                        _ => {}
                    }
                }
            }
            let is_kept = |edge: &Edge| std::mem::take(&mut label_of[edge.to.index()]) != 0;
            sparse.push(self.of(vertex).iter().copied().filter(is_kept));
        }
        *self = sparse;
    }
}

/// A label, with one more relation and the directions in which that holds.
type Extension = (Label, u32, u8);

#[derive(Default)]
struct Labels {
    known: FxHashMap<Extension, Label>,
    /// Most edges are like the one before.
    last: (Extension, Label),
}

impl Labels {
    fn extend(&mut self, extension: Extension) -> Label {
        if self.last.0 != extension {
            let new = self.known.len() as Label + 1;
            self.last = (extension, *self.known.entry(extension).or_insert(new));
        }
        self.last.1
    }
}

/// The edges that each vertex of one cell has to another cell, in an equitable partition.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub(super) cell: Cell,
    pub(super) edges: u32,
    /// The label of most of them, if there is one, and how many have it.
    label: Label,
    labelled: u32,
    possible: u32,
}

impl Join {
    /// Whether all pairs are alike, so that the edges tell nothing that the cells do not.
    pub(super) fn is_complete(&self) -> bool {
        self.labelled == self.possible
    }
}

/// Scratch space for finding joins.
pub(super) struct Joins {
    found: Vec<Join>,
    /// For each cell in `found`, its index there.
    slots: Vec<u32>,
}

impl Joins {
    pub(super) fn new(size: usize) -> Self {
        Self { found: Vec::new(), slots: vec![0; size] }
    }

    pub(super) fn of(&mut self, own: Cell, edges: &Edges, partition: &Partition) -> &[Join] {
        let Self { found, slots } = self;
        let edges = edges.of(partition.members(own)[0]);
        found.clear();
        // Boyer and Moore's majority vote, in which `labelled` is the lead.
        for &Edge { to, label } in edges {
            let cell = partition.cell_of(to);
            match found.get_mut(slots[cell as usize] as usize).filter(|join| join.cell == cell) {
                Some(join) if join.label == label => join.labelled += 1,
                Some(join) if join.labelled > 0 => join.labelled -= 1,
                Some(join) => (join.label, join.labelled) = (label, 1),
                None => {
                    slots[cell as usize] = found.len() as u32;
                    let possible = partition.size(cell) as u32 - u32::from(cell == own);
                    found.push(Join { cell, edges: 0, label, labelled: 1, possible });
                }
            }
        }
        found.iter_mut().for_each(|join| join.labelled = 0);
        for edge in edges {
            let join = &mut found[slots[partition.cell_of(edge.to) as usize] as usize];
            join.edges += 1;
            join.labelled += u32::from(edge.label == join.label);
        }
        found
    }
}
