//! Tokens that fill one slot for different words, as `el` and `la` do, and tokens that belong to one word.
//!
//! In a small sample most tokens are seen with different words. So two are taken for forms of one
//! thing only if their spelling or their place suggests it too.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use unicode_normalization::char::is_combining_mark;

use super::contexts::Place;
use super::sandhi::{Sandhi, is_vowel};
use super::slots::{FilledSlot, Form, Usage};
use crate::learn::thresholds::lexicon::SURPRISE;
use crate::learn::thresholds::swaps::{
    BEFORE_A_WORD, EXPECTED_IN_BOTH, FORMS_OF_AN_ARTICLE, FORMS_OF_ONE_WORD, FUNCTION_WORD,
    MOST_FORMS, NEIGHBOUR_SURPRISE, SHARED_BY_FORMS, STEM, WORDS_TO_KEEP_TO_ONE,
};

/// Two forms, by their numbers, that alternate, and whether that is too clear for chance.
pub(super) type Alternation = (usize, usize, bool);

/// The alternations among the forms of one slot, which are sorted by token.
pub(super) fn find(
    forms: &[Form<'_>],
    place: Place,
    usage: &Usage<'_>,
    sandhi: &Sandhi,
) -> Vec<Alternation> {
    // In a given frame, a long word may be a pronoun too.
    let is_given = place == Place::InFrame && forms.len() <= FORMS_OF_ONE_WORD;
    let longest = if is_given { usize::MAX } else { FUNCTION_WORD };
    let mut short =
        Vec::from_iter((0..forms.len()).filter(|&at| is_short(forms[at].token, longest)));
    short.sort_by_key(|&at| std::cmp::Reverse(forms[at].uses));
    short.truncate(MOST_FORMS);
    let of_short = (0..short.len()).flat_map(|nth| short[..nth].iter().map(move |&it| (it, nth)));
    let mut pairs = Vec::from_iter(of_short.map(|(a, nth)| (a.min(short[nth]), a.max(short[nth]))));
    for (a, form) in forms.iter().enumerate() {
        let later = (a + 1..forms.len()).take(MOST_FORMS);
        let alike = later.take_while(|&b| shared_start(form.token, forms[b].token) >= STEM);
        pairs.extend(
            alike.filter(|&b| differ_in_ending(form.token, forms[b].token)).map(|b| (a, b)),
        );
    }
    pairs.sort_unstable();
    pairs.dedup();
    let judge = |(a, b): (usize, usize)| {
        let (first, second) = (&forms[a], &forms[b]);
        let (few, many) =
            if first.words.len() < second.words.len() { (first, second) } else { (second, first) };
        let in_both = few.words.iter().filter(|it| many.words.binary_search(it).is_ok()).count();
        if SHARED_BY_FORMS.exceeded(in_both, few.words.len())
            || sandhi.relates(few.token, many.token)
        {
            return None;
        }
        let expected = usage.expected_in_both(few, many).min(usage.expected_in_both(many, few));
        let is_sure =
            expected >= EXPECTED_IN_BOTH && !SHARED_BY_FORMS.exceeded(in_both, expected as usize);
        // Words may keep to some sentences for any reason, so only tokens with like neighbours count.
        let stands_alone = !usage.has_several_types
            && matches!(place, Place::Between | Place::InFrame)
            && usage.are_apart(few.token, many.token);
        let is_suggested = || is_suggested([few, many], forms.len(), place, usage, sandhi);
        (is_sure && stands_alone || (is_sure || in_both == 0) && is_suggested())
            .then_some((a, b, is_sure))
    };
    pairs.into_iter().filter_map(judge).collect()
}

/// Whether spelling or place suggests that two tokens are forms of one. `of_all` is the number
/// of forms that the slot has.
fn is_suggested(
    forms: [&Form<'_>; 2],
    of_all: usize,
    place: Place,
    usage: &Usage<'_>,
    sandhi: &Sandhi,
) -> bool {
    let [a, b] = forms.map(|form| form.token);
    let is_article = is_short(a, FUNCTION_WORD - 1) && is_short(b, FUNCTION_WORD - 1);
    let words = || forms.iter().flat_map(|form| &form.words);
    let have_uses = |uses: usize| words().all(|word| usage.of_word[word] >= uses);
    // Two rows with nothing in common show nothing but their spelling.
    let is_sparse = words().count() == 2 && !have_uses(2);
    let are_narrow =
        usage.of_word.len() > 2 && forms.iter().all(|it| 2 * it.words.len() <= usage.of_word.len());
    let start_alike = start_alike(a, b);
    // An article comes before little else than the nouns.
    let is_bound = |form: &&Form<'_>| sandhi.words_after(form.token) <= 2 * form.words.len();
    match place {
        Place::Near | Place::Suffix | Place::InName => false,
        _ if have_one_stem(a, b) => true,
        Place::InFrame => {
            start_alike || !is_sparse && of_all <= FORMS_OF_ONE_WORD && usage.are_apart(a, b)
        }
        Place::Before => {
            let are_common = forms.iter().all(|form| form.words.len() > 1);
            // With more words, some frame would have both.
            let are_few = words().count() <= FORMS_OF_ONE_WORD;
            // A token that is mostly elsewhere is no article, whatever letter it shares with one.
            let is_placed = |it: &&Form<'_>| BEFORE_A_WORD.reached(it.frames, it.frames_anywhere);
            let are_alone = are_narrow && forms.iter().all(is_placed);
            let is_likely = are_few && are_alone && have_uses(3) && forms.iter().all(is_bound)
                || look_alike(a, b) && (are_common || are_alone && !is_sparse);
            // Two prepositions come before the same words somewhere. So do `le` and `la`, as pronouns.
            (start_alike || is_article && is_likely && usage.are_apart(a, b))
                && (start_alike && are_common || !sandhi.precede_the_same(a, b))
        }
        Place::BeforeAfterToken => start_alike,
        Place::Between => {
            start_alike || is_article && look_alike(a, b) && !is_sparse && usage.are_apart(a, b)
        }
        Place::After => differ_in_vowels(a, b) || is_short(a, 1) && is_short(b, 1) && !a.is_ascii(),
    }
}

/// The tokens that are seen to decline: each of several like forms mostly stands before a word of a
/// type. One type may be too small to show that, so all are taken together.
pub(super) fn articles<'a>(slots: &[FilledSlot<'a>]) -> FxHashSet<&'a str> {
    let mut uses = BTreeMap::<&str, (usize, usize)>::new();
    for form in slots.iter().filter(|it| it.slot.place == Place::Before).flat_map(|it| &it.forms) {
        let (before, all) = uses.entry(form.token).or_default();
        (*before, *all) = (*before + form.frames, form.frames_anywhere);
    }
    uses.retain(|_, &mut (before, all)| before > 1 && BEFORE_A_WORD.reached(before, all));
    let tokens = Vec::from_iter(uses.into_keys());
    let declines = |&at: &usize| {
        let near = &tokens[at.saturating_sub(MOST_FORMS)..tokens.len().min(at + MOST_FORMS)];
        let is_form = |it: &&&str| {
            it.len() == tokens[at].len() && start_alike(it, tokens[at])
                || have_one_stem(it, tokens[at])
        };
        near.iter().filter(|it| **it != tokens[at]).filter(is_form).count() + 1
            >= FORMS_OF_AN_ARTICLE
    };
    (0..tokens.len()).filter(declines).map(|at| tokens[at]).collect()
}

