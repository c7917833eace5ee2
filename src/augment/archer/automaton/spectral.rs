//! A weighted automaton, learned by the spectral method (Balle et al. 2014).
//!
//! With the Hankel matrix `H ≈ U Σ Vᵀ`, and `Hσ` the same with `σ` between prefix and suffix, the
//! transition of `σ` is `Σ⁻¹ Uᵀ Hσ V`. The automaton then gives a string's expected count.

use serde::{Deserialize, Serialize};

use super::hankel::{Basis, Entry, START, bracketed};
use super::matrix::{Matrix, add_scaled, dot};
use super::svd::Sparse;
use super::{Prefix, SequenceModel, likelihood};
use crate::Result;

/// The longest prefix and suffix, so that substrings of up to 7 symbols are counted.
const REACH: usize = 3;
const MOST_BASIS: usize = 3000;
pub(crate) const MOST_STATES: usize = 1000;
const RANKS: [usize; 7] = [5, 10, 20, 35, 50, 75, 100];
/// Bounds the held-out tokens times the symbols, when the rank is chosen.
const MOST_WEIGHINGS: usize = 2_000_000;
/// Rows and columns are divided by the root of their count plus this, which evens out their noise.
const SMOOTHING: f64 = 5.0;

/// What the decomposition gives. The transitions follow from it and the counts, in a moment.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Factors {
    #[serde(flatten)]
    basis: Basis,
    /// `U Σ⁻¹`, with the rows' scales.
    left: Matrix,
    /// `V`, with the columns' scales.
    right: Matrix,
}

#[derive(Debug, Default)]
pub(crate) struct Automaton {
    /// `None` leaves the choice to held-out sequences.
    wanted_rank: Option<usize>,
    factors: Factors,
    /// The state before a sequence's first symbol.
    start: Vec<f32>,
    transitions: Vec<Transition>,
    /// For each symbol, what turns a state into the count of the prefix followed by that symbol.
    weights: Matrix,
    /// Their sum, which gives the count of the prefix.
    total: Vec<f32>,
}

/// `Hσ V`, by the prefixes that `σ` was seen after, or else the whole product if that is smaller.
#[derive(Debug, Default)]
struct Transition {
    prefixes: Option<Vec<u32>>,
    rows: Matrix,
    /// The state after `σ`, whatever came before.
    alone: Vec<f32>,
}

impl Factors {
    /// Chooses the rank on every tenth sequence, unless it is given.
    pub(crate) fn learn(
        symbols: usize,
        sequences: &[Vec<u32>],
        rank: Option<usize>,
    ) -> Result<Self> {
        let rank = rank.map_or_else(|| best_rank(symbols, sequences), Ok)?;
        Ok(Self::decompose(&bracketed(sequences), REACH, rank))
    }

    pub(crate) fn rank(&self) -> usize {
        self.left.shape().1
    }

    /// Whether the parts fit each other, which those from a file may not.
    pub(crate) fn is_consistent(&self) -> bool {
        let Basis { prefixes, suffixes } = &self.basis;
        let is_side = |pieces: &[Vec<u32>], matrix: &Matrix| {
            matrix.shape() == (pieces.len(), self.rank())
                && pieces.len() <= MOST_BASIS + 1
                && pieces.first().is_some_and(Vec::is_empty)
                && pieces.iter().all(|piece| piece.len() <= REACH)
        };
        self.rank() <= MOST_STATES
            && is_side(prefixes, &self.left)
            && is_side(suffixes, &self.right)
    }

    fn decompose(texts: &[Vec<u32>], reach: usize, rank: usize) -> Self {
        let basis = Basis::choose(texts, reach, MOST_BASIS);
        let (block, rows, columns) =
            (basis.block(texts), basis.prefixes.len(), basis.suffixes.len());
        let (mut row_scales, mut column_scales) = (vec![0.0; rows], vec![0.0; columns]);
        for &(row, column, count) in &block {
            let scale = (f64::from(count) + SMOOTHING).powf(-0.5);
            if column == 0 {
                row_scales[row as usize] = scale;
            }
            if row == 0 {
                column_scales[column as usize] = scale;
            }
        }
        let scaled = block.iter().map(|&(row, column, count)| {
            let (row, column) = (row as usize, column as usize);
            (row, column, f64::from(count) * row_scales[row] * column_scales[column])
        });
        let svd = Sparse { rows, columns, entries: scaled.collect() }.truncated_svd(rank);
        let left = Matrix::from_fn(rows, svd.len(), |row, at| {
            (svd[at].left[row] * row_scales[row] / svd[at].value) as f32
        });
        let right = Matrix::from_fn(columns, svd.len(), |column, at| {
            (svd[at].right[column] * column_scales[column]) as f32
        });
        Self { basis, left, right }
    }

