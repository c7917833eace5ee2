//! Other programs behind the traits. `docs/reference/plugins.md` gives the protocol.
//!
//! Start at [`Program`], which sends a line of JSON and waits for one in reply. `process` starts
//! and ends the child. Each other file implements one trait for it, or in `sequences` two.
//!
//! After a timeout or a malformed reply the program is ended, so a late reply cannot answer another
//! request. No child outlives its `Program`.

mod aligner;
mod composition;
mod model;
mod process;
mod program;
mod quantiser;
mod sequences;

pub(crate) use process::kill_programs;
pub use program::Program;
