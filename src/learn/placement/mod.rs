//! Which values of its type suit a slot of one sentence.
//!
//! A label alone is too coarse. `[at noon]` and `[noon]` are both times, but only one can follow `at`,
//! and a device may be what decides an intent. So a value comes only where its first and last words may
//! have those neighbours, and into an intent that it may have.

mod distribution;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::thresholds::slots::FUNCTION_WORD_ROWS;
use crate::data::kinds::{Annotation, Refusal, Slot};
use crate::data::{Example, Examples, Split, Token, fingerprint, fold, is_unspaced, mix, tokens};
use crate::lexicon::{Lexicon, Reading, Readings, Symbol, Words};
use distribution::{Context, Distribution};

/// The first contexts of a place are its neighbours.
const SIDES: usize = 2;

#[derive(Debug)]
pub(crate) struct Placement {
    annotation: Arc<Annotation>,
    split: Split,
    scope: Option<usize>,
    /// A value that the user added has none, and suits every slot of its type.
    profiles: FxHashMap<Symbol, Profile>,
    /// By type, and by the number of a context.
    distributions: FxHashMap<(usize, usize), Distribution>,
    /// The type, the side, the neighbour there and the form of each value that was seen.
    forms: FxHashSet<(usize, usize, u64, u64)>,
}

/// What decides where a value can stand, as hashes.
#[derive(Debug)]
struct Profile {
    whole: u64,
    /// Its first word and its last.
    edges: [u64; SIDES],
    /// For each of those: itself if it is a function word, and otherwise its shape.
    forms: [u64; SIDES],
}

/// A slot of one sentence.
pub(crate) struct Place {
    word: Symbol,
    word_type: usize,
    contexts: SmallVec<[u64; 6]>,
    /// Whether each neighbour is an affix, with no space before it.
    is_affixed: [bool; SIDES],
}

fn hash(text: &str) -> u64 {
    fingerprint([&*fold(text)].into_iter())
}

/// All numbers are alike.
fn word_hash(word: &str) -> u64 {
    if word.starts_with(char::is_numeric) { 0 } else { hash(word) }
}

impl Profile {
    fn of(value: &str, split: Split, is_function_word: impl Fn(&str) -> bool) -> Self {
        let cut = Vec::from_iter(tokens(value, split).map(|token| token.text));
        let edges = [cut.first(), cut.last()].map(|word| word.copied().unwrap_or_default());
        let shape = |word: &str| {
            word.chars()
                .next()
                .map_or(0, |it| 1 + u64::from(it.is_numeric()) + 2 * u64::from(it.is_uppercase()))
        };
        let form = |side: usize| match edges[side] {
            word if is_function_word(word) && !word.starts_with(char::is_numeric) => {
                mix(hash(word), u64::from(cut.len() == 1))
            }
            word if side == 0 => shape(word),
            _ => 0,
        };
        Self { whole: hash(value), edges: edges.map(word_hash), forms: [0, 1].map(form) }
    }

    fn key(&self, context: usize) -> u64 {
        self.edges.get(context).copied().unwrap_or(self.whole)
    }
}

impl Placement {
    pub(crate) fn learn(
        examples: &Examples,
        annotation: &Arc<Annotation>,
        (lexicon, words): (&Lexicon, &Words),
        readings: &Readings,
    ) -> Self {
        let mut placement = Self {
            annotation: Arc::clone(annotation),
            split: examples.split_of(&examples.fields()[0]),
            scope: examples.scope(),
            profiles: FxHashMap::default(),
            distributions: FxHashMap::default(),
            forms: FxHashSet::default(),
        };
        let (split, mut distinct) = (placement.split, FxHashSet::default());
        let rows = Vec::from_iter(examples.iter().filter(|row| {
            distinct.insert(annotation.classes(*row).map(hash).fold(hash(row.text(0)), mix))
        }));
        let mut outside = FxHashMap::<u64, usize>::default();
        for row in &rows {
            let reading = readings.get(row.index());
            let words = tokens(row.text(0), split).filter(|it| !reading.covers(0, it.start));
            words.for_each(|word| *outside.entry(hash(word.text)).or_default() += 1);
        }
        let is_function_word = |word: &str| {
            outside
                .get(&hash(word))
                .is_some_and(|&uses| uses > 1 && FUNCTION_WORD_ROWS.reached(uses, rows.len()))
        };
        for &row in &rows {
            for place in placement.places(row, &readings.get(row.index()), words) {
                let profile = placement.profiles.entry(place.word);
                let profile = profile.or_insert_with(|| {
                    Profile::of(lexicon.text(place.word), split, is_function_word)
                });
                for (nth, &context) in place.contexts.iter().enumerate() {
                    let distribution =
                        placement.distributions.entry((place.word_type, nth)).or_default();
                    distribution.observe(profile.key(nth), context);
                    placement.forms.extend(
                        profile.forms.get(nth).map(|&it| (place.word_type, nth, context, it)),
                    );
                }
            }
        }
        for (&(_, nth), distribution) in &mut placement.distributions {
            distribution.conclude(match nth {
                ..SIDES => Context::Neighbour,
                SIDES => Context::Scope,
                _ => Context::Class,
            });
        }
        placement
    }

