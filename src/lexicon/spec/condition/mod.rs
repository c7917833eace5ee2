//! Relations that are defined by a condition, such as `a + b == c`.
//!
//! The text is cut into `tokens` and read (`parse`) against a `scope` of variables and relations.
//! That gives a typed `formula`, and `expand` lists the tuples of which it is true, with `solve`
//! to spare it most of the trials.

mod expand;
mod formula;
mod parse;
mod scope;
mod solve;
mod tokens;

use std::ops::Range;

use crate::lexicon::{Builder, Symbol};
pub(super) use expand::Allowance;
use scope::{Scope, Variable};
pub(super) use tokens::is_variable_name;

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
}

/// The tuples over these named types of which `text` is true, end to end. `unread` names the relations
/// that the spec has yet to give.
pub(super) fn tuples(
    text: &str,
    over: &[(&str, &[Symbol])],
    builder: &Builder,
    unread: &[&str],
    allowance: &mut Allowance,
) -> Result<Vec<Symbol>, Mistake> {
    let tokens = tokens::cut(text)?;
    let whole = 0..text.len();
    allowance.index(over.iter().map(|(_, words)| words.len()).sum(), &whole)?;
    let variables =
        Vec::from_iter(over.iter().map(|(name, words)| Variable::new(name, words, builder)));
    let mut scope = Scope::new(&variables, builder, unread);
    let formula = parse::condition(&tokens, text.len(), &mut scope)?;
    allowance.index(scope.fact_count(), &whole)?;
    expand::tuples(&formula, &scope, tokens.len(), &whole, allowance)
}
