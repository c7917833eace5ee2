//! Short tokens that may be pronouns or particles, although no like frame shows a rival in their place.

use rustc_hash::FxHashMap;

use super::alternations::{is_short, start_alike};
use super::sandhi::Sandhi;
use super::sentences::{APOSTROPHES, Families, Sample, Sentence};
use super::slots::{Form, Usage};
use crate::data::starts_sentence;
use crate::learn::thresholds::swaps::{
    CONFIRMING_ROWS, EXPECTED_IN_BOTH, FORMS_OF_ONE_WORD, FUNCTION_WORD, MOST_FORMS, NEAR_ITS_WORD,
    RARE_FORM, WINDOW, WORDS_TO_KEEP_TO_ONE,
};
use crate::lexicon::Symbol;

/// Where a token may agree with a word. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Next,
    After,
    Anywhere,
}

/// What the frames have shown of one family.
pub(super) struct FamilyEvidence<'a> {
    pub(super) family: usize,
    pub(super) usage: &'a Usage<'a>,
    /// The tokens that are near its words.
    pub(super) forms: &'a [Form<'a>],
    /// Whether its words take unlike suffixes.
    pub(super) has_suffixes: bool,
    /// If its words have classes, whether each form may be that of one.
    pub(super) of_one_class: Option<Vec<bool>>,
}

/// Where a token may agree, and the words that it was seen near, in order.
type Candidate = (Reach, Vec<Symbol>);

/// For each family, the tokens that may agree with its words.
#[derive(Debug, Default)]
pub(super) struct Pronouns(FxHashMap<usize, FxHashMap<Box<str>, Candidate>>);

/// Data with only men's names never shows that `himself` depends on the name, so English is listed.
/// Other pronouns may refer to someone else.
pub(super) fn is_reflexive(token: &str) -> bool {
    ["himself", "herself"].contains(&token)
}

impl Pronouns {
    pub(super) fn learn(
        &mut self,
        (sample, families): (&Sample<'_>, &Families),
        sandhi: &Sandhi,
        FamilyEvidence { family, usage, forms, has_suffixes, of_one_class }: FamilyEvidence<'_>,
    ) {
        let mostly_start = |test| mostly_start_with(sample, usage, test);
        // Nothing refers back to a number by its class.
        if mostly_start(char::is_numeric) {
            return;
        }
        let is_candidate = |form: &Form<'_>, letters| {
            is_short(form.token, letters)
                && NEAR_ITS_WORD.reached(form.frames, form.frames_anywhere)
                && !sandhi.is_form(form.token)
        };
        let short = Vec::from_iter(forms.iter().filter(|it| is_candidate(it, FUNCTION_WORD - 1)));
        let mut candidates = FxHashMap::default();
        let mut add_candidate = |form: &Form<'_>, reach| {
            candidates.insert(form.token.into(), (reach, form.words.clone()));
        };
        // The reach grows from here on.
        for form in short.iter().filter(|it| has_suffixes && it.words.len() < CONFIRMING_ROWS) {
            add_candidate(form, Reach::Next);
        }
        let lone = Vec::from_iter(short.iter().copied().filter(|it| it.words.len() == 1));
        if usage.of_word.len() >= WORDS_TO_KEEP_TO_ONE
            && mostly_start(char::is_uppercase)
            && are_rare((sample, families), family, &lone)
        {
            lone.iter().for_each(|form| add_candidate(form, Reach::After));
        }
        let mut common = short;
        common.sort_by_key(|form| std::cmp::Reverse(form.uses));
        common.truncate(MOST_FORMS);
        for form in common.iter().filter(|form| common.iter().any(|it| is_rival(usage, form, it))) {
            add_candidate(form, Reach::Anywhere);
        }
        for (form, &is_of_one) in forms.iter().zip(of_one_class.iter().flatten()) {
            if is_of_one && is_candidate(form, FUNCTION_WORD) {
                add_candidate(form, Reach::Anywhere);
            }
        }
        forms
            .iter()
            .filter(|it| is_reflexive(it.token))
            .for_each(|it| add_candidate(it, Reach::Anywhere));
        self.0.extend((!candidates.is_empty()).then_some((family, candidates)));
    }

    pub(super) fn constrain(&self, family: usize) -> bool {
        self.0.contains_key(&family)
    }

    /// Whether `other` was seen with each candidate near this item that `counts`.
    pub(super) fn allow(
        &self,
        family: usize,
        (sentence, at): (&Sentence<'_>, usize),
        other: Symbol,
        counts: fn(&str) -> bool,
    ) -> bool {
        let Some(candidates) = self.0.get(&family) else { return true };
        around(sentence, at).filter(|it| counts(it.1)).all(|(place, token)| {
            let known = candidates.get(token).filter(|(reach, _)| place <= *reach);
            known.is_none_or(|(_, words)| words.binary_search(&other).is_ok())
        })
    }
}

