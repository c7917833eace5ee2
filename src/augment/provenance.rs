//! Provenance files: for each new row, one line of JSON that says where it came from.

use std::io::{self, Write};
use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::augment::{Augmenter, Origin, Trust};
use crate::data::Dataset;
use crate::data::Encoding;
use crate::data::files::{OutputFile, input_name, read_text};
use crate::{Error, InputError, Result};

const VERSION: u32 = 1;

/// What a provenance file says of a row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Claim {
    /// The index of its parent.
    pub(crate) parent: usize,
    /// From each replaced symbol's name to its replacement's.
    pub(crate) map: IndexMap<String, String>,
    /// Its label.
    pub(crate) trust: Trust,
}

#[derive(Serialize)]
struct Record<'a> {
    version: u32,
    /// The new example's index in the output, from 0.
    row: usize,
    /// The parent's index in the input, from 0.
    parent: Option<usize>,
    parent_line: Option<usize>,
    method: &'a str,
    /// From each replaced symbol's name to its replacement's.
    map: Option<IndexMap<&'a str, &'a str>>,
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
        let map = self.augmenter.lexicon().zip(origin.moves()).map(|(lexicon, moves)| {
            moves.iter().map(|&(from, to)| (lexicon.name(from), lexicon.name(to))).collect()
        });
        let record = Record {
            version: VERSION,
            row: self.rows,
            parent: origin.parent(),
            parent_line: origin
                .parent()
                .map(|parent| self.data.line(parent))
                .filter(|&line| line > 0),
            method: self.augmenter.method_of(origin).name(),
            map,
            trust: origin.trust(),
        };
        self.rows += 1;
        let written = serde_json::to_writer(&mut self.file, &record).map_err(io::Error::from);
        written
            .and_then(|()| self.file.write_all(b"\n"))
            .map_err(|error| Error::io(self.file.name(), error))
    }
}

/// The claim for each of `rows` rows. A row that is no image of a parent has none.
pub(crate) fn read_claims(path: &Path, rows: usize) -> Result<Vec<Option<Claim>>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    #[derive(Deserialize)]
    struct Stored {
        row: usize,
        parent: Option<usize>,
        map: Option<IndexMap<String, String>>,
        trust: Trust,
    }
    let (text, mut claims) = (read_text(path, Encoding::default())?, Vec::new());
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let fault = |cause: String| InputError::at_line(input_name(path), number, cause);
        let not_provenance = |error: serde_json::Error| {
            fault(format!(
                "this is no provenance record: {}",
                error.to_string().replace(" line 1", "")
            ))
        };
        let Versioned { version } = serde_json::from_str(line).map_err(not_provenance)?;
        if version > VERSION {
            return Err(fault(String::new()).newer("record", version, VERSION).into());
        }
        let Stored { row, parent, map, trust } =
            serde_json::from_str(line).map_err(not_provenance)?;
        if row != claims.len() {
            return Err(fault(format!(
                "the record is of row {row}, where that of row {} should be",
                claims.len()
            ))
            .into());
        }
        claims.push(parent.zip(map).map(|(parent, map)| Claim { parent, map, trust }));
    }
    if claims.len() != rows {
        return Err(InputError::in_file(
            input_name(path),
            format!("it has {} records, but the data has {rows} rows", claims.len()),
        )
        .into());
    }
    Ok(claims)
}
