//! The other spellings by which a target may name a word.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cut;
use crate::data::Split;

/// The most tokens in a spelling that counts, and in a text before and after it is respelled.
const LONGEST: usize = 32;
const MOST_TOKENS: usize = 200_000;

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
        if self.longest == 0 {
            return false;
        }
        let texts = [one, other]
            .map(|it| Vec::from_iter(cut(it, split).take(MOST_TOKENS + 1).map(Cow::into_owned)));
        let [one, other] = texts.each_ref().map(|it| self.apply(it));
        one.is_some() && one == other
    }

    /// Whether the text names some word by another spelling.
    pub(super) fn occur_in(&self, text: &str, split: Split) -> bool {
        self.longest > 0 && {
            let tokens = Vec::from_iter(cut(text, split).map(Cow::into_owned));
            self.apply(&tokens).is_none_or(|respelled| !respelled.into_iter().eq(&tokens))
        }
    }

    fn apply<'a>(&'a self, mut rest: &'a [String]) -> Option<Vec<&'a String>> {
        let mut respelled = Vec::new();
        while !rest.is_empty() {
            let mut lengths = (1..=self.longest.min(rest.len())).rev();
            let found = lengths.find_map(|it| Some((it, &self.words.get(&rest[..it])?[..])));
            let (length, word) = found.unwrap_or((1, &rest[..1]));
            respelled.extend(word);
            (respelled.len().max(rest.len()) <= MOST_TOKENS).then_some(())?;
            rest = &rest[length..];
        }
        Some(respelled)
    }
}

impl From<Pairs> for Respellings {
    fn from(pairs: Pairs) -> Self {
        let longest = pairs.iter().map(|it| it[0].len()).max().unwrap_or(0).min(LONGEST);
        Self { words: pairs.into_iter().rev().map(Into::into).collect(), longest }
    }
}

impl From<Respellings> for Pairs {
    fn from(all: Respellings) -> Self {
        all.words.into_iter().map(Into::into).collect()
    }
}
