//! Timing and scoring whole commands.

// Each benchmark uses a part of this.
#![allow(dead_code)]

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

pub(crate) fn data_folder() -> PathBuf {
    let folder =
        std::env::var_os("LEXSYM_DATA").expect("set LEXSYM_DATA to the folder of data sets");
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(folder)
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

/// The user and system time of a command and its children, by the shell's `times`, if it succeeds.
pub(crate) fn cpu_seconds(command: &Command) -> Option<f64> {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#""$@" > /dev/null 2>&1 && times"#, "sh"]);
    let output = shell.arg(command.get_program()).args(command.get_args()).output().ok()?;
    let seconds = |time: &str| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m')?;
        Some(60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?)
    };
    String::from_utf8_lossy(&output.stdout).lines().nth(1)?.split(' ').map(seconds).sum()
}

/// CPU seconds and peak megabytes, by GNU time.
pub(crate) fn cost(command: &Command) -> (f64, f64) {
    let mut time = Command::new("time");
    time.args(["-f", "%U %S %M"]).arg(command.get_program()).args(command.get_args());
    let run = time.stdout(Stdio::null()).output().expect("this needs GNU time");
    assert!(matches!(run.status.code(), Some(0 | 1 | 3)), "{command:?}: {run:?}");
    let report = String::from_utf8_lossy(&run.stderr);
    let figures = report.lines().last().unwrap().split(' ').map(|it| it.parse().unwrap());
    let figures: Vec<f64> = figures.collect();
    (figures[0] + figures[1], figures[2] * 1024.0 / 1e6)
}

/// Runs the scorer that lies beside the data sets, and gives its JSON.
pub(crate) fn score(arguments: &[&str]) -> serde_json::Value {
    let mut python = Command::new("python3");
    python.arg("-B").arg(data_folder().join("../judges/score.py")).args(arguments);
    serde_json::from_slice(&python.output().unwrap().stdout).expect("the scorer failed")
}

/// Makes a scratch folder the current one.
pub(crate) fn enter_scratch() -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    std::env::set_current_dir(scratch.path()).unwrap();
    scratch
}
