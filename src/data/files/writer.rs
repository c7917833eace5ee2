//! Writing new examples as rows like those of a dataset.

use std::path::{Path, PathBuf};

use super::convert::Conversion;
use super::escape::{self, Obstacle};
use super::format::{is_standard_stream, refuse_foreign_extension};
use super::links::{self, Fate};
use super::splice::{Edit, splice};
use super::table::{Kind, Record};
use super::{Dataset, Format, OutputFile, refuse_overwrite};
use crate::data::Example;
use crate::{Error, InputError, Result};

/// Where to write. The default is standard output, in the input's format.
#[derive(Debug, Default, Clone)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The file, whose extension may name another format. `None` and `-` are standard output.
    pub path: Option<PathBuf>,
    /// A parallel file for the targets. The sources then go to `path`, one on each line.
    pub targets_path: Option<PathBuf>,
}

/// Writes examples with the layout and the other columns of their parents.
///
/// No file appears or changes until [`Self::finish`].
pub struct Writer<'a> {
    data: &'a Dataset,
    format: Format,
    /// `None` when the parent's own bytes can be used.
    conversion: Option<Conversion>,
    /// One for each column of the dataset.
    roles: Vec<Role>,
    /// Each column of links, and its value for the row in hand if that is not the parent's.
    links: Vec<Links>,
    output: OutputFile,
    targets: Option<OutputFile>,
    row: String,
    has_rows: bool,
    notices: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Carried,
    /// Carried, and the same in every row.
    Constant,
    Dropped,
    /// The example's text at this position.
    Text(usize),
    /// This one of the writer's `links`.
    Links(usize),
}

struct Links {
    column: usize,
    rewritten: Option<String>,
}

impl<'a> Writer<'a> {
    /// Opens the output.
    ///
    /// # Errors
    ///
    /// If it cannot be opened, or is one of the dataset's own files.
    pub fn create(data: &'a Dataset, options: &WriteOptions) -> Result<Self> {
        check_outputs(data, options)?;
        let (path, targets_path) = (options.path.as_deref(), options.targets_path.as_deref());
        let mut writer = Self {
            data,
            format: output_format(data, options),
            conversion: None,
            roles: Vec::new(),
            links: Vec::new(),
            output: OutputFile::create(path)?,
            targets: targets_path.map(|path| OutputFile::create(Some(path))).transpose()?,
            row: String::new(),
            has_rows: false,
            notices: Vec::new(),
        };
        writer.roles = (0..data.table.width).map(|column| writer.role(column)).collect();
        let (from, to) = (data.table.format, writer.format);
        if data.is_parallel() || !(from == to || (from.is_json() && to.is_json())) {
            let kept = (0..data.table.width).filter(|&at| writer.roles[at] != Role::Dropped);
            writer.conversion = Some(Conversion::new(data, to, kept.collect()));
        }
        Ok(writer)
    }

    /// What the user should know about the output, such as a column that is dropped.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Writes a row like example `parent` of the dataset, with these texts in place of its own.
    pub fn write(&mut self, parent: usize, example: Example<'_>) -> Result<()> {
        let (original, record) = self.model(parent, example)?;
        for Links { column, rewritten } in &mut self.links {
            *rewritten = links::rewrite(&self.data.table.value(record, *column), original, example);
        }
        let is_parents = |at| !self.data.is_stand_in() && example.text(at) == original.text(at);
        self.write_over(record, example, is_parents, true)
    }

    /// Writes a row that has no links, since it is no image of another. Its other columns are those
    /// of example `parent`. With no parent they are empty, unless all rows agree on them.
    pub fn write_new(&mut self, parent: Option<usize>, example: Example<'_>) -> Result<()> {
        let (_, record) = self.model(parent.unwrap_or(0), example)?;
        self.links.iter_mut().for_each(|links| links.rewritten = Some(String::new()));
        self.write_over(record, example, |_| false, parent.is_some())
    }

    /// The example and record that a new row is to be like.
    fn model(&self, parent: usize, like: Example<'_>) -> Result<(Example<'a>, &'a Record)> {
        let parent = if self.data.is_stand_in() { 0 } else { parent };
        let original = self.data.examples().get(parent);
        let Some(original) = original.filter(|it| it.texts().len() == like.texts().len()) else {
            let name = self.data.name();
            return Err(Error::Usage(format!("{name} has no example {parent} with as many texts")));
        };
        Ok((original, &self.data.table.grid.records[parent]))
    }

    fn write_over(
        &mut self,
        record: &Record,
        example: Example<'_>,
        keeps_text: impl Fn(usize) -> bool,
        carries: bool,
    ) -> Result<()> {
        if !self.has_rows {
            self.write_header()?;
        }
        let table = &self.data.table;
        let edit = |column: usize| match self.roles.get(column) {
            Some(&Role::Text(at)) if !keeps_text(at) => Edit::Replace(example.text(at)),
            Some(&Role::Links(at)) => {
                self.links[at].rewritten.as_deref().map_or(Edit::Keep, Edit::Replace)
            }
            Some(Role::Carried) if !carries && table.format.is_json() => Edit::Drop,
            Some(Role::Carried) if !carries => Edit::Replace(""),
            Some(Role::Dropped) => Edit::Drop,
            _ => Edit::Keep,
        };
        self.row.clear();
        if self.format == Format::Json {
            self.row.push_str(if self.has_rows { ",\n  " } else { "[\n  " });
        }
        match &self.conversion {
            Some(conversion) => conversion.row(table, record, edit, &mut self.row),
            None => splice(table, record, edit, &mut self.row),
        }
        .map_err(|obstacle| self.cannot_hold(record.line, &obstacle))?;
        if self.format == Format::JsonLines && self.row.contains('\n') {
            self.row = escape::on_one_line(&self.row);
        }
        self.has_rows = true;
        self.send_row()
    }

