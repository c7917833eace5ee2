//! The training rows as sequences of *units*: bi-symbols, with all the names of one kind as one.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::IndexedRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bisymbols::{Step, is_spelled_leaf, spell, steps};
use crate::augment::linked::Linked;
use crate::augment::{BiSymbol, Random};
use crate::data::tree::Notation;

/// Fewer names than this are no kind, and fewer rows than this do not tie a name to a word.
const FEW: usize = 3;

pub(super) struct Units {
    /// For each unit, the bi-symbols that it stands for. Unit 0 is the end, and has none.
    members: Vec<Vec<BiSymbol>>,
    pub(super) sequences: Vec<Vec<u32>>,
    /// A unit, the names that come next, and which of them were seen there.
    names_after: FxHashMap<(u32, u32), Vec<usize>>,
}

impl Units {
    /// The units, and each row's own bi-symbols.
    pub(super) fn new<'a>(notation: &Notation, rows: &[Linked<'a>]) -> (Self, Vec<Vec<BiSymbol>>) {
        let describe = |(row, steps): (&Linked<'a>, Vec<Step>)| {
            let kind = |step| kind(row, step).filter(|_| !notation.is_flat());
            Vec::from_iter(steps.iter().map(|step| (spell(row, step), kind(step))))
        };
        let described: Vec<Vec<(BiSymbol, Option<&str>)>> =
            rows.iter().zip(all_steps(notation, rows)).map(describe).collect();
        let mut kinds: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for ((_, symbol), kind) in described.iter().flatten() {
            kind.inspect(|kind| _ = kinds.entry(kind).or_default().insert(symbol));
        }

        let mut units = Self {
            members: vec![Vec::new()],
            sequences: Vec::new(),
            names_after: FxHashMap::default(),
        };
        let mut unit_of: FxHashMap<Result<&str, &BiSymbol>, u32> = FxHashMap::default();
        let mut member_of: FxHashMap<(u32, &BiSymbol), usize> = FxHashMap::default();
        for row in &described {
            let mut sequence: Vec<u32> = Vec::with_capacity(row.len());
            for (bisymbol, kind) in row {
                let kind = kind.filter(|kind| kinds[kind].len() >= FEW);
                let unit = *unit_of.entry(kind.ok_or(bisymbol)).or_insert_with(|| {
                    units.members.push(Vec::new());
                    units.members.len() as u32 - 1
                });
                let members = &mut units.members[unit as usize];
                let member = *member_of.entry((unit, bisymbol)).or_insert_with(|| {
                    members.push(bisymbol.clone());
                    members.len() - 1
                });
                if kind.is_some() {
                    let before = sequence.last().copied().unwrap_or(0);
                    units.names_after.entry((before, unit)).or_default().push(member);
                }
                sequence.push(unit);
            }
            units.sequences.push(sequence);
        }
        units.names_after.retain(|_, seen| seen.len() >= FEW);
        for seen in units.names_after.values_mut() {
            seen.sort_unstable();
            seen.dedup();
        }
        let own = |row: Vec<(BiSymbol, _)>| row.into_iter().map(|(bisymbol, _)| bisymbol).collect();
        (units, described.into_iter().map(own).collect())
    }

    /// The number of units, with the end.
    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    /// One bi-symbol for each unit, which for a kind of names is its first.
    pub(super) fn samples(&self) -> impl Iterator<Item = (&str, &str)> {
        let firsts = self.members.iter().map(|members| members.first());
        firsts.map(|first| first.map_or(("", ""), |(words, symbol)| (words.trim(), symbol)))
    }

    /// Chooses the names. Each is one that was seen after the word before it, since that word may
    /// agree with it, and none is used twice if that can be helped.
    pub(super) fn fill(&self, sequence: &[u32], random: &mut Random) -> Vec<BiSymbol> {
        let mut row: Vec<BiSymbol> = Vec::with_capacity(sequence.len());
        for (at, &unit) in sequence.iter().enumerate() {
            let members = &self.members[unit as usize];
            let before = at.checked_sub(1).map_or(0, |before| sequence[before]);
            let mut draw = || match self.names_after.get(&(before, unit)) {
                Some(seen) => seen.choose(random).map(|&member| &members[member]),
                None => members.choose(random),
            };
            let tries = if members.len() > 1 { 8 } else { 0 };
            let is_fresh = |name: &&BiSymbol| row.iter().all(|used| used.1 != name.1);
            let chosen = (0..tries).find_map(|_| draw().filter(is_fresh)).or(members.first());
            row.extend(chosen.cloned());
        }
        row
    }
}

pub(super) fn all_steps(notation: &Notation, rows: &[Linked<'_>]) -> Vec<Vec<Step>> {
    let mut name_words = FxHashSet::default();
    for row in rows.iter().filter(|_| !notation.is_flat()) {
        let names = steps(row, |_| false).into_iter().filter(|step| is_spelled_leaf(row, step));
        name_words.extend(names.flat_map(|step| &row.words[step.words]).map(|word| word.text));
    }
    rows.iter().map(|row| steps(row, |word| name_words.contains(word))).collect()
}

/// For a name, the operator that it is an argument of.
pub(super) fn kind<'a>(row: &Linked<'a>, step: &Step) -> Option<&'a str> {
    let node = step.node.filter(|_| is_spelled_leaf(row, step))?;
    if let Some(bracket) = row.symbol(node).find('(') {
        return Some(&row.symbol(node)[..=bracket]);
    }
    // The arguments of one operator may be of different kinds, so only a lone one is pooled.
    let parent = node.checked_sub(1)?;
    (row.nodes[parent].arity == 1).then(|| row.symbol(parent))
}
