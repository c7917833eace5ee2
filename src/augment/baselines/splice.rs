//! What the baselines share: choosing their rows, and putting one text inside another.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::data::{Examples, Split, fingerprint, would_fuse};

/// The first example of each set of equal ones.
pub(super) fn distinct_rows(examples: &Examples) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    (0..examples.len()).filter(|&row| seen.insert(fingerprint(examples.at(row).texts()))).collect()
}

/// Replaces runs of whole tokens. An edit that overlaps an earlier one is left out.
pub(super) fn splice(text: &str, mut edits: Vec<(Range<usize>, &str)>, split: Split) -> String {
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut out, mut from) = (String::with_capacity(2 * text.len()), 0);
    for (bytes, replacement) in edits {
        if bytes.start >= from {
            push_apart(&mut out, &text[from..bytes.start], split);
            push_apart(&mut out, replacement, split);
            from = bytes.end;
        }
    }
    push_apart(&mut out, &text[from..], split);
    out
}

/// Adds a space where two words would run into one, as when a word replaces a bracket.
fn push_apart(out: &mut String, next: &str, split: Split) {
    if let (Some(last), Some(first)) = (out.chars().next_back(), next.chars().next())
        && would_fuse(last.encode_utf8(&mut [0; 4]), first.encode_utf8(&mut [0; 4]), split)
    {
        out.push(' ');
    }
    out.push_str(next);
}
