//! The column that stands for each row's picture: its path, or its codes.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::names::{folded, is_id, is_image};
use super::table::{SAMPLE, Table};
use crate::data::picture::read_picture;
use crate::data::{CODES, Dataset, Examples, IMAGE, Picture};
use crate::{InputError, Result};

/// Also those that cannot be read: an error is better than words swapped without their pixels.
const EXTENSIONS: [&str; 9] = ["png", "jpg", "jpeg", "gif", "bmp", "webp", "tif", "tiff", "avif"];

/// The field and the column, among those that are `free`.
pub(super) fn find(table: &Table, free: impl Fn(usize) -> bool) -> Option<(&'static str, usize)> {
    let named = || table.names.iter().enumerate().filter(|&(column, _)| free(column));
    let values =
        |column| table.grid.records.iter().take(SAMPLE).map(move |it| table.value(it, column));
    let is_paths = |column| values(column).any(|value| is_path(&value));
    let image = named().find(|&(column, name)| is_image(name) && is_paths(column));
    // Beside one text alone, codes are its target.
    let has_room = table.names.iter().filter(|name| !is_id(name)).count() > 2;
    let is_codes =
        |column| 2 * values(column).filter(|it| is_numbers(it)).count() > values(column).count();
    let codes =
        || named().find(|&(column, name)| has_room && folded(name) == CODES && is_codes(column));
    image.map(|(column, _)| (IMAGE, column)).or_else(|| codes().map(|(column, _)| (CODES, column)))
}

fn is_path(text: &str) -> bool {
    let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
    EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whole numbers, with spaces or as a JSON array. Some programs write them as `"3"` or `3.0`.
pub(super) fn is_numbers(text: &str) -> bool {
    let parts = text.split(|c: char| c.is_whitespace() || "[],\"".contains(c));
    let mut numbers = parts.map(|part| part.strip_suffix(".0").unwrap_or(part));
    text.contains(|c: char| c.is_ascii_digit())
        && numbers.all(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Dataset {
    /// The file that the text at position `at` of a row names.
    pub(crate) fn picture_path(&self, row: usize, at: usize) -> PathBuf {
        self.images.join(self.examples.at(row).text(at))
    }

    /// Gives each row a new text at position `at`, in another field. A row that has none is bad.
    pub(super) fn replace_texts<'a>(
        &mut self,
        at: usize,
        field: &str,
        new_text: impl Fn(usize) -> Result<&'a str, String>,
    ) -> Result<()> {
        let mut fields = self.examples.fields().to_vec();
        field.clone_into(&mut fields[at]);
        let (mut examples, mut faults) = (Examples::new(fields), Vec::new());
        for (row, example) in self.examples.iter().enumerate() {
            let new = new_text(row).map_err(|cause| faults.push((row, self.fault_in(row, cause))));
            for (position, old) in example.texts().enumerate() {
                examples.push_text(if position == at { new.unwrap_or_default() } else { old });
            }
        }
        let new = examples.with_cells_of(&self.examples);
        let old = std::mem::replace(&mut self.examples, new);
        self.reject_rows(faults).inspect_err(|_| self.examples = old)
    }

    fn fault_in(&self, row: usize, cause: String) -> InputError {
        let help = "paths start from the data file's folder, unless --images names another";
        let help = cause.contains("cannot be read").then(|| help.to_owned());
        // A whole JSON file may be one line.
        let line = self.line(row);
        let shares_line = [row.wrapping_sub(1), row + 1].iter().any(|&it| self.line(it) == line);
        let cause = if shares_line { format!("row {}: {cause}", row + 1) } else { cause };
        InputError::at_line(self.name(), line, cause).with_help(help)
    }

    /// The picture that the text at position `at` of a row names.
    pub(crate) fn picture(&self, row: usize, at: usize) -> Result<Picture> {
        let path = self.picture_path(row, at);
        let fault = |cause: String| {
            InputError::at_line(self.name(), self.line(row), picture_fault(&path, &cause))
        };
        Ok(read_picture(&path).map_err(fault)?.0)
    }

    /// Has the paths of pictures start from the file's own folder, if the first picture is there.
    pub(crate) fn find_pictures_beside(&mut self) {
        let beside = self.paths.first().and_then(|path| path.parent());
        if let Some((at, beside)) = self.examples.position_of(IMAGE).zip(beside)
            && beside.join(self.examples.at(0).text(at)).is_file()
        {
            self.images = beside.to_owned();
        }
    }

    /// The columns that number the rows, by name. A new row's text is its parent's, with a suffix.
    pub(crate) fn ids(&self) -> IndexMap<String, Vec<String>> {
        let names = self.table.names.iter().enumerate();
        let ids = names.filter(|(_, name)| is_id(name) || folded(name).ends_with("index"));
        let stem = |id: String| id.rsplit_once('~').map(|it| it.0.to_owned()).unwrap_or(id);
        ids.map(|(column, name)| {
            (name.clone(), self.column_at(column).into_iter().map(stem).collect())
        })
        .collect()
    }
}

pub(super) fn picture_fault(path: &Path, cause: &str) -> String {
    format!("the image {} {cause}", path.display())
}
