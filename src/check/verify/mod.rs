//! Checking examples, and checking lexicons against a task.

pub(crate) mod findings;
mod images;
mod records;
mod refine;
mod soundness;
mod tally;
mod verdicts;

pub use refine::Refinement;
pub(crate) use soundness::{Counterexample, Soundness};
pub use verdicts::{Verdicts, VerifyOptions};
