//! Finding an example's symbols, choosing their senses, and deciding which must stay.

use std::ops::Range;

use smallvec::SmallVec;

use super::matcher::{Match, Matcher};
use super::reading::{Mention, Reading};
use super::{Lexicon, Symbol, Words};
use crate::data::{
    Case, Example, Examples, Split, Token, composed, governor, starts_sentence, tokens,
};

/// Reads the examples of one table.
#[derive(Debug, Clone)]
pub(crate) struct Reader {
    /// One for each text of an example.
    matchers: Vec<Matcher>,
    /// Whether each text is in the first field, where people write sentences.
    prose: Vec<bool>,
    paired: bool,
    /// In lower case.
    keep: Vec<String>,
    /// Symbols that `keep` names outright.
    kept: Vec<Symbol>,
}

impl Reader {
    /// Mentions that overlap a text of `keep` are pinned.
    pub(crate) fn new(lexicon: &Lexicon, examples: &Examples, keep: &[String]) -> Self {
        let fields = examples.fields();
        let matcher = |field: &String| {
            let split = lexicon.split_of(field).unwrap_or_else(|| examples.split_of(field));
            Matcher::new(lexicon, field, split)
        };
        let keep: Vec<String> =
            keep.iter().map(|text| composed(text.trim()).to_lowercase()).collect();
        Self {
            matchers: fields.iter().map(matcher).collect(),
            prose: fields.iter().map(|field| *field == fields[0]).collect(),
            paired: lexicon.settings().paired && fields.iter().any(|field| *field != fields[0]),
            kept: lexicon
                .symbols()
                .filter(|&symbol| {
                    keep.iter().any(|text| *text == composed(lexicon.text(symbol)).to_lowercase())
                })
                .collect(),
            keep,
        }
    }

    /// The symbols that are pinned in every example.
    pub(crate) fn kept(&self) -> &[Symbol] {
        &self.kept
    }

    pub(crate) fn read(&self, lexicon: &Lexicon, words: &Words, example: Example<'_>) -> Reading {
        let mut reading = Reading { pinned: self.kept.clone(), ..Reading::default() };
        let mut undecided: Vec<(Mention, SmallVec<[Symbol; 2]>)> = Vec::new();
        let mut cut: Vec<Token<'_>> = Vec::with_capacity(64);
        for (position, (text, matcher)) in example.texts().zip(&self.matchers).enumerate() {
            cut.clear();
            cut.extend(tokens(text, matcher.split));
            let kept = self.kept_tokens(&cut, matcher.split);
            for found in matcher.matches(&cut) {
                let bytes = cut[found.tokens.start].start..cut[found.tokens.end - 1].end();
                let senses = senses_here(lexicon, &found, &cut);
                let frozen = senses.is_empty()
                    || kept
                        .iter()
                        .any(|run| run.start < found.tokens.end && found.tokens.start < run.end)
                    || !self.trusts_case(position, text, bytes.start, found.case);
                if frozen {
                    reading.symbols.extend(found.symbols);
                }
                // A homograph of what is here must not come in: the text would not tell them apart.
                reading.pinned.extend(
                    found.symbols.iter().filter(|symbol| frozen || !senses.contains(symbol)),
                );
                let Some(&symbol) = senses.first() else { continue };
                // A name that starts a sentence may be replaced by a common word.
                let opens = self.prose[position]
                    && text[bytes.start..].starts_with(char::is_uppercase)
                    && starts_sentence(text, bytes.start);
                let case = if opens && found.case == Case::Listed {
                    Case::Capitalised
                } else {
                    found.case
                };
                let mention = Mention { text: position, bytes, symbol, case };
                if senses.len() == 1 {
                    reading.symbols.push(symbol);
                    reading.mentions.push(mention);
                } else {
                    undecided.push((mention, senses));
                }
            }
        }
        sort_set(&mut reading.symbols);
        if !undecided.is_empty() {
            choose_senses(&mut reading, words, undecided);
        }
        if self.paired {
            pin_unpaired(&mut reading, lexicon, words);
        }
        sort_set(&mut reading.pinned);
        reading
    }

    /// Whether `Red` or `RED` is surely the word `red`. Elsewhere it may be a name or a keyword.
    fn trusts_case(&self, position: usize, text: &str, start: usize, case: Case) -> bool {
        case == Case::Listed
            || self.prose[position] && !self.paired
            || case == Case::Capitalised && starts_sentence(text, start)
    }

