//! Frames: rows with the words that may move masked. Rows of one frame are images of each other, so
//! what the data shows of swaps is in which words fill which frames.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::data::{Example, Examples, TARGET, mix, mix_bytes};
use crate::lexicon::{Lexicon, Reading, Readings, Symbol, Words};

/// One row's frame, and the words that fill it there.
#[derive(Default)]
pub(crate) struct Frame {
    /// The word of each variable, in the order of first mention.
    pub(crate) words: SmallVec<[Symbol; 8]>,
    pub(super) holes: SmallVec<[Hole; 16]>,
    /// A hash of all but the target.
    pub(super) source: u64,
    pub(super) target: u64,
    /// A hash of both.
    pub(crate) key: u64,
}

/// Where a variable's word or meaning stands.
pub(super) struct Hole {
    pub(super) text: usize,
    pub(super) bytes: Range<usize>,
    pub(super) variable: usize,
}

impl Frame {
    pub(crate) fn of(example: Example<'_>, reading: &Reading, words: &Words) -> Self {
        // More would be looked through for each mention. The rest are taken as they stand.
        const MOST_VARIABLES: usize = 64;
        let mut frame = Self::default();
        // The kernel moves no meaning that another word of the row has too.
        let shares_meaning = |word: Symbol| {
            let has = |other: &Symbol, meaning| {
                *other != word && words.meanings(*other).contains(meaning)
            };
            let mut shared =
                words.meanings(word).iter().filter(|&&it| words.meant_by(it).len() > 1);
            shared.any(|meaning| reading.symbols().iter().any(|other| has(other, meaning)))
        };
        let mut symbols = SmallVec::<[(Symbol, usize); 16]>::new();
        for (_, _, word) in reading.mentions().filter(|it| words.type_of(it.2).is_some()) {
            let variable = frame.words.len();
            if variable < MOST_VARIABLES
                && !frame.words.contains(&word)
                && !reading.pins(word)
                && !shares_meaning(word)
            {
                frame.words.push(word);
                symbols.push((word, variable));
                words.meanings(word).iter().for_each(|&meaning| symbols.push((meaning, variable)));
            }
        }
        for (text, bytes, symbol) in reading.mentions() {
            if let Some(&(_, variable)) = symbols.iter().find(|it| it.0 == symbol) {
                frame.holes.push(Hole { text, bytes, variable });
            }
        }
        let mut holes = frame.holes.iter().peekable();
        let (mut source, mut target) = (0, 0);
        for (position, (field, text)) in example.fields().iter().zip(example.texts()).enumerate() {
            let is_target = field == TARGET;
            let (hash, mut copied) = (if is_target { &mut target } else { &mut source }, 0);
            while let Some(hole) = holes.next_if(|hole| hole.text == position) {
                let word_type =
                    words.type_of(frame.words[hole.variable]).filter(|_| !is_target).unwrap_or(0);
                let between = mix_bytes(*hash, &text.as_bytes()[copied..hole.bytes.start]);
                *hash = mix(between, (word_type * MOST_VARIABLES + hole.variable) as u64);
                copied = hole.bytes.end;
            }
            *hash = mix_bytes(*hash, &text.as_bytes()[copied..]);
        }
        (frame.source, frame.target, frame.key) =
            (source, target, mix(source, target.rotate_left(1)));
        frame
    }

    pub(super) fn holes_in(&self, text: usize) -> &[Hole] {
        let rest = &self.holes[self.holes.partition_point(|hole| hole.text < text)..];
        &rest[..rest.partition_point(|hole| hole.text == text)]
    }
}

/// The distinct frames of a table that have a variable, numbered in the order of their first rows.
pub(crate) struct Frames<'a> {
    pub(super) examples: &'a Examples,
    pub(super) lexicon: &'a Lexicon,
    pub(super) words: &'a Words,
    readings: &'a Readings,
    pub(super) distinct: Vec<DistinctFrame>,
    /// The number of each row's frame. One that has none has a number past the last.
    pub(super) of_rows: Vec<u32>,
    /// For each variable of each frame, its distinct words.
    fillers: Vec<SmallVec<[Symbol; 4]>>,
}

