//! Sets of sorts. An overloaded term has several at once.

use smallvec::SmallVec;

/// A set of indices into a signature's list of sorts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sorts(SmallVec<[u64; 2]>);

impl Sorts {
    pub(crate) fn insert(&mut self, sort: usize) {
        self.make_room(sort / 64 + 1);
        self.0[sort / 64] |= 1 << (sort % 64);
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        self.make_room(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    fn make_room(&mut self, words: usize) {
        self.0.resize(words.max(self.0.len()), 0);
    }

    pub(crate) fn contains(&self, sort: usize) -> bool {
        self.0.get(sort / 64).is_some_and(|word| word >> (sort % 64) & 1 == 1)
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        (0..64 * self.0.len()).filter(|&sort| self.contains(sort))
    }
}

impl FromIterator<usize> for Sorts {
    fn from_iter<I: IntoIterator<Item = usize>>(sorts: I) -> Self {
        let mut set = Self::default();
        sorts.into_iter().for_each(|sort| set.insert(sort));
        set
    }
}
