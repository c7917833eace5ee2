//! The arguments that choose a composition procedure.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::{Composition, Error, Examples, Lexicon, Procedure, Program, Result};

#[derive(clap::Args)]
pub(super) struct CompositionArguments {
    /// What decides whether an example is correct: a spec file, or the name of a bundled one
    #[arg(long, value_name = "C", help_heading = "Checking")]
    pub(super) composition: Option<PathBuf>,

    /// A program to decide instead, which speaks JSON Lines, such as 'python3 judge.py'
    #[arg(long, value_name = "COMMAND", conflicts_with = "composition", help_heading = "Checking")]
    composition_program: Option<String>,

    /// How long that program may take over a batch
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..), help_heading = "Checking")]
    timeout: u32,
}

pub(super) enum Judge {
    Spec(Box<Procedure>),
    Program(Program),
}

impl CompositionArguments {
    pub(super) fn open(&self) -> Result<Option<Judge>> {
        let Some(line) = &self.composition_program else {
            return self
                .composition
                .as_ref()
                .map(|path| Ok(Judge::Spec(Box::new(Procedure::read(path)?))))
                .transpose();
        };
        let words = shlex::split(line).unwrap_or_default();
        let (program, arguments) = words.split_first().ok_or_else(|| {
            Error::Usage(format!(
                "--composition-program: `{line}` is empty, or has an unclosed quote"
            ))
        })?;
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(Some(Judge::Program(Program::start(command, Duration::from_secs(self.timeout.into()))?)))
    }
}

impl Judge {
    pub(super) fn composition(&self) -> &dyn Composition {
        match self {
            Self::Spec(procedure) => &**procedure,
            Self::Program(program) => program,
        }
    }

    pub(super) fn procedure(&self) -> Option<&Procedure> {
        match self {
            Self::Spec(procedure) => Some(procedure),
            Self::Program(_) => None,
        }
    }

    /// Fills a grammar's open word classes, if it has any.
    pub(super) fn learn(&mut self, examples: &Examples) -> Result<()> {
        match self {
            Self::Spec(procedure) if procedure.needs_examples() => procedure.learn(examples),
            _ => Ok(()),
        }
    }
}

/// The lexicon that says where the fields are: the given one, or else the composition's.
pub(super) fn layout<'a>(
    lexicon: Option<&'a Lexicon>,
    judge: Option<&'a Judge>,
) -> Option<&'a Lexicon> {
    let of_judge = judge.and_then(Judge::procedure).map(Procedure::lexicon);
    lexicon.into_iter().chain(of_judge).find(|lexicon| !lexicon.columns().is_empty())
}
