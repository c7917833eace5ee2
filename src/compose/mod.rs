//! Composition procedures, which decide whether an example is correct.

pub(crate) mod grammar;
mod judgement;
mod procedure;

pub use judgement::{Composition, Finding, Judgement};
pub use procedure::Procedure;
