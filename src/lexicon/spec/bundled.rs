//! The specs of `specs/`, which are built in and work by name.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;

use super::include::names_files;
use crate::data::Encoding;
use crate::data::files::{input_name, read_text};
use crate::error::suggest;
use crate::{Error, InputError, Result};

const BUNDLED: [(&str, &str); 9] = [
    ("alchemy", include_str!("../../../specs/alchemy.toml")),
    ("arithmetic", include_str!("../../../specs/arithmetic.toml")),
    ("clevr", include_str!("../../../specs/clevr.toml")),
    ("cogs", include_str!("../../../specs/cogs.toml")),
    ("funql", include_str!("../../../specs/funql.toml")),
    ("kinship", include_str!("../../../specs/kinship.toml")),
    ("scan", include_str!("../../../specs/scan.toml")),
    ("spanish", include_str!("../../../specs/spanish.toml")),
    ("weekdays", include_str!("../../../specs/weekdays.toml")),
];

pub(crate) fn find(name: &Path) -> Option<&'static str> {
    BUNDLED.iter().find(|(other, _)| name.as_os_str() == *other).map(|&(_, text)| text)
}

/// The text of the file, or else of the bundled spec. A folder does not hide a spec, since a data
/// set's folder often has its name.
pub(crate) fn file_or_bundled(path: &Path, encoding: Encoding) -> Result<Cow<'static, str>> {
    if let Some(text) = find(path).filter(|_| !path.exists() || path.is_dir()) {
        return Ok(text.into());
    }
    match read_text(path, encoding) {
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {
            let names = BUNDLED.map(|(name, _)| name);
            let stem = path.file_stem().filter(|_| path.components().count() == 1);
            let help = match stem.and_then(|stem| suggest(&stem.to_string_lossy(), names)) {
                Some(nearest) => nearest,
                None => format!("the bundled specs are {}", names.join(", ")),
            };
            let error =
                InputError::in_file(path.display(), "there is no such file or bundled spec");
            Err(error.with_help(help).into())
        }
        // An old version of a spec, piped in, would silently take the new versions of its files.
        Ok(text) if !path.is_file() && names_files(&text) => {
            let cause = "a spec that names other files cannot come through a pipe";
            let help = "their paths are relative to the spec, so give its path; to compare versions of an included file, pipe that file".to_owned();
            Err(InputError::in_file(input_name(path), cause).with_help(help).into())
        }
        text => text.map(Cow::Owned),
    }
}