    fn truncated(&self, rank: usize) -> Self {
        let (left, right) = (self.left.first_columns(rank), self.right.first_columns(rank));
        Self { basis: self.basis.clone(), left, right }
    }
}

fn best_rank(symbols: usize, sequences: &[Vec<u32>]) -> Result<usize> {
    // Each held-out symbol is weighed against all the others.
    let tokens: usize = sequences.iter().map(Vec::len).sum();
    let step = (tokens.saturating_mul(symbols) / MOST_WEIGHINGS).min(sequences.len() / 3).max(10);
    let part = |is_held: bool| -> Vec<Vec<u32>> {
        let numbered = (1..).zip(sequences).filter(|(at, _)| (at % step == 0) == is_held);
        numbered.map(|(_, sequence)| sequence.clone()).collect()
    };
    let (held_out, texts) = (part(true), bracketed(&part(false)));
    let highest = RANKS[RANKS.len() - 1];
    if held_out.is_empty() {
        return Ok(highest);
    }
    let factors = Factors::decompose(&texts, REACH, highest);
    let blocks = factors.basis.shifted_blocks(&texts);
    // A clipped weight is 0, and one such symbol must not decide.
    let smooth = |chance: f32| 0.95 * chance + 0.05 / symbols as f32;
    let mut best = (f64::NEG_INFINITY, factors.rank());
    for rank in RANKS.map(|rank| rank.min(factors.rank())) {
        let automaton = Automaton::of_blocks(factors.truncated(rank), symbols, &blocks);
        let score = likelihood(&automaton, symbols, &held_out, smooth)?;
        // A higher rank is slower, and has to earn that.
        if score > best.0 + 0.04 {
            best = (score, rank);
        }
    }
    Ok(best.1)
}

impl Automaton {
    /// The factors must be consistent, and every symbol of the sequences below `symbols`.
    pub(crate) fn new(factors: Factors, symbols: usize, sequences: &[Vec<u32>]) -> Self {
        let blocks = factors.basis.shifted_blocks(&bracketed(sequences));
        Self::of_blocks(factors, symbols, &blocks)
    }

    fn of_blocks(factors: Factors, symbols: usize, blocks: &[(u32, Entry)]) -> Self {
        let rank = factors.rank();
        let (mut start, mut total) = (vec![0.0; rank], vec![0.0; rank]);
        let mut weights = Matrix::zeros(symbols, rank);
        let mut transitions = Vec::from_iter((0..symbols).map(|_| Transition::new(&factors, &[])));
        for block in blocks.chunk_by(|a, b| a.0 == b.0) {
            let entries: Vec<Entry> = block.iter().map(|&(_, entry)| entry).collect();
            let (symbol, transition) = (block[0].0, Transition::new(&factors, &entries));
            if symbol == START {
                start = transition.alone;
                continue;
            }
            transitions[symbol as usize] = transition;
            for &(prefix, _, count) in entries.iter().filter(|entry| entry.1 == 0) {
                add_scaled(
                    weights.row_mut(symbol as usize),
                    count,
                    factors.left.row(prefix as usize),
                );
            }
            add_scaled(&mut total, 1.0, weights.row(symbol as usize));
        }
        Self { wanted_rank: Some(rank), factors, start, transitions, weights, total }
    }

    fn step(&self, state: &[f32], symbol: u32) -> Vec<f32> {
        crate::interrupt::poll();
        let Transition { prefixes, rows, .. } = &self.transitions[symbol as usize];
        let mut next = vec![0.0; state.len()];
        for at in 0..rows.shape().0 {
            let factor = match prefixes {
                Some(prefixes) => dot(state, self.factors.left.row(prefixes[at] as usize)),
                None => state[at],
            };
            add_scaled(&mut next, factor, rows.row(at));
        }
        next
    }

