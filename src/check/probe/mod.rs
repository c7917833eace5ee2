//! Whether a model respects a task's symmetries. `docs/reference/verify.md` gives the verdicts.
//!
//! Start at [`Probe::new`]. `pairs` draws sources and their images, `answers` asks the model, `judge`
//! compares what it says, `blame` explains the pairs that break, and `output` writes the findings.
//! The model is asked each source once, and a pair that cannot be judged neither holds nor breaks.

mod answers;
mod blame;
mod judge;
mod output;
mod pairs;

use std::fmt;

use serde::Serialize;

use crate::augment::Swapper;
use crate::data::Examples;
use crate::lexicon::Lexicon;
use crate::{Error, Result};
use answers::Answers;
use blame::{Cause, Culprit};
use judge::{Failure, Outcome};

/// Anything that maps sources to targets: a parser, a tagger or a classifier.
pub trait Model {
    /// One target for each source. A source of several texts has tabs between them.
    ///
    /// # Errors
    ///
    /// Any error ends the probe.
    fn answer(&self, sources: &[String]) -> Result<Vec<String>>;
}

/// How a [`Probe`] draws its pairs and asks for their answers.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ProbeOptions<'a> {
    /// Trusted examples, from which the lexicon and its limits are learned in place of the data.
    pub against: Option<&'a Examples>,
    /// The symmetries. By default a lexicon is learned.
    pub lexicon: Option<&'a Lexicon>,
    /// The most pairs to draw.
    pub count: usize,
    /// Chooses the pairs.
    pub seed: u64,
    /// The most sources in one call to the model.
    pub batch: usize,
    /// The share of the judged pairs that may break, from 0 to 1.
    pub max_broken: f64,
    /// The line of each example in its file. By default they are numbered from 1.
    pub lines: &'a [usize],
    /// It is told how many sources have been answered, and how many are known to be needed.
    pub(crate) progress: Option<&'a dyn Fn(usize, usize)>,
}

impl Default for ProbeOptions<'_> {
    fn default() -> Self {
        Self {
            against: None,
            lexicon: None,
            count: 1000,
            seed: 0,
            batch: 32,
            max_broken: 0.0,
            lines: &[],
            progress: None,
        }
    }
}

impl fmt::Debug for ProbeOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("ProbeOptions");
        fields.field("count", &self.count).field("seed", &self.seed).finish_non_exhaustive()
    }
}

/// What a model made of pairs of a source and its image under a symmetry.
#[derive(Debug, Clone, Serialize)]
pub struct Probe {
    /// The pairs that could be judged.
    pairs: usize,
    broken: usize,
    unknown: usize,
    share: f64,
    max_broken: f64,
    holds: Option<bool>,
    /// Why nothing can be said.
    reason: Option<&'static str>,
    /// The sources that the model was asked.
    sources: usize,
    /// Whether it gave them all one answer, which is enough where a class must stay.
    constant: bool,
    learned_lexicon: bool,
    words: Vec<Culprit>,
    contexts: Vec<Cause>,
    /// The shortest first.
    failures: Vec<Failure>,
}

impl Probe {
    /// Probes `model` on the sources of `data`, which needs no targets if `options` give a lexicon or
    /// trusted examples.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if an option is out of range, there is nothing to learn a lexicon from, or the
    /// model does not give one target for each source; and whatever the model fails with.
    pub fn new(data: &Examples, model: &dyn Model, options: ProbeOptions<'_>) -> Result<Self> {
        let ProbeOptions { count, batch, max_broken, lines, .. } = options;
        if count == 0 || batch == 0 || !(0.0..=1.0).contains(&max_broken) {
            let ranges = "`count` and `batch` start from 1, and `max_broken` is from 0 to 1";
            return Err(Error::Usage(ranges.to_owned()));
        }
        let mut answers = Answers::new(model, &options);
        let plan = pairs::Plan::new(data, &options, &mut answers)?;
        let drawn = plan.draw(count);
        answers.ask(drawn.iter().flat_map(|pair| &pair.sources))?;
        let judge = |pair: &pairs::Pair<'_>| {
            let row = plan.origins[pair.row];
            judge::judge(&plan, pair, &answers, lines.get(row).copied().unwrap_or(row + 1))
        };
        let outcomes: Vec<Outcome> = drawn.iter().filter_map(judge).collect();
        let (words, contexts) = blame::blame(&outcomes);
        let (pairs, unknown) = (outcomes.len(), drawn.len() - outcomes.len());
        let mut failures = Vec::from_iter(outcomes.into_iter().filter_map(|it| it.failure));
        failures.sort_by_key(|it| (it.length(), it.line));
        let share = failures.len() as f64 / pairs.max(1) as f64;
        let reason = reason(&plan.swapper, plan.is_labelled, pairs, unknown);
        let reason = reason.filter(|_| share <= max_broken);
        Ok(Self {
            pairs,
            broken: failures.len(),
            unknown,
            share,
            max_broken,
            holds: reason.is_none().then_some(share <= max_broken),
            reason,
            sources: answers.len(),
            constant: answers.are_all_the_same(),
            learned_lexicon: options.lexicon.is_none(),
            words,
            contexts,
            failures,
        })
    }

    /// How many pairs hold, how many are broken, and how many cannot be judged.
    pub fn counts(&self) -> [usize; 3] {
        [self.pairs - self.broken, self.broken, self.unknown]
    }

    /// Whether no more pairs broke than are allowed. `None` if so, but most could not be judged.
    pub fn holds(&self) -> Option<bool> {
        self.holds
    }

    /// The words to blame, the worst first, each with the broken pairs that it explains.
    pub fn words(&self) -> impl Iterator<Item = (&str, usize)> {
        self.words.iter().map(|it| (it.word.as_str(), it.broken))
    }
}

/// Why these pairs are too few for a model to pass on.
fn reason(swapper: &Swapper, labelled: bool, pairs: usize, unknown: usize) -> Option<&'static str> {
    Some(match (pairs, unknown) {
        (0, 0) if swapper.mapper().types().len() == 0 => {
            "the lexicon has no two words of one type; `lexsym induce` shows what is learned"
        }
        (0, 0) if labelled => "no word of the lexicon can be swapped in any row",
        (0, 0) => "no source has a word of the lexicon that can be swapped, given its answer",
        _ if unknown > pairs => {
            "in most pairs neither answer has the meaning that moves, as the lexicon spells it"
        }
        _ => return None,
    })
}
