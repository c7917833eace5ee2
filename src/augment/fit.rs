//! Fitting an augmenter.

use super::prepare::prepare;
use super::{AugmentOptions, Augmenter, Engine, Learned, Method, auto};
use crate::data::Examples;
use crate::learn::InducedGrammar;
use crate::semantics::Procedure;
use crate::{Error, Result};

impl Augmenter {
    /// Prepares to augment examples like these.
    ///
    /// # Errors
    ///
    /// [`Error::Declined`] if the method does not suit the examples, [`Error::Usage`] if an option is
    /// out of range or the method cannot take their fields, and whatever an aligner or a model fails with.
    pub fn fit(examples: &Examples, options: AugmentOptions) -> Result<Self> {
        resume(examples.clone(), Learned::default(), options)
    }
}

/// As [`Augmenter::fit`], but what an earlier fit `learned` is not learned again.
pub(super) fn resume(
    examples: Examples,
    mut learned: Learned,
    options: AugmentOptions,
) -> Result<Augmenter> {
    options.check(&examples)?;
    let (seed, leave) = (options.seed, options.leave);
    let (method, engine) = match options.method {
        Method::Auto => auto::choose(&examples, &mut learned, options)?,
        method => (method, fit_engine(&examples, &mut learned, options)?),
    };
    Ok(Augmenter { method, seed, leave, examples, learned, engine })
}

pub(super) fn fit_engine(
    examples: &Examples,
    learned: &mut Learned,
    mut options: AugmentOptions,
) -> Result<Engine> {
    if options.method == Method::Grammar {
        options.procedure = Some(grammar(examples, learned, &mut options)?);
    }
    prepare(examples, learned, options)
}

/// A model's own grammar; or else the given procedure, if it has one; or else an induced one.
fn grammar(
    examples: &Examples,
    learned: &mut Learned,
    options: &mut AugmentOptions,
) -> Result<Procedure> {
    if let Some(spec) = &learned.grammar {
        return Procedure::parse(spec, "the model's grammar");
    }
    if let Some(given) = options.procedure.take_if(|given| given.grammar.is_some()) {
        return Ok(given);
    }
    let induced = InducedGrammar::learn(examples, options.seed)?;
    if let Some(objection) = induced.objection() {
        return Err(Error::Declined(objection));
    }
    learned.notes.extend(induced.notes());
    learned.unexplained = induced.unexplained().to_vec();
    Procedure::parse(learned.grammar.insert(induced.to_toml()), "the induced grammar")
}
