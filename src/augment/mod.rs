//! Making new examples from old ones.

mod batch;
mod doubts;
mod gate;
mod group;
mod local;
mod method;
mod swap;

use std::ops::ControlFlow;

use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_128;

pub use batch::{Amount, RunOptions, Summary};
pub use method::{Method, Trust};

use crate::Result;
use crate::example::{Example, Examples};
use crate::induce::Induction;
use crate::lexicon::{Lexicon, Reader, Reading, Symbol, Words};
pub(crate) use doubts::Doubts;
use method::{Change, Random, Strategy, View};

/// How to fit an [`Augmenter`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct AugmentOptions {
    /// How new examples are made.
    pub method: Method,
    /// Without one, a lexicon is learned from the examples.
    pub lexicon: Option<Lexicon>,
    /// All randomness is derived from this, the epoch and the example's index.
    pub seed: u64,
    /// Words and phrases that must never change.
    pub keep: Vec<String>,
}

/// Where a new example came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    parent: usize,
    change: Change,
    is_checked: bool,
}

impl Origin {
    fn new(parent: usize, change: Change) -> Self {
        Self { parent, change, is_checked: false }
    }

    /// The index of the example that was changed.
    pub fn parent(&self) -> usize {
        self.parent
    }

    /// Each symbol of the parent that was replaced, and its replacement.
    pub fn moves(&self) -> &[(Symbol, Symbol)] {
        self.change.moves()
    }

    /// How far the new example can be trusted.
    pub fn trust(&self) -> Trust {
        if self.is_checked { Trust::Checked } else { self.change.trust() }
    }
}

/// Makes new examples, one at a time or for a whole data set.
#[derive(Debug)]
pub struct Augmenter {
    view: View,
    reader: Reader,
    doubts: Doubts,
    strategy: Box<dyn Strategy>,
    method: Method,
    fields: Vec<String>,
    seed: u64,
    induction: Option<Induction>,
}

impl Augmenter {
    /// Prepares to augment examples like these.
    pub fn fit(examples: &Examples, options: AugmentOptions) -> Result<Self> {
        Self::fit_with(examples, options, true)
    }

    /// As [`Self::fit`], but with a lexicon's types as they stand, even if it has none.
    pub(crate) fn fit_as_written(examples: &Examples, options: AugmentOptions) -> Result<Self> {
        Self::fit_with(examples, options, false)
    }

    fn fit_with(
        examples: &Examples,
        options: AugmentOptions,
        may_learn_types: bool,
    ) -> Result<Self> {
        let AugmentOptions { method, lexicon, seed, keep } = options;
        let (lexicon, induction) = match lexicon {
            Some(lexicon) => (lexicon, None),
            None => Induction::learn(examples)
                .map(|learned| (learned.lexicon().clone(), Some(learned)))?,
        };
        let mut words = Words::of(&lexicon);
        if may_learn_types && !words.is_typed() && !words.types().is_empty() {
            split_by_use(&mut words, &lexicon, examples);
        }
        let reader = Reader::new(&lexicon, examples, &keep);
        let doubts =
            Doubts::new(&lexicon, examples, matches!(method, Method::Group | Method::Local));
        let view = View { lexicon, words };
        let strategy = method.prepare(&view, &reader, examples);
        Ok(Self {
            view,
            reader,
            doubts,
            strategy,
            method,
            fields: examples.fields().to_vec(),
            seed,
            induction,
        })
    }

    /// The lexicon in use.
    pub fn lexicon(&self) -> &Lexicon {
        &self.view.lexicon
    }

    /// The method in use.
    pub fn method(&self) -> Method {
        self.method
    }

    /// What was learned, if no lexicon was given.
    pub fn induction(&self) -> Option<&Induction> {
        self.induction.as_ref()
    }

    /// What the user should know of how the method applies to this lexicon.
    pub(crate) fn caveat(&self) -> Option<&str> {
        self.strategy.caveat()
    }