    /// Those of a row's slots whose values have a type.
    pub(crate) fn places(&self, row: Example<'_>, reading: &Reading, words: &Words) -> Vec<Place> {
        if reading.symbols().is_empty() {
            return Vec::new();
        }
        let (text, slots) = (row.text(0), self.annotation.slots(row));
        let scope = self.scope.and_then(|column| row.cell(column)).map_or("", |cell| cell.text);
        let place = |(bytes, word): (std::ops::Range<usize>, Symbol)| {
            let nth = slots.binary_search_by_key(&bytes.start, |slot| slot.bytes.start).ok()?;
            let (before, after) = (nth.checked_sub(1).map(|at| &slots[at]), slots.get(nth + 1));
            let gaps = [
                &text[before.map_or(0, |it| it.bytes.end)..bytes.start],
                &text[bytes.end..after.map_or(text.len(), |it| it.bytes.start)],
            ];
            let neighbour = |word: Option<Token<'_>>, slot: Option<&Slot>| {
                word.map_or_else(
                    || mix(1, hash(slot.map_or("", |it| &it.label))),
                    |it| word_hash(it.text),
                )
            };
            let mut contexts = SmallVec::from_iter([
                neighbour(tokens(gaps[0], self.split).last(), before),
                neighbour(tokens(gaps[1], self.split).next(), after),
                hash(scope),
                hash(&slots[nth].intent),
            ]);
            contexts.extend(self.annotation.classes(row).map(hash));
            let is_letter = |c: char| c.is_alphabetic() && !is_unspaced(c);
            let is_joined = |value: Option<char>, other: Option<char>| {
                value.is_some_and(|it| !is_unspaced(it)) && other.is_some_and(is_letter)
            };
            let mut letters = text[bytes].chars();
            let is_affixed = [
                is_joined(letters.clone().next(), gaps[0].chars().next_back()),
                is_joined(letters.next_back(), gaps[1].chars().next()),
            ];
            Some(Place { word, word_type: words.type_of(word)?, contexts, is_affixed })
        };
        reading.mentions_in(0).filter_map(place).collect()
    }

    /// Whether `other` can stand at each of these places that has `word`.
    pub(crate) fn suits(&self, places: &[Place], word: Symbol, other: Symbol) -> bool {
        let old = self.profiles.get(&word);
        let mut own = places.iter().filter(|place| place.word == word);
        let Some(new) = self.profiles.get(&other) else {
            return own.all(|place| place.is_affixed == [false; SIDES]);
        };
        let fits = |place: &Place, nth: usize| {
            let (context, key) = (place.contexts[nth], new.key(nth));
            let Some(distribution) = self.distributions.get(&(place.word_type, nth)) else {
                return true;
            };
            let has_form = |&form: &u64| {
                old.is_some_and(|old| old.forms[nth] == form)
                    || self.forms.contains(&(place.word_type, nth, context, form))
            };
            new.forms.get(nth).is_none_or(has_form)
                && (distribution.has_seen(key, context)
                    || place.is_affixed.get(nth) != Some(&true)
                        && distribution.may_have(key, context))
        };
        // The same value in other capitals would make no new row.
        old.is_none_or(|old| old.whole != new.whole)
            && own.all(|place| (0..place.contexts.len()).all(|nth| fits(place, nth)))
    }

    /// Whether all of these sorted moves suit the row.
    pub(crate) fn check(
        &self,
        (lexicon, words): (&Lexicon, &Words),
        (row, reading): (Example<'_>, &Reading),
        moves: &[(Symbol, Symbol)],
    ) -> Result<(), Refusal> {
        let places = self.places(row, reading, words);
        if !moves.iter().all(|&(word, other)| self.suits(&places, word, other)) {
            return Err("a value that may not suit its neighbours or the intent");
        }
        let image =
            |word| moves.binary_search_by_key(&word, |it| it.0).map_or(word, |at| moves[at].1);
        let number = |word| {
            tokens(lexicon.text(word), Split::Words).find_map(|it| it.text.parse::<u64>().ok())
        };
        let spelling = |word| hash(lexicon.text(word));
        for (nth, a) in places.iter().enumerate() {
            for b in &places[..nth] {
                let (old, new) = ([a.word, b.word], [a.word, b.word].map(image));
                if old != new
                    && spelling(old[0]) != spelling(old[1])
                    && spelling(new[0]) == spelling(new[1])
                {
                    return Err("one value in two slots");
                }
                let order = |pair: [Symbol; 2]| Some(number(pair[0])?.cmp(&number(pair[1])?));
                if a.word_type == b.word_type
                    && order(old).zip(order(new)).is_some_and(|(old, new)| old != new)
                {
                    return Err("two numbers that would change their order");
                }
            }
        }
        Ok(())
    }
}
