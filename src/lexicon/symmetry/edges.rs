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
    /// The edges between those symbols that stand for one of `size` vertices.
    pub(super) fn between(
        structure: &Structure,
        vertex_of: &[Option<Symbol>],
        size: usize,
    ) -> Self {
        let directions = directions(structure);
        let pairs = |relation: u32| structure.relations()[relation as usize].members.as_chunks().0;
        let ends = |pair: &[Symbol; 2], from: usize| {
            let ends = vertex_of[pair[from].index()].zip(vertex_of[pair[1 - from].index()]);
            ends.filter(|(from, to)| from != to)
        };
        // A counting sort, which takes each vertex's start from the end of the one before.
        let mut starts = vec![0; size + 2];
        for &(relation, from) in &directions {
            let ends = pairs(relation).iter().filter_map(|pair| ends(pair, from));
            ends.for_each(|(from, _)| starts[from.index() + 2] += 1);
        }
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut all = vec![Edge { to: Symbol(0), label: 0 }; starts.pop().unwrap_or(0)];
        for (label, &(relation, from)) in (1..).zip(&directions) {
            for (from, to) in pairs(relation).iter().filter_map(|pair| ends(pair, from)) {
                let next = &mut starts[from.index() + 1];
                all[*next] = Edge { to, label };
                *next += 1;
            }
        }
        let mut edges = Self { starts, all };
        if directions.len() > 1 {
            edges.merge_parallel(directions.len() as Label);
        }
        edges
    }

    /// Gives each set of parallel edges one label, above those in use. Each list is sorted by label.
    fn merge_parallel(&mut self, labels: Label) {
        let Self { starts, all } = self;
        let mut merged: FxHashMap<(Label, Label), Label> = FxHashMap::default();
        // For each vertex, just past the last edge to it that was kept.
        let (mut past, mut kept) = (vec![0; starts.len()], 0);
        for vertex in 0..starts.len() - 1 {
            for at in std::mem::replace(&mut starts[vertex], kept)..starts[vertex + 1] {
                let edge = all[at];
                let past = &mut past[edge.to.index()];
                if *past > starts[vertex] {
                    let (label, new) =
                        (&mut all[*past - 1].label, labels + 1 + merged.len() as Label);
                    *label = *merged.entry((*label, edge.label)).or_insert(new);
                } else {
                    all[kept] = edge;
                    kept += 1;
                    *past = kept;
                }
            }
        }
        starts.last_mut().into_iter().for_each(|end| *end = kept);
        all.truncate(kept);
    }

    pub(super) fn of(&self, vertex: Symbol) -> &[Edge] {
        &self.all[self.starts[vertex.index()]..self.starts[vertex.index() + 1]]
    }

    pub(super) fn have_one_label(&self) -> bool {
        self.all.first().is_none_or(|first| self.all.iter().all(|edge| edge.label == first.label))
    }

    /// Where most pairs between two cells of an equitable partition have one label, exchanges it with
    /// having no edge. That keeps the symmetries, and what is left often falls into components.
    pub(super) fn complement_dense(&mut self, partition: &Partition) {
        let (mut joins, mut dense) = (Joins::new(partition.len()), Vec::new());
        let mut starts = vec![0];
        for cell in 0..partition.cells() {
            if partition.size(cell) > 1 {
                let found = joins.of(cell, self, partition).iter();
                dense.extend(found.filter(|join| 2 * join.labelled > join.possible));
            }
            starts.push(dense.len());
        }
        if dense.is_empty() && (0..partition.cells()).all(|cell| partition.size(cell) > 1) {
            return;
        }
        let mut sparse = Self { starts: vec![0], all: Vec::new() };
        let mut label_of = vec![0; partition.len()];
        for vertex in (0..partition.len() as u32).map(Symbol) {
            let cell = partition.cell_of(vertex) as usize;
            // All of a fixed vertex's joins are complete.
            let edges = if partition.is_fixed(vertex) { &[] } else { self.of(vertex) };
            edges.iter().for_each(|edge| label_of[edge.to.index()] = edge.label);
            for &Join { cell, label: common, .. } in &dense[starts[cell]..starts[cell + 1]] {
                for &to in partition.members(cell).iter().filter(|&&to| to != vertex) {
                    match label_of[to.index()] {
                        0 => sparse.all.push(Edge { to, label: common }),
                        label if label == common => label_of[to.index()] = 0,
                        _ => {}
                    }
                }
            }
            let is_kept = |edge: &&Edge| std::mem::take(&mut label_of[edge.to.index()]) != 0;
            sparse.all.extend(edges.iter().filter(is_kept));
            sparse.starts.push(sparse.all.len());
        }
        *self = sparse;
    }
}

/// Each binary relation with the place, 0 or 1, that it is read from. One will do if it is symmetric.
fn directions(structure: &Structure) -> Vec<(u32, usize)> {
    let mut directions = Vec::new();
    for (index, relation) in (0..).zip(structure.relations()).filter(|(_, it)| it.arity == 2) {
        directions.push((index, 0));
        let mut pairs = relation.members.as_chunks().0.iter();
        let is_symmetric = match structure.matrix(index) {
            Some(matrix) => pairs.all(|&[a, b]| matrix.has(b, a)),
            None => pairs.all(|&[a, b]| structure.holds(index, &[b, a])),
        };
        if !is_symmetric {
            directions.push((index, 1));
        }
    }
    directions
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
