//! Regression tests for relations: a spec's expectations, and what an edit did to the group.

mod diff;
mod expectation;
mod facts;
mod junit;
mod runner;

pub use diff::{Change, GroupDiff};
pub(crate) use expectation::{Claim, Expectation};
pub use facts::{Edit, NamedFact};
pub(crate) use junit::{FileResult, junit};
pub(crate) use runner::test;
pub use runner::{TestOutcome, TestVerdict};

/// The first few items, as a witness may move thousands of symbols.
fn abridged(items: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> String {
    crate::wording::some_of(items, 12)
}
