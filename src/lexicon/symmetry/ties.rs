//! What holds between the pieces of a graph, and within none of them.
//!
//! Each edge and hyperedge is a tie at one node of the tree, which is where an isomorphism is checked on it.

use super::components::Pieces;
use super::edges::{Edge, Edges};
use crate::lexicon::{Fact, Symbol};

#[derive(Debug, Default)]
pub(super) struct Ties {
    /// Each vertex that edges are listed from, and how many. An edge is listed once.
    sources: Vec<(Symbol, u32)>,
    edges: Vec<Edge>,
    pub(super) facts: Vec<Fact>,
}

impl Ties {
    /// Takes no time for the largest piece's edges. `is_earlier` is scratch space, and all false.
    pub(super) fn between(pieces: &mut Pieces, edges: &Edges, is_earlier: &mut [bool]) -> Self {
        let mut ties = Self { facts: std::mem::take(&mut pieces.settled), ..Self::default() };
        let components = pieces.components.iter().map(|component| component.vertices.as_slice());
        let mut all: Vec<&[Symbol]> = pieces.fixed.chunks(1).chain(components).collect();
        if let Some(largest) = (0..all.len()).max_by_key(|&piece| all[piece].len()) {
            all.swap(0, largest);
        }
        for (nth, &piece) in all.iter().enumerate() {
            if nth > 0 {
                piece.iter().for_each(|&vertex| ties.add(vertex, edges.of(vertex), is_earlier));
            }
            piece.iter().for_each(|vertex| is_earlier[vertex.index()] = true);
        }
        all.into_iter().flatten().for_each(|vertex| is_earlier[vertex.index()] = false);
        ties
    }

    fn add(&mut self, source: Symbol, edges: &[Edge], is_earlier: &[bool]) {
        let before = self.edges.len();
        // Those that are no ties are written over, since a branch could not be predicted.
        self.edges.extend_from_slice(edges);
        let (added, mut count) = (&mut self.edges[before..], 0);
        for &edge in edges {
            added[count] = edge;
            count += usize::from(is_earlier[edge.to.index()]);
        }
        self.edges.truncate(before + count);
        if self.edges.len() > before {
            self.sources.push((source, (self.edges.len() - before) as u32));
        }
    }

    pub(super) fn len(&self) -> usize {
        self.edges.len() + self.facts.len()
    }

    /// The edges, by the vertex that they are listed from.
    pub(super) fn edges(&self) -> impl Iterator<Item = (Symbol, &[Edge])> {
        self.sources.iter().scan(self.edges.as_slice(), |rest, &(from, count)| {
            Some((from, rest.split_off(..count as usize)?))
        })
    }
}
