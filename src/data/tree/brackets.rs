//! Sentences with labelled brackets: `[IN:dim dim the [SL:room hall ] ]`, `dim the [room : hall]`
//! and `dim the [hall](room)`. The values are the words of the innermost brackets.

use rustc_hash::FxHashSet;

use super::{Part, Quoting};
use crate::data::token::words;

/// Whether the texts are their sentences with some words marked.
pub(super) fn mark_sentences(pairs: &[[&str; 2]]) -> bool {
    let (mut marked, mut said) = (0, 0);
    for [sentence, text] in pairs.iter().filter(|[_, text]| text.contains('[')) {
        let parts = parts(text).unwrap_or_default();
        let values = Vec::from_iter(super::placed_values(&parts).flat_map(|it| words(&it.1.text)));
        let sentence = FxHashSet::from_iter(words(sentence));
        marked += usize::from(!values.is_empty());
        said +=
            usize::from(!values.is_empty() && values.iter().all(|word| sentence.contains(word)));
    }
    // Many utterances have no slot. A call may have a list, but is no sentence.
    let calls = pairs
        .iter()
        .filter(|[_, text]| super::calls::is_call(text) && !text.contains("]("))
        .count();
    marked > 0 && 5 * marked >= pairs.len() && 5 * said >= 4 * marked && 2 * calls < pairs.len()
}

pub(super) fn parts(text: &str) -> Option<Vec<Part<'_>>> {
    let (mut parts, mut depth, mut innermost) = (Vec::new(), 0usize, None);
    for (at, sign) in text.match_indices(['[', ']']) {
        if sign == "[" {
            (depth, innermost) = (depth + 1, Some(at));
            continue;
        }
        depth = depth.checked_sub(1)?;
        // A bracket around everything gives the intent, and marks no value.
        let Some(open) = innermost
            .take()
            .filter(|&open| open > 0 || at + 1 < text.len() || text.contains(" : "))
        else {
            continue;
        };
        let (inside, after) = (text[open + 1..at].trim(), &text[at + 1..]);
        let (label, value) = match after.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            Some((label, _)) => (label, inside),
            None if after.starts_with('{') => return None,
            None => labelled(inside).unwrap_or_default(),
        };
        let value = value.trim();
        if !value.is_empty() {
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            let value = Part::value(text, start..start + value.len(), Quoting::Bracketed);
            parts.extend(Part::placed(label.trim(), value));
        }
    }
    (depth == 0).then_some(parts)
}

/// The label and the value. In `SL:time 10 : 30`, the label has ended before the colon.
fn labelled(inside: &str) -> Option<(&str, &str)> {
    let (first, rest) = inside.split_once(char::is_whitespace)?;
    let spaced = inside.split_once(" : ").filter(|_| !first.contains(':'));
    first.starts_with(char::is_alphabetic).then_some(spaced.unwrap_or((first, rest)))
}
