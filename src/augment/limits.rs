//! The longest rows that a method builds from.

use crate::augment::Method;
use crate::data::Example;
use crate::wording::counted;
use crate::{Error, Result};

/// Thousands of proposals are held at once, and each is about as long as a row.
const MOST_BYTES: usize = 20_000;

/// The most tokens in a source, and in a target.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) words: usize,
    pub(super) symbols: usize,
}

impl Limits {
    /// Whether the texts are short enough to be worth cutting into tokens.
    pub(super) fn may_admit(example: Example<'_>) -> bool {
        example.texts().all(|text| text.len() <= MOST_BYTES)
    }

    pub(super) fn admit(self, words: usize, symbols: usize) -> bool {
        words <= self.words && symbols <= self.symbols
    }

    /// Says how many rows were too `long`, if any were. The method declines if none was `kept`.
    pub(super) fn note(self, method: Method, long: usize, kept: usize) -> Result<Option<String>> {
        let note = format!(
            "`{}` leaves out {} of over {} words, {} symbols or {}",
            method.name(),
            counted(long, "row"),
            self.words,
            self.symbols,
            counted(MOST_BYTES, "byte")
        );
        match (long, kept) {
            (0, _) => Ok(None),
            (_, 0) => Err(Error::Declined(format!("{note}, so it has no row to learn from"))),
            _ => Ok(Some(note)),
        }
    }
}
