//! Running the command in a folder of its own.

// Each test program uses a part of this.
#![allow(dead_code, unreachable_pub)]

pub mod certificates;
pub mod scenes;
pub mod structures;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use proptest::test_runner::{Config, RngSeed};

pub const LEXSYM: &str = env!("CARGO_BIN_EXE_lexsym");

pub const COLOURS: &str = r#"
[types]
colour = ["red", "blue"]
[meanings]
red = "RED"
blue = "BLUE"
"#;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        sorted(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(LEXSYM);
        command.args(arguments).current_dir(self.0.path());
        command
    }

    /// Runs `lexsym` with arguments that hold no spaces.
    pub fn run(&self, line: &str) -> Run {
        self.run_with(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_with(&self, arguments: &[&str]) -> Run {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    /// Checks that standard output or standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no `{text}` in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn rows(self) -> Vec<String> {
        sorted(self.exits(0).out.lines())
    }

    /// How many rows `verify --json` has traced to a trusted one. None may be invalid.
    #[track_caller]
    pub fn images(&self) -> usize {
        let verdicts = self.json();
        assert_eq!(verdicts["invalid"], 0, "{verdicts}");
        verdicts["witnesses"].as_array().unwrap().len()
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn sorted(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    items.sort();
    items
}
