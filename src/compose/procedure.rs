//! The composition procedure that a spec describes.

use rayon::prelude::*;

use super::grammar::Grammar;
use super::{Composition, Finding, Judgement};
use crate::{Example, Examples, Lexicon, Result};

/// A composition procedure that is written in a spec.
#[derive(Debug, Clone)]
pub struct Procedure {
    pub(crate) lexicon: Lexicon,
    pub(crate) grammar: Option<Grammar>,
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
    pub fn learn(&mut self, examples: &Examples) -> Result<()> {
        self.grammar.as_mut().map_or(Ok(()), |grammar| grammar.learn(&self.lexicon, examples))
    }

    /// Whether Theorem 1 applies: every injective local homomorphism of `lexicon` keeps every valid
    /// row valid. If that cannot be proved, the error says what stands in the way.
    pub(crate) fn respects(&self, lexicon: &Lexicon) -> Result<(), String> {
        self.grammar.as_ref().ok_or("the spec has no grammar")?.respects(&self.lexicon, lexicon)
    }

    fn judge_one(&self, _fields: &[String], example: Example<'_>) -> Judgement {
        let Some(grammar) = &self.grammar else {
            return Judgement::Unknown(Finding::new("the spec has no rule for this"));
        };
        grammar.judge(&self.lexicon, example, |derived, target| self.compare(derived, target))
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
}
