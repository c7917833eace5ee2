//! The best few of many swaps.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::NearSwap;
use crate::lexicon::Symbol;

/// The facts that a swap breaks and those that it keeps. Less is better.
type Rank = (usize, Reverse<usize>);

pub(super) struct Ranking {
    /// No list is empty.
    pairs: BTreeMap<Rank, Vec<[Symbol; 2]>>,
    room: usize,
}

impl Ranking {
    pub(super) fn new(room: usize) -> Self {
        Self { pairs: BTreeMap::new(), room }
    }

    /// Takes these swaps for as long as there is room, or a worse one to drop.
    pub(super) fn offer(
        &mut self,
        broken: usize,
        kept: usize,
        mut pairs: impl Iterator<Item = [Symbol; 2]>,
    ) {
        let rank = (broken, Reverse(kept));
        while (self.room > 0 || self.pairs.last_key_value().is_some_and(|(worst, _)| rank < *worst))
            && let Some(pair) = pairs.next()
        {
            match self.room.checked_sub(1) {
                Some(room) => self.room = room,
                None => self.drop_worst(),
            }
            self.pairs.entry(rank).or_default().push(pair);
        }
    }

    fn drop_worst(&mut self) {
        if let Some(mut worst) = self.pairs.last_entry() {
            worst.get_mut().pop();
            if worst.get().is_empty() {
                worst.remove();
            }
        }
    }

    pub(super) fn into_swaps(self) -> Vec<NearSwap> {
        let mut swaps = Vec::new();
        for ((broken, Reverse(kept)), mut pairs) in self.pairs {
            pairs.sort_unstable();
            swaps.extend(pairs.into_iter().map(|symbols| NearSwap { symbols, broken, kept }));
        }
        swaps
    }
}
