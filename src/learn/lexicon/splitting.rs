//! Cluster splitting. A cluster's seed was never tested as a candidate, and an ambiguous word (a
//! name that is also a town, a form that serves two cases) lets in the peers of both its senses.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bitext::Unit;
use super::profile::Member;
use super::slots::Slots;
use super::tally::Tally;
use crate::data::mix;
use crate::learn::thresholds::lexicon::{
    FRAMES_TO_STAY, MOST_PARTS, OPEN_CLASS, SPLITTING_SLOT, SURPRISE, USES_TO_SPLIT,
};

/// The types that the members of one really form. `background` has the joint slots of all words.
pub(super) fn split(members: Vec<Member>, background: &Slots<u64>) -> Vec<Vec<Member>> {
    let (mut open, mut done) = (vec![members], Vec::new());
    while let Some(members) = open.pop() {
        let is_supported = supported(&members);
        if is_supported.contains(&false) && members.len() > 1 {
            let (kept, outliers) = partition(members, is_supported);
            done.extend(outliers.into_iter().map(|member| vec![member]));
            open.extend((!kept.is_empty()).then_some(kept));
        } else if let Some(holds) =
            best_split(&members, background).filter(|_| open.len() + done.len() < MOST_PARTS)
        {
            let (holders, others) = partition(members, holds);
            open.extend([holders, others]);
        } else {
            done.push(members);
        }
    }
    done
}

/// Whether a fair share of each word's uses is in frames that another member has too.
fn supported(members: &[Member]) -> Vec<bool> {
    if members.len() >= OPEN_CLASS {
        return vec![true; members.len()];
    }
    let mut holders = Tally::default();
    members
        .iter()
        .flat_map(|member| member.frames.iter())
        .for_each(|(frame, _)| _ = holders.add(frame, 1));
    let shared = |member: &Member| {
        member
            .frames
            .iter()
            .filter(|(frame, _)| holders.get(frame) > 1)
            .map(|(_, uses)| uses)
            .sum::<u32>()
    };
    members
        .iter()
        .map(|member| FRAMES_TO_STAY.reached(shared(member) as usize, member.uses as usize))
        .collect()
}

fn partition(members: Vec<Member>, tests: Vec<bool>) -> (Vec<Member>, Vec<Member>) {
    let mut tests = tests.into_iter();
    members.into_iter().partition(|_| tests.next() == Some(true))
}

/// Which members have a slot that the others lack, if that slot is another type's or another word's.
fn best_split(members: &[Member], background: &Slots<u64>) -> Option<Vec<bool>> {
    crate::interrupt::poll();
    let own: FxHashSet<Unit> = members.iter().filter_map(|member| member.meaning).collect();
    split_by(members, |member| &member.joint, |slot, here| background.seen(slot) > here).or_else(
        || split_by(members, |member| &member.neighbours, |(symbol, _), _| !own.contains(symbol)),
    )
}

/// Which members have the slot that some take often and the rest never.
fn split_by<K: Hash + Ord + Copy>(
    all: &[Member],
    slots: fn(&Member) -> &Slots<K>,
    matters: impl Fn(&K, u32) -> bool,
) -> Option<Vec<bool>> {
    #[derive(Default)]
    struct Holders {
        words: u32,
        uses: u32,
        in_slot: u32,
        /// A hash of which words they are.
        who: u64,
    }
    let words: Vec<&Slots<K>> =
        all.iter().map(slots).filter(|word| word.uses() >= USES_TO_SPLIT).collect();
    let mut by_slot: FxHashMap<K, Holders> = FxHashMap::default();
    for (nth, word) in (0u64..).zip(&words) {
        for (slot, uses) in word.sorted() {
            let held = by_slot.entry(slot).or_default();
            *held = Holders {
                words: held.words + 1,
                uses: held.uses + word.uses(),
                in_slot: held.in_slot + uses,
                who: mix(held.who, nth),
            };
        }
    }
    let all_uses = words.iter().map(|word| word.uses()).sum();
    // Slots that the same words hold are one piece of evidence.
    let mut pooled: FxHashMap<u64, (K, Holders)> = FxHashMap::default();
    for (slot, held) in by_slot.into_iter().filter(|(slot, held)| matters(slot, held.in_slot)) {
        let (first, pool) =
            pooled.entry(held.who).or_insert((slot, Holders { in_slot: 0, ..held }));
        (*first, pool.in_slot) = (slot.min(*first), held.uses.min(pool.in_slot + held.in_slot));
    }
    let frequent = pooled
        .into_values()
        .filter(|(_, held)| SPLITTING_SLOT.reached(held.in_slot as usize, held.uses as usize));
    // How much better two rates explain the slot than one, less the cost of saying who has which.
    let gains = frequent.map(|(slot, held)| {
        (
            cost(held.in_slot, all_uses)
                - cost(held.in_slot, held.uses)
                - cost(held.words, words.len() as u32),
            slot,
        )
    });
    let (_, slot) = gains
        .filter(|&(gain, _)| gain >= SURPRISE)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
    Some(all.iter().map(|member| slots(member).seen(&slot) > 0).collect())
}

/// The information, in nats, in which `some` of `all` are chosen.
fn cost(some: u32, all: u32) -> f64 {
    let term = |part: u32| {
        if part == 0 { 0.0 } else { f64::from(part) * (f64::from(all) / f64::from(part)).ln() }
    };
    term(some) + term(all - some)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::lexicon::bitext::Bitext;
    use crate::learn::lexicon::fixtures::{repeated, with_each};

    /// The parts of a cluster of all words but `other`.
    fn parts(rows: &[Vec<String>]) -> Vec<String> {
        let corpus = Bitext::tiny(&rows.concat());
        let (mut background, profiles) = (Slots::default(), corpus.profiles());
        profiles.iter().for_each(|it| background.absorb(&it.joint));
        let members = profiles.into_iter().flat_map(|it| it.members);
        let members = members.filter(|it| corpus.source.text(it.word) != "other");
        corpus.groups(split(members.collect(), &background).iter())
    }

    #[test]
    fn a_word_that_shares_no_frame_is_put_out() {
        let rows = [with_each("hop run", &["@ => @"]), with_each("dax", &["a @ => @"])];
        assert_eq!(parts(&rows), ["dax", "hop run"]);
    }

    #[test]
    fn a_slot_of_some_words_splits_them_off_only_if_another_type_has_it() {
        let rows = [
            repeated(12, &with_each("ann bob paris sofia", &["call @ => @"])),
            repeated(12, &with_each("paris sofia", &["visit @ => @"])),
            with_each("other", &["visit @ => @"]),
        ];
        assert_eq!(parts(&rows), ["ann bob", "paris sofia"]);
        assert_eq!(parts(&rows[..2]), ["ann bob paris sofia"]);
    }
}
