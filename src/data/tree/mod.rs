//! Texts that are trees.
//!
//! A `syntax` finds the values of a tree and their places, so that they can be edited where they
//! stand. A `notation` also writes whole trees, for the methods that build new ones.

mod brackets;
mod calls;
mod fusion;
pub(crate) mod json;
mod lists;
mod marks;
mod notation;
mod objects;
mod quoting;
mod sql;
mod syntax;
mod term;

pub(crate) use marks::{Marked, SYNONYM};
pub(crate) use notation::{Node, Notation, parents, subtree_ends};
pub(crate) use quoting::{Quoting, is_scalar};
pub(crate) use sql::{
    LIKE, columns_of, is_one_statement, is_other_dialect, is_query, names_of, tables_of,
};
pub(crate) use syntax::{AND, NOWHERE, Part, Role, Syntax, placed_values};
pub(crate) use term::{MAX_BYTES, MAX_DEPTH, Name, Term, TermFault, TermNode, name_of};
