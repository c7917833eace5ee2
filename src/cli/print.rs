//! Writing to the terminal, without `println!`'s panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

pub(super) use crate::wording::{counted, some_of};
use crate::{Error, Result};

/// A line on standard error, whose loss is no reason to stop.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A line on standard output. An exit code is a verdict, whether or not anyone reads on.
pub(super) fn print(text: impl Display) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match writeln!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|error| Error::io("standard output", error)),
    }
}

pub(super) fn tell(notices: &[String]) {
    notices.iter().for_each(|notice| note(format_args!("note: {notice}")));
}

pub(super) fn to_json(report: &impl serde::Serialize) -> String {
    // Strings, numbers and maps with string keys cannot fail.
    serde_json::to_string(report).unwrap_or_default()
}
