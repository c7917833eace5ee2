//! Checking examples, and checking lexicons against a task.

mod audit;
mod extension;
pub(crate) mod findings;
mod images;
mod columns;
mod refine;
mod remarks;
mod soundness;
mod output;
mod trace;
mod verdicts;

pub(crate) use audit::Audit;
pub(crate) use images::Parents;
pub use refine::Refinement;
pub(crate) use soundness::{Counterexample, Soundness};
pub use verdicts::{Verdicts, VerifyOptions};
