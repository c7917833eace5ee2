//! A lexicon's automorphism group.

use rand::seq::index;
use rand::{Rng, SeedableRng};

use super::chain::Chain;
use super::count::Count;
use super::graph::Graph;
use super::search::{Found, search};
use super::tree::{Permutation, symmetric_generators};
use super::twins::{Classes, renumber_for_locality, twins_apart_from};
use super::{describe, dot, homomorphisms};
use crate::lexicon::{Hom, Lexicon, Symbol};
use crate::{Error, Result};

/// The symmetries of a lexicon: the permutations of its symbols that preserve every relation.
///
/// The search is deterministic and exact, and the kernel has checked every generator.
/// A method that takes a lexicon must be given the one that the group was found for.
#[derive(Debug)]
pub struct Group {
    /// The group of the twin quotient, whose vertices are the classes of `twins`.
    found: Found,
    twins: Classes,
    /// The position in the layout of each symbol's class.
    positions: Vec<u32>,
    order: Count,
    generators: Vec<Hom>,
    orbits: Vec<Vec<Symbol>>,
    orbit_of: Vec<u32>,
    /// What the kernel said of a generator, which only a fault in the search can cause.
    refusal: Option<String>,
}

impl Group {
    /// The steps that [`Self::of`] may take. A step is about one look at one tuple.
    pub const DEFAULT_BUDGET: u64 = 2_000_000_000;

    /// Finds the group within [`Self::DEFAULT_BUDGET`].
    pub fn of(lexicon: &Lexicon) -> Self {
        Self::within(lexicon, Self::DEFAULT_BUDGET)
    }

    /// Finds the group, or a subgroup if that takes more steps than these.
    pub fn within(lexicon: &Lexicon, steps: u64) -> Self {
        Self::fixing(lexicon, &[], steps)
    }

    /// The symmetries that fix each of these symbols.
    pub(crate) fn fixing(lexicon: &Lexicon, fixed: &[Symbol], steps: u64) -> Self {
        let mut class_of = twins_apart_from(lexicon.structure(), fixed);
        renumber_for_locality(lexicon.structure(), &mut class_of);
        let twins = Classes::new(&class_of);
        let mut graph = Graph::quotient(lexicon.structure(), &class_of);
        graph.colours.mark(
            (0..).map(Symbol).zip(twins.iter().map(<[_]>::len)).filter(|&(_, size)| size > 1),
        );
        graph
            .colours
            .mark(fixed.iter().map(|symbol| (Symbol(class_of[symbol.index()]), symbol.index())));
        let found = search(graph, steps);

        let mut position_of = vec![0; twins.len()];
        (0..)
            .zip(&found.layout)
            .for_each(|(position, class)| position_of[class.index()] = position);
        let within_classes: Count = twins
            .iter()
            .filter(|class| class.len() > 1)
            .map(|class| Count::factorial(class.len()))
            .product();
        let mut group = Self {
            order: found.product.order().times(&within_classes),
            positions: class_of.iter().map(|&class| position_of[class as usize]).collect(),
            found,
            twins,
            generators: Vec::new(),
            orbits: Vec::new(),
            orbit_of: Vec::new(),
            refusal: None,
        };
        group.find_orbits();
        let Err(violation) = group.find_generators(lexicon) else { return group };
        // Nothing that such a search says counts, so all that is known is the identity.
        if fixed.len() < lexicon.len() {
            group = Self::fixing(lexicon, &Vec::from_iter(lexicon.symbols()), steps);
        }
        (group.found.is_complete, group.refusal) = (false, Some(violation));
        group
    }

    /// What the kernel said, if it refused a generator that the search proposed.
    pub(crate) fn refusal(&self) -> Option<String> {
        let fault = |it| format!("the kernel refuses a generator of the group search: {it}");
        self.refusal.as_ref().map(fault)
    }

    /// Fails with the [`Self::refusal`].
    pub(crate) fn confirm(&self) -> Result<()> {
        self.refusal().map_or(Ok(()), |fault| Err(Error::Internal(fault)))
    }

    /// All symbols in some order, and generators of which those that fix the first few symbols
    /// generate all symmetries that do. The kernel has not seen these.
    pub(crate) fn stabiliser_chain(&self) -> (Vec<Symbol>, Vec<Vec<(Symbol, Symbol)>>) {
        let mut chain = Chain::default();
        chain.add(&self.found.product, 0);
        let positions = indexmap::IndexSet::<u32>::from_iter(chain.positions);
        let classes = || positions.iter().map(|&it| self.class_at(it));
        let exchanges =
            classes().flat_map(|it| it.windows(2)).map(|it| vec![(it[0], it[1]), (it[1], it[0])]);
        let generators = chain.generators.into_iter().map(|it| self.lift(it)).chain(exchanges);
        (classes().flatten().copied().collect(), generators.collect())
    }

    fn find_orbits(&mut self) {
        let mut labels = Vec::with_capacity(self.twins.len());
        self.found.product.orbits(&mut labels);
        let mut numbers = vec![None; labels.len()];
        for (symbol, &position) in (0..).map(Symbol).zip(&self.positions) {
            let orbit = *numbers[labels[position as usize] as usize].get_or_insert_with(|| {
                self.orbits.push(Vec::new());
                self.orbits.len() as u32 - 1
            });
            self.orbits[orbit as usize].push(symbol);
            self.orbit_of.push(orbit);
        }
    }

