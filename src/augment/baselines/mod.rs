//! Other authors' methods, for comparison. `docs/how/new-shapes.md` describes them.
//!
//! Start at `geca`, `subs` or `scfg`. Each is a generator, and has its helpers in a file that starts
//! with its name. `spans` has the aligned spans that `subs` and `scfg` share, and `splice` edits texts.
//! Their rows are not held to the learned invariants, so that each makes what its paper's method would.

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
