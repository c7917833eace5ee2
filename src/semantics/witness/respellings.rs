//! The other spellings by which a target may name a word.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cut;
use crate::data::Split;

type Pairs = Vec<[Vec<String>; 2]>;

/// From the tokens of a spelling to those of its word.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "Pairs", into = "Pairs")]
pub(crate) struct Respellings {
    words: BTreeMap<Vec<String>, Vec<String>>,
    longest: usize,
}

impl Respellings {
    pub(super) fn equate(&self, one: &str, other: &str, split: Split) -> bool {
        self.longest > 0 && self.apply(one, split) == self.apply(other, split)
    }

    fn apply(&self, text: &str, split: Split) -> Vec<String> {
        let tokens = Vec::from_iter(cut(text, split).map(Cow::into_owned));
        let (mut rest, mut respelled) = (&tokens[..], Vec::new());
        while !rest.is_empty() {
            let mut lengths = (1..=self.longest.min(rest.len())).rev();
            let found = lengths.find_map(|it| Some((it, &self.words.get(&rest[..it])?[..])));
            let (length, word) = found.unwrap_or((1, &rest[..1]));
            respelled.extend_from_slice(word);
            rest = &rest[length..];
        }
        respelled
    }
}

impl From<Pairs> for Respellings {
    fn from(pairs: Pairs) -> Self {
        let longest = pairs.iter().map(|it| it[0].len()).max().unwrap_or(0);
        Self { words: pairs.into_iter().rev().map(Into::into).collect(), longest }
    }
}

impl From<Respellings> for Pairs {
    fn from(all: Respellings) -> Self {
        all.words.into_iter().map(Into::into).collect()
    }
}
