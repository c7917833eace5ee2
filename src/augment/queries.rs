//! Running each new query, and working out its result.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::data::kinds::{Fate, Refusal, Schema};
use crate::data::tree::columns_of;
use crate::data::{Cell, Edit, Example, Examples, edits_in};
use crate::semantics::Database;
use crate::semantics::database::{Answer, Assignment, Failure, Spelling, Store};
use crate::{Error, Result};

/// So many of the data's queries are run, to find the columns that hold their results.
const TRIED: usize = 200;

type Outcome = Result<Answer, Failure>;
/// One thread runs the query, and any other that asks for it waits.
type Shared = Arc<OnceLock<Outcome>>;

#[derive(Debug)]
pub(super) struct Queries {
    database: Database,
    assignment: Assignment,
    /// Says so if some of the data's own queries fail.
    pub(super) note: Option<String>,
    /// The columns of results, each with its spelling.
    results: Vec<(usize, Spelling)>,
    /// Whether the rows of a result are of any use.
    keeps_rows: bool,
    /// By the number of the database and a hash of the query, since many questions share one.
    outcomes: Mutex<FxHashMap<(usize, u128), Shared>>,
}

impl Queries {
    pub(super) fn new(database: &Database, examples: &Examples, schema: &Schema) -> Result<Self> {
        let assignment = database.assign(examples, &|_| None)?;
        let is_open = |&column: &usize| {
            Some(column) != assignment.column && schema.fate(column, false) != Fate::Renewed
        };
        let open = Vec::from_iter((0..examples.columns().len()).filter(is_open));
        let mut this = Self {
            database: database.clone(),
            assignment,
            note: None,
            results: Vec::new(),
            keeps_rows: !open.is_empty(),
            outcomes: Mutex::default(),
        };
        let rows =
            examples.sample(TRIED).filter_map(|row| Some((row, this.assignment.store(row)?)));
        let tried: Vec<_> = Vec::from_iter(rows)
            .into_par_iter()
            .map(|(row, store)| (row, this.outcome(store, row)))
            .collect();
        let outcomes = || tried.iter().filter_map(|(row, outcome)| Some((row, outcome.get()?)));
        let failures = Vec::from_iter(outcomes().filter_map(|it| it.1.as_ref().err()));
        if let Some(first) = failures.first() {
            let (name, failed, all) = (database.name(), failures.len(), tried.len());
            if failed == all {
                return Err(Error::Usage(format!(
                    "{name}: none of the data's queries runs in it; of the first, {first}"
                )));
            }
            this.note = Some(format!(
                "{name}: {failed} of {all} queries that were tried from the data fail, and such rows give no new ones; of the first, {first}"
            ));
        }
        let spelling = |column: usize| {
            let cells =
                outcomes().filter_map(|(row, it)| Some((row.cell(column)?, it.as_ref().ok()?)));
            Some((column, Spelling::find(cells)?))
        };
        this.results = open.into_iter().filter_map(spelling).collect();
        this.keeps_rows = !this.results.is_empty();
        Ok(this)
    }

    pub(super) fn database(&self) -> &Database {
        &self.database
    }

    pub(super) fn works_out(&self, column: usize) -> bool {
        self.results.iter().any(|it| it.0 == column)
    }

    pub(super) fn runs(&self, row: Example<'_>) -> bool {
        let outcome = self.assignment.store(row).map(|store| self.outcome(store, row));
        outcome.is_some_and(|it| matches!(it.get(), Some(Ok(_))))
    }

    /// Runs the query of the last row of `out`, which these edits made, and gives that row its result.
    pub(super) fn run(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        out: &mut Examples,
    ) -> Result<(), Refusal> {
        let store = self.assignment.store(parent).ok_or("a query that has no database")?;
        let before = self.outcome(store, parent);
        let Some(Ok(before)) = before.get() else { return Err("a parent whose query fails") };
        if self.names_column(store, parent, edits) {
            return Err("a value in double quotes that is the name of a column");
        }
        let last = out.len() - 1;
        let outcome = self.outcome(store, out.at(last));
        let answer = match outcome.get() {
            Some(Ok(answer)) if answer.is_empty && !before.is_empty => {
                return Err("a query that returns nothing");
            }
            Some(Ok(answer)) => answer,
            Some(Err(Failure::OutOfSteps)) => return Err("a query that takes too many steps"),
            _ => return Err("a query that fails"),
        };
        if !self.results.is_empty() {
            let mut row = out.like();
            row.push_example(out.at(last));
            out.truncate(last);
            self.push_with_results(row.at(0), answer, out);
        }
        Ok(())
    }

    /// SQLite takes `"x"` for a string only if no column has that name, and says nothing either way.
    fn names_column(&self, store: &Store, parent: Example<'_>, edits: &[Edit<'_>]) -> bool {
        let query = parent.text(self.assignment.position);
        let is_quoted = |edit: &&Edit<'_>| {
            query[..edit.bytes.start].ends_with('"') && query[edit.bytes.end..].starts_with('"')
        };
        edits_in(edits, self.assignment.position).iter().filter(is_quoted).any(|edit| {
            let name = edit.new.to_lowercase();
            store.has_column(&name)
                || query.to_lowercase().contains(&name) && columns_of(query).contains(&name)
        })
    }

    fn push_with_results(&self, row: Example<'_>, answer: &Answer, out: &mut Examples) {
        row.texts().for_each(|text| out.push_text(text));
        for (column, cell) in row.cells() {
            let Some((_, spelling)) = self.results.iter().find(|it| it.0 == column) else {
                out.push_cell(column, cell);
                continue;
            };
            // A file that is not JSON may have no way to write a line break or a tab.
            let fits = |(text, _): &(String, bool)| {
                out.has_typed_cells() || spelling.breaks_lines() || !text.contains(char::is_control)
            };
            match spelling.write(answer).filter(fits) {
                Some((text, is_json)) => out.push_cell(column, Cell { text: &text, is_json }),
                None => out.push_cell(column, cell.emptied()),
            }
        }
    }

    /// What comes of the row's query, which is run unless it has been.
    fn outcome(&self, store: &Store, row: Example<'_>) -> Shared {
        let query = row.text(self.assignment.position);
        let key = (store.number, xxh3_128(query.as_bytes()));
        let outcome = {
            let mut outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(outcomes.entry(key).or_default())
        };
        outcome.get_or_init(|| store.run(query, self.keeps_rows));
        outcome
    }
}
