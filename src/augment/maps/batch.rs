//! Augmenting a whole data set: each new example once, in an order that threads do not affect.

use std::ops::ControlFlow;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Mapper;
use super::mapper::MOST_REFUSED;
use super::rewriter::Table;
use super::strategy::{Change, View};
use crate::Result;
use crate::augment::gate::{Gate, Write};
use crate::augment::{Amount, Origin, Pipeline, RunOptions, Summary};
use crate::data::kinds::Refusal;
use crate::data::{Example, Examples};
use crate::lexicon::{Reading, Symbol};

/// An example stops being drawn from when this many draws in a row give nothing new.
const PATIENCE: u8 = 6;
/// After so many draws with nothing new, listing what is left is quicker.
const FRUITLESS: usize = 1000;
/// The words of one example whose swaps are remembered, since each costs a pass over it.
const MOST_SPENT: usize = 64;
/// A parent that refuses more is left for the listing that follows the draws.
const REFUSED_IN_A_DRAW: usize = 32;
/// Rows that differ in one word refuse much the same peers, so only so many of them try all.
const REFUSING_PARENTS: u8 = 16;
const PARENTS_PER_JOB: usize = 128;
const JOBS_PER_WAVE: usize = 16;

impl Mapper {
    pub(crate) fn run(
        &self,
        examples: &Examples,
        options: RunOptions<'_>,
        write: impl FnMut(Example<'_>, &Origin) -> Result<()>,
    ) -> Result<Summary> {
        let gate = self.fill(examples, options, write)?;
        Ok(Summary { exhausted: !gate.is_closed(), ..gate.summary })
    }

    /// As [`Self::run`], but another method may go on with the gate.
    pub(in crate::augment) fn fill<'a, W: Write>(
        &self,
        examples: &'a Examples,
        options: RunOptions<'a>,
        write: W,
    ) -> Result<Gate<'a, W>> {
        let View { lexicon, words, .. } = &self.view;
        let fresh =
            (*examples != self.examples).then(|| self.rewriter.read_all(lexicon, words, examples));
        let table = fresh.as_ref().unwrap_or(&self.table);
        let parents = Vec::from_iter(
            (0..examples.len() as u32).filter(|&at| table.readings.has_symbols(at as usize)),
        );
        let other = self.pipeline_for(examples, table)?;
        let pipeline = other.as_ref().unwrap_or(&self.pipeline);
        let mut gate = Gate::new(examples, pipeline, options, write);
        gate.summary.with_symbols = parents.len();
        for word in table.readings.ambiguous_words() {
            *gate.summary.doubtful_words.entry(word.to_owned()).or_default() += 1;
        }
        let job = Job { mapper: self, pipeline, examples, table };
        let constrained = (0..examples.len()).filter(|&row| table.is_constrained[row]);
        for cause in constrained.filter_map(|row| job.read(row).withheld()) {
            *gate.summary.withheld.entry(cause).or_default() += 1;
        }
        if options.amount != Amount::All {
            self.cover_unseen((examples, table), pipeline, &parents, &mut gate)?;
            job.sample(&parents, &mut gate)?;
        }
        job.enumerate(&parents, &mut gate)?;
        gate.judge().map(|()| gate)
    }

    /// An upper bound on the rows that [`Amount::All`] makes. It counts repeats too.
    pub(crate) fn at_most(&self, examples: &Examples) -> u64 {
        let bounds = (0..examples.len())
            .into_par_iter()
            .map(|at| self.strategy.at_most(&self.view, &self.read(examples.at(at))));
        bounds.reduce(|| 0, u64::saturating_add)
    }
}

struct Job<'a> {
    mapper: &'a Mapper,
    pipeline: &'a Pipeline,
    examples: &'a Examples,
    table: &'a Table,
}

/// One draw for each of some parents, of which those that succeeded are in `made`.
struct Draws {
    made: Examples,
    origins: Vec<Option<(Origin, u64)>>,
    /// Why a parent's first change was refused, if it was.
    refusals: Vec<Refusal>,
}

