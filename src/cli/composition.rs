//! The arguments that choose a composition procedure.

use std::path::{Path, PathBuf};

use super::encoding::EncodingArgument;
use super::program::{CommandLine, Timeout};
use crate::Result;
use crate::data::Examples;
use crate::lexicon::Lexicon;
use crate::plugin::Program;
use crate::semantics::{Composition, Procedure};

#[derive(clap::Args)]
pub(super) struct CompositionArguments {
    /// What decides whether an example is correct: a spec file, or the name of a bundled one
    #[arg(long, value_name = "C", help_heading = "Checking")]
    composition: Option<PathBuf>,

    /// A program to decide instead, which speaks JSON Lines, such as 'python3 judge.py'
    #[arg(long, value_name = "COMMAND", conflicts_with = "composition", help_heading = "Checking")]
    composition_program: Option<CommandLine>,

    #[command(flatten)]
    pub(super) timeout: Timeout,
}

pub(super) enum Judge {
    Spec(Box<Procedure>),
    Program(Program),
}

impl CompositionArguments {
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        let of_program = self.composition_program.iter().flat_map(CommandLine::files);
        self.composition.as_deref().into_iter().chain(of_program)
    }

    pub(super) fn open(&self, encoding: EncodingArgument) -> Result<Option<Judge>> {
        let Some(line) = &self.composition_program else {
            return self
                .composition
                .as_ref()
                .map(|path| Ok(Judge::Spec(Box::new(encoding.read(path, Procedure::parse)?))))
                .transpose();
        };
        let program = line.start(self.timeout.duration())?;
        Ok(Some(Judge::Program(program)))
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
        self.composition().procedure()
    }

    /// Fills a grammar's open word classes, if it has any.
    pub(super) fn learn(&mut self, examples: &Examples) -> Result<()> {
        self.prepare(Some(examples))
    }

    pub(super) fn prepare(&mut self, trusted: Option<&Examples>) -> Result<()> {
        match self {
            Self::Spec(procedure) => procedure.prepare(trusted),
            Self::Program(_) => Ok(()),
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
