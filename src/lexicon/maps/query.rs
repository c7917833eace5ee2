//! Listing and counting maps: what the group answers, what prunes, and what is left to walk.

use std::ops::ControlFlow;
use std::rc::Rc;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, Searched, Stop};
use super::domains::{self, Domain};
use super::orbits::{self, Automorphisms};
use super::partial::Partial;
use super::problem::{Merging, Problem, facts};
use super::walk::Walk;
use super::{ListEnd, MapCount, MapList, MapOptions, group_steps, solver};
use crate::lexicon::symmetry::twin_classes;
use crate::lexicon::{Count, Lexicon, Relation, Symbol};
use crate::{Error, Result};

pub(super) struct Query<'a> {
    problem: Problem<'a>,
    target: &'a Lexicon,
    namesakes: Vec<Option<Symbol>>,
    options: &'a MapOptions,
}

impl<'a> Query<'a> {
    pub(super) fn new(
        source: &'a Lexicon,
        other: Option<&'a Lexicon>,
        options: &'a MapOptions,
    ) -> Result<Self> {
        let target = other.unwrap_or(source);
        if options.send.iter().any(|(a, b)| a.index() >= source.len() || b.index() >= target.len())
        {
            return Err(Error::Usage("a constraint holds a symbol of another lexicon".to_owned()));
        }
        // A permutation that keeps each fact has no room to gain one.
        let both_ways = !options.one_way || options.injective && other.is_none();
        let merging = match (options.injective, both_ways) {
            (true, _) => Merging::Never,
            (false, true) => Merging::Twins(twin_classes(source.structure())),
            (false, false) => Merging::Freely,
        };
        let problem = Problem {
            source: source.structure(),
            target: target.structure(),
            target_relations: target_relations(source, target)?,
            both_ways,
            merging,
            required: options.send.clone(),
            kernel: (both_ways && other.is_none()).then_some(source),
        };
        let namesakes = source.symbols().map(|symbol| target.symbol(source.name(symbol))).collect();
        Ok(Self { problem, target, namesakes, options })
    }

    pub(super) fn list(&self) -> Result<MapList> {
        solver::require()?;
        let budget = &mut Budget::new(self.options.budget);
        let (mut maps, mut end) = (Vec::new(), ListEnd::Complete);
        let is_full = |maps: &[_]| Some(maps.len()) == self.options.limit;
        let searched =
            self.search(self.automorphisms(budget), budget, |partial, witness, budget| {
                let symbols = partial.open();
                let modulo = self.options.up_to_symmetry.then_some(self.target);
                Walk { partial, modulo, budget }.run(&symbols, witness, |images, _| {
                    if is_full(&maps) {
                        end = ListEnd::Limit;
                        return ControlFlow::Break(());
                    }
                    maps.push(images.to_vec());
                    ControlFlow::Continue(())
                })
            });
        match searched {
            // That was only the look for one more.
            Err(Stop::Budget | Stop::TooLarge) if is_full(&maps) => end = ListEnd::Limit,
            searched => {
                if !is_complete(searched)? {
                    end = ListEnd::Budget;
                }
            }
        }
        Ok(MapList { maps, end })
    }

    pub(super) fn count(&self) -> Result<MapCount> {
        let budget = &mut Budget::new(self.options.budget);
        let automorphisms = self.automorphisms(budget);
        let known = |count| Ok(MapCount { count, is_complete: true });
        match (&automorphisms, self.problem.kernel, self.options.up_to_symmetry) {
            (Some(Automorphisms::None), ..) => return known(None),
            (Some(Automorphisms::Are(_)), _, true) => return known(Some(Count::of(1))),
            (Some(Automorphisms::Are(coset)), ..) => {
                return known(Some(coset.group.order().clone()));
            }
            (None, Some(lexicon), false) if self.problem.required.is_empty() => {
                let group = super::stabiliser(lexicon, Vec::new(), budget);
                if let Some(count) = group.count_homomorphisms(lexicon, group_steps(budget)) {
                    return known(Some(count));
                }
            }
            _ => {}
        }
        solver::require()?;
        let mut count = None;
        let searched = self.search(automorphisms, budget, |partial, witness, budget| {
            let total = count.insert(Count::of(1));
            for part in self.independent_parts(partial.open()) {
                let mut sum: Option<Count> = None;
                // One map of each class is visited, and stands for the whole class.
                let mut walk = Walk { partial, modulo: Some(self.target), budget };
                let walked = walk.run(&part, Rc::clone(&witness), |_, weights| {
                    let factors =
                        weights.iter().filter(|&&w| w > 1 && !self.options.up_to_symmetry);
                    let size: Count = factors.map(|&weight| Count::of(weight)).product();
                    sum = Some(sum.take().map_or_else(|| size.clone(), |sum| sum.plus(&size)));
                    ControlFlow::Continue(())
                });
                *total = total.times(&sum.unwrap_or_else(|| Count::of(1)));
                walked?;
            }
            Ok(())
        });
        Ok(MapCount { is_complete: is_complete(searched)?, count })
    }

