//! Word alignments: in a column of the data, or in a file beside it.

mod column;
mod file;
mod giza;
mod locate;
mod positions;
mod word_pairs;
