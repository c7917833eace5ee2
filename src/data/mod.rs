//! Records, their trees and tokens, the edits that make new ones, and the files that hold them.

mod case;
pub(crate) mod chat;
mod codes;
mod corpus;
mod detokenise;
mod edit;
mod examples;
pub(crate) mod files;
mod fingerprint;
mod hash;
pub(crate) mod kinds;
mod links;
pub(crate) mod overlap;
pub(crate) mod phrasing;
pub(crate) mod picture;
mod record;
mod texts;
mod token;
pub(crate) mod tree;
mod units;
mod vocabulary;

pub(crate) use case::{Case, Casing, bare, caseless, fold, lower_first};
pub(crate) use codes::{CODES, FIXED, IMAGE, code_areas, tally_text};
pub(crate) use corpus::Corpus;
pub(crate) use detokenise::{Detokeniser, Piece, would_fuse};
pub(crate) use edit::{Edit, Replacement, Shifts, edited, edits_in};
pub use examples::{Example, Examples};
pub(crate) use examples::{SOURCE, TARGET};
pub use files::Values;
pub use files::{Album, Dataset, Encoding, Format, ReadOptions, ScopeChoice, WriteOptions, Writer};
pub(crate) use fingerprint::fingerprint;
pub(crate) use hash::{mix, mix_bytes};
pub(crate) use links::word_spans;
pub use links::{Links, SpanLinks};
pub use picture::{CodeGrid, CodeMap, KMeans, Picture, Quantiser};
pub(crate) use record::{Cell, Column, Columns, Listed, Records};
pub(crate) use token::{
    Split, Token, TokenKind, class_name, governor, is_unspaced, starts_sentence, tokens,
};
pub(crate) use units::{Unit, Units, word_breaks};
pub(crate) use vocabulary::{Vocabulary, composed};
