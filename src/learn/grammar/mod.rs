//! Learning a typed synchronous grammar from pairs alone. `docs/how/new-shapes.md` gives the method.
//!
//! Start at `InducedGrammar::learn`, and then `Model::fit`. `pairs` numbers the tokens and joins
//! `multiwords`. `words` finds the words that stand for a target token, `rules` each `pattern` around
//! them, and `derivations` how each row is made of those, from the parse `forest` of a `ruleset`. That
//! is a `model`, which `splitting` narrows, and `classes`, `slots` and `backoff` widen. `assess`
//! measures it, with the help of `forms` and `bigrams`. `outline` names its parts, and `write` prints them.
//! Targets with `variables` are learned as trees, which `parts` turns back and `renaming` checks.
//!
//! The result is a spec that a user could have written. The seed changes only its assessment.

mod assess;
mod backoff;
mod bigrams;
mod classes;
mod derivations;
#[cfg(test)]
mod fixtures;
mod forest;
mod forms;
mod model;
mod multiwords;
mod outline;
mod pairs;
mod parts;
mod pattern;
mod renaming;
mod rules;
mod ruleset;
mod slots;
mod splitting;
mod variables;
mod words;
mod write;

use rustc_hash::FxHashSet;

use crate::data::Examples;
use crate::learn::thresholds::grammar::{LEAST_REPRODUCED, LONGEST_SOURCE, LONGEST_TARGET};
use crate::wording::counted;
use crate::{Error, Result};
use assess::Assessment;
use model::Model;
pub(crate) use outline::{Outline, WrittenRule};
use pairs::Pairs;
use parts::{Order, Parts};
use pattern::Pattern;
pub(crate) use renaming::Naming;
use variables::{Coding, Variables};

/// A grammar that was learned from pairs, with a measure of how well that went.
///
/// ```
/// use lexsym::{Examples, InducedGrammar};
///
/// let mut pairs = Vec::new();
/// for (verb, action) in [("walk", "W"), ("run", "R"), ("jump", "J"), ("look", "L")] {
///     pairs.push((verb.to_owned(), action.to_owned()));
///     pairs.push((format!("{verb} twice"), format!("{action} {action}")));
/// }
/// pairs.pop();
/// let grammar = InducedGrammar::learn(&Examples::from_pairs(pairs), 0)?;
/// assert_eq!(grammar.objection(), None);
/// assert!(grammar.to_toml().contains(r#"source = "{a:like_jump} twice", target = "{a} {a}""#));
/// # Ok::<(), lexsym::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct InducedGrammar {
    pub(crate) outline: Outline,
    rows: usize,
    /// Those that were too long to learn from.
    long_rows: usize,
    unexplained: Vec<usize>,
    /// Whether its variables have other names than the rows give them.
    is_renamed: bool,
    assessment: Assessment,
}

impl InducedGrammar {
    /// Learns from examples with a source and a target. The seed only chooses the rows that are
    /// held out and the samples that are checked: the grammar is learned from all rows.
    ///
    /// A poor grammar is no error. Ask [`Self::objection`] before using it.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if there are no examples, or they have other fields.
    pub fn learn(examples: &Examples, seed: u64) -> Result<Self> {
        let fields = examples.fields();
        if !matches!(fields, [source, target] if source != target) {
            return Err(Error::Usage(format!(
                "a grammar is learned from one source and one target, but the texts are: {}",
                fields.join(", ")
            )));
        }
        if examples.is_empty() {
            return Err(Error::Usage("there are no examples to learn a grammar from".to_owned()));
        }
        let mut codings = &[Coding::Conjuncts, Coding::Scopes][..];
        loop {
            let pairs = Pairs::of(examples, codings);
            let mut model = Model::fit(&pairs, pairs.distinct.iter().collect());
            let grammar = match &pairs.variables {
                None => Some(Self::of(&model, &pairs, examples, Order::Words)),
                Some(variables) => {
                    codings = if variables.is_list() { &[Coding::Scopes] } else { &[] };
                    Self::decoded(&mut model, &pairs, variables, examples)
                }
            };
            if let Some(grammar) = grammar {
                return Ok(Self { assessment: Assessment::of(&model, &pairs, seed), ..grammar });
            }
        }
    }

