//! Which meanings may fill which holes, as far as the training trees show.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cut::{Treebank, shares};
use super::grammar::{Join, Phrase};
use super::rule::{Id, Part};
use super::thresholds::{FEW, MERGE_SIMILARITY, NOTABLE_SHARE};
use crate::data::tree::parents;

/// What a hole's sort depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Place {
    /// A head and the relation below it, with which argument of that.
    Relation(Id, Id, usize),
    /// A hole of a meaning.
    Hole(usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Name,
    Noun,
    /// A head under this operator, such as `largest`.
    Under(Id),
}

/// What a rule's tree is, whatever its words.
pub(super) struct Meaning {
    /// The same for all the rules with this tree.
    pub(super) id: usize,
    /// Absent if that of its first hole comes through, as it does through `largest`.
    pub(super) sort: Option<Id>,
    pub(super) shape: Shape,
    is_root: bool,
    places: Vec<Place>,
    /// For each hole, the head right above it.
    heads: Vec<Option<Id>>,
}

/// Reads the meaning of each rule.
pub(super) fn meanings(bank: &Treebank) -> Vec<Meaning> {
    let mut ids = FxHashMap::default();
    let parts = bank.rules.iter().flat_map(|rule| &rule.tree);
    let inner = FxHashSet::from_iter(parts.filter(|it| it.arity() > 0).map(|it| it.operator()));
    let is_name = |rule: usize| !inner.contains(&bank.rules[rule].tree[0].operator());
    // A tree that takes a name makes something else of it, so no sort comes through.
    let (mut takes_names, mut open) = (FxHashSet::default(), Vec::from_iter(&bank.rows));
    while let Some(used) = open.pop() {
        let first = used.children.first().filter(|child| is_name(child.rule));
        takes_names.extend(first.map(|_| &bank.rules[used.rule].tree));
        open.extend(&used.children);
    }
    let head = |part: &Part| part.operator().filter(|it| bank.heads.contains(it));
    let mut meanings = Vec::new();
    for (at, rule) in bank.rules.iter().enumerate() {
        let (tree, top) = (&rule.tree, rule.tree[0].operator());
        let id = *ids.entry((tree, rule.is_root)).or_insert(at);
        let own = top.filter(|_| takes_names.contains(tree));
        let sort = rule.spine().iter().find_map(head).or(own);
        let shape = match top {
            _ if is_name(at) => Shape::Name,
            Some(top) if sort != Some(top) => Shape::Under(top),
            _ => Shape::Noun,
        };
        let parents = parents(tree.iter().map(|part| part.arity()));
        let above =
            (0..tree.len()).filter(|&at| tree[at] == Part::Hole).filter_map(|at| parents[at]);
        let place = |(hole, (parent, nth)): (usize, (usize, usize))| {
            let upper = parents[parent].and_then(|(upper, _)| head(&tree[upper]));
            match upper.zip(tree[parent].operator()) {
                Some((upper, relation)) => Place::Relation(upper, relation, nth),
                None => Place::Hole(id, hole),
            }
        };
        let places = above.clone().enumerate().map(place).collect();
        let heads = above.map(|(parent, _)| head(&tree[parent])).collect();
        meanings.push(Meaning { id, sort, shape, is_root: rule.is_root, places, heads });
    }
    meanings
}

#[derive(Default)]
pub(super) struct Sorts {
    /// Sorts that count as another: the names of states as states.
    merged: FxHashMap<Id, Id>,
    seen: FxHashSet<(Place, Id)>,
    /// The places that often hold a name, and so take whatever phrase stands for such a thing.
    named: FxHashSet<Place>,
    shapes: FxHashSet<(usize, usize, Shape)>,
}

impl Sorts {
    pub(super) fn new(meanings: &[Meaning], joins: &[Join]) -> Self {
        let mut sorts = Self { merged: merge_sorts(meanings, joins), ..Self::default() };
        let mut names = Vec::new();
        for Join { rule, hole, child, .. } in joins {
            let (meaning, shape) = (&meanings[*rule], meanings[child.rule].shape);
            let place = sorts.place(meaning, *hole);
            let sort = child.sort.map(|sort| sorts.class(meaning, *hole, sort));
            sorts.seen.extend(sort.map(|sort| (place, sort)));
            names.push((place, shape == Shape::Name));
            sorts.shapes.insert((meaning.id, *hole, shape));
        }
        let shares = shares(names.into_iter()).into_iter();
        sorts.named = shares.filter(|it| it.1 >= NOTABLE_SHARE).map(|it| it.0).collect();
        sorts
    }

