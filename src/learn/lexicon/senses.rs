//! Telling a word's senses apart by the head of its meaning: `state(ohio)` or `river(ohio)`.
//!
//! Heads that take the same words (`from`, `to`) are roles of one *kind* of thing. Heads that take
//! different words are different kinds, and a word has one sense in each kind that it is seen in.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::bitext::Unit;
use super::uses::{Head, Use};
use crate::learn::thresholds::lexicon::{
    HEAD_OVERLAP, MOST_HEADS, SHARED_WORDS, USES_TO_COMPARE_HEADS,
};

pub(super) struct Kinds {
    kind_of: FxHashMap<Head, usize>,
    heads: Vec<Vec<Head>>,
    senses: BTreeSet<(Unit, usize)>,
}

impl Kinds {
    pub(super) fn of(uses: &[Use]) -> Self {
        let mut counts: FxHashMap<(Unit, Head), usize> = FxHashMap::default();
        for word_use in uses {
            word_use
                .heads
                .iter()
                .for_each(|&head| *counts.entry((word_use.word, head)).or_default() += 1);
        }
        let counts: Vec<((Unit, Head), usize)> = BTreeMap::from_iter(counts).into_iter().collect();
        let all_heads: Vec<Head> =
            BTreeSet::from_iter(counts.iter().map(|&((_, head), _)| head)).into_iter().collect();
        let index = |head: Head| all_heads.partition_point(|&other| other < head);

        let is_attested = |seen: &&[(_, usize)]| {
            seen.iter().map(|it| it.1).sum::<usize>() >= USES_TO_COMPARE_HEADS
        };
        let mut words_under = vec![0; all_heads.len()];
        let mut shared: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for of_word in counts.chunk_by(|a, b| a.0.0 == b.0.0).filter(is_attested) {
            let heads: Vec<usize> = commonest_heads(of_word).map(index).collect();
            for &head in &heads {
                words_under[head] += 1;
                for &other in heads.iter().filter(|&&other| other != head) {
                    *shared.entry((head, other)).or_default() += 1;
                }
            }
        }
        let mut same_kind = UnionFind::new(all_heads.len());
        for ((head, other), words) in shared {
            if words >= SHARED_WORDS && HEAD_OVERLAP.reached(words, words_under[head]) {
                same_kind.union(head, other);
            }
        }

        let mut heads = vec![Vec::new(); all_heads.len()];
        let kind_of: FxHashMap<Head, usize> =
            all_heads.iter().copied().zip(same_kind.into_labeling()).collect();
        all_heads.iter().for_each(|head| heads[kind_of[head]].push(*head));
        let senses = counts.iter().map(|&((word, head), _)| (word, kind_of[&head])).collect();
        Self { kind_of, heads, senses }
    }

    /// Each word, with each kind that its meaning was seen in.
    pub(super) fn senses(&self) -> impl Iterator<Item = (Unit, usize)> {
        self.senses.iter().copied()
    }

    /// The kind of a use, unless the row has its meaning in two.
    pub(super) fn kind(&self, word_use: &Use) -> Option<usize> {
        let kind = self.kind_of[word_use.heads.first()?];
        word_use.heads[1..].iter().all(|head| self.kind_of[head] == kind).then_some(kind)
    }

    /// The words that mark a kind. There are none for the kind that needs no head.
    pub(super) fn markers(&self, kind: usize) -> Vec<Unit> {
        self.heads[kind].iter().copied().collect::<Option<_>>().unwrap_or_default()
    }
}

fn commonest_heads(of_word: &[((Unit, Head), usize)]) -> impl Iterator<Item = Head> {
    let mut sorted = of_word.to_vec();
    sorted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    sorted.into_iter().take(MOST_HEADS).map(|((_, head), _)| head)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::lexicon::bitext::Bitext;
    use crate::learn::lexicon::fixtures::with_each;

    /// The heads of each sense of `ohio`, where each word is seen twice under a head.
    fn senses(states: &str, rivers: &str) -> Vec<String> {
        let states = with_each(states, &["in @ => state($)", "from @ => state($)"]);
        let rivers = with_each(rivers, &["on @ => river($)", "along @ => river($)"]);
        let corpus = Bitext::tiny(&[states, rivers].concat());
        let kinds = Kinds::of(&corpus.uses());
        let senses = kinds.senses().filter(|&(word, _)| word == corpus.source.unit("ohio"));
        senses.map(|(_, kind)| corpus.target.spelled(&kinds.markers(kind), " ")).collect()
    }

    #[test]
    fn heads_that_take_the_same_words_are_one_kind() {
        assert_eq!(senses("ohio a b", "ohio a b c d"), ["state river"]);
    }

    #[test]
    fn a_few_shared_words_are_ambiguous() {
        assert_eq!(senses("ohio a", "ohio a"), ["state", "river"]);
        assert_eq!(senses("ohio a b c", "ohio a b d"), ["state", "river"]);
    }
}
