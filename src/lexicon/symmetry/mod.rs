//! The exact symmetry group of a lexicon. `docs/how/symmetries.md` gives the method.
//!
//! `twins` and `graph` shrink the structure to `edges` and hyperedges. `search` takes it apart
//! (`components`), fixes a vertex (`target`), refines colours (`partition`, `refine`, `tally`, `sorter`) and
//! compares parts (`trace`, `ties`, `compare`), which gives the group as a `tree`.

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
