//! Composition procedures, which decide whether an example is correct.

pub(crate) mod chart;
pub(crate) mod database;
mod equations;
pub(crate) mod grammar;
mod judgement;
mod procedure;
mod refuters;
mod signatures;
mod spec;
mod transitions;
pub(crate) mod witness;

pub use database::Database;
pub(crate) use equations::Equations;
pub use judgement::{Composition, Finding, Judgement};
pub(crate) use judgement::{Outcome, Place, judge_all};
pub(crate) use procedure::Derivation;
pub use procedure::Procedure;
pub(crate) use refuters::Refuters;
pub(crate) use signatures::{Signatures, Sorts};
pub(crate) use spec::{SECTIONS, has_procedure, read_procedure};
pub(crate) use transitions::Transitions;
