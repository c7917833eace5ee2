//! Texts that are trees.

mod fusion;
mod notation;
mod term;

pub(crate) use notation::{Node, Notation, parents, subtree_ends};
pub(crate) use term::{MAX_BYTES, MAX_DEPTH, Term, TermFault, TermNode};
