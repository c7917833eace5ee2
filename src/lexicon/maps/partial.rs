//! A map under construction, and whether it can be finished.

use rustc_hash::FxHashMap;

use super::budget::{Budget, Searched, Stop};
use super::domains::Domain;
use super::encode::Encoding;
use super::orbits::extension;
use super::problem::{Problem, Tuple};
use crate::Error;
use crate::lexicon::{Lexicon, Symbol};

pub(super) struct Partial<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) domains: &'a [Domain],
    /// The image that each symbol tries first.
    namesakes: &'a [Option<Symbol>],
    images: Vec<Option<Symbol>>,
    /// The kind and number of the symbols that each image has.
    preimages: FxHashMap<Symbol, (u32, u32)>,
    /// Made when it is first needed.
    oracle: Option<Oracle<'a>>,
    check_cost: usize,
}

/// What finishes a map when the way is not obvious.
enum Oracle<'a> {
    Solver(Encoding<'a>),
    /// Slower for each answer, but automorphisms need no encoding.
    Group(&'a Lexicon),
}

impl<'a> Oracle<'a> {
    fn new(problem: &Problem<'a>, domains: &'a [Domain], budget: &mut Budget) -> Searched<Self> {
        match (Encoding::new(problem, domains, budget), problem.kernel) {
            (Err(Stop::TooLarge), Some(own)) if problem.is_injective() => Ok(Self::Group(own)),
            (encoding, _) => encoding.map(Self::Solver),
        }
    }
}

impl<'a> Partial<'a> {
    /// Starts with the symbols that have no choice. `None` if those already clash.
    pub(super) fn new(
        problem: &'a Problem<'a>,
        domains: &'a [Domain],
        namesakes: &'a [Option<Symbol>],
        budget: &mut Budget,
    ) -> Searched<Option<Self>> {
        let gains = if problem.both_ways { problem.target.fact_count() } else { 0 };
        let mut partial = Self {
            problem,
            domains,
            namesakes,
            images: vec![None; domains.len()],
            preimages: FxHashMap::default(),
            oracle: None,
            check_cost: domains.len() + problem.source.fact_count() + gains,
        };
        for (symbol, domain) in problem.source.symbols().zip(domains) {
            if let [only] = **domain {
                if !partial.fits(symbol, only, budget)? {
                    return Ok(None);
                }
                partial.assign(symbol, only);
            }
        }
        Ok(Some(partial))
    }

    /// The symbols with no image yet, in order.
    pub(super) fn open(&self) -> Vec<Symbol> {
        self.problem.source.symbols().filter(|s| self.images[s.index()].is_none()).collect()
    }

    /// A symbol's domain in the canonical order: its namesake, then as the target declares them.
    pub(super) fn candidates(&self, symbol: Symbol) -> impl Iterator<Item = Symbol> + use<'a> {
        let domain: &'a [Symbol] = &self.domains[symbol.index()];
        let namesake = self.namesakes.get(symbol.index()).copied().flatten();
        let first = namesake.filter(|image| domain.binary_search(image).is_ok());
        first.into_iter().chain(domain.iter().copied().filter(move |&image| Some(image) != first))
    }

    /// Whether this choice keeps the facts that it completes, and merges nothing that must not be.
    pub(super) fn fits(
        &self,
        symbol: Symbol,
        image: Symbol,
        budget: &mut Budget,
    ) -> Searched<bool> {
        let Problem { source, merging, .. } = self.problem;
        budget.spend(1)?;
        if self.preimages.get(&image).is_some_and(|&(kind, _)| kind != merging.kind(symbol)) {
            return Ok(false);
        }
        let map = |&other: &Symbol| {
            if other == symbol { Some(image) } else { self.images[other.index()] }
        };
        for &fact in source.facts_of(symbol) {
            budget.spend(1)?;
            let mapped: Option<Tuple> = source.tuple(fact).iter().map(map).collect();
            if mapped.is_some_and(|mapped| !self.problem.holds(fact.relation, &mapped)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn assign(&mut self, symbol: Symbol, image: Symbol) {
        self.images[symbol.index()] = Some(image);
        self.preimages.entry(image).or_insert((self.problem.merging.kind(symbol), 0)).1 += 1;
    }

    pub(super) fn unassign(&mut self, symbol: Symbol) {
        if let Some(image) = self.images[symbol.index()].take()
            && let Some((kind, count)) = self.preimages.remove(&image)
            && count > 1
        {
            self.preimages.insert(image, (kind, count - 1));
        }
    }

    /// Some checked map that extends this one.
    pub(super) fn complete(&mut self, budget: &mut Budget) -> Searched<Option<Vec<Symbol>>> {
        budget.spend(self.check_cost)?;
        let open = self.open();
        let guess = self.first_fits(&open, budget);
        open.iter().for_each(|&symbol| self.unassign(symbol));
        match guess?.filter(|images| self.problem.accepts(images)) {
            None if !open.is_empty() => self.solve(&[], budget),
            guess => Ok(guess),
        }
    }

    /// Gives each symbol the first image that fits. That often works, and spares the solver.
    fn first_fits(
        &mut self,
        open: &[Symbol],
        budget: &mut Budget,
    ) -> Searched<Option<Vec<Symbol>>> {
        'symbols: for &symbol in open {
            for image in self.candidates(symbol) {
                if self.fits(symbol, image, budget)? {
                    self.assign(symbol, image);
                    continue 'symbols;
                }
            }
            return Ok(None);
        }
        Ok(self.images.iter().copied().collect())
    }

    /// Some checked map that extends this one and makes none of the `refused` choices, which are
    /// all for one symbol.
    pub(super) fn solve(
        &mut self,
        refused: &[(Symbol, Symbol)],
        budget: &mut Budget,
    ) -> Searched<Option<Vec<Symbol>>> {
        let oracle = match &mut self.oracle {
            Some(oracle) => oracle,
            none => none.insert(Oracle::new(self.problem, self.domains, budget)?),
        };
        let chosen = self.problem.source.symbols().zip(&self.images);
        let chosen = chosen.filter_map(|(symbol, image)| Some((symbol, (*image)?)));
        let found = match oracle {
            Oracle::Solver(encoding) => encoding.solve(chosen, refused, budget)?,
            Oracle::Group(lexicon) => extension(lexicon, &Vec::from_iter(chosen), refused, budget)?,
        };
        let Some(images) = found else { return Ok(None) };
        budget.spend_in_solver(self.check_cost as u64)?;
        let extends = images.len() == self.images.len()
            && self.images.iter().zip(&images).all(|(own, new)| own.is_none_or(|own| own == *new));
        if !extends || !self.problem.accepts(&images) {
            let fault = "the search gave a map that fails the check: please report this as a bug";
            return Err(Stop::Failed(Error::Usage(fault.to_owned())));
        }
        Ok(Some(images))
    }
}
