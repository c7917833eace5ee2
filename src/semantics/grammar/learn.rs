//! Filling the open classes from examples.
//!
//! Each source is parsed with its new words in every open class and a blank for their meanings. A
//! derivation that matches the target, blank for token, says what the words are. Rows then vote.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::forest::{NEW_WORD, Sentence};
use super::meaning::{self, Meaning, blank_position};
use super::{Grammar, read};
use crate::data::tree::MAX_BYTES;
use crate::data::{Example, Examples, composed, lower_first, tokens};
use crate::lexicon::Lexicon;
use crate::semantics::Finding;
use crate::{Error, Result};

/// A meaning of a word is a mistake if another is this many times as frequent, and it was seen
/// [`SELDOM`].
const MEANING_ODDS: usize = 3;
const SELDOM: usize = 2;
/// A meaning or a class is rare for a word if the word is this many times as frequent.
const RARE_ODDS: usize = 100;
/// A rare class is a mistake only if its average word is seen in it this many times as often.
const CLASS_ODDS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Use<'a> {
    word: &'a str,
    meaning: &'a str,
    class: usize,
}

struct Row<'a> {
    words: Vec<&'a str>,
    target: &'a str,
}

impl Grammar {
    pub(in crate::semantics) fn learn(
        &mut self,
        lexicon: &Lexicon,
        examples: &Examples,
    ) -> Result<()> {
        if !self.has_open_classes() {
            return Ok(());
        }
        if examples.fields().len() != 2 {
            let cause = "open classes are learned from rows of one source and one target";
            return Err(Error::Usage(cause.to_owned()));
        }
        let pairs: Vec<_> = (examples.iter())
            .filter(|example| example.texts().all(|text| text.len() <= MAX_BYTES))
            .map(|example| (composed(example.text(0)), composed(example.text(1))))
            .collect();
        let mut shapes = IndexSet::<Sentence, FxBuildHasher>::default();
        let mut rows: Vec<Vec<Row<'_>>> = Vec::new();
        for (source, target) in &pairs {
            let Ok((sentence, words)) = read(&self.listed, source) else { continue };
            if sentence.tokens.contains(&NEW_WORD) {
                let (shape, _) = shapes.insert_full(sentence);
                rows.resize_with(shapes.len(), Vec::new);
                rows[shape].push(Row { words, target });
            }
        }
        let spelling = Spelling::of(rows.iter().flatten());
        // Rows that differ only in their new words share one parse.
        let explained: Vec<Vec<Use<'_>>> = (rows.par_iter().enumerate())
            .flat_map_iter(|(shape, rows)| self.explain(lexicon, &shapes[shape], rows, &spelling))
            .collect();
        let seen = credible(&explained);
        if seen.is_empty() {
            let cause = "the grammar explains no training row, so its open classes stay empty";
            return Err(Error::Usage(cause.to_owned()));
        }
        let mut dictionary = self.listed.clone();
        for Use { word, meaning, class } in self.with_alternations(seen) {
            dictionary.add(class, word, meaning, None);
        }
        (self.learned, self.premise) = (Some(dictionary), OnceLock::new());
        Ok(())
    }

