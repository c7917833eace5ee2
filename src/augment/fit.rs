//! Fitting an augmenter, with the method that was asked for or those that `auto` chooses.

use super::prepare::fit_engine;
use super::{AugmentOptions, Augmenter, Learned, Method, auto};
use crate::Result;
use crate::data::Examples;
use crate::data::overlap::HeldOut;

impl Augmenter {
    /// Prepares to augment examples like these.
    ///
    /// # Errors
    ///
    /// [`Error::Declined`](crate::Error::Declined) if the method does not suit the examples,
    /// [`Error::Usage`](crate::Error::Usage) if an option is out of range or the method cannot take
    /// their fields, and whatever an aligner or a model fails with.
    pub fn fit(examples: &Examples, options: AugmentOptions) -> Result<Self> {
        resume(examples.clone(), Learned::default(), options)
    }
}

/// As [`Augmenter::fit`], but what an earlier fit `learned` is not learned again.
pub(super) fn resume(
    examples: Examples,
    mut learned: Learned,
    mut options: AugmentOptions,
) -> Result<Augmenter> {
    options.check(&examples)?;
    let (seed, leave) = (options.seed, options.leave);
    let exclude = std::mem::take(&mut options.exclude);
    let held_out = HeldOut::new(&Vec::from_iter(&exclude));
    let (method, engine) = match options.method {
        Method::Auto => auto::choose(&examples, &mut learned, options)?,
        method => (method, fit_engine(&examples, &mut learned, options)?),
    };
    Ok(Augmenter { method, seed, leave, exclude, held_out, examples, learned, engine })
}
