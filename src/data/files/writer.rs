//! Writing new examples as rows like those of a dataset.

use std::path::Path;

use super::convert::Conversion;
use super::document::Document;
use super::escape::{self, Obstacle};
use super::frame::FrameRows;
use super::grid::Record;
use super::output::OutputFolder;
use super::splice::{Fill, splice};
use super::write_options::{check_outputs, keeps_layout, named_format, output_format};
use super::{Album, Dataset, Format, OutputFile, PictureFolder, WriteOptions};
use crate::data::Example;
use crate::data::kinds::{Ids, RowMentions, Schema};
use crate::data::{Cell, Edit, Examples};
use crate::wording::counted;
use crate::{Error, InputError, Result};

/// Writes examples in the layout of their parents.
///
/// No file appears or changes until [`Self::finish`].
pub struct Writer<'a> {
    data: &'a Dataset,
    format: Format,
    /// `None` when the parent's own bytes can be used.
    conversion: Option<Conversion>,
    /// One for each column of the dataset.
    roles: Vec<Role>,
    /// For examples that come without their other columns. It is made when the first one does.
    filler: Option<(Schema, Ids)>,
    pictures: Option<PictureFolder<'a>>,
    /// The rows so far, if the output is one object of JSON.
    frame: Option<FrameRows<'a>>,
    /// The layout and the last heading, if the output is no table.
    document: Option<(&'a Document, String)>,
    output: OutputFile,
    /// The files that are parallel to the output.
    others: Vec<OutputFile>,
    row: String,
    has_rows: bool,
    /// The cells that got a space, so as not to be formulas.
    padded: usize,
    notices: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// The example's text at this position.
    Text(usize),
    /// This one of its other columns.
    Cell(usize),
}

impl<'a> Writer<'a> {
    /// Opens the output.
    ///
    /// # Errors
    ///
    /// If it cannot be opened, or is one of the dataset's own files.
    pub fn create(data: &'a Dataset, options: &WriteOptions) -> Result<Self> {
        let options = &options.complete(data);
        check_outputs(data, options)?;
        let (path, targets_path) = (options.path.as_deref(), options.targets_path.as_deref());
        let mut writer = Self {
            data,
            format: output_format(data, options),
            conversion: None,
            roles: Vec::new(),
            filler: None,
            pictures: None,
            frame: None,
            document: None,
            output: OutputFile::create(path)?,
            others: options
                .parallel_paths()
                .map(|path| OutputFile::create(Some(path)))
                .collect::<Result<_>>()?,
            row: String::new(),
            has_rows: false,
            padded: 0,
            notices: Vec::new(),
        };
        writer.roles = vec![Role::Text(0); data.table.width];
        (0..).zip(&data.columns).for_each(|(at, &column)| writer.roles[column] = Role::Text(at));
        let mut kept = data.columns.clone();
        for (at, column) in data.examples().columns().iter().enumerate() {
            writer.roles[column.number - 1] = Role::Cell(at);
            match targets_path.filter(|_| options.labels_path.is_none()) {
                None => kept.push(column.number - 1),
                Some(_) => writer.notices.push(format!(
                    "{}: {} is dropped: parallel files hold only sources and targets",
                    data.name(),
                    data.table.label(column.number - 1)
                )),
            }
        }
        kept.sort_unstable();
        kept.dedup();
        if !keeps_layout(data, options) {
            writer.conversion = Some(Conversion::new(data, writer.format, kept));
        } else if named_format(data, options) != Some(Format::JsonLines) {
            writer.frame = data.table.frame.as_ref().map(FrameRows::new);
            let document = data.table.document.as_ref().filter(|_| writer.format != Format::Json);
            writer.document = document.map(|it| (it, String::new()));
        }
        Ok(writer)
    }

    /// What the user should know about the output, such as a column that is dropped.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// What the user should know about the rows that were written.
    pub(crate) fn summary(&self) -> Option<String> {
        (self.padded > 0).then(|| {
            format!(
                "{} got a space before a leading =, +, - or @, so that no spreadsheet runs it as a formula; JSON Lines (-o FILE.jsonl) needs none",
                counted(self.padded, "cell")
            )
        })
    }

