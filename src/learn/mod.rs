//! What is learned from examples: word alignments, lexicons and grammars.

pub(crate) mod align;
mod grammar;
pub(crate) mod invariants;
mod lexicon;
mod thresholds;

pub use align::{Aligner, Hmm, Ibm1, Ibm2, SimpleAligner, TokenPair};
pub use grammar::InducedGrammar;
pub use lexicon::{Induction, PaperRecipe, Reason};