    fn find_generators(&mut self, lexicon: &Lexicon) -> Result<(), String> {
        let mut of_quotient: Vec<Permutation> = Vec::new();
        self.found.product.generators(0, &mut of_quotient);
        let between_classes = of_quotient.into_iter().map(|moves| self.lift(moves));
        // The other classes of an orbit are conjugate to its first.
        let within_classes = self.orbits.iter().flat_map(|orbit| {
            let class = self.class_at(self.positions[orbit[0].index()]);
            let named = move |moves: Permutation| {
                moves
                    .into_iter()
                    .map(|(from, to)| (class[from as usize], class[to as usize]))
                    .collect()
            };
            symmetric_generators(class.len() as u32).map(named)
        });
        let verdicts = between_classes.chain(within_classes).map(|moves| {
            let map = lexicon.check(&moves).map_err(|it| it.to_string())?;
            map.is_symmetry().then_some(map).ok_or_else(|| "it merges two symbols".to_owned())
        });
        self.generators = verdicts.collect::<Result<_, _>>()?;
        Ok(())
    }

    fn class_at(&self, position: u32) -> &[Symbol] {
        self.twins.members(self.found.layout[position as usize].0)
    }

    /// Sends the nth member of each class to the nth of its image.
    fn lift(&self, moves: impl IntoIterator<Item = (u32, u32)>) -> Vec<(Symbol, Symbol)> {
        let members = |position| self.class_at(position).iter().copied();
        moves.into_iter().flat_map(|(from, to)| members(from).zip(members(to))).collect()
    }

    /// If not, the budget ran out, and everything here describes a subgroup.
    pub fn is_complete(&self) -> bool {
        self.found.is_complete
    }

    /// The number of symmetries.
    pub fn order(&self) -> &Count {
        &self.order
    }

    /// Symmetries of which all others are products.
    pub fn generators(&self) -> &[Hom] {
        &self.generators
    }

    /// The sets of symbols that can become each other. A fixed symbol is alone in its orbit.
    pub fn orbits(&self) -> &[Vec<Symbol>] {
        &self.orbits
    }

    /// What a symbol can become, in order. It is empty for a symbol of another lexicon.
    pub fn orbit(&self, symbol: Symbol) -> &[Symbol] {
        self.orbit_of.get(symbol.index()).map_or(&[], |&orbit| &self.orbits[orbit as usize])
    }

    /// The symbols that no symmetry moves.
    pub fn fixed(&self) -> impl Iterator<Item = Symbol> {
        self.orbits.iter().filter(|orbit| orbit.len() == 1).map(|orbit| orbit[0])
    }

    /// The structure in words, such as `S4 x S2` or `S2 wr S3`.
    pub fn structure(&self) -> String {
        describe::structure(&self.found.product, &self.twins)
    }

    /// The lexicon as a graph in the DOT language, with a colour for each orbit.
    pub fn to_dot(&self, lexicon: &Lexicon) -> String {
        dot::dot(lexicon, self)
    }

    /// A symmetry that takes one symbol to another, if there is one.
    pub fn taking(&self, lexicon: &Lexicon, from: Symbol, to: Symbol) -> Option<Hom> {
        self.orbit(from).binary_search(&to).ok()?;
        let (start, end) = (self.positions[from.index()], self.positions[to.index()]);
        if start == end {
            return lexicon.check(&[(from, to), (to, from)]).ok();
        }
        let mut images: Vec<u32> = (0..self.twins.len() as u32).collect();
        self.found.product.take(start, end, &mut images);
        let mut moves = self.lift((0..).zip(images).filter(|(position, image)| position != image));
        // `from` has gone to a twin of `to`.
        let twin = moves.iter().find(|&&(symbol, _)| symbol == from)?.1;
        for (_, image) in moves.iter_mut().filter(|(_, image)| [twin, to].contains(image)) {
            *image = if *image == twin { to } else { twin };
        }
        lexicon.check(&moves).ok()
    }

    /// A symmetry drawn exactly uniformly. It is `None` only for another lexicon than the group's.
    pub fn sample(&self, lexicon: &Lexicon, seed: u64) -> Option<Hom> {
        let all: Vec<Symbol> = (0..self.positions.len() as u32).map(Symbol).collect();
        lexicon.check(&self.sample_on(&all, &mut rand_pcg::Pcg64Mcg::seed_from_u64(seed))).ok()
    }

    /// What a uniformly random symmetry does to these distinct symbols, in time that depends on them alone.
    pub(crate) fn sample_on(
        &self,
        symbols: &[Symbol],
        random: &mut impl Rng,
    ) -> Vec<(Symbol, Symbol)> {
        let mut placed: Vec<(u32, Symbol)> =
            symbols.iter().map(|&symbol| (self.positions[symbol.index()], symbol)).collect();
        placed.sort_unstable();
        let classes = || placed.chunk_by(|a, b| a.0 == b.0);
        let mut images: Vec<u32> = classes().map(|class| class[0].0).collect();
        self.found.product.sample(&mut images, random);
        let mut moves = Vec::with_capacity(symbols.len());
        for (class, image) in classes().zip(images) {
            let members = self.class_at(image);
            let chosen = index::sample(random, members.len(), class.len());
            moves
                .extend(class.iter().zip(chosen).map(|(&(_, symbol), nth)| (symbol, members[nth])));
        }
        moves
    }

    /// The number of homomorphisms, which may merge symbols. It is `None` if that takes more than
    /// `steps` or is too hard, as for thousands of words with unequally many meanings.
    pub fn count_homomorphisms(&self, lexicon: &Lexicon, steps: u64) -> Option<Count> {
        if !self.is_complete() || lexicon.len() != self.positions.len() {
            return None;
        }
        if self.twins.len() == lexicon.len() {
            return Some(self.order.clone());
        }
        let class_of =
            self.positions.iter().map(|&position| self.found.layout[position as usize].0);
        homomorphisms::count(lexicon.structure(), &class_of.collect::<Vec<_>>(), steps)
    }
}
