//! The composition procedure that a spec describes.

use rayon::prelude::*;

use super::{Composition, Equations, Judgement, Refuters};
use crate::{Example, Examples, Lexicon, Result};

/// A composition procedure that is written in a spec.
#[derive(Debug, Clone)]
pub struct Procedure {
    pub(crate) lexicon: Lexicon,
    pub(crate) refuters: Refuters,
    pub(crate) equations: Option<Equations>,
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
        if let Some(section) =
            self.refuters.section().or(self.equations.as_ref().map(|_| "equations"))
        {
            return Err(format!("[{section}] may tell apart symbols that the lexicon does not"));
        }
        Err("the spec has no grammar".to_owned())
    }

    /// How `[equations]` turn a meaning that the grammar derives into the example's own: that
    /// meaning, and then a line for each rewrite. Empty if none was needed, or none was found.
    pub fn rewrite_steps(&self, _fields: &[String], _example: Example<'_>) -> Vec<String> {
        Vec::new()
    }

    fn judge_one(&self, fields: &[String], example: Example<'_>) -> Judgement {
        self.refuters.objection(fields, example).unwrap_or_else(|| self.refuters.passed())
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
