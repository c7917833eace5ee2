//! The images that each symbol may have, by arc consistency, which is sound for any kind of map.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, Searched, Stop};
use super::problem::{Merging, Problem};
use crate::lexicon::{Fact, Structure, Symbol};

/// Sorted. Symbols of one orbit or colour share theirs, so a large orbit costs no square.
pub(super) type Domain = Rc<[Symbol]>;

const MOST_CANDIDATES: usize = 2_000_000;

/// A domain for each symbol, or `None` if that shows that there is no map.
pub(super) fn consistent(problem: &Problem, budget: &mut Budget) -> Searched<Option<Vec<Domain>>> {
    let mut pruner = Pruner {
        problem,
        domains: vec![None; problem.source.size()],
        candidates: 0,
        queue: VecDeque::new(),
        queued: FxHashSet::default(),
    };
    for &(from, to) in &problem.required {
        let allowed = pruner.domains[from.index()].as_ref().is_none_or(|known| **known == [to]);
        if !allowed || !pruner.restrict(from, vec![to], budget)? {
            return Ok(None);
        }
    }
    // Spreading out from the required symbols first keeps the domains small from the start.
    for symbol in problem.source.symbols() {
        if !pruner.propagate(budget)? {
            return Ok(None);
        }
        if pruner.domains[symbol.index()].is_none() {
            pruner.revisit(symbol);
        }
    }
    if !pruner.propagate(budget)? {
        return Ok(None);
    }
    let mut anything = None;
    let domains = pruner.domains.into_iter().map(|domain| {
        let all = || problem.target.symbols().collect();
        domain.unwrap_or_else(|| Rc::clone(anything.get_or_insert_with(all)))
    });
    let domains: Vec<Domain> = domains.collect();
    Ok(passes_pigeonhole_test(problem, &domains).then_some(domains))
}

struct Pruner<'a> {
    problem: &'a Problem<'a>,
    /// `None` while any image is possible.
    domains: Vec<Option<Domain>>,
    candidates: usize,
    queue: VecDeque<Fact>,
    queued: FxHashSet<Fact>,
}

