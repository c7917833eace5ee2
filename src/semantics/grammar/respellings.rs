//! The other spellings of a spec's words, by which a target may name them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::data::{Split, composed, tokens};
use crate::lexicon::Lexicon;

/// By its first token, the tokens of each spelling and of its word.
#[derive(Debug, Clone, Default)]
pub(super) struct Respellings(FxHashMap<String, Vec<[Vec<String>; 2]>>);

impl Respellings {
    pub(super) fn of(lexicon: &Lexicon, (field, split): &(String, Split)) -> Self {
        let cut = |text: &str| {
            Vec::from_iter(tokens(&composed(text), *split).map(|it| it.text.to_owned()))
        };
        let mut all = Self::default();
        for word in lexicon.symbols() {
            let sign = lexicon.sign(word);
            let is_here = sign.field.as_deref().is_none_or(|it| it == field);
            // A spelling that is a symbol too stands for that.
            let others = sign.spellings.iter().filter(|it| is_here && lexicon.symbol(it).is_none());
            for pair in others.map(|it| [cut(it), cut(lexicon.text(word))]) {
                let Some(first) = pair[0].first() else { continue };
                all.0.entry(first.clone()).or_default().push(pair);
            }
        }
        all
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The tokens with each word in place of its spellings. One that two words share stays.
    pub(super) fn apply(&self, tokens: Vec<Cow<'_, str>>) -> Vec<String> {
        let tokens = Vec::from_iter(tokens.into_iter().map(Cow::into_owned));
        let (mut rest, mut respelled) = (&tokens[..], Vec::new());
        while let Some(first) = rest.first() {
            let here =
                || self.0.get(first).into_iter().flatten().filter(|it| rest.starts_with(&it[0]));
            let longest = here().max_by_key(|it| it[0].len());
            let only = longest.filter(|one| here().all(|it| it[0] != one[0] || it[1] == one[1]));
            respelled.extend_from_slice(only.map_or(&rest[..1], |it| &it[1]));
            rest = &rest[only.map_or(1, |it| it[0].len())..];
        }
        respelled
    }
}
