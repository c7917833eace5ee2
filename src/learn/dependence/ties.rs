//! Target tokens that are only ever seen with one word, and that nothing else in the source explains.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::data::tree::Role;
use crate::data::{Example, Split, TokenKind, fold, tokens};
use crate::learn::frames::{Frame, Frames};
use crate::learn::thresholds::swaps::STEM;
use crate::lexicon::Symbol;

/// A word of a frame that is in no hole.
struct Staying<'a> {
    hash: u64,
    text: &'a str,
}

/// Those of the source, and those of the target that are no copies of them. Each is sorted by hash.
type Sides<'a> = [Vec<Staying<'a>>; 2];

/// Each frame and variable that a token of the target is tied to.
pub(super) fn find<'a>(frames: &'a Frames<'a>, target: usize) -> Vec<(usize, usize)> {
    let reader = Reader::new(frames, target);
    let ties = reader.ties();
    let mut doubtful = Vec::from_iter(ties.values().flat_map(|tie| &tie.frames).copied());
    doubtful.sort_unstable();
    doubtful.dedup();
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
        for (token, tie) in meaning.iter().filter_map(|it| Some((it, ties.get(&it.hash)?))) {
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
                        || reader.may_be_its_word(other, token, tie, fillers[0])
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

struct Reader<'a> {
    frames: &'a Frames<'a>,
    target: usize,
    splits: Vec<Split>,
    /// Whether only the values of the target count, since the rest is markup.
    has_places: bool,
}

impl<'a> Reader<'a> {
    fn new(frames: &'a Frames<'a>, target: usize) -> Self {
        let Frames { examples, lexicon, .. } = frames;
        let split =
            |field: &String| lexicon.split_of(field).unwrap_or_else(|| examples.split_of(field));
        let has_places =
            lexicon.syntax_of(&examples.fields()[target]).is_some_and(|it| it.names_places());
        Self { frames, target, splits: examples.fields().iter().map(split).collect(), has_places }
    }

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

    fn each(&self, mut visit: impl FnMut(usize, &Sides<'a>)) {
        const WAVE: usize = 1024;
        let all = self.frames.seen.len();
        for first in (0..all).step_by(WAVE) {
            let numbers = (first..all.min(first + WAVE)).into_par_iter();
            let wave: Vec<Sides<'a>> = numbers.map(|number| self.sides(number)).collect();
            (first..).zip(&wave).for_each(|(number, sides)| visit(number, sides));
        }
    }

    fn sides(&self, number: usize) -> Sides<'a> {
        let (row, frame) = self.frames.first(number);
        let mut sides = Sides::default();
        for (position, text) in row.texts().enumerate() {
            let side = &mut sides[usize::from(position == self.target)];
            let syntax = self.frames.lexicon.syntax_of(&row.fields()[position]);
            match syntax.filter(|_| self.has_places) {
                Some(syntax) => {
                    for part in syntax.parts(text).iter().filter(|part| part.role == Role::Value) {
                        self.add(row, &frame, position, part.bytes.clone(), side);
                    }
                }
                None => self.add(row, &frame, position, 0..text.len(), side),
            }
            side.sort_unstable_by_key(|token| token.hash);
            side.dedup_by_key(|token| token.hash);
        }
        let [source, meaning] = &mut sides;
        meaning.retain(|token| source.binary_search_by_key(&token.hash, |it| it.hash).is_err());
        sides
    }

    fn add(
        &self,
        row: Example<'a>,
        frame: &Frame,
        position: usize,
        bytes: Range<usize>,
        side: &mut Vec<Staying<'a>>,
    ) {
        let holes = frame.holes_in(position);
        for token in tokens(&row.text(position)[bytes.clone()], self.splits[position]) {
            let start = bytes.start + token.start;
            let is_in_hole = || {
                let next = holes.get(holes.partition_point(|hole| hole.bytes.end <= start));
                next.is_some_and(|hole| hole.bytes.start <= start)
            };
            if token.kind == TokenKind::Word && !is_in_hole() {
                side.push(Staying { hash: xxh3_64(fold(token.text).as_bytes()), text: token.text });
            }
        }
    }

    /// Any token that is seen once predicts all of its target. It explains a part only where there is
    /// no likelier cause: a value may be a fact about the word, and a number worked out from it.
    fn may_be_its_word(
        &self,
        predictor: &Staying<'_>,
        token: &Staying<'_>,
        tie: &Tie,
        word: Symbol,
    ) -> bool {
        let is_number = |text: &str| text.starts_with(char::is_numeric);
        match is_number(token.text) {
            true => !is_number(self.frames.lexicon.text(word)) || is_number(predictor.text),
            false => {
                tie.frames.len() == 1 && !self.has_places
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

fn have_one_stem(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b && a.is_alphabetic()).count();
    shared >= STEM && shared + 1 >= a.chars().count().min(b.chars().count())
}
