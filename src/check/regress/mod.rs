//! Regression tests for relations: a spec's expectations, and what an edit did to its facts and its group.

mod assertion;
mod counterexample;
mod cycle;
mod diff;
mod expect_tables;
mod expectation;
mod facts;
pub(super) mod junit;
mod rows;
mod runner;
mod search;
mod spec;

pub use diff::{Change, GroupDiff};
pub(crate) use expectation::{Claim, Expectation};
pub use facts::{Edit, NamedFact};
pub(crate) use junit::{FileResult, junit};
pub use runner::{TestOutcome, TestVerdict};
pub(crate) use search::specs_at;
pub use spec::Spec;

/// The first few items, as a witness may move thousands of symbols.
fn abridged(items: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> String {
    crate::wording::some_of(items, 12)
}
