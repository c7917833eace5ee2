//! A number keeps its unit and its size: 180 is no height in metres, 0.07 no rate in per cent, and
//! the weight of a parcel none of a person.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Change;
use crate::data::chat::Call;
use crate::data::kinds::Refusal;
use crate::data::phrasing::{is_year, unit};
use crate::data::{Split, fingerprint, tokens};

/// How far outside the known range a number from another unit or tool may be. Units that cannot be
/// mixed differ by more: 7 days, 12 months, 100 centimetres.
const FACTOR: f64 = 3.0;
/// The same for a year. Few people, firms or products are much older than a year in which they are named.
const YEARS: f64 = 10.0;

#[derive(Debug, Default)]
pub(super) struct Units {
    /// The least and the greatest size, by the hash of a tool, a key and a unit.
    ranges: FxHashMap<u64, [f64; 2]>,
    /// The hashes of a tool and a key with a number, and of that number alone.
    seen: FxHashSet<u64>,
}

fn hash(texts: &[&str]) -> u64 {
    fingerprint(texts.iter().copied())
}

impl Units {
    pub(super) fn observe(&mut self, sentence: &str, calls: &[Call]) {
        let mut said = FxHashMap::default();
        for token in tokens(sentence, Split::Unspaced) {
            said.entry(token.text).or_insert(token.start..token.end());
        }
        for (call, argument) in
            calls.iter().flat_map(|it| it.arguments.iter().map(move |a| (it, a)))
        {
            let mention = said.get(argument.value.trim_start_matches('-'));
            let Some((number, at)) = argument.number().zip(mention) else { continue };
            let (unit, size) = (unit(&sentence[..at.start], &sentence[at.end..]), number.abs());
            let range = self.ranges.entry(hash(&[&call.name, argument.key(), &unit]));
            let range = range.or_insert([size; 2]);
            *range = [range[0].min(size), range[1].max(size)];
            self.seen.insert(hash(&[&argument.value]));
            self.seen.insert(hash(&[&call.name, argument.key(), &argument.value]));
        }
    }

    /// A number that the data lacks is the user's own choice.
    pub(super) fn check(&self, change: &Change<'_>) -> Result<(), Refusal> {
        let (tool, key, value) = (&*change.call.name, change.new.key(), &*change.new.value);
        let size = change.new.number().filter(|_| self.seen.contains(&hash(&[value])));
        let Some(size) = size.map(f64::abs) else { return Ok(()) };
        let is_foreign = !self.seen.contains(&hash(&[tool, key, value]));
        let is_far = change.contexts().any(|(before, after)| {
            let range = self.ranges.get(&hash(&[tool, key, &unit(before, after)]));
            range.is_some_and(|&[least, most]| match is_foreign && is_year(&change.old.value) {
                true => size + YEARS < least || most + YEARS < size,
                false => size * FACTOR < least || most * FACTOR < size,
            })
        });
        if is_far { Err("a number of another unit or size") } else { Ok(()) }
    }
}
