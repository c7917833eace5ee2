//! A data file's examples, with enough of the file kept to write more like them.

use std::path::{Path, PathBuf};

use super::derived::Derivation;
use super::layout::Layout;
use super::log::Log;
use super::padding::Paddings;
use super::reader::{check_memory, extract, first_rows, no_examples, read_table};
use super::table::Table;
use super::{Encoding, Format, Keys, columns, input_name, parallel};
use crate::data::kinds::{Annotation, scope};
use crate::data::{Columns, Example, Examples, SOURCE};
use crate::{Error, InputError, Result};

/// How to read a data file. The default finds everything out from the file.
#[derive(Debug, Default, Clone)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A parallel file, with the target of each line.
    pub targets: Option<PathBuf>,
    /// A further parallel file, with the label of each line, such as its intent.
    pub labels: Option<PathBuf>,
    /// The format, whatever the extension and the content suggest.
    pub format: Option<Format>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Each field with its columns, as header names, JSON keys or numbers from 1.
    ///
    /// Unless other fields are listed, a `source` or `target` that is left out is found
    /// automatically, and so is a column of pictures (the field `image`) or of their `codes`. A
    /// `target` or an `image` with no columns says that there is none.
    pub fields: Vec<(String, Vec<String>)>,
    /// Leave bad rows out, with a notice, rather than fail.
    pub skip_bad: bool,
    /// The folder that the paths of pictures start from. By default it is the file's own.
    pub images: Option<PathBuf>,
    /// The encoding of files that are not UTF-8 and have no byte-order mark.
    pub encoding: Encoding,
    /// The column that parts the rows into domains with their own names.
    pub scope: ScopeChoice,
    /// Each text's field and column in a like file. They are taken if this one has them all.
    pub like: Vec<(String, String)>,
    /// Keep a row whose marks or turns are broken, so that it can be judged.
    pub keeps_broken: bool,
}

/// Which column parts the rows into domains, between which no word moves.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScopeChoice {
    /// The one that the rows show to do so, if any.
    #[default]
    Found,
    /// The one with this name, or this number from 1.
    Column(String),
    /// None.
    Absent,
}

/// The examples of a data file.
#[derive(Debug)]
pub struct Dataset {
    name: String,
    pub(super) examples: Examples,
    notices: Vec<String>,
    /// The lines of the bad rows that were left out.
    pub(super) skipped_lines: Vec<usize>,
    /// The file, and any that are parallel to it.
    pub(super) paths: Vec<PathBuf>,
    /// It has one record for each example.
    pub(super) table: Table,
    /// The column of each of an example's texts.
    pub(super) columns: Vec<usize>,
    pub(crate) options: ReadOptions,
    /// Where the paths of pictures start from.
    pub(super) images: PathBuf,
    /// Whether its one row only shows a layout.
    pub(super) is_placeholder: bool,
}

