//! One fact that tells two symbols apart, given the orbits of the others.
//!
//! In a table of features every row is linked to every other through the values, and a core of facts
//! is long and hard to find. The one cell in which two rows differ says more.

use rustc_hash::FxHashSet;

use super::Statement;
use crate::lexicon::{Fact, Group, Lexicon, Symbol};

/// A fact that is false with `replacement` in place of `symbol`, wherever in their orbits its other
/// members go.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Contrast {
    /// The symbol that the fact is about.
    pub symbol: Symbol,
    /// The symbol that cannot take its place.
    pub replacement: Symbol,
    /// It holds `symbol`.
    pub fact: Statement,
    /// Each other member, with its orbit.
    pub orbits: Vec<(Symbol, Vec<Symbol>)>,
}

/// The contrast whose other members can move least. The group is complete, and has the two symbols
/// in different orbits.
pub(super) fn find(lexicon: &Lexicon, group: &Group, from: Symbol, to: Symbol) -> Option<Contrast> {
    let structure = lexicon.structure();
    let orbit_of = |symbol| group.orbit(symbol).first().copied();
    let others = |fact: Fact, symbol: Symbol| {
        structure.tuple(fact).iter().copied().filter(move |&member| member != symbol)
    };
    // What a symmetry keeps of a fact around a symbol.
    let shape = |fact: Fact, symbol: Symbol| {
        let orbit = |&member: &Symbol| orbit_of(member).filter(|_| member != symbol);
        (fact.relation, Vec::from_iter(structure.tuple(fact).iter().map(orbit)))
    };
    // To cite the orbits of the two symbols themselves would beg the question.
    let is_asked = |member| [from, to].map(orbit_of).contains(&orbit_of(member));
    let contrasts = [(from, to), (to, from)].into_iter().flat_map(|(symbol, replacement)| {
        let theirs = structure.facts_of(replacement).iter().map(|&fact| shape(fact, replacement));
        let theirs: FxHashSet<_> = theirs.collect();
        let facts = structure.facts_of(symbol).iter().copied();
        facts
            .filter(move |&fact| !theirs.contains(&shape(fact, symbol)))
            .filter(move |&fact| !others(fact, symbol).any(is_asked))
            .map(move |fact| (symbol, replacement, fact))
    });
    let (symbol, replacement, fact) = contrasts.min_by_key(|&(symbol, _, fact)| {
        others(fact, symbol).map(|member| group.orbit(member).len() - 1).sum::<usize>()
    })?;
    let members = indexmap::IndexSet::<Symbol>::from_iter(others(fact, symbol));
    let orbits = members.into_iter().map(|it| (it, group.orbit(it).to_vec())).collect();
    Some(Contrast { symbol, replacement, fact: Statement::of(lexicon, fact), orbits })
}
