//! Words that have several forms, as `лампа` and `лампу` do, where another word chooses the form.
//!
//! A type of such words may mix cases or genders, since a form that serves two lets in both. So a
//! word is exchanged only with one that ends as it does, and that was seen beside the same words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::alternations::{differ_in_ending, shared_start};
use super::sandhi::is_vowel;
use super::sentences::{Item, Sample, Sentence, lowercase};
use crate::data::{fold, mix, mix_bytes};
use crate::learn::frames::Frames;
use crate::learn::thresholds::swaps::{
    CONCORD_REACH, FORMS_OF_ONE_WORD, INFLECTED_VALUES, MOST_FORMS, STEM,
};
use crate::lexicon::{Lexicon, Symbol, Words};

#[derive(Debug, Default)]
pub(super) struct Inflection {
    /// The types in whose places another form of one of their words is seen.
    types: FxHashSet<usize>,
    /// Each word's other forms.
    forms: FxHashMap<Symbol, Vec<Symbol>>,
    /// The other forms of the words of those types, by a hash of their spellings.
    tokens: FxHashMap<u64, Symbol>,
    /// Hashes of the words just before and after each word, by a hash of its spelling.
    neighbours: FxHashMap<u64, FxHashSet<u64>>,
    /// The words of those types that were seen near each word.
    partners: FxHashMap<Symbol, FxHashSet<Symbol>>,
}

fn hash(word: &str) -> u64 {
    mix_bytes(0, lowercase(word).as_bytes())
}

impl Inflection {
    pub(super) fn learn(sample: &Sample<'_>) -> Self {
        let (frames, forms) = (sample.frames, other_forms(sample.frames));
        let types = mixed_types(sample, &forms);
        let is_mixed =
            |word: &Symbol| frames.words.type_of(*word).is_some_and(|it| types.contains(&it));
        let of_mixed = forms.iter().filter(|(_, others)| others.iter().any(is_mixed));
        let tokens = of_mixed.map(|(&word, _)| (hash(frames.lexicon.text(word)), word)).collect();
        let mut this = Self { types, forms, tokens, ..Self::default() };
        for row in (0..frames.examples.len()).filter(|_| !this.types.is_empty()) {
            let sentence = Sentence::of(frames.examples.at(row), &frames.of_row(row), sample.text);
            let items = &sentence.items;
            for (at, item) in items.iter().enumerate().filter(|(_, it)| it.is_word) {
                this.neighbours.entry(hash(item.text)).or_default().extend(neighbours(items, at));
                if let Some((_, word)) = item.hole {
                    let near = Vec::from_iter(this.near(frames.words, items, at));
                    this.partners.entry(word).or_default().extend(near);
                }
            }
        }
        this
    }

