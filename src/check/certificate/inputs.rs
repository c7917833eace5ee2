//! The files that a certificate was made from: their hashes, and how each was read.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::data::{Dataset, Encoding, ReadOptions, ScopeChoice};
use crate::lexicon::spec::{bundled, included_by};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    /// Those that the claims are about.
    Rows,
    /// The rows that are parents, or that words were learned from.
    Trusted,
    Composition,
    Lexicon,
    /// A file that is parallel to another input, or included by it.
    Part,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Input {
    pub(super) role: Role,
    /// As the user gave it.
    pub(super) name: String,
    pub(super) sha256: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) bundled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<Reading>,
}

/// The [`ReadOptions`] that bear on a file's rows.
#[derive(Debug, Serialize, Deserialize)]
struct Reading {
    targets: Option<String>,
    labels: Option<String>,
    format: Option<String>,
    header: Option<bool>,
    fields: Vec<(String, Vec<String>)>,
    like: Vec<(String, String)>,
    /// Without one it is found, and an empty name says that there is none.
    scope: Option<String>,
    skip_bad: bool,
    keep_broken: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Inputs(pub(super) Vec<Input>);

impl Inputs {
    /// Adds a spec or another lexicon, with the files that it includes.
    pub(crate) fn add_spec(&mut self, role: Role, path: &Path, encoding: Encoding) -> Result<()> {
        if let Some(text) = bundled::find(path).filter(|_| !path.is_file()) {
            self.0.push(Input { bundled: true, ..Input::new(role, path, hash(text), encoding) });
            return Ok(());
        }
        self.0.push(Input::of(role, path, encoding)?);
        self.add_parts(included_by(path).iter())
    }

    pub(crate) fn add_data(
        &mut self,
        role: Role,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<()> {
        let name = |path: &Option<PathBuf>| path.as_ref().map(|it| it.display().to_string());
        let reading = Reading {
            targets: name(&options.targets),
            labels: name(&options.labels),
            format: options.format.map(|it| it.name().to_owned()),
            header: options.header,
            fields: options.fields.clone(),
            like: options.like.clone(),
            scope: match &options.scope {
                ScopeChoice::Found => None,
                ScopeChoice::Absent => Some(String::new()),
                ScopeChoice::Column(column) => Some(column.clone()),
            },
            skip_bad: options.skip_bad,
            keep_broken: options.keeps_broken,
        };
        self.0.push(Input { reading: Some(reading), ..Input::of(role, path, options.encoding)? });
        self.add_parts(options.targets.iter().chain(&options.labels))
    }

    fn add_parts<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        for path in paths {
            self.0.push(Input::of(Role::Part, path, Encoding::default())?);
        }
        Ok(())
    }
}

impl Input {
    fn new(role: Role, path: &Path, sha256: String, encoding: Encoding) -> Self {
        let encoding = (encoding != Encoding::default()).then(|| encoding.label().to_owned());
        Self {
            role,
            name: path.display().to_string(),
            sha256,
            bundled: false,
            encoding,
            reading: None,
        }
    }

    fn of(role: Role, path: &Path, encoding: Encoding) -> Result<Self> {
        if !path.is_file() {
            return Err(Error::Usage(format!(
                "{}: a certificate names its inputs by their hashes, so this must be a file",
                path.display()
            )));
        }
        let sha256 = hash_of_file(path).map_err(|error| Error::io(path.display(), error))?;
        Ok(Self::new(role, path, sha256, encoding))
    }

    /// Whether it is read together with the file of this name.
    pub(super) fn is_parallel_to(&self, name: &str) -> bool {
        let mut parts = self.reading.iter().flat_map(|it| [&it.targets, &it.labels]).flatten();
        matches!(self.role, Role::Rows | Role::Trusted) && parts.any(|it| it == name)
    }

    pub(super) fn encoding(&self) -> Result<Encoding> {
        let encoding = self.encoding.as_deref().map(str::parse).transpose();
        Ok(encoding.map_err(|_| self.unreadable())?.unwrap_or_default())
    }

    /// Reads the rows as they were read then. `find` gives the file that has some other input's name.
    pub(super) fn read(
        &self,
        path: &Path,
        find: impl Fn(&str) -> Option<PathBuf>,
    ) -> Result<Dataset> {
        let reading = self.reading.as_ref().ok_or_else(|| self.unreadable())?;
        let part = |name: &Option<String>| {
            name.as_deref().map(|it| find(it).ok_or_else(|| self.unreadable())).transpose()
        };
        let options = ReadOptions {
            targets: part(&reading.targets)?,
            labels: part(&reading.labels)?,
            format: reading
                .format
                .as_deref()
                .map(str::parse)
                .transpose()
                .map_err(|_| self.unreadable())?,
            header: reading.header,
            fields: reading.fields.clone(),
            like: reading.like.clone(),
            scope: match reading.scope.as_deref() {
                None => ScopeChoice::Found,
                Some("") => ScopeChoice::Absent,
                Some(column) => ScopeChoice::Column(column.to_owned()),
            },
            skip_bad: reading.skip_bad,
            keeps_broken: reading.keep_broken,
            encoding: self.encoding()?,
            images: None,
        };
        Dataset::read(path, &options)
    }

    fn unreadable(&self) -> Error {
        Error::Usage(format!("the certificate does not say how to read {}", self.name))
    }
}

pub(super) fn hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub(super) fn hash_of_file(path: &Path) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    std::io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}
