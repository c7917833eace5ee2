//! The symmetries that an edit gained or lost.
//!
//! Symbols are matched by name, and a group fixes the symbols that its lexicon lacks. One group is
//! within the other exactly when the other's kernel accepts each of its generators.
//!
//! An edit can change every fact and keep the group, as when each winner of a game becomes the
//! loser.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::facts::sides;
use super::{Edit, NamedFact};
use crate::lexicon::symmetry::short_cycles;
use crate::lexicon::{Count, Group, Hom, Lexicon, Symbol};

/// How many witnesses are built for orbits that fell apart. Each takes a pass over the lexicon.
const MOST_SPLITS: usize = 100;

/// How the groups of two lexicons differ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GroupDiff {
    /// The order of the old lexicon's group.
    pub old_order: Count,
    /// The order of the new lexicon's group.
    pub new_order: Count,
    /// Symmetries of the old lexicon alone, smallest first, each lost through another edit.
    pub lost: Vec<Change>,
    /// Likewise, of the new lexicon alone.
    pub gained: Vec<Change>,
    /// If not, the budget ran out: the orders are lower bounds, and there may be more changes.
    pub is_complete: bool,
    /// Why a search counts for nothing, if that was not its budget.
    pub(crate) fault: Option<String>,
}

/// A symmetry that only one of two lexicons has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The name of each symbol that it moves, and of the image.
    #[serde(serialize_with = "as_object")]
    pub map: Vec<(String, String)>,
    /// The same for people, as `(red blue)(RED BLUE)`, and cut short if it is long.
    pub cycles: String,
    /// An edit that is enough to keep it from the other lexicon.
    pub cause: Edit,
}

fn as_object<S: serde::Serializer>(map: &[(String, String)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(map.iter().map(|(from, to)| (from, to)))
}

struct Version<'a> {
    lexicon: &'a Lexicon,
    group: Group,
    /// The edits that say that a fact, or a symbol, is in this version alone.
    own_fact: fn(NamedFact) -> Edit,
    own_symbol: fn(String) -> Edit,
}

impl GroupDiff {
    /// Compares the groups. The search for each gets `budget` steps.
    pub fn between(old: &Lexicon, new: &Lexicon, budget: u64) -> Self {
        let version = |lexicon, own_fact, own_symbol| Version {
            lexicon,
            group: Group::within(lexicon, budget),
            own_fact,
            own_symbol,
        };
        let old = version(old, Edit::RemovedFact as fn(_) -> _, Edit::RemovedSymbol as fn(_) -> _);
        let new = version(new, Edit::AddedFact, Edit::AddedSymbol);
        Self {
            old_order: old.group.order().clone(),
            new_order: new.group.order().clone(),
            lost: old.missing_from(&new),
            gained: new.missing_from(&old),
            is_complete: old.group.is_complete() && new.group.is_complete(),
            fault: old.group.refusal().or(new.group.refusal()),
        }
    }

    /// Whether any symmetry was gained or lost.
    pub fn has_changes(&self) -> bool {
        !self.lost.is_empty() || !self.gained.is_empty()
    }
}

impl Version<'_> {
    fn missing_from(&self, other: &Self) -> Vec<Change> {
        let splits = self.across_splits(other);
        let mut candidates: Vec<&Hom> = splits.iter().chain(self.group.generators()).collect();
        candidates.sort_by_key(|map| map.moves().len());
        let mut witnesses: IndexMap<Edit, &Hom> = IndexMap::new();
        for map in candidates {
            if let Some(cause) = self.obstacle(other, map) {
                witnesses.entry(cause).or_insert(map);
            }
        }
        let name = |symbol| self.lexicon.name(symbol).to_owned();
        let change = |(cause, map): (Edit, &Hom)| Change {
            map: map.moves().iter().map(|&(from, to)| (name(from), name(to))).collect(),
            cycles: short_cycles(self.lexicon, map),
            cause,
        };
        witnesses.into_iter().map(change).collect()
    }

    /// Symmetries between the parts into which the other version splits an orbit. They are often
    /// smaller than the generators, which may also hide one edit behind another.
    fn across_splits(&self, other: &Self) -> Vec<Hom> {
        let pairs = self.group.orbits().iter().filter(|orbit| orbit.len() > 1).flat_map(|orbit| {
            // Each symbol that the other version lacks is a part by itself.
            let part = |symbol: Symbol| match self.counterpart(other, symbol) {
                Some(there) => Ok(other.group.orbit(there).first()),
                None => Err(symbol),
            };
            let mut seen = IndexSet::new();
            let mut firsts =
                Vec::from_iter(orbit.iter().copied().filter(|&symbol| seen.insert(part(symbol))));
            firsts.sort_by_key(|&symbol| part(symbol).is_err());
            (1..firsts.len()).map(move |at| (firsts[0], firsts[at]))
        });
        pairs
            .take(MOST_SPLITS)
            .filter_map(|(from, to)| self.group.taking(self.lexicon, from, to))
            .collect()
    }

    fn counterpart(&self, other: &Self, symbol: Symbol) -> Option<Symbol> {
        other.lexicon.symbol(self.lexicon.name(symbol))
    }

    /// Why a symmetry of this version is none of the other, if it is none.
    fn obstacle(&self, other: &Self, map: &Hom) -> Option<Edit> {
        let there = |symbol| self.counterpart(other, symbol).ok_or(symbol);
        let moves = map.moves().iter().map(|&(from, to)| Ok((there(from)?, there(to)?)));
        let violation = match moves.collect::<Result<Vec<_>, Symbol>>() {
            Ok(moves) => other.lexicon.check(&moves).err()?,
            Err(symbol) => return Some((self.own_symbol)(self.lexicon.name(symbol).to_owned())),
        };
        // The other version has one of two tuples, and this one has both or neither.
        let (relation, present, absent) = sides(&violation)?;
        match NamedFact::find(self.lexicon, relation, absent) {
            Some(fact) => Some((self.own_fact)(fact)),
            None => NamedFact::find(other.lexicon, relation, present).map(other.own_fact),
        }
    }
}
