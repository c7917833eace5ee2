//! Visiting maps in the canonical order, whatever order the solver finds them in.
//!
//! The walk chooses images symbol by symbol, and enters a branch only with a *witness*: a checked
//! map that lies in it. So it meets no dead ends, and the solver only ever answers yes or no.

use std::ops::ControlFlow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::{Budget, Searched, Stop};
use super::partial::Partial;
use crate::lexicon::{Group, Lexicon, Symbol};

type Witness = Rc<[Symbol]>;

pub(super) struct Walk<'a, 'b> {
    pub(super) partial: &'b mut Partial<'a>,
    /// The target, if maps that one of its symmetries turns into each other are visited once.
    pub(super) modulo: Option<&'b Lexicon>,
    pub(super) budget: &'b mut Budget,
}

/// The choice of one symbol's image.
struct Branching<'a> {
    symbol: Symbol,
    /// Each candidate, with the number of candidates that it stands for.
    untried: Box<dyn Iterator<Item = (Symbol, usize)> + 'a>,
    tried: Vec<(Symbol, Symbol)>,
    /// For a candidate that is still to come.
    witness: Option<Witness>,
    /// It holds every symmetry of the target that fixes the images chosen before this one.
    group: Option<Rc<Group>>,
}

impl<'a> Walk<'a, '_> {
    /// Visits each way to map `symbols` that extends to a map, of which `witness` is one. The
    /// visitor gets that map, and numbers whose product is the size of its class.
    pub(super) fn run(
        &mut self,
        symbols: &[Symbol],
        mut witness: Witness,
        mut visit: impl FnMut(&[Symbol], &[usize]) -> ControlFlow<()>,
    ) -> Searched<()> {
        let mut path: Vec<Branching<'a>> = Vec::new();
        let (mut images, mut weights) = (Vec::new(), Vec::new());
        loop {
            if let Some(&symbol) = symbols.get(path.len()) {
                let group = path.last().and_then(|parent| parent.group.clone());
                path.push(self.branch(symbol, witness, group, &images)?);
            } else if visit(&witness, &weights).is_break() {
                return Ok(());
            }
            witness = loop {
                let depth = path.len().saturating_sub(1);
                let Some(last) = path.last_mut() else { return Ok(()) };
                images.truncate(depth);
                weights.truncate(depth);
                if let Some((witness, weight)) = self.advance(last)? {
                    images.push(witness[last.symbol.index()]);
                    weights.push(weight);
                    break witness;
                }
                path.pop();
            };
        }
    }

    /// Of the candidates that a symmetry fixing `chosen` exchanges, only the first is kept. So a
    /// map is visited just when it is the first of its class.
    fn branch(
        &mut self,
        symbol: Symbol,
        witness: Witness,
        mut group: Option<Rc<Group>>,
        chosen: &[Symbol],
    ) -> Searched<Branching<'a>> {
        let candidates = self.partial.candidates(symbol);
        let untried: Box<dyn Iterator<Item = _>> = match self.modulo {
            None => Box::new(candidates.map(|image| (image, 1))),
            Some(target) => {
                let mut fitting = Vec::new();
                for image in candidates {
                    if self.partial.fits(symbol, image, self.budget)? {
                        fitting.push(image);
                    }
                }
                let mut leaders = first_of_each_orbit(&fitting, group.as_deref());
                // Where the larger group exchanges none of them, the smaller need not be found.
                if leaders.len() < fitting.len() {
                    group = Some(Rc::new(self.stabiliser(target, chosen)?));
                    leaders = first_of_each_orbit(&fitting, group.as_deref());
                }
                Box::new(leaders.into_iter())
            }
        };
        Ok(Branching { symbol, untried, tried: Vec::new(), witness: Some(witness), group })
    }

    fn stabiliser(&mut self, target: &Lexicon, chosen: &[Symbol]) -> Searched<Group> {
        const STEPS_FOR_EACH_ITEM: usize = 20;
        self.budget
            .spend(STEPS_FOR_EACH_ITEM * (target.len() + target.structure().fact_count()))?;
        let required = self.partial.problem.required.iter().map(|&(_, image)| image);
        let fixed: Vec<Symbol> = required.chain(chosen.iter().copied()).collect();
        let group = super::stabiliser(target, fixed, self.budget);
        if group.is_complete() { Ok(group) } else { Err(Stop::Budget) }
    }

    /// Moves on to the next image that some map gives the symbol.
    fn advance(&mut self, at: &mut Branching<'a>) -> Searched<Option<(Witness, usize)>> {
        let symbol = at.symbol;
        self.partial.unassign(symbol);
        let mut just_failed = false;
        for (image, weight) in &mut at.untried {
            if !self.partial.fits(symbol, image, self.budget)? {
                continue;
            }
            // After one refusal, a single question may dismiss all the rest.
            if just_failed && at.witness.is_none() {
                let Some(witness) = self.partial.solve(&at.tried, self.budget)? else { break };
                at.witness = Some(witness.into());
            }
            at.tried.push((symbol, image));
            self.partial.assign(symbol, image);
            let witness = match at.witness.take_if(|witness| witness[symbol.index()] == image) {
                None => self.partial.complete(self.budget)?.map(Witness::from),
                known => known,
            };
            if let Some(witness) = witness {
                return Ok(Some((witness, weight)));
            }
            self.partial.unassign(symbol);
            just_failed = true;
        }
        Ok(None)
    }
}

/// With how many of `images` lie in that orbit. With no group, all are taken to lie in one.
fn first_of_each_orbit(images: &[Symbol], group: Option<&Group>) -> Vec<(Symbol, usize)> {
    let mut leaders: Vec<(Symbol, usize)> = Vec::new();
    let mut places = FxHashMap::default();
    for &image in images {
        let orbit = group.and_then(|group| group.orbit(image).first());
        let place = *places.entry(orbit).or_insert(leaders.len());
        match leaders.get_mut(place) {
            Some((_, weight)) => *weight += 1,
            None => leaders.push((image, 1)),
        }
    }
    leaders
}
