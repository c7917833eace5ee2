//! Composition procedures, which decide whether an example is correct.

mod judgement;
mod procedure;

pub(crate) use judgement::judge_all;
pub use judgement::{Composition, Finding, Judgement};
pub use procedure::Procedure;
impl Procedure {
    pub(crate) fn rewrite_steps(&self, _: &[String], _: crate::Example<'_>) -> Vec<String> {
        Vec::new()
    }
} // TEMP
