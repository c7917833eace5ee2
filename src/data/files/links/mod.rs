//! Word alignments: in a column of the data, or in a file beside it.

mod cells;
mod column;
mod file;
mod giza;
mod locate;
mod shift;
mod word_pairs;

pub(super) use cells::{Fate, fate, rewrite};
