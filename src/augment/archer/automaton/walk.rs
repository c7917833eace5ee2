//! Sampling sequences from a model, many side by side.
//!
//! Long samples come from weighing each symbol by the chance that enough will follow, which wastes
//! no draws. The paper withholds the end of the sequence instead.

use std::str::FromStr;

use rand::{Rng, RngExt};

use super::{END, Prefix, SequenceModel, Support};
use crate::{Error, Result};

/// How samples are kept from being too short.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Lengthening {
    /// Each symbol is weighed by the chance that enough will follow it. That is near to rejection,
    /// without the waste.
    #[default]
    Steer,
    /// A short sample is dropped.
    Reject,
    /// A short sample may not end, as in the paper.
    Suppress,
}

impl FromStr for Lengthening {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "steer" => Ok(Self::Steer),
            "reject" => Ok(Self::Reject),
            "suppress" => Ok(Self::Suppress),
            _ => Err(Error::Usage(format!("`{name}` is none of: steer, reject, suppress"))),
        }
    }
}

pub(crate) struct Walker {
    pub(crate) model: Box<dyn SequenceModel>,
    pub(crate) support: Support,
    pub(crate) top_k: usize,
    /// Chances are raised to the power of 1 over this.
    pub(crate) temperature: f32,
    pub(crate) min_length: usize,
    pub(crate) max_length: usize,
    pub(crate) lengthening: Lengthening,
}

#[derive(Clone)]
pub(crate) struct Walk {
    pub(crate) symbols: Vec<u32>,
    /// The mean log probability of its symbols and its end.
    pub(crate) score: f32,
}

/// The streams that have drawn one prefix so far, which the model is then asked about only once.
struct Branch {
    streams: Vec<usize>,
    log_chance: f32,
}

impl Walker {
    /// One sequence for each stream of random numbers, or why there is none.
    pub(crate) fn walk(&self, randoms: &mut [impl Rng]) -> Result<Vec<Result<Walk, &'static str>>> {
        let mut walks = vec![Err("dead end"); randoms.len()];
        let mut prefixes = vec![Prefix::default()];
        let mut branches = vec![Branch { streams: (0..randoms.len()).collect(), log_chance: 0.0 }];
        let (mut weights, mut choices) = (Vec::new(), Vec::new());
        while !prefixes.is_empty() && !randoms.is_empty() {
            for Prefix { symbols, candidates, .. } in &mut prefixes {
                self.support.list_followers(symbols, candidates);
            }
            self.model.predict(&mut prefixes)?;
            let level =
                std::mem::take(&mut prefixes).into_iter().zip(std::mem::take(&mut branches));
            for (mut prefix, Branch { mut streams, log_chance }) in level {
                self.weigh(&prefix, &mut weights)?;
                let choose =
                    |stream: usize| Some((choose(&weights, &mut randoms[stream])?, stream));
                choices.clear();
                choices.extend(streams.drain(..).filter_map(choose));
                choices.sort_unstable();
                let mut groups = choices.chunk_by(|a, b| a.0 == b.0).peekable();
                while let Some(group) = groups.next() {
                    let (symbol, length) = (prefix.candidates[group[0].0], prefix.symbols.len());
                    let log_chance = log_chance + prefix.chances[group[0].0].ln();
                    let walk = match symbol {
                        END if length < self.min_length => Err("too short"),
                        END => Ok(Walk {
                            symbols: prefix.symbols.clone(),
                            score: log_chance / (length + 1) as f32,
                        }),
                        _ if length >= self.max_length => Err("too long"),
                        _ => {
                            let is_last = groups.peek().is_none();
                            let mut longer =
                                if is_last { std::mem::take(&mut prefix) } else { prefix.clone() };
                            longer.symbols.push(symbol);
                            prefixes.push(longer);
                            streams.extend(group.iter().map(|&(_, stream)| stream));
                            branches
                                .push(Branch { streams: std::mem::take(&mut streams), log_chance });
                            continue;
                        }
                    };
                    group.iter().for_each(|&(_, stream)| walks[stream] = walk.clone());
                }
            }
        }
        Ok(walks)
    }

    /// The likeliest candidates' weights and places.
    fn weigh(&self, prefix: &Prefix, weights: &mut Vec<(f32, usize)>) -> Result<()> {
        let (chances, candidates) = (prefix.chances.len(), prefix.candidates.len());
        if chances != candidates {
            let cause =
                format!("the sequence model gave {chances} chances for {candidates} candidates");
            return Err(Error::Usage(cause));
        }
        weights.clear();
        let chances = prefix.chances.iter().copied().zip(0..);
        weights.extend(chances.filter(|(chance, _)| *chance > 0.0 && chance.is_finite()));
        if weights.len() > self.top_k {
            weights
                .select_nth_unstable_by(self.top_k, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            weights.truncate(self.top_k);
        }
        let best = weights.iter().map(|(chance, _)| *chance).fold(0.0, f32::max);
        let more = self.min_length.checked_sub(prefix.symbols.len() + 1);
        for (weight, at) in weights.iter_mut() {
            *weight = (*weight / best).powf(self.temperature.recip());
            *weight *= match (self.lengthening, more) {
                (Lengthening::Steer, Some(more)) => {
                    self.support.survival(prefix.candidates[*at], more)
                }
                (Lengthening::Suppress, Some(_)) => f32::from(prefix.candidates[*at] != END),
                _ => 1.0,
            };
        }
        weights.retain(|(weight, _)| *weight > 0.0);
        Ok(())
    }
}

fn choose(weights: &[(f32, usize)], random: &mut impl Rng) -> Option<usize> {
    let mut left = random.random::<f32>() * weights.iter().map(|(weight, _)| weight).sum::<f32>();
    let is_reached = |(weight, _): &&(f32, usize)| {
        left -= weight;
        left < 0.0
    };
    weights.iter().find(is_reached).or(weights.last()).map(|&(_, at)| at)
}
