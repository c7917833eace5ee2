//! A data file's examples, with enough of the file kept to write more like them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::format::is_standard_stream;
use super::input::{input_name, read_decoded};
use super::layout::Layout;
use super::limits::{self, TEXT_BYTES};
use super::log::Log;
use super::picture_column::is_numbers;
use super::table::{Kind, Record, Table};
use super::{Format, columns, csv, detect, header, json, lines};
use crate::example::{CODES, SOURCE, TARGET};
use crate::{Error, Examples, InputError, Result};

/// How to read a data file. The default finds everything out from the file.
#[derive(Debug, Default, Clone)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A parallel file, with the target of each line.
    pub targets: Option<PathBuf>,
    /// The format, whatever the extension and the content suggest.
    pub format: Option<Format>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Each field with its columns, as header names, JSON keys or numbers from 1.
    ///
    /// Unless other fields are listed, a `source` or `target` that is left out is found
    /// automatically, and so is a column of pictures (the field `image`) or of their `codes`. A
    /// `target` or an `image` with no columns says that there is none.
    pub fields: Vec<(String, Vec<String>)>,
    /// Leave bad rows out, with a notice, rather than fail.
    pub skip_bad: bool,
    /// The folder that the paths of pictures start from. By default it is the file's own.
    pub images: Option<PathBuf>,
}

/// The examples of a data file.
#[derive(Debug)]
pub struct Dataset {
    name: String,
    pub(super) examples: Examples,
    notices: Vec<String>,
    /// The lines of the bad rows that were left out.
    pub(super) skipped_lines: Vec<usize>,
    /// The file, and the file of targets if there is one.
    pub(super) paths: Vec<PathBuf>,
    /// It has one record for each example.
    pub(super) table: Table,
    /// The column of each of an example's texts.
    pub(super) columns: Vec<usize>,
    pub(super) skip_bad: bool,
    /// Where the paths of pictures start from.
    pub(super) images: PathBuf,
}