    /// Has each new row's picture made from its codes, in a folder beside the output.
    pub(crate) fn paint_with(
        &mut self,
        album: &'a Album,
        output: Option<&Path>,
    ) -> Result<&PictureFolder<'a>> {
        Ok(self.pictures.insert(PictureFolder::beside(output, album)?))
    }

    /// Writes a row in the layout of example `parent` of the dataset.
    ///
    /// An example that an [`Augmenter`](crate::Augmenter) made of this dataset's has all its columns. For
    /// bare texts, those that may depend on the texts are emptied.
    pub fn write(&mut self, parent: usize, example: Example<'_>) -> Result<()> {
        self.write_new(Some(parent), example)
    }

    /// As [`Self::write`], for a row that may have no parent.
    pub fn write_new(&mut self, parent: Option<usize>, example: Example<'_>) -> Result<()> {
        let (data, parent) = (self.data, parent.filter(|_| !self.data.is_placeholder).unwrap_or(0));
        let original =
            data.examples().get(parent).filter(|it| it.texts().len() == example.texts().len());
        let original = original.ok_or_else(|| {
            Error::Usage(format!("{} has no example {parent} with as many texts", data.name()))
        })?;
        let record = &data.table.grid.records[parent];
        if original.columns().is_empty() || data.examples().has_columns_of(example) {
            return self.write_over(parent, record, example);
        }
        if original.texts().eq(example.texts()) {
            return self.write_over(parent, record, original);
        }
        let (schema, mut ids) = self.filler.take().unwrap_or_else(|| {
            let schema = Schema::find(data.examples(), &|_| RowMentions::default());
            let ids = Ids::after(data.examples(), &schema);
            (schema, ids)
        });
        let mut whole = data.examples().like();
        let filled = schema.follow(original, &Edit::whole(original, example.texts()), &mut whole);
        filled.map_err(|cause| {
            InputError::at_line(data.name(), record.line(), format!("the row has {cause}"))
        })?;
        self.write_over(parent, record, ids.renew(whole.at(0)))?;
        self.filler = Some((schema, ids));
        Ok(())
    }

    fn write_over(&mut self, parent: usize, record: &Record, example: Example<'_>) -> Result<()> {
        if !self.has_rows {
            self.write_header()?;
        }
        let (table, original) = (&self.data.table, self.data.examples().at(parent));
        let codes = self.data.examples().codes_position();
        let picture = self
            .pictures
            .as_mut()
            .zip(codes)
            .map(|(folder, at)| folder.place(parent, original.text(at), example.text(at)));
        let edit = |column: usize| match self.roles.get(column) {
            Some(&Role::Text(at)) => match picture.as_deref().filter(|_| Some(at) == codes) {
                None if !self.data.is_placeholder && example.text(at) == original.text(at) => {
                    Fill::Keep
                }
                path => Fill::Replace(path.unwrap_or(example.text(at))),
            },
            Some(&Role::Cell(at)) => {
                match example.cell(at).or(original.cell(at).map(Cell::emptied)) {
                    Some(cell) if Some(cell) == original.cell(at) => Fill::Keep,
                    Some(Cell { text, is_json: true }) => Fill::Json(text),
                    Some(Cell { text, .. }) => Fill::Replace(text),
                    None => Fill::Keep,
                }
            }
            None => Fill::Keep,
        };
        self.row.clear();
        if self.format == Format::Json {
            self.row.push_str(if self.has_rows { ",\n  " } else { "[\n  " });
        }
        let padded = match &self.conversion {
            Some(conversion) => conversion.row(table, record, edit, &mut self.row),
            None => splice(table, record, edit, &mut self.row),
        };
        let padded = padded.map_err(|obstacle| self.cannot_hold(record.line(), &obstacle))?;
        let has_offsets =
            || Schema::find(self.data.examples(), &|_| RowMentions::default()).points_into(0);
        if padded > 0 && self.padded == 0 && table.format.is_json() && has_offsets() {
            let what = "offsets, and a text that needs a space so as not to be a formula";
            return Err(self
                .cannot_hold(record.line(), &Obstacle { column: self.data.columns[0], what })
                .into());
        }
        self.padded += padded;
        if self.format == Format::JsonLines && self.row.contains('\n') {
            self.row = escape::on_one_line(&self.row);
        }
        self.has_rows = true;
        if let Some((document, heading)) = &mut self.document {
            let mut sentence = String::new();
            document.write(record, &self.row, heading, &mut sentence).map_err(|what| {
                let cause = format!(
                    "a row made from this line has {what}, which {} cannot hold",
                    document.format.description()
                );
                InputError::at_line(self.data.name(), record.line(), cause)
            })?;
            return self.output.write_text(&sentence);
        }
        let Some(frame) = &mut self.frame else { return self.send_row() };
        frame.push(&self.row, (self.row == table.text[record.span()]).then_some(record));
        Ok(())
    }

    /// Completes the output and puts it in place.
    pub fn finish(self) -> Result<()> {
        OutputFile::commit_all(self.into_files()?)
    }

    /// Makes the pictures of the rows so far. They appear when the folder is committed with the files.
    pub(crate) fn paint(&self, progress: impl Fn(usize)) -> Result<Option<OutputFolder>> {
        self.pictures.as_ref().map(|folder| folder.paint(progress)).transpose()
    }

    pub(crate) fn pictures(&self) -> Option<&PictureFolder<'a>> {
        self.pictures.as_ref()
    }

    /// The complete output, for committing together with other files.
    pub(crate) fn into_files(mut self) -> Result<Vec<OutputFile>> {
        if !self.has_rows {
            self.write_header()?;
        }
        if let Some(frame) = &self.frame {
            self.output.write_text(&frame.to_json())?;
        } else if self.format == Format::Json {
            self.output.write_text(if self.has_rows { "\n]\n" } else { "[]\n" })?;
        }
        Ok(std::iter::once(self.output).chain(self.others).collect())
    }

    /// It waits for the first row, so that a job that fails prints nothing.
    fn write_header(&mut self) -> Result<()> {
        if let Some((document, _)) = &self.document {
            return self.output.write_text(&document.sentences.preamble());
        }
        self.row.clear();
        let table = &self.data.table;
        let edit = |_| Fill::Keep;
        let keeps_parallel = self.data.is_parallel() && !self.others.is_empty();
        match (&self.conversion, &table.header) {
            (Some(conversion), Some(header)) if keeps_parallel => {
                conversion.row(table, header, edit, &mut self.row)
            }
            (Some(conversion), _) => {
                conversion.header(&mut self.row);
                Ok(0)
            }
            (None, Some(header)) => splice(table, header, edit, &mut self.row),
            (None, None) => Ok(0),
        }
        .map_err(|obstacle| self.cannot_hold(1, &obstacle))?;
        if self.row.is_empty() { Ok(()) } else { self.send_row() }
    }

    fn send_row(&mut self) -> Result<()> {
        // In an array, what ends a row depends on whether another follows.
        if self.format != Format::Json {
            self.row.push('\n');
        }
        if self.others.is_empty() {
            return self.output.write_text(&self.row);
        }
        let files = std::iter::once(&mut self.output).chain(&mut self.others);
        files.zip(self.row.split_inclusive('\n')).try_for_each(|(file, line)| file.write_text(line))
    }

    fn cannot_hold(&self, line: usize, obstacle: &Obstacle) -> InputError {
        let cause = format!(
            "a row made from this line has {} in {}, which {} cannot hold",
            obstacle.what,
            self.data.table.label(obstacle.column),
            self.format.description()
        );
        let help = "write JSON Lines, with an -o that ends in .jsonl".to_owned();
        InputError::at_line(self.data.name(), line, cause).with_help(help)
    }
}

impl std::fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Writer").field("output", &self.output.name()).finish_non_exhaustive()
    }
}

impl Examples {
    /// Writes them with all their columns, whole or not at all, in the format that the extension names, or else as TSV.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let layout = Dataset::stand_in("the examples", &super::Layout::default(), self)?;
        let options =
            WriteOptions { path: Some(path.as_ref().to_owned()), ..WriteOptions::default() };
        let mut writer = Writer::create(&layout, &options)?;
        let rows = if layout.is_placeholder { self } else { layout.examples() };
        rows.iter().try_for_each(|row| writer.write(row.index(), row))?;
        writer.finish()
    }
}
