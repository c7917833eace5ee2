//! What is learned from examples.
//!
//! `lexicon` learns which words can be exchanged, `grammar` a synchronous grammar, `invariants` the
//! rules that trusted rows obey, and `align` the links between tokens. Start at `Induction::learn`.
//!
//! Four parts learn where a swap would give a wrong row. `dependence` looks at the target and
//! `agreement` at the words around, both through the table's `frames`. `placement` does so for
//! annotated slots, and `guards` compare a new row with its parent.
//!
//! What is learned depends only on the examples and the seed. The numbers that it turns on are in
//! `thresholds`, each with its reason.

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
