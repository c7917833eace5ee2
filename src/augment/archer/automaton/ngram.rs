//! An n-gram model with interpolated Kneser-Ney smoothing.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{END, Prefix, SequenceModel};
use crate::Result;

const DISCOUNT: f32 = 0.75;

/// The last symbols of a prefix. An end stands before its start.
pub(super) type Context = SmallVec<[u32; 4]>;

#[derive(Debug, Default)]
pub(crate) struct NGram {
    order: usize,
    symbols: usize,
    contexts: FxHashMap<Context, Followers>,
}

#[derive(Debug, Default)]
struct Followers {
    /// Ascending.
    symbols: Vec<u32>,
    chances: Vec<f32>,
    /// The share that is left to the shorter context.
    rest: f32,
}

impl NGram {
    /// `symbols` counts the end too.
    pub(crate) fn new(order: usize, symbols: usize, sequences: &[Vec<u32>]) -> Self {
        let mut counts: FxHashMap<(Context, u32), f32> = FxHashMap::default();
        for sequence in sequences {
            for (at, &symbol) in sequence.iter().chain([&END]).enumerate() {
                // A shorter context counts each longer one once.
                for length in (0..order.min(at + 2)).rev() {
                    let count =
                        counts.entry((context(&sequence[..at], length), symbol)).or_default();
                    *count += 1.0;
                    if *count > 1.0 {
                        break;
                    }
                }
            }
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let followers = |run: &[((Context, u32), f32)]| {
            let total: f32 = run.iter().map(|(_, count)| count).sum();
            let followers = Followers {
                symbols: run.iter().map(|((_, symbol), _)| *symbol).collect(),
                chances: run.iter().map(|(_, count)| (count - DISCOUNT) / total).collect(),
                rest: DISCOUNT * run.len() as f32 / total,
            };
            (run[0].0.0.clone(), followers)
        };
        let contexts = counts.chunk_by(|a, b| a.0.0 == b.0.0).map(followers).collect();
        Self { order, symbols, contexts }
    }

    /// The mean log probability of the sequence's symbols and its end.
    pub(crate) fn score(&self, sequence: &[u32]) -> f32 {
        let steps = sequence.iter().chain([&END]).enumerate().map(|(at, &symbol)| {
            let mut chance = [0.0];
            self.add_chances(&sequence[..at], &[symbol], &mut chance, 1.0);
            chance[0].ln()
        });
        steps.sum::<f32>() / (sequence.len() + 1) as f32
    }

    /// Adds `share` of each candidate's probability to its place in `chances`.
    pub(super) fn add_chances(
        &self,
        prefix: &[u32],
        candidates: &[u32],
        chances: &mut [f32],
        mut share: f32,
    ) {
        for length in (0..self.order.min(prefix.len() + 2)).rev() {
            let Some(seen) = self.contexts.get(&context(prefix, length)) else { continue };
            let is_complete = seen.symbols.len() == self.symbols;
            let mut at = 0;
            for (chance, &candidate) in chances.iter_mut().zip(candidates) {
                // Both lists ascend, and the candidates are mostly these very followers.
                if is_complete {
                    at = candidate as usize;
                } else if seen.symbols.get(at).is_some_and(|&next| next < candidate) {
                    at += seen.symbols[at..].partition_point(|&next| next < candidate);
                }
                if seen.symbols.get(at) == Some(&candidate) {
                    *chance += share * seen.chances[at];
                    at += 1;
                }
            }
            share *= seen.rest;
        }
        chances.iter_mut().for_each(|chance| *chance += share / self.symbols as f32);
    }
}

pub(super) fn context(prefix: &[u32], length: usize) -> Context {
    let start = (length > prefix.len()).then_some(END);
    start.into_iter().chain(prefix[prefix.len().saturating_sub(length)..].iter().copied()).collect()
}

impl SequenceModel for NGram {
    fn fit(&mut self, alphabet: &[String], sequences: &[Vec<u32>]) -> Result<()> {
        *self = Self::new(self.order, alphabet.len(), sequences);
        Ok(())
    }

    fn predict(&self, prefixes: &mut [Prefix]) -> Result<()> {
        for Prefix { symbols, candidates, chances, .. } in prefixes {
            chances.clear();
            chances.resize(candidates.len(), 0.0);
            self.add_chances(symbols, candidates, chances, 1.0);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_sum_to_one_and_follow_the_counts() {
        let model = NGram::new(3, 5, &[vec![1, 2, 3], vec![1, 2, 3], vec![1, 2], vec![3, 2, 1]]);
        let chances = |prefix: &[u32]| {
            let mut chances = [0.0; 5];
            model.add_chances(prefix, &[0, 1, 2, 3, 4], &mut chances, 1.0);
            assert!((chances.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{prefix:?}");
            chances
        };
        let [end, one, _, three, unseen] = chances(&[1, 2]);
        assert!(three > end && end > one && one > unseen && unseen > 0.0);
        assert!(chances(&[])[1] > chances(&[4, 4])[1]);
    }
}
