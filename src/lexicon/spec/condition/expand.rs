//! Listing the tuples of which a condition is true.

use std::ops::Range;

use indicatif::HumanCount;

use super::Mistake;
use super::formula::{Assignment, Formula, Undecided};
use super::scope::Scope;
use super::solve::defines;
use crate::lexicon::Symbol;

/// A trial costs one step for each token of the condition.
const MAX_STEPS: usize = 100_000_000;
/// Of all tuples together.
const MAX_MEMBERS: usize = 10_000_000;
/// What it costs to index a word or a fact.
const STEPS_TO_INDEX: usize = 20;

/// What the conditions of one spec have used of the limits, which they share.
#[derive(Default)]
pub(in crate::lexicon::spec) struct Allowance {
    steps: usize,
    members: usize,
}

impl Allowance {
    /// Pays for an index of so many words or facts.
    pub(super) fn index(&mut self, items: usize, span: &Range<usize>) -> Result<(), Mistake> {
        self.spend(items.saturating_mul(STEPS_TO_INDEX), span)
    }

    fn spend(&mut self, steps: usize, span: &Range<usize>) -> Result<(), Mistake> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps <= MAX_STEPS {
            return Ok(());
        }
        let limit = HumanCount(MAX_STEPS as u64);
        let cause =
            format!("too many cases to try: a spec's conditions may take {limit} steps in all");
        Err(Mistake::at(span, cause)
            .help("use smaller types, or put one variable alone on a side of `==`"))
    }
}

struct Expansion<'a> {
    formula: &'a Formula,
    span: &'a Range<usize>,
    steps_per_trial: usize,
    assignment: Assignment<'a>,
    members: Vec<Symbol>,
    allowance: &'a mut Allowance,
}

pub(super) fn tuples<'a>(
    formula: &'a Formula,
    scope: &'a Scope<'a>,
    steps_per_trial: usize,
    span: &'a Range<usize>,
    allowance: &'a mut Allowance,
) -> Result<Vec<Symbol>, Mistake> {
    let mut order: Vec<usize> = (0..scope.variables.len()).collect();
    order.sort_by_key(|&variable| defines(formula, variable));
    let assignment = Assignment { scope, places: vec![None; order.len()] };
    let mut expansion =
        Expansion { formula, span, steps_per_trial, assignment, members: Vec::new(), allowance };
    expansion.extend(&order)?;
    Ok(expansion.members)
}

impl Expansion<'_> {
    /// Adds the tuples that agree with the assignment so far.
    fn extend(&mut self, unbound: &[usize]) -> Result<(), Mistake> {
        self.allowance.spend(self.steps_per_trial, self.span)?;
        match (self.assignment.truth(self.formula), unbound) {
            (Ok(false), _) | (Err(Undecided::Unbound), []) => Ok(()),
            (_, &[variable, ref rest @ ..]) => {
                let solved = self.assignment.solve(self.formula, variable);
                let all = 0..self.assignment.scope.variables[variable].words.len();
                let try_place = |place| {
                    self.assignment.places[variable] = Some(place);
                    self.extend(rest)
                };
                match solved {
                    Some(places) => places.into_iter().try_for_each(try_place)?,
                    None => all.into_iter().try_for_each(try_place)?,
                }
                self.assignment.places[variable] = None;
                Ok(())
            }
            (Ok(true), []) => self.add_tuple(),
            (Err(Undecided::Overflow(operation)), []) => Err(Mistake::at(
                &operation.span,
                format!("this overflows when {}", self.describe()),
            )
            .help(format!("numbers go from {} to {}", i64::MIN, i64::MAX))),
            (Err(Undecided::DivisionByZero(operation)), []) => Err(Mistake::at(
                &operation.span,
                format!("this divides by zero when {}", self.describe()),
            )
            .help("rule that case out, as in `b != 0 and a / b == c`")),
        }
    }

    fn add_tuple(&mut self) -> Result<(), Mistake> {
        let Assignment { scope, places } = &self.assignment;
        self.allowance.members += places.len();
        if self.allowance.members > MAX_MEMBERS {
            let limit = HumanCount(MAX_MEMBERS as u64);
            let cause =
                format!("too many tuples: a spec's conditions may give {limit} members in all");
            return Err(
                Mistake::at(self.span, cause).help("use smaller types, or a stricter condition")
            );
        }
        let words = scope.variables.iter().zip(places.iter().flatten());
        self.members.extend(words.map(|(variable, &place)| variable.words[place]));
        Ok(())
    }

    /// "a = 1, b = 0".
    fn describe(&self) -> String {
        let Assignment { scope, places } = &self.assignment;
        let words =
            scope.variables.iter().zip(places.iter().flatten()).map(|(variable, &place)| {
                format!("{} = {}", variable.name, scope.builder.name(variable.words[place]))
            });
        words.collect::<Vec<_>>().join(", ")
    }
}
