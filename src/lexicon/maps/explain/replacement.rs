//! Whether some facts around one symbol have a counterpart around another.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::backtrack::has_counterpart;
use crate::lexicon::maps::budget::{Budget, Searched, Stop};
use crate::lexicon::maps::domains;
use crate::lexicon::maps::partial::Partial;
use crate::lexicon::maps::problem::{Merging, Problem};
use crate::lexicon::{Fact, Relation, Structure, Symbol};

/// Putting `to` in the place of `from`.
#[derive(Clone, Copy)]
pub(super) struct Replacement<'a> {
    pub(super) structure: &'a Structure,
    pub(super) from: Symbol,
    pub(super) to: Symbol,
    /// If not, a question that backtracking does not soon settle is too large.
    pub(super) may_ask_solver: bool,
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
        match has_counterpart(self, &facts, budget)? {
            Some(verdict) => Ok(!verdict),
            None if self.may_ask_solver => self.solver_refutes(&facts, budget),
            None => Err(Stop::TooLarge),
        }
    }

    fn solver_refutes(&self, linked: &[Fact], budget: &mut Budget) -> Searched<bool> {
        let (pattern, target_relations) = self.pattern(linked);
        let problem = Problem {
            source: &pattern,
            target: self.structure,
            target_relations,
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
        let target_relations = relations.keys().copied().map(Some).collect();
        (Structure::new(symbols.len(), relations.into_values().collect()), target_relations)
    }
}

#[cfg(all(test, feature = "z3"))]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Small lexicons never get past the backtracking, so the solver's path is tried here.
    #[test]
    fn the_solver_and_the_backtracking_agree() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(7);
        let mut verdicts = [0; 2];
        for arity in [2, 3].repeat(100) {
            let members =
                (0..arity * arity * 10).map(|_| Symbol(random.random_range(0..8))).collect();
            let structure =
                &Structure::new(8, vec![Relation { name: String::new(), arity, members }]);
            let replacement =
                Replacement { structure, from: Symbol(0), to: Symbol(1), may_ask_solver: true };
            let facts = Vec::from_iter(
                structure.facts().filter(|_| random.random_ratio(1, arity.pow(2) as u32)),
            );
            let (facts, budget) = (replacement.linked(&facts), &mut Budget::new(u64::MAX));
            let refuted = replacement.solver_refutes(&facts, budget).unwrap();
            assert_eq!(
                has_counterpart(&replacement, &facts, budget).unwrap(),
                Some(!refuted),
                "{structure:?}"
            );
            verdicts[usize::from(refuted)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 30), "{verdicts:?}");
    }
}
