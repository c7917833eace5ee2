//! What an augmenter is asked for, and what it reports.

use std::collections::BTreeMap;
use std::fmt;

use super::{ArcherOptions, Method, Setting};
use crate::data::kinds::Fate;
use crate::data::{Examples, SpanLinks, Values};
use crate::learn::Aligner;
use crate::lexicon::Lexicon;
use crate::semantics::{Composition, Database, Procedure};
use crate::{Error, Result};

/// How to fit an [`Augmenter`](super::Augmenter). A method ignores what is not meant for it.
#[derive(Default)]
#[non_exhaustive]
pub struct AugmentOptions {
    /// How new examples are made.
    pub method: Method,
    /// All randomness is derived from this, the epoch and the example's index.
    pub seed: u64,
    /// The probability that [`Augmenter::apply`](super::Augmenter::apply) leaves an example as it is.
    pub leave: f64,
    /// As [`RunOptions::exclude`], for every run and for [`Augmenter::apply`](super::Augmenter::apply)
    /// too. A saved model does not hold these.
    pub exclude: Vec<Examples>,
    /// For methods that map symbols. Without one, a lexicon is learned from the examples.
    pub lexicon: Option<Lexicon>,
    /// For methods that map symbols: words and phrases that must never change.
    pub keep: Vec<String>,
    /// For methods that map symbols: new values for the lexicon's slots, arguments and columns.
    pub values: Vec<Values>,
    /// For methods that map symbols: literals are drawn from its columns, and each new query is run in it.
    pub database: Option<Database>,
    /// Columns that keep the parent's value where they would be emptied, by name or by number from 1.
    pub carry: Vec<String>,
    /// Its signatures are `archer`'s types, and its grammar is the one that `grammar` samples from.
    pub procedure: Option<Procedure>,
    /// For `archer`, `subs` and `scfg`: the links of each example.
    pub links: Option<Vec<SpanLinks>>,
    /// What finds those links if they are not given, in place of the default.
    pub aligner: Option<Box<dyn Aligner>>,
    /// For `scfg`: how many rows are joined into each sample. By default none are joined.
    pub concatenate: Option<usize>,
    /// For `grammar`: the greatest depth of a sample.
    pub max_depth: Option<usize>,
    /// For `archer`.
    pub archer: ArcherOptions,
}

impl AugmentOptions {
    /// Refuses what can be refused before anything is learned.
    pub(crate) fn check(&self, examples: &Examples) -> Result<()> {
        let Self { method, leave, .. } = self;
        if !(0.0..=1.0).contains(leave) {
            return Err(Error::Usage(format!("`leave` is a probability, and cannot be {leave}")));
        }
        if !self.carry.is_empty()
            && matches!(method, Method::Archer | Method::Grammar | Method::Auto)
        {
            return Err(Error::Usage(format!(
                "--carry has no effect on `{}`, whose samples have no parent",
                method.name()
            )));
        }
        // Rows that no database has checked must not pass for checked ones.
        let given =
            [("--values", !self.values.is_empty()), ("--database", self.database.is_some())];
        for (name, _) in given.into_iter().filter(|&(_, is_given)| is_given) {
            Setting::Lexicon.check(name, *method)?;
        }
        examples.refuse_pictures("an augmenter of texts")?;
        let keeps_pictures = matches!(method, Method::Swap | Method::Substitute);
        if examples.codes_position().is_some() && !keeps_pictures {
            return Err(Error::Usage(format!(
                "`{}` cannot keep a picture and its words together; `swap` and `substitute` can",
                method.name()
            )));
        }
        Ok(())
    }
}

impl fmt::Debug for AugmentOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AugmentOptions")
            .field("method", &self.method)
            .field("seed", &self.seed)
            .field("leave", &self.leave)
            .field("keep", &self.keep)
            .field("database", &self.database)
            .field("concatenate", &self.concatenate)
            .field("max_depth", &self.max_depth)
            .field("archer", &self.archer)
            .finish_non_exhaustive()
    }
}

/// How many new examples to make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Amount {
    /// As many as there are examples, or 1,000 if there are none.
    #[default]
    AsMany,
    /// This many.
    Count(usize),
    /// Every one that the method can make.
    All,
}

impl Amount {
    /// The number that is wanted from these examples, unless all are.
    pub(crate) fn count(self, examples: &Examples) -> Option<usize> {
        match self {
            Self::AsMany if examples.is_empty() => Some(1000),
            Self::AsMany => Some(examples.len()),
            Self::Count(count) => Some(count),
            Self::All => None,
        }
    }
}

/// What [`Augmenter::run`](super::Augmenter::run) is to make.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct RunOptions<'a> {
    /// How many.
    pub amount: Amount,
    /// No new example has a source that one of these holds, in any column or case, and with any spacing
    /// or final punctuation. [`Examples::read_held_out`] reads a file for this.
    pub exclude: &'a [&'a Examples],
    /// No example that this refutes is written, and those that it accepts are [`Trust::Checked`](super::Trust::Checked).
    /// A grammar does not check its own samples.
    pub composition: Option<&'a dyn Composition>,
}

impl fmt::Debug for RunOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunOptions").field("amount", &self.amount).finish_non_exhaustive()
    }
}

/// What [`Augmenter::run`](super::Augmenter::run) did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The new examples.
    pub made: usize,
    /// Whether those are all that there are.
    pub exhausted: bool,
    /// The distinct results that were left out because of [`RunOptions::exclude`].
    pub excluded: usize,
    /// The draws that were removed by the method's own filters, or because a column could not follow or
    /// an invariant would break, by cause.
    pub filtered: BTreeMap<String, usize>,
    /// The results that the composition refuted, by cause.
    pub refuted: BTreeMap<String, usize>,
    /// The new examples that it could not judge, by cause.
    pub unknown: BTreeMap<String, usize>,
    /// The results that were among the examples, or had been made already.
    pub repeats: usize,
    /// How many were asked for, unless all were.
    pub(crate) wanted: Option<usize>,
    /// How many each method made, if several were mixed.
    pub(crate) shares: Vec<(Method, usize)>,
    /// Whether a composition was asked.
    pub(crate) was_judged: bool,
    /// The examples that hold a symbol of the lexicon.
    pub(crate) with_symbols: usize,
    /// The examples in which a word stays because more depends on it, by cause.
    pub(crate) withheld: BTreeMap<&'static str, usize>,
    /// Each column besides the texts, its fate, and the rows in which it was emptied.
    pub(crate) columns: Vec<(String, Fate, usize)>,
    /// Each ambiguous or misspelt word that made examples be left alone, and how many.
    pub doubtful_words: BTreeMap<String, usize>,
}
