//! The arguments that say where links come from.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::print::tell;
use super::program::CommandLine;
use crate::data::{Dataset, SpanLinks};
use crate::learn::{Aligner, Hmm, Ibm1, Ibm2};
use crate::{InputError, Result};

/// In place of a file, this names the data's own column.
const COLUMN: &str = "column";

#[derive(clap::Args)]
pub(super) struct AlignerArguments {
    /// What links words to symbols: hmm, or the simpler ibm1 or ibm2 [default: hmm]
    #[arg(long, value_enum, hide_possible_values = true)]
    aligner: Option<AlignerName>,

    /// A program to find them instead, which speaks JSON Lines, such as 'python3 aligner.py'
    #[arg(long, value_name = "COMMAND", conflicts_with = "aligner")]
    aligner_program: Option<CommandLine>,

    /// Links that you have: a Pharaoh or GIZA++ file, what `align --tokens` printed, or `column` for those in DATA
    #[arg(long, value_name = "FILE", conflicts_with_all = ["aligner", "aligner_program"])]
    links: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AlignerName {
    /// An HMM with fertility, which also uses spelling
    Hmm,
    /// IBM Model 1, which ignores word order
    Ibm1,
    /// IBM Model 2
    Ibm2,
}

impl AlignerArguments {
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.links_file()
            .into_iter()
            .chain(self.aligner_program.iter().flat_map(CommandLine::files))
    }

    pub(super) fn links_file(&self) -> Option<&Path> {
        self.links.as_deref().filter(|&path| path.as_os_str() != COLUMN)
    }

    pub(super) fn names_column(&self) -> bool {
        self.links.is_some() && self.links_file().is_none()
    }

    /// Whether no flag names another origin of links than the data's own column.
    pub(super) fn may_use_column(&self) -> bool {
        self.aligner.is_none() && self.aligner_program.is_none() && self.links_file().is_none()
    }

    /// The aligner that a flag names, if one does.
    pub(super) fn open(&self, seed: u64, timeout: Duration) -> Result<Option<Box<dyn Aligner>>> {
        if let Some(line) = &self.aligner_program {
            return Ok(Some(Box::new(line.start(timeout)?)));
        }
        Ok(self.aligner.map(|name| -> Box<dyn Aligner> {
            match name {
                AlignerName::Hmm => Box::new(Hmm::new(seed)),
                AlignerName::Ibm1 => Box::new(Ibm1),
                AlignerName::Ibm2 => Box::new(Ibm2),
            }
        }))
    }

    /// The links that `--links` names; else the data's own, unless a flag names an aligner.
    pub(super) fn links(&self, data: &Dataset) -> Result<Option<Vec<SpanLinks>>> {
        match self.named_links(data)? {
            None if self.may_use_column() => data.links(),
            named => Ok(named),
        }
    }

    pub(super) fn named_links(&self, data: &Dataset) -> Result<Option<Vec<SpanLinks>>> {
        if let Some(path) = self.links_file() {
            return data.read_links(path).map(Some);
        }
        let none = || {
            let help = "name the column `alignment`, and fill it with links such as `0-0 2-1`";
            InputError::in_file(data.name(), "found no column of links")
                .with_help(help.to_owned())
                .into()
        };
        self.links.as_ref().map(|_| data.links()?.ok_or_else(none)).transpose()
    }
}

pub(super) fn skip_bad_links(data: &mut Dataset) -> Result<()> {
    let told = data.notices().len();
    data.skip_bad_links()?;
    tell(&data.notices()[told..]);
    Ok(())
}
