//! The composition procedure that a spec describes.

use std::cell::RefCell;

use rayon::prelude::*;

use super::grammar::Grammar;
use super::{Composition, Equations, Finding, Judgement, Refuters};
use crate::data::{Example, Examples};
use crate::lexicon::Lexicon;
use crate::{Error, Result};

/// A composition procedure that is written in a spec.
#[derive(Debug, Clone)]
pub struct Procedure {
    pub(crate) lexicon: Lexicon,
    pub(crate) grammar: Option<Grammar>,
    pub(crate) refuters: Refuters,
    pub(crate) equations: Option<Equations>,
    /// A hash of the spec's text.
    pub(crate) fingerprint: u64,
}

impl Procedure {
    /// The spec's own lexicon, which also says where its fields are in a data file.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// Whether the grammar has open word classes that [`Self::learn`] has yet to fill.
    pub fn needs_examples(&self) -> bool {
        self.grammar.as_ref().is_some_and(Grammar::needs_examples)
    }

    /// Fills the grammar's open word classes from correct examples, in place of any earlier ones.
    ///
    /// # Errors
    ///
    /// If the examples are not pairs, or the grammar explains none of them.
    pub fn learn(&mut self, examples: &Examples) -> Result<()> {
        self.grammar.as_mut().map_or(Ok(()), |grammar| grammar.learn(&self.lexicon, examples))
    }

    /// Makes it ready to judge: open word classes, if it has any, are filled from `trusted`.
    ///
    /// # Errors
    ///
    /// As for [`Self::learn`], and if examples are needed but none are given.
    pub fn prepare(&mut self, trusted: Option<&Examples>) -> Result<()> {
        match trusted {
            _ if !self.needs_examples() => Ok(()),
            Some(examples) => self.learn(examples),
            None => Err(Error::Usage(
                "this grammar takes its words from trusted examples: add --against TRAIN".into(),
            )),
        }
    }

    /// Whether every injective local map of `lexicon` keeps every valid row valid, or with `is_whole`,
    /// every one that keeps its relations as a whole. The error says what stands in the way of a proof.
    pub(crate) fn respects(&self, lexicon: &Lexicon, is_whole: bool) -> Result<(), String> {
        if let Some(section) =
            self.refuters.section().or(self.equations.as_ref().map(|_| "equations"))
        {
            return Err(format!("[{section}] may tell apart symbols that the lexicon does not"));
        }
        self.grammar.as_ref().ok_or("the spec has no grammar")?.respects(
            &self.lexicon,
            lexicon,
            is_whole,
        )
    }

    /// How `[equations]` turn a meaning that the grammar derives into the example's own: that
    /// meaning, and then a line for each rewrite. Empty if none was needed, or none was found.
    pub fn rewrite_steps(&self, fields: &[String], example: Example<'_>) -> Vec<String> {
        let (Some(grammar), Some(equations), None) =
            (&self.grammar, &self.equations, self.refuters.objection(fields, example))
        else {
            return Vec::new();
        };
        let steps = RefCell::new(None);
        // Only a meaning that is the target as it stands is accepted here. It needs no steps.
        let judgement = grammar.judge(&self.lexicon, example, |derived, target| {
            steps.replace_with(|found| found.take().or_else(|| equations.steps(derived, target)));
            self.compare(derived, target)
        });
        steps.into_inner().filter(|_| judgement != Judgement::Valid).unwrap_or_default()
    }

    fn judge_one(&self, fields: &[String], example: Example<'_>) -> Judgement {
        if let Some(objection) = self.refuters.objection(fields, example) {
            return objection;
        }
        let Some(grammar) = &self.grammar else { return self.refuters.passed() };
        grammar.judge(&self.lexicon, example, |derived, target| {
            match (self.compare(derived, target), &self.equations) {
                (Judgement::Invalid(finding), Some(equations)) => {
                    equations.judge(derived, target, finding)
                }
                (judgement, _) => judgement,
            }
        })
    }

    /// Whether a meaning that the grammar derives is the row's target.
    fn compare(&self, derived: &str, target: &str) -> Judgement {
        match self.grammar.as_ref().is_some_and(|grammar| grammar.same_tokens(derived, target)) {
            true => Judgement::Valid,
            false => Judgement::Invalid(Finding::new("wrong meaning")),
        }
    }
}

impl Composition for Procedure {
    fn judge(&self, examples: &Examples) -> Result<Vec<Judgement>> {
        Ok((0..examples.len())
            .into_par_iter()
            .map(|at| self.judge_one(examples.fields(), examples.at(at)))
            .collect())
    }

    fn procedure(&self) -> Option<&Procedure> {
        Some(self)
    }
}
