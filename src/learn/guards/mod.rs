//! Guards refuse a new row by comparing it with its parent. An invariant, by contrast, sees one row.
//!
//! Each file has one guard, and a `learn` that gives it if it applies to the data. `one_target` keeps a
//! training source to its target, `arithmetic` and `order` watch numbers, `remnant` looks for what is
//! left of an old value, and `arguments` checks tool calls. To add one, list it in `learn` below.
//! A guard never changes a row.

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

/// The guards that apply to images of these examples under this lexicon.
pub(crate) fn learn(examples: &Examples, lexicon: &Lexicon) -> Vec<Box<dyn Guard>> {
    let all =
        [one_target::learn, arithmetic::learn, order::learn, remnant::learn, arguments::learn];
    all.into_iter().filter_map(|learn| learn(examples, lexicon)).collect()
}
