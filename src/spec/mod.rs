//! Lexicon files: TOML specs for people, JSON for programs, and the LexSym authors' dictionaries.

mod authors;
mod bundled;
mod composition;
mod condition;
mod entries;
mod equations;
mod excerpt;
mod expectations;
mod grammar;
mod grammar_checks;
mod grammar_rule;
mod grammar_text;
mod json;
mod node;
mod relations;
mod search;
mod signatures;
mod sorts;
mod spec_file;
mod syntax;
mod transitions;
mod write;
mod write_grammar;

use std::ops::Range;
use std::path::Path;

use crate::formats::{OutputFile, input_name, is_named_json};
use crate::regress::{self, Expectation, TestOutcome};
use crate::{Induction, InputError, Lexicon, Result};
pub(crate) use bundled::file_or_bundled;
pub(crate) use search::specs_at;
use spec_file::Parts;

/// The version of both formats that this release writes, and the newest that it reads.
const VERSION: i64 = 1;
/// The most members that a tuple may have.
const MAX_ARITY: usize = 64;

/// A file's name and text, for errors that point into it.
#[derive(Clone, Copy)]
struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    /// Text that a caller read may still have its byte-order mark.
    fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text: text.trim_start_matches('\u{feff}') }
    }

    fn is_json(self) -> bool {
        self.text.trim_start().starts_with('{') || is_named_json(Path::new(self.name))
    }

    fn read(self, parts: Parts) -> Result<Spec, InputError> {
        if self.is_json() {
            return Ok(Spec { lexicon: json::read(self)?, expectations: Vec::new() });
        }
        spec_file::read(self, parts)
    }

    fn fault(self, span: Range<usize>, cause: impl Into<String>) -> InputError {
        InputError::at_span(self.name, self.text, span, cause)
    }

    fn check_version(self, version: i64, span: Range<usize>) -> Result<(), InputError> {
        match version {
            1..=VERSION => Ok(()),
            ..=0 => Err(self.fault(span, "versions start at 1")),
            _ => Err(self.fault(span, "").newer("file", version, VERSION)),
        }
    }
}

/// A lexicon, and what its file expects of it.
///
/// ```
/// use lexsym::{Group, Spec, TestVerdict};
///
/// let text = "types.side = ['left', 'right']\nexpect = [{ order = 2 }]";
/// let outcomes = Spec::parse(text, "sides.toml")?.test(Group::DEFAULT_BUDGET);
/// assert_eq!(outcomes[0].verdict, TestVerdict::Passed);
/// # Ok::<(), lexsym::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Spec {
    lexicon: Lexicon,
    expectations: Vec<Expectation>,
}

impl Spec {
    /// Reads whatever [`Lexicon::read`] does. Only a TOML spec can hold expectations. Its
    /// composition procedure, if it has one, is checked for mistakes too.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or passes a limit.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&bundled::file_or_bundled(path)?, &input_name(path))
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    ///
    /// # Errors
    ///
    /// If the text has a mistake, or passes a limit.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        Ok(Source::new(name, text).read(Parts::All)?)
    }

    /// The text of the file, or else of the bundled spec with this name.
    ///
    /// # Errors
    ///
    /// If there is neither, or the file cannot be read.
    pub fn text_of(path: impl AsRef<Path>) -> Result<String> {
        Ok(bundled::file_or_bundled(path.as_ref())?.into_owned())
    }

    /// The lexicon that the spec describes.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// Checks each expectation, in the file's order. The search for the group gets `budget` steps.
    pub fn test(&self, budget: u64) -> Vec<TestOutcome> {
        regress::test(&self.lexicon, &self.expectations, budget)
    }
}

impl Lexicon {
    /// Reads a TOML spec, a JSON lexicon, or a dictionary in the format of the LexSym authors.
    ///
    /// If there is no such file, `path` may be the name of a bundled spec, such as `weekdays`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or passes a limit.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&bundled::file_or_bundled(path)?, &input_name(path))
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    ///
    /// # Errors
    ///
    /// If the text has a mistake, or passes a limit.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        Ok(Source::new(name, text).read(Parts::Lexicon)?.lexicon)
    }

    /// The lexicon in the JSON format.
    pub fn to_json(&self) -> String {
        json::write(self)
    }

    /// Writes [`Self::to_json`], whole or not at all.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        OutputFile::write_whole(Some(path.as_ref()), &self.to_json())
    }
}

impl Induction {
    /// The lexicon as a TOML spec, which a person can read and edit.
    pub fn to_toml(&self) -> String {
        write::spec(&self.entries)
    }

    /// Writes the lexicon: as JSON if the name ends in `.json`, and otherwise as a TOML spec.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let is_json = is_named_json(path.as_ref());
        let text = if is_json { self.lexicon().to_json() } else { self.to_toml() };
        OutputFile::write_whole(Some(path.as_ref()), &text)
    }
}
