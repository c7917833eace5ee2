//! The equations as the witness checker takes them.

use super::{Equations, Law, Pattern};
use crate::data::tree::Name;
use crate::semantics::witness::rewriting;

impl Equations {
    pub(crate) fn as_premise(&self) -> &rewriting::Equations {
        self.premise.get_or_init(|| {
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
