//! Other programs behind the traits. `docs/verify.md` gives the protocol.

mod aligner;
mod composition;
mod program;
mod quantiser;
mod sequences;

pub use program::Program;
