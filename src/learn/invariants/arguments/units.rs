//! A number keeps to its unit: 180 is no height in metres, and 0.07 no rate in per cent.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Change;
use crate::data::chat::Call;
use crate::data::kinds::Refusal;
use crate::data::phrasing::unit;
use crate::data::{Split, tokens};

/// How far outside the known range a number from another unit may be. Units that cannot be mixed
/// differ by more: 7 days, 12 months, 100 centimetres.
const FACTOR: f64 = 3.0;

#[derive(Debug, Default)]
pub(super) struct Units {
    /// By key and unit, the least and the greatest size.
    ranges: FxHashMap<(String, String), [f64; 2]>,
    /// The keys with their numbers.
    seen: FxHashSet<(String, String)>,
}

impl Units {
    pub(super) fn observe(&mut self, sentence: &str, calls: &[Call]) {
        let mut said = FxHashMap::default();
        for token in tokens(sentence, Split::Unspaced) {
            said.entry(token.text).or_insert(token.start..token.end());
        }
        for argument in calls.iter().flat_map(|call| &call.arguments) {
            let mention = said.get(argument.value.trim_start_matches('-'));
            let Some((number, at)) = argument.number().zip(mention) else { continue };
            let (key, size) = (argument.key().to_owned(), number.abs());
            let unit = unit(&sentence[..at.start], &sentence[at.end..]);
            let range = self.ranges.entry((key.clone(), unit)).or_insert([size; 2]);
            *range = [range[0].min(size), range[1].max(size)];
            self.seen.insert((key, argument.value.clone()));
        }
    }

    /// A number that the data lacks is the user's own choice.
    pub(super) fn check(&self, change: &Change<'_>) -> Result<(), Refusal> {
        let key = change.new.key().to_owned();
        let is_seen = self.seen.contains(&(key.clone(), change.new.value.clone()));
        let Some(size) = change.new.number().filter(|_| is_seen).map(f64::abs) else {
            return Ok(());
        };
        let is_far = change.contexts().any(|(before, after)| {
            let range = self.ranges.get(&(key.clone(), unit(before, after)));
            range.is_some_and(|&[least, most]| size * FACTOR < least || most * FACTOR < size)
        });
        if is_far { Err("a number that was seen only with another unit") } else { Ok(()) }
    }
}
