//! The composition procedure that a spec describes.

use rayon::prelude::*;

use super::{Composition, Finding, Judgement};
use crate::{Example, Examples, Lexicon, Result};

/// A composition procedure that is written in a spec.
#[derive(Debug, Clone)]
pub struct Procedure {
    pub(crate) lexicon: Lexicon,
}

impl Procedure {
    /// The spec's own lexicon, which also says where its fields are in a data file.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// Whether the grammar has open word classes that [`Self::learn`] has yet to fill.
    pub fn needs_examples(&self) -> bool {
        false
    }

    /// Fills the grammar's open word classes from correct examples, in place of any earlier ones.
    pub fn learn(&mut self, _examples: &Examples) -> Result<()> {
        Ok(())
    }

    /// Whether Theorem 1 applies: every injective local homomorphism of `lexicon` keeps every valid
    /// row valid. If that cannot be proved, the error says what stands in the way.
    pub(crate) fn respects(&self, _lexicon: &Lexicon) -> Result<(), String> {
        Err("the spec has no grammar".to_owned())
    }

    fn judge_one(&self, _fields: &[String], _example: Example<'_>) -> Judgement {
        Judgement::Unknown(Finding::new("the spec has no rule for this"))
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
