//! A short search for a counterpart, which settles most questions faster than a solver can load them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::replacement::Replacement;
use crate::lexicon::maps::budget::{Budget, Searched};
use crate::lexicon::maps::problem::Tuple;
use crate::lexicon::{Fact, Structure, Symbol};

const STEPS: usize = 100_000;
const STEPS_FOR_EACH_FACT: usize = 50;
/// Up to this many facts, trying every order is quicker than counting degrees.
const FEW_FACTS: usize = 5;

/// The choice of one fact's image.
struct Level<'a> {
    candidates: &'a [Fact],
    /// Where the search of `candidates` began: it wraps around.
    start: usize,
    tried: usize,
    /// The symbols that get their images here.
    new: Tuple,
}

/// Whether an injective map keeps these linked facts, or `None` if that is not soon clear.
pub(super) fn has_counterpart(
    replacement: &Replacement,
    linked: &[Fact],
    budget: &mut Budget,
) -> Searched<Option<bool>> {
    let (structure, facts) = (replacement.structure, most_constrained_first(replacement, linked));
    let degrees = Degrees::of(structure, if linked.len() > FEW_FACTS { linked } else { &[] });
    if !degrees.allow(structure, replacement.from, replacement.to) {
        return Ok(Some(false));
    }
    let mut map = Injection::default();
    map.images.insert(replacement.from, replacement.to);
    map.taken.insert(replacement.to);
    // Facts that share a list of candidates resume it where the last one stopped, to skip the images that
    // are taken.
    let mut resume = FxHashMap::<*const Fact, usize>::default();
    let mut levels: Vec<Level> = Vec::new();
    let mut descend = true;
    for _ in 0..STEPS + STEPS_FOR_EACH_FACT * facts.len() {
        budget.spend(1)?;
        if descend {
            let Some(&fact) = facts.get(levels.len()) else { return Ok(Some(true)) };
            budget.spend(4 * structure.tuple(fact).len())?;
            let (candidates, new) = map.candidates(structure, fact);
            let start = resume.get(&candidates.as_ptr()).copied().unwrap_or(0);
            levels.push(Level { candidates, start, tried: 0, new });
        }
        let depth = levels.len();
        let Some(level) = levels.last_mut() else { return Ok(Some(false)) };
        map.forget(&level.new);
        descend = false;
        if level.tried == level.candidates.len() {
            levels.pop();
            continue;
        }
        let at = (level.start + level.tried) % level.candidates.len();
        level.tried += 1;
        descend = map
            .extend(structure.tuple(facts[depth - 1]), structure.tuple(level.candidates[at]))
            && level.new.iter().all(|new| degrees.allow(structure, *new, map.images[new]));
        if descend {
            resume.insert(level.candidates.as_ptr(), at + 1);
        }
    }
    Ok(None)
}

/// For each symbol, how many of the facts hold it in each relation. Its image needs as many, which
/// the search would learn only by trying them in every order.
struct Degrees(FxHashMap<Symbol, FxHashMap<u32, usize>>);

impl Degrees {
    fn of(structure: &Structure, facts: &[Fact]) -> Self {
        let mut degrees = FxHashMap::<Symbol, FxHashMap<u32, usize>>::default();
        for &fact in facts {
            let tuple = structure.tuple(fact);
            for (_, &symbol) in tuple.iter().enumerate().filter(|(at, s)| !tuple[..*at].contains(s))
            {
                *degrees.entry(symbol).or_default().entry(fact.relation).or_default() += 1;
            }
        }
        Self(degrees)
    }

    fn allow(&self, structure: &Structure, symbol: Symbol, image: Symbol) -> bool {
        let mut needed = self.0.get(&symbol).into_iter().flatten();
        needed.all(|(&relation, &count)| {
            count == 1 || structure.facts_in(relation, image).len() >= count
        })
    }
}

#[derive(Default)]
struct Injection {
    images: FxHashMap<Symbol, Symbol>,
    taken: FxHashSet<Symbol>,
}

impl Injection {
    /// Facts among which are all that `fact` can become, and its symbols that have no image yet.
    fn candidates<'a>(&self, structure: &'a Structure, fact: Fact) -> (&'a [Fact], Tuple) {
        let tuple = structure.tuple(fact);
        let known: Tuple = tuple.iter().filter_map(|s| self.images.get(s).copied()).collect();
        let new: Tuple = tuple.iter().copied().filter(|s| !self.images.contains_key(s)).collect();
        let around = known.iter().map(|&image| structure.facts_in(fact.relation, image));
        let fewest = around.min_by_key(|facts| facts.len()).unwrap_or_default();
        if !new.is_empty() {
            return (fewest, new);
        }
        let at = fewest.binary_search_by(|&other| structure.tuple(other).cmp(&known));
        (at.map_or(&[], |at| &fewest[at..=at]), new)
    }

    /// Sends one tuple to the other. On failure, some of its symbols may have been sent.
    fn extend(&mut self, tuple: &[Symbol], image: &[Symbol]) -> bool {
        let pairs = || tuple.iter().zip(image);
        pairs().all(|(symbol, image)| self.images.get(symbol).is_none_or(|known| known == image))
            && pairs().all(|(&symbol, &image)| match self.images.get(&symbol) {
                Some(&known) => known == image,
                None => self.taken.insert(image) && self.images.insert(symbol, image).is_none(),
            })
    }

    fn forget(&mut self, symbols: &[Symbol]) {
        for image in symbols.iter().filter_map(|symbol| self.images.remove(symbol)) {
            self.taken.remove(&image);
        }
    }
}

/// Each fact shares a symbol with an earlier one, and brings in as few new ones as possible.
fn most_constrained_first(replacement: &Replacement, linked: &[Fact]) -> Vec<Fact> {
    let mut holding = FxHashMap::<Symbol, Vec<usize>>::default();
    let mut unknown: Vec<usize> =
        linked.iter().map(|&fact| replacement.structure.tuple(fact).len()).collect();
    for (at, &fact) in linked.iter().enumerate() {
        replacement
            .structure
            .tuple(fact)
            .iter()
            .for_each(|&s| holding.entry(s).or_default().push(at));
    }
    let (mut ordered, mut waiting) = (IndexSet::new(), BinaryHeap::new());
    let mut reached = std::slice::from_ref(&replacement.from);
    loop {
        for at in reached.iter().filter_map(|symbol| holding.remove(symbol)).flatten() {
            unknown[at] -= 1;
            waiting.push(Reverse((unknown[at], at)));
        }
        let Some(Reverse((_, at))) = waiting.pop() else { return ordered.into_iter().collect() };
        reached = replacement.structure.tuple(linked[at]);
        ordered.insert(linked[at]);
    }
}
