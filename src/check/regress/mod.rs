//! Regression tests for specs, and the difference between two lexicons. Start at `spec`.
//!
//! `search` finds the specs in a folder. `expect_tables` reads each `[[expect]]` table as an
//! `expectation`, which may be an `assertion` about a relation, or some `rows` with their verdict.
//! The `runner` checks each one. It shows a failure by a small `counterexample`, such as a shortest
//! `cycle`, and `junit` writes the results for CI.
//!
//! `diff` finds the symmetries that an edit gained or lost, and names the `facts` that caused it.
//! A test whose budget runs out before it is settled is unknown, and never passes.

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
