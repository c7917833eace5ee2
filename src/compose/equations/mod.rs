//! Equality of meanings under a spec's equations.
//!
//! The e-graph holds the classes of equal terms. The arguments of a commutative operator are kept
//! sorted, and those of an associative one flat, since rules for that would grow it exponentially.

mod graph;
mod matching;
mod saturation;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::term::Term;
use crate::example::{Split, tokens};
use graph::{Class, Graph};

/// An operator or a constant.
pub(crate) type Name = Arc<str>;

/// The name's tokens, with a space between two words only, so that spacing makes no difference.
pub(crate) fn name_of(text: &str) -> Name {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut name = String::new();
    for token in tokens(text, Split::Words) {
        if name.ends_with(is_word) && token.text.starts_with(is_word) {
            name.push(' ');
        }
        name.push_str(token.text);
    }
    name.into()
}

#[derive(Debug, Clone)]
pub(crate) struct Equations {
    pub(crate) laws: Laws,
    /// An equation that holds both ways is two of these.
    pub(crate) rules: Vec<Rule>,
    pub(crate) max_steps: usize,
    pub(crate) max_nodes: usize,
}

/// What may be done to an operator's arguments.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Law {
    Fixed,
    Commutative,
    AssociativeCommutative,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Laws(pub(crate) BTreeMap<Name, Law>);

impl Laws {
    pub(crate) fn of(&self, name: &str, arity: usize) -> Law {
        self.0.get(name).copied().filter(|_| arity >= 2).unwrap_or(Law::Fixed)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) from: Pattern,
    pub(crate) to: Pattern,
    /// Whether the spec asks for the other direction too.
    pub(crate) two_way: bool,
}

/// One side of a rule. The spec's reader bounds its size, so it is safe to recurse on.
#[derive(Debug, Clone)]
pub(crate) enum Pattern {
    Variable(usize),
    Apply(Name, Vec<Pattern>),
}

/// Whether a meaning equals one of some others.
#[derive(Debug, PartialEq)]
pub(crate) enum Equality {
    Equal,
    /// No rule adds anything more, and they are still apart.
    Different,
    /// The reason why the search ended without an answer.
    Undecided(&'static str),
}

impl Equations {
    /// Whether `found` equals any of `derived`. A text that is no term equals nothing.
    pub(crate) fn compare(&self, derived: &[String], found: &str) -> Equality {
        self.join(derived, found).err().unwrap_or(Equality::Equal)
    }

    /// The derived meaning and then one line for each rewrite, down to `found`.
    pub(crate) fn steps(&self, derived: &[String], found: &str) -> Vec<String> {
        self.join(derived, found).map_or(Vec::new(), |(graph, from, to)| graph.steps(from, to))
    }

    fn join(&self, derived: &[String], found: &str) -> Result<(Graph<'_>, Class, Class), Equality> {
        let mut graph = Graph::new(self);
        let found = add_text(&mut graph, found)?.ok_or(Equality::Different)?;
        let mut starts = Vec::new();
        for text in derived {
            starts.extend(add_text(&mut graph, text)?);
        }
        if starts.is_empty() {
            return Err(Equality::Different);
        }
        let start = saturation::run(self, &mut graph, &starts, found)?;
        Ok((graph, start, found))
    }
}

fn add_text(graph: &mut Graph<'_>, text: &str) -> Result<Option<Class>, Equality> {
    let term = match Term::parse(text) {
        Ok(term) => term,
        Err(super::TermFault::Syntax(..)) => return Ok(None),
        Err(_) => return Err(Equality::Undecided("a meaning is too long or too deeply nested")),
    };
    let root = term.fold(|node, arguments| graph.build(&name_of(node.name), &arguments))?;
    Ok(root.map(|value| value.class))
}
