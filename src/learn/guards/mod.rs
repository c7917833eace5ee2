//! What a change must leave as it is. Unlike an invariant, a guard needs the row that was changed.

mod arguments;
mod arithmetic;
mod one_target;
mod order;
mod remnant;

use std::fmt;

use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, Examples};
use crate::lexicon::Lexicon;

pub(crate) trait Guard: fmt::Debug + Send + Sync {
    /// Whether it holds of the `new` row that these edits make of `parent`.
    fn check(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        new: Example<'_>,
    ) -> Result<(), Refusal>;
}

/// Those that apply to images of these examples under this lexicon.
pub(crate) fn learn(examples: &Examples, lexicon: &Lexicon) -> Vec<Box<dyn Guard>> {
    let all =
        [one_target::learn, arithmetic::learn, order::learn, remnant::learn, arguments::learn];
    all.into_iter().filter_map(|learn| learn(examples, lexicon)).collect()
}
