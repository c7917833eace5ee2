//! A lexicon and a strategy, fitted to some examples.

use std::ops::ControlFlow;

use super::rewriter::Table;
use super::strategy::{self, Change, Strategy, View};
use super::{Rewriter, Witnessing, swap};
use crate::augment::{AugmentOptions, Method, Pipeline, Random, random};
use crate::data::kinds::Refusal;
use crate::data::{Example, Examples};
use crate::learn::Induction;
use crate::lexicon::{Group, Lexicon, Reading, Symbol, Words};
use crate::{Error, Result};

/// An orbit may be vast, and a row whose columns contradict it refuses all of it.
pub(super) const MOST_REFUSED: usize = 10_000;

#[derive(Debug)]
pub(crate) struct Mapper {
    pub(super) view: View,
    pub(super) rewriter: Rewriter,
    pub(super) strategy: Box<dyn Strategy>,
    pub(crate) pipeline: Pipeline,
    pub(super) examples: Examples,
    pub(super) table: Table,
    carry: Vec<String>,
    seed: u64,
    pub(in crate::augment) induction: Option<Induction>,
    /// Whether each word that no row has gets a row before any is drawn.
    pub(in crate::augment) covers_unseen: bool,
}

impl Mapper {
    pub(crate) fn fit(examples: &Examples, options: AugmentOptions) -> Result<Self> {
        Self::fit_with(examples, options, true)
    }

    /// As [`Self::fit`], but with a lexicon's types as they stand, even if it has none, and wherever
    /// they apply. This is for testing the lexicon itself.
    pub(crate) fn fit_as_written(examples: &Examples, options: AugmentOptions) -> Result<Self> {
        Self::fit_with(examples, options, false)
    }

    fn fit_with(examples: &Examples, options: AugmentOptions, may_learn: bool) -> Result<Self> {
        let AugmentOptions { method, lexicon, seed, keep, carry, .. } = options;
        let (lexicon, induction) = match lexicon {
            Some(lexicon) => (lexicon, None),
            None => Induction::learn(examples)
                .map(|learned| (learned.lexicon().clone(), Some(learned)))?,
        };
        let mut words = Words::of(&lexicon);
        if may_learn && !words.is_typed() && !words.types().is_empty() {
            split_by_use(&mut words, &lexicon, examples);
        }
        // Relations alone, as in a file of triples, say which words are alike by their symmetries.
        let is_swap = matches!(method, Method::Swap | Method::Substitute);
        if is_swap && !words.is_typed() && !words.has_meanings() {
            let group = Group::of(&lexicon);
            let is_type = |it: &&Vec<Symbol>| it.len() > 1 && words.is_related(it[0]);
            words.set_types(group.orbits().iter().filter(is_type).cloned().collect());
        }
        if examples.codes_position().is_some() {
            check_grounded(&lexicon, &words)?;
        }
        let misspellings = matches!(method, Method::Group | Method::Local);
        let mut rewriter = Rewriter::new(&lexicon, examples, &keep, misspellings);
        let mut table = rewriter.read_all(&lexicon, &words, examples);
        let pipeline = Pipeline::for_maps(examples, &lexicon, &words, &table.readings, &carry)?;
        if may_learn {
            rewriter.test_on(&lexicon, &words, examples, &pipeline.schema, &mut table);
        }
        let view = View::new(lexicon, words);
        let strategy =
            strategy::prepare(method, &view, &rewriter.reader, (&table.readings, examples.len()));
        Ok(Self {
            view,
            rewriter,
            strategy,
            pipeline,
            examples: examples.clone(),
            table,
            carry,
            seed,
            induction,
            covers_unseen: false,
        })
    }

    pub(crate) fn lexicon(&self) -> &Lexicon {
        &self.view.lexicon
    }