    /// For each row of one shape, the uses on which all derivations of its target agree.
    fn explain<'a>(
        &self,
        lexicon: &Lexicon,
        shape: &Sentence,
        rows: &[Row<'a>],
        spelling: &Spelling<'a>,
    ) -> Vec<Vec<Use<'a>>> {
        let cut = |text| tokens(text, self.fields[1].1).map(|token| token.text);
        let derived = meaning::derive(self, lexicon, &self.listed, shape).unwrap_or_default();
        let patterns: Vec<(&Meaning, Vec<_>)> = (derived.meanings.keys())
            .filter_map(|meaning| Some((meaning, self.target_tokens(meaning.target()?).collect())))
            .collect();
        let explain_row = |row: &Row<'a>| {
            let target: Vec<&str> = cut(row.target).collect();
            let explanations = patterns.iter().filter_map(|(meaning, pattern)| {
                let filled = fill_blanks(pattern, &target, row.words.len())?;
                let uses = meaning.guesses.iter().map(|&(at, class)| {
                    let word =
                        if at == 0 { spelling.of_first(row.words[0]) } else { row.words[at] };
                    // A word whose meaning the target leaves out stands for itself.
                    Use { word, meaning: filled[at].unwrap_or(word), class }
                });
                Some(uses.collect::<Vec<_>>())
            });
            explanations.reduce(|mut agreed, other| {
                agreed.retain(|one| other.contains(one));
                agreed
            })
        };
        rows.iter().filter_map(explain_row).collect()
    }

    /// A finding if the row would be right were some learned word of a class that it was never seen in.
    pub(super) fn in_new_classes(
        &self,
        lexicon: &Lexicon,
        example: Example<'_>,
    ) -> Option<Finding> {
        let (learned, source) = (self.learned.as_ref()?, composed(example.text(0)));
        let (sentence, words) = read(&self.listed, &source).ok()?;
        let derived = match meaning::derive(self, lexicon, &self.listed, &sentence) {
            Ok(derived) => derived.meanings,
            Err(limit) => return Some(limit.finding()),
        };
        let target = example.texts().nth(1).map(composed);
        let target = target
            .as_ref()
            .map(|it| Vec::from_iter(tokens(it, self.fields[1].1).map(|it| it.text)));
        let entries = |at: usize| {
            let spellings =
                [Some(words[at].to_owned()), lower_first(words[at]).filter(|_| at == 0)];
            let tokens = spellings.into_iter().filter_map(|word| learned.tokens.find(&word?));
            tokens.flat_map(|token| learned.starting_with(token)).map(|&it| &learned.entries[it])
        };
        derived.keys().find_map(|meaning| {
            let filled = match target.as_ref().zip(meaning.target()) {
                Some((target, pattern)) => {
                    fill_blanks(&Vec::from_iter(self.target_tokens(pattern)), target, words.len())?
                }
                None => vec![None; words.len()],
            };
            let is_new = |&&(at, class): &&(usize, usize)| entries(at).all(|it| it.class != class);
            let keeps_meaning = |&(at, _): &(usize, usize)| {
                filled[at].is_none_or(|meant| {
                    meant == words[at] || entries(at).any(|it| it.meaning == meant)
                })
            };
            let &(at, class) = meaning
                .guesses
                .iter()
                .find(is_new)
                .filter(|_| meaning.guesses.iter().all(keeps_meaning))?;
            let detail =
                format!("`{}` was never seen as {}", words[at], self.categories[class].name);
            Some(Finding::new("a learned word in a new class").with_detail(detail))
        })
    }

    fn with_alternations<'a>(&self, seen: BTreeSet<Use<'a>>) -> BTreeSet<Use<'a>> {
        let attested: FxHashSet<_> = seen.iter().map(|one| (one.meaning, one.class)).collect();
        let mut pending: Vec<Use<'a>> = seen.iter().copied().collect();
        let mut all = seen;
        while let Some(one) = pending.pop() {
            let was_seen_in = |class: &usize| attested.contains(&(one.meaning, *class));
            for alternation in &self.alternations {
                let implied = Use { class: alternation.to, ..one };
                // `eaten` blocks `was ate`.
                let applies = alternation.from == one.class
                    && !was_seen_in(&alternation.to)
                    && alternation.required.iter().all(was_seen_in)
                    && !alternation.excluded.iter().any(was_seen_in);
                if applies && all.insert(implied) {
                    pending.push(implied);
                }
            }
        }
        all
    }
}

/// The token that the target has for each new word's blank, by position, if all else is equal.
fn fill_blanks<'a>(
    pattern: &[impl AsRef<str>],
    target: &[&'a str],
    positions: usize,
) -> Option<Vec<Option<&'a str>>> {
    if pattern.len() != target.len() {
        return None;
    }
    let mut filled = vec![None; positions];
    let matches =
        pattern.iter().map(AsRef::as_ref).zip(target).all(|(wanted, &found)| match blank_position(
            wanted,
        )
        .and_then(|at| filled.get_mut(at))
        {
            Some(blank) => *blank.get_or_insert(found) == found,
            None => wanted == found,
        });
    matches.then_some(filled)
}

/// The uses in rows that hold no outvoted one. A row that is wrong about one word is not trusted
/// about the others.
fn credible<'a>(rows: &[Vec<Use<'a>>]) -> BTreeSet<Use<'a>> {
    let mut counts = FxHashMap::<Use<'a>, usize>::default();
    rows.iter().flatten().for_each(|&one| *counts.entry(one).or_default() += 1);
    let mut meanings = FxHashMap::<&str, BTreeMap<&str, usize>>::default();
    let mut classes = FxHashMap::<usize, (usize, usize)>::default();
    for (one, count) in &counts {
        let (words, uses) = classes.entry(one.class).or_default();
        (*words, *uses) = (*words + 1, *uses + count);
        *meanings.entry(one.word).or_default().entry(one.meaning).or_default() += count;
    }
    counts.retain(|one, count| {
        let meanings = &meanings[one.word];
        let (own, most) = (meanings[one.meaning], meanings.values().max().copied().unwrap_or(0));
        let (words, uses) = classes[&one.class];
        let odds = if own > SELDOM { RARE_ODDS } else { MEANING_ODDS };
        own * odds > most && (*count * RARE_ODDS > most || *count * CLASS_ODDS > uses / words)
    });
    let trusted = rows.iter().filter(|row| row.iter().all(|one| counts.contains_key(one)));
    let distinct: FxHashSet<Use<'a>> = trusted.flatten().copied().collect();
    distinct.into_iter().collect()
}

/// The words that stand after the first in some row, where a capital is the word's own.
struct Spelling<'a>(FxHashSet<&'a str>);

impl<'a> Spelling<'a> {
    fn of<'b>(rows: impl Iterator<Item = &'b Row<'a>>) -> Self
    where
        'a: 'b,
    {
        Self(rows.flat_map(|row| row.words.iter().skip(1).copied()).collect())
    }

    fn of_first(&self, word: &'a str) -> &'a str {
        let lowered = || self.0.get(lower_first(word)?.as_str());
        self.0.get(word).or_else(lowered).copied().unwrap_or(word)
    }
}