impl Job<'_> {
    /// Draws from each parent in turn, epoch after epoch, for as long as that is fruitful.
    fn sample<W: Write>(&self, parents: &[u32], gate: &mut Gate<'_, W>) -> Result<()> {
        let mut live: Vec<(u32, u8)> = parents.iter().map(|&parent| (parent, PATIENCE)).collect();
        let mut epoch = 0;
        while !live.is_empty() && !gate.is_closed() {
            // An epoch that may be cut short must not favour the top of the file.
            if gate.room() < live.len() {
                live.shuffle(&mut self.mapper.random(u64::MAX, epoch));
            }
            let (before, mut rest) = (gate.room(), live.as_mut_slice());
            let mut drawn = 0;
            while !rest.is_empty() && !gate.is_closed() {
                // Where few draws give a new row, more are made at once than there is room for.
                let size = gate.room().max(drawn / FRUITLESS).min(rest.len());
                let (chosen, others) = rest.split_at_mut(size);
                if size <= gate.room() {
                    // Memory is read much faster in order.
                    chosen.sort_unstable();
                }
                self.draw_all(chosen, epoch, gate)?;
                (rest, drawn) = (others, drawn + size);
            }
            if gate.room() == before && drawn >= FRUITLESS {
                break;
            }
            live.retain(|&(_, patience)| patience > 0);
            epoch += 1;
        }
        Ok(())
    }

    /// Other threads draw each wave while this one writes the wave before.
    fn draw_all<W: Write>(
        &self,
        parents: &mut [(u32, u8)],
        epoch: u64,
        gate: &mut Gate<'_, W>,
    ) -> Result<()> {
        let (mut ready, mut drawn): (&mut [(u32, u8)], Vec<Draws>) = (&mut [], Vec::new());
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

    fn draw_each(&self, parents: &[(u32, u8)], epoch: u64) -> Draws {
        let (mut made, mut refusals) = (self.examples.like(), Vec::new());
        made.reserve_like(self.examples, parents.len());
        let draw = |&(parent, _): &(u32, u8)| {
            let (parent, reading) = (parent as usize, self.read(parent as usize));
            let (mut hash, mut refusal) = (0, None);
            let make = |change: &Change| {
                self.make(parent, &reading, change, &mut made)
                    .map(|it| hash = it)
                    .map_err(|it| refusal = refusal.or(Some(it)))
                    .is_ok()
            };
            let change = self.mapper.draw(
                (self.examples.at(parent), &reading),
                parent,
                epoch,
                REFUSED_IN_A_DRAW,
                make,
            );
            refusals.extend(refusal);
            Some((Origin::image(parent, change?), hash))
        };
        let origins = parents.iter().map(draw).collect();
        Draws { made, origins, refusals }
    }

    /// Offers every change of every parent.
    fn enumerate<W: Write>(&self, parents: &[u32], gate: &mut Gate<'_, W>) -> Result<()> {
        let (mut made, mut done) = (self.examples.like(), FxHashSet::default());
        // Rows that differ in one word would each try all of its peers again.
        let (mut tried, words) = (FxHashMap::<u64, u8>::default(), &self.mapper.view.words);
        for parent in parents.iter().map(|&parent| parent as usize) {
            if gate.is_closed() {
                break;
            }
            let example = self.examples.at(parent);
            if !done.insert((
                example.fingerprint(),
                self.examples.scope().and_then(|it| example.cell(it)),
            )) {
                continue;
            }
            let reading = self.read(parent);
            let key = |word: Symbol| reading.without(example, words, word);
            let typed =
                reading.symbols().iter().copied().filter(|&word| words.type_of(word).is_some());
            let spent = Vec::from_iter(
                typed
                    .take(MOST_SPENT)
                    .filter(|&word| tried.get(&key(word)) == Some(&REFUSING_PARENTS)),
            );
            let (mut outcome, mut moved, mut refused) =
                (Ok(false), FxHashSet::default(), FxHashSet::default());
            self.mapper.each((example, &reading), &spent, MOST_REFUSED, |change| {
                made.clear();
                let leaving =
                    change.moves().iter().filter(|it| !reading.holds(it.1)).map(|it| it.0);
                let hash = match self.make(parent, &reading, &change, &mut made) {
                    Ok(hash) => hash,
                    Err(refusal) => {
                        gate.count_refusal(refusal);
                        refused.extend(leaving);
                        return ControlFlow::Continue(false);
                    }
                };
                moved.extend(leaving);
                outcome = gate.offer(made.at(0), hash, &Origin::image(parent, change));
                if outcome.is_err() || gate.is_closed() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(true)
                }
            });
            outcome?;
            let typed = moved.union(&refused).filter(|&&word| words.type_of(word).is_some());
            for word in typed.take(MOST_SPENT) {
                let parents = tried.entry(key(*word)).or_default();
                *parents = if refused.contains(word) {
                    REFUSING_PARENTS.min(*parents + 1)
                } else {
                    REFUSING_PARENTS
                };
            }
        }
        Ok(())
    }

    fn read(&self, row: usize) -> Reading {
        self.mapper.rewriter.look_up(self.table, &self.mapper.view.words, self.examples, row)
    }

    /// Adds the new example to `made`, and gives its fingerprint.
    fn make(
        &self,
        parent: usize,
        reading: &Reading,
        change: &Change,
        made: &mut Examples,
    ) -> Result<u64, Refusal> {
        self.mapper.make(self.pipeline, self.examples.at(parent), reading, change, made)?;
        Ok(made.at(made.len() - 1).fingerprint())
    }
}

/// Offers what was drawn from these parents, and updates their patience.
fn offer_all<W: Write>(
    gate: &mut Gate<'_, W>,
    parents: &mut [(u32, u8)],
    drawn: &[Draws],
) -> Result<()> {
    for (job, draws) in parents.chunks_mut(PARENTS_PER_JOB).zip(drawn) {
        draws.refusals.iter().for_each(|refusal| gate.count_refusal(refusal));
        gate.prefetch(draws.origins.iter().flatten().map(|&(_, hash)| hash));
        let mut made = draws.made.iter();
        for ((_, patience), drawn) in job.iter_mut().zip(&draws.origins) {
            if gate.room() == 0 {
                return Ok(());
            }
            *patience = match drawn.as_ref().and_then(|drawn| Some((drawn, made.next()?))) {
                Some(((origin, hash), example)) if gate.offer(example, *hash, origin)? => PATIENCE,
                Some(_) => *patience - 1,
                None => 0,
            };
        }
    }
    Ok(())
}