    /// For the images of its examples. The lexicon `is_given` if it is all that a file says.
    pub(crate) fn witnessing(&self, is_given: bool) -> Witnessing<'_> {
        let trusted = (&self.examples, &self.table.readings);
        Witnessing::new((self.lexicon(), is_given), (&self.rewriter, &self.pipeline), trusted)
    }

    /// What was learned, if no lexicon was given.
    pub(crate) fn induction(&self) -> Option<&Induction> {
        self.induction.as_ref()
    }

    /// What the user should know of the lexicon, and of how the method applies to it.
    pub(crate) fn notes(&self) -> Vec<String> {
        let learning = self.induction.iter().flat_map(Induction::notes);
        learning.chain(self.strategy.caveat(&self.view).map(str::to_owned)).collect()
    }

    /// The sets of words that swaps exchange.
    pub(crate) fn types(&self) -> impl ExactSizeIterator<Item = &[Symbol]> {
        self.view.words.types().iter().map(Vec::as_slice)
    }

    /// Adds the whole row of a change that [`Self::apply`] gave to `out`, and tells whether it did.
    pub(crate) fn remake(&self, example: Example<'_>, change: &Change, out: &mut Examples) -> bool {
        self.make(&self.pipeline, example, &self.read(example), change, out).is_ok()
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
        out.push_edited(example, &reading.edits(self.lexicon(), &self.view.words, change.moves())?);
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
            out.push_edited(
                example,
                &reading.edits(self.lexicon(), &self.view.words, change.moves())?,
            );
            Some(peer)
        };
        peers.iter().filter(|&&peer| !reading.holds(peer)).filter_map(replace).collect()
    }

    /// A pipeline for examples that have other columns than those it was fitted on.
    pub(super) fn pipeline_for(
        &self,
        examples: &Examples,
        table: &Table,
    ) -> Result<Option<Pipeline>> {
        let View { lexicon, words, .. } = &self.view;
        let is_other = examples.columns() != self.examples.columns();
        is_other
            .then(|| Pipeline::for_maps(examples, lexicon, words, &table.readings, &self.carry))
            .map(|pipeline| pipeline?.with_inputs_of(&self.pipeline, examples))
            .transpose()
    }

    /// Adds the whole row that a change makes of `parent` to `out`.
    pub(super) fn make(
        &self,
        pipeline: &Pipeline,
        parent: Example<'_>,
        reading: &Reading,
        change: &Change,
        out: &mut Examples,
    ) -> Result<(), Refusal> {
        let View { lexicon, words, .. } = &self.view;
        let edits =
            self.rewriter.edits((lexicon, words), pipeline, (parent, reading), change.moves())?;
        pipeline.make(parent, &edits, out)
    }

    pub(super) fn read(&self, example: Example<'_>) -> Reading {
        self.rewriter.read(&self.view.lexicon, &self.view.words, example)
    }

    /// Visits the example's changes until `visit` breaks, or has refused so many in a row. It
    /// may leave out the swaps of `spent` words with those that the example lacks.
    pub(super) fn each(
        &self,
        (example, reading): (Example<'_>, &Reading),
        spent: &[Symbol],
        most_refused: usize,
        mut visit: impl FnMut(Change) -> ControlFlow<(), bool>,
    ) {
        let (mut refused, suits) = (0, self.suits(example, reading));
        let _ = self.strategy.each(&self.view, reading, spent, &suits, &mut |change| {
            refused = if visit(change)? { 0 } else { refused + 1 };
            if refused < most_refused { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    /// A change that `make` takes. `None` only if the example has none, or refuses so many in a row.
    pub(super) fn draw(
        &self,
        (example, reading): (Example<'_>, &Reading),
        index: usize,
        epoch: u64,
        most_refused: usize,
        mut make: impl FnMut(&Change) -> bool,
    ) -> Option<Change> {
        const TRIES: usize = 16;
        let mut random = self.random(index as u64, epoch);
        let suits = self.suits(example, reading);
        let mut found = (0..TRIES).find_map(|_| {
            self.strategy.draw(&self.view, reading, &suits, &mut random).filter(&mut make)
        });
        // Listing a slot's values takes a pass over its type, which a whole run leaves to its end.
        if found.is_none() && (most_refused == MOST_REFUSED || !self.lexicon().settings().annotated)
        {
            self.each((example, reading), &[], most_refused, |change| {
                found = Some(change).filter(&mut make);
                if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(false) }
            });
        }
        found
    }

    fn suits(&self, example: Example<'_>, reading: &Reading) -> impl Fn(Symbol, Symbol) -> bool {
        self.rewriter.suits((&self.view.lexicon, &self.view.words), (example, reading))
    }

    pub(super) fn random(&self, index: u64, epoch: u64) -> Random {
        random(self.seed, epoch, index)
    }
}

/// A word that moved without its pixels would contradict the picture.
fn check_grounded(lexicon: &Lexicon, words: &Words) -> Result<()> {
    let has_codes = |word: Symbol| words.meanings(word).iter().any(|&it| lexicon.is_code(it));
    words.types().iter().flatten().find(|&&word| !has_codes(word)).map_or(Ok(()), |&word| {
        Err(Error::Usage(format!(
            "the lexicon gives `{}` no codes, so it would be swapped without its pixels\n  help: list them under [meanings], with `meanings_in = \"codes\"`; `lexsym induce DATA -o FILE` writes such a lexicon",
            lexicon.text(word)
        )))
    })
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
