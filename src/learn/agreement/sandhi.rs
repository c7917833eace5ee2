//! Short words that have another form before a vowel: `a` and `an`, `de` and `d'`.
//!
//! Only the next word decides the form, so it is the one agreement that can safely be repaired.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::contexts::APOSTROPHES;
use crate::data::{Case, Casing, Edit, Replacement, Split, fold, tokens};
use crate::learn::thresholds::swaps::{
    LONGEST_CLITIC, REGULAR, SHARED_BY_FORMS, WORDS_WITHOUT_A_VOWEL,
};

/// What the texts at one position show.
#[derive(Debug, Default)]
pub(super) struct Sandhi {
    /// For each short token, the words that follow it. All are case-folded.
    followers: BTreeMap<String, FxHashSet<Box<str>>>,
    forms: FxHashMap<String, Form>,
    /// Whether a word takes the form for vowels, unless it takes both. The same for a first letter.
    words: FxHashMap<Box<str>, Option<bool>>,
    letters: FxHashMap<char, Option<bool>>,
}

#[derive(Debug, Default)]
struct Form {
    is_for_vowels: bool,
    others: Vec<String>,
}

impl Sandhi {
    pub(super) fn observe<'a>(&mut self, token: &str, followers: impl Iterator<Item = &'a str>) {
        if token.chars().nth(LONGEST_CLITIC).is_none() && token.starts_with(char::is_alphabetic) {
            let seen = self.followers.entry(fold(token).into_owned()).or_default();
            for follower in followers.map(|it| fold(first_word(it))) {
                if !seen.contains(&*follower) {
                    seen.insert(follower.into());
                }
            }
        }
    }

    /// Finds the forms, once all is observed.
    pub(super) fn conclude(&mut self) {
        let vowels = |token: &str| {
            self.followers[token].iter().filter(|it| it.starts_with(is_vowel)).count()
        };
        let is_regular = |token: &str, is_for_vowels: bool| {
            let (vowels, all) = (vowels(token), self.followers[token].len());
            let silent = self.followers[token]
                .iter()
                .filter(|it| it.starts_with(is_doubtful) && !it.starts_with(is_vowel));
            let all = all - silent.count();
            all > 0 && REGULAR.reached(if is_for_vowels { vowels } else { all - vowels }, all)
        };
        let elides =
            self.followers.keys().any(|it| it.ends_with(APOSTROPHES) && is_regular(it, true));
        for (token, followers) in &self.followers {
            let stem = token.strip_suffix(APOSTROPHES);
            if token.ends_with(is_vowel) {
                if (elides || followers.len() >= WORDS_WITHOUT_A_VOWEL)
                    && vowels(token) == 0
                    && token.chars().count() <= 2
                {
                    self.forms.entry(token.clone()).or_default();
                }
                continue;
            }
            if !is_regular(token, true) {
                continue;
            }
            // The plain form has a vowel in place of the apostrophe, or lacks the last consonant.
            let start = stem
                .unwrap_or_else(|| &token[..token.char_indices().next_back().map_or(0, |it| it.0)]);
            let alike = self
                .followers
                .range(start.to_owned()..)
                .map(|it| it.0)
                .take_while(|it| it.starts_with(start));
            let is_plain = |other: &&String| {
                other[start.len()..].chars().count() == usize::from(stem.is_some())
                    && other.ends_with(is_vowel)
                    && is_regular(other, false)
                    && !self.precede_the_same(token, other)
            };
            let plain = Vec::from_iter(
                alike.take(if stem.is_some() { usize::MAX } else { 1 }).filter(is_plain).cloned(),
            );
            for other in &plain {
                self.forms.entry(other.clone()).or_default().others.push(token.clone());
            }
            if stem.is_some() || !plain.is_empty() {
                self.forms.insert(token.clone(), Form { is_for_vowels: true, others: plain });
            }
        }
        for (token, form) in &self.forms {
            let takes = Some(form.is_for_vowels);
            let agree = |known: &mut Option<bool>| *known = known.filter(|_| *known == takes);
            for word in &self.followers[token] {
                self.words.entry(word.clone()).and_modify(agree).or_insert(takes);
                let letter = word.nfd().next().unwrap_or_default();
                self.letters.entry(letter).and_modify(agree).or_insert(takes);
            }
        }
    }

    /// Whether one token is the other's form for vowels.
    pub(super) fn relates(&self, a: &str, b: &str) -> bool {
        self.forms.get(a).is_some_and(|form| form.others.iter().any(|it| it == b))
    }

    pub(super) fn precede_the_same(&self, a: &str, b: &str) -> bool {
        let Some((a, b)) = self.followers.get(a).zip(self.followers.get(b)) else { return false };
        SHARED_BY_FORMS.exceeded(a.intersection(b).count(), a.len().min(b.len()))
    }

    /// Whether `next` takes the form for vowels, if that can be told.
    fn takes_vowel_form(&self, next: &str) -> Option<bool> {
        let (word, letter) = (fold(next), fold(next).nfd().next()?);
        if let Some(&known) = self.words.get(&*word) {
            return known;
        }
        // A number or an abbreviation is not said as it is spelled.
        let is_spelled_out = letter.is_numeric() || !next.contains(char::is_lowercase);
        match self.letters.get(&letter) {
            _ if is_spelled_out => None,
            Some(&known) if is_doubtful(letter) => known,
            None if is_doubtful(letter) => None,
            _ => Some(is_vowel(letter)),
        }
    }

    fn suits(&self, token: &str, next: &str) -> bool {
        let is_seen = || self.followers.get(token).is_some_and(|it| it.contains(&*fold(next)));
        match self.forms.get(token) {
            // What is joined to a word for no reason of sound is a part of it, as in `O'Neil`.
            None => !token.ends_with(APOSTROPHES) || is_seen(),
            Some(form) if form.others.is_empty() && !form.is_for_vowels => {
                !fold(next).starts_with(is_vowel)
            }
            Some(form) => self.takes_vowel_form(next) == Some(form.is_for_vowels) || is_seen(),
        }
    }

    /// Whether the word that ends `before` may stand before the one that starts `after`.
    pub(super) fn allows(&self, before: &str, after: &str) -> bool {
        last_word(before).is_none_or(|(_, token)| self.suits(&fold(token), first_word(after)))
    }

    pub(super) fn is_form(&self, word: &str) -> bool {
        word.len() <= 2 * LONGEST_CLITIC && self.forms.contains_key(&*fold(word))
    }

    /// `before` without its last word, if that has another form.
    pub(super) fn without_form<'t>(&self, before: &'t str) -> &'t str {
        let has_other = |word| self.forms.get(&*fold(word)).is_some_and(|it| !it.others.is_empty());
        last_word(before).filter(|it| has_other(it.1)).map_or(before, |(start, _)| &before[..start])
    }

    /// The edit that gives the word that ends `before` the form that `after` needs, if the data shows it.
    pub(super) fn repair<'a>(&'a self, before: &str, after: &str) -> Option<Edit<'a>> {
        let ((start, written), next) = (last_word(before)?, first_word(after));
        let (old, form) = self.forms.get_key_value(&*fold(written))?;
        // An elided form hides which of several it stands for.
        let is_shown = |other: &&String| match old.ends_with(APOSTROPHES) {
            true => self.followers[*other].contains(&*fold(next)),
            false => self.suits(other, next),
        };
        let &[new] = &Vec::from_iter(form.others.iter().filter(is_shown))[..] else { return None };
        let case =
            if written.starts_with(char::is_uppercase) { Case::Capitalised } else { Case::Listed };
        let space = if new.ends_with(APOSTROPHES) { "" } else { " " };
        let edit =
            Edit::new(start..before.len(), [&Casing::Common.write(case, new), space].concat());
        Some(Edit { word: Some(Replacement { old, new, word_type: None }), ..edit })
    }
}

/// The word that ends a text with a space or an apostrophe after it, and where it starts.
fn last_word(text: &str) -> Option<(usize, &str)> {
    let word = text.strip_suffix(' ').or_else(|| text.ends_with(APOSTROPHES).then_some(text))?;
    let stem = if word.len() == text.len() { word.strip_suffix(APOSTROPHES)? } else { word };
    let start = stem.trim_end_matches(char::is_alphanumeric).len();
    (start < stem.len()).then(|| (start, &word[start..]))
}

fn first_word(text: &str) -> &str {
    tokens(text, Split::Words).next().map_or("", |token| token.text)
}

/// Of the Latin, Greek and Cyrillic alphabets, in lower case.
pub(super) fn is_vowel(letter: char) -> bool {
    let plain = if letter.is_ascii() { Some(letter) } else { letter.nfd().next() };
    plain.is_some_and(|it| "aeiouıæœøαεηιουωаеиоуыэюяі".contains(it))
}

/// These letters are said as a vowel in some words, and as a consonant in others.
fn is_doubtful(letter: char) -> bool {
    matches!(letter, 'h' | 'u' | 'y')
}
