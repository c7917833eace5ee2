//! The sentences of frames, as tokens and holes.

use std::borrow::Cow;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::data::{Example, Split, TARGET, Token, TokenKind, mix, mix_bytes, tokens};
use crate::learn::frames::{Frame, Frames};
use crate::learn::thresholds::swaps::{FUNCTION_WORD, MOST_FRAMES};
use crate::lexicon::{Symbol, Words};

pub(super) const APOSTROPHES: [char; 2] = ['\'', '’'];

/// The hash of every hole.
const HOLE: u64 = u64::from_le_bytes(*b"any word");

/// A case fold would not do, since it takes `mı` for `mi`.
pub(super) fn lowercase(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_uppercase) { text.to_lowercase().into() } else { text.into() }
}

pub(super) struct Sentence<'a> {
    pub(super) text: &'a str,
    pub(super) items: Vec<Item<'a>>,
    /// The row's target, if that is another text.
    pub(super) meaning: &'a str,
    /// A hash of the frame's target.
    pub(super) target: u64,
}

/// A token or a hole.
pub(super) struct Item<'a> {
    /// As it is written. An elided word has its apostrophe.
    pub(super) text: &'a str,
    /// A token in small letters.
    pub(super) lower: Cow<'a, str>,
    pub(super) start: usize,
    /// A hole's variable, and the word that fills it in this row.
    pub(super) hole: Option<(usize, Symbol)>,
    pub(super) is_word: bool,
    /// The same for a token in any case, and for all holes.
    pub(super) hash: u64,
}

impl Item<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn is_elided(&self) -> bool {
        self.is_word && self.hole.is_none() && self.text.ends_with(APOSTROPHES)
    }
}

impl<'a> Sentence<'a> {
    /// The text at a position of the row, cut in this way.
    pub(super) fn of(row: Example<'a>, frame: &Frame, (position, split): (usize, Split)) -> Self {
        let (text, mut items) = (row.text(position), Vec::<Item<'a>>::new());
        // The edge of a slot may be inside a token.
        let mut holes = frame.holes_in(position).iter().peekable();
        let edges =
            holes.clone().flat_map(|hole| [hole.bytes.start, hole.bytes.end]).chain([text.len()]);
        let pieces = edges.scan(0, |start, end| Some(std::mem::replace(start, end)..end));
        let cut = pieces.flat_map(|piece| {
            tokens(&text[piece.clone()], split)
                .map(move |it| Token { start: piece.start + it.start, ..it })
        });
        for token in cut {
            let start = token.start;
            if let Some(hole) = holes.next_if(|hole| hole.bytes.start <= start) {
                items.push(Item {
                    text: &text[hole.bytes.clone()],
                    lower: "".into(),
                    start: hole.bytes.start,
                    hole: Some((hole.variable, frame.words[hole.variable])),
                    is_word: true,
                    hash: HOLE,
                });
                continue;
            }
            let elides = token.text.starts_with(APOSTROPHES)
                && text[token.end()..].starts_with(char::is_alphabetic);
            match items.last_mut() {
                Some(last) if start < last.end() => {}
                Some(last)
                    if elides && last.end() == start && last.is_word && last.hole.is_none() =>
                {
                    last.text = &text[last.start..token.end()];
                }
                _ => {
                    let (lower, is_word) = (lowercase(token.text), token.kind == TokenKind::Word);
                    let hash = mix_bytes(0, lower.as_bytes());
                    items.push(Item { text: token.text, lower, start, hole: None, is_word, hash });
                }
            }
        }
        let target = row.fields().iter().position(|it| it == TARGET).filter(|&it| it != position);
        Self { text, items, meaning: target.map_or("", |it| row.text(it)), target: frame.target }
    }

    /// Each hole's place among the items, its variable and its word.
    pub(super) fn holes(&self) -> impl Iterator<Item = (usize, usize, Symbol)> {
        self.items
            .iter()
            .enumerate()
            .filter_map(|(at, item)| item.hole.map(|(variable, word)| (at, variable, word)))
    }
}

/// The sentences at one position of some frames from all over a table, each after its frame's number.
pub(super) struct Sample<'a> {
    pub(super) frames: &'a Frames<'a>,
    pub(super) text: (usize, Split),
    pub(super) sentences: Vec<(usize, Sentence<'a>)>,
    step: usize,
}

impl<'a> Sample<'a> {
    pub(super) fn of(frames: &'a Frames<'a>, text: (usize, Split)) -> Self {
        let step = frames.distinct.len().div_ceil(MOST_FRAMES).max(1);
        let this = Self { frames, text, sentences: Vec::new(), step };
        let numbers = (0..frames.distinct.len()).into_par_iter().step_by(step);
        Self { sentences: numbers.map(|number| this.read(number)).collect(), ..this }
    }

    /// The sentences of the frames that are not in the sample.
    pub(super) fn rest(&self) -> impl Iterator<Item = (usize, Sentence<'a>)> {
        (0..self.frames.distinct.len())
            .filter(|number| number % self.step != 0)
            .map(|it| self.read(it))
    }

    /// Some of the sentences that have an apostrophe and no word that may move.
    pub(super) fn elisions(&self) -> impl Iterator<Item = Sentence<'a>> {
        let text = self.text;
        let rows =
            self.frames.without_holes().filter(move |it| it.text(text.0).contains(APOSTROPHES));
        rows.take(MOST_FRAMES).map(move |row| Sentence::of(row, &Frame::default(), text))
    }

    fn read(&self, number: usize) -> (usize, Sentence<'a>) {
        let (row, frame) = self.frames.first(number);
        (number, Sentence::of(row, &frame, self.text))
    }
}

/// Sets of types that fill the same sentences. The genders of nouns may each be a type, with a few
/// exceptions, and only together do they show what alternates.
#[derive(Debug, Default)]
pub(super) struct Families {
    /// For each type, the one that stands for its family.
    of_type: Vec<usize>,
}

impl Families {
    pub(super) fn find(Sample { frames, sentences, .. }: &Sample<'_>) -> Self {
        let (mut families, mut first_in) =
            (UnionFind::new(frames.words.types().len()), FxHashMap::default());
        for (_, sentence) in sentences.iter().filter(|it| it.1.items.len() > 1) {
            // Short words are left out, since they may be what differs.
            let counts = |it: &&Item<'_>| {
                it.hole.is_some() || it.text.chars().nth(FUNCTION_WORD - 1).is_some()
            };
            let outline = sentence
                .items
                .iter()
                .filter(counts)
                .fold(sentence.target, |hash, it| mix(hash, it.hash));
            for (_, variable, word) in sentence.holes() {
                let word_type = frames.type_of(word);
                families
                    .union(word_type, *first_in.entry((outline, variable)).or_insert(word_type));
            }
        }
        Self { of_type: families.into_labeling() }
    }

    pub(super) fn of(&self, words: &Words, word: Symbol) -> usize {
        words.type_of(word).map_or(0, |word_type| self.of_type[word_type])
    }

    /// The families that have several types.
    pub(super) fn merged(&self) -> impl Iterator<Item = usize> {
        (0..).zip(&self.of_type).filter(|&(word_type, &family)| word_type != family).map(|it| *it.1)
    }
}