    pub(super) fn takes_shape(&self, meaning: &Meaning, hole: usize, shape: Shape) -> bool {
        self.shapes.contains(&(meaning.id, hole, shape)) || self.takes_names(meaning, hole)
    }

    /// Whether the hole is for a thing, which may be named or described. One under an operator is
    /// not: those stack only as seen, since a phrase may be `largest` or `most populous`, but not both.
    pub(super) fn takes_names(&self, meaning: &Meaning, hole: usize) -> bool {
        let is_stack = hole == 0 && matches!(meaning.shape, Shape::Under(_)) && !meaning.is_root;
        !is_stack
            && meaning.heads[hole].is_none()
            && self.named.contains(&self.place(meaning, hole))
    }

    pub(super) fn takes_sort(&self, meaning: &Meaning, hole: usize, child: &Phrase) -> bool {
        let place = self.place(meaning, hole);
        child.sort.is_none_or(|sort| self.seen.contains(&(place, self.class(meaning, hole, sort))))
    }

    /// Right under a head, sorts are not merged: `cities named X` takes no `city`.
    fn class(&self, meaning: &Meaning, hole: usize, sort: Id) -> Id {
        *self.merged.get(&sort).filter(|_| meaning.heads[hole].is_none()).unwrap_or(&sort)
    }

    fn place(&self, meaning: &Meaning, hole: usize) -> Place {
        match meaning.places[hole] {
            Place::Relation(head, relation, nth) => {
                Place::Relation(*self.merged.get(&head).unwrap_or(&head), relation, nth)
            }
            place => place,
        }
    }
}

/// A head is merged with one that is often right below it. A kind of name and a head are merged if each
/// is the other's nearest by the places that they fill.
fn merge_sorts(meanings: &[Meaning], joins: &[Join]) -> FxHashMap<Id, Id> {
    let mut places: [FxHashMap<Id, BTreeMap<Place, f32>>; 2] = Default::default();
    let mut pairs = Vec::new();
    let takes_names = |join: &&Join| meanings[join.child.rule].shape == Shape::Name;
    let place = |join: &Join| meanings[join.rule].places[join.hole];
    let named = FxHashSet::from_iter(joins.iter().filter(takes_names).map(place));
    for join in joins {
        let Some(sort) = join.child.sort else { continue };
        if named.contains(&place(join)) {
            let own = places[usize::from(takes_names(&join))].entry(sort).or_default();
            *own.entry(place(join)).or_default() += 1.0;
        }
        pairs.extend(meanings[join.rule].heads[join.hole].map(|head| (head, sort)));
    }
    let nearest = |own: &BTreeMap<Place, f32>, side: usize| {
        let similarity = |other: &BTreeMap<Place, f32>| {
            let shared = own.iter().filter_map(|(at, count)| Some((count * other.get(at)?).sqrt()));
            shared.sum::<f32>() / (own.values().sum::<f32>() * other.values().sum::<f32>()).sqrt()
        };
        let all = places[side].iter().map(|(&sort, other)| (similarity(other), sort));
        let near = all.filter(|it| it.0 >= MERGE_SIMILARITY);
        near.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|it| it.1)
    };
    pairs.sort_unstable();
    let common = pairs.chunk_by(|a, b| a == b).filter(|same| same.len() >= FEW);
    let mut pairs = Vec::from_iter(common.map(|same| same[0]));
    for (&head, own) in &places[0] {
        let name = nearest(own, 1).filter(|name| nearest(&places[1][name], 0) == Some(head));
        pairs.extend(name.map(|name| (head, name)));
    }
    pairs.sort_unstable();
    let mut merged: FxHashMap<Id, Id> = FxHashMap::default();
    for (one, other) in pairs {
        let [one, other] = [one, other].map(|sort| *merged.entry(sort).or_insert(sort));
        merged.values_mut().filter(|class| **class == other).for_each(|class| *class = one);
    }
    merged
}
