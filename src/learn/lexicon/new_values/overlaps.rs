//! New values that would hide an old one.
//!
//! A sentence is read by its longest phrases. With the place `red river` in the lexicon, the river `red`
//! would not be found in `how long is the red river`, and that row would give no new ones.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::data::{Examples, Token, bare, mix_bytes, tokens};
use crate::lexicon::{Lexicon, Reader, Words};

/// Those of the values that some sentence has across an end of a word that may move there.
pub(super) fn find<'a>(
    values: impl Iterator<Item = &'a String> + Clone,
    lexicon: &Lexicon,
    examples: &Examples,
) -> IndexSet<String> {
    let Some(field) = examples.fields().first() else { return IndexSet::new() };
    let split = lexicon.split_of(field).unwrap_or_else(|| examples.split_of(field));
    let extend = |hash, token: Token<'_>| mix_bytes(hash, bare(token.text).as_bytes());
    let mut prefixes = FxHashSet::default();
    for value in values.clone() {
        tokens(value, split).fold(0, |hash, token| {
            prefixes.insert(extend(hash, token));
            extend(hash, token)
        });
    }
    let (reader, words) = (Reader::new(lexicon, examples, &[]), Words::of(lexicon));
    let mut across = FxHashSet::default();
    for row in examples.iter().filter(|_| !prefixes.is_empty()) {
        let reading = reader.read(lexicon, &words, row);
        let mentions = Vec::from_iter(reading.mentions_in(0).filter(|it| !reading.pins(it.1)));
        let cut = Vec::from_iter(tokens(row.text(0), split));
        for (at, first) in cut.iter().enumerate() {
            let next = mentions.partition_point(|(old, _)| old.end <= first.start);
            // A phrase that starts inside a mention is never looked for.
            let Some((old, _)) = mentions.get(next).filter(|it| first.start <= it.0.start) else {
                continue;
            };
            let mut hash = 0;
            for &last in &cut[at..] {
                hash = extend(hash, last);
                if !prefixes.contains(&hash) {
                    break;
                }
                if last.end() > old.start && (first.start < old.start || last.end() > old.end) {
                    across.insert(hash);
                }
            }
        }
    }
    values.filter(|it| across.contains(&tokens(it, split).fold(0, extend))).cloned().collect()
}
