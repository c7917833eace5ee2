//! Target tokens that are only ever seen with one word, and that nothing else in the source explains.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fixed_tokens::{FixedToken, Reader};
use crate::data::{Example, fold};
use crate::learn::thresholds::swaps::{MOST_COMPARISONS, MOST_TRIED, STEM};
use crate::lexicon::Symbol;

/// What is known of a token that has some word beside it in all of its rows.
struct Tie {
    words: SmallVec<[Symbol; 4]>,
    /// In order.
    frames: Vec<usize>,
}

/// The ties of a table, by their tokens' hashes.
struct Ties<'a> {
    reader: &'a Reader<'a>,
    all: FxHashMap<u64, Tie>,
    /// The frames whose sources have each token, in order.
    postings: FxHashMap<u64, Vec<usize>>,
    /// Whether most rows have no tie. In free text most have several, and that says nothing.
    are_rare: bool,
}

/// The ties so far, by their tokens' hashes.
#[derive(Default)]
pub(super) struct TieFinder(FxHashMap<u64, Tie>);

impl TieFinder {
    /// Notes the tokens of a frame's target.
    pub(super) fn observe(
        &mut self,
        reader: &Reader<'_>,
        number: usize,
        meaning: &[FixedToken<'_>],
    ) {
        let fillers = reader.frames.fillers(number).iter().filter(|it| it.len() == 1);
        let sole = SmallVec::from_iter(fillers.map(|it| it[0]));
        for token in meaning {
            let first = || Tie { words: sole.clone(), frames: Vec::new() };
            let tie = self.0.entry(token.hash).or_insert_with(first);
            tie.words.retain(|word| sole.contains(word));
            tie.frames.extend((!tie.words.is_empty()).then_some(number));
        }
    }

    /// Each frame and variable that a token of the target is tied to.
    pub(super) fn find<'a>(self, reader: &'a Reader<'a>) -> Vec<(usize, usize)> {
        let (seen, Self(mut all)) = (&reader.frames.distinct, self);
        all.retain(|_, tie| !tie.words.is_empty());
        let mut tied = Vec::from_iter(all.values().flat_map(|tie| &tie.frames).copied());
        tied.sort_unstable();
        tied.dedup();
        let tied_rows: usize = tied.iter().map(|&number| seen[number].rows).sum();
        let are_rare = 2 * tied_rows < seen.iter().map(|it| it.rows).sum();
        let mut postings = FxHashMap::<u64, Vec<usize>>::default();
        if !tied.is_empty() {
            reader.each(|number, [source, _]| {
                source
                    .iter()
                    .for_each(|token| postings.entry(token.hash).or_default().push(number));
            });
        }
        let ties = Ties { reader, all, postings, are_rare };
        let of_frame =
            |number| ties.variables(number).into_iter().map(move |variable| (number, variable));
        tied.into_par_iter().flat_map_iter(of_frame).collect()
    }
}

/// The cells that are long enough to be a text that the target is taken from.
pub(super) fn passages(row: Example<'_>, target: usize) -> impl Iterator<Item = &str> {
    let cells = row.cells().map(|(_, cell)| cell.text);
    cells.filter(move |text| text.len() > 2 * row.text(target).len())
}

impl Ties<'_> {
    /// The variables of a frame that must stay.
    fn variables(&self, number: usize) -> Vec<usize> {
        let (frames, [source, meaning]) = (self.reader.frames, self.reader.sides(number));
        let mut tied =
            Vec::from_iter(meaning.iter().filter_map(|it| Some((it, self.all.get(&it.hash)?))));
        let is_too_long = source.len() * tied.len() > MOST_COMPARISONS;
        let quoted = Vec::from_iter(passages(frames.first(number).0, self.reader.target).map(fold));
        tied.retain(|(token, _)| {
            is_too_long || !quoted.iter().any(|it| it.contains(&*fold(token.text)))
        });
        // A new wording may bring one new symbol. With more, any of them may be the word's.
        let mut foreign = tied.iter().filter(|(token, _)| {
            !is_number(token.text) && !source.iter().any(|it| have_one_stem(it.text, token.text))
        });
        let has_several = !is_too_long && self.are_rare && foreign.nth(1).is_some();
        let stays = |&variable: &usize| {
            let word = frames.fillers(number)[variable][0];
            let text = frames.lexicon.text(word);
            tied.iter().filter(|(_, tie)| tie.words.contains(&word)).any(|&(token, tie)| {
                let explains = |other| self.explains(other, (token, tie), text, has_several);
                is_too_long || is_form_of(token.text, text) || !source.iter().any(explains)
            })
        };
        (0..frames.fillers(number).len()).filter(stays).collect()
    }

    /// Whether a token of the source accounts for a tied one, so that `word` need not.
    fn explains(
        &self,
        other: &FixedToken<'_>,
        (token, tie): (&FixedToken<'_>, &Tie),
        word: &str,
        has_several: bool,
    ) -> bool {
        let rows = &self.postings[&other.hash];
        let mut tried = rows.iter().step_by(rows.len().div_ceil(MOST_TRIED));
        if rows.len() > tie.frames.len() || !tried.all(|it| tie.frames.binary_search(it).is_ok()) {
            return false;
        }
        // Any token that is seen once predicts all of its target. It explains a part only where there
        // is no likelier cause: a value may be a fact about the word, and a number worked out from it.
        let is_seen_once = tie.frames.len() == 1;
        rows.len() > 1
            || match is_number(token.text) {
                true => is_seen_once && !is_number(word) || is_number(other.text),
                false => {
                    is_seen_once && !has_several && !token.is_value
                        || have_one_stem(other.text, token.text)
                }
            }
    }
}

/// `low` is the rest of what `lowest` means, whatever else goes with it.
fn is_form_of(token: &str, word: &str) -> bool {
    word.split(' ')
        .any(|part| token.split('_').any(|it| fold(it) != fold(part) && have_one_stem(it, part)))
}

pub(super) fn is_number(text: &str) -> bool {
    text.starts_with(char::is_numeric)
}

pub(super) fn have_one_stem(a: &str, b: &str) -> bool {
    let is_shared =
        |(a, b): &(char, char)| a.is_alphabetic() && a.to_lowercase().eq(b.to_lowercase());
    let shared = a.chars().zip(b.chars()).take_while(is_shared).count();
    shared >= STEM && shared + 1 >= a.chars().count().min(b.chars().count())
}
