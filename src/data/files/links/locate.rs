//! Finding another program's tokens in an example's text.
//!
//! The tokens may end early, where GIZA++ cuts a text.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::data::{Split, is_unspaced};

/// GIZA++ cuts sentences off after about this many tokens.
const CUT_OFF: usize = 100;
/// It also cuts a side that is over this many times as long as the other, to the length of that.
const MOST_FERTILITY: usize = 9;

/// The bytes of tokens that spell the text in order, though they may leave out its punctuation.
/// The other side of the pair has `opposite` tokens. The error says what does not fit.
pub(super) fn in_order(
    tokens: &[&str],
    text: &str,
    opposite: usize,
) -> Result<Vec<Range<usize>>, String> {
    let (mut spans, mut end) = (Vec::with_capacity(tokens.len()), 0);
    let next_word = |from: usize| text[from..].find(char::is_alphanumeric).map(|at| from + at);
    for token in tokens {
        // Another program may have composed the accents, or taken them apart.
        let others =
            (!token.is_ascii()).then(|| [token.nfc().collect(), token.nfd().collect::<String>()]);
        let forms = || others.iter().flatten().map(String::as_str).chain([*token]);
        let mut starts = text[end..].char_indices().filter(|(_, c)| !c.is_whitespace());
        let span = loop {
            let unmatched = || format!("does not have `{token}` as token {}", spans.len() + 1);
            let (at, first) = starts.next().ok_or_else(unmatched)?;
            if let Some(length) =
                forms().find_map(|form| spelled_length(form, &text[end + at..], true))
            {
                break end + at..end + at + length;
            } else if first.is_alphanumeric() {
                return Err(unmatched());
            }
        };
        end = span.end;
        spans.push(span);
    }
    let is_shortened = || {
        tokens.len() == opposite
            && crate::data::tokens(text, Split::Unspaced).count() > MOST_FERTILITY * opposite
    };
    match next_word(end).filter(|_| tokens.len() < CUT_OFF && !is_shortened()) {
        Some(at) => Err(format!("goes on with `{}`", head(&text[at..]))),
        None => Ok(spans),
    }
}

/// The bytes of tokens in any order. A token is never part of a word, or of a longer one of the
/// tokens. Its k-th use is its k-th occurrence, or its last if there are no more.
pub(super) fn in_any_order(tokens: &[&str], text: &str) -> Vec<Option<Range<usize>>> {
    let mut occurrences: FxHashMap<&str, Vec<Range<usize>>> = FxHashMap::default();
    let mut by_head: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for &token in tokens {
        if occurrences.insert(token, Vec::new()).is_none() {
            by_head.entry(head(token)).or_default().push(token);
        }
    }
    by_head.values_mut().for_each(|rivals| rivals.sort_by_key(|token| Reverse(token.len())));
    let mut at = 0;
    while at < text.len() {
        let (rest, start) = (&text[at..], at);
        let whole = |token: &str| {
            let (spelled, after) = rest.split_at(spelled_length(token, rest, false)?);
            (!(spelled.ends_with(is_letter) && after.starts_with(is_letter)))
                .then_some(spelled.len())
        };
        let mut rivals = by_head.get(head(rest)).into_iter().flatten();
        let found = rivals.find_map(|token| Some((*token, whole(token)?)));
        at += found.map_or(head(rest).len(), |(_, length)| length);
        if let Some((token, _)) = found {
            occurrences.entry(token).or_default().push(start..at);
        }
    }
    occurrences.values_mut().for_each(|spans| spans.reverse());
    let next = |token: &&str| {
        let spans = occurrences.get_mut(*token)?;
        if spans.len() > 1 { spans.pop() } else { spans.first().cloned() }
    };
    tokens.iter().map(next).collect()
}

/// How many bytes at the start of the text spell the token. Spaces do not count, and `~` may be one.
fn spelled_length(token: &str, text: &str, ignore_case: bool) -> Option<usize> {
    let mut rest = text;
    for wanted in token.chars().filter(|c| !c.is_whitespace()) {
        let mut letters = rest.trim_start().chars();
        let is_wanted =
            |c: char| c == wanted || (ignore_case && c.to_lowercase().eq(wanted.to_lowercase()));
        if letters.next().is_some_and(is_wanted) {
            rest = letters.as_str();
        } else if wanted != '~' || !rest.starts_with(char::is_whitespace) {
            return None;
        }
    }
    Some(text.len() - rest.len()).filter(|&length| length > 0)
}

/// The first word, or else the first character.
fn head(text: &str) -> &str {
    let word = text.find(|c| !is_letter(c)).unwrap_or(text.len());
    &text[..word.max(text.chars().next().map_or(0, char::len_utf8))]
}

/// Whether it runs on with its neighbours. Scripts without spaces may break anywhere.
fn is_letter(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && !is_unspaced(c))
}