    /// The state scaled so that the chances sum to 1, unless its count is not positive.
    fn normalised(&self, mut state: Vec<f32>) -> Option<Vec<f32>> {
        let count = dot(&state, &self.total);
        state.iter_mut().for_each(|value| *value /= count);
        (count > 1e-9 && count.is_finite()).then_some(state)
    }
}

impl Transition {
    fn new(factors: &Factors, entries: &[Entry]) -> Self {
        crate::interrupt::poll();
        let (rank, by_prefix) =
            (factors.rank(), Vec::from_iter(entries.chunk_by(|a, b| a.0 == b.0)));
        let mut rows = Matrix::zeros(by_prefix.len(), rank);
        for (at, entries) in by_prefix.iter().enumerate() {
            for &(_, suffix, count) in *entries {
                add_scaled(rows.row_mut(at), count, factors.right.row(suffix as usize));
            }
        }
        let prefixes: Vec<u32> = by_prefix.iter().map(|entries| entries[0].0).collect();
        let alone =
            if prefixes.first() == Some(&0) { rows.row(0).to_vec() } else { vec![0.0; rank] };
        if 2 * prefixes.len() < rank {
            return Self { prefixes: Some(prefixes), rows, alone };
        }
        let mut product = Matrix::zeros(rank, rank);
        for (at, &prefix) in prefixes.iter().enumerate() {
            for (state, &factor) in factors.left.row(prefix as usize).iter().enumerate() {
                add_scaled(product.row_mut(state), factor, rows.row(at));
            }
        }
        Self { prefixes: None, rows: product, alone }
    }
}

impl SequenceModel for Automaton {
    fn fit(&mut self, alphabet: &[String], sequences: &[Vec<u32>]) -> Result<()> {
        let factors = Factors::learn(alphabet.len(), sequences, self.wanted_rank)?;
        *self = Self::new(factors, alphabet.len(), sequences);
        Ok(())
    }

    fn predict(&self, prefixes: &mut [Prefix]) -> Result<()> {
        for Prefix { symbols, candidates, chances, state } in prefixes {
            // Truncation can leave a likely prefix with no count. Then only its last symbol is remembered.
            let next = match symbols.last() {
                None => self.normalised(self.start.clone()),
                Some(&last) => self
                    .normalised(self.step(state, last))
                    .or_else(|| self.normalised(self.transitions[last as usize].alone.clone())),
            };
            *state = next.unwrap_or_else(|| vec![0.0; self.total.len()]);
            let chance =
                |&symbol: &u32| dot(state, self.weights.row(symbol as usize)).clamp(0.0, 1.0);
            chances.clear();
            chances.extend(candidates.iter().map(chance));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::augment::archer::automaton::END;

    proptest! {
        #![proptest_config(Config {
            cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn at_full_rank_the_training_counts_come_back(
            sequences in vec(vec(1..5_u32, 1..6), 1..12),
            other in vec(1..5_u32, 1..6),
        ) {
            let factors = Factors::decompose(&bracketed(&sequences), 7, usize::MAX);
            let automaton = Automaton::new(factors, 5, &sequences);
            for sequence in sequences.iter().chain([&other]) {
                let state = sequence.iter().fold(automaton.start.clone(), |state, &symbol| {
                    automaton.step(&state, symbol)
                });
                let count = sequences.iter().filter(|&it| it == sequence).count() as f32;
                let found = dot(&state, automaton.weights.row(END as usize));
                prop_assert!((found - count).abs() < 1e-3, "{sequence:?}: {found} for {count}");
            }
        }
    }

    #[test]
    fn a_low_rank_is_chosen_for_a_simple_language_and_reaches_longer_strings() {
        // 1 (2 3)* 4, with up to three repeats.
        let word = |repeats: usize| [vec![1], [2, 3].repeat(repeats), vec![4]].concat();
        let sequences: Vec<Vec<u32>> =
            (0..70).map(|at| word([0, 0, 0, 1, 1, 2, 3][at % 7])).collect();
        let automaton =
            Automaton::new(Factors::learn(5, &sequences, Some(5)).unwrap(), 5, &sequences);
        let score = |sequence| likelihood(&automaton, 5, &[sequence], |it| it.max(1e-9)).unwrap();
        let (longer, scrambled) = (score(word(6)), score(vec![1, 3, 2, 4]));
        assert!(longer > -1.0 && scrambled < -2.0, "{longer} and {scrambled}");
        assert!(best_rank(5, &sequences).unwrap() <= 20);
    }
}
