//! The folder of new pictures beside an output, which appears with its rows or not at all.

use std::path::{Path, PathBuf};
use std::{fs, io};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::Album;
use super::folder_name::{self, PREFIX};
use super::format::is_standard_stream;
use super::output::{OutputFolder, folder};
use crate::data::CodeMap;
use crate::data::kinds::picture::code_map;
use crate::data::picture::to_png;
use crate::{Error, Result};

pub(crate) struct PictureFolder<'a> {
    album: &'a Album,
    path: PathBuf,
    /// The last part of the path.
    name: String,
    /// For each new picture, its parent's file and its map. Rows share a picture where they can.
    recipes: IndexSet<(usize, CodeMap)>,
}

impl<'a> PictureFolder<'a> {
    /// It fails unless the output's folder is free, or an earlier run's.
    pub(super) fn beside(output: Option<&Path>, album: &'a Album) -> Result<Self> {
        let path = folder_name::for_output(Self::check_output(output)?);
        let name = path.file_name().and_then(|name| name.to_str());
        let name =
            name.ok_or_else(|| Error::Usage(format!("{}: the name is not UTF-8", path.display())))?;
        check_replaceable(&path, album)?;
        Ok(Self { album, name: name.to_owned(), path, recipes: IndexSet::new() })
    }

    pub(crate) fn check_output(output: Option<&Path>) -> Result<&Path> {
        let is_file = |path: &&Path| {
            !is_standard_stream(path)
                && !path.starts_with("/dev/stdout")
                && path.metadata().map_or(true, |it| it.is_file())
        };
        output.filter(is_file).ok_or_else(|| {
            Error::Usage("new pictures go in a folder beside the output, so it must be a file\n  help: name one with -o".to_owned())
        })
    }

    /// The path that the picture with the `new` codes will have. Row `parent` has the `old` ones.
    pub(super) fn place(&mut self, parent: usize, old: &str, new: &str) -> String {
        let (nth, _) = self.recipes.insert_full((self.album.of_row[parent], code_map(old, new)));
        format!("{}/{}", self.name, file_name(nth))
    }

    pub(crate) fn len(&self) -> usize {
        self.recipes.len()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Makes the pictures, and tells `progress` how many more are done. A parent is decoded once.
    pub(super) fn paint(&self, progress: impl Fn(usize)) -> Result<OutputFolder> {
        let album = self.album;
        let output = OutputFolder::create(&self.path)?;
        let mut order = Vec::from_iter(0..self.recipes.len());
        order.sort_by_key(|&nth| self.recipes[nth].0);
        let parents = Vec::from_iter(order.iter().map(|&nth| self.recipes[nth].0));
        let mut decoded = Vec::new();
        for batch in album.batches(&parents) {
            let mut wanted = parents[batch.clone()].to_vec();
            wanted.dedup();
            // The last parent of one batch may be the first of the next.
            decoded.retain(|(file, _)| *file == wanted[0]);
            let read: Vec<Result<_>> = wanted[decoded.len()..]
                .par_iter()
                .map(|&file| Ok((file, album.read(file)?)))
                .collect();
            decoded.extend(read.into_iter().collect::<Result<Vec<_>>>()?);
            let parent =
                |nth: usize| &decoded[wanted.partition_point(|&file| file < self.recipes[nth].0)].1;

            // A map that moves nothing must not cost a picture what a quantiser loses of it.
            let (changed, same): (Vec<usize>, Vec<usize>) =
                order[batch.clone()].iter().partition(|&&nth| !self.recipes[nth].1.is_empty());
            let (pictures, maps): (Vec<_>, Vec<_>) =
                changed.iter().map(|&nth| (&parent(nth).0, &self.recipes[nth].1)).unzip();
            let made =
                if changed.is_empty() { Vec::new() } else { album.apply(&pictures, &maps)? };
            let copies = same.par_iter().map(|nth| (nth, &parent(*nth).0));
            changed.par_iter().zip(&made).chain(copies).try_for_each(|(&nth, picture)| {
                let bytes = to_png(picture, &parent(nth).1)
                    .map_err(|error| Error::io(self.path.display(), error))?;
                output.write(&file_name(nth), &bytes)
            })?;
            progress(batch.len());
        }
        Ok(output)
    }
}

fn file_name(nth: usize) -> String {
    format!("{PREFIX}{nth:06}.png")
}

fn check_replaceable(path: &Path, album: &Album) -> Result<()> {
    let entries = match fs::read_dir(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(|error| Error::io(path.display(), error))?,
    };
    let refuse = |what: String| {
        Err(Error::Usage(format!(
            "{}: the new pictures would replace this folder, which holds {what}\n  help: choose another -o",
            path.display()
        )))
    };
    let place = path.canonicalize().map_err(|error| Error::io(path.display(), error))?;
    let is_inside = |input: &&Path| {
        [*input, folder(input)]
            .iter()
            .any(|it| it.canonicalize().is_ok_and(|it| it.starts_with(&place)))
    };
    if let Some(input) = album.paths().find(is_inside) {
        return refuse(format!("the input {}", input.display()));
    }
    for entry in entries {
        let entry = entry.map_err(|error| Error::io(path.display(), error))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let number =
            name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(".png")?.parse().ok());
        if number.is_none_or(|nth| file_name(nth) != name) || entry.path().is_dir() {
            return refuse(format!("`{name}`"));
        }
    }
    Ok(())
}
