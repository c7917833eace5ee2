//! Interned strings.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Strings numbered from 0 in order of first sight.
#[derive(Debug, Clone, Default)]
pub(crate) struct Vocabulary(IndexSet<Box<str>, FxBuildHasher>);

impl Vocabulary {
    pub(crate) fn intern(&mut self, text: &str) -> u32 {
        self.find(text).unwrap_or_else(|| self.0.insert_full(text.into()).0 as u32)
    }

    pub(crate) fn find(&self, text: &str) -> Option<u32> {
        self.0.get_index_of(text).map(|id| id as u32)
    }

    pub(crate) fn text(&self, id: u32) -> &str {
        &self.0[id as usize]
    }
}

/// The text with its accents composed, so that both encodings of `é` are one word.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}
