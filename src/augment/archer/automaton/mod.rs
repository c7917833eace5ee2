//! Models of sequences of symbols, and sampling from them. Start at [`SequenceModel`].
//!
//! `spectral` learns a weighted automaton from the `hankel` matrix of substring counts, with `svd` and
//! `matrix`. `ngram` is a Kneser-Ney model, and `mixture` is the mean of the two. `walk` samples from
//! any model, and only among the symbols that the `support` allows next.

mod hankel;
mod matrix;
mod mixture;
mod ngram;
mod spectral;
mod support;
mod svd;
mod walk;

pub(crate) use mixture::Mixture;
pub(crate) use ngram::NGram;
pub(crate) use spectral::{Automaton, Factors, MOST_STATES};
pub(crate) use support::Support;
pub use walk::Lengthening;
pub(crate) use walk::{Walk, Walker};

use crate::Result;

/// The symbol that ends a sequence.
pub(crate) const END: u32 = 0;

/// Predicts the next symbol of a sequence. Symbols are numbered from 1, and 0 ends a sequence.
pub trait SequenceModel: Send + Sync {
    /// Learns from sequences, which do not hold their ends. `alphabet` spells each symbol.
    ///
    /// # Errors
    ///
    /// The implementation's own, such as [`Error::Caller`](crate::Error::Caller). It ends the fit.
    fn fit(&mut self, alphabet: &[String], sequences: &[Vec<u32>]) -> Result<()>;

    /// Sets the [`Prefix::chances`] of each prefix. It may be called from several threads.
    ///
    /// # Errors
    ///
    /// The implementation's own. It ends the run.
    fn predict(&self, prefixes: &mut [Prefix]) -> Result<()>;
}

/// The start of a sequence. It is empty when a model first sees it, and one symbol longer each time after.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Prefix {
    /// The symbols so far.
    pub symbols: Vec<u32>,
    /// The symbols that may come next, in ascending order.
    pub candidates: Vec<u32>,
    /// For each candidate, its probability.
    pub chances: Vec<f32>,
    /// The model's own, to keep its state between calls.
    pub state: Vec<f32>,
}

/// The mean log probability of the symbols of these sequences, ends included. Each probability
/// goes through `smooth`.
fn likelihood(
    model: &dyn SequenceModel,
    symbols: usize,
    sequences: &[Vec<u32>],
    smooth: impl Fn(f32) -> f32,
) -> Result<f64> {
    let (mut sum, mut count) = (0.0, 0.0_f64);
    for sequence in sequences {
        let mut prefix =
            [Prefix { candidates: (0..symbols as u32).collect(), ..Prefix::default() }];
        for &symbol in sequence.iter().chain([&END]) {
            model.predict(&mut prefix)?;
            let total = prefix[0].chances.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            sum += f64::from(smooth(prefix[0].chances[symbol as usize] / total)).ln();
            count += 1.0;
            prefix[0].symbols.push(symbol);
        }
    }
    Ok(sum / count.max(1.0))
}
