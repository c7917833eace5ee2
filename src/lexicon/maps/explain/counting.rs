//! Cores that rest on the pigeonhole principle, which a search takes exponential time to confirm.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::obstacle::Core;
use super::replacement::Replacement;
use crate::lexicon::{Fact, Structure, Symbol};

/// Pairs of columns are tried up to this arity.
const MOST_PAIRED: usize = 8;

/// Facts of one relation that have a given symbol in one column, and agree in another. The two
/// columns may be the same.
#[derive(Clone, Copy)]
struct Role {
    relation: u32,
    own: usize,
    shared: usize,
}

/// If `from` fills some role more often than `to` does, then n + 1 such facts are a core, where `to` has n.
pub(super) fn surplus(replacement: Replacement<'_>) -> Option<Core<'_>> {
    let structure = replacement.structure;
    let runs = structure.facts_of(replacement.from).chunk_by(|a, b| a.relation == b.relation);
    let roles = runs.flat_map(|run| {
        let (relation, arity) = (run[0].relation, structure.relation(run[0]).arity);
        let pairs = (0..arity).flat_map(move |own| (0..arity).map(move |shared| (own, shared)));
        pairs
            .filter(move |(own, shared)| own == shared || (3..=MOST_PAIRED).contains(&arity))
            .map(move |(own, shared)| Role { relation, own, shared })
    });
    let cores = roles.filter_map(|role| {
        let [ours, theirs] =
            [replacement.from, replacement.to].map(|symbol| role.most_facts(structure, symbol));
        let facts = ours.get(..=theirs.len())?;
        // If nothing else ties the facts, any but one of them can go to the other symbol's.
        let is_minimal =
            theirs.is_empty() || role.is_star(structure, facts) && role.is_star(structure, &theirs);
        Some(Core { replacement, facts: facts.to_vec(), is_minimal })
    });
    cores.min_by_key(|core| (core.facts.len(), !core.is_minimal))
}

impl Role {
    fn most_facts(self, structure: &Structure, symbol: Symbol) -> Vec<Fact> {
        let mut groups = IndexMap::<Symbol, Vec<Fact>>::new();
        for &fact in structure.facts_in(self.relation, symbol) {
            let tuple = structure.tuple(fact);
            if tuple[self.own] == symbol {
                groups.entry(tuple[self.shared]).or_default().push(fact);
            }
        }
        groups.into_values().max_by_key(Vec::len).unwrap_or_default()
    }

    /// Whether no symbol is repeated, but for those down the role's columns.
    fn is_star(self, structure: &Structure, facts: &[Fact]) -> bool {
        let arity = structure.relations()[self.relation as usize].arity;
        let centre = if self.own == self.shared { 1 } else { 2 };
        let symbols: FxHashSet<_> = facts.iter().flat_map(|&fact| structure.tuple(fact)).collect();
        symbols.len() == centre + facts.len() * (arity - centre)
    }
}
