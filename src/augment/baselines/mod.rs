//! Other authors' methods, for comparison. `docs/how/new-shapes.md` describes them.

mod geca;
mod geca_index;
mod scfg;
mod scfg_entities;
mod spans;
mod splice;
mod subs;
mod subs_flat;

pub(super) use geca::Geca;
pub(super) use scfg::Scfg;
pub(super) use spans::SpanTrees;
pub(super) use subs::Subs;
