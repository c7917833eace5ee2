//! `--encoding`, for every command that reads a file.

use std::path::Path;

use super::print::tell;
use crate::Result;
use crate::check::Spec;
use crate::data::Encoding;
use crate::data::files::input_name;
use crate::learn::Invariants;
use crate::lexicon::Lexicon;
use crate::lexicon::spec::file_or_bundled;
use crate::semantics::Procedure;

#[derive(clap::Args, Clone, Copy)]
pub(super) struct EncodingArgument {
    /// The encoding of files that are not UTF-8, such as windows-1252 or shift_jis
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
}

impl EncodingArgument {
    pub(super) fn get(self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    /// Reads a file or a bundled spec with a parser that takes its text and its name.
    pub(super) fn read<T: FromSpec>(
        self,
        path: &Path,
        parse: fn(&str, &str) -> Result<T>,
    ) -> Result<T> {
        let read = parse(&file_or_bundled(path, self.get())?, &input_name(path))?;
        tell(&read.notes());
        Ok(read)
    }

    pub(super) fn lexicon(self, path: Option<&Path>) -> Result<Option<Lexicon>> {
        path.map(|path| self.read(path, Lexicon::parse)).transpose()
    }
}

/// What a lexicon file is read as.
pub(super) trait FromSpec {
    /// What the user should know about the file.
    fn notes(&self) -> Vec<String>;
}

impl FromSpec for Lexicon {
    fn notes(&self) -> Vec<String> {
        Lexicon::notes(self)
    }
}

impl FromSpec for Spec {
    fn notes(&self) -> Vec<String> {
        self.lexicon().notes()
    }
}

impl FromSpec for Procedure {
    fn notes(&self) -> Vec<String> {
        self.lexicon().notes()
    }
}

impl FromSpec for Invariants {
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}