    /// The inflected words near an item.
    pub(super) fn near(
        &self,
        words: &Words,
        items: &[Item<'_>],
        at: usize,
    ) -> impl Iterator<Item = Symbol> {
        let window =
            &items[at.saturating_sub(CONCORD_REACH)..items.len().min(at + CONCORD_REACH + 1)];
        window.iter().filter(move |it| it.hole != items[at].hole).filter_map(move |it| {
            match it.hole {
                Some((_, word)) => self.is_of(words.type_of(word)).then_some(word),
                None => self.tokens.get(&it.hash).copied(),
            }
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    pub(super) fn is_of(&self, word_type: Option<usize>) -> bool {
        word_type.is_some_and(|it| self.types.contains(&it))
    }

    /// Whether `other` has the form that `word` has at this item.
    pub(super) fn allows(
        &self,
        lexicon: &Lexicon,
        (items, at): (&[Item<'_>], usize),
        [word, other]: [Symbol; 2],
    ) -> bool {
        let is_seen_here = |word: &Symbol| {
            let seen = self.neighbours.get(&hash(lexicon.text(*word)));
            seen.is_some_and(|seen| neighbours(items, at).any(|it| seen.contains(&it)))
        };
        let has_better_form =
            self.forms.get(&other).is_some_and(|forms| forms.iter().any(is_seen_here));
        self.are_alike(lexicon, word, other) && (!has_better_form || is_seen_here(&other))
    }

    /// Whether `word` was seen with an inflected word like this one.
    pub(super) fn goes_with(&self, lexicon: &Lexicon, word: Symbol, inflected: Symbol) -> bool {
        let mut partners = self.partners.get(&word).into_iter().flatten();
        partners.any(|&it| it == inflected || self.are_alike(lexicon, it, inflected))
    }

    fn are_alike(&self, lexicon: &Lexicon, a: Symbol, b: Symbol) -> bool {
        let [first, second] = [a, b].map(|word| fold(lexicon.text(word)));
        // A word's ending is what its other forms lack, and at least its last letter.
        let ending = |word: Symbol, text: &str| {
            let stems = self.forms.get(&word).into_iter().flatten();
            let stem = stems.map(|&it| shared_start(text, &fold(lexicon.text(it)))).max();
            stem.map_or(1, |stem| text.chars().count() - stem)
        };
        let length = ending(a, &first).max(ending(b, &second));
        let is_bare = |word: Symbol, text: &str| {
            ending(word, text) == 0 || !self.forms.contains_key(&word) && !text.ends_with(is_vowel)
        };
        let end_alike =
            first.chars().rev().take(length.max(1)).eq(second.chars().rev().take(length.max(1)))
                || is_bare(a, &first)
                    && is_bare(b, &second)
                    && first.ends_with(is_vowel) == second.ends_with(is_vowel);
        let seen = [&first, &second].map(|text| self.neighbours.get(&hash(text)));
        end_alike && matches!(seen, [Some(mine), Some(theirs)] if !mine.is_disjoint(theirs))
    }
}

/// The words next to an item, each with its side.
fn neighbours(items: &[Item<'_>], at: usize) -> impl Iterator<Item = u64> {
    let beside = [at.wrapping_sub(1), at + 1].into_iter().zip(0u64..);
    beside.filter_map(|(near, side)| {
        Some(mix(hash(items.get(near).filter(|it| it.is_word)?.text), side))
    })
}

/// Whether two words share a stem that is at least half of each. Where a letter is a syllable, it may be short.
fn are_forms(a: &str, b: &str) -> bool {
    let (stem, [m, n]) = (shared_start(a, b), [a, b].map(|it| it.chars().count()));
    a != b
        && 2 * stem >= m.max(n)
        && (stem >= STEM || stem == m.min(n) && !a.is_ascii())
        && !a.contains(' ')
        && !b.contains(' ')
}

/// Forms of one word have one meaning and one stem.
fn other_forms(frames: &Frames<'_>) -> FxHashMap<Symbol, Vec<Symbol>> {
    let Frames { lexicon, words, .. } = frames;
    let mut by_meaning = FxHashMap::<&str, Vec<Symbol>>::default();
    for word in lexicon.symbols() {
        words
            .meanings(word)
            .iter()
            .for_each(|&it| by_meaning.entry(lexicon.text(it)).or_default().push(word));
    }
    let mut forms =
        FxHashMap::from_iter(words.types().iter().flat_map(|it| copied_forms(frames, it)));
    for synonyms in by_meaning.values().filter(|it| (2..=MOST_FORMS).contains(&it.len())) {
        for &word in synonyms {
            let is_form =
                |other: &Symbol| are_forms(&fold(lexicon.text(word)), &fold(lexicon.text(*other)));
            let others = Vec::from_iter(synonyms.iter().copied().filter(is_form));
            forms.extend((!others.is_empty()).then_some((word, others)));
        }
    }
    forms
}

/// A copied value means itself, so only its stem shows its other forms. Names share stems by chance,
/// and so many of a type's words must.
fn copied_forms(
    Frames { lexicon, words, .. }: &Frames<'_>,
    of_type: &[Symbol],
) -> Vec<(Symbol, Vec<Symbol>)> {
    let is_copied = |&&word: &&Symbol| {
        lexicon.settings().annotated
            || words.meanings(word).iter().any(|&it| lexicon.text(it) == lexicon.text(word))
    };
    let mut values =
        Vec::from_iter(of_type.iter().filter(is_copied).map(|&it| (lexicon.text(it), it)));
    values.sort_unstable();
    let with_forms = |(at, &(text, word)): (usize, &(&str, Symbol))| {
        let near =
            &values[at.saturating_sub(FORMS_OF_ONE_WORD)..values.len().min(at + FORMS_OF_ONE_WORD)];
        // Only a whole word with an ending is taken for a stem, since codes differ in their last letters too.
        let is_form = |other: &str| {
            differ_in_ending(text, other) && (text.starts_with(other) || other.starts_with(text))
        };
        let others = Vec::from_iter(near.iter().filter(|it| is_form(it.0)).map(|it| it.1));
        (!others.is_empty()).then_some((word, others))
    };
    let forms = Vec::from_iter(values.iter().enumerate().filter_map(with_forms));
    if INFLECTED_VALUES.reached(forms.len(), of_type.len()) { forms } else { Vec::new() }
}

/// The types that are seen between the same two tokens as another form of one of their words is.
fn mixed_types(
    Sample { frames, sentences, .. }: &Sample<'_>,
    forms: &FxHashMap<Symbol, Vec<Symbol>>,
) -> FxHashSet<usize> {
    let inflected = FxHashSet::from_iter(forms.keys().map(|&word| hash(frames.lexicon.text(word))));
    let (mut of_types, mut of_words) =
        (FxHashSet::default(), FxHashMap::<u64, FxHashSet<u64>>::default());
    for (number, Sentence { items, .. }) in sentences.iter().filter(|_| !forms.is_empty()) {
        let masked = |at: usize| items.get(at).map_or(0, |it| it.hash);
        // A word alone is in no place.
        for (at, item) in items.iter().enumerate().filter(|_| items.len() > 1) {
            let place = mix(mix(0, masked(at.wrapping_sub(1))), masked(at + 1));
            let mut note = |word: u64| {
                _ = inflected.contains(&word) && of_words.entry(word).or_default().insert(place)
            };
            let Some((variable, word)) = item.hole else {
                note(item.hash);
                continue;
            };
            of_types.insert((frames.type_of(word), place));
            let fillers =
                frames.fillers(*number)[variable].iter().filter(|word| forms.contains_key(word));
            fillers.for_each(|&word| note(hash(frames.lexicon.text(word))));
        }
    }
    let mixed = forms.iter().filter_map(|(&word, others)| {
        let word_type = frames.words.type_of(word)?;
        let places = others.iter().filter_map(|&it| of_words.get(&hash(frames.lexicon.text(it))));
        places.flatten().any(|&place| of_types.contains(&(word_type, place))).then_some(word_type)
    });
    mixed.collect()
}
