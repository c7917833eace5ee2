//! The formats of data files, by name and by extension.

use std::path::Path;
use std::str::FromStr;

use crate::Error;

/// How a data file is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Columns between tabs, with no quoting.
    Tsv,
    /// Columns between commas, semicolons or tabs, with `"` for quoting.
    Csv,
    /// One JSON value on each line.
    JsonLines,
    /// One JSON array of records.
    Json,
    /// `IN: source OUT: target`.
    Scan,
    /// `source ||| target`.
    Bitext,
    /// One sentence on each line.
    Plain,
    /// A token on each line with its tags, and a blank line after each sentence.
    Conll,
    /// Rasa's training data in YAML.
    Rasa,
}

const NAMES: [(&str, Format); 9] = [
    ("tsv", Format::Tsv),
    ("csv", Format::Csv),
    ("jsonl", Format::JsonLines),
    ("json", Format::Json),
    ("scan", Format::Scan),
    ("bitext", Format::Bitext),
    ("plain", Format::Plain),
    ("conll", Format::Conll),
    ("rasa", Format::Rasa),
];

impl Format {
    /// The format that a file's extension names, looking through `.gz`.
    pub(super) fn of_path(path: &Path) -> Option<Self> {
        let path = if is_gzip(path) { Path::new(path.file_stem()?) } else { path };
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "tsv" => Some(Self::Tsv),
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "json" => Some(Self::Json),
            "conll" | "conllu" | "iob" | "iob2" | "bio" | "bmes" => Some(Self::Conll),
            "yml" | "yaml" => Some(Self::Rasa),
            _ => None,
        }
    }

    pub(crate) fn names() -> [&'static str; 9] {
        NAMES.map(|(name, _)| name)
    }

    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|(_, format)| *format == self).map_or("", |(name, _)| name)
    }

    pub(super) fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::JsonLines)
    }

    /// Whether it is no table, and so cannot hold the rows of another format.
    pub(super) fn is_document(self) -> bool {
        matches!(self, Self::Conll | Self::Rasa)
    }

    /// The format as a message names it.
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Tsv => "TSV",
            Self::Csv => "CSV",
            Self::JsonLines => "JSON Lines",
            Self::Json => "JSON",
            Self::Scan => "an `IN: … OUT: …` file",
            Self::Bitext => "a `|||` file",
            Self::Plain => "a file with one text on each line",
            Self::Conll => "CoNLL",
            Self::Rasa => "Rasa's YAML",
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let found = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(given));
        found.map(|&(_, format)| format).ok_or_else(|| {
            let names = Self::names().join(", ");
            Error::Usage(format!("`{given}` is not a format; the formats are: {names}"))
        })
    }
}

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Whether the path stands for standard input or output.
pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn is_named_json(path: &Path) -> bool {
    Format::of_path(path) == Some(Format::Json)
}

/// Text under such a name would open in no program.
pub(super) fn refuse_foreign_extension(output: &Path) -> Result<(), Error> {
    const FOREIGN: &str = "arrow bz2 feather ods parquet pickle pkl xls xlsx xz zip zst";
    let extension = output.extension().unwrap_or_default();
    FOREIGN.split(' ').find(|it| extension.eq_ignore_ascii_case(it)).map_or(Ok(()), |it| {
        Err(Error::Usage(format!(
            "{}: cannot write .{it} files\n  help: use .tsv, .csv, .jsonl or .json, with .gz to compress",
            output.display()
        )))
    })
}