    /// Completes the output and puts it in place.
    pub fn finish(self) -> Result<()> {
        OutputFile::commit_all(self.into_files()?)
    }

    /// The complete output, for committing together with other files.
    pub(crate) fn into_files(mut self) -> Result<Vec<OutputFile>> {
        if !self.has_rows {
            self.write_header()?;
        }
        if self.format == Format::Json {
            self.output.write_text(if self.has_rows { "\n]\n" } else { "[]\n" })?;
        }
        Ok(std::iter::once(self.output).chain(self.targets).collect())
    }

    fn role(&mut self, column: usize) -> Role {
        if let Some(position) = self.data.columns.iter().position(|&chosen| chosen == column) {
            return Role::Text(position);
        }
        let fate = match self.targets {
            Some(_) => Some(Fate::Dropped("parallel files hold only sources and targets".into())),
            None if self.may_describe_picture(column) => {
                Some(Fate::Dropped("it may describe the old picture or question".into()))
            }
            None => links::fate(self.data, column),
        };
        match fate {
            None if self.data.table.is_constant(column) => Role::Constant,
            None => Role::Carried,
            Some(Fate::Rewritten) => {
                self.links.push(Links { column, rewritten: None });
                Role::Links(self.links.len() - 1)
            }
            Some(Fate::Dropped(reason)) => {
                let (name, label) = (self.data.name(), self.data.table.label(column));
                self.notices.push(format!("{name}: {label} is dropped: {reason}"));
                Role::Dropped
            }
        }
    }

    /// Programs and scene graphs come as lists of objects, and would still name the old colours.
    fn may_describe_picture(&self, column: usize) -> bool {
        let Dataset { table, .. } = self.data;
        let mut cells = table.grid.records.iter().filter_map(|it| table.grid.cell(it, column));
        self.data.examples().codes_position().is_some()
            && cells
                .any(|it| it.kind == Kind::JsonNested && table.text[it.span.clone()].contains('{'))
    }

    /// It waits for the first row, so that a job that fails prints nothing.
    fn write_header(&mut self) -> Result<()> {
        self.row.clear();
        let table = &self.data.table;
        let edit = |column| match self.roles.get(column) {
            Some(Role::Dropped) => Edit::Drop,
            _ => Edit::Keep,
        };
        let keeps_parallel = self.data.is_parallel() && self.targets.is_some();
        match (&self.conversion, &table.header) {
            (Some(conversion), Some(header)) if keeps_parallel => {
                conversion.row(table, header, edit, &mut self.row)
            }
            (Some(conversion), _) => {
                conversion.header(&mut self.row);
                Ok(())
            }
            (None, Some(header)) => splice(table, header, edit, &mut self.row),
            (None, None) => Ok(()),
        }
        .map_err(|obstacle| self.cannot_hold(1, &obstacle))?;
        if self.row.is_empty() { Ok(()) } else { self.send_row() }
    }

    fn send_row(&mut self) -> Result<()> {
        // In an array, what ends a row depends on whether another follows.
        if self.format != Format::Json {
            self.row.push('\n');
        }
        let Some(targets) = &mut self.targets else { return self.output.write_text(&self.row) };
        let (source, target) = self.row.split_at(self.row.find('\n').map_or(0, |end| end + 1));
        self.output.write_text(source)?;
        targets.write_text(target)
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

fn check_outputs(data: &Dataset, options: &WriteOptions) -> Result<()> {
    if let Some(targets) = &options.targets_path {
        if data.columns.len() != 2 {
            let message = "--targets-out needs examples with one source and one target";
            return Err(Error::Usage(message.into()));
        }
        if is_standard_stream(targets) && options.path.as_deref().is_none_or(is_standard_stream) {
            return Err(Error::Usage("only one of the two files can be standard output".into()));
        }
    }
    let inputs: Vec<&Path> = data.paths.iter().map(PathBuf::as_path).collect();
    let outputs = options.path.iter().chain(&options.targets_path).map(PathBuf::as_path);
    outputs.clone().try_for_each(refuse_foreign_extension)?;
    refuse_overwrite(&inputs, &outputs.collect::<Vec<_>>())
}

fn output_format(data: &Dataset, options: &WriteOptions) -> Format {
    let named = options.path.as_deref().and_then(Format::of_path);
    match named {
        _ if options.targets_path.is_some() => Format::Plain,
        // Many tools keep JSON Lines in `.json` files, and could not read an array.
        Some(Format::Json)
            if data.table.format.is_json()
                && named == data.paths.first().and_then(|path| Format::of_path(path)) =>
        {
            data.table.format
        }
        Some(format) => format,
        None if data.is_parallel() => Format::Tsv,
        None => data.table.format,
    }
}

impl crate::data::Examples {
    /// Writes them, whole or not at all, in the format that the extension names, or else as TSV.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let layout = Dataset::stand_in("the examples", &super::Layout::default(), self.fields())?;
        let options = WriteOptions { path: Some(path.as_ref().to_owned()), targets_path: None };
        let mut writer = Writer::create(&layout, &options)?;
        self.iter().try_for_each(|example| writer.write_new(None, example))?;
        writer.finish()
    }
}
