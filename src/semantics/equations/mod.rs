//! Equality of meanings under a spec's equations. Start at [`Equations::search`].
//!
//! `spec` reads the equations. `saturation` applies them in rounds to the e-`graph`, by `matching`
//! them in a `snapshot` of it. The arguments of a commutative operator are kept sorted, and those of
//! an associative one flat, since rules for that would grow the graph exponentially. If the search
//! decides nothing, small `models` may still tell the terms apart.
//!
//! Two terms are called different only if that is shown. If they are equal, the witness checker
//! replays the rewrites against the `premise`, and `steps` writes them for a person.

mod graph;
mod matching;
mod models;
mod premise;
mod saturation;
mod snapshot;
pub(super) mod spec;
mod steps;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::witness::rewriting::{self, Step};
use super::{Finding, Outcome};
use crate::data::tree::{Name, Term, TermFault, name_of};
use graph::{Class, Graph};

#[derive(Debug, Clone)]
pub(crate) struct Equations {
    pub(crate) laws: Laws,
    /// An equation that holds both ways is two of these.
    pub(crate) rules: Vec<Rule>,
    pub(crate) max_steps: usize,
    pub(crate) max_nodes: usize,
    /// Found when two terms first need telling apart.
    models: OnceLock<Vec<models::Model>>,
    premise: OnceLock<rewriting::Equations>,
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

/// Why two meanings were not shown to be equal.
#[derive(Debug)]
enum NoProof {
    /// No rule adds anything more in either direction, or one of them is no term.
    Different,
    /// The search ended without an answer, for this reason.
    Undecided(&'static str),
}

impl Equations {
    /// The steps between the meanings if they are equal, and `difference` if they are shown to differ.
    pub(super) fn search(
        &self,
        derived: &str,
        target: &str,
        difference: Finding,
    ) -> Outcome<Vec<Step>> {
        match self.join(Graph::new(self), derived, target) {
            Ok(steps) => Outcome::Found(steps),
            Err(NoProof::Different) => Outcome::Invalid(difference),
            Err(NoProof::Undecided(_)) if self.separates(derived, target) => {
                Outcome::Invalid(difference)
            }
            Err(NoProof::Undecided(why)) => {
                Outcome::Unknown(Finding::new("equations undecided").with_detail(why))
            }
        }
    }

    fn separates(&self, derived: &str, target: &str) -> bool {
        let (Ok(derived), Ok(target)) = (Term::parse(derived), Term::parse(target)) else {
            return false;
        };
        let models = self.models.get_or_init(|| models::find(self));
        models.iter().any(|it| it.separates([&derived, &target], &self.laws))
    }

    fn join(
        &self,
        mut graph: Graph<'_>,
        derived: &str,
        target: &str,
    ) -> Result<Vec<Step>, NoProof> {
        let (from, to) = (add_text(&mut graph, derived)?, add_text(&mut graph, target)?);
        saturation::run(self, &mut graph, from, to)?;
        graph.steps(from, to)
    }
}

fn add_text(graph: &mut Graph<'_>, text: &str) -> Result<Class, NoProof> {
    let term = Term::parse(text).map_err(|fault| match fault {
        TermFault::Syntax(..) => NoProof::Different,
        TermFault::TooLong => NoProof::Undecided("a meaning is too long"),
        TermFault::TooDeep => NoProof::Undecided("a meaning is too deeply nested"),
    })?;
    let root = term.fold(|node, arguments| graph.build(&name_of(node.name), &arguments))?;
    root.map(|value| value.class).ok_or(NoProof::Different)
}
