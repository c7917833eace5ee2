//! A row for each word that no row has yet.
//!
//! Of n new values, n random draws would miss over a third. So each gets a row before the draws.

use rand::seq::SliceRandom;

use super::rewriter::Table;
use super::{Mapper, swap};
use crate::Result;
use crate::augment::gate::{Gate, Write};
use crate::augment::{Origin, Pipeline};
use crate::data::Examples;

/// A word that so many rows refuse is left to the draws. Each try may cost a query.
const TRIES: usize = 8;
/// Keys the random numbers, apart from those of any parent and epoch.
const STREAM: u64 = u64::MAX - 1;

impl Mapper {
    pub(super) fn cover_unseen<W: Write>(
        &self,
        (examples, table): (&Examples, &Table),
        pipeline: &Pipeline,
        parents: &[u32],
        gate: &mut Gate<'_, W>,
    ) -> Result<()> {
        if !self.covers_unseen {
            return Ok(());
        }
        let words = &self.view.words;
        let read = |row: usize| self.rewriter.look_up(table, words, examples, row);
        let mut is_seen = vec![false; self.lexicon().len()];
        // For each type, the rows in which one of its words may move, with that word.
        let mut holders = vec![Vec::new(); words.types().len()];
        for parent in parents.iter().map(|&parent| parent as usize) {
            let reading = read(parent);
            for &word in reading.symbols() {
                // A word without its meaning is only spelled like the value.
                let meanings = words.meanings(word);
                is_seen[word.index()] |=
                    meanings.is_empty() || meanings.iter().any(|&it| reading.holds(it));
                if let Some(at) = words.type_of(word).filter(|_| !reading.pins(word)) {
                    holders[at].push((parent, word));
                }
            }
        }
        let (mut random, mut unseen) = (self.random(STREAM, 0), Vec::new());
        for (at, (members, rows)) in words.types().iter().zip(&mut holders).enumerate() {
            let mut own = Vec::from_iter(members.iter().filter(|word| !is_seen[word.index()]));
            own.shuffle(&mut random);
            rows.shuffle(&mut random);
            // Each row gets one before any gets two, or the largest type would fill a small count.
            let round = |nth: usize| (nth as f64 + 0.5) / rows.len() as f64;
            unseen.extend(own.into_iter().enumerate().map(|(nth, &word)| (round(nth), at, word)));
        }
        unseen.sort_by(|a, b| a.0.total_cmp(&b.0));

        let (mut turns, mut made) = (vec![0; holders.len()], examples.like());
        for (_, at, new) in unseen {
            let (rows, mut tries) = (&mut holders[at], 0);
            while tries < TRIES.min(rows.len()) && !gate.is_closed() {
                let turn = turns[at] % rows.len();
                let (parent, old) = rows[turn];
                if pipeline.refuses_all_of(examples.at(parent)) {
                    rows.swap_remove(turn);
                    continue;
                }
                (turns[at], tries) = (turn + 1, tries + 1);
                let reading = read(parent);
                let Some(change) = swap::exchange(&self.view, &reading, old, new) else { continue };
                made.clear();
                match self.make(pipeline, examples.at(parent), &reading, &change, &mut made) {
                    Err(refusal) => gate.count_refusal(refusal),
                    Ok(()) => {
                        let (row, origin) = (made.at(0), Origin::image(parent, change));
                        if gate.offer(row, row.fingerprint(), &origin)? {
                            break;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
