//! Augmenting a whole data set: each new example once, in an order that threads do not affect.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::gate::{Gate, Write};
use super::{Augmenter, Origin};
use crate::example::{Example, Examples, fingerprint};
use crate::lexicon::Reading;
use crate::{Composition, Result};

/// How many new examples to make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Amount {
    /// As many as there are examples.
    #[default]
    AsMany,
    /// This many.
    Count(usize),
    /// Every one that the method can make.
    All,
}

/// What [`Augmenter::run`] is to make.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct RunOptions<'a> {
    /// How many.
    pub amount: Amount,
    /// No new example has the source of one of these.
    pub exclude: &'a [&'a Examples],
    /// No example that this refutes is written, and those that it accepts are [`Trust::Checked`](super::Trust::Checked).
    pub composition: Option<&'a dyn Composition>,
}

/// What [`Augmenter::run`] did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The new examples.
    pub made: usize,
    /// Whether those are all that there are.
    pub exhausted: bool,
    /// The distinct results that were left out because of [`RunOptions::exclude`].
    pub excluded: usize,
    /// The results that the composition refuted, by cause.
    pub refuted: BTreeMap<String, usize>,
    /// The new examples that it could not judge, by cause.
    pub unknown: BTreeMap<String, usize>,
    /// The results that were among the examples, or had been made already.
    pub repeats: usize,
    /// The examples that hold a symbol of the lexicon.
    pub(crate) with_symbols: usize,
    /// The examples in which a word may move although none of its meanings is there.
    pub(crate) with_lone_words: usize,
    /// Each ambiguous or misspelt word that made examples be left alone, and how many.
    pub doubtful_words: BTreeMap<String, usize>,
}

/// An example stops being drawn from when this many draws in a row give nothing new.
const PATIENCE: u8 = 6;
const PARENTS_PER_JOB: usize = 128;
const JOBS_PER_WAVE: usize = 16;

impl Augmenter {
    /// Hands each new example to `write` as it is made, and stops at the first error of that.
    ///
    /// Repeats are recognised by a 64-bit hash, so a run of a billion rows may miss one or two.
    pub fn run(
        &self,
        examples: &Examples,
        options: RunOptions<'_>,
        write: impl FnMut(Example<'_>, &Origin) -> Result<()>,
    ) -> Result<Summary> {
        examples.check_fields(&self.fields)?;
        let readings = self.read_all(examples);
        let wanted = match options.amount {
            Amount::AsMany => examples.len(),
            Amount::Count(count) => count,
            Amount::All => usize::MAX,
        };
        let parents: Vec<usize> =
            (0..examples.len()).filter(|&at| !readings[at].symbols().is_empty()).collect();
        let mut gate = Gate::new(examples, options, wanted, write);
        gate.summary.with_symbols = parents.len();
        gate.summary.with_lone_words =
            readings.iter().filter(|reading| reading.has_lone_word(&self.view.words)).count();
        for word in readings.iter().filter_map(Reading::doubt) {
            *gate.summary.doubtful_words.entry(word.to_owned()).or_default() += 1;
        }
        let job = Job { augmenter: self, examples, readings };
        if options.amount != Amount::All {
            job.sample(&parents, &mut gate)?;
        }
        job.enumerate(&parents, &mut gate)?;
        gate.judge()?;
        Ok(Summary { exhausted: !gate.is_closed(), ..gate.summary })
    }

    /// An upper bound on the rows that [`Amount::All`] makes. It counts repeats too.
    pub fn at_most(&self, examples: &Examples) -> Result<u64> {
        examples.check_fields(&self.fields)?;
        let bounds = (0..examples.len())
            .into_par_iter()
            .map(|at| self.strategy.at_most(&self.view, &self.read(examples.at(at))));
        Ok(bounds.reduce(|| 0, u64::saturating_add))
    }

    fn read_all(&self, examples: &Examples) -> Vec<Reading> {
        (0..examples.len()).into_par_iter().map(|at| self.read(examples.at(at))).collect()
    }
}

struct Job<'a> {
    augmenter: &'a Augmenter,
    examples: &'a Examples,
    readings: Vec<Reading>,
}

/// One draw for each of some parents, of which those that succeeded are in `made`.
struct Draws {
    made: Examples,
    origins: Vec<Option<(Origin, u64)>>,
}

