//! New, correct training examples for language tasks, from the symmetries of a lexicon.

mod error;
mod example;
mod formats;

pub use error::{Error, InputError, Result};
pub use example::{Example, Examples};
pub use formats::{Dataset, Format, ReadOptions, WriteOptions, Writer};
