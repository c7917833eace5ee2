//! What a sample adds, and how likely it is to be wrong.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bisymbols::stutters;
use crate::augment::BiSymbol;
use crate::augment::archer::automaton::END;
use crate::augment::archer::reorder::key;
use crate::augment::choice::Merit;
use crate::data::tree::{Notation, parents};

/// The risk of a word that is said twice in a row, as in `salt lake city city`.
const STUTTER: f32 = 10.0;
/// The risks of a path of two nodes, and of three, that no training tree has.
const NEW_PATH: [f32; 2] = [2.0, 0.5];

/// A sample is pieces of training rows, and goes wrong at the *seams* between them: runs of three
/// units that no row has, and paths that no tree has.
#[derive(Default)]
pub(super) struct Seams {
    pairs: FxHashMap<[u32; 2], usize>,
    triples: FxHashSet<[u32; 3]>,
    paths: FxHashSet<u64>,
}

impl Seams {
    pub(super) fn new<'a>(
        sequences: &[Vec<u32>],
        notation: &Notation,
        targets: impl Iterator<Item = &'a str>,
    ) -> Self {
        let paths = targets.flat_map(|target| outline(notation, target).1).flatten().collect();
        let mut seams = Self { paths, ..Self::default() };
        for triple @ [_, a, b] in sequences.iter().flat_map(|sequence| triples(sequence)) {
            seams.triples.insert(triple);
            *seams.pairs.entry([a, b]).or_default() += 1;
        }
        seams
    }

    /// A seam is weaker where its pairs are rare too.
    pub(super) fn risk(&self, sequence: &[u32], row: &[BiSymbol]) -> f32 {
        let seen = |pair| self.pairs.get(&pair).copied().unwrap_or(0);
        let seams = triples(sequence).filter(|triple| !self.triples.contains(triple));
        let risks = seams.map(|[a, b, c]| 0.5 + 3.0 / (1 + seen([a, b]).min(seen([b, c]))) as f32);
        risks.sum::<f32>() + STUTTER * stutters(row) as f32
    }

    /// The merit of a target whose sentence has this risk. Its parts are its paths of three nodes.
    pub(super) fn merit(&self, notation: &Notation, target: &str, risk: f32) -> Merit {
        let (shape, paths) = outline(notation, target);
        let risks = paths.iter().flat_map(|paths| paths.iter().zip(NEW_PATH));
        let of_tree: f32 =
            risks.filter(|(path, _)| !self.paths.contains(path)).map(|it| it.1).sum();
        Merit { risk: risk + of_tree, shape, parts: paths.iter().map(|paths| paths[1]).collect() }
    }
}

fn triples(sequence: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    sequence.iter().chain([&END]).scan([END; 3], |triple, &unit| {
        *triple = [triple[1], triple[2], unit];
        Some(*triple)
    })
}

/// The target without its names, and for each node the paths of two and of three nodes that end there.
fn outline(notation: &Notation, target: &str) -> (u64, Vec<[u64; 2]>) {
    let nodes = notation.tree(target).unwrap_or_default();
    let add =
        |hash, at: usize| xxh3_64_with_seed(key(&target[nodes[at].span.clone()]).as_bytes(), hash);
    let parents = parents(nodes.iter().map(|node| node.arity));
    let upwards = |at| std::iter::successors(Some(at), |&at: &usize| Some(parents[at]?.0));
    let paths =
        (0..nodes.len()).map(|at| [2, 3].map(|length| upwards(at).take(length).fold(0, add)));
    ((0..nodes.len()).fold(0, add), paths.collect())
}