impl Pruner<'_> {
    /// Keeps the images that each queued fact supports. False if a domain becomes empty.
    fn propagate(&mut self, budget: &mut Budget) -> Searched<bool> {
        let Problem { source, target, target_relations, merging, .. } = self.problem;
        while let Some(fact) = self.queue.pop_front() {
            let Some(target_relation) = target_relations[fact.relation as usize] else {
                return Ok(false);
            };
            let tuple = source.tuple(fact);
            let domain = |symbol: Symbol| self.domains[symbol.index()].as_deref();
            let images = matches(target, target_relation, tuple, merging, domain, budget)?;
            self.queued.remove(&fact);
            for (position, &symbol) in tuple.iter().enumerate() {
                let mut supported: Vec<Symbol> = images.iter().map(|i| i[position]).collect();
                supported.sort_unstable();
                supported.dedup();
                if !self.restrict(symbol, supported, budget)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn restrict(
        &mut self,
        symbol: Symbol,
        mut to: Vec<Symbol>,
        budget: &mut Budget,
    ) -> Searched<bool> {
        match &self.domains[symbol.index()] {
            Some(known) => {
                to.retain(|image| known.binary_search(image).is_ok());
                if to.len() == known.len() {
                    return Ok(true);
                }
            }
            None => {
                if self.problem.is_injective() {
                    self.filter_by_degree(symbol, &mut to, budget)?;
                }
                self.candidates += to.len();
            }
        }
        if self.candidates > MOST_CANDIDATES {
            return Err(Stop::TooLarge);
        }
        budget.spend(self.problem.source.facts_of(symbol).len())?;
        self.revisit(symbol);
        Ok(!self.domains[symbol.index()].insert(to.into()).is_empty())
    }

    fn revisit(&mut self, symbol: Symbol) {
        let facts = self.problem.source.facts_of(symbol).iter();
        self.queue.extend(facts.filter(|&&fact| self.queued.insert(fact)));
    }

    /// An injective map keeps facts apart, so an image fills each role at least as often.
    fn filter_by_degree(
        &self,
        symbol: Symbol,
        images: &mut Vec<Symbol>,
        budget: &mut Budget,
    ) -> Searched<()> {
        let Problem { source, target, target_relations, .. } = self.problem;
        let by_relation = source.facts_of(symbol).chunk_by(|a, b| a.relation == b.relation);
        for own in by_relation.filter(|facts| facts.len() > 1) {
            let Some(target_relation) = target_relations[own[0].relation as usize] else {
                continue;
            };
            for position in 0..source.relation(own[0]).arity {
                let needed = own.iter().filter(|&&f| source.tuple(f)[position] == symbol).count();
                budget.spend(own.len() + needed * images.len())?;
                images.retain(|&image| {
                    let facts = target.facts_in(target_relation, image).iter();
                    let in_role = facts.filter(|&&fact| target.tuple(fact)[position] == image);
                    in_role.take(needed).count() == needed
                });
            }
        }
        Ok(())
    }
}

/// The tuples of `relation` that `pattern` may become, in order. A domain of `None` is anything.
pub(super) fn matches<'s, 'd>(
    structure: &'s Structure,
    relation: u32,
    pattern: &[Symbol],
    merging: &Merging,
    domain: impl Fn(Symbol) -> Option<&'d [Symbol]>,
    budget: &mut Budget,
) -> Searched<Vec<&'s [Symbol]>> {
    let known = pattern.iter().enumerate().filter_map(|(at, &symbol)| Some((at, domain(symbol)?)));
    let cost = |images: &[Symbol]| -> usize {
        images.iter().map(|&image| 1 + structure.facts_in(relation, image).len()).sum()
    };
    let all = structure.relations()[relation as usize].tuples();
    let pivot = known.map(|(at, images)| (cost(images), at, images)).min_by_key(|&(cost, ..)| cost);
    let mut found: Vec<&[Symbol]> = match pivot {
        Some((cost, at, images)) => {
            budget.spend(cost * pattern.len())?;
            let holding = images.iter().flat_map(|&image| {
                let tuples = structure.facts_in(relation, image).iter();
                tuples.map(|&fact| structure.tuple(fact)).filter(move |tuple| tuple[at] == image)
            });
            holding.collect()
        }
        None => {
            budget.spend(all.len() * pattern.len())?;
            all.collect()
        }
    };
    found.retain(|tuple| {
        pattern.iter().zip(*tuple).enumerate().all(|(at, (&symbol, image))| {
            let agrees = |(&other, other_image): (&Symbol, &Symbol)| match other_image == image {
                true => merging.kind(other) == merging.kind(symbol),
                false => other != symbol,
            };
            domain(symbol).is_none_or(|images| images.binary_search(image).is_ok())
                && pattern[..at].iter().zip(*tuple).all(agrees)
        })
    });
    found.sort_unstable();
    Ok(found)
}

/// Whether the kinds of symbol that share a domain fit into it, and all kinds into all domains.
/// A SAT solver needs exponential time to see that pigeons outnumber holes.
pub(super) fn passes_pigeonhole_test(problem: &Problem, domains: &[Domain]) -> bool {
    let mut by_address = FxHashMap::<_, (&[Symbol], Vec<u32>)>::default();
    for (symbol, domain) in problem.source.symbols().zip(domains) {
        let (_, kinds) = by_address.entry(domain.as_ptr()).or_insert((domain, Vec::new()));
        kinds.push(problem.merging.kind(symbol));
    }
    let mut by_content = FxHashMap::<&[Symbol], FxHashSet<u32>>::default();
    for (domain, kinds) in by_address.into_values() {
        by_content.entry(domain).or_default().extend(kinds);
    }
    let images: FxHashSet<&Symbol> = by_content.keys().copied().flatten().collect();
    let kinds: FxHashSet<&u32> = by_content.values().flatten().collect();
    kinds.len() <= images.len()
        && by_content.iter().all(|(domain, kinds)| kinds.len() <= domain.len())
}
