//! Rows, their tokens and trees, the edits that make new rows, and the files that hold them.
//!
//! Start at [`Dataset::read`] in `files`, which gives [`Examples`]: each row's `texts`, and its other
//! columns in `record`. A new row is a list of `edit`s to its parent's texts, and `kinds` decides what
//! becomes of each other column. `tree`, `chat` and `picture` read the texts that have a structure.
//! `token`, `case`, `units` and `phrasing` find the words of a sentence, and `detokenise` joins them
//! again. For counting, a `corpus` holds the tokens as numbers of a `vocabulary`. `fingerprint` tells
//! repeated rows, and `overlap` tells held-out ones.
//!
//! Every token and value knows its bytes, so an edit changes those bytes and no others. This folder
//! imports no other folder.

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
