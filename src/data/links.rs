//! Links between the tokens of a source and those of its target.

use std::ops::Range;

/// Links between the positions, from 0, of a source token and a target token.
pub type Links = Vec<(usize, usize)>;

/// Links between bytes of one example's source and bytes of its target, which suit any tokens.
pub type SpanLinks = Vec<(Range<usize>, Range<usize>)>;

/// The bytes of each token between whitespace: the tokens that Pharaoh files count.
pub(crate) fn word_spans(text: &str) -> Vec<Range<usize>> {
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    text.split_whitespace().map(|word| start(word)..start(word) + word.len()).collect()
}
