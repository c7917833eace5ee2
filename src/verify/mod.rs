//! Checking examples, and checking lexicons against a task.

mod images;
mod refine;
mod soundness;

pub use images::{Claim, Parents, Witness};
pub use refine::Refinement;
pub use soundness::{Counterexample, Soundness};