    /// What the group says, if the maps wanted are automorphisms.
    fn automorphisms(&self, budget: &Budget) -> Option<Automorphisms> {
        let lexicon = self.problem.kernel.filter(|_| self.problem.is_injective())?;
        Some(orbits::automorphisms(lexicon, &self.problem.required, budget))
    }

    /// Prunes, and if there is a map, hands one to `walk`.
    fn search(
        &self,
        automorphisms: Option<Automorphisms>,
        budget: &mut Budget,
        walk: impl FnOnce(&mut Partial, Rc<[Symbol]>, &mut Budget) -> Searched<()>,
    ) -> Searched<()> {
        let problem = &self.problem;
        let domains: Option<Vec<Domain>> = match automorphisms {
            Some(Automorphisms::Are(coset)) => Some(coset.domains()),
            Some(Automorphisms::None) => None,
            Some(Automorphisms::Unknown) | None => match orbits::by_colour(problem) {
                Some(domains) => {
                    domains::passes_pigeonhole_test(problem, &domains).then_some(domains)
                }
                None => domains::consistent(problem, budget)?,
            },
        };
        if let Some(domains) = &domains
            && let Some(mut partial) = Partial::new(problem, domains, &self.namesakes, budget)?
            && let Some(witness) = partial.complete(budget)?
        {
            walk(&mut partial, witness.into(), budget)?;
        }
        Ok(())
    }

    /// Sets of open symbols whose choices do not bear on each other, so that their counts multiply.
    fn independent_parts(&self, open: Vec<Symbol>) -> Vec<Vec<Symbol>> {
        if self.options.up_to_symmetry || !matches!(self.problem.merging, Merging::Freely) {
            return vec![open];
        }
        let mut linked = UnionFind::new(self.problem.source.size());
        for (_, tuple) in facts(self.problem.source) {
            let mut members = tuple.iter().filter(|symbol| open.binary_search(symbol).is_ok());
            let Some(first) = members.next() else { continue };
            members.for_each(|other| _ = linked.union(first.0, other.0));
        }
        let mut parts = indexmap::IndexMap::<u32, Vec<Symbol>>::new();
        open.iter().for_each(|&s| parts.entry(linked.find_mut(s.0)).or_default().push(s));
        parts.into_values().collect()
    }
}

fn is_complete(searched: Searched<()>) -> Result<bool> {
    match searched {
        Ok(()) => Ok(true),
        Err(Stop::Budget) => Ok(false),
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::TooLarge) => Err(Error::Usage(
            "this query is too large for the solver: its symbols have millions of possible images \
             between them\n  help: fix or send more symbols, or ask about a part of the lexicon"
                .to_owned(),
        )),
    }
}

fn target_relations(source: &Lexicon, target: &Lexicon) -> Result<Vec<Option<u32>>> {
    let theirs = target.structure().relations();
    let numbers: FxHashMap<&str, u32> = theirs.iter().map(|r| r.name.as_str()).zip(0..).collect();
    let target_relation = |own: &Relation| {
        let Some(&number) = numbers.get(own.name.as_str()) else { return Ok(None) };
        let other = &theirs[number as usize];
        match own.arity == other.arity {
            true => Ok(Some(number)),
            // An empty relation's arity may be only a default.
            false if own.members.is_empty() || other.members.is_empty() => Ok(None),
            false => Err(Error::Usage(format!(
                "`{}` has arity {} in the first lexicon and {} in the second",
                own.name, own.arity, other.arity
            ))),
        }
    };
    source.structure().relations().iter().map(target_relation).collect()
}

/// The relations with facts in `lexicon` that `other` does not name.
pub(crate) fn unshared_relations<'a>(lexicon: &'a Lexicon, other: &Lexicon) -> Vec<&'a str> {
    let known: FxHashSet<&String> = other.structure().relations().iter().map(|r| &r.name).collect();
    let relations = lexicon.structure().relations().iter();
    let unshared = relations.filter(|own| !own.members.is_empty() && !known.contains(&own.name));
    unshared.map(|relation| relation.name.as_str()).collect()
}