impl Dataset {
    /// Reads a file, or standard input for `-`. It fails unless there is at least one example.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let name = input_name(path);
        let mut log = Log::new(&name, options.skip_bad);
        let mut table = match &options.targets {
            Some(targets) => read_parallel(path, targets, options, &mut log)?,
            None => read_table(path, options, &mut log)?,
        };
        if table.grid.records.is_empty() {
            return Err(no_examples(&table, log));
        }
        let chosen = columns::choose(&table, options, &mut log)?;
        let examples = extract(&mut table, &chosen, &mut log)?;
        if examples.is_empty() {
            return Err(no_examples(&table, log));
        }
        Ok(Self {
            name,
            examples,
            skipped_lines: log.skipped_lines().to_vec(),
            notices: log.into_notices(),
            paths: [path.to_owned()].into_iter().chain(options.targets.clone()).collect(),
            table,
            columns: chosen.into_iter().map(|(_, column)| column).collect(),
            skip_bad: options.skip_bad,
            images: options.images.as_deref().or(path.parent()).unwrap_or(Path::new("")).to_owned(),
        })
    }

    /// The examples, in the order of the file. Their texts have no spaces around them.
    pub fn examples(&self) -> &Examples {
        &self.examples
    }

    /// The line, from 1, on which example `index` starts; 0 if there is no such example.
    pub fn line(&self, index: usize) -> usize {
        self.table.grid.records.get(index).map_or(0, |record| record.line)
    }

    /// The [`Self::line`] of each example.
    pub fn lines(&self) -> Vec<usize> {
        self.table.grid.records.iter().map(|record| record.line).collect()
    }

    /// The name of each of the file's columns, which is empty if it has none.
    pub fn column_names(&self) -> Vec<&str> {
        let name = |column| self.table.names.get(column).map_or("", String::as_str);
        (0..self.table.width).map(name).collect()
    }

    /// Each example's value in the column with this name, or this number from 1.
    pub fn column(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.column_at(columns::find(&self.table, &self.name, name)?))
    }

    /// The same by position, from 0. A row that has no such cell gives an empty text.
    pub fn column_at(&self, position: usize) -> Vec<String> {
        let records = self.table.grid.records.iter();
        records.map(|record| self.table.value(record, position).into_owned()).collect()
    }

    /// What the user should know about how the file was read, such as the rows that were skipped.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The file, as messages name it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this only stands for a file's layout, and has none of its rows.
    pub(super) fn is_stand_in(&self) -> bool {
        self.paths.is_empty()
    }

    /// A dataset with one row of placeholders, for writing rows when there is no file to follow.
    pub(crate) fn stand_in(name: &str, layout: &Layout, fields: &[String]) -> Result<Self> {
        let mut log = Log::new(name, false);
        let (format, text) = layout.placeholders(fields);
        let options = ReadOptions {
            format: Some(format),
            header: Some(format == Format::Csv),
            ..ReadOptions::default()
        };
        let mut table = parse_table(text, format, &options, &mut log)?;
        let chosen: Vec<(String, usize)> = fields.iter().cloned().zip(0..).collect();
        let examples = extract(&mut table, &chosen, &mut log)?;
        table.grid.records.iter_mut().for_each(|record| record.line = 0);
        let (name, columns) = (name.to_owned(), (0..fields.len()).collect());
        Ok(Self {
            name,
            examples,
            notices: Vec::new(),
            skipped_lines: Vec::new(),
            paths: Vec::new(),
            table,
            columns,
            skip_bad: false,
            images: PathBuf::new(),
        })
    }

    /// Fails at the first of these rows, which are in order, or leaves them out if bad rows are skipped.
    pub(super) fn reject_rows(&mut self, faults: Vec<(usize, InputError)>) -> Result<()> {
        let (mut log, mut keeps) =
            (Log::new(&self.name, self.skip_bad), vec![true; self.examples.len()]);
        for (row, fault) in faults {
            log.reject(fault)?;
            keeps[row] = false;
        }
        if !keeps.contains(&true) {
            return Err(no_examples(&self.table, log));
        }
        let mut examples = Examples::new(self.examples.fields());
        let kept = self.examples.iter().zip(&keeps).filter(|&(_, &keeps)| keeps);
        kept.for_each(|(example, _)| examples.push_example(example));
        self.examples = examples;
        let mut keeps = keeps.into_iter();
        self.table.grid.records.retain(|_| keeps.next().unwrap_or(true));
        self.skipped_lines.extend(log.skipped_lines());
        self.skipped_lines.sort_unstable();
        self.notices.extend(log.into_notices());
        Ok(())
    }

    pub(super) fn is_parallel(&self) -> bool {
        self.paths.len() > 1
    }
}

fn read_noting(path: &Path, log: &mut Log) -> Result<String> {
    let decoded = read_decoded(path)?;
    log.add(decoded.notice);
    if decoded.text.trim_start().is_empty() {
        return Err(InputError::in_file(input_name(path), "the file is empty").into());
    }
    Ok(decoded.text)
}

fn read_table(path: &Path, options: &ReadOptions, log: &mut Log) -> Result<Table> {
    let text = read_noting(path, log)?;
    let named = Format::of_path(path);
    if !options.format.or(named).map_or_else(|| detect::is_json(&text), Format::is_json) {
        lines::refuse_long(&text, log.file())?;
    }
    let detected = || detect::format(&text, named, options, log);
    let format = options.format.unwrap_or_else(detected);
    parse_table(text, format, options, log)
}

fn parse_table(
    text: String,
    format: Format,
    options: &ReadOptions,
    log: &mut Log,
) -> Result<Table> {
    let (mut delimiter, mut names) = (b',', Vec::new());
    let (text, format) = match format.is_json().then(|| json::picture_records(&text)).flatten() {
        Some(list) => (list, Format::Json),
        None => (text, format),
    };
    let grid = match format {
        Format::Tsv => lines::tabbed(&text),
        Format::Bitext => lines::separated(&text, lines::BARS),
        Format::Scan => lines::labelled(&text, log)?,
        Format::Plain => lines::plain(&text),
        Format::Csv => {
            delimiter = detect::delimiter(&text, options);
            csv::parse(&text, delimiter, usize::MAX, log)?
        }
        Format::Json | Format::JsonLines => {
            let grid;
            (grid, names) = json::parse(&text, format, log)?;
            grid
        }
    };
    let mut table = Table { delimiter, names, ..Table::new(text, format, grid) };
    if format.is_json() {
        table.width = table.grid.cells.iter().map(|cell| cell.column + 1).max().unwrap_or(0);
    } else {
        header::settle(&mut table, options, log)?;
    }
    Ok(table)
}

