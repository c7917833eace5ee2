//! Why one symbol can or cannot become another.

mod backtrack;
mod nearby;
mod obstacle;
mod pattern;
mod symmetry;

use super::budget::Budget;
use super::{DEFAULT_BUDGET, solver};
use crate::lexicon::{Hom, Lexicon, Symbol};
use crate::{Error, Result};
use pattern::Replacement;

/// How hard [`Lexicon::explain`] tries.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The steps that the search and the solver may take.
    pub budget: u64,
}

impl Default for ExplainOptions {
    fn default() -> Self {
        Self { budget: DEFAULT_BUDGET }
    }
}

/// Whether a symmetry takes one symbol to another.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Explanation {
    /// This one does.
    Symmetry(Hom),
    /// None does. The reason is missing without the feature `z3`, or if it was too hard to find.
    Forbidden(Option<Obstacle>),
    /// The budget ran out.
    Unknown,
}

/// Linked facts around one symbol that have no counterpart around another: with `replacement` in
/// place of `symbol`, no choice of distinct symbols for the others makes them all true.
///
/// The facts may be those of either symbol asked about, since a symmetry has an inverse.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Obstacle {
    /// The symbol that the facts are about.
    pub symbol: Symbol,
    /// The symbol that cannot take its place.
    pub replacement: Symbol,
    /// Each shares a symbol with an earlier one, or holds `symbol`.
    pub facts: Vec<Statement>,
    /// Without any one fact, those still linked to `symbol` have a counterpart. This is false only
    /// if it was too hard to show.
    pub is_minimal: bool,
}

/// A fact, as the lexicon's file states it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// The name of the relation, or of the type.
    pub relation: String,
    /// The symbols that it relates.
    pub tuple: Vec<Symbol>,
    /// The line, from 1, if the lexicon was read from text.
    pub line: Option<usize>,
}

impl Lexicon {
    /// A symmetry that takes `from` to `to` and moves little else, or the facts that forbid one.
    ///
    /// ```
    /// use lexsym::{ExplainOptions, Explanation, Lexicon};
    ///
    /// let lexicon = Lexicon::parse("[types]\ncolour = ['red', 'green', 'blue']", "colours")?;
    /// let [red, blue] = ["red", "blue"].map(|name| lexicon.symbol(name).unwrap());
    /// let answer = lexicon.explain(red, blue, &ExplainOptions::default())?;
    /// assert!(matches!(answer, Explanation::Symmetry(swap) if swap.moves().len() == 2));
    /// # Ok::<(), lexsym::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a symbol is of another lexicon.
    pub fn explain(
        &self,
        from: Symbol,
        to: Symbol,
        options: &ExplainOptions,
    ) -> Result<Explanation> {
        if from.max(to).index() >= self.len() {
            return Err(Error::Usage("that symbol is of another lexicon".to_owned()));
        }
        if let Ok(swap) = self.check(&[(from, to), (to, from)]) {
            return Ok(Explanation::Symmetry(swap));
        }
        let budget = &mut Budget::new(options.budget);
        let group = super::stabiliser(self, Vec::new(), budget);
        if let Some(symmetry) = group.taking(self, from, to) {
            return Ok(Explanation::Symmetry(symmetry::shrink(self, symmetry, from, budget)));
        }
        let structure = self.structure();
        let ways = [(from, to), (to, from)].map(|(from, to)| Replacement { structure, from, to });
        let core = if solver::require().is_ok() { obstacle::find(ways, budget)? } else { None };
        let obstacle = core.map(|core| {
            let statements =
                core.replacement.linked(&core.facts).into_iter().map(|fact| Statement {
                    relation: structure.relation(fact).name.clone(),
                    tuple: structure.tuple(fact).to_vec(),
                    line: self.line_of(fact.relation, structure.tuple(fact)),
                });
            Obstacle {
                symbol: core.replacement.from,
                replacement: core.replacement.to,
                facts: statements.collect(),
                is_minimal: core.is_minimal,
            }
        });
        Ok(match obstacle {
            None if !group.is_complete() => Explanation::Unknown,
            obstacle => Explanation::Forbidden(obstacle),
        })
    }
}
