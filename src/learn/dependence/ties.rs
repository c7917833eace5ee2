//! Target tokens that are only ever seen with one word, and that nothing else in the source explains.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::staying::{Reader, Sides, Staying};
use crate::data::{Example, fold};
use crate::learn::thresholds::swaps::STEM;
use crate::lexicon::Symbol;

/// Each frame and variable that a token of the target is tied to.
pub(super) fn find(reader: &Reader<'_>) -> Vec<(usize, usize)> {
    let Reader { frames, target, .. } = *reader;
    let ties = reader.ties();
    let mut doubtful = Vec::from_iter(ties.values().flat_map(|tie| &tie.frames).copied());
    doubtful.sort_unstable();
    doubtful.dedup();
    // In free text most rows have several new symbols, and that says nothing.
    let rows = |numbers: &mut dyn Iterator<Item = usize>| {
        numbers.map(|it| frames.seen[it].rows).sum::<usize>()
    };
    let are_rare = 2 * rows(&mut doubtful.iter().copied()) < rows(&mut (0..frames.seen.len()));
    let doubtful: Vec<(usize, Sides<'_>)> =
        doubtful.into_par_iter().map(|it| (it, reader.sides(it))).collect();
    let sources = doubtful.iter().flat_map(|(_, [source, _])| source);
    let mut postings = FxHashMap::from_iter(sources.map(|token| (token.hash, Vec::new())));
    if !doubtful.is_empty() {
        reader.each(|number, [source, _]| {
            for token in source {
                postings.entry(token.hash).and_modify(|frames| frames.push(number));
            }
        });
    }
    let mut predicts = FxHashMap::default();
    let mut found = Vec::new();
    for (number, [source, meaning]) in &doubtful {
        let row = frames.first(*number).0;
        let tied = Vec::from_iter(meaning.iter().filter_map(|it| Some((it, ties.get(&it.hash)?))));
        let is_foreign = |token: &Staying<'_>| {
            !is_number(token.text)
                && !source.iter().any(|it| have_one_stem(&fold(it.text), &fold(token.text)))
        };
        // A new wording may bring one new symbol. With more, any of them may be the word's.
        let has_several =
            are_rare && tied.iter().filter(|(token, _)| is_foreign(token)).nth(1).is_some();
        for &(token, tie) in &tied {
            if passages(row, target).any(|passage| fold(passage).contains(&*fold(token.text))) {
                continue;
            }
            let mut is_predictor = |other: &&Staying<'_>| {
                let is_subset =
                    || postings[&other.hash].iter().all(|it| tie.frames.binary_search(it).is_ok());
                *predicts.entry((other.hash, token.hash)).or_insert_with(is_subset)
            };
            let predictors = Vec::from_iter(source.iter().filter(&mut is_predictor));
            for (variable, fillers) in frames.fillers(*number).iter().enumerate() {
                let explains = |other: &&Staying<'_>| {
                    postings[&other.hash].len() > 1
                        || reader.may_be_its_word(
                            other,
                            token,
                            tie.frames.len() == 1,
                            has_several,
                            fillers[0],
                        )
                };
                if tie.words.contains(&fillers[0])
                    && (!predictors.iter().any(explains) || reader.is_form_of(token, fillers[0]))
                {
                    found.push((*number, variable));
                }
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The cells that are long enough to be a text that the target is taken from.
pub(super) fn passages(row: Example<'_>, target: usize) -> impl Iterator<Item = &str> {
    let cells = row.cells().map(|(_, cell)| cell.text);
    cells.filter(move |text| text.len() > 2 * row.text(target).len())
}

struct Tie {
    /// The words that are in every row with the token.
    words: SmallVec<[Symbol; 4]>,
    frames: Vec<usize>,
}

impl Reader<'_> {
    /// The tokens that have some word beside them in all of their rows.
    fn ties(&self) -> FxHashMap<u64, Tie> {
        let mut ties = FxHashMap::<u64, Tie>::default();
        self.each(|number, [_, meaning]| {
            let fillers = self.frames.fillers(number).iter().filter(|it| it.len() == 1);
            let sole = SmallVec::from_iter(fillers.map(|it| it[0]));
            for token in meaning {
                let first = || Tie { words: sole.clone(), frames: Vec::new() };
                let tie = ties.entry(token.hash).or_insert_with(first);
                tie.words.retain(|word| sole.contains(word));
                tie.frames.extend((!tie.words.is_empty()).then_some(number));
            }
        });
        ties.retain(|_, tie| !tie.words.is_empty());
        ties
    }

    /// Any token that is seen once predicts all of its target. It explains a part only where there is
    /// no likelier cause: a value may be a fact about the word, and a number worked out from it.
    fn may_be_its_word(
        &self,
        predictor: &Staying<'_>,
        token: &Staying<'_>,
        is_seen_once: bool,
        has_several: bool,
        word: Symbol,
    ) -> bool {
        match is_number(token.text) {
            true => {
                is_seen_once && !is_number(self.frames.lexicon.text(word))
                    || is_number(predictor.text)
            }
            false => {
                is_seen_once && !has_several && !token.is_value
                    || have_one_stem(&fold(predictor.text), &fold(token.text))
            }
        }
    }

    /// `low` is the rest of what `lowest` means, whatever else goes with it.
    fn is_form_of(&self, token: &Staying<'_>, word: Symbol) -> bool {
        let word = fold(self.frames.lexicon.text(word));
        word.split(' ')
            .any(|part| fold(token.text).split('_').any(|it| it != part && have_one_stem(it, part)))
    }
}

fn is_number(text: &str) -> bool {
    text.starts_with(char::is_numeric)
}

fn have_one_stem(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b && a.is_alphabetic()).count();
    shared >= STEM && shared + 1 >= a.chars().count().min(b.chars().count())
}
