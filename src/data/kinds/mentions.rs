//! Finding a row's words in another text, however that spells them.

use std::ops::Range;

use crate::data::files::folded;
use crate::data::{Case, Casing, Edit, Replacement, Split, Token, composed, tokens};

pub(super) fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok()
}

pub(crate) fn holds(text: &str, word: &str) -> bool {
    !occurrences(&Vec::from_iter(tokens(text, Split::Unspaced)), word).is_empty()
}

/// Where the word stands among the tokens: in any case unless it is very short, or joined by `_`.
pub(super) fn occurrences(cut: &[Token<'_>], word: &str) -> Vec<Range<usize>> {
    // Most texts lack the word, which its first letter often shows.
    if let Some(first) = word.bytes().next().filter(u8::is_ascii_alphanumeric) {
        let may_be = |byte: u8| !byte.is_ascii() || byte.eq_ignore_ascii_case(&first);
        if word.is_ascii() && !cut.iter().filter_map(|it| it.text.bytes().next()).any(may_be) {
            return Vec::new();
        }
    }
    // `IN` and `A` are codes, and `in` and `a` are not.
    let is_short = word.chars().nth(2).is_none();
    let is_same = |a: &str, b: &str| {
        a == b
            || !is_short
                && if a.is_ascii() && b.is_ascii() {
                    a.eq_ignore_ascii_case(b)
                } else {
                    composed(a).to_lowercase() == composed(b).to_lowercase()
                }
    };
    let (parts, joined) = (Vec::from_iter(tokens(word, Split::Unspaced)), word.replace(' ', "_"));
    let place = |at: usize| {
        let run = cut
            .get(at..at + parts.len())
            .filter(|run| run.iter().zip(&parts).all(|(a, b)| is_same(a.text, b.text)));
        let last =
            run.and_then(<[_]>::last).or(is_same(cut[at].text, &joined).then_some(&cut[at]))?;
        Some(cut[at].start..last.end())
    };
    (0..cut.len()).filter_map(place).collect()
}

/// The words of a row that are replaced, as they apply to its other columns.
pub(super) struct Renaming<'a>(Vec<Replacement<'a>>);

impl<'a> Renaming<'a> {
    /// A swap goes both ways, so where a column already has the new word, that becomes the old one.
    pub(super) fn of(replacements: impl Iterator<Item = Replacement<'a>>) -> Self {
        let mut all = Vec::from_iter(replacements);
        all.sort_by_key(|it| (it.old, it.new, it.word_type));
        all.dedup();
        let is_open = |it: &&Replacement<'_>| {
            !is_number(it.new) && all.iter().all(|other| other.old != it.new && other.new != it.old)
        };
        let back = Vec::from_iter(all.iter().filter(is_open).map(|it| Replacement {
            old: it.new,
            new: it.old,
            ..*it
        }));
        all.extend(back);
        Self(all)
    }

    pub(super) fn of_number(&self, number: f64) -> Option<&'a str> {
        self.0.iter().find(|it| is_number(it.old) && it.old.parse() == Ok(number)).map(|it| it.new)
    }

    /// The edits that rename all in `text`. `None` if it has one of the words in a form that cannot be
    /// followed. In `code`, a meaning goes before a word that is spelt alike.
    pub(super) fn edits(&self, text: &str, is_code: bool) -> Option<Vec<Edit<'static>>> {
        let cut = Vec::from_iter(tokens(text, Split::Unspaced));
        let mut found =
            Vec::from_iter(self.0.iter().flat_map(|word| {
                occurrences(&cut, word.old).into_iter().map(move |at| (at, word))
            }));
        found.sort_by_key(|(at, word)| {
            let is_quoted = text[..at.start].ends_with(['\'', '"', '%']);
            (
                at.start,
                std::cmp::Reverse(at.end),
                text[at.clone()] != *word.old,
                word.word_type.is_some() == (is_code || is_quoted),
            )
        });
        let (mut edits, mut rest, mut read) = (Vec::new(), String::new(), 0);
        for (at, word) in found {
            if at.start >= read {
                let new = spelled_like(&text[at.clone()], word);
                let quote = text[..at.start]
                    .trim_end_matches('%')
                    .chars()
                    .next_back()
                    .filter(|it| "'\"".contains(*it));
                quote.is_none_or(|quote| !new.contains([quote, '\\'])).then_some(())?;
                rest.extend([&text[std::mem::replace(&mut read, at.end)..at.start], " \0 "]);
                edits.push(Edit::new(at, new));
            }
        }
        (!self.has_variant_in(&(rest + &text[read..]))).then_some(edits)
    }

    /// Whether a word is there in another form: `Northby's`, `northby-town`, `Northbys`, `NewYork`,
    /// or `joke` for `jokes`.
    fn has_variant_in(&self, text: &str) -> bool {
        // Shorter ones start and end many other words.
        const SHORTEST: usize = 4;
        // The most that inflection adds, as `ing` does.
        const ENDING: usize = 3;
        let mut long = self
            .0
            .iter()
            .map(|it| folded(it.old))
            .filter(|it| it.len() >= SHORTEST && !is_number(it))
            .peekable();
        if long.peek().is_none() {
            return false;
        }
        let (mut all, mut starts) = (String::new(), Vec::new());
        for word in
            text.split(|c: char| !c.is_alphanumeric() && c != '\0').filter(|it| !it.is_empty())
        {
            starts.push(all.len());
            all.push_str(&if word == "\0" { word.to_owned() } else { folded(word) });
        }
        let ends = || starts.iter().copied().skip(1).chain([all.len()]);
        let is_stem = |word: &str, stem: &str| {
            stem.len() >= SHORTEST
                && word.strip_prefix(stem).is_some_and(|ending| ending.len() <= ENDING)
        };
        long.any(|word| {
            starts.iter().zip(ends()).any(|(&start, end)| {
                all[start..].starts_with(&word) || is_stem(&word, &all[start..end])
            })
        })
    }
}

/// The new word, with the case and the joints that the old one has here.
fn spelled_like(seen: &str, word: &Replacement<'_>) -> String {
    let casing = Casing::detect([seen, word.new].into_iter());
    let new = match seen {
        _ if seen.replace('_', " ") == word.old.replace('_', " ") => word.new.to_owned(),
        _ if !seen.contains(char::is_uppercase) => word.new.to_lowercase(),
        _ if !seen.contains(char::is_lowercase) => casing.write(Case::Upper, word.new).into(),
        _ => casing.write(Case::Capitalised, word.new).into(),
    };
    if seen.contains('_') && word.old.contains(' ') { new.replace(' ', "_") } else { new }
}
