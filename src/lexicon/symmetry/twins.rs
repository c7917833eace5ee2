//! Twins: symbols that no relation tells apart, in any position.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::data::mix;
use crate::lexicon::{Fact, Structure, Symbol};

/// The class of each symbol. Classes are numbered in the order of their first members.
pub(crate) fn twin_classes(structure: &Structure) -> Vec<u32> {
    twins_apart_from(structure, &[])
}

/// As [`twin_classes`], with each of `alone` in a class of its own.
pub(super) fn twins_apart_from(structure: &Structure, alone: &[Symbol]) -> Vec<u32> {
    let mut signatures: Vec<Option<u64>> = signatures(structure).into_iter().map(Some).collect();
    alone.iter().for_each(|symbol| signatures[symbol.index()] = None);
    let mut representatives =
        FxHashMap::with_capacity_and_hasher(signatures.len(), rustc_hash::FxBuildHasher);
    let (mut classes, mut count) = (Vec::with_capacity(signatures.len()), 0);
    for (symbol, signature) in (0..).map(Symbol).zip(signatures) {
        // A hash only proposes. If two that are not twins share one, the later tries the next hash.
        let probes =
            signature.into_iter().flat_map(|first| (0..).map(move |step| first.wrapping_add(step)));
        let mut candidates = probes.map(|key| *representatives.entry(key).or_insert(symbol));
        match candidates.find(|&representative| {
            representative == symbol || are_twins(structure, representative, symbol)
        }) {
            Some(representative) if representative != symbol => {
                classes.push(classes[representative.index()])
            }
            _ => {
                classes.push(count);
                count += 1;
            }
        }
    }
    classes
}

/// For each symbol, a hash of the set of tuples with a hole that it fills.
fn signatures(structure: &Structure) -> Vec<u64> {
    let mut sums = vec![0u64; structure.size()];
    for (index, relation) in (0u64..).zip(structure.relations()) {
        let seeds: Vec<u64> = (0..relation.arity as u64).map(|at| mix(mix(0, index), at)).collect();
        let term = |at: usize, symbol: Symbol| mix(seeds[at], symbol.0);
        let mut add = |symbol: Symbol, hash: u64| {
            sums[symbol.index()] = sums[symbol.index()].wrapping_add(hash);
        };
        for tuple in relation.tuples() {
            if let &[a, b] = tuple {
                add(a, term(1, b));
                add(b, term(0, a));
                continue;
            }
            let whole =
                tuple.iter().enumerate().fold(0, |all, (at, &symbol)| all ^ term(at, symbol));
            for (at, &symbol) in tuple.iter().enumerate() {
                add(symbol, mix(whole ^ term(at, symbol), seeds[at]));
            }
        }
    }
    sums
}

fn are_twins(structure: &Structure, a: Symbol, b: Symbol) -> bool {
    let can_replace = |old: Symbol, new: Symbol| {
        structure.facts_of(old).iter().all(|&fact| {
            let tuple = structure.tuple(fact);
            (0..tuple.len()).filter(|&at| tuple[at] == old).all(|at| {
                let mut changed = SmallVec::<[Symbol; 4]>::from_slice(tuple);
                changed[at] = new;
                structure.holds(fact.relation, &changed)
            })
        })
    };
    // Mostly their facts come in the same order, and then nothing needs looking up.
    let (mine, theirs) = (structure.facts_of(a), structure.facts_of(b));
    let correspond = |(&x, &y): (&Fact, &Fact)| {
        let pairs = || {
            structure
                .tuple(x)
                .iter()
                .zip(structure.tuple(y))
                .filter(|(s, t)| s != t || [a, b].contains(s))
        };
        x.relation == y.relation && (structure.relation(x).arity == 1 || pairs().eq([(&a, &b)]))
    };
    mine.len() == theirs.len() && mine.iter().zip(theirs).all(correspond)
        || can_replace(a, b) && can_replace(b, a)
}

/// Renumbers the classes of a large structure so that those of one tuple are close, and with that
/// their data in memory. The search then waits for the cache far less.
pub(super) fn renumber_for_locality(structure: &Structure, class_of: &mut [u32]) {
    const FITS_IN_CACHE: usize = 10_000;
    if class_of.len() > FITS_IN_CACHE {
        let (mut numbers, mut next) = (vec![u32::MAX; class_of.len()], 0);
        let in_tuples = structure
            .relations()
            .iter()
            .filter(|relation| relation.arity > 1)
            .flat_map(|relation| &relation.members);
        for class in
            in_tuples.map(|symbol| class_of[symbol.index()]).chain(class_of.iter().copied())
        {
            let number = &mut numbers[class as usize];
            (*number, next) = if *number == u32::MAX { (next, next + 1) } else { (*number, next) };
        }
        class_of.iter_mut().for_each(|class| *class = numbers[*class as usize]);
    }
}

/// The members of each class of twins.
#[derive(Debug, Clone)]
pub(super) struct Classes {
    starts: Vec<u32>,
    members: Vec<Symbol>,
}

impl Classes {
    /// From the class of each symbol.
    pub(super) fn new(class_of: &[u32]) -> Self {
        let mut starts = vec![0; class_of.iter().max().map_or(1, |&last| last as usize + 2)];
        class_of.iter().for_each(|&class| starts[class as usize + 1] += 1);
        (1..starts.len()).for_each(|class| starts[class] += starts[class - 1]);
        let (mut next, mut members) = (starts.clone(), vec![Symbol(0); class_of.len()]);
        for (symbol, &class) in (0..).zip(class_of) {
            members[next[class as usize] as usize] = Symbol(symbol);
            next[class as usize] += 1;
        }
        Self { starts, members }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// In order.
    pub(super) fn members(&self, class: u32) -> &[Symbol] {
        &self.members
            [self.starts[class as usize] as usize..self.starts[class as usize + 1] as usize]
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &[Symbol]> {
        (0..self.len() as u32).map(|class| self.members(class))
    }
}
