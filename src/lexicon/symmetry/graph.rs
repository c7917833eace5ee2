//! The coloured hypergraph that is searched: a structure with the same symmetries and fewer tuples.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::lexicon::{Relation, Structure, Symbol};

pub(super) struct Graph {
    /// Every tuple has two members or more, all different.
    pub(super) structure: Structure,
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
        let size = class_of.iter().max().map_or(0, |&last| last + 1);
        let mut is_new = vec![true; size as usize];
        let first_members = class_of
            .iter()
            .map(|&class| std::mem::take(&mut is_new[class as usize]).then_some(Symbol(class)));
        let vertex_of: Vec<Option<Symbol>> = first_members.collect();
        let mut colours = Colours { of: vec![0; size as usize], count: 0 };
        let mut relations = Vec::new();
        for (pattern, mut members) in
            structure.relations().iter().flat_map(|relation| by_pattern(relation, &vertex_of))
        {
            let arity = pattern.iter().max().map_or(1, |&last| usize::from(last) + 1);
            match arity {
                1 => colours.mark(members.drain(..).map(|vertex| (vertex, 0))),
                2 => complement_if_dense(&mut members, &mut colours),
                _ => {}
            }
            relations.extend((!members.is_empty()).then(|| Relation {
                name: String::new(),
                arity,
                members,
            }));
        }
        Self { structure: Structure::new(size as usize, relations), colours }
    }
}

type Pattern = SmallVec<[u8; 8]>;

/// Tuples without their repeats, by the pattern of those: r(a, b, a) is (a, b) under 0 1 0.
fn by_pattern(
    relation: &Relation,
    vertex_of: &[Option<Symbol>],
) -> IndexMap<Pattern, Vec<Symbol>, rustc_hash::FxBuildHasher> {
    let mut parts = IndexMap::<Pattern, Vec<Symbol>, _>::default();
    let (mut pattern, mut distinct) = (Pattern::new(), Vec::new());
    'tuples: for tuple in relation.tuples() {
        pattern.clear();
        distinct.clear();
        for symbol in tuple {
            let Some(vertex) = vertex_of[symbol.index()] else { continue 'tuples };
            let at = distinct.iter().position(|&seen| seen == vertex).unwrap_or(distinct.len());
            distinct.extend((at == distinct.len()).then_some(vertex));
            pattern.push(at as u8);
        }
        match parts.get_mut(&pattern) {
            Some(members) => members.extend(&distinct),
            None => _ = parts.insert(pattern.clone(), distinct.clone()),
        }
    }
    parts
}

/// The pairs that a dense relation lacks say as much as it does, and often fall into components.
fn complement_if_dense(members: &mut Vec<Symbol>, colours: &mut Colours) {
    let pairs = members.len() / 2;
    let side = |at: usize| {
        let mut vertices: Vec<Symbol> = members.iter().skip(at).step_by(2).copied().collect();
        vertices.sort_unstable();
        vertices.dedup();
        vertices
    };
    let (firsts, seconds) = (side(0), side(1));
    if 2 * pairs <= firsts.len().saturating_mul(seconds.len()) {
        return;
    }
    let present: FxHashSet<&[Symbol]> = members.chunks(2).collect();
    let all = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| [a, b]));
    *members =
        all.filter(|pair| pair[0] != pair[1] && !present.contains(&pair[..])).flatten().collect();
    for side in [firsts, seconds] {
        colours.mark(side.into_iter().map(|vertex| (vertex, 0)));
    }
}
