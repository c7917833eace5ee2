//! Examples as text, their tokens, and interned words.

mod case;
mod codes;
mod examples;
mod hash;
mod quotes;
mod token;
mod vocabulary;

pub(crate) use case::{Case, lower_first};
pub(crate) use codes::{CODES, FIXED, IMAGE, code_areas, tally_text};
pub use examples::{Example, Examples};
pub(crate) use examples::{SOURCE, TARGET, fingerprint};
pub(crate) use hash::mix;
pub(crate) use quotes::with_curled_quotes;
pub(crate) use token::{Split, Token, TokenKind, governor, is_unspaced, starts_sentence, tokens};
pub(crate) use vocabulary::{Vocabulary, composed};
