//! Finding a small unsatisfiable core of facts.
//!
//! The solver is only asked whether a set of facts can be kept. Its own cores differ from version
//! to version, and are not minimal.
//!
//! A linked core always exists. If the facts linked to each symbol had a counterpart around the
//! other, the two parts would be isomorphic, and that extends to a symmetry.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::counting::surplus;
use super::nearby::nearby;
use super::replacement::Replacement;
use crate::Result;
use crate::lexicon::Fact;
use crate::lexicon::maps::budget::{Budget, Searched, Stop};

/// The search by size takes its facts from this many around each symbol.
const NEAREST: usize = 48;
const MOST_TRIALS: usize = 3_000;
const MOST_TRIAL_STEPS: u64 = 5_000_000;

pub(super) struct Core<'a> {
    pub(super) replacement: Replacement<'a>,
    pub(super) facts: Vec<Fact>,
    pub(super) is_minimal: bool,
}

/// A replacement and its inverse.
type Directions<'a> = [Replacement<'a>; 2];

/// The smallest core found, for a replacement or for its inverse.
pub(super) fn find<'a>(
    directions: Directions<'a>,
    budget: &mut Budget,
) -> Result<Option<Core<'a>>> {
    let counted = directions.into_iter().filter_map(surplus).min_by_key(|core| core.facts.len());
    let most = counted.as_ref().map_or(usize::MAX, |core| core.facts.len());
    let small = unless_stopped(by_size(directions, most, budget))?.flatten();
    let mut cores = match small.or(counted) {
        Some(core) => vec![core],
        None => unless_stopped(by_doubling(directions, budget))?.unwrap_or_default(),
    };
    for core in cores.iter_mut().filter(|core| !core.is_minimal) {
        core.is_minimal = unless_stopped(minimise(core, budget))?.is_some();
    }
    Ok(cores.into_iter().min_by_key(|core| core.facts.len()))
}

fn unless_stopped<T>(searched: Searched<T>) -> Result<Option<T>> {
    match searched {
        Ok(found) => Ok(Some(found)),
        Err(Stop::Budget | Stop::TooLarge) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

fn core(replacement: Replacement, facts: Vec<Fact>) -> Core {
    Core { replacement, facts, is_minimal: false }
}

/// Tries each single fact, then each linked pair, and so on up to `most` facts, for a while.
fn by_size<'a>(
    directions: Directions<'a>,
    most: usize,
    budget: &mut Budget,
) -> Searched<Option<Core<'a>>> {
    let most_steps = MOST_TRIAL_STEPS.min(budget.left() / 2);
    let nearest = directions.map(|replacement| {
        Vec::from_iter(nearby(replacement.structure, replacement.from).take(NEAREST))
    });
    // Sets of indices into `nearest`, each with the number of its direction.
    let mut sets: BTreeSet<(usize, Vec<usize>)> = [(0, Vec::new()), (1, Vec::new())].into();
    let mut trials = 0;
    while !sets.is_empty() {
        let mut larger = BTreeSet::new();
        for (number, set) in sets {
            let (replacement, nearest) = (directions[number], &nearest[number]);
            let facts: Vec<Fact> = set.iter().map(|&at| nearest[at]).collect();
            trials += 1;
            if trials > MOST_TRIALS || budget.own_steps() > most_steps || set.len() > most {
                return Ok(None);
            }
            if replacement.is_forbidden_by(&facts, budget)? {
                return Ok(Some(core(replacement, facts)));
            }
            let members = facts.iter().flat_map(|&fact| replacement.structure.tuple(fact));
            let held: FxHashSet<_> = members.chain([&replacement.from]).collect();
            for (at, &fact) in nearest.iter().enumerate() {
                if let Err(place) = set.binary_search(&at)
                    && replacement.structure.tuple(fact).iter().any(|symbol| held.contains(symbol))
                {
                    larger.insert((number, [&set[..place], &[at], &set[place..]].concat()));
                }
            }
        }
        sets = larger;
    }
    Ok(None)
}

/// Takes in twice as many facts around each symbol, until they cannot be kept.
fn by_doubling<'a>(directions: Directions<'a>, budget: &mut Budget) -> Searched<Vec<Core<'a>>> {
    let mut growing = directions.map(|replacement| {
        (replacement, nearby(replacement.structure, replacement.from), Vec::new())
    });
    loop {
        let (mut cores, mut grew) = (Vec::new(), false);
        for (replacement, further, facts) in &mut growing {
            let before = facts.len();
            facts.extend(further.take(before.max(1)));
            if facts.len() > before {
                match replacement.is_forbidden_by(facts, budget) {
                    Ok(true) => cores.push(core(*replacement, facts.clone())),
                    Ok(false) => grew = true,
                    // The other direction may still have an answer.
                    Err(Stop::Budget | Stop::TooLarge) => {}
                    Err(failed) => return Err(failed),
                }
            }
        }
        if !cores.is_empty() || !grew {
            return Ok(cores);
        }
    }
}

/// Drops ever smaller runs of facts, the furthest first. Wherever it stops, a core is left.
fn minimise(core: &mut Core, budget: &mut Budget) -> Searched<()> {
    let replacement = core.replacement;
    let mut run = core.facts.len();
    loop {
        run = run.div_ceil(2).min(core.facts.len()).max(1);
        for dropped in core.facts.clone().rchunks(run) {
            let dropped: FxHashSet<&Fact> = dropped.iter().collect();
            let mut rest = core.facts.clone();
            rest.retain(|fact| !dropped.contains(fact));
            budget.spend(core.facts.len())?;
            if rest.len() < core.facts.len() && replacement.is_forbidden_by(&rest, budget)? {
                let linked: FxHashSet<Fact> = replacement.linked(&rest).into_iter().collect();
                core.facts.retain(|fact| linked.contains(fact));
            }
        }
        if run == 1 {
            return Ok(());
        }
    }
}