/// One frame of a table, for all the rows that have it.
pub(super) struct DistinctFrame {
    first_row: usize,
    /// Where its variables are in `fillers`.
    variables: Range<usize>,
    pub(super) source: u64,
    pub(super) key: u64,
    /// Its distinct rows.
    pub(super) rows: usize,
}

impl<'a> Frames<'a> {
    pub(crate) fn of(
        examples: &'a Examples,
        (lexicon, words): (&'a Lexicon, &'a Words),
        readings: &'a Readings,
    ) -> Self {
        const WAVE: usize = 8192;
        let (distinct, fillers) = Default::default();
        let of_rows = Vec::with_capacity(examples.len());
        let mut this = Self { examples, lexicon, words, readings, distinct, of_rows, fillers };
        let (mut numbers, mut distinct_rows) = (FxHashMap::default(), FxHashSet::default());
        for first in (0..examples.len()).step_by(WAVE) {
            let rows = first..examples.len().min(first + WAVE);
            let summarise = |row| {
                let Frame { words, source, key, .. } = this.of_row(row);
                (row, words, source, key)
            };
            let wave: Vec<_> = rows.into_par_iter().map(summarise).collect();
            for (first_row, words, source, key) in wave {
                if words.is_empty() {
                    this.of_rows.push(u32::MAX);
                    continue;
                }
                let number = *numbers.entry(key).or_insert(this.distinct.len());
                this.of_rows.push(number as u32);
                if number == this.distinct.len() {
                    let variables = this.fillers.len()..this.fillers.len() + words.len();
                    this.fillers.resize(variables.end, SmallVec::new());
                    this.distinct.push(DistinctFrame {
                        first_row,
                        variables,
                        source,
                        key,
                        rows: 0,
                    });
                }
                if distinct_rows
                    .insert(words.iter().fold(key, |hash, word| mix(hash, word.index() as u64)))
                {
                    let seen = &mut this.distinct[number];
                    seen.rows += 1;
                    let fillers = this.fillers[seen.variables.clone()].iter_mut();
                    fillers.zip(words).for_each(|(fillers, word)| fillers.push(word));
                }
            }
        }
        this.fillers.par_iter_mut().for_each(|fillers| {
            fillers.sort_unstable();
            fillers.dedup();
            fillers.shrink_to_fit();
        });
        this
    }

    pub(super) fn of_row(&self, row: usize) -> Frame {
        Frame::of(self.examples.at(row), &self.readings.get(row), self.words)
    }

    /// The rows that have no frame.
    pub(super) fn without_holes(&self) -> impl Iterator<Item = Example<'a>> {
        let rows = self.examples.iter().zip(&self.of_rows);
        rows.filter(|it| *it.1 as usize >= self.distinct.len()).map(|it| it.0)
    }

    /// A frame's first row, and the frame as that fills it.
    pub(super) fn first(&self, number: usize) -> (Example<'a>, Frame) {
        let row = self.distinct[number].first_row;
        (self.examples.at(row), self.of_row(row))
    }

    /// The meanings at this position of a frame's first row whose words are in that row. What a word
    /// with no peer was learned to mean does not count, since that may be a fact about another.
    pub(super) fn meant(&self, number: usize, position: usize) -> Vec<&'a str> {
        let row = self.distinct[number].first_row;
        let (text, reading) = (self.examples.at(row).text(position), self.readings.get(row));
        let counts = |word| self.words.type_of(word).is_some() || !self.lexicon.settings().paired;
        let has_word =
            |symbol| self.words.meant_by(symbol).iter().any(|&it| reading.holds(it) && counts(it));
        reading.mentions_in(position).filter(|it| has_word(it.1)).map(|it| &text[it.0]).collect()
    }

    /// For each variable of a frame, the words that fill it, in order.
    pub(super) fn fillers(&self, number: usize) -> &[SmallVec<[Symbol; 4]>] {
        &self.fillers[self.distinct[number].variables.clone()]
    }

    /// What stands for a word in the text at this position: the word, or in a translation its meaning.
    pub(super) fn spelling(&self, word: Symbol, position: usize) -> &'a str {
        let is_target = self.examples.fields()[position] == TARGET;
        self.lexicon.text(*self.words.meanings(word).first().filter(|_| is_target).unwrap_or(&word))
    }

    pub(super) fn type_of(&self, word: Symbol) -> usize {
        self.words.type_of(word).unwrap_or(0)
    }
}
