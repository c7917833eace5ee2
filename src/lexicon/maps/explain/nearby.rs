//! The facts around a symbol, nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::lexicon::{Fact, Structure, Symbol};

/// The facts of one symbol in one relation, given out one by one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Run<'a> {
    /// Of the next fact. It grows along the run, so that a hub does not crowd out all else.
    distance: u32,
    /// Ties go to the run that was met first.
    number: usize,
    given: usize,
    facts: &'a [Fact],
}

/// Every fact linked to `start`, each after one that links it.
pub(super) fn nearby(structure: &Structure, start: Symbol) -> impl Iterator<Item = Fact> {
    let (mut symbols, mut facts) = (FxHashSet::default(), FxHashSet::default());
    let (mut runs, mut number) = (BinaryHeap::new(), 0);
    let (mut reached, mut distance) = (vec![start], 0);
    std::iter::from_fn(move || {
        loop {
            for symbol in reached.drain(..).filter(|&symbol| symbols.insert(symbol)) {
                for facts in structure.facts_of(symbol).chunk_by(|a, b| a.relation == b.relation) {
                    number += 1;
                    runs.push(Reverse(Run { distance: distance + 2, number, given: 0, facts }));
                }
            }
            let Reverse(mut run) = runs.pop()?;
            let fact = run.facts[run.given];
            distance = run.distance;
            run.given += 1;
            if run.given < run.facts.len() {
                run.distance += u32::from(run.given.is_power_of_two());
                runs.push(Reverse(run));
            }
            if facts.insert(fact) {
                reached.extend(structure.tuple(fact));
                return Some(fact);
            }
        }
    })
}
