//! Pairs with their tokens numbered.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::TokenPair;
use crate::data::{Corpus, Vocabulary, composed};

/// A source and a target as token numbers. Each side numbers its tokens from 0.
pub(super) type NumberPair<'a> = (&'a [u32], &'a [u32]);

pub(super) struct Numbered([Side; 2]);

struct Side {
    vocabulary: Vocabulary,
    corpus: Corpus,
}

impl Numbered {
    pub(super) fn exact(pairs: &[TokenPair<'_>]) -> Self {
        Self::by(pairs, |token| token.into())
    }

    /// `The` and `the` get one number.
    pub(super) fn caseless(pairs: &[TokenPair<'_>]) -> Self {
        Self::by(pairs, |token| composed(token).to_lowercase().into())
    }

    fn by(pairs: &[TokenPair<'_>], key: fn(&str) -> Cow<'_, str>) -> Self {
        let (sources, targets) = rayon::join(
            || Side::of(pairs.iter().map(|pair| pair.0), key),
            || Side::of(pairs.iter().map(|pair| pair.1), key),
        );
        Self([sources, targets])
    }

    pub(super) fn pairs(&self) -> Vec<NumberPair<'_>> {
        let [sources, targets] = &self.0;
        sources.corpus.rows().zip(targets.corpus.rows()).collect()
    }

    /// The tokens of the sources (0) or the targets (1), in the order of their numbers.
    pub(super) fn texts(&self, side: usize) -> impl Iterator<Item = &str> {
        let vocabulary = &self.0[side].vocabulary;
        (0..vocabulary.len() as u32).map(|token| vocabulary.text(token))
    }
}

impl Side {
    fn of<'a>(rows: impl Iterator<Item = &'a [&'a str]>, key: fn(&str) -> Cow<'_, str>) -> Self {
        let (mut vocabulary, mut corpus) = (Vocabulary::default(), Corpus::new(1));
        // A key is made once for each spelling.
        let mut numbers = FxHashMap::default();
        let mut number = |&token: &&'a str| {
            *numbers.entry(token).or_insert_with(|| vocabulary.intern(&key(token)))
        };
        rows.for_each(|row| corpus.push_text(row.iter().map(&mut number)));
        Self { vocabulary, corpus }
    }
}
