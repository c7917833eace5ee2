//! The arguments that say what judges rows: a composition procedure, and invariants.

use std::path::{Path, PathBuf};

use super::data::ReadingArguments;
use super::encoding::EncodingArgument;
use super::program::{CommandLine, Timeout};
use super::spec_path::SpecPath;
use crate::check::certificate::{Inputs, Role};
use crate::data::{Dataset, Examples};
use crate::learn::Invariants;
use crate::lexicon::Lexicon;
use crate::plugin::Program;
use crate::semantics::{Composition, Database, Procedure};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(next_help_heading = None::<&str>)]
pub(super) struct CompositionArguments {
    /// What decides whether an example is correct: a spec file, or the name of a bundled one
    #[arg(long, value_name = "C")]
    composition: Option<SpecPath>,

    /// A program to decide instead, which speaks JSON Lines, such as 'python3 judge.py'
    #[arg(long, value_name = "COMMAND", conflicts_with = "composition")]
    composition_program: Option<CommandLine>,

    #[command(flatten)]
    pub(super) timeout: Timeout,
}

pub(super) enum Judge {
    Spec(Box<Procedure>),
    Program(Program),
}

impl CompositionArguments {
    pub(super) fn is_given(&self) -> bool {
        self.composition.is_some() || self.composition_program.is_some()
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        let of_program = self.composition_program.iter().flat_map(CommandLine::files);
        self.composition.iter().flat_map(SpecPath::files).chain(of_program)
    }

    /// Names the spec among a certificate's inputs.
    pub(super) fn name_in(&self, inputs: &mut Inputs, encoding: EncodingArgument) -> Result<()> {
        if self.composition_program.is_some() {
            let cause =
                "a program gives no witness for its verdicts, so a certificate needs --composition";
            return Err(Error::Usage(cause.to_owned()));
        }
        self.composition
            .iter()
            .try_for_each(|it| inputs.add_spec(Role::Composition, it, encoding.get()))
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
    pub(super) fn prepare(&mut self, trusted: Option<&Examples>) -> Result<()> {
        match self {
            Self::Spec(procedure) => procedure.prepare(trusted),
            Self::Program(_) => Ok(()),
        }
    }
}

/// The lexicon that says where the fields are: the given one, or else the composition's.
pub(super) fn lexicon_with_columns<'a>(
    lexicon: Option<&'a Lexicon>,
    judge: Option<&'a Judge>,
) -> Option<&'a Lexicon> {
    let of_judge = judge.and_then(Judge::procedure).map(Procedure::lexicon);
    lexicon.into_iter().chain(of_judge).find(|lexicon| !lexicon.columns().is_empty())
}

#[derive(clap::Args)]
pub(super) struct InvariantArguments {
    /// A spec of invariants, in place of those of TRAIN; `induce --invariants-out` writes one
    #[arg(long, value_name = "FILE")]
    invariants: Option<SpecPath>,

    /// Run each query in this database: a SQLite file, a folder of them by db_id, or a tables.json
    #[arg(long, value_name = "PATH")]
    database: Option<PathBuf>,
}

impl InvariantArguments {
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.invariants.iter().flat_map(SpecPath::files).chain(self.database.as_deref())
    }

    pub(super) fn open(
        &self,
        reading: &ReadingArguments,
    ) -> Result<(Option<Invariants>, Option<Database>)> {
        let invariants =
            self.invariants.as_ref().map(|it| reading.encoding.read(it, Invariants::parse));
        let database = self.database.as_ref().map(|it| Database::open(it, &reading.options(None)));
        Ok((invariants.transpose()?, database.transpose()?))
    }
}

/// The columns that rows are read from, so that their faults do not sway the choice.
pub(super) fn text_columns(
    invariants: Option<&Invariants>,
    train: Option<&Dataset>,
) -> Vec<(String, String)> {
    train.map(Dataset::text_columns).or(invariants.map(|it| it.columns.clone())).unwrap_or_default()
}
