//! Starting the programs that flags name.

use std::process::Command;
use std::time::Duration;

use crate::{Error, Program, Result};

#[derive(clap::Args)]
pub(super) struct Timeout {
    /// How long a program that a flag names may take over one request
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl Timeout {
    pub(super) fn duration(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }
}

/// Starts the command `line`, which was given with `flag`, with no shell.
pub(super) fn start(flag: &str, line: &str, timeout: Duration) -> Result<Program> {
    let words = shlex::split(line).unwrap_or_default();
    let (program, arguments) = words.split_first().ok_or_else(|| {
        Error::Usage(format!("{flag}: `{line}` is empty, or has an unclosed quote"))
    })?;
    let mut command = Command::new(program);
    command.args(arguments);
    // So that its own children end with it, such as the Python that a shell script starts.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Program::start(command, timeout)
}
