//! Texts that are trees: calls, lists, labelled brackets, JSON and SQL.
//!
//! Start at `syntax`, which finds the values of a tree and their places, with one reader for each syntax:
//! `calls`, `lists`, `brackets`, `objects` and `sql`. A `notation` also writes whole trees, for the methods
//! that build new ones, and `fusion` finds the calls that it takes as one symbol. `term`, `json` and `marks`
//! are parsers that other folders use too.
//!
//! Every value keeps its bytes and its `quoting`, so it can be replaced where it stands, and the rest of
//! the text stays as it was written.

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
