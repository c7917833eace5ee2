//! The kernel: the one check of LexSym's Eq. 2, and the only maker of a [`Hom`].
//!
//! Eq. 2 asks that r(x) = r(f(x)) for every tuple x. A tuple of fixed symbols is its own image, so
//! only two kinds of fact need a look: those that hold a moved symbol must stay true, and those
//! that hold a moved symbol's image must have been true of every preimage.

use smallvec::SmallVec;

use super::structure::{Fact, Relation, sort_tuples};
use super::{Lexicon, Symbol};

type Moves = SmallVec<[(Symbol, Symbol); 4]>;
type Tuple = SmallVec<[Symbol; 4]>;

/// A map of symbols that preserves every relation, both ways, wherever it is defined.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Hom {
    /// Sorted, with no fixed points.
    moves: Moves,
    global: bool,
}

impl Hom {
    /// The image of `symbol`.
    pub fn apply(&self, symbol: Symbol) -> Symbol {
        image(&self.moves, symbol)
    }

    /// Each symbol that moves, and its image.
    pub fn moves(&self) -> &[(Symbol, Symbol)] {
        &self.moves
    }

    /// Whether the map was checked on the whole lexicon, and not on a few symbols only.
    pub fn is_global(&self) -> bool {
        self.global
    }

    /// Whether it is global, and merges nothing.
    pub(crate) fn is_symmetry(&self) -> bool {
        let mut reached = Tuple::from_iter(self.moves.iter().map(|&(_, to)| to));
        reached.sort_unstable();
        self.global && self.moves.iter().map(|&(from, _)| from).eq(reached)
    }
}

/// Why a map is no homomorphism. Symbols are given by name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// A fact becomes false.
    #[error("{relation}({}) holds, but {relation}({}) does not", .tuple.join(", "), .image.join(", "))]
    #[non_exhaustive]
    Lost {
        /// The relation's name.
        relation: String,
        /// The tuple that is in the relation.
        tuple: Vec<String>,
        /// Its image, which is not.
        image: Vec<String>,
    },
    /// A falsehood becomes a fact.
    #[error("{relation}({}) does not hold, but {relation}({}) does", .tuple.join(", "), .image.join(", "))]
    #[non_exhaustive]
    Gained {
        /// The relation's name.
        relation: String,
        /// The tuple that is not in the relation.
        tuple: Vec<String>,
        /// Its image, which is.
        image: Vec<String>,
    },
    /// The map sends this symbol to two others.
    #[error("`{0}` has two images")]
    TwoImages(String),
    /// The map holds a symbol of another lexicon.
    #[error("the map holds a symbol that is not in the lexicon")]
    ForeignSymbol,
}

impl Lexicon {
    /// Checks the map that makes these moves and fixes all other symbols.
    ///
    /// The time is proportional to the tuples that the moves touch.
    ///
    /// # Errors
    ///
    /// If the map is no homomorphism.
    pub fn check(&self, moves: &[(Symbol, Symbol)]) -> Result<Hom, Violation> {
        self.check_on(None, moves)
    }

    /// Checks a *local* map: relations need to be preserved only among `symbols`, such as those of
    /// one example. Moves of other symbols are left out of the result.
    ///
    /// # Errors
    ///
    /// If the map does not preserve the relations among those symbols.
    pub fn check_local(
        &self,
        symbols: &[Symbol],
        moves: &[(Symbol, Symbol)],
    ) -> Result<Hom, Violation> {
        if symbols.is_sorted() {
            return self.check_on(Some(symbols), moves);
        }
        let mut sorted = symbols.to_vec();
        sorted.sort_unstable();
        self.check_on(Some(&sorted), moves)
    }

    fn check_on(
        &self,
        domain: Option<&[Symbol]>,
        moves: &[(Symbol, Symbol)],
    ) -> Result<Hom, Violation> {
        let map = Map { domain, moves: self.as_function(domain, moves)? };
        if !(domain.is_none() && self.is_large_symmetry(&map.moves)) {
            self.facts_stay_true(&map)?;
            self.facts_were_true(&map)?;
        }
        Ok(Hom { moves: map.moves, global: domain.is_none() })
    }

