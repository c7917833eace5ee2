//! The exact symmetry group of a lexicon. `docs/how/symmetries.md` gives the method.
//!
//! Start at `group`, and then read `search`. `twins` and `graph` shrink the structure to `edges`
//! and hyperedges. The search takes that apart (`components`), fixes a vertex (`target`), refines
//! colours (`partition`, `refine`, `tally`, `sorter`) and compares parts (`trace`, `ties`,
//! `compare`), which gives the group as a `tree`. From the tree come its `elements`, a stabiliser
//! `chain`, and the `count` of its symmetries and `homomorphisms`. `describe`, `text` and `dot`
//! show it.
//!
//! The kernel checks every generator. If the budget runs out, the result is a subgroup, and says
//! so.

mod chain;
mod compare;
mod components;
mod count;
mod describe;
mod dot;
mod edges;
mod elements;
mod graph;
mod group;
mod homomorphisms;
mod partition;
mod refine;
mod search;
mod sorter;
mod tally;
mod target;
mod text;
mod ties;
mod trace;
mod tree;
mod twins;

pub use count::Count;
pub(crate) use describe::{cycles, short_cycles};
pub use group::Group;
pub(crate) use refine::colours;
pub(crate) use twins::twin_classes;
