//! An argument that names a spec, and so stands for the files under it too.

use std::ffi::OsString;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::lexicon::spec::included_by;

#[derive(Clone)]
pub(super) struct SpecPath {
    path: PathBuf,
    included: OnceLock<Vec<PathBuf>>,
}

impl SpecPath {
    /// The file and all that it includes, none of which an output may replace.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        let included = self.included.get_or_init(|| included_by(&self.path));
        std::iter::once(&self.path).chain(included).map(PathBuf::as_path)
    }
}

impl From<OsString> for SpecPath {
    fn from(path: OsString) -> Self {
        Self { path: path.into(), included: OnceLock::new() }
    }
}

impl Deref for SpecPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}
