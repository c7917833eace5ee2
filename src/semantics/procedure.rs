//! The composition procedure that a spec describes.

use rayon::prelude::*;

use super::grammar::Grammar;
use super::witness::TOO_LARGE;
use super::witness::derivation::Node;
use super::witness::rewriting::Step;
use super::{Composition, Equations, Finding, Judgement, Outcome, Refuters};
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

/// The witness of a valid row.
#[derive(Debug)]
pub(crate) struct Derivation {
    pub(crate) nodes: Vec<Node>,
    /// From its meaning to the row's target, unless they are the same.
    pub(crate) steps: Option<Vec<Step>>,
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

    /// Whether every local map of `lexicon` keeps every valid row valid, or with `is_whole`,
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
        if let Outcome::Found(_) =
            grammar.search(&self.lexicon, example, |it, target| self.compare(grammar, it, target))
        {
            return Vec::new();
        }
        let explain = |derived: &str, target: &str| {
            equations
                .explain(derived, target)
                .map_or(Outcome::Unknown(Finding::new("")), Outcome::Found)
        };
        match grammar.search(&self.lexicon, example, explain) {
            Outcome::Found((_, Some(lines))) => lines,
            _ => Vec::new(),
        }
    }

    /// The judgement, with the witness that the checker accepted if it is valid.
    pub(crate) fn witness(&self, example: Example<'_>) -> Result<(Judgement, Option<Derivation>)> {
        if let Some(objection) = self.refuters.objection(example.fields(), example) {
            return Ok((objection, None));
        }
        let Some(grammar) = &self.grammar else { return Ok((self.refuters.passed(), None)) };
        let found = grammar.search(&self.lexicon, example, |derived, target| {
            match (self.compare(grammar, derived, target), &self.equations) {
                (Outcome::Invalid(finding), Some(equations)) => {
                    let premise = grammar.as_premise(&self.lexicon);
                    let is_respelled =
                        || [derived, target].iter().any(|it| premise.has_other_spelling(it));
                    match equations.search(derived, target, finding) {
                        Outcome::Found(steps) => Outcome::Found(Some(steps)),
                        // The equations take two spellings of a word for two constants.
                        Outcome::Invalid(_) if is_respelled() => Outcome::Unknown(Finding::new(
                            "equations and another spelling of a word",
                        )),
                        Outcome::Invalid(finding) => Outcome::Invalid(finding),
                        Outcome::Unknown(finding) => Outcome::Unknown(finding),
                    }
                }
                (outcome, _) => outcome,
            }
        });
        let (nodes, steps) = match found {
            Outcome::Found((nodes, steps)) => (nodes, steps.flatten()),
            Outcome::Invalid(finding) => return Ok((Judgement::Invalid(finding), None)),
            Outcome::Unknown(finding) => return Ok((Judgement::Unknown(finding), None)),
        };
        let texts = smallvec::SmallVec::<[&str; 2]>::from_iter(example.texts());
        let rewriting = self.equations.as_ref().map(Equations::as_premise).zip(steps.as_deref());
        match grammar.as_premise(&self.lexicon).check(&texts, &nodes, rewriting) {
            Ok(accepted) => Ok((accepted.into(), Some(Derivation { nodes, steps }))),
            Err(TOO_LARGE) => Ok((Judgement::Unknown(Finding::new(TOO_LARGE)), None)),
            Err(flaw) => Err(Error::Internal(format!(
                "the checker refuses the witness that was found for `{}`: {flaw}",
                texts[0].chars().take(200).collect::<String>()
            ))),
        }
    }

    /// Whether a derived meaning is the target as it stands, and so needs no steps.
    fn compare(
        &self,
        grammar: &Grammar,
        derived: &str,
        target: &str,
    ) -> Outcome<Option<Vec<Step>>> {
        match grammar.as_premise(&self.lexicon).is_same(derived, target) {
            true => Outcome::Found(None),
            false => Outcome::Invalid(Finding::new("wrong meaning")),
        }
    }
}

impl Composition for Procedure {
    fn judge(&self, examples: &Examples) -> Result<Vec<Judgement>> {
        let judge = |row| self.witness(examples.at(row)).map(|it| it.0);
        Vec::from_par_iter((0..examples.len()).into_par_iter().map(judge)).into_iter().collect()
    }

    fn procedure(&self) -> Option<&Procedure> {
        Some(self)
    }
}
