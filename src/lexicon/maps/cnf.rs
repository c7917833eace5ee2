//! Clauses over numbered variables: all that the solver ever sees.

use std::ops::Not;

use super::budget::{Searched, Stop};

/// Loading this many into the solver takes a few seconds.
pub(super) const MOST_LITERALS: usize = 2_000_000;

/// A variable or its negation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    /// Variable 0 is a constant, which no stored clause holds.
    pub(super) const TRUE: Self = Self(0);
    pub(super) const FALSE: Self = Self(1);

    /// Variable v has the index 2v, and its negation 2v + 1.
    #[cfg(feature = "z3")]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Debug, Default)]
pub(super) struct Cnf {
    variables: u32,
    /// Each clause ends in [`Literal::FALSE`].
    literals: Vec<Literal>,
}

impl Cnf {
    pub(super) fn variable(&mut self) -> Literal {
        self.variables += 1;
        Literal(2 * self.variables)
    }

    /// The variables are numbered from 1 to this.
    pub(super) fn variables(&self) -> u32 {
        self.variables
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = &[Literal]> {
        let clauses = self.literals.split_inclusive(|&literal| literal == Literal::FALSE);
        clauses.map(|clause| &clause[..clause.len() - 1])
    }

    pub(super) fn add(&mut self, clause: impl IntoIterator<Item = Literal>) -> Searched<()> {
        let start = self.literals.len();
        self.literals.extend(clause.into_iter().filter(|&literal| literal != Literal::FALSE));
        match self.literals[start..].contains(&Literal::TRUE) {
            true => self.literals.truncate(start),
            false => self.literals.push(Literal::FALSE),
        }
        if self.literals.len() > MOST_LITERALS { Err(Stop::TooLarge) } else { Ok(()) }
    }

    /// A literal that is true just when one of these is.
    pub(super) fn any(&mut self, literals: &[Literal]) -> Searched<Literal> {
        match literals {
            [] => Ok(Literal::FALSE),
            [only] => Ok(*only),
            _ => {
                let any = self.variable();
                literals.iter().try_for_each(|&literal| self.add([!literal, any]))?;
                self.add(literals.iter().copied().chain([!any]))?;
                Ok(any)
            }
        }
    }

    /// Sinz's sequential encoding, which is linear where all pairs would be quadratic.
    pub(super) fn at_most_one(&mut self, literals: &[Literal]) -> Searched<()> {
        let [first, middle @ .., last] = literals else { return Ok(()) };
        let mut seen = *first;
        for &literal in middle {
            let next = self.variable();
            self.add([!seen, !literal])?;
            self.add([!seen, next])?;
            self.add([!literal, next])?;
            seen = next;
        }
        self.add([!seen, !*last])
    }
}
