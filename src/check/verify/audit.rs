//! Which invariant each row breaks.

use rayon::prelude::*;

use super::VerifyOptions;
use crate::Result;
use crate::data::kinds::Anchor;
use crate::data::{Example, Examples};
use crate::learn::Invariants;
use crate::learn::invariants::{Breach, Check};
use crate::semantics::{Finding, Judgement, Place};

#[derive(Debug)]
pub(crate) struct Audit {
    checks: Vec<Check>,
    /// Whether each applies to any row.
    are_used: Vec<bool>,
    /// The columns that invariants are about, and the rows lack.
    pub(super) missing: Vec<String>,
    rows: Vec<Status>,
}

#[derive(Debug)]
enum Status {
    Unchecked,
    Consistent,
    /// With the number of the check.
    Breaks(usize, Box<Breach>),
}

impl Audit {
    pub(crate) fn new(
        rows: &Examples,
        given: Option<&Invariants>,
        options: &VerifyOptions<'_>,
    ) -> Result<Self> {
        let (checks, missing) = Invariants::checks(given, rows, options.database, options.lexicon)?;
        let are_used = Vec::from_iter(checks.iter().map(|_| std::sync::OnceLock::new()));
        let status_of = |row: Example<'_>| {
            let mut status = Status::Unchecked;
            for (nth, outcome) in
                checks.iter().enumerate().filter_map(|it| Some((it.0, it.1.test(row)?)))
            {
                are_used[nth].get_or_init(|| ());
                match (outcome, &status) {
                    (Ok(()), Status::Unchecked) => status = Status::Consistent,
                    (Ok(()), _) => {}
                    (Err(breach), Status::Breaks(_, first))
                        if first.is_certain || !breach.is_certain => {}
                    (Err(breach), _) => status = Status::Breaks(nth, breach),
                }
            }
            status
        };
        let rows = (0..rows.len()).into_par_iter().map(|row| status_of(rows.at(row))).collect();
        let are_used = are_used.iter().map(|it| it.get().is_some()).collect();
        Ok(Self { checks, are_used, missing, rows })
    }

    /// Those that apply to some row.
    pub(crate) fn checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().zip(&self.are_used).filter(|it| *it.1).map(|it| it.0)
    }

    /// Whether the row was checked, and breaks nothing. `None` if it breaks something.
    pub(super) fn is_consistent(&self, row: usize) -> Option<bool> {
        match self.rows[row] {
            Status::Unchecked => Some(false),
            Status::Consistent => Some(true),
            Status::Breaks(..) => None,
        }
    }

    /// The invariant that the row breaks or may break.
    pub(crate) fn broken(&self, row: usize) -> Option<&Check> {
        if let Status::Breaks(nth, _) = self.rows[row] { self.checks.get(nth) } else { None }
    }

    /// Whether it breaks one in a way that a derivation of its texts does not answer.
    pub(super) fn outweighs_derivation(&self, row: Example<'_>) -> bool {
        matches!(&self.rows[row.index()], Status::Breaks(nth, breach) if breach.is_certain
            && !row.columns().is_empty()
            && (matches!(breach.at, Anchor::Cell(_)) || !self.checks[*nth].rests_on_trust()))
    }

    /// Invalid or unknown, if the row breaks an invariant.
    pub(crate) fn judgement(&self, row: Example<'_>) -> Option<Judgement> {
        let Status::Breaks(nth, breach) = &self.rows[row.index()] else { return None };
        let Breach { at, text, bytes, detail, expected, is_certain } = (**breach).clone();
        let (column, position) = match at {
            Anchor::Text(position) => (row.fields()[position].clone(), Some(position)),
            Anchor::Cell(column) => (row.columns()[column].label(), None),
        };
        let verb = if is_certain { "breaks" } else { "may break" };
        let finding = Finding {
            detail: Some(detail).filter(|it| !it.is_empty()),
            expected: expected
                .as_ref()
                .map(|it| [&text[..bytes.start], it, &text[bytes.end..]].concat()),
            text: position,
            place: Some(Box::new(Place { column, text, bytes, replacement: expected })),
            ..Finding::new(format!("{verb} \"{}\"", self.checks[*nth].statement()))
        };
        Some(if is_certain { Judgement::Invalid(finding) } else { Judgement::Unknown(finding) })
    }
}
