//! Tiny corpora for the tests of each step. A row is written `walk twice => WALK WALK`.

use super::bitext::{Bitext, Side, Unit};
use super::meanings::Meaning;
use super::profile::{Member, Profile, profile_senses};
use super::senses::Kinds;
use super::slots::Slots;
use super::uses::{Use, find_uses};
use crate::data::Examples;
use crate::learn::thresholds::lexicon::MOST_TOKENS;

/// The rows, once with each word in place of `@`. In the target, `@` is its upper case and `$` its copy.
pub(super) fn with_each(words: &str, rows: &[&str]) -> Vec<String> {
    let fill = |row: &str, word: &str| {
        let (source, target) = row.split_once(" => ").unwrap();
        let target = target.replace('@', &word.to_uppercase()).replace('$', word);
        format!("{} => {target}", source.replace('@', word))
    };
    rows.iter().flat_map(|row| words.split(' ').map(|word| fill(row, word))).collect()
}

/// Each row `times` times, with a word at the end of its source that keeps it from being a repeat.
pub(super) fn repeated(times: usize, rows: &[String]) -> Vec<String> {
    let vary = |nth| rows.iter().map(move |row| row.replace(" => ", &format!(" w{nth} => ")));
    (0..times).flat_map(vary).collect()
}

pub(super) fn examples(rows: &[impl AsRef<str>]) -> Examples {
    Examples::from_pairs(rows.iter().map(|row| row.as_ref().split_once(" => ").unwrap()))
}

/// So many uses in each slot.
pub(super) fn slots(counts: &[(u64, usize)]) -> Slots<u64> {
    let mut slots = Slots::default();
    for &(slot, uses) in counts {
        (0..uses).for_each(|_| slots.record([slot]));
    }
    slots
}

impl Side {
    pub(super) fn unit(&self, text: &str) -> Unit {
        self.find(text).unwrap_or_else(|| panic!("no row has {text}"))
    }

    pub(super) fn spelled(&self, units: &[Unit], between: &str) -> String {
        Vec::from_iter(units.iter().map(|&unit| self.text(unit))).join(between)
    }
}

impl Bitext {
    pub(super) fn tiny(rows: &[impl AsRef<str>]) -> Self {
        Self::of_all(&examples(rows))
    }

    pub(super) fn of_all(examples: &Examples) -> Self {
        Self::of(
            &super::bitext::Sides::of(examples),
            &Vec::from_iter(0..examples.len()),
            None,
            MOST_TOKENS,
        )
    }

    /// A word means its copy, or else its upper case, less any `_ending`.
    pub(super) fn given_meanings(&self) -> Vec<Option<Meaning>> {
        let meaning = |word: Unit| {
            let text = self.source.text(word);
            let copy = self.target.find(text);
            let lemma = || self.target.find(&text.split('_').next()?.to_uppercase());
            Some(Meaning {
                symbol: copy.or_else(lemma)?,
                is_copy: copy.is_some(),
                is_phrase: false,
                is_reliable: true,
            })
        };
        self.source.all_units().map(meaning).collect()
    }

    pub(super) fn uses(&self) -> Vec<Use> {
        find_uses(self, &self.given_meanings())
    }

    pub(super) fn profiles(&self) -> Vec<Profile> {
        let uses = self.uses();
        profile_senses(&uses, &self.given_meanings(), &Kinds::of(&uses))
    }

    /// Each group's words. Both the groups and their words are in alphabetical order.
    pub(super) fn groups<'a>(&self, groups: impl Iterator<Item = &'a Vec<Member>>) -> Vec<String> {
        let spell = |members: &Vec<Member>| {
            let mut words = Vec::from_iter(members.iter().map(|it| self.source.text(it.word)));
            words.sort_unstable();
            words.join(" ")
        };
        let mut spelled = Vec::from_iter(groups.map(spell));
        spelled.sort_unstable();
        spelled
    }
}
