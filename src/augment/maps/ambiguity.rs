//! Words that may name a symbol without being read as one. The symbol would move and leave them behind.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::{Example, Examples, Split, composed, tokens};
use crate::lexicon::{Lexicon, Reading};

/// Shorter words all look alike.
const SHORTEST: usize = 3;
/// A longer token is no word.
const LONGEST: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Ambiguity {
    /// The positions of the texts that are made of words.
    texts: Vec<usize>,
    /// The lexicon's `ambiguous` phrases, as tokens in lower case.
    ambiguous: Vec<Vec<String>>,
    listed: FxHashSet<String>,
    /// From a listed word with some letters left out, to such words.
    by_remnant: FxHashMap<String, Vec<String>>,
    /// Look-alikes that the data uses too often for slips.
    ordinary: FxHashSet<String>,
}

impl Ambiguity {
    /// With `misspellings`, an unlisted word that looks like a listed one raises doubt too.
    pub(crate) fn new(lexicon: &Lexicon, examples: &Examples, misspellings: bool) -> Self {
        let words = |text: &str| {
            tokens(text, Split::Words).map(|token| fold(token.text)).collect::<Vec<_>>()
        };
        let ambiguous = &lexicon.settings().ambiguous;
        let has_words = |field: &String| {
            (misspellings || !ambiguous.is_empty())
                && lexicon.split_of(field) != Some(Split::Characters)
        };
        let mut ambiguity = Self {
            texts: (0..)
                .zip(examples.fields())
                .filter(|(_, field)| has_words(field))
                .map(|(at, _)| at)
                .collect(),
            ambiguous: ambiguous
                .iter()
                .map(|phrase| words(phrase))
                .filter(|phrase| !phrase.is_empty())
                .collect(),
            ..Self::default()
        };
        // A paired word does not move where its meaning does not, and a learned lexicon lists all that it could.
        if misspellings && !lexicon.settings().paired {
            let spellings = lexicon.symbols().flat_map(|symbol| {
                lexicon
                    .sign(symbol)
                    .spellings
                    .iter()
                    .map(String::as_str)
                    .chain([lexicon.text(symbol)])
            });
            spellings
                .chain(ambiguous.iter().map(String::as_str))
                .for_each(|text| ambiguity.list(fold(text)));
            ambiguity.learn_ordinary(examples);
        }
        ambiguity
    }

    fn list(&mut self, word: String) {
        let length = word.chars().count();
        if (SHORTEST..=LONGEST).contains(&length)
            && word.chars().all(char::is_alphabetic)
            && self.listed.insert(word.clone())
        {
            let mut remnants: Vec<String> = shortened(&word).collect();
            if slips_allowed(length) > 1 {
                remnants.extend(remnants.clone().iter().flat_map(|remnant| shortened(remnant)));
            }
            for remnant in FxHashSet::from_iter(remnants) {
                self.by_remnant.entry(remnant).or_default().push(word.clone());
            }
        }
    }

    fn learn_ordinary(&mut self, examples: &Examples) {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        for text in
            examples.iter().flat_map(|example| self.texts.iter().map(move |&at| example.text(at)))
        {
            tokens(text, Split::Words)
                .for_each(|token| *counts.entry(fold(token.text)).or_default() += 1);
        }
        let is_ordinary = |&(word, &count): &(&String, &usize)| {
            let rarer_than =
                |listed: &str| count < 5 || 4 * count < counts.get(listed).copied().unwrap_or(0);
            !self.resembled(word).is_some_and(rarer_than)
        };
        self.ordinary = counts.iter().filter(is_ordinary).map(|(word, _)| word.clone()).collect();
    }

    /// A listed word that this one is a slip for, starts with, or holds.
    fn resembled(&self, word: &str) -> Option<&str> {
        let length = word.chars().count();
        if !(SHORTEST..=LONGEST).contains(&length)
            || self.listed.is_empty()
            || self.listed.contains(word)
        {
            return None;
        }
        let near = shortened(word).filter_map(|remnant| self.by_remnant.get(&remnant)).flatten();
        let slip = near
            .filter(|listed| {
                strsim::osa_distance(word, listed) <= slips_allowed(listed.chars().count())
            })
            .min();
        let bounds = || word.char_indices().map(|(at, _)| at).chain([word.len()]);
        let parts = bounds().flat_map(|start| {
            bounds()
                .filter(move |&end| end >= start + if start == 0 { SHORTEST } else { 5 })
                .map(move |end| &word[start..end])
        });
        slip.or_else(|| parts.filter_map(|part| self.listed.get(part)).min()).map(String::as_str)
    }

    /// The first doubtful word or phrase of an example that has symbols to move.
    pub(crate) fn find(&self, example: Example<'_>, reading: &Reading) -> Option<String> {
        self.texts.iter().filter(|_| !reading.symbols().is_empty()).find_map(|&at| {
            let cut: Vec<_> = tokens(example.text(at), Split::Words).collect();
            let words: Vec<String> = cut.iter().map(|token| fold(token.text)).collect();
            let phrase = self
                .ambiguous
                .iter()
                .find(|phrase| words.windows(phrase.len()).any(|run| run == *phrase));
            let is_typo = |&nth: &usize| {
                !self.ordinary.contains(&words[nth])
                    && self.resembled(&words[nth]).is_some()
                    && !reading.covers(at, cut[nth].start)
            };
            phrase
                .map(|phrase| phrase.join(" "))
                .or_else(|| (0..words.len()).find(is_typo).map(|nth| words[nth].clone()))
        })
    }
}

fn fold(text: &str) -> String {
    composed(text).to_lowercase()
}

fn slips_allowed(length: usize) -> usize {
    if length >= 6 { 2 } else { 1 }
}

/// The word, and the word without each of its letters.
fn shortened(word: &str) -> impl Iterator<Item = String> {
    let without = word
        .char_indices()
        .map(|(at, letter)| [&word[..at], &word[at + letter.len_utf8()..]].concat());
    without.chain([word.to_owned()])
}
