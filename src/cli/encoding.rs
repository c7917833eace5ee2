//! `--encoding`, for every command that reads a file.

use std::path::Path;

use crate::Result;
use crate::data::Encoding;
use crate::data::files::input_name;
use crate::lexicon::Lexicon;
use crate::lexicon::spec::file_or_bundled;

#[derive(clap::Args, Clone, Copy)]
pub(super) struct EncodingArgument {
    /// The encoding of files that are not UTF-8, such as windows-1252 or shift_jis
    #[arg(long, value_name = "LABEL", help_heading = "Reading")]
    encoding: Option<Encoding>,
}

impl EncodingArgument {
    pub(super) fn get(self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    /// Reads a file or a bundled spec with a parser that takes its text and its name.
    pub(super) fn read<T>(self, path: &Path, parse: fn(&str, &str) -> Result<T>) -> Result<T> {
        parse(&file_or_bundled(path, self.get())?, &input_name(path))
    }

    pub(super) fn lexicon(self, path: Option<&Path>) -> Result<Option<Lexicon>> {
        path.map(|path| self.read(path, Lexicon::parse)).transpose()
    }
}
