//! Composition procedures, which decide whether an example is correct.

mod judgement;
mod procedure;

pub use judgement::{Composition, Finding, Judgement};
pub use procedure::Procedure;
