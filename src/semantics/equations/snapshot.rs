//! The e-graph's nodes at the start of a round, which stay still while the graph grows.

use std::collections::BTreeMap;

use super::graph::{Class, Node};
use super::{Law, Laws, Name};

pub(super) struct Snapshot {
    pub(super) all: BTreeMap<Class, Vec<Node>>,
    /// The classes that are only a group of one associative operator's arguments.
    groups: BTreeMap<Class, Name>,
    canonical: BTreeMap<Class, Vec<Node>>,
}

impl Snapshot {
    pub(super) fn new(all: BTreeMap<Class, Vec<Node>>, laws: &Laws) -> Self {
        let law = |node: &Node| laws.of(&node.name, node.arguments.len());
        let group = |(&class, nodes): (&Class, &Vec<Node>)| {
            let name = &nodes.first()?.name;
            let is_group =
                |node: &Node| node.name == *name && law(node) == Law::AssociativeCommutative;
            nodes.iter().all(is_group).then(|| (class, name.clone()))
        };
        let groups = all.iter().filter_map(group).collect();
        let mut snapshot = Self { all, groups, canonical: BTreeMap::new() };
        for (&class, nodes) in &snapshot.all {
            let is_canonical = |node: &&Node| {
                law(node) == Law::Fixed
                    || node.arguments.is_sorted() && snapshot.first_group(class, node).is_none()
            };
            let canonical = nodes.iter().filter(is_canonical).cloned().collect();
            snapshot.canonical.insert(class, canonical);
        }
        snapshot
    }

    /// The class's sorted and flat nodes. Each of the others has an equal among them, with the same
    /// matches.
    pub(super) fn canonical(&self, class: Class) -> &[Node] {
        self.canonical.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The place of an argument that is nothing but more arguments of the same operator.
    pub(super) fn first_group(&self, class: Class, node: &Node) -> Option<usize> {
        let is_group = |argument| self.groups.get(argument) == Some(&node.name);
        node.arguments.iter().position(|argument| *argument != class && is_group(argument))
    }
}
