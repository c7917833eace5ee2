//! Counts by key. Most words are rare, so a few keys take no memory of their own.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// With more keys, a table is quicker than a list.
const MOST_LISTED: usize = 8;

#[derive(Clone)]
pub(super) enum Tally<K> {
    Listed(SmallVec<[(K, u32); 1]>),
    Hashed(Box<FxHashMap<K, u32>>),
}

impl<K> Default for Tally<K> {
    fn default() -> Self {
        Self::Listed(SmallVec::new())
    }
}

impl<K: Hash + Eq + Copy> Tally<K> {
    /// Gives the key's new count.
    pub(super) fn add(&mut self, key: K, times: u32) -> u32 {
        let total = match self {
            Self::Hashed(table) => table.entry(key).or_default(),
            Self::Listed(list) => match list.iter().position(|it| it.0 == key) {
                Some(at) => &mut list[at].1,
                None => {
                    list.push((key, times));
                    if list.len() > MOST_LISTED {
                        *self = Self::Hashed(Box::new(list.iter().copied().collect()));
                    }
                    return times;
                }
            },
        };
        *total += times;
        *total
    }

    pub(super) fn get(&self, key: &K) -> u32 {
        match self {
            Self::Listed(list) => list.iter().find(|it| it.0 == *key).map_or(0, |it| it.1),
            Self::Hashed(table) => table.get(key).copied().unwrap_or(0),
        }
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Listed(list) => list.len(),
            Self::Hashed(table) => table.len(),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (K, u32)> {
        let (list, table) = match self {
            Self::Listed(list) => (&list[..], None),
            Self::Hashed(table) => (&[][..], Some(table)),
        };
        list.iter()
            .copied()
            .chain(table.into_iter().flat_map(|it| it.iter()).map(|(&key, &count)| (key, count)))
    }
}