    fn as_function(
        &self,
        domain: Option<&[Symbol]>,
        moves: &[(Symbol, Symbol)],
    ) -> Result<Moves, Violation> {
        if moves.iter().any(|&(from, to)| from.max(to).index() >= self.len()) {
            return Err(Violation::ForeignSymbol);
        }
        let mut moves = Moves::from_slice(moves);
        moves.sort_unstable();
        moves.dedup();
        if let Some(pair) = moves.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Violation::TwoImages(self.name(pair[0].0).to_owned()));
        }
        moves.retain(|&mut (from, to)| from != to && contains(domain, from));
        Ok(moves)
    }

    /// A shortcut for a permutation that touches much of the lexicon: it is a symmetry if it maps each
    /// relation onto itself. Sorting the images is far kinder to the cache than looking each one up.
    fn is_large_symmetry(&self, moves: &[(Symbol, Symbol)]) -> bool {
        let structure = self.structure();
        let touched: usize = moves.iter().map(|&(moved, _)| structure.count_facts_of(moved)).sum();
        if 16 * touched < structure.weight() {
            return false;
        }
        let mut images: Vec<Symbol> = moves.iter().map(|&(_, to)| to).collect();
        images.sort_unstable();
        let mut table: Vec<Symbol> = self.symbols().collect();
        moves.iter().for_each(|&(from, to)| table[from.index()] = to);
        let is_kept = |(index, relation): (u32, &Relation)| {
            // The same two sets, as bits.
            if let Some(matrix) = structure.matrix(index) {
                let before = matrix.pairs_with(moves.iter().map(|&(moved, _)| moved));
                return before.image(&table).is_some_and(|after| before == after);
            }
            let moving = relation
                .tuples()
                .filter(|tuple| tuple.iter().any(|&symbol| table[symbol.index()] != symbol));
            let before: Vec<Symbol> = moving.flatten().copied().collect();
            let mut after: Vec<Symbol> =
                before.iter().map(|symbol| table[symbol.index()]).collect();
            sort_tuples(&mut after, relation.arity);
            before == after
        };
        moves.iter().map(|&(from, _)| from).eq(images)
            && (0..).zip(structure.relations()).all(is_kept)
    }

    fn facts_stay_true(&self, map: &Map<'_>) -> Result<(), Violation> {
        let structure = self.structure();
        for &(moved, _) in &map.moves {
            for &fact in structure.facts_of(moved) {
                let tuple = structure.tuple(fact);
                if !tuple.iter().all(|&symbol| contains(map.domain, symbol)) {
                    continue;
                }
                let mapped: Tuple = tuple.iter().map(|&symbol| image(&map.moves, symbol)).collect();
                if !structure.holds(fact.relation, &mapped) {
                    let (relation, tuple, image) = self.spell(fact, tuple, &mapped);
                    return Err(Violation::Lost { relation, tuple, image });
                }
            }
        }
        Ok(())
    }

    fn facts_were_true(&self, map: &Map<'_>) -> Result<(), Violation> {
        let structure = self.structure();
        let mut inverse: Moves = map.moves.iter().map(|&(from, to)| (to, from)).collect();
        inverse.sort_unstable();
        let preimages = |symbol: Symbol| {
            let moved = inverse[inverse.partition_point(|&(to, _)| to < symbol)..].iter();
            let mut all: Tuple =
                moved.take_while(|&&(to, _)| to == symbol).map(|&(_, from)| from).collect();
            if contains(map.domain, symbol) && image(&map.moves, symbol) == symbol {
                all.push(symbol);
            }
            all
        };
        for reached in inverse.chunk_by(|a, b| a.0 == b.0) {
            for &fact in structure.facts_of(reached[0].0) {
                let tuple = structure.tuple(fact);
                let mut choices = SmallVec::<[Tuple; 4]>::new();
                tuple.iter().for_each(|&symbol| choices.push(preimages(symbol)));
                if let Some(falsehood) =
                    find_in_product(&choices, |t| !structure.holds(fact.relation, t))
                {
                    let (relation, tuple, image) = self.spell(fact, &falsehood, tuple);
                    return Err(Violation::Gained { relation, tuple, image });
                }
            }
        }
        Ok(())
    }

    fn spell(
        &self,
        fact: Fact,
        tuple: &[Symbol],
        image: &[Symbol],
    ) -> (String, Vec<String>, Vec<String>) {
        let names = |symbols: &[Symbol]| symbols.iter().map(|&s| self.name(s).to_owned()).collect();
        (self.structure().relation(fact).name.clone(), names(tuple), names(image))
    }
}

struct Map<'a> {
    /// Sorted; `None` is the whole lexicon.
    domain: Option<&'a [Symbol]>,
    moves: Moves,
}

fn contains(domain: Option<&[Symbol]>, symbol: Symbol) -> bool {
    domain.is_none_or(|symbols| symbols.binary_search(&symbol).is_ok())
}

fn image(moves: &[(Symbol, Symbol)], symbol: Symbol) -> Symbol {
    moves.binary_search_by_key(&symbol, |&(from, _)| from).map_or(symbol, |at| moves[at].1)
}

/// The first tuple of the product that passes `test`. Each one before it is a distinct fact, so
/// this never takes longer than the relation is large.
fn find_in_product(choices: &[Tuple], test: impl Fn(&[Symbol]) -> bool) -> Option<Tuple> {
    let mut tuple: Tuple =
        choices.iter().map(|choice| choice.first().copied()).collect::<Option<_>>()?;
    let mut digits: SmallVec<[usize; 4]> = smallvec::smallvec![0; choices.len()];
    while !test(&tuple) {
        let carry = (0..choices.len()).find(|&at| digits[at] + 1 < choices[at].len())?;
        digits[..carry].fill(0);
        digits[carry] += 1;
        (0..=carry).for_each(|at| tuple[at] = choices[at][digits[at]]);
    }
    Some(tuple)
}
