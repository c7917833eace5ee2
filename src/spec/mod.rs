//! Lexicon files: TOML specs for people, JSON for programs, and the LexSym authors' dictionaries.

mod authors;
mod entries;
mod json;
mod node;
mod relations;
mod spec_file;
mod write;

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use crate::formats::{OutputFile, read_text};
use crate::{Error, Induction, InputError, Lexicon, Result};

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

impl Source<'_> {
    fn fault(self, span: Range<usize>, cause: impl Into<String>) -> InputError {
        InputError::at_span(self.name, self.text, span, cause)
    }

    fn check_version(self, version: i64, span: Range<usize>) -> Result<(), InputError> {
        match version {
            1..=VERSION => Ok(()),
            ..=0 => Err(self.fault(span, "versions start at 1")),
            _ => Err(self
                .fault(
                    span,
                    format!(
                        "the file has version {version}, and this lexsym reads up to {VERSION}"
                    ),
                )
                .with_help("upgrade lexsym".to_owned())),
        }
    }
}

impl Lexicon {
    /// Reads a TOML spec, a JSON lexicon, or a dictionary in the format of the LexSym authors.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&read_text(path)?, &path.display().to_string())
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let source = Source { name, text };
        let is_json = text.trim_start().starts_with('{') || name.to_lowercase().ends_with(".json");
        Ok(if is_json { json::read(source)? } else { spec_file::read(source)? })
    }

    /// The lexicon in the JSON format.
    pub fn to_json(&self) -> String {
        json::write(self)
    }
}

impl Induction {
    /// The lexicon as a TOML spec, which a person can read and edit.
    pub fn to_toml(&self) -> String {
        write::spec(&self.entries)
    }

    /// Writes the lexicon: as JSON if the name ends in `.json`, and otherwise as a TOML spec.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let name = path.as_ref().to_string_lossy().to_lowercase();
        let text = if name.trim_end_matches(".gz").ends_with(".json") {
            self.lexicon().to_json()
        } else {
            self.to_toml()
        };
        let mut file = OutputFile::create(Some(path.as_ref()))?;
        file.write_all(text.as_bytes()).map_err(|error| Error::io(file.name(), error))?;
        file.commit()
    }
}
