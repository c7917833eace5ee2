//! Provenance files: for each new row, one line of JSON that says where it came from.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::{Dataset, OutputFile};
use crate::{Augmenter, Error, Origin, Result, Symbol, Trust};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Record<'a> {
    version: u32,
    /// The new example's index in the output, from 0.
    row: usize,
    /// The parent's index in the input, from 0.
    parent: usize,
    parent_line: usize,
    method: &'a str,
    /// From each replaced symbol's name to its replacement's.
    map: indexmap::IndexMap<&'a str, &'a str>,
    trust: Trust,
}

pub(crate) struct ProvenanceFile<'a> {
    pub(crate) file: OutputFile,
    data: &'a Dataset,
    augmenter: &'a Augmenter,
    rows: usize,
}

impl<'a> ProvenanceFile<'a> {
    pub(crate) fn create(path: &Path, data: &'a Dataset, augmenter: &'a Augmenter) -> Result<Self> {
        Ok(Self { file: OutputFile::create(Some(path))?, data, augmenter, rows: 0 })
    }

    pub(crate) fn write(&mut self, origin: &Origin) -> Result<()> {
        let name = |symbol: Symbol| self.augmenter.lexicon().name(symbol);
        let record = Record {
            version: VERSION,
            row: self.rows,
            parent: origin.parent(),
            parent_line: self.data.line(origin.parent()),
            method: self.augmenter.method().name(),
            map: origin.moves().iter().map(|&(from, to)| (name(from), name(to))).collect(),
            trust: origin.trust(),
        };
        self.rows += 1;
        let written = serde_json::to_writer(&mut self.file, &record).map_err(io::Error::from);
        written
            .and_then(|()| self.file.write_all(b"\n"))
            .map_err(|error| Error::io(self.file.name(), error))
    }
}
