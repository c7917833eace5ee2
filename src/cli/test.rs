//! `lexsym test`.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::Exit;
use super::encoding::EncodingArgument;
use super::print::{counted, note, print};
use crate::Result;
use crate::check::regress::{FileResult, junit, specs_at};
use crate::check::{Spec, TestOutcome, TestVerdict};
use crate::data::files::{OutputFile, is_standard_stream, refuse_overwrite};
use crate::lexicon::Group;
use crate::lexicon::spec::included_by;

/// Check the expectations that specs state about their relations, rows and symmetries
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexsym test specs/ --junit results.xml")]
pub(super) struct Arguments {
    /// Specs, folders to search for them, or names of bundled ones
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Write the results as JUnit XML too; `-` prints them alone
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// The steps that the search for each group, cycle or counterexample may take
    #[arg(long, value_name = "STEPS", default_value_t = Group::DEFAULT_BUDGET)]
    budget: u64,

    #[command(flatten)]
    encoding: EncodingArgument,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let mut files = IndexSet::new();
    for path in &arguments.paths {
        files.extend(specs_at(path)?);
    }
    let report = arguments.junit.as_deref();
    let included =
        Vec::from_iter(report.iter().flat_map(|_| &files).flat_map(|it| included_by(it)));
    let inputs = Vec::from_iter(files.iter().chain(&included).map(PathBuf::as_path));
    refuse_overwrite(&inputs, report.as_slice())?;
    let show =
        |text: String| if report.is_some_and(is_standard_stream) { Ok(()) } else { print(text) };

    let mut results = Vec::new();
    for path in &files {
        let outcomes =
            arguments.encoding.read(path, Spec::parse).map(|spec| spec.test(arguments.budget));
        let file = path.display().to_string();
        match &outcomes {
            Ok(outcomes) => show(as_text(&file, outcomes))?,
            Err(error) => note(format_args!("error: {error}")),
        }
        results.push(FileResult { file, outcomes });
    }
    if let Some(path) = report {
        OutputFile::write_whole(Some(path), &junit(&results))?;
    }
    let tally = Tally::of(&results);
    show(tally.summary())?;
    Ok(tally.conclude())
}

fn as_text(file: &str, outcomes: &[TestOutcome]) -> String {
    let mut lines = vec![format!("{file}: {}", counted(outcomes.len(), "expectation"))];
    for TestOutcome { name, line, verdict } in outcomes {
        let (label, why) = match verdict {
            TestVerdict::Passed => {
                lines.push(format!("  ok       {name}"));
                continue;
            }
            TestVerdict::Unknown => ("unknown", ""),
            TestVerdict::Undecided(why) => ("unknown", why.as_str()),
            TestVerdict::Failed(why) => ("FAILED", why.as_str()),
        };
        lines.push(format!("  {label:8} {name} ({file}:{line})"));
        lines.extend(why.lines().map(|line| format!("             {line}")));
    }
    lines.join("\n")
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    unknown: usize,
    broken: usize,
    is_budget_spent: bool,
}

impl Tally {
    fn of(results: &[FileResult]) -> Self {
        let mut tally = Self::default();
        for result in results {
            tally.broken += usize::from(result.outcomes.is_err());
            for outcome in result.outcomes.iter().flatten() {
                tally.is_budget_spent |= outcome.verdict == TestVerdict::Unknown;
                *match outcome.verdict {
                    TestVerdict::Passed => &mut tally.passed,
                    TestVerdict::Failed(_) => &mut tally.failed,
                    TestVerdict::Unknown | TestVerdict::Undecided(_) => &mut tally.unknown,
                } += 1;
            }
        }
        tally
    }

    fn summary(&self) -> String {
        let mut text = format!("{} passed, {} failed", self.passed, self.failed);
        text.extend((self.unknown > 0).then(|| format!(", {} unknown", self.unknown)));
        text.extend(
            (self.broken > 0).then(|| format!(", {}", counted(self.broken, "broken spec"))),
        );
        text
    }

    fn conclude(&self) -> Exit {
        if self.is_budget_spent {
            note("the budget ran out before every expectation was settled\n  help: raise --budget");
        }
        match self {
            Self { broken: 1.., .. } => Exit::Failed,
            Self { failed: 1.., .. } => Exit::Refuted,
            Self { unknown: 1.., .. } => Exit::Unknown,
            Self { passed: 1.., .. } => Exit::Done,
            _ => {
                note(
                    "nothing was tested\n  help: add an [[expect]] table to a TOML spec, with a line such as `order = 2`",
                );
                Exit::Unknown
            }
        }
    }
}
