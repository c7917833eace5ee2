//! Counting homomorphisms.
//!
//! Only twins can be merged. So a homomorphism is an automorphism g of the twin quotient, with class
//! sizes ignored, and a function from each class C to g(C): there are Σ_g Π_C |g(C)|^|C| of them.
//! The sum is taken along the group's tree, over runs of class sizes.

use std::collections::BTreeMap;

use super::count::Count;
use super::graph::Graph;
use super::search::search;
use super::tree::{Branch, Family, Product, Tree};
use super::twins::Classes;
use crate::lexicon::Structure;

/// Bounds the time, and the table of a permanent. The problem is #P-hard.
const BUDGET: usize = 1_000_000;

pub(super) fn count(structure: &Structure, class_of: &[u32], steps: u64) -> Option<Count> {
    let (twins, graph) = (Classes::new(class_of), Graph::quotient(structure, class_of));
    let found = Some(search(graph, steps)).filter(|found| found.is_complete)?;
    let mut sizes: Vec<u32> =
        found.layout.iter().map(|class| twins.members(class.0).len() as u32).collect();
    arrange(&found.product, &mut sizes);
    Counter { budget: BUDGET + 8 * sizes.len() }.product(&found.product, &sizes, &sizes)
}

/// Sorts the copies of each family, so that equivalent runs are mostly equal. The sums do not
/// change, because this is an element of the group.
fn arrange(product: &Product, sizes: &mut [u32]) {
    for (start, family) in product.placed() {
        let sizes = &mut sizes[start as usize..][..family.layout.len()];
        let inner = match &family.tree {
            Tree::Product(product) => product,
            Tree::Branch(branch) => &branch.stabiliser,
        };
        sizes.chunks_mut(family.size as usize).for_each(|copy| arrange(inner, copy));
        if family.copies() > 1 {
            let mut copies: Vec<&[u32]> = sizes.chunks(family.size as usize).collect();
            copies.sort_unstable();
            sizes.copy_from_slice(&copies.concat());
        }
    }
}

struct Counter {
    budget: usize,
}

impl Counter {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(steps)?;
        Some(())
    }

    /// The sum over the group of the product over positions p of to[g(p)]^from[p].
    fn product(&mut self, product: &Product, from: &[u32], to: &[u32]) -> Option<Count> {
        self.spend(1 + product.fixed.len() / 8)?;
        let mut total = functions(&from[..product.fixed.len()], to);
        for (start, family) in product.placed() {
            let run = start as usize..start as usize + family.layout.len();
            total = total.times(&self.family(family, &from[run.clone()], &to[run])?);
        }
        Some(total)
    }

    fn family(&mut self, family: &Family, from: &[u32], to: &[u32]) -> Option<Count> {
        let kinds = |sizes| {
            let mut kinds: BTreeMap<&[u32], usize> = BTreeMap::new();
            <[u32]>::chunks(sizes, family.size as usize)
                .for_each(|copy| *kinds.entry(copy).or_default() += 1);
            Vec::from_iter(kinds)
        };
        let (rows, columns) = (kinds(from), kinds(to));
        let mut weights = Vec::new();
        for &(row, _) in &rows {
            let weight = |&(column, _): &(&[u32], usize)| match &family.tree {
                Tree::Product(product) => self.product(product, row, column),
                Tree::Branch(branch) => self.branch(branch, row, column),
            };
            weights.push(columns.iter().map(weight).collect::<Option<Vec<Count>>>()?);
        }
        let counts =
            |kinds: &[(&[u32], usize)]| kinds.iter().map(|&(_, count)| count).collect::<Vec<_>>();
        self.permanent(&counts(&rows), &counts(&columns), &weights)
    }

    fn branch(&mut self, branch: &Branch, from: &[u32], to: &[u32]) -> Option<Count> {
        let is_invariant = |sizes: &[u32]| {
            branch.orbits.iter().zip(sizes).all(|(&orbit, &size)| sizes[orbit as usize] == size)
        };
        if is_invariant(from) || is_invariant(to) {
            return Some(branch.order().times(&functions(from, to)));
        }
        let transversal = branch.transversal();
        let mut cosets: BTreeMap<Vec<u32>, usize> = BTreeMap::new();
        for nth in 0..transversal.len() {
            let mut moved: Vec<u32> = (0..to.len() as u32).collect();
            self.spend(1 + transversal.apply(nth, &mut moved) / 16)?;
            moved.iter_mut().for_each(|at| *at = to[*at as usize]);
            arrange(&branch.stabiliser, &mut moved);
            *cosets.entry(moved).or_default() += 1;
        }
        let terms = cosets.into_iter().map(|(moved, times)| {
            Some(self.product(&branch.stabiliser, from, &moved)?.times(&Count::of(times)))
        });
        terms.collect::<Option<Vec<Count>>>()?.into_iter().reduce(|sum, term| sum.plus(&term))
    }

    /// The permanent of a matrix whose distinct rows and columns are repeated these many times.
    fn permanent(
        &mut self,
        rows: &[usize],
        columns: &[usize],
        weights: &[Vec<Count>],
    ) -> Option<Count> {
        // A state says how many columns of each kind the rows so far have taken. The commonest kind of
        // row comes last, and takes what is left in one step.
        let last = (0..rows.len()).max_by_key(|&kind| rows[kind])?;
        let others = rows.iter().sum::<usize>() - rows[last];
        self.spend(states_within(columns, others).saturating_mul(columns.len()))?;
        let mut states = BTreeMap::from([(vec![0; columns.len()], Count::of(1))]);
        for kind in (0..rows.len())
            .filter(|&kind| kind != last)
            .flat_map(|kind| std::iter::repeat_n(kind, rows[kind]))
        {
            let mut next: BTreeMap<Vec<usize>, Count> = BTreeMap::new();
            for (taken, ways) in &states {
                for column in (0..columns.len()).filter(|&column| taken[column] < columns[column]) {
                    let ways = ways
                        .times(&weights[kind][column])
                        .times(&Count::of(columns[column] - taken[column]));
                    let mut taken = taken.clone();
                    taken[column] += 1;
                    next.entry(taken).and_modify(|sum| *sum = sum.plus(&ways)).or_insert(ways);
                }
            }
            states = next;
        }
        let finish = |(taken, ways): (Vec<usize>, Count)| {
            (0..columns.len()).fold(ways, |ways, column| {
                ways.times(&weights[last][column].power(columns[column] - taken[column]))
            })
        };
        Some(
            states
                .into_iter()
                .map(finish)
                .reduce(|sum, term| sum.plus(&term))?
                .times(&Count::factorial(rows[last])),
        )
    }
}

/// How many ways there are to take fewer than `limit` columns, telling only their kinds apart.
fn states_within(columns: &[usize], limit: usize) -> usize {
    let mut by_total = vec![0u128; limit];
    by_total.iter_mut().take(1).for_each(|ways| *ways = 1);
    for &count in columns {
        (1..limit).for_each(|total| by_total[total] += by_total[total - 1]);
        (count + 1..limit).rev().for_each(|total| by_total[total] -= by_total[total - count - 1]);
        if by_total.iter().any(|&ways| ways > u32::MAX.into()) {
            return usize::MAX;
        }
    }
    by_total.iter().sum::<u128>().try_into().unwrap_or(usize::MAX)
}

/// The ways to map each class of `from` into the class at the same position of `to`.
fn functions(from: &[u32], to: &[u32]) -> Count {
    from.iter()
        .zip(to)
        .filter(|&(_, &to)| to > 1)
        .map(|(&from, &to)| Count::of(to as usize).power(from as usize))
        .product()
}
