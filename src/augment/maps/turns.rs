//! One change of a row for each epoch, with as few repeats as can be.
//!
//! A row with few changes goes through them in rounds, as through a shuffled deck. A change that only
//! gives another training row teaches nothing new, so the deck has at most one of those, if it has others.

use std::ops::ControlFlow;

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::Mapper;
use super::mapper::MOST_REFUSED;
use super::strategy::Change;
use crate::augment::{Made, Origin};
use crate::data::Example;
use crate::lexicon::Reading;

/// With more changes than this, random draws seldom repeat, and listing them would slow a call.
const FEW_CHANGES: u64 = 32;

impl Mapper {
    /// The example as it is changed for the nth time, or `None` if nothing applies to it. `leave` is
    /// the share of epochs in which the caller leaves it as it is.
    pub(crate) fn apply(
        &self,
        example: Example<'_>,
        index: usize,
        turn: u64,
        leave: f64,
    ) -> Option<Made> {
        let reading = self.read(example);
        let (texts, change) = match self.strategy.at_most(&self.view, &reading) <= FEW_CHANGES {
            true => self.in_turn((example, &reading), index, turn, leave)?,
            false => {
                let mut made = self.examples.like();
                let make = |change: &Change| {
                    self.make(&self.pipeline, example, &reading, change, &mut made).is_ok()
                };
                let change = self.draw((example, &reading), index, turn, MOST_REFUSED, make)?;
                (made.at(0).texts().map(str::to_owned).collect(), change)
            }
        };
        Some((texts, Origin::image(index, change)))
    }

    fn in_turn(
        &self,
        (example, reading): (Example<'_>, &Reading),
        index: usize,
        turn: u64,
        leave: f64,
    ) -> Option<(Vec<String>, Change)> {
        let (mut made, mut deck, mut seen) =
            (self.examples.like(), Vec::new(), FxHashSet::default());
        self.each((example, reading), &[], MOST_REFUSED, |change| {
            let is_made = self.make(&self.pipeline, example, reading, &change, &mut made).is_ok();
            let last = is_made.then(|| made.at(made.len() - 1));
            if let Some(row) = last.filter(|row| seen.insert(row.fingerprint())) {
                deck.push((row.index(), self.pipeline.has_row(&self.examples, row), change));
            }
            ControlFlow::Continue(is_made)
        });
        let (mut old, mut deck): (Vec<_>, Vec<_>) = deck.into_iter().partition(|it| it.1);
        // A row that is seldom left must sometimes give a training row, or its own kind is never seen.
        let needs_old = leave * ((deck.len() + 1) as f64) < 1.0;
        let kept = if deck.is_empty() { old.len() } else { old.len().min(needs_old.into()) };
        let size = (deck.len() + kept) as u64;
        let mut random = self.random(index as u64, turn.checked_div(size)?);
        old.shuffle(&mut random);
        deck.extend(old.into_iter().take(kept));
        deck.shuffle(&mut random);
        let (row, _, change) = deck.swap_remove((turn % size) as usize);
        Some((made.at(row).texts().map(str::to_owned).collect(), change))
    }
}
