//! Writing to the terminal, without `println!`'s panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

pub(super) use crate::wording::{counted, some_of};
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
