//! Interned strings.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::bare;

/// Strings numbered from 0 in order of first sight.
#[derive(Debug, Clone, Default)]
pub(crate) struct Vocabulary {
    /// Most words fit in a key, and finding those follows no pointer.
    short: FxHashMap<[u32; 3], u32>,
    long: FxHashMap<Box<str>, u32>,
    letters: String,
    ends: Vec<usize>,
}

impl Vocabulary {
    pub(crate) fn intern(&mut self, text: &str) -> u32 {
        let next = self.ends.len() as u32;
        let id = match packed(text) {
            Some(key) => *self.short.entry(key).or_insert(next),
            None => self
                .long
                .get(text)
                .copied()
                .unwrap_or_else(|| *self.long.entry(text.into()).or_insert(next)),
        };
        if id == next {
            self.letters.push_str(text);
            self.ends.push(self.letters.len());
        }
        id
    }

    pub(crate) fn find(&self, text: &str) -> Option<u32> {
        packed(text).map_or_else(|| self.long.get(text), |key| self.short.get(&key)).copied()
    }

    /// Finds the [`bare`] form of a text, which mostly need not be made.
    pub(crate) fn find_bare(&self, text: &str) -> Option<u32> {
        match text.is_ascii().then(|| pack(text, u8::to_ascii_lowercase)).flatten() {
            Some(key) => self.short.get(&key).copied(),
            None => self.find(&bare(text)),
        }
    }

    /// As [`Self::find`] for each text. The keys are made first, so that the cache misses overlap.
    pub(crate) fn find_all(&self, texts: &[Cow<'_, str>]) -> Vec<Option<u32>> {
        let keys: Vec<_> = texts.iter().map(|text| packed(text)).collect();
        let find = |(key, text): (Option<[u32; 3]>, &Cow<'_, str>)| {
            key.map_or_else(|| self.long.get(&**text), |key| self.short.get(&key))
        };
        let found: Vec<Option<&u32>> = keys.into_iter().zip(texts).map(find).collect();
        found.into_iter().map(Option::<&u32>::copied).collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.short.reserve(more);
    }

    pub(crate) fn text(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.letters[start..self.ends[id as usize]]
    }
}

/// The text as a key, which holds its length and up to 11 bytes.
fn packed(text: &str) -> Option<[u32; 3]> {
    pack(text, u8::clone)
}

fn pack(text: &str, map: impl Fn(&u8) -> u8) -> Option<[u32; 3]> {
    let bits =
        || text.bytes().fold(text.len() as u128, |bits, byte| bits << 8 | u128::from(map(&byte)));
    (text.len() < 12).then(bits).map(|bits| [bits as u32, (bits >> 32) as u32, (bits >> 64) as u32])
}

/// The text with its accents composed, so that both encodings of `é` are one word.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}
