//! Checking examples, and checking lexicons against a task.

pub(crate) mod findings;
mod images;
mod refine;
mod soundness;
mod tally;
mod verdicts;

pub(crate) use images::Claim;
pub use images::{Parents, Witness};
pub use refine::Refinement;
pub use soundness::{Counterexample, Soundness};
pub use verdicts::{Verdicts, VerifyOptions};
