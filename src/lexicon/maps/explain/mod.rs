//! Why one symbol can or cannot become another.
//!
//! Start at [`Lexicon::explain`]. If the group has a symmetry that does it, `shrink` makes that
//! move less. Otherwise `contrast` looks for one fact that tells the two apart, and `obstacle` for
//! an unsatisfiable core of facts, by `counting` or among those `nearby`. `replacement` tests each
//! candidate core, first by `backtrack` and then with the solver.
//!
//! The answer is *forbidden* only if a core was found or the group is complete.

mod backtrack;
mod contrast;
mod counting;
mod nearby;
mod obstacle;
mod replacement;
mod shrink;

use super::budget::Budget;
use super::{DEFAULT_BUDGET, solver};
use crate::lexicon::{Fact, Hom, Lexicon, Symbol};
use crate::{Error, Result};
pub use contrast::Contrast;
use replacement::Replacement;

/// The first search for an obstacle gets the budget divided by this.
const QUICK_SHARE: u64 = 25;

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
    /// None does. The reason is missing if it was too hard to find, as more are without the feature `z3`.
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
    /// The file that states it, if the lexicon was read from text. A spec may include others.
    pub file: Option<String>,
    /// Its line there, from 1.
    pub line: Option<usize>,
}

impl Statement {
    fn of(lexicon: &Lexicon, fact: Fact) -> Self {
        let (relation, tuple) =
            (lexicon.structure().relation(fact), lexicon.structure().tuple(fact));
        let (file, line) = lexicon.location_of(fact.relation, tuple).unzip();
        let file = file.map(str::to_owned);
        Self { relation: relation.name.clone(), tuple: tuple.to_vec(), file, line }
    }
}

impl Lexicon {
    /// A symmetry that takes `from` to `to` and moves little else, or the facts that forbid one.
    /// On tables of features, [`Self::explain_briefly`] is far quicker.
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
        Ok(self.find_explanation(from, to, options, false)?.0)
    }

    /// As [`Self::explain`]. Where one fact shows why, that spares the long search for an obstacle,
    /// which may then be missing or not minimal. This is what the command does.
    ///
    /// # Errors
    ///
    /// If a symbol is of another lexicon.
    pub fn explain_briefly(
        &self,
        from: Symbol,
        to: Symbol,
        options: &ExplainOptions,
    ) -> Result<(Explanation, Option<Contrast>)> {
        self.find_explanation(from, to, options, true)
    }

    fn find_explanation(
        &self,
        from: Symbol,
        to: Symbol,
        options: &ExplainOptions,
        wants_contrast: bool,
    ) -> Result<(Explanation, Option<Contrast>)> {
        if from.max(to).index() >= self.len() {
            return Err(Error::Usage("that symbol is of another lexicon".to_owned()));
        }
        if let Ok(swap) = self.check(&[(from, to), (to, from)]) {
            return Ok((Explanation::Symmetry(swap), None));
        }
        let budget = &mut Budget::new(options.budget);
        let group = super::stabiliser(self, Vec::new(), budget);
        if let Some(symmetry) = group.taking(self, from, to) {
            return Ok((Explanation::Symmetry(shrink::shrink(self, symmetry, from, budget)), None));
        }
        let contrast = (wants_contrast && group.is_complete())
            .then(|| contrast::find(self, &group, from, to))
            .flatten();
        let quick = &mut Budget::new(options.budget / QUICK_SHARE);
        let mut obstacle = self.obstacle(from, to, false, quick)?;
        let is_settled = contrast.is_some() || obstacle.as_ref().is_some_and(|it| it.is_minimal);
        if !is_settled {
            obstacle = self.obstacle(from, to, solver::require().is_ok(), budget)?.or(obstacle);
        }
        Ok(match obstacle {
            None if !group.is_complete() => (Explanation::Unknown, None),
            obstacle => (Explanation::Forbidden(obstacle), contrast),
        })
    }

    fn obstacle(
        &self,
        from: Symbol,
        to: Symbol,
        may_ask_solver: bool,
        budget: &mut Budget,
    ) -> Result<Option<Obstacle>> {
        let replacement =
            |(from, to)| Replacement { structure: self.structure(), from, to, may_ask_solver };
        let core = obstacle::find([(from, to), (to, from)].map(replacement), budget)?;
        Ok(core.map(|obstacle::Core { replacement, facts, is_minimal }| Obstacle {
            symbol: replacement.from,
            replacement: replacement.to,
            facts: replacement.linked(&facts).iter().map(|&it| Statement::of(self, it)).collect(),
            is_minimal,
        }))
    }
}
