//! Short words that have another form before a vowel: `a` and `an`, `de` and `d'`.
//!
//! Only the next word decides the form, so it is the one agreement that can safely be repaired.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::sentences::APOSTROPHES;
use crate::data::{Case, Casing, Edit, Replacement, Split, fold, tokens};
use crate::learn::thresholds::swaps::{
    FUNCTION_WORD, LONGEST_CLITIC, REGULAR, SHARED_BY_FORMS, WORDS_AFTER_A_FORM,
    WORDS_WITHOUT_A_VOWEL,
};

/// What the texts at one position show.
#[derive(Debug, Default)]
pub(super) struct Sandhi {
    /// For each short token, the words that follow it. All are case-folded.
    followers: BTreeMap<String, FxHashSet<Box<str>>>,
    /// The types whose words follow each.
    types: FxHashMap<String, FxHashSet<usize>>,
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
    /// The `followers` are one token, or words of one type.
    pub(super) fn observe<'a>(
        &mut self,
        token: &str,
        word_type: Option<usize>,
        followers: impl Iterator<Item = &'a str>,
    ) {
        if token.chars().nth(LONGEST_CLITIC).is_none() && token.starts_with(char::is_alphabetic) {
            let token = fold(token).into_owned();
            self.types.entry(token.clone()).or_default().extend(word_type);
            let seen = self.followers.entry(token).or_default();
            for follower in followers.map(|it| fold(first_word(it))) {
                if !seen.contains(&*follower) {
                    seen.insert(follower.into());
                }
            }
        }
    }

    /// How many of a token's followers start with a vowel, and how many surely start with a consonant.
    fn onsets(&self, token: &str) -> (usize, usize) {
        let firsts = || self.followers[token].iter().filter_map(|it| it.chars().next());
        let is_consonant =
            |&c: &char| c.is_alphabetic() && !is_vowel(c) && !is_vowel_or_consonant(c);
        (firsts().filter(|&c| is_vowel(c)).count(), firsts().filter(is_consonant).count())
    }

    fn is_regular(&self, token: &str, is_for_vowels: bool) -> bool {
        let (vowels, consonants) = self.onsets(token);
        let own = if is_for_vowels { vowels } else { consonants };
        own > 0 && REGULAR.reached(own, vowels + consonants)
    }

    /// The form for vowels that a token has. That has an apostrophe in place of its vowel, or
    /// a consonant after it if that is all that it is.
    fn other_form(&self, token: &str) -> Option<&String> {
        let stem = &token[..token.char_indices().next_back()?.0];
        let elided = APOSTROPHES
            .iter()
            .filter_map(|it| self.followers.get_key_value(&format!("{stem}{it}")));
        let longer = self
            .followers
            .range(token.to_owned()..)
            .take_while(|it| stem.is_empty() && it.0.starts_with(token));
        // `as` and `at` are spelled like `an`, but they do not take the place of `a`.
        let is_alike = |(other, followers): &(&String, &FxHashSet<Box<str>>)| {
            other.chars().count() == 2
                && !other.ends_with(is_vowel)
                && (followers.len() >= WORDS_AFTER_A_FORM
                    || !self.types[*other].is_disjoint(&self.types[token]))
        };
        let others = elided
            .chain(longer.filter(is_alike))
            .map(|it| it.0)
            .filter(|it| self.is_regular(it, true));
        others.max_by_key(|it| self.onsets(it).0 as isize - self.onsets(it).1 as isize)
    }

    /// Finds the forms, once all is observed.
    pub(super) fn conclude(&mut self) {
        let mut forms = FxHashMap::<String, Form>::default();
        let elided = self
            .followers
            .keys()
            .filter(|it| it.ends_with(APOSTROPHES) && self.is_regular(it, true));
        forms.extend(
            elided.map(|it| (it.clone(), Form { is_for_vowels: true, others: Vec::new() })),
        );
        let stems =
            Vec::from_iter(forms.keys().map(|it| it.trim_end_matches(APOSTROPHES).to_owned()));
        let elides = !stems.is_empty();
        for (token, followers) in self.followers.iter().filter(|it| !it.0.ends_with(APOSTROPHES)) {
            let (length, is_open) = (token.chars().count(), token.ends_with(is_vowel));
            // `il` and `del` are spelled like `l'` and `dell'`.
            let is_like =
                |stem: &String| stem.starts_with(token) || length == 2 && token.ends_with(stem);
            let avoids_vowels = followers.len() >= WORDS_WITHOUT_A_VOWEL && length < FUNCTION_WORD
                || length <= FUNCTION_WORD && stems.iter().any(is_like)
                || is_open && (length == 1 || length == 2 && elides);
            if let Some(other) =
                self.other_form(token).filter(|_| is_open && self.is_regular(token, false))
            {
                forms.insert(
                    token.clone(),
                    Form { is_for_vowels: false, others: vec![other.clone()] },
                );
                let for_vowels = forms.entry(other.clone()).or_default();
                for_vowels.is_for_vowels = true;
                for_vowels.others.push(token.clone());
            } else if avoids_vowels && self.onsets(token).0 == 0 {
                forms.entry(token.clone()).or_default();
            }
        }
        self.forms = forms;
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

    pub(super) fn words_after(&self, token: &str) -> usize {
        self.followers.get(token).map_or(0, FxHashSet::len)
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
            Some(&known) if is_vowel_or_consonant(letter) => known,
            None if is_vowel_or_consonant(letter) => None,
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
        if self.forms.is_empty() && before.ends_with(' ') {
            return true;
        }
        last_word(before).is_none_or(|(_, token)| self.suits(&fold(token), first_word(after)))
    }

    pub(super) fn is_form(&self, word: &str) -> bool {
        !self.forms.is_empty()
            && word.len() <= 2 * LONGEST_CLITIC
            && self.forms.contains_key(&*fold(word))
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
        let edit = Edit::new(start..before.len(), before_a_word(case, new));
        Some(Edit { word: Some(Replacement { old, new, word_type: None }), ..edit })
    }

    /// All that a repair may replace, and by what.
    pub(super) fn repairs(&self) -> impl Iterator<Item = [String; 2]> {
        const CASES: [[Case; 2]; 3] =
            [[Case::Listed; 2], [Case::Capitalised; 2], [Case::Upper, Case::Capitalised]];
        let pairs =
            self.forms.iter().flat_map(|(old, form)| form.others.iter().map(move |new| (old, new)));
        pairs.flat_map(|(old, new)| {
            CASES.map(|[from, to]| [before_a_word(from, old), before_a_word(to, new)])
        })
    }
}

fn before_a_word(case: Case, form: &str) -> String {
    [&*Casing::Common.write(case, form), if form.ends_with(APOSTROPHES) { "" } else { " " }]
        .concat()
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
fn is_vowel_or_consonant(letter: char) -> bool {
    matches!(letter, 'h' | 'u' | 'y')
}
