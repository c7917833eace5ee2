//! A problem as clauses, with one variable for each symbol and candidate image.

use rustc_hash::FxHashMap;

use super::budget::{Budget, Searched, Stop};
use super::cnf::{Cnf, Literal, MOST_LITERALS};
use super::domains::{Domain, matches};
use super::problem::{Merging, Problem, facts};
use super::solver::Solver;
use crate::lexicon::Symbol;

const STEPS_TO_LOAD_A_LITERAL: usize = 20;

pub(super) struct Encoding<'a> {
    choices: Choices<'a>,
    solver: Solver,
}

struct Choices<'a> {
    domains: &'a [Domain],
    /// In the shape of `domains`.
    literals: Vec<Vec<Literal>>,
}

impl<'a> Encoding<'a> {
    pub(super) fn new(
        problem: &Problem,
        domains: &'a [Domain],
        budget: &mut Budget,
    ) -> Searched<Self> {
        if domains.iter().map(|domain| domain.len()).sum::<usize>() > MOST_LITERALS {
            return Err(Stop::TooLarge);
        }
        let mut cnf = Cnf::default();
        let choices = Choices::new(domains, &mut cnf)?;
        choices.keep_facts(problem, &mut cnf, budget)?;
        if !matches!(problem.merging, Merging::Freely) {
            let mut preimages = FxHashMap::<Symbol, Vec<Symbol>>::default();
            for (symbol, domain) in problem.source.symbols().zip(domains) {
                domain.iter().for_each(|&image| preimages.entry(image).or_default().push(symbol));
            }
            let reached = choices.keep_kinds_apart(problem, &preimages, &mut cnf)?;
            if problem.both_ways {
                choices.gain_no_facts(problem, &preimages, &reached, &mut cnf, budget)?;
            }
        }
        let size = cnf.variables() as usize + cnf.clauses().map(<[_]>::len).sum::<usize>();
        budget.spend(STEPS_TO_LOAD_A_LITERAL * size)?;
        Ok(Self { choices, solver: Solver::new(&cnf) })
    }

    /// The images under some map that makes all of `chosen` and none of `refused`. Not yet checked.
    pub(super) fn solve(
        &mut self,
        chosen: impl Iterator<Item = (Symbol, Symbol)>,
        refused: &[(Symbol, Symbol)],
        budget: &mut Budget,
    ) -> Searched<Option<Vec<Symbol>>> {
        let sends = |(from, to)| self.choices.sends(from, to);
        let mut assumptions: Vec<Literal> =
            chosen.map(sends).chain(refused.iter().map(|&pair| !sends(pair))).collect();
        assumptions.retain(|&literal| literal != Literal::TRUE);
        if assumptions.contains(&Literal::FALSE) {
            return Ok(None);
        }
        let Some(is_true) = self.solver.solve(&assumptions, budget)? else { return Ok(None) };
        let Choices { domains, literals } = &self.choices;
        let images = domains.iter().zip(literals).filter_map(|(domain, literals)| {
            let at = literals.iter().position(|&one| one == Literal::TRUE || is_true(one))?;
            Some(domain[at])
        });
        Ok(Some(images.collect()))
    }
}

impl<'a> Choices<'a> {
    /// Each symbol has exactly one image.
    fn new(domains: &'a [Domain], cnf: &mut Cnf) -> Searched<Self> {
        let literals = domains.iter().map(|domain| {
            let literals: Vec<Literal> = match domain.len() {
                1 => vec![Literal::TRUE],
                size => (0..size).map(|_| cnf.variable()).collect(),
            };
            cnf.add(literals.iter().copied())?;
            cnf.at_most_one(&literals)?;
            Ok(literals)
        });
        Ok(Self { domains, literals: literals.collect::<Searched<_>>()? })
    }

    fn sends(&self, from: Symbol, to: Symbol) -> Literal {
        let at = self.domains[from.index()].binary_search(&to);
        at.map_or(Literal::FALSE, |at| self.literals[from.index()][at])
    }

    fn keep_facts(&self, problem: &Problem, cnf: &mut Cnf, budget: &mut Budget) -> Searched<()> {
        let domain = |symbol: Symbol| Some(&*self.domains[symbol.index()]);
        for (relation, tuple) in facts(problem.source) {
            let images = match problem.target_relations[relation as usize] {
                Some(theirs) => {
                    matches(problem.target, theirs, tuple, &problem.merging, domain, budget)?
                }
                None => Vec::new(),
            };
            one_of(&images, 0, &mut Vec::new(), &|at, image| self.sends(tuple[at], image), cnf)?;
        }
        Ok(())
    }

