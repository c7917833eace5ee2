//! Word alignments, from a `column` of the data or from a `file` beside it.
//!
//! Start at either of those two. `positions` reads links such as `2-1`, `giza` reads GIZA++'s records,
//! and `word_pairs` reads pairs of a word and a symbol. `locate` finds another program's tokens in a text.
//!
//! Every format ends as links between bytes of the source and the target, so no later step depends on
//! how the aligner cut its tokens.

mod column;
mod file;
mod giza;
mod locate;
mod positions;
mod word_pairs;
