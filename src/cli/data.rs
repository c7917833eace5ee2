//! The arguments of every command that reads data.

use std::path::{Path, PathBuf};

use super::encoding::EncodingArgument;
use super::print::{note, tell};
use crate::Result;
use crate::data::files::is_standard_stream;
use crate::data::{Dataset, Format, IMAGE, ReadOptions, SOURCE, ScopeChoice, TARGET};
use crate::lexicon::Lexicon;

#[derive(clap::Args)]
#[command(next_help_heading = None::<&str>)]
pub(super) struct DataArguments {
    /// The examples: TSV, CSV, JSON Lines, CoNLL, Rasa's YAML, `IN: … OUT: …`, `source ||| target` or plain sentences; `-` is standard input
    #[arg(value_name = "DATA")]
    path: PathBuf,

    #[command(flatten)]
    pub(super) reading: ReadingArguments,
}

#[derive(clap::Args)]
pub(super) struct ReadingArguments {
    /// The targets, line by line, when DATA holds only the sources
    #[arg(long, value_name = "FILE")]
    targets: Option<PathBuf>,

    /// With --targets: a further parallel file, such as one of intents
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,

    /// The source's columns, by name or by number from 1
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    source: Vec<String>,

    /// The target's columns, by name or by number from 1
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    target: Vec<String>,

    /// Read the sources alone
    #[arg(long, conflicts_with_all = ["target", "targets"])]
    no_target: bool,

    /// The column that holds the path of each row's picture [default: one named `image`, or the like]
    #[arg(long, value_name = "COLUMN")]
    image: Option<String>,

    /// The folder that those paths start from [default: the data file's own]
    #[arg(long, value_name = "FOLDER")]
    images: Option<PathBuf>,

    /// Read the texts alone, and treat pictures or codes as any other column
    #[arg(long, conflicts_with_all = ["image", "images"])]
    no_image: bool,

    /// The format, if it is guessed wrongly: tsv, csv, jsonl, json, conll, rasa, scan, bitext or plain
    #[arg(long)]
    format: Option<Format>,

    /// The first row names the columns
    #[arg(long)]
    header: bool,

    /// The first row is an example
    #[arg(long, conflicts_with = "header")]
    no_header: bool,

    /// The column, such as a database's name, between whose values no word moves [default: found from the data]
    #[arg(long, value_name = "COLUMN")]
    scope: Option<String>,

    /// Let words move between all rows
    #[arg(long, conflicts_with = "scope")]
    no_scope: bool,

    #[command(flatten)]
    pub(super) encoding: EncodingArgument,

    /// Go on without rows that cannot be read
    #[arg(long)]
    skip_bad: bool,
}

impl DataArguments {
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.path.as_path()).chain(self.reading.targets())
    }

    /// For a command that does not look at pictures.
    pub(super) fn read(&self, lexicon: Option<&Lexicon>) -> Result<Dataset> {
        let data = self.reading.read(&self.path, lexicon)?;
        data.examples().refuse_pictures("this command").map(|()| data)
    }

    /// As [`Self::read`], for rows that are to be judged. The flags may be meant for a training set alone.
    pub(super) fn read_output(
        &self,
        lexicon: Option<&Lexicon>,
        like: Vec<(String, String)>,
    ) -> Result<Dataset> {
        let data = self.reading.read_output(&self.path, lexicon, like)?;
        data.examples().refuse_pictures("this command").map(|()| data)
    }

    /// For a command that learns from the rows, and so cannot have broken ones.
    pub(super) fn read_for_learning(&self, lexicon: Option<&Lexicon>) -> Result<Dataset> {
        let mut data = self.reading.read(&self.path, lexicon)?;
        lexicon.map_or_else(|| data.require_entities(), |_| Ok(()))?;
        let told = data.notices().len();
        data.check_annotation()?;
        tell(&data.notices()[told..]);
        note(data.describe());
        Ok(data)
    }
}

impl ReadingArguments {
    /// The files that are parallel to the data.
    pub(super) fn targets(&self) -> impl Iterator<Item = &Path> {
        self.targets.iter().chain(&self.labels).map(PathBuf::as_path)
    }

    /// Reads new examples, which may be broken, or lack the columns that the flags name in the training set.
    pub(super) fn read_output(
        &self,
        path: &Path,
        lexicon: Option<&Lexicon>,
        like: Vec<(String, String)>,
    ) -> Result<Dataset> {
        let options = ReadOptions { like, keeps_broken: true, ..self.options(lexicon) };
        let is_described =
            self.targets.is_some() || self.format.is_some() || self.header || self.no_header;
        match is_described || is_standard_stream(path) {
            true => self.read_described(path, options),
            false => self.read_alike(path, options),
        }
    }

    /// Flags choose the columns, or else the lexicon does if it says.
    pub(super) fn read(&self, path: &Path, lexicon: Option<&Lexicon>) -> Result<Dataset> {
        self.read_described(path, self.options(lexicon))
    }

    /// Reads a second file, such as a test set. It may have the data's columns, or a layout of its own.
    pub(super) fn read_other(&self, path: &Path, lexicon: Option<&Lexicon>) -> Result<Dataset> {
        self.read_alike(path, self.options(lexicon))
    }

    fn read_described(&self, path: &Path, options: ReadOptions) -> Result<Dataset> {
        let header = (self.header || self.no_header).then_some(self.header);
        let (targets, labels) = (self.targets.clone(), self.labels.clone());
        let options = ReadOptions { targets, labels, format: self.format, header, ..options };
        Dataset::read(path, &options).inspect(tell_notices)
    }

    fn read_alike(&self, path: &Path, alike: ReadOptions) -> Result<Dataset> {
        let data = Dataset::read(path, &alike).or_else(|error| match alike.fields.is_empty() && self.scope.is_none() {
            true => Err(error),
            false => {
                let own = ReadOptions { fields: Vec::new(), scope: ScopeChoice::Found, ..alike };
                let data = Dataset::read(path, &own).map_err(|_| error)?;
                if !self.source.is_empty() || !self.target.is_empty() {
                    note(format_args!(
                        "note: {}: --source and --target do not fit it, so it is read without them",
                        data.name()
                    ));
                }
                Ok(data)
            }
        });
        data.inspect(tell_notices)
    }

    pub(super) fn options(&self, lexicon: Option<&Lexicon>) -> ReadOptions {
        let mut fields = Vec::new();
        fields.extend((!self.source.is_empty()).then(|| (SOURCE.to_owned(), self.source.clone())));
        fields.extend(
            (!self.target.is_empty() || self.no_target)
                .then(|| (TARGET.to_owned(), self.target.clone())),
        );
        if fields.is_empty() && self.targets.is_none() {
            fields = lexicon.map(Lexicon::columns).unwrap_or_default();
        }
        if self.image.is_some() || self.no_image {
            fields.push((IMAGE.to_owned(), Vec::from_iter(self.image.clone())));
        }
        let images = self.images.clone();
        let scope = match self.scope.as_ref() {
            Some(column) => ScopeChoice::Column(column.clone()),
            None if self.no_scope => ScopeChoice::Absent,
            None => ScopeChoice::Found,
        };
        ReadOptions {
            fields,
            images,
            scope,
            encoding: self.encoding.get(),
            skip_bad: self.skip_bad,
            ..ReadOptions::default()
        }
    }
}

fn tell_notices(data: &Dataset) {
    tell(data.notices());
}
