//! The command line. Only this folder knows flags, and it holds no logic that Python would need too.
//!
//! Start at `run_command`. Each subcommand has a file of its name, which parses its arguments, calls
//! the library and prints. Flags that several share have a file each: `data` and `encoding` for
//! reading, `fitting`, `sampling`, `aligner`, `values` and `pictures` for making rows, `composition`
//! for judging them, and `rows` for writing them. `help` lays out `--help`.

mod align;
mod aligner;
mod augment;
mod check_certificate;
mod completions;
mod composition;
mod data;
mod diff;
mod encoding;
mod explain;
mod fit;
mod fitting;
mod generate;
mod help;
mod induce;
mod maps;
mod pictures;
mod print;
mod probe;
mod program;
mod report;
mod report_pictures;
mod rows;
mod sampling;
mod signals;
mod soundness;
mod spec_path;
mod symmetries;
mod test;
mod values;
mod verify;

use std::ffi::OsString;
use std::sync::Once;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{Error, Result};
use print::note;

/// Make new, correct training examples for language tasks, and find the wrong ones
#[derive(Parser)]
#[command(
    name = "lexsym",
    bin_name = "lexsym",
    version,
    after_help = "Example:\n  lexsym augment train.tsv -o more.tsv\n\nExit codes: 0 done or holds, 1 refuted, 2 error, 3 unknown or nothing found."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Threads to use; the output does not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Augment(augment::Arguments),
    Fit(fit::Arguments),
    Generate(generate::Arguments),
    Induce(induce::Arguments),
    Align(align::Arguments),
    Verify(verify::Arguments),
    CheckCertificate(check_certificate::Arguments),
    Soundness(soundness::Arguments),
    Report(report::Arguments),
    Probe(probe::Arguments),
    Symmetries(symmetries::Arguments),
    Maps(maps::Arguments),
    Explain(explain::Arguments),
    Test(test::Arguments),
    Diff(diff::Arguments),
    Completions(completions::Arguments),
}

#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    Refuted = 1,
    Failed = 2,
    Unknown = 3,
}

/// Runs the `lexsym` command with these arguments, the first of which is the program's name, and
/// gives its exit code. From then on, Ctrl-C and the like clean up and end the process.
pub fn run_command(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let matches = help::arrange(Arguments::command()).try_get_matches_from(arguments);
    let arguments = match matches.and_then(|it| Arguments::from_arg_matches(&it)) {
        Ok(arguments) => arguments,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { Exit::Failed } else { Exit::Done } as u8;
        }
    };
    static WATCHING: Once = Once::new();
    WATCHING.call_once(signals::watch);
    (match run(arguments) {
        Ok(exit) => exit,
        Err(error) if error.is_closed_pipe() => Exit::Done,
        Err(Error::Declined(reason)) => {
            note(format_args!("declined: {reason}"));
            Exit::Unknown
        }
        Err(error) => {
            note(format_args!("error: {error}"));
            Exit::Failed
        }
    }) as u8
}

fn run(Arguments { command, threads }: Arguments) -> Result<Exit> {
    // It uses no pool, and starting one takes as long as finding a small group.
    if let Command::Symmetries(arguments) = &command {
        return symmetries::run(arguments);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into()).build();
    pool.map_err(|error| Error::Usage(format!("cannot start the threads: {error}")))?.install(
        || match command {
            Command::Augment(arguments) => augment::run(&arguments),
            Command::Fit(arguments) => fit::run(&arguments),
            Command::Generate(arguments) => generate::run(&arguments),
            Command::Induce(arguments) => induce::run(&arguments),
            Command::Align(arguments) => align::run(&arguments),
            Command::Verify(arguments) => verify::run(&arguments),
            Command::CheckCertificate(arguments) => check_certificate::run(&arguments),
            Command::Soundness(arguments) => soundness::run(&arguments),
            Command::Report(arguments) => report::run(&arguments),
            Command::Probe(arguments) => probe::run(&arguments),
            Command::Symmetries(arguments) => symmetries::run(&arguments),
            Command::Maps(arguments) => maps::run(&arguments),
            Command::Explain(arguments) => explain::run(&arguments),
            Command::Test(arguments) => test::run(&arguments),
            Command::Diff(arguments) => diff::run(&arguments),
            Command::Completions(arguments) => completions::run(&arguments, Arguments::command()),
        },
    )
}
