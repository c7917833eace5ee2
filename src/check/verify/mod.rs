//! Judging rows, and testing lexicons against a composition. Start at `verdicts`.
//!
//! A verdict has up to three sources: the composition, the `audit` of the invariants, and the `trace`
//! of a row to the trusted row whose image it is. To trace a row, `images` finds the parent and the
//! map, `columns` compares the other cells, and `extension` makes a symmetry of the map. `remarks`
//! notes repeats and leaks, and `output` and `findings` write it all as text or JSON.
//!
//! `soundness` looks for a right row with a wrong image, and `refine` splits learned types until it
//! finds none. An image under a learned lexicon is never valid for that reason alone.

mod audit;
mod columns;
mod extension;
pub(crate) mod findings;
mod images;
mod output;
mod refine;
mod remarks;
mod soundness;
mod trace;
mod verdicts;

pub(crate) use audit::Audit;
pub(crate) use images::Parents;
pub use refine::Refinement;
pub(crate) use soundness::{Counterexample, Soundness};
pub use verdicts::{Verdicts, VerifyOptions};
