//! Writing to the terminal, without `println!`'s panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

pub(super) use crate::wording::{counted, some_of};
use crate::{Error, Result};

/// A line on standard error, whose loss is no reason to stop.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A line on standard output.
pub(super) fn print(text: impl Display) -> Result<()> {
    print_with(|out| writeln!(out, "{text}"))
}

/// A closed pipe is no error, since an exit code is a verdict whether or not anyone reads on.
pub(super) fn print_with(
    write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|error| Error::io("standard output", error)),
    }
}

/// Each notice as a `note:` on standard error.
pub(super) fn tell(notices: &[String]) {
    notices.iter().for_each(|notice| note(format_args!("note: {notice}")));
}

pub(super) fn to_json(report: &impl serde::Serialize) -> String {
    // Strings, numbers and maps with string keys cannot fail.
    serde_json::to_string(report).unwrap_or_default()
}
