//! Finding the specs in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use crate::data::Encoding;
use crate::data::files::read_text;
use crate::lexicon::spec::bundled;
use crate::lexicon::spec::syntax::MAX_BYTES;
use crate::semantics::SECTIONS;
use crate::{Error, Result};

/// The specs under `path` in order if it is a folder, and otherwise `path` itself.
pub(crate) fn specs_at(path: &Path) -> Result<Vec<PathBuf>> {
    let mut specs = Vec::new();
    let mut folders = Vec::from_iter(path.is_dir().then(|| path.to_owned()));
    while let Some(folder) = folders.pop() {
        let failed = |error| Error::io(folder.display(), error);
        for entry in fs::read_dir(&folder).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            // This does not follow links, which may form a loop.
            if entry.file_type().map_err(failed)?.is_dir() {
                folders.push(entry.path());
            } else if may_be_spec(&entry.path()) {
                specs.push(entry.path());
            }
        }
    }
    if !path.is_dir() || specs.is_empty() && bundled::find(path).is_some() {
        specs.push(path.to_owned());
    }
    specs.sort();
    Ok(specs)
}

/// Other programs keep TOML files too. One that cannot be read is kept, for its error to be shown.
fn may_be_spec(path: &Path) -> bool {
    let is_foreign = |text: String| {
        let mut sections = ["types", "meanings", "relations", "expect"].iter().chain(SECTIONS);
        text.len() <= MAX_BYTES
            && DeTable::parse(&text)
                .is_ok_and(|table| sections.all(|&key| !table.get_ref().contains_key(key)))
    };
    let name = path.as_os_str().as_encoded_bytes().to_ascii_lowercase();
    name.strip_suffix(b".gz").unwrap_or(&name).ends_with(b".toml")
        && path.is_file()
        && !read_text(path, Encoding::default()).is_ok_and(is_foreign)
}
