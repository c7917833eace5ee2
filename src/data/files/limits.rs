//! The most that a file may hold. `docs/reference/limits.md` lists these.

use crate::wording::counted;
use crate::{InputError, Result};

pub(super) const MB: usize = 1_000_000;

/// A file, and its text in UTF-8. Below 2³², the offsets and counts of a grid fit in 32 bits.
const FILE_BYTES: u64 = 4000 * MB as u64;
/// Gzip data and pipes, which must be read this far to be refused.
pub(super) const STREAM_BYTES: u64 = 1000 * MB as u64;
/// The lines of a file, or the records of JSON. Short rows cost far more memory than their bytes.
pub(super) const ROWS: usize = 50_000_000;
/// A line, or a record of JSON, which may share its line with all the others.
pub(super) const ROW_BYTES: usize = 16 * MB;
/// One text of an example.
pub(super) const TEXT_BYTES: usize = 2 * MB;
/// A new value, or the name of an intent in a Rasa file. Each is copied into many rows.
pub(super) const VALUE_BYTES: usize = 10_000;
pub(super) const COLUMNS: usize = 10_000;

/// `over the limit of 16 MB`.
pub(super) fn over(bytes: u64) -> String {
    format!("over the limit of {} MB", indicatif::HumanCount(bytes / MB as u64))
}

/// Fails if `what`, which has so many `bytes`, is more than a file may be.
pub(super) fn refuse_large(file: &str, what: &str, bytes: u64) -> Result<()> {
    if bytes <= FILE_BYTES {
        return Ok(());
    }
    let fault = InputError::in_file(file, format!("{what} is {}", over(FILE_BYTES)));
    Err(fault.with_help("split it, or take a sample".to_owned()).into())
}

pub(super) fn too_many_columns() -> String {
    format!("the row is over the limit of {}", counted(COLUMNS, "column"))
}

pub(super) fn too_many_rows(noun: &str) -> String {
    format!("the file is over the limit of {}", counted(ROWS, noun))
}
