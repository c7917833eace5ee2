//! Giving words to a condition's variables, one after another.

use super::formula::{Assignment, Formula, Undecided, Undefined};

/// What a search is for. It ends at the first `Stop`.
pub(super) trait Visitor {
    type Stop;

    /// Charges the budget for one trial, and for so many tuples that did not fit.
    fn pay(&mut self, misses: usize) -> Result<(), Self::Stop>;

    /// Every variable has a word, and the formula is true.
    fn found(&mut self, assignment: &Assignment<'_>) -> Result<(), Self::Stop>;

    /// Every variable has a word, and the formula is neither true nor false.
    fn undefined(&mut self, at: &Assignment<'_>, why: Undefined<'_>) -> Result<(), Self::Stop>;
}

impl Assignment<'_> {
    /// Visits the cases that agree with the assignment so far.
    pub(super) fn search<V: Visitor>(
        &mut self,
        formula: &Formula,
        unbound: &[usize],
        visitor: &mut V,
    ) -> Result<(), V::Stop> {
        visitor.pay(self.misses.take())?;
        match (self.truth(formula), unbound) {
            (Ok(false), _) | (Err(Undecided::Unbound), []) => Ok(()),
            (_, &[variable, ref rest @ ..]) => {
                let solved = self.solve(formula, variable);
                let mut all = 0..self.variables[variable].words.len();
                let try_place = |place| {
                    self.places[variable] = Some(place);
                    self.search(formula, rest, visitor)
                };
                match solved {
                    Some(places) => places.into_iter().try_for_each(try_place)?,
                    None => all.try_for_each(try_place)?,
                }
                self.places[variable] = None;
                Ok(())
            }
            (Ok(true), []) => visitor.found(self),
            (Err(Undecided::Undefined(why)), []) => visitor.undefined(self, why),
        }
    }
}
