//! One new example in place of each old one, as a data loader wants.

use std::borrow::Cow;

use rand::RngExt;
use rayon::prelude::*;

use super::{Augmenter, Engine, Made, Origin, generator, random};
use crate::data::Examples;
use crate::semantics::{Composition, Judgement, judge_all};
use crate::{Error, Result};

/// An example is left as it is when the composition has refuted this many draws.
const TRIES: u64 = 16;
/// Keys the numbers that decide which examples are left, so that the others' draws stay the same.
const LEAVING: u64 = u64::from_le_bytes(*b"as it is");
/// Keys those that decide which of two methods draws.
const MIXING: u64 = u64::from_le_bytes(*b"one of 2");
/// Fewer examples than this are not worth another thread.
const JOB: usize = 64;

impl Augmenter {
    /// One new example, or `None` if nothing applies or the example is to be left as it is. The result
    /// depends only on the texts, the seed, `index` and `epoch`, so this suits a loader with many workers.
    ///
    /// A method that maps symbols changes these texts, and any other draws a sample in their place.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] unless there are as many texts as in the examples that it was fitted on, and
    /// whatever a model of the caller's fails with.
    pub fn apply(
        &self,
        texts: &[impl AsRef<str>],
        index: usize,
        epoch: u64,
    ) -> Result<Option<(Vec<String>, Origin)>> {
        let mut given = Examples::new(self.examples.fields());
        given.push(texts)?;
        match &self.engine {
            _ if self.leaves(index, epoch) => Ok(None),
            Engine::Maps(mapper) => Ok(mapper.apply(self.whole(&given).at(0), index, epoch)),
            _ => Ok(self.draw(&self.whole(&given), &[(0, index)], epoch)?.pop().flatten()),
        }
    }

    /// [`Self::apply`] for each example and its index. What `composition` refutes is drawn again, a
    /// few times. No result depends on the other examples.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if the fields are not those that it was fitted on, or there is not one index
    /// for each example; and whatever the composition or a model of the caller's fails with.
    pub fn apply_each(
        &self,
        examples: &Examples,
        indices: &[usize],
        epoch: u64,
        composition: Option<&dyn Composition>,
    ) -> Result<Vec<Option<Made>>> {
        examples.check_fields(self.examples.fields())?;
        if indices.len() != examples.len() {
            let (indices, examples) = (indices.len(), examples.len());
            return Err(Error::Usage(format!(
                "there are {indices} indices for {examples} examples"
            )));
        }
        let (examples, mut made) = (&*self.whole(examples), vec![None; examples.len()]);
        let mut waiting = Vec::from_iter(indices.iter().copied().enumerate());
        waiting.retain(|&(_, index)| !self.leaves(index, epoch));
        for attempt in 0..TRIES {
            if waiting.is_empty() {
                break;
            }
            let epoch = if attempt == 0 { epoch } else { random(attempt, epoch, 0).random() };
            for (&(at, _), new) in waiting.iter().zip(self.draw(examples, &waiting, epoch)?) {
                made[at] = new;
            }
            let Some(composition) = self.unless_own(composition) else { break };
            waiting.retain(|&(at, _)| made[at].is_some());
            self.drop_refuted(composition, &waiting, &mut made)?;
            waiting.retain(|&(at, _)| made[at].is_none());
        }
        Ok(made)
    }

    /// As [`Self::apply_each`], but whole rows, with each that stays as it is in its place. A new row
    /// has the id of the one that it replaces.
    ///
    /// # Errors
    ///
    /// Those of [`Self::apply_each`], and [`Error::Usage`] if the columns are not those that it was
    /// fitted on.
    pub fn replace_each(
        &self,
        examples: &Examples,
        indices: &[usize],
        epoch: u64,
        composition: Option<&dyn Composition>,
    ) -> Result<Examples> {
        if examples.columns() != self.examples.columns() {
            return Err(Error::Usage("the columns are not those that it was fitted on".to_owned()));
        }
        let made = self.apply_each(examples, indices, epoch, composition)?;
        let mut rows = self.examples.like();
        for (given, made) in examples.iter().zip(made) {
            let is_made = made.is_some_and(|(texts, origin)| match origin.change() {
                Some(change) => self.mapper().is_some_and(|it| it.remake(given, change, &mut rows)),
                None => self.engine.generator().is_some_and(|(_, pipeline)| {
                    pipeline.rebuild_for(given, &self.examples, origin.parent(), &texts, &mut rows)
                }),
            });
            if !is_made {
                rows.push_row(given)?;
            }
        }
        Ok(rows)
    }

    /// The examples with the columns that it was fitted on, by which a row has a scope and a label.
    fn whole<'a>(&self, examples: &'a Examples) -> Cow<'a, Examples> {
        match self.mapper().filter(|_| examples.columns() != self.examples.columns()) {
            Some(mapper) => Cow::Owned(mapper.pipeline.complete(&self.examples, examples)),
            None => Cow::Borrowed(examples),
        }
    }

    fn leaves(&self, index: usize, epoch: u64) -> bool {
        self.leave > 0.0 && random(self.seed ^ LEAVING, epoch, index as u64).random_bool(self.leave)
    }

    /// One draw for each position in `examples` and its index.
    fn draw(
        &self,
        examples: &Examples,
        wanted: &[(usize, usize)],
        epoch: u64,
    ) -> Result<Vec<Option<Made>>> {
        let generator = self.engine.generator();
        let map = |&(at, index): &(usize, usize)| {
            let is_its_turn =
                || generator.is_none() || random(self.seed ^ MIXING, epoch, index as u64).random();
            self.mapper().filter(|_| is_its_turn())?.apply(examples.at(at), index, epoch)
        };
        let mut made = Vec::from_par_iter(wanted.par_iter().with_min_len(JOB).map(map));
        let Some((generator, pipeline)) = generator else { return Ok(made) };
        let open = Vec::from_iter(made.iter_mut().zip(wanted).filter(|it| it.0.is_none()));
        let streams = open.iter().map(|(_, it)| random(self.seed, epoch, it.1 as u64));
        let mut rows = self.examples.like();
        let samples = generator::one_each(generator, streams.collect(), |proposal| {
            rows.clear();
            pipeline.rebuild(&self.examples, proposal.parent, &proposal.texts, &mut rows).is_ok()
        })?;
        open.into_iter().zip(samples).for_each(|((place, _), sample)| *place = sample);
        Ok(made)
    }

    /// Judges what was just `drawn`, all of which is in `made`.
    fn drop_refuted(
        &self,
        composition: &dyn Composition,
        drawn: &[(usize, usize)],
        made: &mut [Option<Made>],
    ) -> Result<()> {
        let mut rows = Examples::new(self.examples.fields());
        drawn.iter().flat_map(|&(at, _)| &made[at]).try_for_each(|(texts, _)| rows.push(texts))?;
        if rows.is_empty() {
            return Ok(());
        }
        for (&(at, _), judgement) in drawn.iter().zip(judge_all(composition, &rows)?) {
            match (judgement.strictly(), &mut made[at]) {
                (Judgement::Valid, Some((_, origin))) => origin.is_checked = true,
                (Judgement::Invalid(_), refuted) => *refuted = None,
                _ => {}
            }
        }
        Ok(())
    }
}
