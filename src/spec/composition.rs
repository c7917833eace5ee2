//! The sections of a spec that make a composition procedure.

use std::path::Path;

use super::bundled;
use crate::formats::input_name;
use crate::{Lexicon, Procedure, Result};

impl Procedure {
    /// Reads the procedure of a TOML spec. If there is no such file, `path` may name a bundled one.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&bundled::file_or_bundled(path)?, &input_name(path))
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        Ok(Self { lexicon: Lexicon::parse(text, name)? })
    }
}
