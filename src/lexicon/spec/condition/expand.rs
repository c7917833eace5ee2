//! Listing the tuples of which a condition is true.

use std::ops::Range;

use indicatif::HumanCount;

use super::Mistake;
use super::formula::{Assignment, Formula, Undefined};
use super::search::Visitor;
use super::solve::defines;
use crate::lexicon::{Builder, Symbol};

/// A trial costs one step for each token of the condition.
const MAX_STEPS: usize = 100_000_000;
/// Of all tuples together.
const MAX_MEMBERS: usize = 10_000_000;
/// What it costs to index a word or a fact.
const STEPS_TO_INDEX: usize = 20;

/// What the conditions of one spec have used of the limits, which they share.
#[derive(Default)]
pub(in crate::lexicon::spec) struct Budget {
    steps: usize,
    members: usize,
}

impl Budget {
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
    builder: &'a Builder,
    span: &'a Range<usize>,
    steps_per_trial: usize,
    members: Vec<Symbol>,
    budget: &'a mut Budget,
}

pub(super) fn tuples(
    formula: &Formula,
    mut assignment: Assignment<'_>,
    builder: &Builder,
    steps_per_trial: usize,
    span: &Range<usize>,
    budget: &mut Budget,
) -> Result<Vec<Symbol>, Mistake> {
    let mut order: Vec<usize> = (0..assignment.variables.len()).collect();
    order.sort_by_key(|&variable| defines(formula, variable));
    let mut expansion = Expansion { builder, span, steps_per_trial, members: Vec::new(), budget };
    assignment.search(formula, &order, &mut expansion)?;
    Ok(expansion.members)
}

impl Visitor for Expansion<'_> {
    type Stop = Mistake;

    fn pay(&mut self, misses: usize) -> Result<(), Mistake> {
        self.budget.spend(self.steps_per_trial + misses, self.span)
    }

    fn found(&mut self, assignment: &Assignment<'_>) -> Result<(), Mistake> {
        self.budget.members += assignment.variables.len();
        if self.budget.members > MAX_MEMBERS {
            let limit = HumanCount(MAX_MEMBERS as u64);
            let cause =
                format!("too many tuples: a spec's conditions may give {limit} members in all");
            return Err(
                Mistake::at(self.span, cause).help("use smaller types, or a stricter condition")
            );
        }
        self.members.extend(assignment.words());
        Ok(())
    }

    fn undefined(&mut self, at: &Assignment<'_>, why: Undefined<'_>) -> Result<(), Mistake> {
        let case = at.describe(|symbol| self.builder.name(symbol));
        Err(match why {
            Undefined::Overflow(operation) => Mistake::at(
                &operation.span,
                format!("this overflows when {case}"),
            )
            .help(format!("numbers go from {} to {}", i64::MIN, i64::MAX)),
            Undefined::DivisionByZero(operation) => {
                Mistake::at(&operation.span, format!("this divides by zero when {case}"))
                    .help("rule that case out, as in `b != 0 and a / b == c`")
            }
        })
    }
}
