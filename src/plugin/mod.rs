//! Other programs behind the traits. `docs/verify.md` gives the protocol.

mod composition;
mod program;

pub use program::Program;
