//! Compositions, which decide whether a row is correct, and the databases that queries run in.
//!
//! Start at `judgement`, which has the trait and the verdicts, and then at `procedure`, which `spec`
//! reads from a TOML file. A procedure first asks its `refuters`, the `signatures` and `transitions`,
//! which can only show a row to be wrong. Its `grammar` then looks for a derivation with the `chart`
//! parser, and its `equations` for steps from the derived meaning to the target.
//!
//! Those searches only propose. A procedure calls a row valid only once the `witness` checker has
//! replayed what they found, and a budget that runs out gives unknown.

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
