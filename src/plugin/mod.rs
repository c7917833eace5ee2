//! Other programs behind the traits. `docs/reference/plugins.md` gives the protocol.

mod aligner;
mod composition;
mod model;
mod process;
mod program;
mod quantiser;
mod sequences;

pub(crate) use process::kill_programs;
pub use program::Program;
