//! Checking examples, and checking lexicons against a task.

mod images;
mod refine;
mod soundness;

pub(crate) use images::Claim;
pub use images::{Parents, Witness};
pub use refine::Refinement;
pub use soundness::{Counterexample, Soundness};
