//! The evidence on a set of words, and what it says about exchanging them with another set.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::corpus::Unit;
use super::meanings::Meaning;
use super::misfits::OPEN_CLASS;
use super::senses::Kinds;
use super::slots::{Slots, Tally, count};
use super::uses::Use;
use crate::data::mix;

/// One word of a [`Profile`], with its own part of the evidence.
pub(super) struct Member {
    pub(super) word: Unit,
    pub(super) uses: u32,
    pub(super) anchors: Tally<u64>,
    pub(super) meaning: Option<Unit>,
    pub(super) joint: Slots<u64>,
    pub(super) neighbours: Slots<(Unit, bool)>,
}

/// Senses of one kind, and their uses.
#[derive(Default)]
pub(super) struct Profile {
    pub(super) kind: usize,
    pub(super) members: Vec<Member>,
    pub(super) uses: u32,
    /// Where the words are seen in a way that vouches for other words seen there: a whole frame,
    /// or a head that takes copied text.
    pub(super) anchors: Tally<u64>,
    /// Each meaning, and whether its word is a copy of it.
    meanings: FxHashMap<Unit, bool>,
    /// For each source context that other words were seen in too, its target.
    outcomes: FxHashMap<u64, u64>,
    joint: Slots<u64>,
    after: Slots<u64>,
    before: Slots<u64>,
    neighbours: Slots<(Unit, bool)>,
    /// As `after`, but for all words with these meanings.
    all_forms: Slots<u64>,
}

/// One profile for each sense of each word.
pub(super) fn profile_senses(
    uses: &[Use],
    meanings: &[Option<Meaning>],
    kinds: &Kinds,
) -> Vec<Profile> {
    let is_copy =
        |word_use: &Use| meanings[word_use.word as usize].is_some_and(|meaning| meaning.is_copy);
    let argument_slot = |word_use: &Use| Some(mix(mix(0, word_use.heads[0]?), word_use.closed_by?));
    let mut copy_margin: FxHashMap<u64, i64> = FxHashMap::default();
    let mut context_counts: Tally<u64> =
        Tally::with_capacity_and_hasher(uses.len(), rustc_hash::FxBuildHasher);
    let mut by_sense: BTreeMap<(Unit, usize), Vec<&Use>> = BTreeMap::new();
    let symbol = |word: Unit| meanings[word as usize].map(|meaning| meaning.symbol);
    let mut after_symbol: FxHashMap<Option<Unit>, Slots<u64>> = FxHashMap::default();
    let mut after_word: FxHashMap<Unit, Slots<u64>> = FxHashMap::default();
    for word_use in uses {
        count(&mut context_counts, word_use.context, 1);
        if let Some(slot) = argument_slot(word_use) {
            *copy_margin.entry(slot).or_default() += if is_copy(word_use) { 1 } else { -1 };
        }
        if let Some(slots) = &word_use.slots {
            after_symbol.entry(symbol(word_use.word)).or_default().record([slots.after]);
            after_word.entry(word_use.word).or_default().record([slots.after]);
        }
        if let Some(kind) = kinds.kind(word_use) {
            by_sense.entry((word_use.word, kind)).or_default().push(word_use);
        }
    }

    let profile = |((word, kind), uses): ((Unit, usize), Vec<&Use>)| {
        let mut profile = Profile { kind, uses: uses.len() as u32, ..Profile::default() };
        profile
            .meanings
            .extend(meanings[word as usize].map(|meaning| (meaning.symbol, meaning.is_copy)));
        for word_use in uses {
            let copy_slot =
                argument_slot(word_use).filter(|slot| is_copy(word_use) && copy_margin[slot] > 0);
            count(&mut profile.anchors, copy_slot.unwrap_or(word_use.frame), 1);
            if context_counts[&word_use.context] > 1 {
                profile.outcomes.insert(word_use.context, word_use.outcome);
            }
            if let Some(slots) = &word_use.slots {
                profile.joint.record([slots.joint]);
                profile.after.record([slots.after]);
                profile.before.record([slots.before]);
                profile.neighbours.record(slots.neighbours.iter().copied());
            }
        }
        profile.members.push(Member {
            word,
            uses: profile.uses,
            anchors: profile.anchors.clone(),
            joint: profile.joint.clone(),
            neighbours: profile.neighbours.clone(),
            meaning: symbol(word),
        });
        profile.all_forms = profile.after.clone();
        if let Some(all) = after_symbol.get(&symbol(word)) {
            profile
                .all_forms
                .absorb_without(all, after_word.get(&word).unwrap_or(&Slots::default()));
        }
        profile
    };
    Vec::from_iter(by_sense).into_par_iter().map(profile).collect()
}

