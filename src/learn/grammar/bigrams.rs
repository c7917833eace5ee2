//! Samples that put a function word beside a kind of word that no row has there, as in `name the the
//! rivers`. Such a sentence has one meaning, and no held-out row is like it, so no other check sees it.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::model::Model;
use super::pairs::Pairs;
use super::pattern::Token;
use super::ruleset::Filler;
use super::words::Meanings;

pub(super) struct Bigrams<'a> {
    meanings: &'a Meanings,
    /// For each token, its kind. Words that share a slot are of one kind, and a literal is its own.
    kinds: Vec<Token>,
    seen: FxHashSet<[Token; 2]>,
}

impl<'a> Bigrams<'a> {
    pub(super) fn of(model: &'a Model<'_>, pairs: &Pairs) -> Self {
        let mut kinds = UnionFind::new(pairs.roles.len());
        for uses in &model.slots {
            let mut words = uses.keys().filter_map(|filler| match *filler {
                Filler::Word(word) => Some(word),
                Filler::Rule(_) => None,
            });
            let first = words.next().unwrap_or_default();
            words.for_each(|word| _ = kinds.union(first, word));
        }
        let mut bigrams = Self {
            meanings: &model.meanings,
            kinds: kinds.into_labeling(),
            seen: FxHashSet::default(),
        };
        bigrams.seen = pairs.distinct.iter().flat_map(|row| bigrams.each(&row.source)).collect();
        bigrams
    }

    /// Where the source first has two neighbours of kinds that no row has together. Two words with
    /// meanings may be new neighbours, since that is what a new structure is.
    pub(super) fn first_new(&self, source: &[Token]) -> Option<usize> {
        let has_literal = |words: &[Token]| words.iter().any(|&it| self.meanings.of(it).is_none());
        let mut neighbours = self.each(source).zip(source.windows(2));
        neighbours.position(|(kinds, words)| !self.seen.contains(&kinds) && has_literal(words))
    }

    fn each(&self, source: &[Token]) -> impl Iterator<Item = [Token; 2]> {
        source.windows(2).map(|it| [it[0], it[1]].map(|word| self.kinds[word as usize]))
    }
}
