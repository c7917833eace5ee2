//! Reading and writing lexicon files.
//!
//! Start at [`Source::lexicon`], which tells the formats apart. `json` is the format for programs,
//! `authors` reads the LexSym authors' dictionaries, and `relation_file` reads triples, tables and
//! graphs. A TOML spec is parsed by `syntax` and read by `spec_file`, with `entries` for its words,
//! `relations` and `condition` for its relations, `include` for other files and `expect` for its
//! tests. `bundled` has the specs that work by name. Other folders read their own sections of a
//! spec with `node` and `excerpt`.
//!
//! Every format gives a [`Builder`], and every mistake gives an error that names its file and,
//! where it has one, its line.

mod authors;
pub(crate) mod bundled;
pub(crate) mod condition;
mod entries;
pub(crate) mod excerpt;
mod expect;
mod include;
mod json;
pub(crate) mod node;
mod relation_file;
pub(crate) mod relations;
mod spec_file;
pub(crate) mod syntax;

use std::ops::Range;
use std::path::Path;

use crate::data::Encoding;
use crate::data::files::{OutputFile, input_name, is_named_json};
use crate::lexicon::{Builder, Lexicon};
use crate::{InputError, Result};
pub(crate) use bundled::file_or_bundled;
pub(crate) use expect::{EXPECT_KEYS, expect_tables};
use include::Includes;
pub(crate) use include::included_by;
use node::Node;

/// The version of both formats that this release writes, and the newest that it reads.
pub(crate) const VERSION: i64 = 1;
/// The most members that a tuple may have.
const MAX_ARITY: usize = 64;

/// A file's name and text, for errors that point into it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
}

impl<'a> Source<'a> {
    /// Text that a caller read may still have its byte-order mark.
    pub(crate) fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text: text.trim_start_matches('\u{feff}') }
    }

    pub(crate) fn is_json(self) -> bool {
        self.text.trim_start().starts_with('{') || is_named_json(Path::new(self.name))
    }

    /// Reads only the lexicon, so it succeeds even if an expectation or a rule names an unknown word.
    pub(crate) fn lexicon(self) -> Result<Lexicon, InputError> {
        self.builder(&mut Includes::of(self)).map(Builder::finish)
    }

    /// The lexicon of a file in any format.
    fn builder(self, includes: &mut Includes) -> Result<Builder, InputError> {
        if self.is_json() {
            Ok(json::read(self)?.stated_in(self.name, self.text))
        } else if syntax::is_toml(self) {
            spec_file::read(Node::new(self, &syntax::parse(self)?), includes)
        } else {
            relation_file::read(self, None)
        }
    }

    pub(crate) fn finish(self, builder: Builder) -> Lexicon {
        builder.stated_in(self.name, self.text).finish()
    }

    pub(crate) fn fault(self, span: Range<usize>, cause: impl Into<String>) -> InputError {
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

impl Lexicon {
    /// Reads a TOML spec, a JSON lexicon, a dictionary in the format of the LexSym authors, triples,
    /// a table of features, UniMorph or a DIMACS graph.
    ///
    /// If there is no such file, `path` may be the name of a bundled spec, such as `weekdays`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or passes a limit.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&bundled::file_or_bundled(path, Encoding::default())?, &input_name(path))
    }

    /// As [`Self::read`], from text. Errors call the text `name`, and the files that it includes are
    /// looked for beside a file of that name.
    ///
    /// # Errors
    ///
    /// If the text has a mistake, or passes a limit.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        Ok(Source::new(name, text).lexicon()?)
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
