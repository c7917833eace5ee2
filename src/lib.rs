//! New, correct training examples for language tasks, from the symmetries of a lexicon.

mod align;
mod augment;
mod cli;
mod error;
mod example;
mod formats;
mod induce;
mod lexicon;
mod spec;

pub use align::{Aligner, Ibm2, Links, SimpleAligner, TokenPair};
pub use augment::{Amount, AugmentOptions, Augmenter, Method, Origin, RunOptions, Summary, Trust};
pub use cli::run_command;
pub use error::{Error, InputError, Result};
pub use example::{Example, Examples};
pub use formats::{Dataset, Format, ReadOptions, WriteOptions, Writer};
pub use induce::{Induction, PaperRecipe, Reason};
pub use lexicon::{Hom, Lexicon, Symbol, Violation};
