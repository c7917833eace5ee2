//! What holds of nearly all trusted rows for a reason, and so must hold of any other.
//!
//! Start at the `Invariant` trait in `kind`. An invariant is plain data that names columns, so a `spec`
//! can hold it. It is found in `Evidence`, and bound to a `Table` as a test of one row. `KINDS` lists
//! them all: to add one, write its file and list it there. `expression` and `steps` read arithmetic,
//! `markup` reads slots, and `sentence` looks for values in a text.
//!
//! A breach makes a row invalid only if it is certain. Where a right row may do the same, the row is
//! only in doubt.

mod arithmetic;
mod brackets;
mod calls;
mod columns;
mod expression;
mod kind;
mod known;
mod literals;
mod markup;
mod queries;
mod sentence;
mod slots;
mod spans;
mod spec;
mod steps;
mod table;
mod tags;
mod tokens;

use std::fmt;

use rayon::prelude::*;

use super::thresholds::invariants::{TRIED, nearly_all};
use crate::data::kinds::Refusal;
use crate::data::{Example, Examples};
use crate::lexicon::Lexicon;
use crate::semantics::Database;
use crate::wording::counted;
use crate::{Error, InputError, Result};
pub(crate) use kind::Breach;
use kind::{AnyInvariant, Basis, Invariant, Kind, Test};
use table::{Evidence, Table, Unbound};

/// A row is shown with the first that it breaks, so causes come before what follows from them.
static KINDS: [Kind; 21] = [
    Kind::of::<calls::Conversation>(),
    Kind::of::<brackets::Json>(),
    Kind::of::<brackets::Balanced>(),
    Kind::of::<tokens::Spelling>(),
    Kind::of::<tokens::OnePerToken>(),
    Kind::of::<tokens::Positions>(),
    Kind::of::<tags::WellFormed>(),
    Kind::of::<slots::SameWords>(),
    Kind::of::<spans::Spans>(),
    Kind::of::<spans::Runs>(),
    Kind::of::<calls::DeclaredTool>(),
    Kind::of::<calls::DeclaredArguments>(),
    Kind::of::<calls::Schema>(),
    Kind::of::<queries::Parses>(),
    Kind::of::<queries::Runs>(),
    Kind::of::<known::Known>(),
    Kind::of::<slots::SameSlots>(),
    Kind::of::<columns::Derived>(),
    Kind::of::<literals::Said>(),
    Kind::of::<literals::Used>(),
    Kind::of::<arithmetic::Arithmetic>(),
];

/// What holds of nearly all trusted rows and has a reason to. A row that breaks one is invalid.
///
/// It displays as a list, in plain words.
///
/// ```
/// use lexsym::{Examples, Invariants, Verdicts, VerifyOptions};
///
/// let train = Examples::from_pairs([("go to Oslo", "O O B-town"), ("go home", "O O")]);
/// let invariants = Invariants::parse(&Invariants::learn(&train).to_toml(), "tags.toml")?;
/// let mut options = VerifyOptions::default();
/// options.invariants = Some(&invariants);
/// let rows = Examples::from_pairs([("go to New York", "O O B-town")]);
/// assert_eq!(Verdicts::new(&rows, options)?.counts(), [0, 1, 0]);
/// # Ok::<(), lexsym::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Invariants {
    entries: Vec<Entry>,
    /// The kinds that the trusted rows speak against.
    refuted: Vec<&'static str>,
    /// Each text's field and column in the trusted file.
    pub(crate) columns: Vec<(String, String)>,
    /// The spec that they were read from.
    file: Option<String>,
}

#[derive(Debug, Clone)]
struct Entry {
    kind: &'static Kind,
    invariant: std::sync::Arc<dyn AnyInvariant>,
    /// Of the trusted rows that it applies to, how many bear it out, and how many there are.
    support: Option<[usize; 2]>,
    /// In the spec.
    line: usize,
}

/// One invariant, ready to test the rows of one table.
pub(crate) struct Check {
    entry: Entry,
    test: Test,
}

impl Invariants {
    /// Each text's field and column in the trusted file, for [`ReadOptions::like`](crate::ReadOptions::like).
    pub fn columns(&self) -> &[(String, String)] {
        &self.columns
    }

    /// Those of these examples, which are taken to be right but for a few.
    pub fn learn(trusted: &Examples) -> Self {
        Self::learn_with(trusted, None)
    }

    pub(crate) fn learn_with(trusted: &Examples, database: Option<&Database>) -> Self {
        let table = Table { examples: trusted, database, lexicon: None };
        let (mut this, rows) = (Self::default(), Vec::from_iter(trusted.iter()));
        for mut check in this.try_on(&table, |_| true) {
            check.entry.support = Some(check.support(&rows));
            this.entries.push(check.entry);
        }
        this
    }

    /// The checks that the rows which are made from these examples must pass.
    pub(crate) fn gate(examples: &Examples, lexicon: Option<&Lexicon>) -> Vec<Check> {
        let table = Table { examples, database: None, lexicon: None };
        // No method makes up a label.
        let checks = Self::default().try_on(&table, |kind| kind.name != known::Known::NAME);
        let table = Table { lexicon, ..table };
        checks.into_iter().filter_map(|it| it.entry.bind(&table).ok()).collect()
    }