    /// The grammar for a model of trees, if it reproduces the targets as they were written.
    fn decoded(
        model: &mut Model<'_>,
        pairs: &Pairs,
        variables: &Variables,
        examples: &Examples,
    ) -> Option<Self> {
        let is_list = variables.is_list();
        model.retain_rules(|model, rule, _| {
            Parts::of(model, variables, rule, Order::Words).is_some()
        });
        let mut orders = [Order::Words, Order::Mentions].into_iter().take(1 + usize::from(is_list));
        orders.find_map(|order| {
            let grammar = Self::of(model, pairs, examples, order);
            let (is_reproduced, is_renamed) =
                renaming::reproduced(&grammar.to_toml(), examples, pairs.splits[1], is_list)?;
            let (reproduced, unexplained): (Vec<_>, _) =
                (0..examples.len()).partition(|&at| is_reproduced[at]);
            let derived = examples.len() - grammar.unexplained.len();
            if (reproduced.len() as f64) < LEAST_REPRODUCED * derived as f64 {
                return None;
            }
            // A rare rule may still name the wrong word, or have its conjuncts in another order.
            let reproduced: FxHashSet<_> =
                reproduced.into_iter().map(|at| pairs.of_example(at)).collect();
            model.retain_rules(|model, _, rows| {
                rows.iter().filter(|&&row| reproduced.contains(model.rows[row])).count() * 2
                    > rows.len()
            });
            let outline = Outline::of(model, pairs, examples, order);
            Some(Self { outline, unexplained, is_renamed, ..grammar })
        })
    }

    /// The grammar for a model, still without its assessment.
    fn of(model: &Model<'_>, pairs: &Pairs, examples: &Examples, order: Order) -> Self {
        let derived: FxHashSet<_> = model.derived_rows().collect();
        let is_explained =
            |pair: &&Pattern| derived.contains(pair) || model.readings(pair).is_some_and(|it| it.0);
        let explained: FxHashSet<_> = pairs.distinct.iter().filter(is_explained).collect();
        Self {
            outline: Outline::of(model, pairs, examples, order),
            rows: examples.len(),
            long_rows: (0..examples.len()).filter(|&at| pairs.of_example(at).is_long()).count(),
            unexplained: (0..examples.len())
                .filter(|&at| !explained.contains(pairs.of_example(at)))
                .collect(),
            is_renamed: false,
            assessment: Assessment::default(),
        }
    }

    /// The indices of the training rows that it cannot derive. Often their targets are wrong.
    /// Where it renames variables, a row that differs only in their names counts as derived.
    pub fn unexplained(&self) -> &[usize] {
        &self.unexplained
    }

    /// How many held-out rows a grammar from the other rows gave their target and no other, and how
    /// many were held out.
    pub fn held_out(&self) -> (usize, usize) {
        (self.assessment.right, self.assessment.held_out)
    }

    /// Why the grammar should not be used, and which method to use instead.
    pub fn objection(&self) -> Option<String> {
        let fault = self.assessment.fault()?;
        let fault = Vec::from_iter(self.length_note().into_iter().chain([fault])).join("; ");
        Some(format!("{fault}\n  help: `--method auto` uses the methods that suit this data"))
    }

    /// A few lines that say what was learned, and how well.
    pub fn notes(&self) -> Vec<String> {
        let Outline { types, meanings, rule_count, .. } = &self.outline;
        let learned = format!(
            "{}, and {} in {}, derive {} of {}",
            counted(*rule_count, "rule"),
            counted(meanings.len(), "word"),
            counted(types.len(), "type"),
            self.rows - self.unexplained.len(),
            counted(self.rows, "row"),
        );
        let renamed = self.is_renamed.then(|| {
            "the spec names variables in its own way, so to `verify` a row with other names is unknown".to_owned()
        });
        let notes = [learned].into_iter().chain(renamed).chain(self.length_note());
        notes.chain(self.assessment.notes()).collect()
    }

    fn length_note(&self) -> Option<String> {
        let (rows, words) = (counted(self.long_rows, "row"), LONGEST_SOURCE);
        let tokens = counted(LONGEST_TARGET, "target token");
        (self.long_rows > 0)
            .then(|| format!("nothing is learned from {rows} of over {words} words or {tokens}"))
    }
}
