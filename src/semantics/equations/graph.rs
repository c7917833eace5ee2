//! The e-graph, with its budget. No other file names egg.
//!
//! egg's own runner is not used: its matcher counts no steps, and knows nothing of sorted arguments.

use egg::{EGraph, FlatTerm, Language};

use super::snapshot::Snapshot;
use super::{Apart, Equations, Law, Name};

/// One term. It also stands for the class of the terms that are known to equal it.
pub(super) type Class = egg::Id;

/// What a step that only moves arguments is called.
const REORDERING: &str = "reordering";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node {
    pub(super) name: Name,
    pub(super) arguments: Vec<Class>,
}

impl Language for Node {
    type Discriminant = Name;

    fn discriminant(&self) -> Name {
        self.name.clone()
    }

    fn matches(&self, other: &Self) -> bool {
        self.name == other.name && self.arguments.len() == other.arguments.len()
    }

    fn children(&self) -> &[Class] {
        &self.arguments
    }

    fn children_mut(&mut self) -> &mut [Class] {
        &mut self.arguments
    }
}

/// A term that is in the graph.
#[derive(Clone)]
pub(super) struct Value {
    pub(super) class: Class,
    /// Its flat form, if its operator is associative. A parent with that operator absorbs it.
    flat: Option<Node>,
}

impl From<Class> for Value {
    fn from(class: Class) -> Self {
        Self { class, flat: None }
    }
}

pub(super) struct Graph<'a> {
    egraph: EGraph<Node, ()>,
    equations: &'a Equations,
    steps_left: usize,
    merges: usize,
}

impl<'a> Graph<'a> {
    pub(super) fn new(equations: &'a Equations) -> Self {
        // Always with explanations, so that the search that shows the steps is the one that judged.
        let egraph = EGraph::new(()).with_explanations_enabled();
        Self { egraph, equations, steps_left: equations.max_steps, merges: 0 }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Apart> {
        let left = self.steps_left.checked_sub(steps);
        self.steps_left = left.ok_or(Apart::Undecided("`max_steps` was reached"))?;
        Ok(())
    }

    pub(super) fn law(&self, node: &Node) -> Law {
        self.equations.laws.of(&node.name, node.arguments.len())
    }

    pub(super) fn add(&mut self, node: Node) -> Result<Class, Apart> {
        self.spend(1 + node.arguments.len())?;
        if self.egraph.nodes().len() >= self.equations.max_nodes {
            return Err(Apart::Undecided("`max_nodes` was reached"));
        }
        Ok(self.egraph.add_uncanonical(node))
    }

    /// Adds a term as it is written, and as equal to its flat and sorted form.
    pub(super) fn build(&mut self, name: &Name, arguments: &[Value]) -> Result<Value, Apart> {
        let classes = arguments.iter().map(|value| value.class).collect();
        let mut node = Node { name: name.clone(), arguments: classes };
        let (class, law) = (self.add(node.clone())?, self.law(&node));
        if law == Law::Fixed {
            return Ok(class.into());
        }
        node.arguments.clear();
        for value in arguments {
            match value.flat.as_ref().filter(|flat| flat.name == *name) {
                Some(flat) => node.arguments.extend(&flat.arguments),
                None => node.arguments.push(value.class),
            }
        }
        node.arguments.sort_by_key(|&argument| self.egraph.find(argument));
        let sorted = self.add(node.clone())?;
        self.merge(class, sorted, REORDERING);
        Ok(Value { class, flat: (law == Law::AssociativeCommutative).then_some(node) })
    }

    /// Adds a term of an associative operator just as it is, for a parent to absorb.
    pub(super) fn group(&mut self, node: &Node) -> Result<Value, Apart> {
        Ok(Value { class: self.add(node.clone())?, flat: Some(node.clone()) })
    }

    pub(super) fn merge(&mut self, from: Class, to: Class, reason: &str) {
        if !self.are_equal(from, to) {
            self.egraph.union_trusted(from, to, reason);
            self.merges += 1;
        }
    }

    pub(super) fn are_equal(&self, a: Class, b: Class) -> bool {
        self.egraph.find(a) == self.egraph.find(b)
    }

    pub(super) fn lookup(&self, node: &Node) -> Option<Class> {
        self.egraph.lookup(node.clone())
    }

    /// A value that changes whenever the graph learns something.
    pub(super) fn progress(&self) -> (usize, usize) {
        (self.merges, self.egraph.number_of_classes())
    }

    /// Draws the consequences of the merges so far.
    pub(super) fn rebuild(&mut self) {
        self.egraph.rebuild();
    }

    pub(super) fn snapshot(&mut self) -> Result<Snapshot, Apart> {
        self.rebuild();
        let nodes = self.egraph.classes().flat_map(|class| &class.nodes);
        self.spend(nodes.map(|node| 1 + node.arguments.len()).sum())?;
        let classes = self.egraph.classes().map(|class| (class.id, class.nodes.clone()));
        Ok(Snapshot::new(classes.collect(), &self.equations.laws))
    }

    /// The rewrites from one term to an equal one. There are none between a term and itself.
    pub(super) fn steps(mut self, from: Class, to: Class) -> Vec<String> {
        if from == to {
            return Vec::new();
        }
        let mut explanation = self.egraph.explain_id_equivalence(from, to);
        explanation.make_flat_explanation().iter().map(line).collect()
    }
}

/// A term, with the rule that led to it if there is one.
fn line(term: &FlatTerm<Node>) -> String {
    let (mut text, mut rule) = (String::new(), None);
    let mut pending = vec![Ok(term)];
    while let Some(next) = pending.pop() {
        match next {
            Err(sign) => text.push_str(sign),
            Ok(term) => {
                text.push_str(&term.node.name);
                rule = rule.or(term.forward_rule).or(term.backward_rule);
                pending.extend((!term.children.is_empty()).then_some(Err(")")));
                for (at, child) in term.children.iter().enumerate().rev() {
                    pending.extend([Ok(child), Err(if at == 0 { "(" } else { ", " })]);
                }
            }
        }
    }
    match rule {
        Some(rule) => format!("= {text}  by {rule}"),
        None => text,
    }
}
