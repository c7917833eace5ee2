//! `lexsym completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;

use super::Exit;
use super::print::print;
use crate::Result;
use crate::augment::Method;
use crate::data::Format;

/// Print the script with which a shell completes subcommands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    lexsym completions bash > ~/.local/share/bash-completion/completions/lexsym\n  \
    lexsym completions zsh > ~/.zfunc/_lexsym\n  \
    lexsym completions fish > ~/.config/fish/completions/lexsym.fish")]
pub(super) struct Arguments {
    /// The shell
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments, command: Command) -> Result<Exit> {
    let mut command = command.mut_subcommands(|it| it.mut_args(with_values));
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "lexsym", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Exit::Done)
}

/// The library parses these, so clap does not know their values.
fn with_values(flag: Arg) -> Arg {
    match flag.get_long() {
        Some("method") => {
            flag.value_parser(PossibleValuesParser::new(Method::ALL.map(Method::name)))
        }
        Some("format") => flag.value_parser(PossibleValuesParser::new(Format::names())),
        _ => flag,
    }
}
