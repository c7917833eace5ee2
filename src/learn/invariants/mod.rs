//! What holds of the trusted rows for a reason, and so must hold of a new one.

mod arguments;
mod arithmetic;
mod one_target;
mod order;
mod remnant;

use std::fmt;

use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, Examples};
use crate::lexicon::Lexicon;

pub(crate) trait Invariant: fmt::Debug + Send + Sync {
    /// Whether it holds of the `new` row that these edits make of `parent`.
    fn check(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        new: Example<'_>,
    ) -> Result<(), Refusal>;
}

/// Those that apply to images of these examples under this lexicon.
pub(crate) fn learn(examples: &Examples, lexicon: &Lexicon) -> Vec<Box<dyn Invariant>> {
    let all =
        [one_target::learn, arithmetic::learn, order::learn, remnant::learn, arguments::learn];
    all.into_iter().filter_map(|learn| learn(examples, lexicon)).collect()
}