impl Profile {
    /// A finished type, which takes no more guests.
    pub(super) fn of(kind: usize, members: Vec<Member>) -> Self {
        Self {
            kind,
            uses: members.iter().map(|member| member.uses).sum(),
            members,
            ..Self::default()
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        self.uses += other.uses;
        self.meanings.extend(other.meanings);
        self.outcomes.extend(other.outcomes);
        other.anchors.into_iter().for_each(|(anchor, uses)| count(&mut self.anchors, anchor, uses));
        self.joint.absorb(&other.joint);
        self.after.absorb(&other.after);
        self.before.absorb(&other.before);
        self.neighbours.absorb(&other.neighbours);
        self.all_forms.absorb(&other.all_forms);
    }

    /// Whether this is an open class, such as the nouns, that a copied word may join on the
    /// strength of its slots, in a sentence of a shape that was never seen.
    pub(super) fn is_open(&self) -> bool {
        self.members.len() >= OPEN_CLASS
    }

    pub(super) fn is_copied(&self) -> bool {
        self.meanings.values().all(|&copy| copy)
    }

    fn vouches_for(&self, guest: &Self) -> bool {
        let shared = guest.anchors.iter().filter(|(anchor, _)| self.anchors.contains_key(anchor));
        3 * shared.map(|(_, uses)| uses).sum::<u32>() >= guest.uses
            || self.is_open()
                && guest.is_copied()
                && guest.joint.uses() > 0
                && guest.joint.share_beyond(&self.joint) == 0.0
    }

    /// Whether the data vouches for the words of the smaller `guest` as peers of these, and
    /// nothing in it tells them apart.
    /// `everyone` has the joint slots of all words.
    pub(super) fn admits(&self, guest: &Self, everyone: &Slots<u64>) -> bool {
        let is_outsider = |&(symbol, _): &(Unit, bool)| {
            !self.meanings.contains_key(&symbol) && !guest.meanings.contains_key(&symbol)
        };
        if self.kind != guest.kind
            || self.has_other_form_of(guest)
            || self.after.gaps(&guest.after, |_| true) > 0
            || self.before.gaps(&guest.before, |_| true) > 0
            || self.all_forms.gaps(&guest.all_forms, |_| true) > 0
            || self.neighbours.gaps(&guest.neighbours, is_outsider) > 0
            || !self.vouches_for(guest)
            || !self.is_open() && guest.neighbours.is_stranger_to(&self.neighbours, is_outsider)
        {
            return false;
        }
        let (agree, disagree) = self.minimal_pairs(guest);
        if disagree > agree
            || guest.joint.keeps_to_a_corner_of(&self.joint) && 4 * agree < guest.uses
        {
            return false;
        }
        match self.joint.gaps(&guest.joint, |_| true) {
            0 => true,
            // A gap on one side, which the targets do not show, between words that are exchanged
            // all over the data, is a hole in the sample: the very thing to fill. But a slot that
            // other words fill belongs to their type.
            1 => {
                let is_contested = |slot: &u64| {
                    2 * (self.joint.seen(slot) + guest.joint.seen(slot)) < everyone.seen(slot)
                };
                4 * agree >= guest.uses && self.joint.gaps(&guest.joint, is_contested) == 0
            }
            _ => false,
        }
    }

    pub(super) fn joint(&self) -> &Slots<u64> {
        &self.joint
    }

    /// Two words with one meaning (`ate`, `eaten`) divide its uses between them.
    fn has_other_form_of(&self, guest: &Self) -> bool {
        guest.meanings.iter().any(|(symbol, &copy)| {
            self.meanings.get(symbol).is_some_and(|&also_copy| !(copy && also_copy))
        })
    }

    /// The minimal pairs whose targets differ only in these words' meanings, and the others.
    fn minimal_pairs(&self, guest: &Self) -> (u32, u32) {
        let verdicts = guest
            .outcomes
            .iter()
            .filter_map(|(context, outcome)| Some(self.outcomes.get(context)? == outcome));
        verdicts.fold((0, 0), |(agree, disagree), same| {
            (agree + u32::from(same), disagree + u32::from(!same))
        })
    }

    /// The log of the unnormalised probability that `guest` is of this type.
    ///
    /// What is counted is all uses of a meaning. So a type whose words take only a part of them
    /// (`eaten`) gains nothing by being narrow, unless the guest has another form too.
    pub(super) fn log_odds(&self, guest: &Self) -> f64 {
        let log_chance =
            |seen: u32| ((f64::from(seen) + 0.1) / (f64::from(self.all_forms.uses()) + 1.0)).ln();
        let by_other_forms = |profile: &Self| profile.all_forms.uses() - profile.joint.uses();
        let own: f64 = guest
            .joint
            .sorted()
            .map(|(slot, uses)| f64::from(uses) * log_chance(self.joint.seen(&slot)))
            .sum();
        (self.members.len() as f64).ln()
            + own
            + f64::from(by_other_forms(guest)) * log_chance(by_other_forms(self))
    }

    /// The share of these words' uses that are in slots where `other` was never seen.
    pub(super) fn share_beyond(&self, other: &Self) -> f64 {
        self.joint.share_beyond(&other.joint)
    }
}
