//! The e-graph, with its budget. No other file names egg.
//!
//! egg's own runner is not used: its matcher counts no steps, and knows nothing of sorted arguments.

use std::rc::Rc;

use egg::{EGraph, Language, TreeTerm};

use super::snapshot::Snapshot;
use super::{Equations, Law, Name, NoProof};
use crate::data::tree::MAX_DEPTH;
use crate::semantics::witness::rewriting::Step;

/// One term. It also stands for the class of the terms that are known to equal it.
pub(super) type Class = egg::Id;

/// egg explains by recursion, so terms cannot grow to any depth.
const MOST_DEPTH: usize = 2 * MAX_DEPTH;
/// The nodes that are visited to write down the steps. Terms share parts in the graph, but not there.
const MOST_VISITS: usize = 2_000_000;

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
    /// Of each term.
    depths: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(equations: &'a Equations) -> Self {
        let egraph = EGraph::new(()).with_explanations_enabled();
        let egraph = egraph.without_explanation_length_optimization();
        Self { egraph, equations, steps_left: equations.max_steps, merges: 0, depths: Vec::new() }
    }

    /// For steps that a person will read. Shortening them takes several times as long as the search.
    pub(super) fn with_short_steps(self) -> Self {
        Self { egraph: self.egraph.with_explanation_length_optimization(), ..self }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), NoProof> {
        crate::interrupt::poll();
        let left = self.steps_left.checked_sub(steps);
        self.steps_left = left.ok_or(NoProof::Undecided("`max_steps` was reached"))?;
        Ok(())
    }

    pub(super) fn law(&self, node: &Node) -> Law {
        self.equations.laws.of(&node.name, node.arguments.len())
    }

    pub(super) fn add(&mut self, node: Node) -> Result<Class, NoProof> {
        self.spend(1 + node.arguments.len())?;
        if self.egraph.nodes().len() >= self.equations.max_nodes {
            return Err(NoProof::Undecided("`max_nodes` was reached"));
        }
        let deepest = node.arguments.iter().map(|&it| self.depths[usize::from(it)]).max();
        let depth = deepest.map_or(0, |it| it + 1);
        if depth > MOST_DEPTH {
            return Err(NoProof::Undecided("a term grows too deep"));
        }
        let class = self.egraph.add_uncanonical(node);
        self.depths.resize(self.egraph.nodes().len(), depth);
        Ok(class)
    }

    /// Adds a term as it is written, and as equal to its flat and sorted form.
    pub(super) fn build(&mut self, name: &Name, arguments: &[Value]) -> Result<Value, NoProof> {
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
        self.merge(class, sorted, None);
        Ok(Value { class, flat: (law == Law::AssociativeCommutative).then_some(node) })
    }

    /// Adds a term of an associative operator just as it is, for a parent to absorb.
    pub(super) fn group(&mut self, node: &Node) -> Result<Value, NoProof> {
        Ok(Value { class: self.add(node.clone())?, flat: Some(node.clone()) })
    }

    /// Without the number of a rule, the one term is the other with its arguments moved.
    pub(super) fn merge(&mut self, from: Class, to: Class, rule: Option<usize>) {
        if !self.are_equal(from, to) {
            self.egraph.union_trusted(from, to, rule.map_or(String::new(), |it| it.to_string()));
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

    pub(super) fn snapshot(&mut self) -> Result<Snapshot, NoProof> {
        self.rebuild();
        let nodes = self.egraph.classes().flat_map(|class| &class.nodes);
        self.spend(nodes.map(|node| 1 + node.arguments.len()).sum())?;
        let classes = self.egraph.classes().map(|class| (class.id, class.nodes.clone()));
        Ok(Snapshot::new(classes.collect(), &self.equations.laws))
    }

    /// The rewrites from one term to an equal one. There are none between a term and itself.
    pub(super) fn steps(mut self, from: Class, to: Class) -> Result<Vec<Step>, NoProof> {
        let mut walk = Walk { path: Vec::new(), steps: Vec::new(), visits: 0 };
        if from != to {
            walk.proof(&self.egraph.explain_id_equivalence(from, to).explanation_trees)?;
        }
        Ok(walk.steps)
    }
}

/// Turns egg's proof, where each argument has a proof of its own, into one step after another.
struct Walk {
    path: Vec<usize>,
    steps: Vec<Step>,
    visits: usize,
}

impl Walk {
    fn proof(&mut self, proof: &[Rc<TreeTerm<Node>>]) -> Result<(), NoProof> {
        for term in proof {
            self.visit(1)?;
            if let Some(reason) = term.forward_rule.or(term.backward_rule) {
                let (rule, to) = (reason.as_str().parse().ok(), self.before_its_proofs(term)?);
                self.visit(self.path.len())?;
                self.steps.push(Step { path: self.path.clone(), rule, to: to.into() });
            }
            for (nth, argument) in term.child_proofs.iter().enumerate() {
                self.path.push(nth);
                self.proof(argument)?;
                self.path.pop();
            }
        }
        Ok(())
    }

    fn before_its_proofs(&mut self, term: &TreeTerm<Node>) -> Result<Vec<(Name, usize)>, NoProof> {
        let (mut nodes, mut pending) = (Vec::new(), vec![term]);
        while let Some(term) = pending.pop() {
            self.visit(1)?;
            nodes.push((term.node.name.clone(), term.child_proofs.len()));
            pending
                .extend(term.child_proofs.iter().rev().filter_map(|it| it.first().map(|it| &**it)));
        }
        Ok(nodes)
    }

    fn visit(&mut self, nodes: usize) -> Result<(), NoProof> {
        self.visits += nodes;
        (self.visits <= MOST_VISITS)
            .then_some(())
            .ok_or(NoProof::Undecided("the steps are too many"))
    }
}
