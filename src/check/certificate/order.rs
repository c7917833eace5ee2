//! Bounds on a group's order from generators and a base, with none of the group search's code.
//!
//! For the bound from above, all symbols get one colour, which is refined until nothing changes:
//! two symbols keep one colour only if, for each relation, place and tuple of colours, they stand
//! in equally many distinct tuples. For each symbol of the base in turn, the size of its colour is
//! noted, it gets a colour of its own, and the colours are refined again. The order is exact if
//! each size is that of the orbit, and at the end no two symbols share a colour.

use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Order;
use crate::lexicon::{Fact, Hom, Lexicon, Structure, Symbol};
use crate::semantics::witness::Flaw;

/// The members of tuples that refinement may look at. After that, the order is not shown to be exact.
const EFFORT: usize = 200_000_000;

pub(super) fn symmetry(lexicon: &Lexicon, moves: &[(Symbol, Symbol)]) -> Result<Hom, String> {
    let refused = |violation| format!("the generator is no symmetry: {violation}");
    let map = lexicon.check(moves).map_err(refused)?;
    if map.is_symmetry() { Ok(map) } else { Err("the generator merges two symbols".to_owned()) }
}

/// Fails unless there are at least so many symmetries, and tells whether there are shown to be no more.
pub(super) fn check(lexicon: &Lexicon, generators: &[Hom], claimed: &Order) -> Result<bool, Flaw> {
    let base = Vec::from_iter(claimed.base.iter().copied().map(Symbol));
    let orbits = orbit_sizes(lexicon.len(), generators, &base)?;
    if product(&orbits).to_string() != claimed.order {
        return Err("the generators and the base give another order");
    }
    let mut colours = Colours::of(lexicon.structure());
    let mut agrees = |(&symbol, &orbit): (&Symbol, &usize)| colours.fix(symbol) == Some(orbit);
    Ok(base.iter().zip(&orbits).all(&mut agrees) && colours.sizes.iter().all(|&it| it <= 1))
}

/// For each symbol of the base, the size of its orbit under the generators that fix all before it.
pub(super) fn orbit_sizes(
    symbols: usize,
    generators: &[Hom],
    base: &[Symbol],
) -> Result<Vec<usize>, Flaw> {
    let mut level_of = vec![base.len(); symbols];
    for (level, symbol) in base.iter().enumerate() {
        let unused = level_of.get_mut(symbol.index()).filter(|it| **it == base.len());
        *unused.ok_or("the base has a symbol twice, or one that the lexicon lacks")? = level;
    }
    let mut by_level = vec![Vec::new(); base.len() + 1];
    for generator in generators {
        let first = generator.moves().iter().map(|it| level_of[it.0.index()]).min();
        by_level[first.unwrap_or(base.len())].push(generator);
    }
    let (mut orbits, mut sizes, mut found) =
        (UnionFind::new(symbols), vec![1; symbols], Vec::new());
    for (level, generators) in by_level.iter().enumerate().rev() {
        for &(from, to) in generators.iter().flat_map(|it| it.moves()) {
            let both: usize = [from, to].map(|it| sizes[orbits.find_mut(it.index())]).iter().sum();
            if orbits.union(from.index(), to.index()) {
                sizes[orbits.find_mut(from.index())] = both;
            }
        }
        found.extend(base.get(level).map(|it| sizes[orbits.find_mut(it.index())]));
    }
    found.reverse();
    Ok(found)
}

/// By halves, since an order may have millions of digits.
pub(super) fn product(factors: &[usize]) -> BigUint {
    match factors.split_at(factors.len() / 2) {
        ([], last) => last.iter().map(|&it| BigUint::from(it)).product(),
        (first, second) => product(first) * product(second),
    }
}

/// Colours that every symmetry keeps, provided that it fixes the symbols that were fixed here.
struct Colours<'a> {
    structure: &'a Structure,
    of: Vec<usize>,
    sizes: Vec<usize>,
    effort: usize,
}

impl<'a> Colours<'a> {
    fn of(structure: &'a Structure) -> Self {
        let (of, sizes) = (vec![0; structure.size()], vec![structure.size()]);
        let mut colours = Self { structure, of, sizes, effort: 0 };
        colours.refine((0..structure.size() as u32).map(Symbol).collect());
        colours
    }

    /// Gives the symbol a colour of its own, and tells how many had its old one.
    fn fix(&mut self, symbol: Symbol) -> Option<usize> {
        let size = self.sizes[self.of[symbol.index()]];
        self.recolour(&[symbol]);
        self.refine(vec![symbol]);
        (self.effort <= EFFORT).then_some(size)
    }

    fn recolour(&mut self, symbols: &[Symbol]) {
        for symbol in symbols {
            self.sizes[self.of[symbol.index()]] -= 1;
            self.of[symbol.index()] = self.sizes.len();
        }
        self.sizes.push(symbols.len());
    }

    /// Only the facts of symbols whose colour has changed can tell anything new.
    fn refine(&mut self, mut changed: Vec<Symbol>) {
        while !changed.is_empty() && self.effort <= EFFORT {
            let occurrences = self.occurrences(&std::mem::take(&mut changed));
            let signature = |run: &[Occurrence]| {
                (self.of[run[0].0.index()], Vec::from_iter(run.iter().map(|it| it.1)))
            };
            let mut touched = Vec::from_iter(
                occurrences.chunk_by(|a, b| a.0 == b.0).map(|it| (signature(it), it[0].0)),
            );
            touched.sort_unstable();
            for cell in touched.chunk_by(|a, b| a.0.0 == b.0.0) {
                let mut alike = Vec::from_iter(cell.chunk_by(|a, b| a.0 == b.0));
                alike.sort_by_key(|it| it.len());
                // The untouched symbols keep the old colour. If there are none, the largest class does.
                alike.truncate(alike.len() - usize::from(cell.len() == self.sizes[cell[0].0.0]));
                for run in alike {
                    let start = changed.len();
                    changed.extend(run.iter().map(|it| it.1));
                    self.recolour(&changed[start..]);
                }
            }
        }
    }

    /// Each member of these symbols' facts, sorted.
    fn occurrences(&mut self, symbols: &[Symbol]) -> Vec<Occurrence> {
        let facts = symbols.iter().flat_map(|&it| self.structure.facts_of(it));
        let facts = rustc_hash::FxHashSet::<Fact>::from_iter(facts.copied());
        let (mut kinds, mut occurrences) = (FxHashMap::default(), Vec::new());
        for fact in facts {
            let (tuple, next) = (self.structure.tuple(fact), kinds.len());
            let colours =
                SmallVec::<[usize; 3]>::from_iter(tuple.iter().map(|it| self.of[it.index()]));
            let kind = *kinds.entry((fact.relation, colours)).or_insert(next);
            occurrences.extend(tuple.iter().enumerate().map(|(place, &it)| (it, (kind, place))));
        }
        self.effort += occurrences.len();
        occurrences.sort_unstable();
        occurrences
    }
}

/// A symbol, a number for the relation and the colours of one of its facts, and its place there.
type Occurrence = (Symbol, (usize, usize));
