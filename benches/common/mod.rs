//! Timing whole commands.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

pub(crate) fn data_folder() -> PathBuf {
    std::env::var_os("LEXSYM_DATA").expect("set LEXSYM_DATA to the folder of data sets").into()
}

pub(crate) fn lexsym() -> Command {
    Command::new(env!("CARGO_BIN_EXE_lexsym"))
}

/// The median wall-clock time of a command, in seconds.
pub(crate) fn seconds(command: &mut Command, runs: usize) -> f64 {
    let mut once = || {
        let start = Instant::now();
        assert!(
            command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success(),
            "{command:?}"
        );
        start.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..runs).map(|_| once()).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}