    /// Gives, for each symbol of the target, the literal that says that it is an image.
    fn keep_kinds_apart(
        &self,
        problem: &Problem,
        preimages: &FxHashMap<Symbol, Vec<Symbol>>,
        cnf: &mut Cnf,
    ) -> Searched<FxHashMap<Symbol, Literal>> {
        let mut reached = FxHashMap::default();
        let kind = |&symbol: &Symbol| problem.merging.kind(symbol);
        for (&image, symbols) in preimages {
            let mut symbols = symbols.clone();
            symbols.sort_by_key(kind);
            let kinds = symbols.chunk_by(|a, b| kind(a) == kind(b)).map(|alike| {
                cnf.any(&Vec::from_iter(alike.iter().map(|&symbol| self.sends(symbol, image))))
            });
            let kinds: Vec<Literal> = kinds.collect::<Searched<_>>()?;
            cnf.at_most_one(&kinds)?;
            if problem.both_ways {
                reached.insert(image, cnf.any(&kinds)?);
            }
        }
        Ok(reached)
    }

    /// A fact among images is the image of a fact. One preimage is enough, as only twins merge.
    fn gain_no_facts(
        &self,
        problem: &Problem,
        preimages: &FxHashMap<Symbol, Vec<Symbol>>,
        reached: &FxHashMap<Symbol, Literal>,
        cnf: &mut Cnf,
        budget: &mut Budget,
    ) -> Searched<()> {
        let pairs = problem.target_relations.iter().zip(0..);
        let source_relations: FxHashMap<u32, u32> =
            pairs.filter_map(|(&target_relation, own)| Some((target_relation?, own))).collect();
        let domain = |image: Symbol| preimages.get(&image).map(Vec::as_slice);
        for (relation, tuple) in facts(problem.target) {
            let unreached = tuple.iter().map(|image| reached.get(image).map(|&literal| !literal));
            let Some(mut unless) = unreached.collect::<Option<Vec<Literal>>>() else { continue };
            let origins = match source_relations.get(&relation) {
                Some(&own) => matches(problem.source, own, tuple, &Merging::Never, domain, budget)?,
                None => Vec::new(),
            };
            one_of(&origins, 0, &mut unless, &|at, symbol| self.sends(symbol, tuple[at]), cnf)?;
        }
        Ok(())
    }
}

/// Unless one of `unless` holds, one of the sorted `tuples`, which agree before `at`, is picked.
///
/// Each prefix implies one of its continuations. That grows with the facts, where forbidding the
/// other tuples would grow with a power of the symbols.
fn one_of(
    tuples: &[&[Symbol]],
    at: usize,
    unless: &mut Vec<Literal>,
    picks: &impl Fn(usize, Symbol) -> Literal,
    cnf: &mut Cnf,
) -> Searched<()> {
    let branches = || tuples.chunk_by(|a, b| a[at] == b[at]);
    cnf.add(unless.iter().copied().chain(branches().map(|branch| picks(at, branch[0][at]))))?;
    for branch in branches().filter(|branch| at + 1 < branch[0].len()) {
        unless.push(!picks(at, branch[0][at]));
        one_of(branch, at + 1, unless, picks, cnf)?;
        unless.pop();
    }
    Ok(())
}

#[cfg(all(test, feature = "z3"))]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::lexicon::symmetry::twin_classes;
    use crate::lexicon::{Relation, Structure};

    fn random_structure(random: &mut rand_pcg::Pcg32, most_tuples: usize) -> Structure {
        let relations = [1, 2, 3].map(|arity| {
            let members =
                0..arity * random.random_range(0..=most_tuples) * random.random_range(0..2);
            let members = members.map(|_| Symbol(random.random_range(0..3))).collect();
            Relation { name: String::new(), arity, members }
        });
        Structure::new(3, relations.into())
    }

    /// Searches try the obvious map before they ask the solver, which could hide a wrong clause.
    #[test]
    fn with_nothing_pruned_the_models_are_the_maps() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(7);
        let domains = vec![Domain::from([0, 1, 2].map(Symbol)); 3];
        let mut found = [0; 4];
        for round in 0..400 {
            let (source, other) =
                (random_structure(&mut random, 2), random_structure(&mut random, 6));
            let merging = match round % 4 {
                0 => Merging::Freely,
                1 => Merging::Twins(twin_classes(&source)),
                _ => Merging::Never,
            };
            let problem = Problem {
                source: &source,
                target: if round % 3 == 0 { &source } else { &other },
                target_relations: vec![Some(0), Some(1), Some(2)],
                both_ways: round % 2 == 1,
                merging,
                required: Vec::new(),
                kernel: None,
            };
            let budget = &mut Budget::new(u64::MAX);
            let mut encoding = Encoding::new(&problem, &domains, budget).unwrap();
            for code in 0..27 {
                let images = [code % 3, code / 3 % 3, code / 9].map(Symbol).to_vec();
                let chosen = source.symbols().zip(images.clone());
                let model = encoding.solve(chosen, &[], budget).unwrap();
                found[round % 4] += usize::from(model.is_some());
                assert_eq!(model, problem.accepts(&images).then_some(images), "round {round}");
            }
        }
        assert!(found.iter().all(|&maps| maps > 50), "{found:?}");
    }
}
