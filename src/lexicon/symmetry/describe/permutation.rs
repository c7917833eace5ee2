//! Permutations as tables of images, for calculating in small groups.

use rand::{RngExt, SeedableRng};

/// The image of each point. Those that meet in one calculation have the same points.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Permutation(Vec<u32>);

impl Permutation {
    pub(super) fn new(points: usize, moves: &[(u32, u32)]) -> Self {
        let mut images = Vec::from_iter(0..points as u32);
        moves.iter().for_each(|&(from, to)| images[from as usize] = to);
        Self(images)
    }

    pub(super) fn points(&self) -> usize {
        self.0.len()
    }

    pub(super) fn image(&self, point: u32) -> u32 {
        self.0[point as usize]
    }

    /// The points that it moves.
    pub(super) fn support(&self) -> impl Iterator<Item = u32> {
        (0..self.0.len() as u32).filter(|&point| self.image(point) != point)
    }

    /// This one, and then the other.
    pub(super) fn then(&self, other: &Self) -> Self {
        Self(self.0.iter().map(|&point| other.image(point)).collect())
    }

    pub(super) fn inverse(&self) -> Self {
        let mut images = self.0.clone();
        (0..).zip(&self.0).for_each(|(point, &image)| images[image as usize] = point);
        Self(images)
    }

    /// The same permutation, with its points renamed by `by`.
    pub(super) fn conjugate(&self, by: &Self) -> Self {
        let mut images = self.0.clone();
        by.0.iter().zip(&self.0).for_each(|(&from, &to)| images[from as usize] = by.image(to));
        Self(images)
    }

    pub(super) fn commutes_with(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(&ours, &theirs)| other.image(ours) == self.image(theirs))
    }

    pub(super) fn power(&self, exponent: u64) -> Self {
        let mut images = self.0.clone();
        self.for_each_cycle(|cycle| {
            let ahead = cycle.iter().cycle().skip((exponent % cycle.len() as u64) as usize);
            cycle.iter().zip(ahead).for_each(|(&from, &to)| images[from as usize] = to);
        });
        Self(images)
    }

    /// The least power that is the identity, or `u64::MAX` if that is larger.
    pub(super) fn order(&self) -> u64 {
        let mut order = Some(1);
        self.for_each_cycle(|cycle| {
            let length = cycle.len() as u64;
            order = order.and_then(|order| (order / gcd(order, length)).checked_mul(length));
        });
        order.unwrap_or(u64::MAX)
    }

    /// A power that has this order, if there is one.
    pub(super) fn power_of_order(&self, wanted: u64) -> Option<Self> {
        let order = Some(self.order()).filter(|&it| it < u64::MAX && it.is_multiple_of(wanted))?;
        Some(self.power(order / wanted))
    }

    fn for_each_cycle(&self, mut visit: impl FnMut(&[u32])) {
        let (mut is_seen, mut cycle) = (vec![false; self.0.len()], Vec::new());
        for mut point in self.support() {
            while !std::mem::replace(&mut is_seen[point as usize], true) {
                cycle.push(point);
                point = self.image(point);
            }
            if !cycle.is_empty() {
                visit(&cycle);
                cycle.clear();
            }
        }
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The generators, and then ever more random elements of their group, by product replacement. They
/// are the same on every run.
pub(super) fn elements(generators: &[Permutation]) -> impl Iterator<Item = Permutation> {
    const FEWEST_SLOTS: usize = 6;
    let mut random = rand_pcg::Pcg32::seed_from_u64(0);
    let slots = generators.iter().cycle().take(generators.len().max(FEWEST_SLOTS));
    let mut slots = Vec::from_iter(slots.cloned());
    let products = std::iter::from_fn(move || {
        let count = Some(slots.len() as u32).filter(|&count| count > 0)?;
        let replaced = random.random_range(0..count);
        let other = (replaced + random.random_range(1..count)) % count;
        slots[replaced as usize] = slots[replaced as usize].then(&slots[other as usize]);
        Some(slots[replaced as usize].clone())
    });
    generators.iter().cloned().chain(products)
}
