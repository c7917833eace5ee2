//! The equations as the witness checker takes them, and steps as a person reads them.

use super::graph::Graph;
use super::{Equations, Law, Pattern};
use crate::data::tree::Name;
use crate::semantics::witness::rewriting::{self, Term};

impl Equations {
    pub(crate) fn stated(&self) -> &rewriting::Equations {
        self.stated.get_or_init(|| {
            let with =
                |law| self.laws.0.iter().filter(move |it| *it.1 == law).map(|it| it.0.clone());
            let rules = self.rules.iter().map(|rule| rewriting::Rule {
                name: rule.name.clone(),
                from: nodes(&rule.from).into(),
                to: nodes(&rule.to).into(),
            });
            rewriting::Equations {
                commutative: with(Law::Commutative).collect(),
                associative: with(Law::AssociativeCommutative).collect(),
                rules: rules.collect(),
            }
        })
    }

    /// If the meanings are equal, the first of them and then a line for each of a few rewrites.
    pub(in crate::semantics) fn explain(&self, derived: &str, target: &str) -> Option<Vec<String>> {
        let steps = self.join(Graph::new(self).with_short_steps(), derived, target).ok()?;
        let mut term = rewriting::read(derived).ok()?;
        let mut lines = Vec::from_iter((!steps.is_empty()).then(|| written(&term)));
        for step in steps {
            term.splice(step.place(&term)?, step.to);
            let name = step.rule.map_or("reordering", |rule| &self.rules[rule].name);
            lines.push(format!("= {}  by {name}", written(&term)));
        }
        Some(lines)
    }
}

fn nodes(pattern: &Pattern) -> Vec<(Name, usize)> {
    match pattern {
        Pattern::Variable(number) => vec![(format!("?{number}").into(), 0)],
        Pattern::Apply(name, arguments) => [(name.clone(), arguments.len())]
            .into_iter()
            .chain(arguments.iter().flat_map(nodes))
            .collect(),
    }
}

fn written(term: &Term) -> String {
    // How many arguments each open bracket still lacks.
    let (mut text, mut missing) = (String::new(), Vec::new());
    for (name, arity) in term {
        text.push_str(name);
        if *arity > 0 {
            text.push('(');
            missing.push(*arity);
            continue;
        }
        while let Some(count) = missing.pop() {
            if count > 1 {
                text.push_str(", ");
                missing.push(count - 1);
                break;
            }
            text.push(')');
        }
    }
    text
}
