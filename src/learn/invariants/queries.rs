//! A query parses, and runs in its database.
//!
//! A query with a word or sign of another dialect, such as `ILIKE` or `::`, is not judged. One that
//! calls a function that only some builds of SQLite have, such as `sqrt`, is only in doubt.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::kind::{Basis, Breach, Invariant, Test};
use super::known::nearest;
use super::table::{Evidence, Table, Unbound, display_name};
use crate::data::Example;
use crate::data::kinds::Anchor;
use crate::data::tree::{Syntax, is_other_dialect, is_query};
use crate::learn::thresholds::invariants::is_rare;
use crate::semantics::database::{Failure, check_syntax};

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Parses {
    query: String,
    /// Otherwise a text that is nothing like a query may be an answer in words.
    #[serde(default)]
    always: bool,
}

/// At the word that starts at the byte which SQLite gives, or else at the last.
fn breach(at: Anchor, row: Example<'_>, cause: String, offset: Option<usize>) -> Box<Breach> {
    let text = at.text(row);
    let last = || text.trim_end_matches(|c: char| !c.is_whitespace()).len();
    let start =
        offset.filter(|&it| it < text.len() && text.is_char_boundary(it)).unwrap_or_else(last);
    let is_inside = |c: char| c.is_alphanumeric() || "_.".contains(c);
    let rest = text[start..].trim_start_matches(is_inside).len();
    Breach::new(at, row, start..(text.len() - rest).max(start + 1), cause)
}

fn is_meant_as_query(text: &str) -> bool {
    let words = || text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
    let opens =
        |word: &str| word.len() < 8 && strsim::osa_distance(&word.to_lowercase(), "select") <= 1;
    // A sentence may start with `Select` too.
    let is_sentence = text.starts_with("Select ") && !text.contains(['*', '(', '=', '_']);
    words().any(|word| word == "FROM" || word == "SELECT")
        || !is_sentence && words().next().is_some_and(|it| opens(it) || it == "with")
}

impl Invariant for Parses {
    const NAME: &str = "query-parses";
    const FAULT: &str = "a query that does not parse";
    const BASIS: Basis = Basis::None;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let target = evidence.target().filter(|_| evidence.syntax() == Some(Syntax::Sql));
        Vec::from_iter(target.map(|at| {
            let is_sure = evidence.is_trusted && is_rare(0, evidence.examples.len());
            let always = is_sure
                && evidence
                    .examples
                    .iter()
                    .map(|row| at.text(row))
                    .all(|it| is_meant_as_query(it) || is_query(it));
            Self { query: evidence.name(at), always }
        }))
    }

    fn statement(&self) -> String {
        format!("{} parses as SQL", display_name(&self.query))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let (at, always) = (table.anchor(&self.query)?, self.always);
        Ok(Box::new(move |row| {
            let text = at.cell(row)?.text;
            let Err((cause, offset)) = check_syntax(text) else { return Some(Ok(())) };
            let is_broken = match is_meant_as_query(text) {
                true => !is_other_dialect(text),
                false => always,
            };
            is_broken.then(|| Err(breach(at, row, cause, offset)))
        }))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Runs {}

impl Invariant for Runs {
    const NAME: &str = "query-runs";
    const FAULT: &str = "a query that fails";
    const BASIS: Basis = Basis::None;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        Vec::from_iter(evidence.database.map(|_| Self {}))
    }

    fn statement(&self) -> String {
        "a query runs in its database".to_owned()
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let assignment = table
            .database
            .and_then(|it| it.assign(table.examples, &|_| None).ok())
            .ok_or(Unbound::NotApplicable)?;
        // Many questions share one query.
        let ran = Mutex::new(FxHashSet::default());
        Ok(Box::new(move |row| {
            let (at, store) = (Anchor::Text(assignment.position), assignment.store(row)?);
            let (key, ran) = ((store.number, xxh3_128(at.text(row).as_bytes())), || {
                ran.lock().unwrap_or_else(PoisonError::into_inner)
            });
            if ran().contains(&key) {
                return Some(Ok(()));
            }
            match store.run(at.text(row), false) {
                Ok(_) => _ = ran().insert(key),
                Err(Failure::Wrong(cause, offset)) if is_meant_as_query(at.text(row)) => {
                    let name = cause.rsplit([' ', '.']).next().unwrap_or_default().to_owned();
                    return Some(Err(match cause.contains("no such") {
                        true => Breach::at_name(at, row, &name, cause).expecting(
                            nearest(&name, store.names())
                                .filter(|it| !it.eq_ignore_ascii_case(&name)),
                        ),
                        false => breach(at, row, cause, offset),
                    }));
                }
                Err(failure) => {
                    return Some(Err(Breach::new(
                        at,
                        row,
                        0..usize::MAX,
                        format!("it was not run: {failure}"),
                    )
                    .certain_if(false)));
                }
            }
            Some(Ok(()))
        }))
    }
}
