//! Conditions such as `a + b == c`, which define relations and state claims about them.
//!
//! Start at [`tuples`]. The text is cut into `tokens` and read (`parse`) against a `scope` of
//! variables and relations. That gives a typed `formula`. A `search` finds the cases in which it is
//! true, with `solve` and each relation's `table` to spare it most of the trials. `expand` lists
//! them all as a relation, and `universal` looks for one that refutes a claim.
//!
//! Those shortcuts only skip cases that cannot be true, and every trial is charged to a budget of
//! steps.

mod expand;
mod formula;
mod parse;
mod scope;
mod search;
mod solve;
mod table;
mod tokens;
mod universal;

use std::ops::Range;

use super::node::Node;
use crate::InputError;
use crate::lexicon::{Builder, Symbol};
pub(super) use expand::Budget;
use formula::Assignment;
use scope::{Scope, Variable};
pub(super) use tokens::is_variable_name;
pub(crate) use universal::{Counterexample, Objection, Universal};

/// A mistake at some bytes of a condition.
#[derive(Debug)]
pub(super) struct Mistake {
    pub(super) span: Range<usize>,
    pub(super) cause: String,
    pub(super) help: Option<String>,
}

impl Mistake {
    fn at(span: &Range<usize>, cause: impl Into<String>) -> Self {
        Self { span: span.clone(), cause: cause.into(), help: None }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// As an error in the file, where the condition is the text of `node`.
    pub(super) fn within(self, node: Node<'_>) -> InputError {
        let span = node.locate(self.span.start)..node.locate(self.span.end);
        node.source.fault(span, self.cause).with_help(self.help)
    }
}

/// The tuples over these named types of which `text` is true, end to end. `unread` names the relations
/// that the spec has yet to give.
pub(super) fn tuples(
    text: &str,
    over: &[(&str, &[Symbol])],
    builder: &Builder,
    unread: &[&str],
    budget: &mut Budget,
) -> Result<Vec<Symbol>, Mistake> {
    let tokens = tokens::tokenise(text)?;
    let whole = 0..text.len();
    budget.index(over.iter().map(|(_, words)| words.len()).sum(), &whole)?;
    let variables =
        over.iter().map(|(name, words)| Variable::new(name, words.iter().copied(), builder));
    let mut scope = Scope::new(variables.collect(), builder, unread);
    let formula = parse::condition(&tokens, text.len(), &mut scope)?;
    let assignment = Assignment::new(&scope.names, builder.relations());
    budget.index(assignment.tables.iter().map(table::Table::len).sum(), &whole)?;
    expand::tuples(&formula, assignment, builder, tokens.len(), &whole, budget)
}