/// The free-standing words near an item. One in an article's place is left out, and so is one that
/// follows the item's suffix, which it goes with instead.
fn around<'a>(sentence: &'a Sentence<'_>, at: usize) -> impl Iterator<Item = (Reach, &'a str)> {
    let Sentence { text, items, .. } = sentence;
    let window = at.saturating_sub(WINDOW)..items.len().min(at + WINDOW + 1);
    let has_suffix = text[items[at].end()..].starts_with(APOSTROPHES);
    window.filter_map(move |near| {
        let item = &items[near];
        let is_free = item.is_word
            && item.hole.is_none()
            && near + 1 != at
            && !(has_suffix && near == at + 3 && items[at + 1].end() == items[at + 2].start)
            && (item.start == 0 || text[..item.start].ends_with([' ', '-']))
            && (item.lower == item.text || starts_sentence(text, item.start));
        let place = match near.checked_sub(at) {
            Some(1) => Reach::Next,
            Some(_) => Reach::After,
            None => Reach::Anywhere,
        };
        is_free.then_some((place, &*item.lower))
    })
}

fn mostly_start_with(
    Sample { frames, text, .. }: &Sample<'_>,
    usage: &Usage<'_>,
    test: fn(char) -> bool,
) -> bool {
    let starts = |word: &&Symbol| frames.spelling(**word, text.0).starts_with(test);
    2 * usage.of_word.keys().filter(starts).count() > usage.of_word.len()
}

/// Whether most uses of a family's words have none of these sorted forms after them. In a small table most do.
fn are_rare(
    (Sample { frames, sentences, .. }, families): (&Sample<'_>, &Families),
    family: usize,
    forms: &[&Form<'_>],
) -> bool {
    let (mut with, mut all) = (0, 0);
    for (number, sentence) in sentences.iter().filter(|_| !forms.is_empty()) {
        for (at, variable, _) in
            sentence.holes().filter(|it| families.of(frames.words, it.2) == family)
        {
            let uses = frames.fillers(*number)[variable].len();
            let has_one = around(sentence, at).any(|(place, token)| {
                place <= Reach::After && forms.binary_search_by_key(&token, |it| it.token).is_ok()
            });
            (with, all) = (with + if has_one { uses } else { 0 }, all + uses);
        }
    }
    2 * with < all
}

/// `his` and `her`, or `he` and `she`, if no word has both. Of many words that are seen once, none would.
fn is_rival(usage: &Usage<'_>, form: &Form<'_>, other: &Form<'_>) -> bool {
    let (a, b) = (form.token, other.token);
    let shared_end = a.chars().rev().zip(b.chars().rev()).take_while(|(a, b)| a == b).count();
    let is_sure = || {
        usage.expected_in_both(form, other).min(usage.expected_in_both(other, form))
            >= EXPECTED_IN_BOTH
    };
    let is_spelled_alike = start_alike(a, b) || shared_end >= 2;
    // Words that keep to one sentence each are apart for that reason.
    let is_spread = !usage.has_several_types && form.frames.min(other.frames) >= CONFIRMING_ROWS;
    (is_spelled_alike || is_spread)
        && RARE_FORM.reached(other.words.len(), form.words.len())
        && usage.are_apart(a, b)
        && (is_spelled_alike && form.words.len() + other.words.len() <= FORMS_OF_ONE_WORD
            || is_sure())
}
