//! The `lexsym` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(lexsym::run_command(std::env::args_os()))
}
