//! Pairs with their tokens numbered.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::TokenPair;

/// A source and a target as token numbers. Each side numbers its tokens from 0.
pub(super) type NumberPair<'a> = (&'a [u32], &'a [u32]);

pub(super) struct Numbered([Side; 2]);

struct Side {
    texts: IndexSet<String, FxBuildHasher>,
    rows: Vec<Vec<u32>>,
}

impl Numbered {
    pub(super) fn exact(pairs: &[TokenPair<'_>]) -> Self {
        Self::by(pairs, |token| token.into())
    }

    /// `The` and `the` get one number.
    pub(super) fn caseless(pairs: &[TokenPair<'_>]) -> Self {
        Self::by(pairs, |token| crate::data::composed(token).to_lowercase().into())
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
        sources
            .rows
            .iter()
            .zip(&targets.rows)
            .map(|(source, target)| (&source[..], &target[..]))
            .collect()
    }

    /// The tokens of the sources (0) or the targets (1), in the order of their numbers.
    pub(super) fn texts(&self, side: usize) -> impl Iterator<Item = &str> {
        self.0[side].texts.iter().map(String::as_str)
    }
}

impl Side {
    fn of<'a>(rows: impl Iterator<Item = &'a [&'a str]>, key: fn(&str) -> Cow<'_, str>) -> Self {
        let (mut texts, mut numbers) = (IndexSet::default(), FxHashMap::default());
        let mut number = |&token: &&'a str| {
            *numbers
                .entry(token)
                .or_insert_with(|| texts.insert_full(key(token).into_owned()).0 as u32)
        };
        let rows = rows.map(|row| row.iter().map(&mut number).collect()).collect();
        Self { texts, rows }
    }
}
