//! Which values of its type suit a slot of one sentence.
//!
//! A label alone is too coarse. `[at noon]` and `[noon]` are both times, but only one can follow `at`,
//! and a device may be what decides an intent. So a value comes only where its first and last words may
//! have those neighbours, and into an intent that it may have.
//!
//! Start at `Placement::suits`. `place` describes a slot and a value, `distribution` counts which values
//! have which contexts, and `concord` finds the neighbours that agree with a value.

mod concord;
mod distribution;
mod place;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::thresholds::slots::FUNCTION_WORD_ROWS;
use crate::data::kinds::{Annotation, Refusal};
use crate::data::{Example, Examples, Split, fold, mix, mix_bytes, tokens};
use crate::lexicon::{Lexicon, Reading, Readings, Symbol, Words};
use concord::Concord;
use distribution::{Context, Distribution};
use place::{Delexicalised, NEIGHBOURS, Place, Profile, edges};

/// Before a slot, and after it.
const SIDES: usize = 2;

#[derive(Debug)]
pub(crate) struct Placement {
    annotation: Arc<Annotation>,
    scope: Option<usize>,
    /// A value that the user added has no profile, and suits every slot of its type.
    profiles: FxHashMap<Symbol, Profile>,
    /// By type, and by the number of a context.
    distributions: FxHashMap<(usize, usize), Distribution>,
    /// By type and side: the forms of the values that each neighbour is seen beside.
    forms: FxHashMap<(usize, usize), Distribution>,
    /// By type: the endings of the distinct values after each word.
    endings: FxHashMap<usize, Distribution>,
    concord: Concord,
}

fn hash(text: &str) -> u64 {
    mix_bytes(2, fold(text).as_bytes())
}

