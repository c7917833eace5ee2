//! Writing to the terminal, without `println!`'s panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

use crate::{Error, Result};

/// A line on standard error, whose loss is no reason to stop.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A line on standard output.
pub(super) fn print(text: impl Display) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    writeln!(out, "{text}")
        .and_then(|()| out.flush())
        .map_err(|error| Error::io("standard output", error))
}

/// `1 row`, `12,000 rows`.
pub(super) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub(super) fn some_of<T: Display>(items: impl ExactSizeIterator<Item = T>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items.take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if more == 0 {
        shown
    } else {
        format!("{shown} and {} more", indicatif::HumanCount(more as u64))
    }
}
