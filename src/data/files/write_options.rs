//! Where the output goes, and in which format.

use std::path::{Path, PathBuf};

use super::format::{is_standard_stream, refuse_foreign_extension};
use super::{Dataset, Format, parallel, refuse_overwrite};
use crate::{Error, Result};

/// Where to write. The default is standard output, in the input's format.
#[derive(Debug, Default, Clone)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The file, whose extension may name another format. `None` and `-` are standard output.
    pub path: Option<PathBuf>,
    /// A parallel file for the targets. The sources then go to `path`, one on each line.
    pub targets_path: Option<PathBuf>,
    /// A further parallel file, for the one column besides those, such as an intent.
    pub labels_path: Option<PathBuf>,
}

impl WriteOptions {
    /// With the files that go with a `path` that is named as the sources of parallel files are.
    pub(super) fn complete(&self, data: &Dataset) -> Self {
        let others = self.path.as_deref().and_then(parallel::beside);
        match others.filter(|_| self.targets_path.is_none() && data.columns.len() == 2) {
            Some([targets, labels]) => Self {
                path: self.path.clone(),
                targets_path: Some(targets),
                labels_path: self.labels_path.clone().or((data.table.width == 3).then_some(labels)),
            },
            None => self.clone(),
        }
    }

    pub(super) fn parallel_paths(&self) -> impl Iterator<Item = &Path> + Clone {
        self.targets_path.iter().chain(&self.labels_path).map(PathBuf::as_path)
    }
}

pub(super) fn check_outputs(data: &Dataset, options: &WriteOptions) -> Result<()> {
    if let Some(targets) = &options.targets_path {
        if data.columns.len() != 2 || data.table.derived.is_some() {
            let message = "--targets-out needs examples with one source and one target, each in a column of its own";
            return Err(Error::Usage(message.into()));
        }
        if is_standard_stream(targets) && options.path.as_deref().is_none_or(is_standard_stream) {
            return Err(Error::Usage("only one of the two files can be standard output".into()));
        }
    }
    if options.labels_path.is_some() && (options.targets_path.is_none() || data.table.width != 3) {
        let message = "--labels-out goes with --targets-out, and needs rows with one column besides their texts";
        return Err(Error::Usage(message.into()));
    }
    if let Some(format) =
        named_format(data, options).filter(|it| it.is_document() && *it != data.table.file_format())
    {
        let (to, from) = (format.description(), data.table.file_format().description());
        return Err(Error::Usage(format!(
            "{to} is written only from a file in that format, and {} is {from}",
            data.name()
        )));
    }
    let inputs: Vec<&Path> = data.paths.iter().map(PathBuf::as_path).collect();
    let outputs = options.path.as_deref().into_iter().chain(options.parallel_paths());
    outputs.clone().try_for_each(refuse_foreign_extension)?;
    refuse_overwrite(&inputs, &outputs.collect::<Vec<_>>())
}

pub(super) fn output_format(data: &Dataset, options: &WriteOptions) -> Format {
    let named = named_format(data, options);
    match named {
        _ if options.targets_path.is_some() => Format::Plain,
        Some(Format::Json) if data.table.frame.is_some() => data.table.format,
        // Many tools keep JSON Lines in `.json` files, and could not read an array.
        Some(Format::Json)
            if data.table.format.is_json()
                && named == data.paths.first().and_then(|path| Format::of_path(path)) =>
        {
            data.table.format
        }
        Some(format) if format.is_document() => data.table.format,
        Some(format) => format,
        None if data.is_parallel() => Format::Tsv,
        None => data.table.format,
    }
}

/// Whether the output has a layout in which a parent's own bytes can stand.
pub(super) fn keeps_layout(data: &Dataset, options: &WriteOptions) -> bool {
    let (from, to) = (data.table.format, output_format(data, options));
    // No program would look for spaces between the cells of a `.csv` file.
    let needs_commas = data.table.delimiter == b' ' && named_format(data, options).is_some();
    !data.is_parallel()
        && options.targets_path.is_none()
        && (from == to && !needs_commas || from.is_json() && to.is_json())
}

/// An extension that the input has too names the input's own format, if either is a document's.
pub(super) fn named_format(data: &Dataset, options: &WriteOptions) -> Option<Format> {
    let (named, own) = (Format::of_path(options.path.as_deref()?)?, data.table.file_format());
    let is_shared = data.paths.first().and_then(|path| Format::of_path(path)) == Some(named);
    Some(if is_shared && (own.is_document() || named.is_document()) { own } else { named })
}
