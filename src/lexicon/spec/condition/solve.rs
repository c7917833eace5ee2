//! Solving a condition's equations and facts for one variable, so that few of its words need a trial.

use std::cmp::Ordering::Equal;

use smallvec::SmallVec;

use super::formula::{Assignment, Formula, Number, Operation, Operator, Term};
use super::table::{Pattern, fits};

/// Places in a variable's type, in order.
pub(super) type Places = SmallVec<[usize; 2]>;

impl Assignment<'_> {
    /// The only words that can make `formula` true as the unbound `variable`, or `None` if any may.
    pub(super) fn solve(&self, formula: &Formula, variable: usize) -> Option<Places> {
        match formula {
            Formula::All(parts) => {
                let mut others = parts.iter().filter(|part| !matches!(part, Formula::Holds(..)));
                others
                    .find_map(|part| self.solve(part, variable))
                    .or_else(|| self.look_up(parts, variable))
            }
            Formula::Holds(..) => self.look_up(std::slice::from_ref(formula), variable),
            Formula::Any(parts) => {
                let mut places = Places::new();
                for part in parts.iter().filter(|part| !matches!(self.truth(part), Ok(false))) {
                    places.extend(self.solve(part, variable)?);
                }
                places.sort_unstable();
                places.dedup();
                Some(places)
            }
            Formula::Compare(left, Equal, right) => match self.number(left) {
                Ok(value) => self.invert(right, value, variable),
                Err(_) => self.invert(left, self.number(right).ok()?, variable),
            },
            Formula::Same(Term::Variable(at), other) | Formula::Same(other, Term::Variable(at))
                if *at == variable =>
            {
                let symbol = self.symbol(other).ok()??;
                Some(Places::from_iter(self.variables[variable].words.get_index_of(&symbol)))
            }
            _ => None,
        }
    }

    /// The words that complete one of these facts: the one whose known members have fewest tuples.
    fn look_up(&self, parts: &[Formula], variable: usize) -> Option<Places> {
        let lookups = parts.iter().filter_map(|part| {
            let Formula::Holds(table, terms) = part else { return None };
            let column = terms.iter().position(|term| term.is(variable))?;
            let pattern: Pattern = terms.iter().map(|term| self.symbol(term).ok()?).collect();
            Some((self.tables[*table].candidates(&pattern)?, pattern, column))
        });
        let words = &self.variables[variable].words;
        let (tuples, pattern, column) =
            lookups.min_by_key(|it| it.0.len()).filter(|it| it.0.len() <= words.len())?;
        let fitting = tuples.iter().filter(|tuple| fits(tuple, &pattern));
        let mut places: Places = fitting.filter_map(|it| words.get_index_of(&it[column])).collect();
        places.sort_unstable();
        places.dedup();
        self.misses.update(|misses| misses + tuples.len() - places.len());
        Some(places)
    }

    /// The words that can give `number` this value.
    fn invert(&self, number: &Number, value: i64, variable: usize) -> Option<Places> {
        let domain = &self.variables[variable];
        match number {
            Number::Value(at) if *at == variable => {
                Some(domain.places_of_value.get(&value).into_iter().flatten().copied().collect())
            }
            Number::Position(at) if *at == variable => Some(
                usize::try_from(value).into_iter().filter(|&at| at < domain.words.len()).collect(),
            ),
            Number::Operation(operation) => {
                let Operation { left, operator, right, .. } = &**operation;
                // The right comes first, because a long sum is deep on the left.
                let (known, unknown, is_left_known) = match self.number(right) {
                    Ok(known) => (known, left, false),
                    Err(_) => (self.number(left).ok()?, right, true),
                };
                let needed = match operator {
                    Operator::Add => value.checked_sub(known),
                    Operator::Subtract if is_left_known => known.checked_sub(value),
                    Operator::Subtract => value.checked_add(known),
                    // If this is rounded, the trial refutes it.
                    Operator::Multiply => value.checked_div(known),
                    Operator::Divide | Operator::Remainder => None,
                };
                self.invert(unknown, needed?, variable)
            }
            _ => None,
        }
    }
}

/// Whether `variable` stands alone on one side of an equation, and so follows from the others.
pub(super) fn defines(formula: &Formula, variable: usize) -> bool {
    match formula {
        Formula::All(parts) | Formula::Any(parts) => {
            parts.iter().any(|part| defines(part, variable))
        }
        Formula::Compare(left, Equal, right) => [left, right].iter().any(
            |side| matches!(side, Number::Value(at) | Number::Position(at) if *at == variable),
        ),
        _ => false,
    }
}
