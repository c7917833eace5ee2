//! The default aligner: two hidden Markov models with fertility, one for each direction, that are
//! trained to agree (Vogel et al. 1996; Liang et al. 2006).
//!
//! Training is incremental expectation maximisation. A few rows at a time leave the `counts`, are
//! aligned from what the other rows say, and come back. No row can confirm its own links, so a rare
//! word does not collect the symbols around it.
//!
//! Start at `train`. `pieces` cuts long pairs, and `row` aligns one piece, with the forward-backward
//! pass of `chain`, the messages of `fertility` and a prior from `spelling`. `repeats` links repeated
//! symbols at the end. The links do not depend on the number of threads.
//!
//! The models learn how far links jump and how many links a token has, and they favour tokens that
//! are spelled alike.

mod chain;
mod counts;
mod fertility;
mod pieces;
mod repeats;
mod row;
mod spelling;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::numbered::Numbered;
use super::{Aligner, Links, TokenPair};
use crate::Result;
use counts::Counts;
use pieces::{Piece, Pieces};
use row::{Row, Scratch, Stage};

/// An HMM with fertility, trained in both directions and symmetrised. It learns how much word order
/// matters, and favours tokens that are spelled alike.
#[derive(Debug, Clone, Default)]
pub struct Hmm {
    seed: u64,
}

/// Bounds the memory: a corpus with more pairs of tokens is aligned in independent parts.
const MOST_CELLS: usize = 20_000_000;
/// The steps of one round. It is fixed, so that the number of threads changes nothing.
const BATCHES: usize = 64;
const ROUNDS: [(Stage, f32); 3] =
    [(Stage::Words, 4.0), (Stage::Order, 2.0), (Stage::Fertility, 12.0)];
/// A larger corpus settles in fewer rounds.
const CELLS_FOR_ALL_ROUNDS: f32 = 400_000.0;

impl Hmm {
    /// The seed decides the order in which the pairs are learned from.
    pub fn new(seed: u64) -> Self {
        Self { seed }
    }
}

impl Aligner for Hmm {
    fn align(&self, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>> {
        let numbered = Numbered::caseless(pairs);
        let pieces = Pieces::of(&numbered.pairs());
        let mut order: Vec<usize> = (0..pieces.distinct.len()).collect();
        order.shuffle(&mut Pcg64Mcg::seed_from_u64(self.seed));
        let parts = cells(&pieces.distinct).div_ceil(MOST_CELLS).max(1);
        let mut links = vec![Links::new(); order.len()];
        for part in order.chunks(order.len().div_ceil(parts).max(1)) {
            let chosen: Vec<Piece<'_>> = part.iter().map(|&at| pieces.distinct[at]).collect();
            for (&at, found) in part.iter().zip(train(&chosen, &numbered)) {
                links[at] = found;
            }
        }
        Ok(pieces.join(&links))
    }
}

fn cells<'a>(pieces: impl IntoIterator<Item = &'a Piece<'a>>) -> usize {
    pieces.into_iter().map(|[source, target]| source.len() * target.len()).sum()
}

fn train(pieces: &[Piece<'_>], numbered: &Numbered) -> Vec<Links> {
    let (mut counts, mut rows) = Counts::start(pieces, numbered);
    let share = (CELLS_FOR_ALL_ROUNDS / cells(pieces) as f32).sqrt().min(1.0);
    let batch_size = rows.len().div_ceil(BATCHES);
    for (stage, rounds) in ROUNDS {
        for _ in 0..(rounds * share).round().max(1.0) as usize {
            for batch in rows.chunks_mut(batch_size) {
                counts.add(batch, -1.0);
                let learn =
                    |scratch: &mut Scratch, row: &mut Row<'_>| row.infer(&counts, stage, scratch);
                batch.par_iter_mut().with_min_len(8).for_each_init(Scratch::default, learn);
                counts.add(batch, 1.0);
            }
        }
    }
    let mut links: Vec<Links> = rows.par_iter().map(Row::links).collect();
    repeats::link(pieces, &mut links, numbered.texts(1).count());
    links
}
