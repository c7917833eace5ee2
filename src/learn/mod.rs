//! What is learned from examples: word alignments, lexicons, grammars, and where a word may move.

mod agreement;
pub(crate) mod align;
mod dependence;
mod frames;
mod grammar;
pub(crate) mod guards;
pub(crate) mod invariants;
mod lexicon;
mod placement;
mod thresholds;
mod toml_values;

pub(crate) use agreement::Agreement;
pub use align::{Aligner, Hmm, Ibm1, Ibm2, SimpleAligner, TokenPair};
pub(crate) use dependence::Dependence;
pub(crate) use frames::{Frame, Frames};
pub use grammar::InducedGrammar;
pub(crate) use grammar::Naming;
pub use invariants::Invariants;
pub use lexicon::{Evidence, Induction, PaperRecipe, Reason};
pub(crate) use placement::Placement;