fn read_parallel(
    path: &Path,
    targets: &Path,
    options: &ReadOptions,
    log: &mut Log,
) -> Result<Table> {
    if options.format.is_some_and(|format| format != Format::Plain) {
        return Err(Error::Usage("with --targets, both files are plain: drop --format".into()));
    }
    if is_standard_stream(path) && is_standard_stream(targets) {
        return Err(Error::Usage("only one of the two files can be standard input".into()));
    }
    let (sources, target_text) = (read_noting(path, log)?, read_noting(targets, log)?);
    lines::refuse_long(&sources, log.file())?;
    lines::refuse_long(&target_text, &input_name(targets))?;
    let grid = lines::parallel(&sources, &target_text, &input_name(targets), log)?;
    let mut table = Table::new(sources + &target_text, Format::Plain, grid);
    header::settle(&mut table, options, log)?;
    Ok(table)
}

/// Collects the examples, and drops the records that hold none.
fn extract(table: &mut Table, chosen: &[(String, usize)], log: &mut Log) -> Result<Examples> {
    let mut examples = Examples::new(chosen.iter().map(|(field, _)| field));
    let records = std::mem::take(&mut table.grid.records);
    let mut kept = Vec::with_capacity(records.len());
    let mut texts = Vec::new();
    for record in records {
        texts.clear();
        let fault = chosen.iter().find_map(|(field, column)| {
            let fault = text(table, &record, field, *column).map(|text| texts.push(text)).err()?;
            Some((field, fault))
        });
        if let Some((field, cause)) = fault {
            let is_untargeted = field == TARGET && kept.is_empty() && !cause.contains("limit");
            let help = is_untargeted.then(|| "--no-target reads the sources alone".to_owned());
            log.reject(InputError::at_line(log.file(), record.line, cause).with_help(help))?;
        } else {
            texts.iter().for_each(|text| examples.push_text(text));
            kept.push(record);
        }
    }
    table.grid.records = kept;
    Ok(examples)
}

/// The text of a field, or why the record has none.
fn text<'a>(
    table: &'a Table,
    record: &Record,
    field: &str,
    column: usize,
) -> Result<Cow<'a, str>, String> {
    let fault = |state: &str| format!("the {field} ({}) is {state}", table.label(column));
    let cell = table.grid.cell(record, column).ok_or_else(|| fault("missing"))?;
    let namesakes = table.grid.cells(record).iter().filter(|other| other.column == column);
    match cell.kind {
        Kind::JsonNull => return Err(fault("null, not a string")),
        Kind::JsonNested if field == CODES && is_numbers(&table.text[cell.span.clone()]) => {}
        Kind::JsonNested if field == CODES => return Err(fault("not a list of whole numbers")),
        Kind::JsonNested => return Err(fault("a list or an object, not a string")),
        Kind::JsonScalar if field == SOURCE => {
            return Err(fault("a number or a truth value, not a string"));
        }
        _ if table.format.is_json() && namesakes.count() > 1 => return Err(fault("given twice")),
        _ => {}
    }
    match cell.value(&table.text) {
        None => Err(fault("not valid Unicode: it has half of a surrogate pair")),
        Some(text) if text.trim_start().is_empty() => Err(fault("empty")),
        Some(text) if text.len() > TEXT_BYTES => Err(fault(&limits::over(TEXT_BYTES as u64))),
        Some(text) => Ok(text),
    }
}

fn no_examples(table: &Table, log: Log) -> Error {
    let cause = match (log.skipped(), &table.header) {
        (0, Some(_)) => "the file has a header, but no examples",
        (0, None) => "the file has no examples",
        _ => "every row is bad, so no examples are left",
    };
    let help = (log.skipped() > 0).then(|| "run without --skip-bad to see why".to_owned());
    InputError::in_file(log.file(), cause).with_help(help).into()
}
