//! New values for slots, arguments and columns, as users list them.
//!
//! Start at [`Values::read`], which reads a file as a `sheet` of cells. Which cells are names and which
//! are values (its `shape`) is decided only in [`Values::offer`], when the data's own names are known.
//! Each value keeps its line, so that one that is refused can be reported there.

mod shape;
mod sheet;

use std::path::Path;

use rustc_hash::FxHashSet;

use super::limits::VALUE_BYTES;
use super::log::Log;
use super::reader::read_with_format;
use super::{Format, ReadOptions, input_name, rasa};
use crate::{InputError, Result};
use sheet::Sheet;

/// A value, and the name of the slot, argument or column that it is for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct NamedValue {
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) line: usize,
}

/// The names that values may be given for.
pub(crate) trait PlaceNames {
    fn has(&self, name: &str) -> bool;

    /// What to try in place of a name that it lacks.
    fn help(&self, name: &str) -> String;
}

/// New values for slots, arguments and columns.
#[derive(Debug, Clone)]
pub struct Values {
    file: String,
    content: Content,
    skip_bad: bool,
    notices: Vec<String>,
}

#[derive(Debug, Clone)]
enum Content {
    Sheet(Sheet),
    Named(Vec<NamedValue>),
}

impl Values {
    /// Reads a table of values, or the lookup tables of a Rasa file. Of the options, only `encoding` and `skip_bad` apply.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has a bad row that is not to be skipped.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let (file, skip_bad) = (input_name(path.as_ref()), options.skip_bad);
        let mut log = Log::new(&file, skip_bad);
        let options = ReadOptions { encoding: options.encoding, ..ReadOptions::default() };
        // What is said of a guessed format is about sentences and their targets.
        let content = match read_with_format(path.as_ref(), &options, &mut log.clone())? {
            (text, Format::Rasa) => Content::Named(rasa::lookups(&text, &mut log)?),
            (text, format) => Content::Sheet(Sheet::parse(text, format, path.as_ref(), &mut log)?),
        };
        Ok(Self { file, content, skip_bad, notices: log.into_notices() })
    }

    /// The same for a table with a record of JSON on each line. Errors call it `name`.
    ///
    /// # Errors
    ///
    /// If a line is no JSON.
    pub fn from_records(name: &str, lines: String) -> Result<Self> {
        let (file, path) = (name.to_owned(), Path::new(""));
        let lines = super::records::prepare_json(&file, lines)?;
        let sheet = Sheet::parse(lines, Format::JsonLines, path, &mut Log::strict(&file))?;
        Ok(Self { file, content: Content::Sheet(sheet), skip_bad: false, notices: Vec::new() })
    }

    /// Each value after the name of its place. Errors count the pairs as lines, from 1.
    pub fn from_pairs(
        pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let named = pairs.into_iter().zip(1..).map(|((name, value), line)| NamedValue {
            name: name.into(),
            value: value.into().trim().to_owned(),
            line,
        });
        let content = Content::Named(named.collect());
        Self { file: "the values".to_owned(), content, skip_bad: false, notices: Vec::new() }
    }

    /// Offers each value that has a known name to `take`, which may give a cause to refuse it. Gives
    /// what the user should know of the file.
    pub(crate) fn offer(
        &self,
        names: &dyn PlaceNames,
        mut take: impl FnMut(&NamedValue) -> Result<(), String>,
    ) -> Result<Vec<String>> {
        let mut log = Log::new(&self.file, self.skip_bad);
        let shaped;
        let values = match &self.content {
            Content::Named(values) => values,
            Content::Sheet(sheet) => {
                shaped = shape::named_values(sheet, names, &mut log)?;
                &shaped
            }
        };
        let (mut unknown, mut taken) = (FxHashSet::default(), 0);
        for named in values {
            if !names.has(&named.name) {
                if unknown.insert(&named.name) {
                    log.reject(no_place(&self.file, named.line, &named.name, names))?;
                }
            } else if named.value.len() > VALUE_BYTES {
                log.bad_row(named.line, "the value is over the limit of 10,000 bytes")?;
            } else if let Err(cause) = take(named) {
                log.bad_row(named.line, cause)?;
            } else {
                taken += 1;
            }
        }
        match (taken, log.skipped()) {
            (0, 0) => Err(InputError::in_file(&self.file, "there are no values").into()),
            (0, _) => Err(InputError::in_file(&self.file, "every value is bad, so none is left")
                .with_help("run without --skip-bad to see why".to_owned())
                .into()),
            _ => Ok([self.notices.clone(), log.into_notices()].concat()),
        }
    }
}

fn no_place(file: &str, line: usize, name: &str, names: &dyn PlaceNames) -> InputError {
    let cause = format!("no slot, argument or column is named `{}`", shown(name));
    InputError::at_line(file, line, cause).with_help(names.help(name))
}

/// A user's text, as a message may quote it.
pub(crate) fn shown(text: &str) -> String {
    const LONGEST: usize = 60;
    let letters = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    letters.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}
