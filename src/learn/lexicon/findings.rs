//! What a recipe finds, and its spelling out as a lexicon.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::bitext::{Bitext, Side, Unit};
use super::evidence::Evidence;
use crate::data::{fingerprint, lower_first, mix, tokens};
use crate::lexicon::{Entries, Field, WordType};

/// Why a word is not exchanged with any other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// No one target symbol comes and goes with the word.
    NoMeaning,
    /// No other word is seen to be used as this one is.
    NoPeer,
    /// The word is too rare to choose between the types that it fits.
    FitsSeveralTypes,
    /// A composition procedure refuted its exchange with each of its peers.
    Refuted,
    /// No codes of the pictures come and go with this word alone.
    NoCodes,
    /// It is no value of the target, whose other parts must stay as they are.
    NoValue,
    /// It is used as other words are, but their rows do not predict the targets of its own.
    Unpredicted,
    /// It is several words for a meaning that takes arguments, and so a piece of its sentence.
    Phrase,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoMeaning => "no one target symbol comes and goes with them",
            Self::NoCodes => "no part of the pictures comes and goes with them alone",
            Self::Unpredicted => "the rows of words like them do not predict their targets",
            Self::Phrase => "they are pieces of sentences, which may fit no other",
            Self::NoValue => "they are not values that a target repeats",
            Self::Refuted => "the composition refutes their exchange with their former peers",
            Self::NoPeer => "no other word is seen to be used in the same way",
            Self::FitsSeveralTypes => {
                "too little evidence to choose between the types that they fit"
            }
        })
    }
}

/// A lexicon before it is compiled, and an account of the words that are not in its types.
#[derive(Default)]
pub(super) struct Learned {
    pub(super) entries: Entries,
    pub(super) left_alone: Vec<(String, Reason)>,
    pub(super) note: Option<String>,
    pub(super) evidence: FxHashMap<Sense, Evidence>,
}

/// A hash of a word in one of its senses.
pub(super) type Sense = u64;

pub(super) fn sense(word_type: &WordType, word: &str) -> Sense {
    fingerprint([word_type.after.first().map_or("", String::as_str), word].into_iter())
}

/// The same sense in one domain.
pub(super) fn within(domain: &str, sense: Sense) -> Sense {
    mix(sense, fingerprint([domain].into_iter()))
}

pub(super) struct FoundType {
    /// The commonest first.
    pub(super) words: Vec<Unit>,
    /// The target words that mark this sense of them.
    pub(super) after: Vec<Unit>,
    /// For each word, if the recipe tests its types.
    pub(super) evidence: Vec<Evidence>,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) types: Vec<FoundType>,
    /// For each source unit. Empty when there are no targets.
    pub(super) meanings: Vec<Vec<Unit>>,
    /// Where the reason is not the plain one.
    pub(super) reasons: FxHashMap<Unit, Reason>,
    pub(super) paired: bool,
    pub(super) as_written: bool,
}

impl Findings {
    /// `fields` are those of the examples.
    pub(super) fn spell_out(self, corpus: &Bitext, fields: &[String]) -> Learned {
        let Bitext { source, target, .. } = corpus;
        let spellings = self.spellings(source);
        let spell = |word: Unit| {
            spellings.get(&word).cloned().unwrap_or_else(|| source.text(word).to_owned())
        };
        let texts = |units: &[Unit]| {
            units.iter().map(|&unit| target.text(unit).to_owned()).collect::<Vec<_>>()
        };
        let meanings_of =
            |word: Unit| self.meanings.get(word as usize).filter(|symbols| !symbols.is_empty());

        let mut entries = empty_entries(corpus, fields, self.paired);
        entries.settings.as_written = self.as_written;
        let mut names: FxHashMap<String, usize> = FxHashMap::default();
        let mut evidence = FxHashMap::default();
        for found in &self.types {
            let name = format!("like_{}", spell(found.words[0]).replace(' ', "_"));
            let nth = *names.entry(name.clone()).and_modify(|nth| *nth += 1).or_insert(1);
            entries.types.push(WordType {
                name: if nth == 1 { name } else { format!("{name} {nth}") },
                words: found.words.iter().copied().map(spell).collect(),
                // A head is one token, though it was learned as the end of a multiword.
                after: found
                    .after
                    .iter()
                    .filter_map(|&head| {
                        let last = || Some(tokens(target.text(head), target.split).last()?.text);
                        Some(target.place(head).or_else(last)?.to_owned())
                    })
                    .collect(),
            });
            let added = &entries.types[entries.types.len() - 1];
            evidence.extend(
                added
                    .words
                    .iter()
                    .map(|word| sense(added, word))
                    .zip(found.evidence.iter().copied()),
            );
            entries.meanings.extend(
                found
                    .words
                    .iter()
                    .filter_map(|&word| Some((spell(word), texts(meanings_of(word)?)))),
            );
        }

        let exchanged: FxHashSet<Unit> = self
            .types
            .iter()
            .filter(|found| found.words.len() > 1)
            .flat_map(|found| found.words.iter().copied())
            .collect();
        let in_use: FxHashSet<Unit> = source.rows().flatten().copied().collect();
        let mut left_alone = Vec::new();
        for word in source.all_units().filter(|word| {
            source.is_word(*word) && in_use.contains(word) && !exchanged.contains(word)
        }) {
            let reason = if meanings_of(word).is_some() || self.meanings.is_empty() {
                Reason::NoPeer
            } else {
                Reason::NoMeaning
            };
            left_alone.push((spell(word), self.reasons.get(&word).copied().unwrap_or(reason)));
            // The kernel must know of these: one may share its meaning with a word that moves.
            if let Some(symbols) =
                meanings_of(word).filter(|_| !entries.meanings.contains_key(source.text(word)))
            {
                entries.fixed.push(spell(word));
                entries.meanings.insert(spell(word), texts(symbols));
            }
        }
        Learned { entries, left_alone, note: corpus.note.clone(), evidence }
    }

    /// A word that was only ever seen starting a sentence has a capital only if its peers do.
    fn spellings(&self, source: &Side) -> FxHashMap<Unit, String> {
        let mut spellings = FxHashMap::default();
        for words in self.types.iter().map(|found| &found.words) {
            let capitals = words
                .iter()
                .filter(|&&word| source.is_seen_inside(word))
                .map(|&word| lower_first(source.text(word)).is_some());
            if capitals.map(|capital| if capital { -1 } else { 1 }).sum::<i64>() > 0 {
                let initial = words.iter().filter(|&&word| !source.is_seen_inside(word));
                spellings.extend(
                    initial.filter_map(|&word| Some((word, lower_first(source.text(word))?))),
                );
            }
        }
        spellings.retain(|_, text| source.find(text).is_none());
        spellings
    }
}

pub(super) fn empty_entries(corpus: &Bitext, fields: &[String], paired: bool) -> Entries {
    let words_in = fields.first().cloned();
    let meanings_in = fields.iter().find(|&field| Some(field) != words_in.as_ref()).cloned();
    let mut entries = Entries::default();
    entries.settings.paired = paired;
    for (name, side) in [(&words_in, &corpus.source), (&meanings_in, &corpus.target)] {
        let field = Field { split: Some(side.split), syntax: side.syntax, ..Field::default() };
        entries.settings.fields.extend(name.clone().map(|name| (name, field)));
    }
    Entries { words_in, meanings_in, ..entries }
}
