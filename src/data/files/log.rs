//! What a reader has to say about a file: notices, and rows that are bad.

use crate::{InputError, Result};

/// More would bury the rest of the summary.
const LISTED_ROWS: usize = 5;

#[derive(Clone)]
pub(super) struct Log {
    file: String,
    skip_bad: bool,
    /// Whether the user could ask to skip bad rows.
    may_skip: bool,
    /// The line of each row that was skipped.
    skipped: Vec<usize>,
    notices: Vec<String>,
}

impl Log {
    pub(super) fn new(file: impl Into<String>, skip_bad: bool) -> Self {
        Self {
            file: file.into(),
            skip_bad,
            may_skip: true,
            skipped: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// For a file of which no row may be lost.
    pub(super) fn strict(file: impl Into<String>) -> Self {
        Self { may_skip: false, ..Self::new(file, false) }
    }

    pub(super) fn file(&self) -> &str {
        &self.file
    }

    pub(super) fn skipped(&self) -> usize {
        self.skipped.len()
    }

    pub(super) fn skipped_lines(&self) -> &[usize] {
        &self.skipped
    }

    pub(super) fn note(&mut self, notice: impl std::fmt::Display) {
        self.notices.push(format!("{}: {notice}", self.file));
    }

    /// Fails, unless the user asked to go on without bad rows.
    pub(super) fn bad_row(&mut self, line: usize, cause: impl Into<String>) -> Result<()> {
        self.reject(InputError::at_line(&self.file, line, cause))
    }

    /// As [`Self::bad_row`], for a fault that has its own file or advice.
    pub(super) fn reject(&mut self, mut fault: InputError) -> Result<()> {
        let advice = fault.help.take();
        if !self.skip_bad {
            let skip = match self.may_skip {
                true => "--skip-bad goes on without such rows",
                false => {
                    "no row of a held-out file is skipped, since its sentence could get through"
                }
            };
            let help = advice.map_or(skip.to_owned(), |advice| format!("{advice}; {skip}"));
            return Err(fault.with_help(help).into());
        }
        self.skipped.push(fault.line.unwrap_or(0));
        if self.skipped() <= LISTED_ROWS {
            self.notices.push(format!("{fault} (skipped)"));
        }
        Ok(())
    }

    pub(super) fn into_notices(mut self) -> Vec<String> {
        if self.skipped() > LISTED_ROWS {
            self.note(format!("skipped {} bad rows in all", self.skipped()));
        }
        self.notices
    }
}
