//! Counts of the slots that words were seen in, and the test for a gap among them.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A gap counts when chance would leave it less than once in e^this times.
pub(super) const SURPRISE: f64 = 5.0;
/// A slot with less than this share of a type's uses is no reason to split it.
const RARE: f64 = 0.02;

pub(super) type Tally<K> = FxHashMap<K, u32>;

pub(super) fn count<K: Hash + Eq>(tally: &mut Tally<K>, key: K, times: u32) {
    *tally.entry(key).or_default() += times;
}

#[derive(Clone, Default)]
pub(super) struct Slots<K> {
    uses: u32,
    tally: Tally<K>,
    /// All the slots that are not rare, and a few that have become so.
    common: Vec<K>,
}

impl<K: Hash + Ord + Copy> Slots<K> {
    /// Counts one use, which is in these slots.
    pub(super) fn record(&mut self, slots: impl IntoIterator<Item = K>) {
        self.uses += 1;
        slots.into_iter().for_each(|slot| self.add(slot, 1));
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.uses += other.uses;
        other.tally.iter().for_each(|(&slot, &uses)| self.add(slot, uses));
    }

    /// Absorbs those of `all` that are not in `part`, which is some of them.
    pub(super) fn absorb_without(&mut self, all: &Self, part: &Self) {
        self.uses += all.uses - part.uses;
        let rest = all.tally.iter().map(|(slot, uses)| (*slot, uses - part.seen(slot)));
        rest.filter(|&(_, uses)| uses > 0).for_each(|(slot, uses)| self.add(slot, uses));
    }

    /// A slot's share grows only here, so this is where it can become common.
    fn add(&mut self, slot: K, uses: u32) {
        let floor = RARE * f64::from(self.uses);
        let total = self.tally.entry(slot).or_default();
        *total += uses;
        if f64::from(*total) >= floor && !self.common.contains(&slot) {
            self.common.retain(|slot| f64::from(self.tally[slot]) >= floor);
            self.common.push(slot);
        }
    }

    pub(super) fn uses(&self) -> u32 {
        self.uses
    }

    pub(super) fn seen(&self, slot: &K) -> u32 {
        self.tally.get(slot).copied().unwrap_or(0)
    }

    pub(super) fn sorted(&self) -> impl Iterator<Item = (K, u32)> + use<K> {
        let mut slots: Vec<(K, u32)> =
            self.tally.iter().map(|(&slot, &uses)| (slot, uses)).collect();
        slots.sort_unstable();
        slots.into_iter()
    }

    /// How many of the two lack a slot of the other's: 0, 1 or 2.
    pub(super) fn gaps(&self, other: &Self, matters: impl Fn(&K) -> bool) -> usize {
        usize::from(self.lacks(other, &matters)) + usize::from(other.lacks(self, &matters))
    }

    /// Whether `other` has a slot that these uses should have shown by now. If both were alike,
    /// each use of the slot would fall to `other` with the probability theirs / (mine + theirs).
    fn lacks(&self, other: &Self, matters: impl Fn(&K) -> bool) -> bool {
        let (mine, theirs) = (f64::from(self.uses), f64::from(other.uses));
        let surprise_per_use = (mine / theirs).ln_1p();
        other.common.iter().any(|slot| {
            let uses = other.seen(slot);
            let share = f64::from(uses) / theirs;
            // One odd use among several may be a wrong row, and so may a trace of the slot here.
            let stray = uses == 1 && share < 0.5;
            share >= RARE
                && !stray
                && f64::from(uses) * surprise_per_use >= SURPRISE
                && f64::from(self.seen(slot)) <= (RARE * share * mine).min(f64::from(uses / 10))
                && matters(slot)
        })
    }

    /// Whether these uses return to their few slots far more often than uses like `other` would.
    /// This finds many small gaps, none of which would count alone.
    pub(super) fn keeps_to_a_corner_of(&self, other: &Self) -> bool {
        let corner = (1.0 - other.share_beyond(self)).max(1.0 / f64::from(other.uses + 1));
        let returns = f64::from(self.uses) - self.tally.len() as f64;
        corner < 0.5 && -returns * corner.ln() >= SURPRISE
    }

    /// Whether most of these uses have a slot, and `other` has none of them. With words masked,
    /// `call(ann)` and `visit(rome)` have one frame, and only their neighbours differ.
    pub(super) fn is_stranger_to(&self, other: &Self, matters: impl Fn(&K) -> bool) -> bool {
        let slots = || self.tally.iter().filter(|(slot, _)| matters(slot));
        2 * slots().map(|(_, uses)| uses).sum::<u32>() > self.uses
            && slots().all(|(slot, _)| other.seen(slot) == 0)
    }

    /// The share of these uses that are in slots that `other` never shows. Each use has one slot.
    pub(super) fn share_beyond(&self, other: &Self) -> f64 {
        let fewer = if self.tally.len() <= other.tally.len() { self } else { other };
        let shared: u32 = fewer
            .tally
            .keys()
            .filter(|slot| other.seen(slot) > 0)
            .map(|slot| self.seen(slot))
            .sum();
        f64::from(self.uses - shared) / f64::from(self.uses.max(1))
    }
}
