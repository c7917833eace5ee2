//! Making a symmetry move fewer symbols.

use rustc_hash::FxHashSet;

use crate::lexicon::maps::budget::Budget;
use crate::lexicon::maps::stabiliser;
use crate::lexicon::{Hom, Lexicon, Symbol};

/// The symbols and facts that all the attempts may look at, since each searches a whole group.
const EFFORT: usize = 400_000;

/// A symmetry that does the same to `from`. In all but large lexicons, none moves a proper subset
/// of what it moves.
pub(super) fn shrink(lexicon: &Lexicon, symmetry: Hom, from: Symbol, budget: &Budget) -> Hom {
    let to = symmetry.apply(from);
    let mut best = part_around(lexicon, &symmetry, from).unwrap_or(symmetry);
    let moved: Vec<Symbol> = best.moves().iter().map(|&(symbol, _)| symbol).collect();
    let mut attempts = EFFORT / (lexicon.len() + lexicon.structure().fact_count());
    for symbol in moved {
        if attempts == 0 {
            break;
        }
        if symbol == from || symbol == to || best.apply(symbol) == symbol {
            continue;
        }
        attempts -= 1;
        let fixed = lexicon.symbols().filter(|&s| s == symbol || best.apply(s) == s).collect();
        best = stabiliser(lexicon, fixed, budget).taking(lexicon, from, to).unwrap_or(best);
    }
    best
}

/// The cycles that facts link to the cycle of `start`. No fact sees both them and the others.
fn part_around(lexicon: &Lexicon, symmetry: &Hom, start: Symbol) -> Option<Hom> {
    let structure = lexicon.structure();
    let (mut seen, mut waiting) = (FxHashSet::from_iter([start]), vec![start]);
    let mut moves = Vec::new();
    while let Some(symbol) = waiting.pop() {
        let image = symmetry.apply(symbol);
        moves.push((symbol, image));
        let neighbours = structure.facts_of(symbol).iter().flat_map(|&fact| structure.tuple(fact));
        let linked = neighbours.copied().chain([image]);
        waiting
            .extend(linked.filter(|&other| symmetry.apply(other) != other && seen.insert(other)));
    }
    lexicon.check(&moves).ok()
}
