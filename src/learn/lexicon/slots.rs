//! Counts of the slots that words were seen in, and the test for a gap among them.

use std::hash::Hash;

use smallvec::SmallVec;

use super::tally::Tally;
use crate::learn::thresholds::lexicon::{
    LONE_USE, NARROW, RARE_SLOT, SURPRISE, TRACE, WITH_NEIGHBOURS, WRONG_ROWS,
};

#[derive(Clone, Default)]
pub(super) struct Slots<K> {
    uses: u32,
    tally: Tally<K>,
    /// All the slots that are not rare, and a few that have become so.
    common: SmallVec<[K; 2]>,
}

impl<K: Hash + Ord + Copy> Slots<K> {
    /// Counts one use, which is in these slots.
    pub(super) fn record(&mut self, slots: impl IntoIterator<Item = K>) {
        self.uses += 1;
        slots.into_iter().for_each(|slot| self.add(slot, 1));
    }

    /// The same for many uses, which spares each the search for common slots.
    pub(super) fn of<S: IntoIterator<Item = K>>(uses: impl Iterator<Item = S>) -> Self {
        let (mut count, mut tally) = (0, Tally::default());
        for slots in uses {
            count += 1;
            slots.into_iter().for_each(|slot| _ = tally.add(slot, 1));
        }
        let common = tally.iter().filter(|it| f64::from(it.1) >= RARE_SLOT * f64::from(count));
        Self { uses: count, common: common.map(|it| it.0).collect(), tally }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.uses += other.uses;
        other.tally.iter().for_each(|(slot, uses)| self.add(slot, uses));
    }

    /// Absorbs those of `all` that are not in `part`, which is some of them.
    pub(super) fn absorb_without(&mut self, all: &Self, part: &Self) {
        self.uses += all.uses - part.uses;
        let rest = all.tally.iter().map(|(slot, uses)| (slot, uses - part.seen(&slot)));
        rest.filter(|&(_, uses)| uses > 0).for_each(|(slot, uses)| self.add(slot, uses));
    }

    /// A slot's share grows only here, so this is where it can become common.
    fn add(&mut self, slot: K, uses: u32) {
        let floor = RARE_SLOT * f64::from(self.uses);
        if f64::from(self.tally.add(slot, uses)) >= floor && !self.common.contains(&slot) {
            self.common.retain(|slot| f64::from(self.tally.get(slot)) >= floor);
            self.common.push(slot);
        }
    }

    pub(super) fn uses(&self) -> u32 {
        self.uses
    }

    pub(super) fn seen(&self, slot: &K) -> u32 {
        self.tally.get(slot)
    }

    pub(super) fn sorted(&self) -> impl Iterator<Item = (K, u32)> + use<K> {
        let mut slots: Vec<(K, u32)> = self.tally.iter().collect();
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
            let is_noise = uses == 1 && share < LONE_USE;
            share >= RARE_SLOT
                && !is_noise
                && f64::from(uses) * surprise_per_use >= SURPRISE
                && f64::from(self.seen(slot)) <= TRACE * share * mine
                && !WRONG_ROWS.exceeded(self.seen(slot) as usize, uses as usize)
                && matters(slot)
        })
    }

    /// Whether these uses return to their few slots far more often than uses like `other` would.
    /// This finds many small gaps, none of which would count alone.
    pub(super) fn is_narrower_than(&self, other: &Self) -> bool {
        let coverage = (1.0 - other.share_beyond(self)).max(1.0 / f64::from(other.uses + 1));
        let returns = f64::from(self.uses) - self.tally.len() as f64;
        coverage < NARROW && -returns * coverage.ln() >= SURPRISE
    }

    /// Whether most of these uses have a slot, and `other` has none of them. With words masked,
    /// `call(ann)` and `visit(rome)` have one frame, and only their neighbours differ.
    pub(super) fn is_disjoint_from(&self, other: &Self, matters: impl Fn(&K) -> bool) -> bool {
        let slots = || self.tally.iter().filter(|(slot, _)| matters(slot));
        WITH_NEIGHBOURS.exceeded(slots().map(|(_, uses)| uses as usize).sum(), self.uses as usize)
            && slots().all(|(slot, _)| other.seen(&slot) == 0)
    }

    /// The share of these uses that are in slots that `other` never shows. Each use has one slot.
    pub(super) fn share_beyond(&self, other: &Self) -> f64 {
        let fewer = if self.tally.len() <= other.tally.len() { self } else { other };
        let shared: u32 = fewer
            .tally
            .iter()
            .map(|(slot, _)| slot)
            .filter(|slot| other.seen(slot) > 0)
            .map(|slot| self.seen(&slot))
            .sum();
        f64::from(self.uses - shared) / f64::from(self.uses.max(1))
    }
}

#[cfg(test)]
mod tests {
    use crate::learn::lexicon::fixtures::slots;

    fn gaps(a: &[(u64, usize)], b: &[(u64, usize)]) -> usize {
        slots(a).gaps(&slots(b), |_| true)
    }

    #[test]
    fn a_slot_is_missed_only_in_a_word_that_is_common_enough_to_show_it() {
        assert_eq!(gaps(&[(1, 10), (2, 10)], &[(1, 2)]), 0);
        assert_eq!(gaps(&[(1, 10), (2, 10)], &[(1, 20)]), 1);
        assert_eq!(gaps(&[(2, 20)], &[(1, 20)]), 2);
    }

    #[test]
    fn a_rare_slot_or_one_odd_use_is_no_gap() {
        assert_eq!(gaps(&[(2, 10), (1, 990)], &[(1, 1000)]), 0);
        assert_eq!(gaps(&[(1, 2), (2, 1)], &[(1, 1000)]), 0);
        assert_eq!(gaps(&[(2, 1)], &[(1, 1000)]), 1);
    }

    #[test]
    fn a_few_wrong_rows_do_not_fill_a_gap() {
        assert_eq!(gaps(&[(1, 500), (2, 500)], &[(1, 995), (2, 5)]), 1);
        assert_eq!(gaps(&[(1, 500), (2, 500)], &[(1, 980), (2, 20)]), 0);
    }

    #[test]
    fn many_small_gaps_make_a_word_too_narrow() {
        let wide = slots(&Vec::from_iter((0..10).map(|slot| (slot, 2))));
        assert!(slots(&[(0, 5)]).is_narrower_than(&wide));
        assert!(!slots(&[(0, 2)]).is_narrower_than(&wide));
    }
}
