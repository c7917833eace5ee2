//! What other trees say for a step, in terms that carry over to symbols never seen together.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::inventory::{Inventory, KeyedTree};
use super::types::Slots;
use crate::data::tree::parents;

/// With more edges than this, few are new, and finding their likes would take long.
const MOST_EDGES: usize = 3000;

#[derive(Debug, Clone, Default)]
pub(super) struct Evidence {
    pub(super) slots: Slots,
    /// A key, and one of its arguments. 0 is above the root.
    edges: FxHashSet<(u32, u32)>,
    chains: FxHashSet<(u32, u32, u32)>,
    arities: FxHashSet<(u32, usize)>,
    /// A key, and a head that another key takes, that has two of its heads or half of them.
    likely: FxHashSet<(u32, u32)>,
}

impl Evidence {
    pub(super) fn of<'a>(
        inventory: &Inventory,
        trees: impl Iterator<Item = &'a KeyedTree> + Clone,
    ) -> Self {
        let mut evidence =
            Self { slots: Slots::learn(inventory, trees.clone()), ..Self::default() };
        for tree in trees {
            let parents = parents(tree.iter().map(|node| node.1));
            let above = |at: usize| parents[at].map(|(parent, _)| parent);
            for (at, &(key, arity)) in tree.iter().enumerate() {
                let [up, top] =
                    [above(at), above(at).and_then(above)].map(|it| it.map_or(0, |at| tree[at].0));
                evidence.edges.insert((up, inventory.kind(key)));
                evidence.chains.insert((top, up, inventory.kind(key)));
                evidence.arities.insert((key, arity.min(2)));
            }
        }
        let mut heads: BTreeMap<u32, BTreeSet<u32>> = BTreeMap::new();
        let roots =
            FxHashSet::from_iter(evidence.edges.iter().filter(|it| it.0 == 0).map(|it| it.1));
        for (key, head) in
            evidence.slots.pairs().filter(|(key, _)| *key != 0 && !roots.contains(key))
        {
            heads.entry(key).or_default().insert(head);
        }
        for (&key, own) in heads.iter().filter(|_| evidence.edges.len() <= MOST_EDGES) {
            let alike = heads.values().filter(|other| {
                2 * own.intersection(other).count() >= own.len().max(other.len()).min(4)
            });
            evidence.likely.extend(alike.flatten().map(|&head| (key, head)));
        }
        evidence
    }

    /// From 0 for no support to 5, where the key has had this argument with this one below it.
    pub(super) fn for_edge(
        &self,
        key: u32,
        argument: usize,
        (child, grandchild): (u32, u32),
        head: u32,
    ) -> u32 {
        let fits = self.slots.takes(key, argument, head);
        match self.edges.contains(&(key, child)) {
            true if fits => {
                4 + u32::from(grandchild == 0 || self.chains.contains(&(key, child, grandchild)))
            }
            true => 3,
            false if fits => 2,
            false => u32::from(self.likely.contains(&(key, head))),
        }
    }

    pub(super) fn for_root(&self, key: u32) -> u32 {
        self.edges.contains(&(0, key)).into()
    }

    pub(super) fn for_arity(&self, key: u32, arity: usize) -> u32 {
        self.arities.contains(&(key, arity.min(2))).into()
    }
}
