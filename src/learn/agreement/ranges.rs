//! Neighbours that may suit only the smaller numbers of a type, as `o'clock` and `March` do.

use rustc_hash::FxHashMap;

use super::sentences::{Item, Sample, Sentence};
use crate::data::mix;
use crate::learn::thresholds::swaps::{RANGE_SURPRISE, WORDS_TO_KEEP_TO_ONE};
use crate::lexicon::{Lexicon, Symbol};

/// By a type and a neighbour, the greatest number that may stand there.
#[derive(Debug, Default)]
pub(super) struct Ranges(FxHashMap<(usize, u64), u64>);

impl Ranges {
    pub(super) fn learn(Sample { frames, sentences, .. }: &Sample<'_>) -> Self {
        let mut beside = FxHashMap::<(usize, u64), Vec<u64>>::default();
        let mut of_types = FxHashMap::<usize, Vec<u64>>::default();
        let mut places = Vec::new();
        for (number, sentence) in sentences {
            for (at, variable, word) in sentence.holes() {
                let fillers = frames.fillers(*number)[variable].iter();
                let values = Vec::from_iter(fillers.filter_map(|&it| value(frames.lexicon, it)));
                if !values.is_empty() {
                    let word_type = frames.type_of(word);
                    let keys = neighbours(&sentence.items, at).map(move |it| (word_type, it));
                    keys.clone().for_each(|key| beside.entry(key).or_default().extend(&values));
                    of_types.entry(word_type).or_default().extend(&values);
                    places.push((word_type, keys, values.len()));
                }
            }
        }
        for values in beside.values_mut().chain(of_types.values_mut()) {
            values.sort_unstable();
            values.dedup();
        }
        // `and` follows a number too, but it measures nothing.
        let mut counts = FxHashMap::<u64, (usize, usize)>::default();
        for (_, Sentence { items, .. }) in sentences.iter().filter(|_| !beside.is_empty()) {
            for (at, item) in items.iter().enumerate() {
                let is_number = |near| {
                    items
                        .get(near)
                        .is_some_and(|it: &Item<'_>| it.text.starts_with(char::is_numeric))
                };
                for (side, near) in [(0u64, at + 1), (1, at.wrapping_sub(1))] {
                    let (with_number, all) = counts.entry(mix(item.hash, side)).or_default();
                    (*with_number, *all) = (*with_number + usize::from(is_number(near)), *all + 1);
                }
            }
        }
        // For each type: its uses beside a token that has no other number, and all of them.
        let mut tally = FxHashMap::<usize, (usize, usize)>::default();
        for (word_type, mut keys, uses) in places {
            let (lone, all) = tally.entry(word_type).or_default();
            *lone += if keys.any(|key| beside[&key].len() == 1) { uses } else { 0 };
            *all += uses;
        }
        let bound = |(key, values): (&(usize, u64), &Vec<u64>)| {
            let (greatest, used) = (*values.last()?, &of_types[&key.0]);
            let rank = used.partition_point(|&it| it <= greatest);
            let surprise = values.len() as f64 * (used.len() as f64 / rank as f64).ln();
            // In a small table most tokens are seen with one number.
            let (lone, all) = tally[&key.0];
            let is_lone = values.len() == 1 && used.len() >= WORDS_TO_KEEP_TO_ONE && 2 * lone < all;
            let (with_number, anywhere) = counts[&key.1];
            (surprise >= RANGE_SURPRISE || is_lone && 2 * with_number > anywhere)
                .then_some((*key, greatest))
        };
        Self(beside.iter().filter_map(bound).collect())
    }

    pub(super) fn constrain(&self, lexicon: &Lexicon, word: Symbol) -> bool {
        !self.0.is_empty() && value(lexicon, word).is_some()
    }

    /// Whether `other` is in the range of each neighbour of this item, which has a word of its type.
    pub(super) fn allow(
        &self,
        lexicon: &Lexicon,
        (items, at): (&[Item<'_>], usize),
        (word_type, other): (usize, Symbol),
    ) -> bool {
        let mut bounds = neighbours(items, at).filter_map(|it| self.0.get(&(word_type, it)));
        value(lexicon, other).is_none_or(|value| bounds.all(|&greatest| value <= greatest))
    }
}

fn value(lexicon: &Lexicon, word: Symbol) -> Option<u64> {
    lexicon.text(word).parse().ok()
}

/// A hash of the word after an item, and of one before it that has a capital, as a month has.
fn neighbours(items: &[Item<'_>], at: usize) -> impl Iterator<Item = u64> + Clone {
    let word = |near: usize| items.get(near).filter(|it| it.is_word && it.hole.is_none());
    let before = word(at.wrapping_sub(1)).filter(|it| it.start > 0 && it.lower != it.text);
    // `to` in `20 to 30` joins two numbers, and measures neither.
    let joins = items
        .get(at + 2)
        .is_some_and(|it| it.hole.is_some() && it.text.starts_with(char::is_numeric));
    let after = word(at + 1).filter(|it| !joins || it.lower != it.text);
    let sides = [before, after].into_iter().zip(0u64..);
    sides.filter_map(|(item, side)| Some(mix(item?.hash, side)))
}
