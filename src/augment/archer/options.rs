//! The settings of ARCHER.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::augment::archer::automaton::MOST_STATES;
use crate::augment::{Lengthening, Reorderer, SequenceModel};

/// The built-in models of sequences.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum SequenceKind {
    /// None: rows are built from phrases. Any other option but the spread makes it the mixture.
    #[default]
    Auto,
    /// The spectral automaton.
    Automaton,
    /// A trigram model.
    NGram,
    /// The mean of the two.
    Mixture,
}

impl FromStr for SequenceKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "auto" => Ok(Self::Auto),
            "automaton" => Ok(Self::Automaton),
            "ngram" => Ok(Self::NGram),
            "mixture" => Ok(Self::Mixture),
            _ => Err(Error::Usage(format!(
                "no model is named `{name}`; there are: auto, automaton, ngram, mixture"
            ))),
        }
    }
}

/// The settings of [`Method::Archer`](crate::Method::Archer). All but the rank may differ between
/// the runs of one model. Lengths count bi-symbols.
///
/// By default, rows are built from phrases, and the fit is declined where they would often be wrong.
/// Changing any setting but the spread asks for the paper's sampler, which nothing measures.
#[non_exhaustive]
pub struct ArcherOptions {
    /// The automaton's number of states. By default it is chosen on held-out rows.
    pub rank: Option<usize>,
    /// The built-in model to sample from.
    pub sequences: SequenceKind,
    /// A model to fit and sample from in its place.
    pub sequence_model: Option<Box<dyn SequenceModel>>,
    /// A reorderer to fit and use in place of the built-in one.
    pub reorderer: Option<Box<dyn Reorderer>>,
    /// Each bi-symbol is drawn from this many of the likeliest.
    pub top_k: usize,
    /// Above 1, rare bi-symbols are drawn more often. By default it is 1.3, and less from 667 rows on.
    pub temperature: Option<f32>,
    /// Every run of this many bi-symbols in a sample was seen in training. With 1, any may follow any.
    pub window: usize,
    /// By default, the lower quartile of the training rows.
    pub min_length: Option<usize>,
    /// By default, twice the longest training row.
    pub max_length: Option<usize>,
    /// How samples reach the minimum length.
    pub lengthening: Lengthening,
    /// The share of samples to drop for having the least probable bi-symbols.
    pub drop_joint: f32,
    /// The share to drop for having the least probable sentences.
    pub drop_sentence: f32,
    /// The share to drop for having the least probable symbols.
    pub drop_meaning: f32,
    /// One in this many good samples is written: those that add most at the least risk.
    /// By default it is 4, and less from 667 rows on.
    pub spread: Option<f32>,
    /// How many symbols the reorderer may add or leave out.
    pub max_deviation: usize,
    /// Whether targets must be well typed: by the procedure's signatures, or else by learned types.
    pub types: bool,
    /// Whether each word must join the symbols beside it as it has been seen to.
    pub word_order: bool,
}

impl Default for ArcherOptions {
    fn default() -> Self {
        Self {
            rank: None,
            sequences: SequenceKind::default(),
            sequence_model: None,
            reorderer: None,
            top_k: 50,
            temperature: None,
            window: 2,
            min_length: None,
            max_length: None,
            lengthening: Lengthening::default(),
            drop_joint: 0.0,
            drop_sentence: 0.0,
            drop_meaning: 0.0,
            spread: None,
            max_deviation: 0,
            types: true,
            word_order: true,
        }
    }
}

impl fmt::Debug for ArcherOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ArcherOptions")
            .field("rank", &self.rank)
            .field("sequences", &self.sequences)
            .field("top_k", &self.top_k)
            .field("temperature", &self.temperature)
            .field("window", &self.window)
            .field("min_length", &self.min_length)
            .field("max_length", &self.max_length)
            .field("lengthening", &self.lengthening)
            .field("drop_joint", &self.drop_joint)
            .field("drop_sentence", &self.drop_sentence)
            .field("drop_meaning", &self.drop_meaning)
            .field("spread", &self.spread)
            .field("max_deviation", &self.max_deviation)
            .field("types", &self.types)
            .field("word_order", &self.word_order)
            .finish_non_exhaustive()
    }
}

/// How hard to look for variety, from 1 down to 0. Much data gives it unasked.
fn effort(rows: usize) -> f32 {
    (667.0 / rows as f32).min(1.0).powf(1.5)
}

impl ArcherOptions {
    pub(super) fn asks_for_sequences(&self) -> bool {
        let plain = |it: &Self| {
            let shares = [it.drop_joint, it.drop_sentence, it.drop_meaning];
            let sizes = [it.top_k, it.window, it.max_deviation];
            let limits = [it.rank, it.min_length, it.max_length];
            (
                it.sequences,
                it.temperature,
                it.lengthening,
                it.types,
                it.word_order,
                shares,
                sizes,
                limits,
            )
        };
        self.sequence_model.is_some()
            || self.reorderer.is_some()
            || plain(self) != plain(&Self::default())
    }

    pub(super) fn temperature_for(&self, rows: usize) -> f32 {
        self.temperature.unwrap_or(1.0 + 0.3 * effort(rows))
    }

    pub(super) fn spread_for(&self, rows: usize) -> f32 {
        self.spread.unwrap_or(1.0 + 3.0 * effort(rows))
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let shares = [self.drop_joint, self.drop_sentence, self.drop_meaning];
        let fault = match self {
            _ if !shares.iter().all(|share| (0.0..1.0).contains(share)) => {
                "a share to drop must be at least 0, and below 1"
            }
            _ if self.rank.is_some_and(|it| !(1..=MOST_STATES).contains(&it)) => {
                "the rank must be from 1 to 1,000"
            }
            Self { top_k: 0, .. } => "top-k must be at least 1",
            _ if self.spread.is_some_and(|it| !(1.0..=100.0).contains(&it)) => {
                "the spread must be from 1 to 100"
            }
            Self { window: 0 | 9.., .. } => "the window must be from 1 to 8",
            _ if self.temperature.is_some_and(|it| !(0.01..=100.0).contains(&it)) => {
                "the temperature must be from 0.01 to 100"
            }
            Self { min_length: Some(1001..), .. } | Self { max_length: Some(0 | 1001..), .. } => {
                "a length must be from 1 to 1,000"
            }
            Self { min_length: Some(least), max_length: Some(most), .. } if least > most => {
                "the minimum length is above the maximum"
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(fault.to_owned()))
    }
}