    /// Finds the invariants of some kinds, and gives the ones that a sample of the rows bears out.
    fn try_on(&mut self, table: &Table<'_>, is_wanted: fn(&Kind) -> bool) -> Vec<Check> {
        let (evidence, mut checks) = (Evidence::new(table, true), Vec::new());
        let sample = Vec::from_iter(table.examples.sample(TRIED));
        for kind in KINDS.iter().filter(|it| is_wanted(it)) {
            for check in kind.find(&evidence).filter_map(|it| it.bind(table).ok()) {
                match check.support(&sample) {
                    [_, 0] => {}
                    [held, rows] if nearly_all(held, rows) => checks.push(check),
                    _ => self.refuted.push(kind.name),
                }
            }
        }
        checks
    }

    /// The checks for some rows: those that are `given`, and any that need no trusted rows. With them
    /// comes the name of each column that the rows lack, which is an error if a spec names it.
    pub(crate) fn checks(
        given: Option<&Self>,
        rows: &Examples,
        database: Option<&Database>,
        lexicon: Option<&Lexicon>,
    ) -> Result<(Vec<Check>, Vec<String>)> {
        let table = Table { examples: rows, database, lexicon };
        let (mut checks, mut missing, mut lost) = (Vec::new(), Vec::new(), Vec::new());
        for entry in given.iter().flat_map(|it| &it.entries) {
            match (entry.bind(&table), given.and_then(|it| it.file.as_ref())) {
                (Ok(check), _) => checks.push(check),
                (Err(Unbound::NotApplicable), _) => {}
                (Err(Unbound::Missing(name)), None) => {
                    missing.push(name);
                    lost.push(entry.kind.name);
                }
                (Err(Unbound::Missing(name)), Some(file)) => {
                    let cause = format!("the rows have no column `{name}`");
                    let fault = InputError::at_line(file, entry.line, cause);
                    return Err(Error::from(fault.with_help(table.advice(&name))));
                }
            }
        }
        // Rows in another layout than the trusted ones' must show their own.
        lost.retain(|&name| checks.iter().all(|it| it.entry.kind.name != name));
        let is_open = |kind: &&Kind| match given {
            Some(given) if !lost.contains(&kind.name) => {
                kind.basis == Basis::None
                    && (given.file.is_none() || kind.name == queries::Runs::NAME)
                    && !given.refuted.contains(&kind.name)
                    && given.entries.iter().all(|it| it.kind.name != kind.name)
            }
            _ => kind.basis != Basis::Trust,
        };
        let (evidence, sample) = (Evidence::new(&table, false), Vec::from_iter(rows.sample(TRIED)));
        let own = KINDS.iter().filter(is_open).flat_map(|kind| kind.find(&evidence));
        checks.extend(own.filter_map(|it| it.bind(&table).ok()).filter(|check| {
            check.entry.kind.basis == Basis::None || {
                let [held, rows] = check.support(&sample);
                2 * held >= rows
            }
        }));
        checks.sort_by_key(|check| KINDS.iter().position(|it| it.name == check.entry.kind.name));
        missing.sort_unstable();
        missing.dedup();
        Ok((checks, missing))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each one's kind, statement and support.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        self.entries.iter().map(Entry::to_json).collect()
    }
}

impl fmt::Display for Invariants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.entries.len(), "invariant"))?;
        self.entries.iter().try_for_each(|it| write!(f, "\n  {}", it.described()))
    }
}

impl Entry {
    fn bind(&self, table: &Table<'_>) -> Result<Check, Unbound> {
        Ok(Check { test: self.invariant.test(table)?, entry: self.clone() })
    }

    fn statement(&self) -> String {
        self.invariant.statement().replace(char::is_control, " ")
    }

    fn support_in_words(&self) -> Option<String> {
        let [held, rows] = self.support?;
        Some(format!(
            "true of {} of {}",
            indicatif::HumanCount(held as u64),
            counted(rows, "trusted row")
        ))
    }

    fn described(&self) -> String {
        self.statement() + &self.support_in_words().map_or(String::new(), |it| format!(" ({it})"))
    }

    fn to_json(&self) -> serde_json::Value {
        let (held, rows) = self.support.map(|[held, rows]| (held, rows)).unzip();
        serde_json::json!({
            "kind": self.kind.name, "statement": self.statement(), "holds_in": held, "trusted_rows": rows,
        })
    }
}

impl Check {
    /// `None` if it says nothing of this row.
    pub(crate) fn test(&self, row: Example<'_>) -> Option<Result<(), Box<Breach>>> {
        (self.test)(row)
    }

    /// Fails if the row would be called invalid.
    pub(crate) fn admit(&self, row: Example<'_>) -> Result<(), Refusal> {
        match self.test(row) {
            Some(Err(breach)) if breach.is_certain => Err(self.entry.kind.fault),
            _ => Ok(()),
        }
    }

    /// The invariant in plain words.
    pub(crate) fn statement(&self) -> String {
        self.entry.statement()
    }

    /// Whether only trusted rows can show it to hold.
    pub(crate) fn rests_on_trust(&self) -> bool {
        self.entry.kind.basis == Basis::Trust
    }

    pub(crate) fn support_in_words(&self) -> Option<String> {
        self.entry.support_in_words()
    }

    /// Its statement, with how many trusted rows bear it out.
    pub(crate) fn described(&self) -> String {
        self.entry.described()
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        self.entry.to_json()
    }

    /// Rows that are only in doubt count neither way.
    fn support(&self, rows: &[Example<'_>]) -> [usize; 2] {
        let holds = |&row: &Example<'_>| {
            self.test(row)?.map_or_else(|it| it.is_certain.then_some(false), |()| Some(true))
        };
        let outcomes = Vec::from_par_iter(rows.par_iter().map(holds));
        [outcomes.iter().filter(|it| **it == Some(true)).count(), outcomes.iter().flatten().count()]
    }
}

impl fmt::Debug for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry.fmt(f)
    }
}
