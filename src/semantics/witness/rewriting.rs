//! Checking that steps of rewriting lead from one term to another.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Flaw, TOO_LARGE, require};
use crate::data::tree::{self, Name, name_of};

/// The most nodes in all the terms on the way.
const MOST_NODES: usize = 50_000_000;

/// The nodes in prefix order, each with its number of arguments.
pub(crate) type Term = [(Name, usize)];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Equations {
    pub(crate) commutative: Vec<Name>,
    /// These are commutative too.
    pub(crate) associative: Vec<Name>,
    pub(crate) rules: Vec<Rule>,
}

/// A leaf whose name starts with `?` is a variable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) from: Box<Term>,
    pub(crate) to: Box<Term>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The arguments that lead to the subterm that is replaced.
    pub(crate) path: Vec<usize>,
    /// Without one, the step only moves arguments.
    pub(crate) rule: Option<usize>,
    pub(crate) to: Box<Term>,
}

impl Equations {
    pub(super) fn check(&self, from: &str, steps: &[Step], to: &str) -> Result<(), Flaw> {
        let (mut term, mut nodes) = (read(from)?, 0);
        for step in steps {
            nodes += term.len();
            require(nodes <= MOST_NODES, TOO_LARGE)?;
            require(is_whole(&step.to), "a step has a broken term")?;
            let place = step.place(&term).ok_or("a step's path leaves the term")?;
            let (old, new) = (&term[place.clone()], &*step.to);
            match step.rule {
                None => require(self.reorders(old, new), "a step does more than reorder")?,
                Some(rule) => {
                    let Rule { from, to, .. } = self.rules.get(rule).ok_or("no such equation")?;
                    let fits = |sides| are_instances([from, to], sides);
                    require(fits([old, new]) || fits([new, old]), "a step is not by its equation")?;
                }
            }
            term.splice(place, new.iter().cloned());
        }
        require(term == read(to)?, "the steps do not end in the target")
    }

    /// Whether each rule has two terms.
    pub(crate) fn is_well_formed(&self) -> bool {
        self.rules.iter().all(|rule| is_whole(&rule.from) && is_whole(&rule.to))
    }

    fn reorders(&self, old: &Term, new: &Term) -> bool {
        let name = &old[0].0;
        let is_associative = self.associative.contains(name);
        (is_associative || self.commutative.contains(name))
            && [old, new].iter().all(|term| term[0].0 == *name && term[0].1 >= 2)
            && operands(old, is_associative) == operands(new, is_associative)
    }
}

impl Step {
    /// The nodes of `term` that it replaces.
    pub(crate) fn place(&self, term: &Term) -> Option<Range<usize>> {
        let mut start = 0;
        for &nth in &self.path {
            (nth < term[start].1).then_some(())?;
            start = (0..nth).try_fold(start + 1, |at, _| Some(at + first(&term[at..])?.len()))?;
        }
        Some(start..start + first(&term[start..])?.len())
    }
}

/// The term that a text spells.
pub(crate) fn read(text: &str) -> Result<Vec<(Name, usize)>, Flaw> {
    let term = tree::Term::parse(text).map_err(|_| "a meaning is no term")?;
    let mut nodes = Vec::from_iter(term.nodes());
    nodes.sort_unstable_by_key(|node| node.start);
    Ok(nodes.iter().map(|node| (name_of(node.name), node.arity)).collect())
}

/// The term that these nodes start with.
fn first(nodes: &Term) -> Option<&Term> {
    let mut missing = 1_usize;
    let last = nodes.iter().position(|(_, arity)| {
        missing = (missing - 1).saturating_add(*arity);
        missing == 0
    })?;
    Some(&nodes[..=last])
}

fn is_whole(term: &Term) -> bool {
    first(term).is_some_and(|it| it.len() == term.len())
}

/// Whether one term for each variable turns both patterns into these terms.
fn are_instances(patterns: [&Term; 2], terms: [&Term; 2]) -> bool {
    let mut values = rustc_hash::FxHashMap::<&Name, &Term>::default();
    patterns.into_iter().zip(terms).all(|(pattern, mut rest)| {
        pattern.iter().all(|node| {
            let is_variable = node.0.starts_with('?') && node.1 == 0;
            let Some(taken) = (if is_variable { first(rest) } else { rest.get(..1) }) else {
                return false;
            };
            rest = &rest[taken.len()..];
            if is_variable {
                *values.entry(&node.0).or_insert(taken) == taken
            } else {
                taken[0] == *node
            }
        })
    })
}

/// The arguments, sorted. With `opens`, one that has the term's operator gives its own in its place.
fn operands(term: &Term, opens: bool) -> Vec<&Term> {
    let (mut rest, mut operands) = (&term[1..], Vec::new());
    while let Some((name, arity)) = rest.first() {
        let operand = (!opens || *name != term[0].0 || *arity < 2).then(|| first(rest)).flatten();
        rest = &rest[operand.map_or(1, <[_]>::len)..];
        operands.extend(operand);
    }
    operands.sort_unstable();
    operands
}
