//! The word and the meaning of a new value, as the words of its type have theirs.

use rustc_hash::FxHashSet;

use crate::data::{Case, Casing, fold};
use crate::lexicon::{Entries, WordType};

const UNKNOWN: &str = "its words have meanings of their own, and a new one's is not known";

#[derive(Debug, Clone, Copy)]
pub(super) enum Recase {
    Same,
    Lower,
    Upper,
    Title,
}

impl Recase {
    fn apply(self, text: &str) -> String {
        match self {
            Self::Same => text.to_owned(),
            Self::Lower => text.to_lowercase(),
            Self::Upper => text.to_uppercase(),
            Self::Title => {
                let lower = text.to_lowercase();
                let words = lower.split(' ').map(|it| Casing::Common.write(Case::Capitalised, it));
                Vec::from_iter(words).join(" ")
            }
        }
    }
}

pub(super) enum Spelling {
    /// The words have no meanings.
    Bare,
    /// A value is what a tree has in its place, and sentences say it in this case.
    Said(Recase),
    /// A value is a word, and targets copy it in this case. They have no quotes, so it may have only
    /// the signs that such words are seen to have.
    Copied(Recase, FxHashSet<char>),
}

impl Spelling {
    /// `is_placed` says that the type's meanings are values in a tree that names their places.
    pub(super) fn of(
        word_type: &WordType,
        entries: &Entries,
        is_placed: bool,
    ) -> Result<Self, &'static str> {
        let meanings = |word| entries.meanings.get(word).map_or(&[][..], Vec::as_slice);
        if word_type.words.iter().all(|word| meanings(word).is_empty()) {
            return Ok(Self::Bare);
        }
        let pairs = word_type.words.iter().map(|word| match meanings(word) {
            [meaning] => Ok((word.as_str(), meaning.as_str())),
            _ => Err(UNKNOWN),
        });
        let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
        if !is_placed {
            let copies = |case: &Recase| pairs.iter().all(|(word, it)| case.apply(word) == *it);
            let case = [Recase::Same, Recase::Upper, Recase::Lower].into_iter().find(copies);
            let signs = pairs.iter().flat_map(|it| it.1.chars()).filter(|c| !c.is_alphanumeric());
            return Ok(Self::Copied(case.ok_or(UNKNOWN)?, signs.collect()));
        }
        let letters = |text: &str| fold(text).replace(' ', "");
        if !pairs.iter().any(|(word, meaning)| letters(word) == letters(meaning)) {
            return Err(UNKNOWN);
        }
        let uses =
            |case: &Recase| pairs.iter().filter(|(word, it)| case.apply(it) == *word).count();
        // The last wins a tie.
        let best = [Recase::Title, Recase::Lower, Recase::Same].into_iter().max_by_key(uses);
        Ok(Self::Said(best.unwrap_or(Recase::Same)))
    }

    pub(super) fn check(&self, value: &str) -> Result<(), &'static str> {
        let is_new = |signs: &FxHashSet<char>, c: char| {
            (c.is_ascii_punctuation() || c.is_whitespace()) && !signs.contains(&c)
        };
        match self {
            Self::Copied(_, signs) if value.contains(|c| is_new(signs, c)) => {
                Err("it has a space or a sign, and no target shows how to write one there")
            }
            _ => Ok(()),
        }
    }

    /// The word, and its meaning if it has one.
    pub(super) fn write(&self, value: &str) -> (String, Option<String>) {
        match self {
            Self::Bare => (value.to_owned(), None),
            Self::Said(case) => (case.apply(value), Some(value.to_owned())),
            Self::Copied(case, _) => (value.to_owned(), Some(case.apply(value))),
        }
    }
}
