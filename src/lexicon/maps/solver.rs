//! z3, as a SAT solver with assumptions. No other file calls it.
//!
//! Only the Boolean API is used: it behaves alike from 4.8.12 on.

#[cfg(feature = "z3")]
pub(super) use present::Solver;

#[cfg(not(feature = "z3"))]
pub(super) use absent::Solver;

use crate::{Error, Result};

/// Fails, saying how to get the solver, in a build without it.
pub(crate) fn require() -> Result<()> {
    if cfg!(feature = "z3") { Ok(()) } else { Err(missing()) }
}

fn missing() -> Error {
    Error::Usage(
        "this needs z3, and this lexsym was built without it\n  help: install z3 and build with the \
         default features; `./x install`, in lexsym's source folder, does both"
            .to_owned(),
    )
}

#[cfg(feature = "z3")]
mod present {
    use z3::ast::Bool;
    use z3::{Params, SatResult, StatisticsValue};

    use crate::lexicon::maps::budget::{Budget, Searched, Stop};
    use crate::lexicon::maps::cnf::{Cnf, Literal};

    /// What a call costs, in steps, however little the solver does in it.
    const CALL: u64 = 1_000;
    /// One unit of z3's `rlimit` takes about as long as this many of our steps.
    const UNIT: u64 = 4;

    pub(in crate::lexicon::maps) struct Solver {
        solver: z3::Solver,
        literals: Vec<Bool>,
        /// The steps that one call may take.
        rlimit: u64,
    }

    impl Solver {
        pub(in crate::lexicon::maps) fn new(cnf: &Cnf) -> Self {
            // This logic selects the incremental SAT core, which is much the faster.
            let solver = z3::Solver::new_for_logic("QF_FD").unwrap_or_default();
            // z3 would catch Ctrl-C itself, and answer as if its budget were spent.
            let mut params = Params::new();
            params.set_bool("ctrl_c", false);
            solver.set_params(&params);
            let variables = (1..=cnf.variables()).map(Bool::new_const);
            let literals: Vec<Bool> = std::iter::once(Bool::from_bool(true))
                .chain(variables)
                .flat_map(|variable| [variable.clone(), variable.not()])
                .collect();
            for clause in cnf.clauses() {
                let clause: Vec<&Bool> = clause.iter().map(|at| &literals[at.index()]).collect();
                solver.assert(if clause.is_empty() {
                    Bool::from_bool(false)
                } else {
                    Bool::or(&clause)
                });
            }
            Self { solver, literals, rlimit: u64::MAX }
        }

        /// The truth of each literal in a model where the assumptions hold, if there is one.
        pub(in crate::lexicon::maps) fn solve(
            &mut self,
            assumptions: &[Literal],
            budget: &mut Budget,
        ) -> Searched<Option<impl Fn(Literal) -> bool>> {
            budget.spend_in_solver(CALL + 4 * self.literals.len() as u64)?;
            self.limit(budget.left() / UNIT);
            let assumptions: Vec<Bool> =
                assumptions.iter().map(|at| self.literals[at.index()].clone()).collect();
            let before = self.steps();
            let verdict = self.solver.check_assumptions(&assumptions);
            budget.spend_in_solver(UNIT * self.steps().saturating_sub(before))?;
            let model = match verdict {
                SatResult::Sat => self.solver.get_model().ok_or(Stop::Budget)?,
                SatResult::Unsat => return Ok(None),
                SatResult::Unknown => return Err(Stop::Budget),
            };
            let literals = &self.literals;
            Ok(Some(move |literal: Literal| {
                let value = model.eval(&literals[literal.index()], true);
                value.and_then(|value| value.as_bool()).unwrap_or(false)
            }))
        }

        /// Setting a parameter costs more than most calls, so the limit follows the budget loosely.
        fn limit(&mut self, steps: u64) {
            if steps < self.rlimit / 2 {
                let mut params = Params::new();
                // 0 would mean no limit.
                params.set_u32("rlimit", u32::try_from(steps.max(1)).unwrap_or(u32::MAX));
                self.solver.set_params(&params);
                self.rlimit = steps;
            }
        }

        fn steps(&self) -> u64 {
            match self.solver.get_statistics().value("rlimit count") {
                Some(StatisticsValue::UInt(count)) => count.into(),
                Some(StatisticsValue::Double(count)) => count as u64,
                None => 0,
            }
        }
    }
}

#[cfg(not(feature = "z3"))]
mod absent {
    use crate::lexicon::maps::budget::{Budget, Searched, Stop};
    use crate::lexicon::maps::cnf::{Cnf, Literal};

    type Model = fn(Literal) -> bool;

    pub(in crate::lexicon::maps) struct Solver;

    impl Solver {
        pub(in crate::lexicon::maps) fn new(_: &Cnf) -> Self {
            Self
        }

        pub(in crate::lexicon::maps) fn solve(
            &mut self,
            _: &[Literal],
            _: &mut Budget,
        ) -> Searched<Option<Model>> {
            Err(Stop::Failed(super::missing()))
        }
    }
}
