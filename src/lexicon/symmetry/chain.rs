//! A group's tree as a chain of stabilisers, which can be checked without the search.

use super::tree::{Permutation, Product, Tree};

/// Positions in some order, and strong generators: those that fix the first few positions generate
/// all symmetries that do.
#[derive(Default)]
pub(super) struct Chain {
    /// A position may come again, which says nothing more.
    pub(super) positions: Vec<u32>,
    pub(super) generators: Vec<Permutation>,
}

impl Chain {
    /// Adds a product that starts at `offset`.
    pub(super) fn add(&mut self, product: &Product, offset: u32) {
        self.positions.extend((offset..).take(product.fixed.len()));
        for (start, family) in product.placed() {
            for copy in 0..family.copies() {
                self.add_tree(&family.tree, offset + start + copy * family.size);
                let exchange =
                    || family.permute_copies(offset + start, [(copy - 1, copy), (copy, copy - 1)]);
                self.generators.extend((copy > 0).then(exchange));
            }
        }
    }

    fn add_tree(&mut self, tree: &Tree, offset: u32) {
        match tree {
            Tree::Product(product) => self.add(product, offset),
            Tree::Branch(branch) => {
                let shifted = |moves: &Permutation| {
                    moves.iter().map(|it| (offset + it.0, offset + it.1)).collect()
                };
                self.positions.push(offset + branch.base_position);
                self.generators.extend(branch.generators.iter().map(shifted));
                self.add(&branch.stabiliser, offset);
            }
        }
    }
}
