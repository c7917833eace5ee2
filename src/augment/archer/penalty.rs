//! The n-gram penalty: how likely a sample is to be wrong, by its runs and paths that training lacks.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bisymbols::repetitions;
use crate::augment::BiSymbol;
use crate::augment::archer::automaton::END;
use crate::augment::archer::reorder::key;
use crate::augment::choice::Score;
use crate::data::tree::{Notation, parents};

/// The risk of a word that is said twice in a row, as in `salt lake city city`.
const REPETITION: f32 = 10.0;
/// The risks of a path of two nodes, and of three, that no training tree has.
const NEW_PATH: [f32; 2] = [2.0, 0.5];

/// A sample is pieces of training rows, and goes wrong where they meet: at trigrams of
/// units that no row has, and paths that no tree has.
#[derive(Default)]
pub(super) struct NGramPenalty {
    bigrams: FxHashMap<[u32; 2], usize>,
    trigrams: FxHashSet<[u32; 3]>,
    paths: FxHashSet<u64>,
}

impl NGramPenalty {
    pub(super) fn new<'a>(
        sequences: &[Vec<u32>],
        notation: &Notation,
        targets: impl Iterator<Item = &'a str>,
    ) -> Self {
        let paths = targets.flat_map(|target| outline(notation, target).1).flatten().collect();
        let mut penalty = Self { paths, ..Self::default() };
        for trigram @ [_, a, b] in sequences.iter().flat_map(|sequence| trigrams(sequence)) {
            penalty.trigrams.insert(trigram);
            *penalty.bigrams.entry([a, b]).or_default() += 1;
        }
        penalty
    }

    /// A new trigram costs more where its bigrams are rare too.
    pub(super) fn risk(&self, sequence: &[u32], row: &[BiSymbol]) -> f32 {
        let seen = |bigram| self.bigrams.get(&bigram).copied().unwrap_or(0);
        let unseen = trigrams(sequence).filter(|trigram| !self.trigrams.contains(trigram));
        let risks = unseen.map(|[a, b, c]| 0.5 + 3.0 / (1 + seen([a, b]).min(seen([b, c]))) as f32);
        risks.sum::<f32>() + REPETITION * repetitions(row) as f32
    }

    /// The score of a target whose sentence has this risk. Its parts are its paths of three nodes.
    pub(super) fn score(&self, notation: &Notation, target: &str, risk: f32) -> Score {
        let (shape, paths) = outline(notation, target);
        let risks = paths.iter().flat_map(|paths| paths.iter().zip(NEW_PATH));
        let of_tree: f32 =
            risks.filter(|(path, _)| !self.paths.contains(path)).map(|it| it.1).sum();
        Score { risk: risk + of_tree, shape, parts: paths.iter().map(|paths| paths[1]).collect() }
    }
}

fn trigrams(sequence: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    sequence.iter().chain([&END]).scan([END; 3], |trigram, &unit| {
        *trigram = [trigram[1], trigram[2], unit];
        Some(*trigram)
    })
}

/// The target without its names, and for each node the paths of two and of three nodes that end there.
pub(super) fn outline(notation: &Notation, target: &str) -> (u64, Vec<[u64; 2]>) {
    let nodes = notation.tree(target).unwrap_or_default();
    let add =
        |hash, at: usize| xxh3_64_with_seed(key(&target[nodes[at].span.clone()]).as_bytes(), hash);
    let parents = parents(nodes.iter().map(|node| node.arity));
    let upwards = |at| std::iter::successors(Some(at), |&at: &usize| Some(parents[at]?.0));
    let paths =
        (0..nodes.len()).map(|at| [2, 3].map(|length| upwards(at).take(length).fold(0, add)));
    ((0..nodes.len()).fold(0, add), paths.collect())
}
