//! The figures of `docs/measurements/`, on public benchmarks.
//!
//! `LEXSYM_DATA` names the folder of data sets. The scorers, which share no code with the product,
//! are in `judges/` beside it. Without the variable, these tests are reported as ignored.

mod archer;
mod baselines;
mod certificates;
#[path = "../common/mod.rs"]
mod common;
mod database;
mod grammars;
mod groups;
mod induced;
mod invariants;
mod links;
mod pictures;
mod probe;
mod records;
mod refinement;
mod relations;
mod reports;
mod sampling;
mod slots;
mod swaps;
mod terms;
mod tool_calls;

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use common::Folder;
use common::certificates::LEAN_CHECKER;
use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

type Test = (&'static str, fn(&Bench));

/// A scratch folder, in which `data/…` stands for a file of the data sets.
struct Bench {
    data: PathBuf,
    folder: Folder,
}

impl Bench {
    fn arguments(&self, line: &str) -> Vec<String> {
        let resolve = |word: &str| {
            word.strip_prefix("data/")
                .map_or(word.to_owned(), |path| self.data.join(path).display().to_string())
        };
        line.split_whitespace().map(resolve).collect()
    }

    fn run(&self, line: &str) -> common::Run {
        self.folder.run_with(&self.arguments(line).iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.data.join(path)).unwrap()
    }

    /// Runs one of the judges' scripts, and gives what it prints.
    fn judge(&self, script: &str, line: &str) -> String {
        let mut python = Command::new("python3");
        python.arg("-B").arg(self.data.join("../judges").join(script)).args(self.arguments(line));
        let output = python.current_dir(self.folder.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn score(&self, line: &str) -> Value {
        let score = self.judge("score.py", line);
        println!("{line}: {}", score.trim());
        serde_json::from_str(&score).unwrap()
    }
}

#[track_caller]
fn at_least(score: &Value, key: &str, floor: f64) {
    assert!(score[key].as_f64().unwrap() >= floor, "{key} is below {floor}: {score}");
}

fn main() -> ExitCode {
    let data = std::env::var_os("LEXSYM_DATA")
        .filter(|path| !path.is_empty())
        .map(|path| std::path::absolute(path).unwrap());
    let trial = |&(name, test): &Test| {
        let lacks_lean = name.starts_with("lean_") && !std::fs::exists(LEAN_CHECKER).unwrap();
        let (ignored, data) = (data.is_none() || lacks_lean, data.clone());
        let run = move || {
            let start = std::time::Instant::now();
            test(&Bench { data: data.ok_or("LEXSYM_DATA is not set")?, folder: Folder::with(&[]) });
            println!("{name} took {} s", start.elapsed().as_secs());
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(ignored)
    };
    libtest_mimic::run(
        &Arguments::from_args(),
        [
            swaps::TESTS,
            records::TESTS,
            slots::TESTS,
            tool_calls::TESTS,
            database::TESTS,
            invariants::TESTS,
            archer::TESTS,
            groups::TESTS,
            refinement::TESTS,
            relations::TESTS,
            grammars::TESTS,
            sampling::TESTS,
            baselines::TESTS,
            terms::TESTS,
            links::TESTS,
            reports::TESTS,
            induced::TESTS,
            pictures::TESTS,
            probe::TESTS,
            certificates::TESTS,
        ]
        .concat()
        .iter()
        .map(trial)
        .collect(),
    )
    .exit_code()
}
