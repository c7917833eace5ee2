//! Starting the programs that flags name.

use std::path::Path;
use std::process::Command;
use std::str::FromStr;
use std::time::Duration;

use crate::Result;
use crate::plugin::Program;

#[derive(clap::Args)]
#[command(next_help_heading = None::<&str>)]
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

/// A program and its arguments, split as a shell would.
#[derive(Clone, PartialEq)]
pub(super) struct CommandLine {
    program: String,
    arguments: Vec<String>,
}

impl FromStr for CommandLine {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(line).unwrap_or_default().into_iter();
        let program = words.next().ok_or("it is empty, or has an unclosed quote")?;
        Ok(Self { program, arguments: words.collect() })
    }
}

impl CommandLine {
    /// The files that it names, such as a script, which no output may replace.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.program)
            .chain(&self.arguments)
            .map(Path::new)
            .filter(|it| it.is_file())
    }

    pub(super) fn start(&self, timeout: Duration) -> Result<Program> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        // So that its own children end with it, such as the Python that a shell script starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Program::start(command, timeout)
    }
}
