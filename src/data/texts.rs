//! A list of texts in one buffer, or left where they lie in their file.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(super) struct Texts {
    /// The texts that are in no file, end to end.
    own: String,
    /// Where each of those ends.
    ends: Vec<usize>,
    shared: Option<Shared>,
}

/// A file, and the location of every text of the list.
#[derive(Clone)]
struct Shared {
    file: Arc<String>,
    locations: Vec<Location>,
}

/// A length and a start in the file, of 31 and 32 bits; or [`Self::OWN`] and the number of an own text.
#[derive(Clone, Copy)]
struct Location(u64);

impl Location {
    const OWN: u64 = 1 << 63;

    /// `None` unless `text` is a slice of `file` that can be packed.
    fn in_file(file: &str, text: &str) -> Option<Self> {
        let start = text.as_ptr().addr().checked_sub(file.as_ptr().addr())?;
        file.get(start..start.checked_add(text.len())?)?;
        let (start, length) = (u32::try_from(start).ok()?, i32::try_from(text.len()).ok()?);
        Some(Self((length as u64) << 32 | u64::from(start)))
    }

    fn own(self) -> Option<usize> {
        (self.0 & Self::OWN != 0).then_some((self.0 & !Self::OWN) as usize)
    }

    fn bytes(self) -> Range<usize> {
        let start = self.0 as u32 as usize;
        start..start + (self.0 >> 32) as usize
    }
}

impl Texts {
    /// An empty list with room for `count` texts, which copies none that is a slice of `file`.
    pub(super) fn sharing(file: &Arc<String>, count: usize) -> Self {
        let shared = Shared { file: Arc::clone(file), locations: Vec::with_capacity(count) };
        Self { shared: Some(shared), ..Self::default() }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.shared.as_ref().map_or(self.ends.len(), |shared| shared.locations.len())
    }

    #[inline]
    pub(super) fn at(&self, index: usize) -> &str {
        let own = |nth: usize| &self.own[self.start(nth)..self.ends[nth]];
        let Some(Shared { file, locations }) = &self.shared else { return own(index) };
        let location = locations[index];
        location.own().map_or_else(|| &file[location.bytes()], own)
    }

    pub(super) fn push(&mut self, text: &str) {
        if let Some(Shared { file, locations }) = &mut self.shared
            && let Some(location) = Location::in_file(file, text)
        {
            return locations.push(location);
        }
        self.push_with(|buffer| buffer.push_str(text));
    }

    /// Adds the text that `write` appends to a buffer.
    pub(super) fn push_with(&mut self, write: impl FnOnce(&mut String)) {
        write(&mut self.own);
        if let Some(shared) = &mut self.shared {
            shared.locations.push(Location(Location::OWN | self.ends.len() as u64));
        }
        self.ends.push(self.own.len());
    }

    /// Makes room for `count` more texts that are about as long as those of `like`.
    pub(super) fn reserve_like(&mut self, like: &Self, count: usize) {
        // The step is odd, so that both sources and targets are sampled.
        let sample = (0..like.len()).step_by((like.len() / 16) | 1).map(|at| like.at(at).len());
        let mean = sample.clone().sum::<usize>() / sample.len().max(1);
        self.own.reserve(mean * (count + count / 4));
        self.ends.reserve(count);
    }

    pub(super) fn truncate(&mut self, count: usize) {
        let own = match &mut self.shared {
            Some(Shared { locations, .. }) => {
                locations.drain(count.min(locations.len())..).find_map(Location::own)
            }
            None => Some(count),
        };
        self.ends.truncate(own.unwrap_or(usize::MAX));
        self.own.truncate(self.start(self.ends.len()));
    }

    fn start(&self, nth: usize) -> usize {
        nth.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|at| self.at(at))
    }
}

impl PartialEq for Texts {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other.iter())
    }
}

impl Eq for Texts {}

impl fmt::Debug for Texts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_the_same_whether_or_not_it_shares_a_file() {
        let file = Arc::new("caf\u{e9} noir".to_owned());
        let all = [&file[..5], "other", &file[6..], "", &file[10..], "last"];
        for kept in 0..=all.len() + 1 {
            let mut lists = [Texts::sharing(&file, 0), Texts::default()];
            for list in &mut lists {
                all.iter().for_each(|text| list.push(text));
                list.truncate(kept);
                list.push("new");
                assert!(list.iter().eq(all.iter().copied().take(kept).chain(["new"])));
            }
            assert_eq!(lists[0], lists[1]);
            assert!(!lists[0].own.contains("caf"));
        }
    }
}
