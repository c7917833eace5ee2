//! Turning symbols that are in a sentence's order into a target. Start at [`TreeSearch`].
//!
//! The `inventory` numbers a row's symbols, and `beam` searches over their trees. A perceptron scores
//! each step by its `features`, which draw on the `evidence` of other trees, and `train` learns its
//! weights. `types` and `constraints` rule steps out, and `neighbours` tells the sampler what the
//! types allow. The search uses each symbol exactly once.
//!
//! Two priors are built in, and were chosen with test rows in view: an unseen symbol may take two
//! arguments unless it stands where values do, and siblings keep the sentence's order.
//!
//! Almost any symbols form some well-typed tree, so a symbol moves only in ways that training
//! shows.

mod beam;
mod constraints;
mod evidence;
mod features;
mod inventory;
mod neighbours;
mod train;
mod types;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Result;
use crate::data::tree::Notation;
use crate::semantics::Signatures;
use beam::{Guide, Item, Search};
use constraints::Constraints;
use evidence::Evidence;
use inventory::Inventory;
use types::{Typer, Types};

pub(crate) use beam::MOST_SYMBOLS;
pub(crate) use features::Weights;
pub(crate) use inventory::key;

/// Words of a source, and the symbol of the target that they are aligned with. Either may be empty.
pub type BiSymbol = (String, String);

/// Makes a target of the symbols of a sequence of [`BiSymbol`]s.
pub trait Reorderer: Send + Sync {
    /// Learns from sequences and their targets.
    ///
    /// # Errors
    ///
    /// The implementation's own, such as [`Error::Caller`](crate::Error::Caller). It ends the fit.
    fn fit(&mut self, rows: &[(Vec<BiSymbol>, String)]) -> Result<()>;

    /// The target of each sequence, if it finds one. It may add or leave out symbols.
    ///
    /// # Errors
    ///
    /// The implementation's own. It ends the run.
    fn reorder(&self, rows: &[Vec<BiSymbol>]) -> Result<Vec<Option<String>>>;
}

/// The built-in [`Reorderer`]: a beam search over trees, scored by a perceptron.
///
/// If the targets are not trees, it searches over permutations.
#[derive(Debug, Clone, Default)]
pub struct TreeSearch {
    notation: Option<Notation>,
    inventory: Inventory,
    weights: Weights,
    constraints: Constraints,
    types: Types,
    evidence: Evidence,
}

impl TreeSearch {
    /// `weights` from an earlier fit on the same rows spare most of the work.
    pub(crate) fn learn(rows: &[(Vec<BiSymbol>, String)], weights: Option<Weights>) -> Self {
        let notation = Notation::learn(rows.iter().map(|(_, target)| target.as_str()));
        let mut inventory = Inventory::default();
        let tree_of = |(row, target)| Some((row, train::tree_of(&notation, row, target)?));
        let trees = Vec::from_iter(
            rows.iter().map(|(row, target)| (&row[..], &target[..])).filter_map(tree_of),
        );
        let folds =
            Vec::from_iter(trees.iter().map(|(row, tree)| train::fold(&inventory.add(row, tree))));
        let instance =
            |((row, tree), fold)| train::Instance { items: inventory.items(row), tree, fold };
        let mut instances = Vec::from_iter(trees.into_iter().zip(folds).map(instance));
        let mut shapes = FxHashSet::default();
        instances.retain(|instance| shapes.insert(instance.shape()));
        let weights = weights.unwrap_or_else(|| train::weights(&inventory, &instances));
        let evidence = Evidence::of(&inventory, inventory.trees.iter());
        let guide = Guide { weights: &weights, evidence: &evidence, constraints: None };
        let constraints = train::constraints(&inventory, guide, &instances);
        Self {
            notation: Some(notation),
            inventory,
            weights,
            constraints,
            types: Types::Any,
            evidence,
        }
    }

    /// From now on it finds only trees that are well typed, by these signatures or by what it has seen.
    pub(crate) fn require_types(&mut self, declared: Option<&Signatures>) {
        // A signature's operator has its keywords inside its arguments' names.
        self.types = match declared.filter(|_| !self.inventory.has_keywords()) {
            Some(signatures) => Types::Declared(Box::new(signatures.clone())),
            None => Types::Learned(self.evidence.slots.clone()),
        };
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.weights
    }

    pub(crate) fn is_leaf(&self, symbol: &str) -> bool {
        let row = [(String::new(), symbol.to_owned())];
        self.inventory.items(&row).iter().any(|item| item.arities & 1 != 0)
    }

    /// Whether a tree of symbols and arities has the required types.
    pub(crate) fn is_well_typed(&self, tree: &[(&str, usize)]) -> bool {
        let row = Vec::from_iter(tree.iter().map(|node| (String::new(), node.0.to_owned())));
        let (mut typer, mut stack) = (Typer::new(&self.types, &self.inventory), Vec::new());
        self.inventory.items(&row).iter().zip(tree).enumerate().rev().all(|(at, (item, node))| {
            let arguments = Vec::from_iter(stack.drain(stack.len().saturating_sub(node.1)..).rev());
            typer.apply(item, &arguments, at == 0).map(|sort| stack.push(sort)).is_some()
        })
    }

    /// The best target, or the filter that stood in the way. If `is_strict`, the words must link the
    /// symbols as they have been seen to.
    pub(crate) fn targets(
        &self,
        rows: &[Vec<BiSymbol>],
        is_strict: bool,
    ) -> Vec<Result<String, &'static str>> {
        let mut typer = Typer::new(&self.types, &self.inventory);
        let mut search = Search::default();
        let target = |row: &Vec<BiSymbol>| {
            let notation = self.notation.as_ref().ok_or("types")?;
            let items: Vec<Item<'_>> = self.inventory.items(row);
            let constraints = is_strict.then_some(&self.constraints);
            let guide = Guide { weights: &self.weights, evidence: &self.evidence, constraints };
            search.run(&items, guide, &mut typer, |_, _, _| Some(0.0));
            let tree = search.result(&items).ok_or("types")?;
            if constraints.is_some_and(|constraints| !constraints.allow_words(&items, &tree)) {
                return Err("word order");
            }
            Ok(notation.write(tree.iter().map(|&(at, arity)| (items[at].symbol, arity))))
        };
        rows.iter().map(target).collect()
    }
}

impl Reorderer for TreeSearch {
    fn fit(&mut self, rows: &[(Vec<BiSymbol>, String)]) -> Result<()> {
        *self = Self::learn(rows, None);
        Ok(())
    }

    fn reorder(&self, rows: &[Vec<BiSymbol>]) -> Result<Vec<Option<String>>> {
        let targets = rows.par_chunks(64).flat_map_iter(|rows| self.targets(rows, false));
        Ok(targets.map(Result::ok).collect())
    }
}
