//! Finding the specs in a folder.
//!
//! A file is skipped if it has none of `types`, `meanings`, `relations`, `grammar`, `signatures`,
//! `transitions` and `expect`.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use walkdir::{DirEntry, WalkDir};

use crate::data::Encoding;
use crate::data::files::read_text;
use crate::lexicon::spec::bundled;
use crate::lexicon::spec::syntax::MAX_BYTES;
use crate::semantics::SECTIONS;
use crate::{Error, Result};

/// The specs under `path` in order if it is a folder, and otherwise `path` itself.
pub(crate) fn specs_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut specs = Vec::new();
    for entry in
        WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| Error::io(path.display(), error.into()))?;
        specs.extend(may_be_spec(entry.path()).then(|| entry.into_path()));
    }
    specs.extend((specs.is_empty() && bundled::find(path).is_some()).then(|| path.to_owned()));
    Ok(specs)
}

/// Other programs keep TOML files too. One that cannot be read is kept, for its error to be shown.
fn may_be_spec(path: &Path) -> bool {
    let is_foreign = |text: String| {
        text.len() <= MAX_BYTES
            && DeTable::parse(&text).is_ok_and(|table| {
                !table
                    .get_ref()
                    .iter()
                    .any(|(key, value)| is_section(key.get_ref(), value.get_ref()))
            })
    };
    let name = path.as_os_str().as_encoded_bytes().to_ascii_lowercase();
    name.strip_suffix(b".gz").unwrap_or(&name).ends_with(b".toml")
        && path.is_file()
        && !read_text(path, Encoding::default()).is_ok_and(is_foreign)
}

/// A misspelt one counts, or a spec's expectations would be skipped without a word.
fn is_section(key: &str, value: &DeValue<'_>) -> bool {
    let mut sections = ["types", "meanings", "relations", "expect"].iter().chain(SECTIONS);
    let is_table = value.is_table()
        || value.as_array().is_some_and(|it| it.iter().any(|it| it.get_ref().is_table()));
    let lower = key.to_lowercase();
    let is_like =
        |section| lower.starts_with("expect") || strsim::osa_distance(&lower, section) <= 1;
    sections.any(|section| key == *section || is_table && is_like(section))
}