/// All numbers are alike, but that `1` takes the singular.
fn word_hash(word: &str) -> u64 {
    if word.starts_with(char::is_numeric) && word != "1" { 0 } else { hash(word) }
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
            scope: examples.scope(),
            profiles: FxHashMap::default(),
            distributions: FxHashMap::default(),
            forms: FxHashMap::default(),
            endings: FxHashMap::default(),
            concord: Concord::default(),
        };
        let mut distinct = FxHashSet::default();
        let rows = Vec::from_iter(examples.iter().filter(|row| {
            distinct.insert(annotation.classes(*row).map(hash).fold(hash(row.text(0)), mix))
        }));
        let mut outside = FxHashMap::<u64, usize>::default();
        for row in &rows {
            let reading = readings.get(row.index());
            let words =
                tokens(row.text(0), Split::Unspaced).filter(|it| !reading.covers(0, it.start));
            words.for_each(|word| *outside.entry(hash(word.text)).or_default() += 1);
        }
        let is_function_word = |word: &str| {
            outside
                .get(&hash(word))
                .is_some_and(|&uses| uses > 1 && FUNCTION_WORD_ROWS.reached(uses, rows.len()))
        };
        // For each frame or pair of neighbours, type and number of a class: the first value that was seen there, and that class.
        let mut frames = FxHashMap::<(u64, usize, usize), (u64, u64)>::default();
        for &row in &rows {
            for place in placement.places(row, &readings.get(row.index()), words) {
                let profile = placement.profiles.entry(place.word);
                let profile = profile
                    .or_insert_with(|| Profile::of(lexicon.text(place.word), is_function_word));
                (0..SIDES).for_each(|side| profile.needs_affix[side] &= place.is_affixed[side]);
                for (nth, &context) in place.contexts.iter().enumerate() {
                    let distribution =
                        placement.distributions.entry((place.word_type, nth)).or_default();
                    if nth == 0 && !distribution.has_seen(profile.key(nth), context) {
                        placement
                            .endings
                            .entry(place.word_type)
                            .or_default()
                            .observe(context, profile.ending);
                    }
                    distribution.observe(profile.key(nth), context);
                    if nth > NEIGHBOURS {
                        let neighbours = mix(place.contexts[0], place.contexts[1]);
                        let mut differs = |frame| {
                            let first = *frames
                                .entry((frame, place.word_type, nth))
                                .or_insert((profile.whole, context));
                            first.0 != profile.whole && first.1 != context
                        };
                        distribution.is_decided |= differs(place.frame) || place.names_class;
                        distribution.may_be_decided |= differs(neighbours);
                    }
                    if let Some(&form) = profile.forms.get(nth) {
                        placement
                            .forms
                            .entry((place.word_type, nth))
                            .or_default()
                            .observe(context, form);
                    }
                }
                let ([before, after], [first, last]) =
                    (place.beside.map(|it| &row.text(0)[it]), edges(lexicon.text(place.word)));
                placement.concord.observe(0, place.word_type, [before, first]);
                placement.concord.observe(1, place.word_type, [last, after]);
            }
        }
        placement.concord.conclude();
        for shapes in placement.forms.values_mut().chain(placement.endings.values_mut()) {
            shapes.conclude(Context::Neighbour);
        }
        for (&(_, nth), distribution) in &mut placement.distributions {
            distribution.conclude(match nth {
                ..NEIGHBOURS => Context::Neighbour,
                NEIGHBOURS => Context::Scope,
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
        let slots = self.annotation.slots(row);
        let sentence = Delexicalised::of(row.text(0), &slots);
        let scope = self.scope.and_then(|column| row.cell(column)).map_or("", |cell| cell.text);
        let place = |(bytes, word): (std::ops::Range<usize>, Symbol)| {
            let slot =
                &slots[slots.binary_search_by_key(&bytes.start, |it| it.bytes.start).ok()?];
            let mut place = sentence.place(bytes, word, words.type_of(word)?);
            let classes = || [&*slot.intent].into_iter().chain(self.annotation.classes(row));
            place.contexts.extend([scope].into_iter().chain(classes()).map(hash));
            let value = fold(&row.text(0)[slot.bytes.clone()]);
            place.names_class =
                classes().any(|class| fold(class).rsplit(['_', '-', ' ']).next() == Some(&value));
            Some(place)
        };
        reading.mentions_in(0).filter_map(place).collect()
    }

    /// Whether `other` can stand at each of the places of this sentence that has `word`.
    pub(crate) fn suits(
        &self,
        (text, places): (&str, &[Place]),
        word: Symbol,
        other: Symbol,
    ) -> bool {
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
                let Some((old, forms)) = old.zip(self.forms.get(&(place.word_type, nth))) else {
                    return true;
                };
                // A word that is outside some slots and inside others is needed once.
                let matters = forms.is_bound()
                    || [old, new]
                        .iter()
                        .any(|it| it.has_function_word[nth] && forms.knows(it.edges[nth]));
                !matters || old.forms[nth] == form || forms.has_seen(context, form)
            };
            new.forms.get(nth).is_none_or(has_form)
                && (distribution.has_seen(key, context)
                    || place.is_affixed.get(nth) != Some(&true)
                        && distribution.may_have(key, context))
        };
        let agrees = |place: &Place| {
            let has_affixes =
                (0..SIDES).all(|side| place.is_affixed[side] || !new.needs_affix[side]);
            let [before, after] = place.beside.clone().map(|it| word_hash(&text[it]));
            let has_ending = |endings: &Distribution| {
                !endings.is_bound() || endings.has_seen(place.contexts[0], new.ending)
            };
            has_affixes
                && self.endings.get(&place.word_type).is_none_or(has_ending)
                && self.concord.allows([before, new.edges[0]])
                && self.concord.allows([new.edges[1], after])
        };
        // The same value in other capitals would make no new row.
        old.is_none_or(|old| old.whole != new.whole)
            && own
                .all(|place| (0..place.contexts.len()).all(|nth| fits(place, nth)) && agrees(place))
    }

    /// Whether these sorted moves suit the row, each by itself and all together.
    pub(crate) fn check(
        &self,
        (lexicon, words): (&Lexicon, &Words),
        (row, reading): (Example<'_>, &Reading),
        moves: &[(Symbol, Symbol)],
    ) -> Result<(), Refusal> {
        let places = self.places(row, reading, words);
        let image =
            |word| moves.binary_search_by_key(&word, |it| it.0).map_or(word, |at| moves[at].1);
        let agree = |pair: &[Place]| {
            let [first, second] = [0, 1].map(|at| self.profiles.get(&image(pair[at].word)));
            pair[0].beside[1].start != pair[1].bytes.start
                || first
                    .zip(second)
                    .is_none_or(|(a, b)| self.concord.allows([a.edges[1], b.edges[0]]))
        };
        if !moves.iter().all(|&(word, other)| self.suits((row.text(0), &places), word, other))
            || !places.windows(2).all(agree)
        {
            return Err("a value that may not suit its neighbours or the intent");
        }
        let describe = |word: Symbol| {
            let text = lexicon.text(word);
            (hash(text), tokens(text, Split::Words).find_map(|it| it.text.parse::<u64>().ok()))
        };
        let values = Vec::from_iter(
            places.iter().map(|it| (it.word_type, describe(it.word), describe(image(it.word)))),
        );
        for (nth, (word_type, old, new)) in values.iter().enumerate() {
            for (other_type, other_old, other_new) in &values[..nth] {
                if old.0 != other_old.0 && new.0 == other_new.0 {
                    return Err("one value in two slots");
                }
                let order = |a: Option<u64>, b: Option<u64>| Some(a?.cmp(&b?));
                let orders = order(old.1, other_old.1).zip(order(new.1, other_new.1));
                if word_type == other_type && orders.is_some_and(|(old, new)| old != new) {
                    return Err("two numbers that would change their order");
                }
            }
        }
        Ok(())
    }
}