    fn kept_tokens(&self, cut: &[Token<'_>], split: Split) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for text in &self.keep {
            let phrase: Vec<&str> = tokens(text, split).map(|token| token.text).collect();
            for (start, window) in cut.windows(phrase.len().max(1)).enumerate() {
                if window
                    .iter()
                    .map(|token| composed(token.text).to_lowercase())
                    .eq(phrase.iter().copied())
                {
                    runs.push(start..start + phrase.len());
                }
            }
        }
        runs
    }
}

/// The symbols that ask for the word before this match, or else those that ask for none.
fn senses_here(lexicon: &Lexicon, found: &Match<'_>, cut: &[Token<'_>]) -> SmallVec<[Symbol; 2]> {
    let symbols = || found.symbols.iter().copied();
    let anywhere = |&symbol: &Symbol| lexicon.sign(symbol).after.is_empty();
    if symbols().all(|symbol| anywhere(&symbol)) {
        return symbols().collect();
    }
    let before = cut[..found.tokens.start].iter().rev().map(|token| (token.text, token.kind));
    let head = governor(before).map(|distance| composed(cut[found.tokens.start - distance].text));
    let asks_for_head = |&symbol: &Symbol| {
        lexicon.sign(symbol).after.iter().any(|word| Some(word.as_str()) == head.as_deref())
    };
    match symbols().any(|symbol| asks_for_head(&symbol)) {
        true => symbols().filter(asks_for_head).collect(),
        false => symbols().filter(anywhere).collect(),
    }
}

/// A word with several senses has the one whose meaning is in the example.
fn choose_senses(
    reading: &mut Reading,
    words: &Words,
    undecided: Vec<(Mention, SmallVec<[Symbol; 2]>)>,
) {
    let certain = reading.symbols.clone();
    let is_meant = |sense: &Symbol| {
        words.meanings(*sense).iter().any(|meaning| certain.binary_search(meaning).is_ok())
    };
    for (mention, senses) in undecided {
        let (meant, others): (Vec<Symbol>, Vec<Symbol>) =
            senses.iter().partition(|sense| is_meant(sense));
        if let [symbol] = meant[..] {
            reading.mentions.push(Mention { symbol, ..mention });
            reading.symbols.push(symbol);
            reading.pinned.extend(others);
        } else {
            reading.symbols.extend(&senses);
            reading.pinned.extend(&senses);
        }
    }
    reading.mentions.sort_unstable_by_key(|mention| (mention.text, mention.bytes.start));
    sort_set(&mut reading.symbols);
}

/// A word without its meaning, or the reverse, is doing a job that the lexicon knows nothing of.
/// So is a word that is said more often than it is meant.
fn pin_unpaired(reading: &mut Reading, lexicon: &Lexicon, words: &Words) {
    let mut mentioned: SmallVec<[Symbol; 32]> =
        reading.mentions.iter().map(|mention| mention.symbol).collect();
    mentioned.sort_unstable();
    let times = |symbol: &Symbol| {
        mentioned.partition_point(|other| other <= symbol)
            - mentioned.partition_point(|other| other < symbol)
    };
    for run in mentioned.chunk_by(|a, b| a == b).filter(|run| run.len() > 1) {
        let meanings = words.meanings(run[0]);
        reading.pinned.extend(
            (!meanings.is_empty() && meanings.iter().map(times).sum::<usize>() < run.len())
                .then_some(run[0]),
        );
    }
    for at in 0..reading.symbols.len() {
        let symbol = reading.symbols[at];
        for partners in [words.meanings(symbol), words.meant_by(symbol)] {
            if partners.is_empty() || partners.iter().any(|&partner| reading.holds(partner)) {
                continue;
            }
            // The partner may be here in another sense, which must not leave without it.
            let spelled_alike = |other: &&Symbol| {
                partners.iter().any(|&p| lexicon.text(p) == lexicon.text(**other))
            };
            reading.pinned.extend(reading.symbols.iter().filter(spelled_alike));
            reading.pinned.push(symbol);
        }
    }
}

fn sort_set(symbols: &mut Vec<Symbol>) {
    symbols.sort_unstable();
    symbols.dedup();
}
