//! One new example in place of each old one, as a data loader wants.

use std::borrow::Cow;

use rand::RngExt;
use rayon::prelude::*;

use super::{Augmenter, Made, Origin, Sampler, generator, random};
use crate::data::Examples;
use crate::semantics::{Composition, Judgement, judge_all};
use crate::{Error, Result};

/// An example is left as it is when the composition has refuted this many draws.
const TRIES: u64 = 16;
/// Keys the random numbers that decide in which epochs an example is left.
const LEAVE_STREAM: u64 = u64::from_le_bytes(*b"as it is");
/// Those are drawn afresh after so many epochs, or a caller who counts in twos might meet only one kind.
const EPOCHS_ALIKE: u64 = 4;
/// Keys the random numbers that decide which of several methods draws.
const METHOD_STREAM: u64 = u64::from_le_bytes(*b"one of 2");
/// Fewer examples than this are not worth another thread.
const JOB: usize = 64;

/// A draw for one row of a batch.
#[derive(Clone, Copy)]
struct Request {
    row: usize,
    index: usize,
    /// How often the example was changed in earlier epochs.
    turn: u64,
}

impl Augmenter {
    /// One new example, or `None` if nothing applies or the example is to be left as it is. The result
    /// depends only on the texts, the seed, `index` and `epoch`, so this suits a loader with many workers.
    ///
    /// A method that maps symbols changes these texts, and any other draws a sample in their place.
    /// Texts with few changes get each new one once before any twice, and seldom one that gives a training row.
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
        match self.mapper().filter(|_| self.engine.samplers.is_empty() && self.exclude.is_empty()) {
            Some(mapper) => Ok(self.turn(index, epoch).and_then(|turn| {
                mapper.apply(self.with_columns(&given).at(0), index, turn, self.leave)
            })),
            None => Ok(self.apply_each(&given, &[index], epoch, None)?.pop().flatten()),
        }
    }

    /// [`Self::apply`] for each example and its index. What is excluded or refuted is drawn again, a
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
        let (examples, mut made) = (&*self.with_columns(examples), vec![None; examples.len()]);
        let wanted = |(row, &index)| Some(Request { row, index, turn: self.turn(index, epoch)? });
        let mut waiting = Vec::from_iter(indices.iter().enumerate().filter_map(wanted));
        for attempt in 1..=TRIES {
            if waiting.is_empty() {
                break;
            }
            for (wanted, new) in waiting.iter().zip(self.draw(examples, &waiting)?) {
                made[wanted.row] = new;
            }
            waiting.retain(|it| made[it.row].is_some());
            self.drop_held_out(&waiting, &mut made)?;
            if let Some(composition) = self.independent_judge(composition) {
                let is_judged = |it: &Request| {
                    made[it.row]
                        .as_ref()
                        .is_some_and(|it| !self.samples_from(it.1.sampler, composition))
                };
                let judged = Vec::from_iter(waiting.iter().copied().filter(is_judged));
                self.drop_refuted(composition, &judged, &mut made)?;
            }
            waiting.retain(|it| made[it.row].is_none());
            waiting.iter_mut().for_each(|it| it.turn = random(attempt, epoch, 0).random());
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
        Ok(self.replaced(examples, indices, epoch, composition)?.0)
    }

    /// As [`Self::replace_each`], for a record of JSON on each line, which has its texts under `keys`
    /// or else under those of the fit. For each record that changes, it gives an object with the
    /// members that do. A member that the fit did not see is emptied, unless it is an id or a label.
    /// Those are a number or one word that names nothing that moved, under a name that suggests no
    /// offset, length or result.
    ///
    /// # Errors
    ///
    /// Those of [`Self::apply_each`], [`Examples::with_text_keys`] and [`Examples::parse_records`].
    pub fn replace_records(
        &self,
        (lines, keys): (&str, Option<&[String]>),
        indices: &[usize],
        epoch: u64,
        composition: Option<&dyn Composition>,
    ) -> Result<Vec<Option<(String, Origin)>>> {
        let like = self.examples.like();
        let like = keys.map_or(Ok(like.clone()), |keys| like.with_text_keys(keys))?;
        let mut old = like.parse_records(lines)?;
        if let Some(mapper) = self.mapper() {
            old = mapper.pipeline.complete(&self.examples, &old);
            old.set_columns_like(&like);
        }
        let (new, origins) = self.replaced(&old, indices, epoch, composition)?;
        let is_sample = |row: usize| origins[row].as_ref().is_some_and(|it| it.sampler.is_some());
        let changes = new.changes_from(&old, lines, is_sample).into_iter().zip(origins);
        Ok(changes.map(|(changes, origin)| changes.zip(origin)).collect())
    }

    fn replaced(
        &self,
        examples: &Examples,
        indices: &[usize],
        epoch: u64,
        composition: Option<&dyn Composition>,
    ) -> Result<(Examples, Vec<Option<Origin>>)> {
        let made = self.apply_each(examples, indices, epoch, composition)?;
        let (mut rows, mut origins) = (examples.like(), Vec::new());
        for (given, made) in examples.iter().zip(made) {
            let made = made.filter(|(texts, origin)| match origin.change() {
                Some(change) => self.mapper().is_some_and(|it| it.remake(given, change, &mut rows)),
                None => self.engine.samplers.first().is_some_and(|Sampler { pipeline, .. }| {
                    pipeline.rebuild_for(given, &self.examples, origin.parent(), texts, &mut rows)
                }),
            });
            if made.is_none() {
                rows.push_row(given)?;
            }
            origins.push(made.map(|it| it.1));
        }
        Ok((rows, origins))
    }

    /// Each column besides the texts, with what becomes of it in a new row: it `follows`, or is
    /// `kept`, `renewed` or `emptied`. Under `auto`, that is for the rows that are swaps.
    pub fn fates(&self) -> Vec<(String, String)> {
        let pipeline = self.mapper().map(|it| &it.pipeline).or(self
            .engine
            .samplers
            .first()
            .map(|it| &it.pipeline));
        let columns = self.examples.columns().iter().enumerate();
        columns
            .filter_map(|(at, it)| Some((it.name.clone(), pipeline?.fate(at).to_string())))
            .collect()
    }

    /// The examples with the columns that it was fitted on, by which a row has a scope and a label.
    fn with_columns<'a>(&self, examples: &'a Examples) -> Cow<'a, Examples> {
        match self.mapper().filter(|_| examples.columns() != self.examples.columns()) {
            Some(mapper) => Cow::Owned(mapper.pipeline.complete(&self.examples, examples)),
            None => Cow::Borrowed(examples),
        }
    }

    /// How often the example was changed before this epoch, or `None` if it is to be left as it is.
    /// It is left at even intervals, so that no example goes long without either form.
    fn turn(&self, index: usize, epoch: u64) -> Option<u64> {
        if self.leave == 0.0 {
            return Some(epoch);
        }
        let phase: u32 =
            random(self.seed ^ LEAVE_STREAM, epoch / EPOCHS_ALIKE, index as u64).random();
        let rate = ((1.0 - self.leave) * 2f64.powi(32)) as u128;
        let before = |epoch: u128| ((u128::from(phase) + epoch * rate) >> 32) as u64;
        Some(before(epoch.into())).filter(|&turn| turn != before(u128::from(epoch) + 1))
    }

    fn draw(&self, examples: &Examples, wanted: &[Request]) -> Result<Vec<Option<Made>>> {
        // In each round of turns, each method gets one. The swaps are the first method.
        let parts = self.engine.len() as u64;
        let part = |&Request { index, turn, .. }: &Request| match parts {
            1 => 0,
            _ => {
                let first: u64 =
                    random(self.seed ^ METHOD_STREAM, turn / parts, index as u64).random();
                (turn % parts + first % parts) % parts
            }
        };
        let map = |it: &Request| {
            let mapper = self.mapper().filter(|_| part(it) == 0)?;
            mapper.apply(examples.at(it.row), it.index, it.turn / parts, self.leave)
        };
        let mut made = Vec::from_par_iter(wanted.par_iter().with_min_len(JOB).map(map));
        for (nth, sampler) in (u64::from(self.mapper().is_some())..).zip(&self.engine.samplers) {
            // It also stands in where a method before it had nothing.
            let open = made.iter_mut().zip(wanted).filter(|it| it.0.is_none() && part(it.1) <= nth);
            let open = Vec::from_iter(open);
            let streams = open.iter().map(|(_, it)| random(self.seed, it.turn, it.index as u64));
            let samples = generator::draw_for_each(sampler, &self.examples, streams.collect())?;
            open.into_iter().zip(samples).for_each(|((place, _), sample)| *place = sample);
        }
        Ok(made)
    }

    fn drop_held_out(&self, drawn: &[Request], made: &mut [Option<Made>]) -> Result<()> {
        let mut row = Examples::new(self.examples.fields());
        for request in drawn.iter().filter(|_| !self.exclude.is_empty()) {
            row.clear();
            made[request.row].iter().try_for_each(|(texts, _)| row.push(texts))?;
            if row.iter().any(|it| self.held_out.holds(it)) {
                made[request.row] = None;
            }
        }
        Ok(())
    }

    /// Judges what was just `drawn`, all of which is in `made`.
    fn drop_refuted(
        &self,
        composition: &dyn Composition,
        drawn: &[Request],
        made: &mut [Option<Made>],
    ) -> Result<()> {
        let mut rows = Examples::new(self.examples.fields());
        drawn.iter().flat_map(|it| &made[it.row]).try_for_each(|(texts, _)| rows.push(texts))?;
        if rows.is_empty() {
            return Ok(());
        }
        for (wanted, judgement) in drawn.iter().zip(judge_all(composition, &rows)?) {
            match (judgement.strictly(), &mut made[wanted.row]) {
                (Judgement::Valid, Some((_, origin))) => origin.is_checked = true,
                (Judgement::Invalid(_), refuted) => *refuted = None,
                _ => {}
            }
        }
        Ok(())
    }
}
