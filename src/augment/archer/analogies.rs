//! Pairs of units that no row has side by side, but that rows like it suggest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::units::Units;
use crate::augment::archer::automaton::END;
use crate::augment::archer::reorder::key;

/// The units that are compared, each with each.
const MOST_COMPARED: usize = 400;

/// The units that were seen before a unit, and those after it.
type Sides = [BTreeSet<u32>; 2];

/// A unit may stand where its twin does, which has the same words and operator: `city` and `city(all)`.
///
/// It may also stand where a like unit does, if that joins two `kinds` of symbols for the first time:
/// `largest area`, given `smallest area`. Other analogies would only add wordings, often wrong ones.
pub(super) fn pairs(units: &Units, kinds: &[u32]) -> BTreeSet<(u32, u32)> {
    let kind = |unit: u32| kinds[unit as usize];
    let mut sides = vec![Sides::default(); units.len()];
    let mut joined = BTreeSet::new();
    for sequence in &units.sequences {
        for pair in [&[END], &sequence[..], &[END]].concat().windows(2) {
            sides[pair[1] as usize][0].insert(pair[0]);
            sides[pair[0] as usize][1].insert(pair[1]);
            joined.insert((kind(pair[0]), kind(pair[1])));
        }
    }
    let of = |unit: u32| &sides[unit as usize];
    let in_place_of = |(one, other): (u32, u32)| {
        let [before, after] = of(other);
        before
            .iter()
            .map(move |&last| (last, one))
            .chain(after.iter().map(move |&next| (one, next)))
    };

    let mut busiest = Vec::from_iter((0..units.len() as u32).filter(|&unit| kind(unit) != 0));
    busiest.sort_by_key(|&unit| Reverse(of(unit).iter().map(BTreeSet::len).sum::<usize>()));
    busiest.truncate(MOST_COMPARED);
    let alike =
        each_with_each(&busiest).filter(|&(a, b)| kind(a) != kind(b) && is_alike(of(a), of(b)));
    let is_first = |&(a, b): &(u32, u32)| {
        kind(a) != 0 && kind(b) != 0 && !joined.contains(&(kind(a), kind(b)))
    };

    let mut twins: BTreeMap<(&str, &str), Vec<u32>> = BTreeMap::new();
    for (unit, (words, symbol)) in (0..).zip(units.samples()).filter(|(_, it)| !it.0.is_empty()) {
        twins.entry((words, key(symbol).trim_end_matches('('))).or_default().push(unit);
    }
    let twins = twins.values().flat_map(|units| each_with_each(&units[..units.len().min(8)]));
    let pairs = alike.flat_map(in_place_of).filter(is_first).chain(twins.flat_map(in_place_of));
    pairs.filter(|&(first, second)| !of(first)[1].contains(&second)).collect()
}

fn each_with_each(units: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    units.iter().flat_map(|&one| units.iter().map(move |&other| (one, other)))
}

/// Whether on both sides the one with fewer neighbours shares half of them.
fn is_alike(one: &Sides, other: &Sides) -> bool {
    one.iter().zip(other).all(|(a, b)| 2 * a.intersection(b).count() >= a.len().min(b.len()))
}
