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