impl Usage<'_> {
    /// How many of `form`'s words would have shown `other` too, if they were free to.
    pub(super) fn expected_in_both(&self, form: &Form<'_>, other: &Form<'_>) -> f64 {
        let misses = 1.0 - (other.uses as f64 / self.all as f64).min(1.0);
        form.words.iter().map(|word| 1.0 - misses.powi(self.of_word[word] as i32 - 1)).sum()
    }

    /// Whether no word is seen near both tokens, wherever they stand.
    pub(super) fn are_apart(&self, a: &str, b: &str) -> bool {
        let Some((a, b)) = self.near.get(a).zip(self.near.get(b)) else { return true };
        let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
        !few.iter().any(|word| many.binary_search(word).is_ok())
    }

    /// Whether a token keeps to one word too well for chance, as `city` does to `new york`.
    pub(super) fn is_collocate(&self, form: &Form<'_>, place: Place) -> bool {
        let (&[word], WORDS_TO_KEEP_TO_ONE..) = (&form.words[..], self.of_word.len()) else {
            return false;
        };
        let surprise = (form.uses - 1) as f64 * (self.all as f64 / self.of_word[&word] as f64).ln();
        match place {
            Place::Before | Place::After if form.frames == form.frames_anywhere => {
                surprise >= NEIGHBOUR_SURPRISE
            }
            Place::Before | Place::After => form.uses > 2 && surprise >= 2.0 * NEIGHBOUR_SURPRISE,
            Place::Near => form.uses > 2 && surprise >= SURPRISE,
            _ => false,
        }
    }
}

pub(super) fn is_short(token: &str, letters: usize) -> bool {
    token.chars().nth(letters).is_none() && !token.contains(char::is_numeric)
}

pub(super) fn shared_start(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b && !a.is_numeric()).count()
}

/// `der` and `das`. But `in` and `is`, or `of` and `on`, share no stem.
pub(super) fn start_alike(a: &str, b: &str) -> bool {
    [a, b].iter().all(|it| is_short(it, FUNCTION_WORD - 1))
        && shared_start(a, b) > 0
        && if a.len() == b.len() { !a.starts_with(is_vowel) } else { look_alike(a, b) }
}

/// As [`differ_in_ending`], but stricter with short stems: `there` is no form of `the`.
fn have_one_stem(a: &str, b: &str) -> bool {
    let [m, n] = [a, b].map(|it| it.chars().count());
    differ_in_ending(a, b) && (shared_start(a, b) > STEM || m == n || m.max(n) == STEM + 1)
}

/// `abierto` and `abierta`, `mein` and `meinen`.
pub(super) fn differ_in_ending(a: &str, b: &str) -> bool {
    let stem = shared_start(a, b);
    a != b
        && stem >= STEM
        && [a, b].iter().all(|it| it.chars().count() <= stem + 2 && !it.contains(char::is_numeric))
}

/// `el` and `la`, `he` and `she`, `o` and `a`.
fn look_alike(a: &str, b: &str) -> bool {
    let [m, n] = [a, b].map(|it| it.chars().count());
    let shared = a.chars().filter(|&c| b.contains(c)).count().min(m.min(n));
    2 * shared >= m.max(n) || m.max(n) == 1
}

/// `mı` and `mu`.
fn differ_in_vowels(a: &str, b: &str) -> bool {
    let consonants = |it| str::chars(it).filter(|&c| !is_vowel(c) && !is_combining_mark(c));
    shared_start(a, b) > 0 && consonants(a).eq(consonants(b))
}
