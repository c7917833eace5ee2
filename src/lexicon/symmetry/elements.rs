//! Single elements of a tree's group: uniform samples, and one that takes a position to another.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rand::{Rng, RngExt};
use rustc_hash::FxHashMap;

use super::tree::{Branch, Permutation, Product, Tree, image};

/// For each position in an orbit, a way to get there from one of them.
#[derive(Debug)]
pub(super) struct Transversal {
    generators: Vec<Permutation>,
    /// Each position, the index here of the one before it, and the generator between them.
    steps: Vec<(u32, usize, usize)>,
}

impl Transversal {
    fn from(branch: &Branch, origin: u32) -> Self {
        let mut all = Vec::new();
        branch.all_generators(0, &mut all);
        let in_orbit =
            |position: u32| branch.orbits[position as usize] == branch.orbits[origin as usize];
        let mut edges: FxHashMap<u32, Vec<(u32, usize)>> = FxHashMap::default();
        for (index, generator) in all.iter().enumerate() {
            generator
                .iter()
                .filter(|&&(from, _)| in_orbit(from))
                .for_each(|&(from, to)| edges.entry(from).or_default().push((to, index)));
        }
        let (mut steps, mut generators) = (vec![(origin, 0, 0)], Vec::new());
        let mut kept: FxHashMap<usize, usize> = FxHashMap::default();
        let mut queue = VecDeque::from([(0, edges.remove(&origin).unwrap_or_default())]);
        while let Some((before, onward)) = queue.pop_front() {
            for (to, index) in onward {
                let Some(further) = edges.remove(&to) else { continue };
                if let Entry::Vacant(slot) = kept.entry(index) {
                    slot.insert(generators.len());
                    generators.push(std::mem::take(&mut all[index]));
                }
                queue.push_back((steps.len(), further));
                steps.push((to, before, kept[&index]));
            }
        }
        Self { generators, steps }
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    /// Applies the element that takes the origin to the orbit's `nth` position. Gives the work done.
    pub(super) fn apply(&self, nth: usize, positions: &mut [u32]) -> usize {
        let path = std::iter::successors(Some(nth), |&at| Some(self.steps[at].1))
            .take_while(|&at| at != 0);
        let word: Vec<&Permutation> = path.map(|at| &self.generators[self.steps[at].2]).collect();
        for generator in word.iter().rev() {
            positions.iter_mut().for_each(|position| *position = image(generator, *position));
        }
        word.len() * positions.len()
    }
}

impl Branch {
    /// Every element is one of these after one of the stabiliser's, in exactly one way.
    pub(super) fn transversal(&self) -> &Transversal {
        self.transversal.get_or_init(|| Transversal::from(self, self.base_position))
    }
}

impl Product {
    /// Replaces sorted positions by their images under one uniformly random element.
    pub(super) fn sample(&self, positions: &mut [u32], random: &mut impl Rng) {
        let mut rest = positions;
        for (start, family) in self.placed() {
            let (skipped, end) =
                (rest.partition_point(|&at| at < start), start + family.layout.len() as u32);
            let count = rest.partition_point(|&at| at < end) - skipped;
            let (inside, beyond) = rest[skipped..].split_at_mut(count);
            // The first steps of a Fisher-Yates shuffle of the copies, with only the changes stored.
            let mut shuffled: FxHashMap<u32, u32> = FxHashMap::default();
            for (nth, in_copy) in (0..).zip(
                inside.chunk_by_mut(|a, b| (a - start) / family.size == (b - start) / family.size),
            ) {
                let drawn = random.random_range(nth..family.copies());
                let displaced = shuffled.get(&nth).copied().unwrap_or(nth);
                let copy = shuffled.insert(drawn, displaced).unwrap_or(drawn);
                in_copy.iter_mut().for_each(|at| *at = (*at - start) % family.size);
                family.tree.sample(in_copy, random);
                in_copy.iter_mut().for_each(|at| *at += start + copy * family.size);
            }
            if beyond.is_empty() {
                break;
            }
            rest = beyond;
        }
    }

    /// Makes `images`, which starts as the identity, an element that takes `from` to `to` of the same orbit.
    pub(super) fn take(&self, from: u32, to: u32, images: &mut [u32]) {
        let Some((start, family)) = self.placed().take_while(|&(start, _)| start <= from).last()
        else {
            return;
        };
        let size = family.size as usize;
        let images = &mut images[start as usize..][..family.layout.len()];
        let (from, to) = ((from - start) as usize, (to - start) as usize);
        let mut within: Vec<u32> = (0..family.size).collect();
        family.tree.take((from % size) as u32, (to % size) as u32, &mut within);
        let (own, other) = (from / size * size, to / size * size);
        let old = images.to_vec();
        for (at, &moved) in within.iter().enumerate() {
            // The other copy comes back by the inverse, so that the two are simply exchanged.
            images[own + at] = old[other + moved as usize];
            if own != other {
                images[other + moved as usize] = old[own + at];
            }
        }
    }
}

impl Tree {
    fn sample(&self, positions: &mut [u32], random: &mut impl Rng) {
        match self {
            Self::Product(product) => product.sample(positions, random),
            Self::Branch(branch) => {
                branch.stabiliser.sample(positions, random);
                let transversal = branch.transversal();
                transversal
                    .apply(random.random_range(0..transversal.len() as u32) as usize, positions);
            }
        }
    }

    fn take(&self, from: u32, to: u32, images: &mut [u32]) {
        match self {
            _ if from == to => {}
            Self::Product(product) => product.take(from, to, images),
            Self::Branch(branch) => {
                let transversal = Transversal::from(branch, from);
                transversal.apply(
                    transversal.steps.iter().position(|step| step.0 == to).unwrap_or(0),
                    images,
                );
            }
        }
    }
}
