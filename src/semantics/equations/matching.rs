//! Finding a pattern in the e-graph, in any order and grouping that the operators' laws allow.
//!
//! To refute a row, a variable directly under an associative operator must try every subset of the
//! arguments. With more than a few, the budget runs out.

use super::graph::{Class, Graph, Node};
use super::snapshot::Snapshot;
use super::{Law, NoProof, Pattern};

/// What a variable stands for.
#[derive(Clone, PartialEq)]
pub(super) enum Binding {
    One(Class),
    /// Several arguments of an associative operator.
    Group(Node),
}

#[derive(Clone, Default)]
pub(super) struct Match {
    pub(super) bindings: Vec<(usize, Binding)>,
    /// The arguments of the node at hand that the pattern has not taken.
    pub(super) rest: Vec<Class>,
}

impl Match {
    pub(super) fn binding(&self, variable: usize) -> Option<&Binding> {
        self.bindings.iter().find(|(known, _)| *known == variable).map(|(_, binding)| binding)
    }
}

pub(super) struct Search<'s, 'a> {
    pub(super) graph: &'s mut Graph<'a>,
    pub(super) snapshot: &'s Snapshot,
    /// Whether a variable tries every group of arguments, and not only one or all of them.
    pub(super) thorough: bool,
}

type Matches = Result<Vec<Match>, NoProof>;

impl Search<'_, '_> {
    /// At the top of a rule, an associative operator may have more arguments than the pattern.
    pub(super) fn at_top(&mut self, pattern: &Pattern, class: Class) -> Matches {
        self.in_class(pattern, class, &Match::default(), true)
    }

    fn in_class(&mut self, pattern: &Pattern, class: Class, so_far: &Match, top: bool) -> Matches {
        let (name, patterns) = match pattern {
            Pattern::Variable(variable) => {
                return self.bind(*variable, Binding::One(class), so_far);
            }
            Pattern::Apply(name, patterns) => (name, patterns),
        };
        let nodes = self.snapshot.canonical(class);
        self.graph.spend(nodes.len())?;
        let mut found = Vec::new();
        for node in nodes.iter().filter(|node| node.name == *name) {
            let law = self.graph.law(node);
            let may_group = law == Law::AssociativeCommutative && patterns.len() >= 2;
            let fits = node.arguments.len() == patterns.len()
                || may_group && node.arguments.len() > patterns.len();
            if fits {
                let inner = self.in_node(patterns, node, so_far, top && may_group)?;
                found.extend(inner.into_iter().map(|inner| match top {
                    true => inner,
                    false => Match { rest: so_far.rest.clone(), ..inner },
                }));
            }
        }
        Ok(found)
    }

    fn in_node(
        &mut self,
        patterns: &[Pattern],
        node: &Node,
        so_far: &Match,
        open: bool,
    ) -> Matches {
        let law = self.graph.law(node);
        let mut patterns: Vec<&Pattern> = patterns.iter().collect();
        if law != Law::Fixed {
            // Variables go last, when fewer arguments are left to choose from.
            patterns.sort_by_key(|pattern| matches!(pattern, Pattern::Variable(_)));
        }
        let mut states = vec![Match { rest: node.arguments.clone(), ..so_far.clone() }];
        for (at, pattern) in patterns.iter().enumerate() {
            let takes_all = !open && at + 1 == patterns.len();
            let mut next = Vec::new();
            for state in &states {
                let may_group =
                    law == Law::AssociativeCommutative && matches!(pattern, Pattern::Variable(_));
                for places in self.choices(state.rest.len(), law, may_group, takes_all)? {
                    next.extend(self.take(pattern, &places, node, state)?);
                }
            }
            states = next;
        }
        Ok(states)
    }

    /// The sets of places, among `count` arguments, that the next pattern may take.
    fn choices(
        &mut self,
        count: usize,
        law: Law,
        may_group: bool,
        takes_all: bool,
    ) -> Result<Vec<Vec<usize>>, NoProof> {
        let singles = (0..count).map(|place| vec![place]);
        let all = (may_group && count > 1).then(|| Vec::from_iter(0..count));
        Ok(if law == Law::Fixed {
            singles.take(1).collect()
        } else if takes_all && count > 1 {
            all.into_iter().collect()
        } else if may_group && self.thorough {
            let subsets = u32::try_from(count).ok().and_then(|count| 1_usize.checked_shl(count));
            let subsets = subsets.unwrap_or(usize::MAX);
            self.graph.spend(subsets)?;
            let places = |mask: usize| (0..count).filter(|place| mask >> place & 1 == 1).collect();
            (1..subsets).map(places).collect()
        } else {
            all.into_iter().chain(singles).collect()
        })
    }

    /// Matches a pattern with the arguments at `places`, which ascend.
    fn take(&mut self, pattern: &Pattern, places: &[usize], node: &Node, state: &Match) -> Matches {
        self.graph.spend(state.rest.len())?;
        let left = (0..state.rest.len()).filter(|place| places.binary_search(place).is_err());
        let after = Match {
            bindings: state.bindings.clone(),
            rest: left.map(|place| state.rest[place]).collect(),
        };
        match (pattern, places) {
            (_, &[place]) => self.in_class(pattern, state.rest[place], &after, false),
            (Pattern::Variable(variable), _) => {
                let arguments = places.iter().map(|&place| state.rest[place]).collect();
                let group = Binding::Group(Node { name: node.name.clone(), arguments });
                self.bind(*variable, group, &after)
            }
            (Pattern::Apply(..), _) => Ok(Vec::new()),
        }
    }

    fn bind(&mut self, variable: usize, binding: Binding, so_far: &Match) -> Matches {
        self.graph.spend(1)?;
        let class = |binding: &Binding| match binding {
            Binding::One(class) => Some(*class),
            Binding::Group(node) => self.graph.lookup(node),
        };
        let mut extended = so_far.clone();
        match so_far.binding(variable) {
            None => extended.bindings.push((variable, binding)),
            Some(known) if *known == binding => {}
            Some(known) => match (class(known), class(&binding)) {
                // The class stands for both. With the longer group, the rule would only grow terms.
                (Some(a), Some(b)) if self.graph.are_equal(a, b) => {
                    extended.bindings.retain(|(other, _)| *other != variable);
                    extended.bindings.push((variable, Binding::One(a)));
                }
                _ => return Ok(Vec::new()),
            },
        }
        Ok(vec![extended])
    }
}
