//! Whether some facts around one symbol have a counterpart around another.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Symbol;
use crate::lexicon::{Fact, Relation, Structure};
use crate::maps::budget::{Budget, Searched};
use crate::maps::domains;
use crate::maps::partial::Partial;
use crate::maps::problem::{Merging, Problem, Tuple, facts_in};

/// Putting `to` in the place of `from`.
#[derive(Clone, Copy)]
pub(super) struct Replacement<'a> {
    pub(super) structure: &'a Structure,
    pub(super) from: Symbol,
    pub(super) to: Symbol,
}

impl Replacement<'_> {
    /// Those of `facts` that a chain of them links to `from`, breadth first.
    pub(super) fn linked(&self, facts: &[Fact]) -> Vec<Fact> {
        let mut holding = FxHashMap::<Symbol, Vec<Fact>>::default();
        for &fact in facts {
            self.structure
                .tuple(fact)
                .iter()
                .for_each(|&s| holding.entry(s).or_default().push(fact));
        }
        let mut linked: IndexSet<Fact> = holding.remove(&self.from).into_iter().flatten().collect();
        let mut next = 0;
        while let Some(&fact) = linked.get_index(next) {
            linked.extend(
                self.structure.tuple(fact).iter().filter_map(|s| holding.remove(s)).flatten(),
            );
            next += 1;
        }
        linked.into_iter().collect()
    }

    /// Whether no injective map with this replacement keeps those of `facts` that are linked.
    pub(super) fn is_forbidden_by(&self, facts: &[Fact], budget: &mut Budget) -> Searched<bool> {
        const STEPS_FOR_EACH_FACT: usize = 20;
        budget.spend(STEPS_FOR_EACH_FACT * facts.len())?;
        let facts = self.linked(facts);
        if self.first_fits_succeed(&facts, budget)? {
            return Ok(false);
        }
        let (pattern, partners) = self.pattern(&facts);
        let problem = Problem {
            source: &pattern,
            target: self.structure,
            partners,
            both_ways: false,
            merging: Merging::Never,
            required: vec![(Symbol(0), self.to)],
            kernel: None,
        };
        let Some(domains) = domains::consistent(&problem, budget)? else { return Ok(true) };
        let Some(mut partial) = Partial::new(&problem, &domains, &[], budget)? else {
            return Ok(true);
        };
        Ok(partial.complete(budget)?.is_none())
    }

    /// The facts as a structure in which `from` is 0, and which relation each of its own is.
    fn pattern(&self, facts: &[Fact]) -> (Structure, Vec<Option<u32>>) {
        let mut symbols = IndexSet::from([self.from]);
        let mut relations = IndexMap::<u32, Relation>::new();
        for &fact in facts {
            let tuple = self.structure.tuple(fact);
            let empty =
                || Relation { name: String::new(), arity: tuple.len(), members: Vec::new() };
            let numbers = tuple.iter().map(|&symbol| Symbol(symbols.insert_full(symbol).0 as u32));
            relations.entry(fact.relation).or_insert_with(empty).members.extend(numbers);
        }
        let partners = relations.keys().copied().map(Some).collect();
        (Structure::new(symbols.len(), relations.into_values().collect()), partners)
    }

    /// Matches each fact with the first that agrees. Unlike domains, this never lists a hub's
    /// neighbours, and most questions end here.
    fn first_fits_succeed(&self, linked: &[Fact], budget: &mut Budget) -> Searched<bool> {
        let structure = self.structure;
        let mut images = FxHashMap::from_iter([(self.from, self.to)]);
        let mut taken = FxHashSet::from_iter([self.to]);
        let mut unused = FxHashMap::<(u32, Symbol), &[Fact]>::default();
        for &fact in linked {
            let tuple = structure.tuple(fact);
            let known: Tuple = tuple.iter().filter_map(|s| images.get(s).copied()).collect();
            if known.len() == tuple.len() {
                match structure.holds(fact.relation, &known) {
                    true => continue,
                    false => return Ok(false),
                }
            }
            let around = |image: Symbol| facts_in(structure, fact.relation, image);
            let Some(&pivot) = known.iter().min_by_key(|&&image| around(image).len()) else {
                return Ok(false);
            };
            let others = unused.entry((fact.relation, pivot)).or_insert_with(|| around(pivot));
            while let [first, rest @ ..] = others
                && structure.tuple(*first).iter().all(|image| taken.contains(image))
            {
                *others = rest;
            }
            let agrees = |other: &[Symbol]| {
                tuple.iter().zip(other).enumerate().all(|(at, (symbol, image))| {
                    images.get(symbol).map_or(!taken.contains(image), |known| known == image)
                        && tuple[..at].iter().zip(other).all(|(s, i)| (s == symbol) == (i == image))
                })
            };
            let found = others.iter().position(|&other| agrees(structure.tuple(other)));
            budget.spend(found.unwrap_or(others.len()))?;
            let Some(at) = found else { return Ok(false) };
            let image = structure.tuple(others[at]);
            images.extend(tuple.iter().copied().zip(image.iter().copied()));
            taken.extend(image);
        }
        Ok(true)
    }
}