impl Job<'_> {
    /// Draws from each parent in turn, epoch after epoch, for as long as that is fruitful.
    fn sample<W: Write>(&self, parents: &[usize], gate: &mut Gate<'_, W>) -> Result<()> {
        let mut live: Vec<(usize, u8)> = parents.iter().map(|&parent| (parent, PATIENCE)).collect();
        let mut epoch = 0;
        while !live.is_empty() && !gate.is_closed() {
            // An epoch that may be cut short must not favour the top of the file.
            if gate.room() < live.len() {
                live.shuffle(&mut self.augmenter.random(u64::MAX, epoch));
            }
            let mut rest = live.as_mut_slice();
            while !rest.is_empty() && !gate.is_closed() {
                let (chosen, others) = rest.split_at_mut(gate.room().min(rest.len()));
                // Memory is read much faster in order.
                chosen.sort_unstable();
                self.draw_all(chosen, epoch, gate)?;
                rest = others;
            }
            live.retain(|&(_, patience)| patience > 0);
            epoch += 1;
        }
        Ok(())
    }

    /// Other threads draw each wave while this one writes the wave before.
    fn draw_all<W: Write>(
        &self,
        parents: &mut [(usize, u8)],
        epoch: u64,
        gate: &mut Gate<'_, W>,
    ) -> Result<()> {
        let (mut ready, mut drawn): (&mut [(usize, u8)], Vec<Draws>) = (&mut [], Vec::new());
        for wave in parents.chunks_mut(PARENTS_PER_JOB * JOBS_PER_WAVE) {
            let mut next = Vec::new();
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    next = wave
                        .par_chunks(PARENTS_PER_JOB)
                        .map(|job| self.draw_each(job, epoch))
                        .collect()
                });
                offer_all(gate, ready, &drawn)
            })?;
            (ready, drawn) = (wave, next);
        }
        offer_all(gate, ready, &drawn)
    }

    fn draw_each(&self, parents: &[(usize, u8)], epoch: u64) -> Draws {
        let mut made = self.augmenter.no_examples();
        made.reserve_like(self.examples, parents.len());
        let draw = |&(parent, _): &(usize, u8)| {
            let change = self.augmenter.draw(&self.readings[parent], parent, epoch)?;
            let origin = Origin::new(parent, change);
            let print = self.render(&origin, &mut made);
            Some((origin, print))
        };
        let origins = parents.iter().map(draw).collect();
        Draws { made, origins }
    }

    /// Offers every change of every parent.
    fn enumerate<W: Write>(&self, parents: &[usize], gate: &mut Gate<'_, W>) -> Result<()> {
        let Augmenter { strategy, view, .. } = self.augmenter;
        let (mut made, mut outcome) = (self.augmenter.no_examples(), Ok(false));
        let mut done = FxHashSet::default();
        let mut distinct = parents
            .iter()
            .filter(|&&parent| done.insert(fingerprint(self.examples.at(parent).texts())));
        if !gate.is_closed() {
            let _ = distinct.try_for_each(|&parent| {
                strategy.each(view, &self.readings[parent], &mut |change| {
                    let origin = Origin::new(parent, change);
                    made.clear();
                    let print = self.render(&origin, &mut made);
                    outcome = gate.offer(made.at(0), print, &origin);
                    if outcome.is_err() || gate.is_closed() {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                })
            });
        }
        outcome.map(drop)
    }

    /// Adds the new example to `made`, and gives its fingerprint.
    fn render(&self, origin: &Origin, made: &mut Examples) -> u64 {
        let parent = self.examples.at(origin.parent);
        self.readings[origin.parent].write_image(
            self.augmenter.lexicon(),
            parent,
            origin.moves(),
            made,
        );
        fingerprint(made.at(made.len() - 1).texts())
    }
}

/// Offers what was drawn from these parents, and updates their patience.
fn offer_all<W: Write>(
    gate: &mut Gate<'_, W>,
    parents: &mut [(usize, u8)],
    drawn: &[Draws],
) -> Result<()> {
    for (job, draws) in parents.chunks_mut(PARENTS_PER_JOB).zip(drawn) {
        let mut made = draws.made.iter();
        for ((_, patience), drawn) in job.iter_mut().zip(&draws.origins) {
            *patience = match drawn.as_ref().and_then(|drawn| Some((drawn, made.next()?))) {
                Some(((origin, print), example)) if gate.offer(example, *print, origin)? => {
                    PATIENCE
                }
                Some(_) => *patience - 1,
                None => 0,
            };
        }
    }
    Ok(())
}