impl Dataset {
    /// Reads a file, or standard input for `-`.
    ///
    /// # Errors
    ///
    /// If it cannot be read, has a bad row that is not to be skipped, passes a limit, or has no example.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let mut log = Log::new(input_name(path), options.skip_bad);
        let paths = parallel::files(path, options)?;
        let table = match paths.len() {
            1 => read_table(path, options, &mut log)?,
            _ => parallel::read(&paths, options, &mut log)?,
        };
        Self::of_table(
            table,
            paths,
            path.parent().unwrap_or(Path::new("")).to_owned(),
            options,
            log,
        )
    }

    /// Finds the examples in the table of some files, which are in `folder`.
    pub(super) fn of_table(
        mut table: Table,
        paths: Vec<PathBuf>,
        folder: PathBuf,
        options: &ReadOptions,
        mut log: Log,
    ) -> Result<Self> {
        let name = log.file().to_owned();
        if table.grid.records.is_empty() {
            return Err(no_examples(&table, log));
        }
        let chosen = columns::choose(&table, options, &mut log)?;
        chosen.iter().filter(|it| it.0 == SOURCE).take(1).for_each(|it| table.derive_from(it.1));
        // Beside a formula, brackets are the sentence's own.
        let has_marks = matches!(table.derived, Some((_, Derivation::Marks)));
        if has_marks && Annotation::of(&first_rows(&table, &chosen).0).is_none() {
            table.derived = None;
        }
        table.keeps_broken = options.keeps_broken;
        check_memory(&table, &chosen, &name)?;
        let mut examples = extract(&mut table, &chosen, &mut log)?;
        if examples.is_empty() {
            return Err(no_examples(&table, log));
        }
        let scope = match &options.scope {
            ScopeChoice::Found => scope::find(&examples),
            ScopeChoice::Absent => None,
            ScopeChoice::Column(given) => {
                let number = columns::find(&table, &name, given)? + 1;
                let is_text = || {
                    InputError::in_file(
                        &name,
                        format!(
                            "`{given}` holds a text of the examples, so it cannot be their scope"
                        ),
                    )
                };
                Some(
                    examples
                        .columns()
                        .iter()
                        .position(|it| it.number == number)
                        .ok_or_else(is_text)?,
                )
            }
        };
        let keys = Keys { paddings: Paddings::of(&table), ..examples.columns.keys.clone() };
        examples.set_columns(Columns { scope, keys, ..(*examples.columns).clone() });
        Ok(Self {
            name,
            examples,
            skipped_lines: log.skipped_lines().to_vec(),
            notices: log.into_notices(),
            paths,
            table,
            columns: chosen.into_iter().map(|(_, column)| column).collect(),
            options: options.clone(),
            images: options.images.clone().unwrap_or(folder),
            is_placeholder: false,
        })
    }

    /// The examples, in the order of the file. Their texts have no spaces around them.
    pub fn examples(&self) -> &Examples {
        &self.examples
    }

    /// The line, from 1, on which example `index` starts; 0 if there is no such example.
    pub fn line(&self, index: usize) -> usize {
        self.table.grid.records.get(index).map_or(0, |record| record.line())
    }

    /// The [`Self::line`] of each example.
    pub fn lines(&self) -> Vec<usize> {
        self.table.grid.records.iter().map(|record| record.line()).collect()
    }

    /// The name of each of the file's columns, which is empty if it has none.
    pub fn column_names(&self) -> Vec<&str> {
        let name = |column| self.table.names.get(column).map_or("", String::as_str);
        (0..self.table.width).map(name).collect()
    }

    /// A column as messages name it.
    fn label(&self, at: usize) -> String {
        let name = self.table.names.get(at).filter(|it| !it.is_empty());
        name.map_or((at + 1).to_string(), |it| format!("`{it}`"))
    }

    /// What was read, as a sentence.
    pub(crate) fn describe(&self) -> String {
        let rows = crate::wording::counted(self.examples.len(), "row");
        let text = |(field, &at): (&String, &usize)| format!("{field} = {}", self.label(at));
        let texts = Vec::from_iter(self.examples.fields().iter().zip(&self.columns).map(text));
        let texts = match self.table.width {
            ..=1 => String::new(),
            _ => format!("; columns: {}", crate::wording::some_of(texts.iter(), 6)),
        };
        format!("read {rows} of {}{texts}", self.name)
    }

    /// What of the file its examples' texts leave out, as sentences.
    pub(crate) fn left_out(&self) -> Vec<String> {
        let taken = Vec::from_iter(self.columns.iter().map(|&at| self.label(at))).join(" and ");
        let columns = (!self.examples.columns().is_empty())
            .then(|| format!("of {}, the texts are the columns {taken}", self.name));
        let skipped = (!self.skipped_lines.is_empty()).then(|| {
            format!(
                "of {}, {} could not be read",
                self.name,
                crate::wording::counted(self.skipped_lines.len(), "row")
            )
        });
        columns.into_iter().chain(skipped).collect()
    }

    /// The field and the column's name of each text, by which a like file is read alike.
    pub(crate) fn text_columns(&self) -> Vec<(String, String)> {
        let names = self.columns.iter().map(|&column| self.table.names.get(column).cloned());
        let names = names.collect::<Option<Vec<_>>>().unwrap_or_default();
        self.examples.fields().iter().cloned().zip(names).collect()
    }

    /// Each example's value in the column with this name, or this number from 1.
    pub fn column(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.column_at(columns::find(&self.table, &self.name, name)?))
    }

    /// The same by position, from 0. A row that has no such cell gives an empty text.
    pub fn column_at(&self, position: usize) -> Vec<String> {
        let records = self.table.grid.records.iter();
        records.map(|record| self.table.value(record, position).into_owned()).collect()
    }

    /// What the user should know about how the file was read, such as the rows that were skipped.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The file, as messages name it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A dataset for writing rows like `like` when their file is gone. It has the layout's own rows, or
    /// else one of placeholders.
    pub(crate) fn stand_in(name: &str, layout: &Layout, like: &Examples) -> Result<Self> {
        if layout.is_unknown() && like.has_more_than_texts() && !like.is_empty() {
            return Self::of_examples(name, like);
        }
        let mut log = Log::new(name, false);
        let (mut table, columns) = layout.table(like.fields(), &mut log)?;
        let chosen: Vec<(String, usize)> =
            like.fields().iter().cloned().zip(columns.clone()).collect();
        let is_other_too = |&&at: &&usize| like.columns().iter().any(|it| it.number == at + 1);
        columns.first().filter(is_other_too).into_iter().for_each(|&at| table.derive_from(at));
        let examples = extract(&mut table, &chosen, &mut log)?;
        let is_placeholder = !layout.has_rows();
        if columns.len() != like.fields().len() || !is_placeholder && examples.len() != like.len() {
            return Err(InputError::in_file(
                name,
                "the model is damaged: its layout has other rows",
            )
            .into());
        }
        table.grid.records.iter_mut().for_each(|record| record.set_line(0));
        Ok(Self { is_placeholder, ..Self::without_file(name, examples, table, columns) })
    }

    pub(super) fn without_file(
        name: &str,
        examples: Examples,
        table: Table,
        columns: Vec<usize>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            examples,
            notices: Vec::new(),
            skipped_lines: Vec::new(),
            paths: Vec::new(),
            table,
            columns,
            options: ReadOptions::default(),
            images: PathBuf::new(),
            is_placeholder: false,
        }
    }

    /// Declines Rasa's examples if none has an entity, since any other word may be what decides an intent.
    ///
    /// # Errors
    ///
    /// [`Error::Declined`] then. Ask before a lexicon is learned from the examples.
    pub fn require_entities(&self) -> Result<()> {
        match self.table.file_format() == Format::Rasa && Annotation::of(&self.examples).is_none() {
            true => Err(Error::Declined(format!(
                "no example of {} has an entity\n  help: mark the words that may change, as in [Oslo](city), or give --lexicon",
                self.name
            ))),
            false => Ok(()),
        }
    }

    /// Fails at the first row whose annotation cannot be of its sentence, unless bad rows are skipped.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] for a row with more tags than tokens, a span outside its text, or the like.
    pub fn check_annotation(&mut self) -> Result<()> {
        let Some(annotation) = Annotation::of(&self.examples) else { return Ok(()) };
        let fault = |row: Example<'_>| {
            let cause = annotation.fault(row)?;
            Some((row.index(), InputError::at_line(&self.name, self.line(row.index()), cause)))
        };
        let faults = Vec::from_iter(self.examples.iter().filter_map(fault));
        if faults.is_empty() { Ok(()) } else { self.reject_rows(faults) }
    }

    /// Fails at the first of these rows, which are in order, or leaves them out if bad rows are skipped.
    pub(super) fn reject_rows(&mut self, faults: Vec<(usize, InputError)>) -> Result<()> {
        let (mut log, mut keeps) =
            (Log::new(&self.name, self.options.skip_bad), vec![true; self.examples.len()]);
        for (row, fault) in faults {
            log.reject(fault)?;
            keeps[row] = false;
        }
        if !keeps.contains(&true) {
            return Err(no_examples(&self.table, log));
        }
        let mut examples = self.examples.like();
        let kept = self.examples.iter().zip(&keeps).filter(|&(_, &keeps)| keeps);
        kept.for_each(|(example, _)| examples.push_example(example));
        self.examples = examples;
        let mut keeps = keeps.into_iter();
        self.table.grid.records.retain(|_| keeps.next().unwrap_or(true));
        self.skipped_lines.extend(log.skipped_lines());
        self.skipped_lines.sort_unstable();
        self.notices.extend(log.into_notices());
        Ok(())
    }

    pub(super) fn is_parallel(&self) -> bool {
        self.paths.len() > 1
    }
}
