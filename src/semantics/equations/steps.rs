//! The steps between two equal meanings, as a person reads them.

use super::Equations;
use super::graph::Graph;
use crate::semantics::witness::rewriting::{self, Term};

impl Equations {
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
