//! Counting steps, and the reasons why a search stops early.

use crate::Error;

pub(super) type Searched<T> = Result<T, Stop>;

#[derive(Debug)]
pub(super) enum Stop {
    /// The steps ran out.
    Budget,
    /// The candidates or the clauses would not fit in memory.
    TooLarge,
    Failed(Error),
}

/// The steps that are left, which the solver and our own searches share.
#[derive(Debug)]
pub(super) struct Budget {
    left: u64,
    own: u64,
}

impl Budget {
    pub(super) fn new(steps: u64) -> Self {
        Self { left: steps, own: 0 }
    }

    pub(super) fn left(&self) -> u64 {
        self.left
    }

    /// The steps taken outside the solver, which do not depend on its version.
    pub(super) fn own_steps(&self) -> u64 {
        self.own
    }

    pub(super) fn spend(&mut self, steps: usize) -> Searched<()> {
        self.own += steps as u64;
        self.spend_in_solver(steps as u64)
    }

    pub(super) fn spend_in_solver(&mut self, steps: u64) -> Searched<()> {
        let left = self.left.checked_sub(steps);
        self.left = left.unwrap_or(0);
        left.map(drop).ok_or(Stop::Budget)
    }
}
