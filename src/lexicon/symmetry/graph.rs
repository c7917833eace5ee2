//! The coloured hypergraph that is searched: a structure with the same symmetries and fewer tuples.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::edges::Edges;
use crate::lexicon::{Relation, Structure, Symbol};

pub(super) struct Graph {
    pub(super) edges: Edges,
    /// What longer relations hold. Every tuple has two members or more, all different.
    pub(super) hyperedges: Structure,
    pub(super) colours: Colours,
}

/// A colour for each vertex, which says what marks it has been given.
#[derive(Clone)]
pub(super) struct Colours {
    pub(super) of: Vec<u32>,
    count: u32,
}

impl Colours {
    /// Splits the colours by a mark on some vertices, each of which is given once.
    pub(super) fn mark(&mut self, marks: impl IntoIterator<Item = (Symbol, usize)>) {
        let mut marked: FxHashMap<(u32, usize), u32> = FxHashMap::default();
        for (vertex, mark) in marks {
            let colour = &mut self.of[vertex.index()];
            *colour = *marked.entry((*colour, mark)).or_insert_with(|| {
                self.count += 1;
                self.count
            });
        }
    }
}

impl Graph {
    /// One vertex for each class of twins. The classes are numbered from 0, with no gaps.
    pub(super) fn quotient(structure: &Structure, class_of: &[u32]) -> Self {
        let size = class_of.iter().max().map_or(0, |&last| last as usize + 1);
        let mut is_new = vec![true; size];
        let first_members = class_of
            .iter()
            .map(|&class| std::mem::take(&mut is_new[class as usize]).then_some(Symbol(class)));
        let vertex_of: Vec<Option<Symbol>> = first_members.collect();
        let mut colours = Colours { of: vec![0; size], count: 0 };
        let mut hyperedges = Vec::new();
        for relation in structure.relations() {
            let constant = relation.tuples().filter(|tuple| is_constant(tuple));
            colours.mark(constant.filter_map(|tuple| Some((vertex_of[tuple[0].index()]?, 0))));
            if relation.arity > 2 {
                hyperedges.extend(by_pattern(relation, &vertex_of));
            }
        }
        Self {
            edges: Edges::between(structure, &vertex_of, size),
            hyperedges: Structure::new(size, hyperedges),
            colours,
        }
    }
}

/// Such a tuple says something of one symbol, as a type does.
fn is_constant(tuple: &[Symbol]) -> bool {
    tuple.first() == tuple.last() && tuple.iter().all(|&symbol| symbol == tuple[0])
}

type Pattern = SmallVec<[u8; 8]>;

/// Tuples without their repeats, by the pattern of those: r(a, b, a) is (a, b) under 0 1 0.
fn by_pattern(relation: &Relation, vertex_of: &[Option<Symbol>]) -> impl Iterator<Item = Relation> {
    let mut parts = IndexMap::<Pattern, Relation, rustc_hash::FxBuildHasher>::default();
    let (mut pattern, mut distinct) = (Pattern::new(), Vec::new());
    'tuples: for tuple in relation.tuples().filter(|tuple| !is_constant(tuple)) {
        pattern.clear();
        distinct.clear();
        for symbol in tuple {
            let Some(vertex) = vertex_of[symbol.index()] else { continue 'tuples };
            let at = distinct.iter().position(|&seen| seen == vertex).unwrap_or(distinct.len());
            distinct.extend((at == distinct.len()).then_some(vertex));
            pattern.push(at as u8);
        }
        match parts.get_mut(&pattern) {
            Some(part) => part.members.extend(&distinct),
            None => {
                let (arity, members) = (distinct.len(), distinct.clone());
                parts.insert(pattern.clone(), Relation { name: String::new(), arity, members });
            }
        }
    }
    parts.into_values()
}
