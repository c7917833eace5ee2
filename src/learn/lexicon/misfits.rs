//! A last look at each type. Its founder was never tested as a guest, and a word with two jobs (a
//! name that is also a town, a form that serves two cases) lets in the peers of both.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::corpus::Unit;
use super::profile::Member;
use super::slots::{SURPRISE, Slots, Tally, count};
use crate::data::mix;

/// A type of this many words, such as the nouns, needs no frame to vouch for a copied word.
pub(super) const OPEN_CLASS: usize = 20;

/// The types that the members of one really form. `everyone` has the joint slots of all words.
pub(super) fn divide(members: Vec<Member>, everyone: &Slots<u64>) -> Vec<Vec<Member>> {
    // Bounds the work on free text, where the cuts never end.
    const MOST_CUTS: usize = 32;
    let (mut open, mut done) = (vec![members], Vec::new());
    while let Some(members) = open.pop() {
        let is_vouched = vouched(&members);
        if is_vouched.contains(&false) && members.len() > 1 {
            let (kept, expelled) = partition(members, is_vouched);
            done.extend(expelled.into_iter().map(|member| vec![member]));
            open.extend((!kept.is_empty()).then_some(kept));
        } else if let Some(holds) =
            division(&members, everyone).filter(|_| open.len() + done.len() < MOST_CUTS)
        {
            let (holders, others) = partition(members, holds);
            open.extend([holders, others]);
        } else {
            done.push(members);
        }
    }
    done
}

/// Whether a fair share of each word's uses is in anchors that another member has too.
fn vouched(members: &[Member]) -> Vec<bool> {
    if members.len() >= OPEN_CLASS {
        return vec![true; members.len()];
    }
    let mut holders = Tally::default();
    members
        .iter()
        .flat_map(|member| member.anchors.keys())
        .for_each(|&anchor| count(&mut holders, anchor, 1));
    let shared = |member: &Member| {
        member
            .anchors
            .iter()
            .filter(|(anchor, _)| holders[anchor] > 1)
            .map(|(_, uses)| uses)
            .sum::<u32>()
    };
    members.iter().map(|member| 4 * shared(member) >= member.uses).collect()
}

fn partition(members: Vec<Member>, tests: Vec<bool>) -> (Vec<Member>, Vec<Member>) {
    let mut tests = tests.into_iter();
    members.into_iter().partition(|_| tests.next() == Some(true))
}

/// Which members have a slot that the others lack, if that slot is another type's or another word's.
fn division(members: &[Member], everyone: &Slots<u64>) -> Option<Vec<bool>> {
    let own: FxHashSet<Unit> = members.iter().filter_map(|member| member.meaning).collect();
    divided_by(members, |member| &member.joint, |slot, here| everyone.seen(slot) > here).or_else(
        || divided_by(members, |member| &member.neighbours, |(symbol, _), _| !own.contains(symbol)),
    )
}

/// Which members have the slot that some take often and the rest never.
fn divided_by<K: Hash + Ord + Copy>(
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
    // A word that was seen once or twice lacks most slots, and is here to be given them.
    let words: Vec<&Slots<K>> = all.iter().map(slots).filter(|word| word.uses() > 2).collect();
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
    for (slot, held) in
        by_slot.into_iter().filter(|(slot, held)| held.in_slot > 1 && matters(slot, held.in_slot))
    {
        let (first, pool) =
            pooled.entry(held.who).or_insert((slot, Holders { in_slot: 0, ..held }));
        (*first, pool.in_slot) = (slot.min(*first), held.uses.min(pool.in_slot + held.in_slot));
    }
    let telling = pooled.into_values().filter(|(_, held)| 10 * held.in_slot >= held.uses);
    // How much better two rates explain the slot than one, less the cost of saying who has which.
    let gains = telling.map(|(slot, held)| {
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
