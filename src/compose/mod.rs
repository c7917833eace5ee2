//! Composition procedures, which decide whether an example is correct.

mod equations;
mod fusion;
pub(crate) mod grammar;
mod judgement;
mod notation;
mod procedure;
mod refuters;
mod run_pattern;
mod signatures;
mod sorts;
mod term;
mod transitions;

pub(crate) use equations::{Equations, Law, Laws, Pattern, Rule, name_of};
pub(crate) use judgement::judge_all;
pub use judgement::{Composition, Finding, Judgement};
pub(crate) use notation::{Node, Notation, parents, subtree_ends};
pub use procedure::Procedure;
pub(crate) use refuters::Refuters;
pub(crate) use run_pattern::{Form, Piece, Variable as RunVariable};
pub(crate) use signatures::{Overload, Signatures};
pub(crate) use sorts::Sorts;
pub(crate) use term::{Term, TermFault, TermNode};
pub(crate) use transitions::{Action, Transitions};

/// The most bytes in a text that is judged, or in a derived meaning, which copying can double with
/// each word. A longer one makes its row unknown.
const MAX_BYTES: usize = 100_000;
