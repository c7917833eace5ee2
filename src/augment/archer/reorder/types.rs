//! The types that the search obeys: a spec's signatures, or what the training trees show.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::beam::Item;
use super::inventory::{Inventory, KeyedTree};
use crate::data::tree::parents;
use crate::semantics::{Signatures, Sorts};

#[derive(Debug, Clone, Default)]
pub(super) enum Types {
    #[default]
    Any,
    Learned(Slots),
    Declared(Box<Signatures>),
}

/// An operator and one of its arguments, from 0. `(0, 0)` holds a whole tree.
type Slot = (u32, usize);

/// Which symbols fill which slots. An operator such as `largest` is *transparent*: it stands where its
/// argument could. So a slot is filled by the first symbol below it that is not transparent, its *head*.
#[derive(Debug, Clone, Default)]
pub(super) struct Slots {
    heads: FxHashSet<(Slot, u32)>,
    transparent: FxHashSet<u32>,
    kinds: Vec<u32>,
    /// For each key, whether all its arguments are one slot.
    variadic: Vec<bool>,
    keywords: Vec<bool>,
}

impl Slots {
    pub(super) fn learn<'a>(
        inventory: &Inventory,
        trees: impl Iterator<Item = &'a KeyedTree>,
    ) -> Self {
        let (kinds, variadic) = (inventory.kinds(), inventory.variadic());
        // Each node with its slot, and the run of first arguments below it.
        let mut nodes: Vec<(Slot, &[(u32, usize)])> = Vec::new();
        for tree in trees {
            for (at, parent) in parents(tree.iter().map(|node| node.1)).into_iter().enumerate() {
                let slot = |(parent, argument): (usize, usize)| {
                    (tree[parent].0, if variadic[tree[parent].0 as usize] { 0 } else { argument })
                };
                nodes.push((parent.map_or((0, 0), slot), &tree[at..]));
            }
        }
        let children: FxHashSet<_> =
            nodes.iter().map(|&(slot, below)| (slot, kinds[below[0].0 as usize])).collect();
        let mut around: BTreeMap<u32, BTreeSet<(Slot, u32)>> = BTreeMap::new();
        for &(slot, below) in nodes.iter().filter(|(_, below)| below[0].1 > 0) {
            around.entry(below[0].0).or_default().insert((slot, kinds[below[1].0 as usize]));
        }
        let is_transparent = |pairs: &BTreeSet<(Slot, u32)>| {
            3 * pairs.iter().filter(|pair| children.contains(pair)).count() >= 2 * pairs.len()
        };
        let transparent: FxHashSet<u32> =
            around.iter().filter(|it| is_transparent(it.1)).map(|it| *it.0).collect();
        let keywords = (0..kinds.len() as u32).map(|key| inventory.is_keyword(key)).collect();
        let mut slots =
            Self { heads: FxHashSet::default(), transparent, kinds, variadic, keywords };
        for (slot, below) in nodes {
            let spine = below.split_inclusive(|node| node.1 == 0).next().unwrap_or_default();
            let head = spine.iter().rev().fold(None, |first, node| Some(slots.head(node.0, first)));
            slots.heads.extend(head.map(|head| (slot, head)));
        }
        slots
    }

    /// The head of a tree, given its key and the head of its first argument.
    pub(super) fn head(&self, key: u32, first: Option<u32>) -> u32 {
        match first {
            // One keyword serves many operators, so the head is both it and its value's.
            Some(value) if self.keywords[key as usize] => key << 16 | value & 0xffff,
            Some(head) if self.transparent.contains(&key) => head,
            _ => self.kinds[key as usize],
        }
    }

    pub(super) fn takes(&self, key: u32, argument: usize, head: u32) -> bool {
        self.heads.contains(&((key, if self.variadic[key as usize] { 0 } else { argument }), head))
    }

    /// Each key with each head that it takes.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.heads.iter().map(|&((key, _), head)| (key, head))
    }
}

/// A key, whether it is the root, and the types of its arguments.
type Question = (u32, bool, SmallVec<[u32; 4]>);

/// Applies types, and remembers its answers. A tree's type is a number that only this can read.
pub(super) struct Typer<'a> {
    types: &'a Types,
    inventory: &'a Inventory,
    answers: FxHashMap<Question, Option<u32>>,
    sorts: IndexSet<Sorts, FxBuildHasher>,
    leaves: FxHashMap<String, Option<u32>>,
}

impl<'a> Typer<'a> {
    pub(super) fn new(types: &'a Types, inventory: &'a Inventory) -> Self {
        let (answers, sorts, leaves) = Default::default();
        Self { types, inventory, answers, sorts, leaves }
    }

    /// The type of the item over arguments of these types, if it takes them.
    pub(super) fn apply(
        &mut self,
        item: &Item<'_>,
        arguments: &[u32],
        is_root: bool,
    ) -> Option<u32> {
        match self.types {
            Types::Any => Some(0),
            // Leaves with one key may differ in their sorts.
            Types::Declared(signatures) if arguments.is_empty() => {
                if !self.leaves.contains_key(item.symbol) {
                    let sort = signatures
                        .sorts_of(item.symbol)
                        .map(|sorts| self.sorts.insert_full(sorts).0 as u32);
                    self.leaves.insert(item.symbol.to_owned(), sort);
                }
                let is_allowed =
                    |&sort: &u32| !is_root || signatures.is_root(&self.sorts[sort as usize]);
                self.leaves[item.symbol].filter(is_allowed)
            }
            _ => {
                let question = (item.key, is_root, SmallVec::from_slice(arguments));
                self.answers.get(&question).copied().unwrap_or_else(|| {
                    let answer = self.work_out(item.key, arguments, is_root);
                    *self.answers.entry(question).or_insert(answer)
                })
            }
        }
    }

    fn work_out(&mut self, key: u32, arguments: &[u32], is_root: bool) -> Option<u32> {
        match self.types {
            Types::Any => Some(0),
            Types::Declared(signatures) => {
                let given =
                    Vec::from_iter(arguments.iter().map(|&at| self.sorts[at as usize].clone()));
                let sorts = signatures.apply(self.inventory.name(key)?, &given).ok()?;
                (!is_root || signatures.is_root(&sorts))
                    .then(|| self.sorts.insert_full(sorts).0 as u32)
            }
            Types::Learned(slots) => {
                let head = slots.head(key, arguments.first().copied());
                let mut filled = arguments.iter().enumerate();
                let fits = filled.all(|(at, &head)| slots.takes(key, at, head));
                (fits && (!is_root || slots.takes(0, 0, head))).then_some(head)
            }
        }
    }
}
