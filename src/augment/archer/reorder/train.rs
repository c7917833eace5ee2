//! Training the search's weights: an averaged perceptron that corrects the step where it went most wrong.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::BiSymbol;
use super::beam::{Guide, Item, MOST_SYMBOLS, Search};
use super::constraints::{self, Constraints};
use super::evidence::Evidence;
use super::features::{self, Weights};
use super::inventory::{Inventory, KeyedTree};
use super::types::{Typer, Types};
use crate::data::tree::Notation;

const RUNS: u64 = 3;
const EPOCHS: usize = 5;
/// A row costs the square of its length. A run ends when this much is spent.
const BUDGET: usize = 800_000;
/// The start that a wrong step gets, so that the right one learns to win clearly.
const MARGIN: f32 = 40.0;
/// An instance sees the evidence of the other folds, as a new row will see that of all.
const FOLDS: usize = 4;

pub(super) fn fold(tree: &KeyedTree) -> usize {
    tree.iter().fold(0, |hash: usize, node| (hash * 31 + node.0 as usize) % 1009) % FOLDS
}

pub(super) struct Instance<'a> {
    pub(super) items: Vec<Item<'a>>,
    /// Symbols and arities, in the order of the target.
    pub(super) tree: Vec<(&'a str, usize)>,
    pub(super) fold: usize,
}

/// The target as a tree of the row's own symbols, if it is one.
pub(super) fn tree_of<'a>(
    notation: &Notation,
    row: &'a [BiSymbol],
    target: &'a str,
) -> Option<Vec<(&'a str, usize)>> {
    let symbols = row.iter().map(|(_, symbol)| symbol.as_str());
    let mut symbols: Vec<&str> = symbols.filter(|symbol| !symbol.is_empty()).collect();
    symbols.sort_unstable();
    let nodes = notation.tree_with(target, |_, whole| symbols.binary_search(&whole).is_ok())?;
    let tree = Vec::from_iter(nodes.into_iter().map(|node| (&target[node.span], node.arity)));
    let mut in_tree: Vec<&str> = tree.iter().map(|node| node.0).collect();
    in_tree.sort_unstable();
    (in_tree == symbols && tree.len() <= MOST_SYMBOLS).then_some(tree)
}

impl Instance<'_> {
    /// What the search can see of it, which rows that differ only in a name share.
    pub(super) fn shape(&self) -> Vec<u32> {
        let place = |symbol| self.items.iter().position(|item| item.symbol == symbol).unwrap_or(0);
        let tree =
            self.tree.iter().flat_map(|&(symbol, arity)| [place(symbol) as u32, arity as u32]);
        let items =
            self.items.iter().flat_map(|it| [it.key, it.word].into_iter().chain(it.trail.clone()));
        items.chain(tree).collect()
    }

    /// Searches among the ways to spell the right tree, which differ where a symbol is repeated.
    fn force(&self, search: &mut Search, guide: Guide<'_>, typer: &mut Typer<'_>) {
        let is_right = |left, item: &Item<'_>, arity| self.tree[left] == (item.symbol, arity);
        search.run(&self.items, guide, typer, |left, item, arity| {
            is_right(left, item, arity).then_some(0.0)
        });
    }

    fn is_right(&self, search: &Search, steps: usize) -> bool {
        let path = search.leaders.get(steps - 1).map(|&leader| search.path(leader));
        let nodes = path.into_iter().flatten();
        let nodes =
            nodes.map(|state| (self.items[usize::from(state.item)].symbol, state.arity.into()));
        nodes.eq(self.tree[self.tree.len() - steps..].iter().copied())
    }
}

/// The sum of several runs, each with the instances in another order, since one run is a matter of luck.
pub(super) fn weights(inventory: &Inventory, instances: &[Instance<'_>]) -> Weights {
    let others =
        |own| Evidence::of(inventory, inventory.trees.iter().filter(move |it| fold(it) != own));
    let evidence: [Evidence; FOLDS] = std::array::from_fn(others);
    let runs =
        (0..RUNS).into_par_iter().map(|run| perceptron(inventory, &evidence, instances, run));
    let mut sum = Weights::default();
    for (feature, weight) in runs.collect::<Vec<_>>().into_iter().flat_map(|run| run.0) {
        *sum.0.entry(feature).or_default() += weight;
    }
    sum.0.retain(|_, weight| *weight != 0.0);
    sum
}

fn perceptron(
    inventory: &Inventory,
    evidence: &[Evidence],
    instances: &[Instance<'_>],
    seed: u64,
) -> Weights {
    let (mut weights, mut lags) = (Weights::default(), FxHashMap::<u64, f64>::default());
    let (mut found, mut right) = (Search::default(), Search::default());
    let mut typer = Typer::new(&Types::Any, inventory);
    let (mut instances, mut random) =
        (Vec::from_iter(instances), rand_pcg::Pcg64Mcg::seed_from_u64(seed));
    let (mut time, mut spent) = (0.0, 0);
    for _ in 0..EPOCHS {
        instances.shuffle(&mut random);
        for instance in &instances {
            spent += instance.items.len().pow(2);
            if spent > BUDGET {
                break;
            }
            time += 1.0;
            let evidence = &evidence[instance.fold];
            let guide = Guide { weights: &weights, evidence, constraints: None };
            found.run(&instance.items, guide, &mut typer, |left, item, arity| {
                Some(if instance.tree[left] == (item.symbol, arity) { 0.0 } else { MARGIN })
            });
            if instance.is_right(&found, instance.tree.len()) {
                continue;
            }
            instance.force(&mut right, guide, &mut typer);
            let score =
                |search: &Search, step: usize| search.states[search.leaders[step] as usize].score;
            let steps = 0..found.leaders.len().min(right.leaders.len());
            let wrong = steps.filter(|&step| !instance.is_right(&found, step + 1));
            let lead = |&step: &usize| score(&found, step) - score(&right, step);
            let Some(worst) = wrong.max_by(|a, b| lead(a).total_cmp(&lead(b))) else { continue };
            for (search, change) in [(&right, 1.0), (&found, -1.0)] {
                for state in search.path(search.leaders[worst]) {
                    features::each(&search.states, state, &instance.items, evidence, |feature| {
                        *weights.0.entry(feature).or_default() += change;
                        *lags.entry(feature).or_default() += time * f64::from(change);
                    });
                }
            }
        }
    }
    lags.into_iter()
        .for_each(|(feature, lag)| *weights.0.entry(feature).or_default() -= (lag / time) as f32);
    weights
}

pub(super) fn constraints(
    inventory: &Inventory,
    guide: Guide<'_>,
    instances: &[Instance<'_>],
) -> Constraints {
    let (mut search, mut typer) = (Search::default(), Typer::new(&Types::Any, inventory));
    let of_instance = |instance: &Instance<'_>| {
        instance.force(&mut search, guide, &mut typer);
        search.result(&instance.items).map(|tree| constraints::moves(&instance.items, &tree))
    };
    BTreeSet::from_iter(instances.iter().filter_map(of_instance).flatten()).into()
}