    /// The sets of words that swaps exchange.
    pub fn types(&self) -> impl ExactSizeIterator<Item = &[Symbol]> {
        self.view.words.types().iter().map(Vec::as_slice)
    }

    /// One changed copy of an example, or `None` if nothing applies to it. The result depends only
    /// on the texts, the seed, `index` and `epoch`, so this suits a data loader with many workers.
    ///
    /// It fails unless there are as many texts as in the examples that it was fitted on.
    pub fn apply(
        &self,
        texts: &[impl AsRef<str>],
        index: usize,
        epoch: u64,
    ) -> Result<Option<(Vec<String>, Origin)>> {
        let (mut given, mut made) = (self.no_examples(), self.no_examples());
        given.push(texts)?;
        let reading = self.read(given.at(0));
        Ok(self.draw(&reading, index, epoch).map(|change| {
            reading.write_image(self.lexicon(), given.at(0), change.moves(), &mut made);
            (made.at(0).texts().map(str::to_owned).collect(), Origin::new(index, change))
        }))
    }

    /// Adds the example's image to `out` if the kernel allows these moves there, and gives those that applied.
    pub(crate) fn map_into(
        &self,
        example: Example<'_>,
        moves: &[(Symbol, Symbol)],
        out: &mut Examples,
    ) -> Option<Vec<(Symbol, Symbol)>> {
        let reading = self.read(example);
        let change = self.view.check(&reading, moves)?;
        reading.write_image(self.lexicon(), example, change.moves(), out);
        Some(change.moves().to_vec())
    }

    /// Adds the example to `out` with `word` swapped for each peer that it lacks, and gives those peers.
    pub(crate) fn replace_into(
        &self,
        example: Example<'_>,
        word: Symbol,
        peers: &[Symbol],
        out: &mut Examples,
    ) -> Vec<Symbol> {
        let reading = self.read(example);
        let replace = |&peer: &Symbol| {
            let change = swap::exchange(&self.view, &reading, word, peer)?;
            reading.write_image(self.lexicon(), example, change.moves(), out);
            Some(peer)
        };
        peers.iter().filter(|&&peer| !reading.holds(peer)).filter_map(replace).collect()
    }

    fn no_examples(&self) -> Examples {
        Examples::new(&self.fields)
    }

    fn read(&self, example: Example<'_>) -> Reading {
        let reading = self.reader.read(&self.view.lexicon, &self.view.words, example);
        self.doubts.find(example, &reading).map_or(reading, Reading::doubtful)
    }

    /// `None` only if the example has no change at all.
    fn draw(&self, reading: &Reading, index: usize, epoch: u64) -> Option<Change> {
        const TRIES: usize = 16;
        let mut random = self.random(index as u64, epoch);
        let lucky = (0..TRIES).find_map(|_| self.strategy.draw(&self.view, reading, &mut random));
        lucky.or_else(|| {
            let mut first = None;
            let _ = self.strategy.each(&self.view, reading, &mut |change| {
                first = Some(change);
                ControlFlow::Break(())
            });
            first
        })
    }

    fn random(&self, index: u64, epoch: u64) -> Random {
        let key = [self.seed, epoch, index].map(u64::to_le_bytes);
        Random::from_seed(xxh3_128(key.as_flattened()).to_le_bytes())
    }
}

/// A lexicon of meanings alone would let `walk` become `left`. If the data shows several types
/// among its words, those are used.
fn split_by_use(words: &mut Words, lexicon: &Lexicon, examples: &Examples) {
    let Ok(learned) = Induction::learn(examples) else { return };
    let listed = |text: &String| lexicon.symbol(text).filter(|&word| words.type_of(word).is_some());
    let types = learned.types().map(|texts| texts.iter().filter_map(listed).collect::<Vec<_>>());
    let types: Vec<Vec<Symbol>> = types.filter(|members| members.len() > 1).collect();
    if types.len() > 1 {
        words.set_types(types);
    }
}
