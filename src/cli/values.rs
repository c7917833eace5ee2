//! `--values` and `--database`.

use std::path::{Path, PathBuf};

use super::data::ReadingArguments;
use super::help::WORDS;
use super::print::tell;
use crate::Result;
use crate::augment::AugmentOptions;
use crate::data::{Dataset, Examples, Values};
use crate::learn::Induction;
use crate::lexicon::Lexicon;
use crate::semantics::Database;

#[derive(clap::Args)]
pub(super) struct ValueArguments {
    /// A table of new values for slots, arguments or columns; may be repeated
    #[arg(long, value_name = "FILE", help_heading = WORDS)]
    values: Vec<PathBuf>,

    /// Draw literals from this database, and run each new query: a SQLite file, a folder of them by db_id, or a tables.json
    #[arg(long, value_name = "PATH", help_heading = WORDS)]
    database: Option<PathBuf>,
}

impl ValueArguments {
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.values.iter().chain(&self.database).map(PathBuf::as_path)
    }

    pub(super) fn open(
        &self,
        reading: &ReadingArguments,
    ) -> Result<(Vec<Values>, Option<Database>)> {
        let open = |path| Database::open(path, &reading.options(None));
        Ok((read(&self.values, reading)?, self.database.as_ref().map(open).transpose()?))
    }

    pub(super) fn fill(
        &self,
        options: &mut AugmentOptions,
        reading: &ReadingArguments,
    ) -> Result<()> {
        (options.values, options.database) = self.open(reading)?;
        Ok(())
    }
}

fn read(paths: &[PathBuf], reading: &ReadingArguments) -> Result<Vec<Values>> {
    paths.iter().map(|path| Values::read(path, &reading.options(None))).collect()
}

/// Fails with the line of a row that has no database, and otherwise gives the files that the rows use.
pub(super) fn check_databases(database: Option<&Database>, data: &Dataset) -> Result<Vec<PathBuf>> {
    let Some(database) = database else { return Ok(Vec::new()) };
    let line = |row| Some((data.name(), data.line(row))).filter(|it| it.1 > 0);
    database.assign(data.examples(), &line).map(|_| database.files())
}

/// The lexicon that `augment` had with these files of values, for the commands that judge its rows.
pub(super) fn with_values(
    lexicon: Option<Lexicon>,
    train: &Examples,
    paths: &[PathBuf],
    reading: &ReadingArguments,
) -> Result<Option<Lexicon>> {
    if paths.is_empty() {
        return Ok(lexicon);
    }
    let (lexicon, notes) = Induction::with_values(lexicon, train, &read(paths, reading)?)?;
    tell(&notes);
    Ok(Some(lexicon))
}
