//! The steps from a path to a table, and from its records to examples.

use std::borrow::Cow;
use std::path::Path;

use super::derived::Derivation;
use super::document::Document;
use super::frame::Frame;
use super::grid::{self, Kind, Record, try_retain};
use super::input::{input_name, read_text};
use super::limits::{self, TEXT_BYTES};
use super::log::Log;
use super::memory::Size;
use super::picture_column::is_numbers;
use super::table::{SAMPLE, Table};
use super::{
    Format, Keys, ReadOptions, conll, detect, header, json, lines, non_finite, objects, quoting,
};
use crate::data::{CODES, Cell, Column, Columns, Examples, SOURCE, TARGET, kinds};
use crate::{Error, InputError, Result};

pub(super) fn read_filled(path: &Path, options: &ReadOptions) -> Result<String> {
    let text = read_text(path, options.encoding)?;
    if text.trim_start().is_empty() {
        return Err(InputError::in_file(input_name(path), "the file is empty").into());
    }
    Ok(text)
}

pub(super) fn read_table(path: &Path, options: &ReadOptions, log: &mut Log) -> Result<Table> {
    let (text, format) = read_with_format(path, options, log)?;
    if options.fields.is_empty()
        && let Some(delimiter) = conll::other_delimiter(&text)
    {
        let cause = format!("each row has one token and its tag, with `{delimiter}` between them");
        let help = "save it as CoNLL: with tabs, and a blank line after each sentence".to_owned();
        return Err(InputError::in_file(log.file(), cause).with_help(help).into());
    }
    let mut table = parse_table(text, format, options, None, log)?;
    if format.is_json() {
        table.grid.drop_blank_records(&table.text);
    }
    Ok(table)
}

pub(super) fn read_with_format(
    path: &Path,
    options: &ReadOptions,
    log: &mut Log,
) -> Result<(String, Format)> {
    let (mut text, named) = (read_filled(path, options)?, Format::of_path(path));
    let is_json = |text: &str| {
        options.format.or(named).map_or_else(|| detect::is_json(text), Format::is_json)
    };
    if let Some(json) = non_finite::as_json(&text).filter(|json| is_json(json)) {
        text = json;
    }
    limits::refuse_large(log.file(), "its text in UTF-8", text.len() as u64)?;
    if !is_json(&text) {
        lines::refuse_long(&text, log.file())?;
    }
    let format = options.format.unwrap_or_else(|| detect::format(&text, named, options, log));
    Ok((text, format))
}

/// `whole` names the objects of JSON that are one column each, if that is known.
pub(super) fn parse_table(
    text: String,
    format: Format,
    options: &ReadOptions,
    whole: Option<&[String]>,
    log: &mut Log,
) -> Result<Table> {
    let mut table = parse_rows(text, format, options, whole, log)?;
    if !table.format.is_json() {
        header::take_header(&mut table, options, log)?;
    }
    Ok(table)
}

/// As [`parse_table`], but a title and a header are records like any other.
pub(super) fn parse_rows(
    text: String,
    format: Format,
    options: &ReadOptions,
    whole: Option<&[String]>,
    log: &mut Log,
) -> Result<Table> {
    let (mut delimiter, mut names, mut groups, mut objects) =
        (None, Vec::new(), Vec::new(), whole.unwrap_or_default().to_vec());
    if let Some((document, records)) = Document::read(&text, format, log)? {
        let mut table = parse_rows(records, Format::JsonLines, options, Some(&[]), log)?;
        table.grid.records.iter_mut().for_each(|record| record.set_line(document.line_of(record)));
        return Ok(Table { document: Some(document), ..table });
    }
    let (text, format) = match format.is_json().then(|| json::picture_records(&text)).flatten() {
        Some(list) => (list, Format::Json),
        None => (text, format),
    };
    let may_be_frame = format == Format::JsonLines && whole.is_none();
    let (frame, text) = match may_be_frame.then(|| Frame::read(&text, log.file())).transpose()? {
        Some(Some((frame, records))) => (Some(frame), records),
        _ => (None, text),
    };
    limits::refuse_large(log.file(), "the text of its rows", text.len() as u64)?;
    let grid = match format {
        Format::Tsv => quoting::tabbed(&text),
        Format::Bitext => lines::separated(&text, lines::BARS),
        Format::Scan => lines::labelled(&text, log)?,
        Format::Plain | Format::Conll | Format::Rasa => lines::plain(&text),
        Format::Csv => {
            quoting::delimited(&text, *delimiter.insert(detect::delimiter(&text, options)), log)?
        }
        Format::Json | Format::JsonLines => {
            let before = log.clone();
            let mut grid;
            (grid, names, groups) = json::parse(&text, format, &objects, log)?;
            if whole.is_none() {
                objects = objects::whole(&text, &grid, &names, options);
                if !objects.is_empty() {
                    *log = before;
                    drop(grid);
                    (grid, names, groups) = json::parse(&text, format, &objects, log)?;
                }
            }
            grid
        }
    };
    grid.check(text.len(), log.file())?;
    let mut table =
        Table { names, whole: objects, groups, frame, ..Table::new(text, format, grid) };
    table.delimiter = delimiter.unwrap_or(table.delimiter);
    if let Some(frame) = &table.frame {
        table.grid.records.iter_mut().for_each(|record| record.set_line(frame.line_of(record)));
    }
    if format.is_json() {
        table.width = table.grid.cells.iter().map(|cell| cell.column() + 1).max().unwrap_or(0);
    }
    Ok(table)
}

/// Fails if a job on the texts that are `chosen` would run out of memory.
pub(super) fn check_memory(table: &Table, chosen: &[(String, usize)], file: &str) -> Result<()> {
    let grid = &table.grid;
    let of_column = |&(_, column): &(String, usize)| {
        let cells = grid.records.iter().filter_map(|record| grid.cell(record, column));
        cells.map(|cell| cell.span().len() as u64).sum::<u64>()
    };
    Size { text_bytes: chosen.iter().map(of_column).sum(), ..grid.size(table.text.len()) }
        .check(file)
}

/// Collects the examples, and drops the records that hold none.
pub(super) fn extract(
    table: &mut Table,
    chosen: &[(String, usize)],
    log: &mut Log,
) -> Result<Examples> {
    let (mut examples, others) = empty_examples(table, chosen, table.derived.map(|it| it.0));
    let is_other = |cell: &&grid::Cell| others.get(cell.column()).is_some_and(Option::is_some);
    let cells = table.grid.cells.iter().filter(is_other).count();
    examples.share(&table.text, table.grid.records.len(), cells);
    let mut records = std::mem::take(&mut table.grid.records);
    let mut texts = Vec::new();
    try_retain(&mut records, |record| {
        texts.clear();
        let fault = chosen.iter().find_map(|(field, column)| {
            let fault = text(table, record, field, *column).map(|text| texts.push(text)).err()?;
            Some((field, fault))
        });
        if let Some((field, cause)) = fault {
            let is_untargeted = field == TARGET && examples.is_empty();
            let help = is_untargeted.then(|| "--no-target reads the sources alone".to_owned());
            log.reject(InputError::at_line(log.file(), record.line(), cause).with_help(help))?;
            return Ok(false);
        }
        texts.iter().for_each(|text| examples.push_text(text));
        push_cells(table, record, &others, &mut examples);
        Ok(true)
    })?;
    table.grid.records = records;
    Ok(examples)
}

/// A table for these texts and all other columns, and which of its columns each of the file's is.
fn empty_examples(
    table: &Table,
    chosen: &[(String, usize)],
    derived: Option<usize>,
) -> (Examples, Vec<Option<usize>>) {
    let mut list = Vec::new();
    let mut add = |at: usize| {
        let name = table.names.get(at).cloned().unwrap_or_else(|| (at + 1).to_string());
        list.push(Column { name, number: at + 1 });
        list.len() - 1
    };
    let is_other = |at| derived == Some(at) || chosen.iter().all(|it| it.1 != at);
    let others = (0..table.width).map(|at| is_other(at).then(|| add(at))).collect();
    let mut examples = Examples::new(chosen.iter().map(|(field, _)| field));
    let is_typed = table.format.is_json() && !list.is_empty();
    examples.set_columns(Columns { list, scope: None, is_typed, keys: Keys::of(table, chosen) });
    (examples, others)
}

fn push_cells(table: &Table, record: &Record, others: &[Option<usize>], examples: &mut Examples) {
    for cell in table.grid.cells(record) {
        let Some(&Some(column)) = others.get(cell.column()) else { continue };
        let is_json = matches!(cell.kind, Kind::JsonScalar | Kind::JsonNull | Kind::JsonNested);
        let raw = || table.text[cell.content(&table.text)].into();
        let text = cell.value(&table.text).filter(|_| !is_json).unwrap_or_else(raw);
        examples.push_cell(column, Cell { text: &text, is_json });
    }
}

/// The first rows as they would be read with these texts, and which of their columns each of the file's is.
pub(super) fn first_rows(
    table: &Table,
    chosen: &[(String, usize)],
) -> (Examples, Vec<Option<usize>>) {
    let derived = chosen.first().and_then(|it| Some((it.1, Derivation::of(table, it.1)?)));
    let (mut examples, others) = empty_examples(table, chosen, derived.map(|it| it.0));
    for record in table.grid.records.iter().take(SAMPLE).filter(|_| !chosen.is_empty()) {
        for (field, at) in chosen {
            let cell = table.value(record, *at);
            let text = derived.filter(|it| it.0 == *at).and_then(|it| it.1.text(field, &cell).ok());
            examples.push_text(text.as_deref().unwrap_or(&cell));
        }
        push_cells(table, record, &others, &mut examples);
    }
    (examples, others)
}

/// Whether a column only marks up the texts that are `chosen`, as tokens, tags and spans do.
pub(super) fn is_annotation(table: &Table, chosen: &[(String, usize)], column: usize) -> bool {
    let (examples, others) = first_rows(table, chosen);
    others[column].is_some_and(|column| kinds::is_annotation(&examples, column))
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
    let namesakes = table.grid.cells(record).iter().filter(|other| other.column() == column);
    let derivation = table.derivation(column);
    match cell.kind {
        Kind::JsonNested if derivation.is_some() => {}
        Kind::Missing => return Err(fault("NA, a missing value")),
        Kind::JsonNull => return Err(fault("null, not a string")),
        Kind::JsonNested if field == CODES && is_numbers(&table.text[cell.span()]) => {}
        Kind::JsonNested if field == CODES => return Err(fault("not a list of whole numbers")),
        Kind::JsonNested if field == TARGET => {}
        Kind::JsonNested => return Err(fault("a list or an object, not a string")),
        Kind::JsonScalar if field == SOURCE => {
            return Err(fault("a number or a truth value, not a string"));
        }
        _ if table.format.is_json() && namesakes.count() > 1 => return Err(fault("given twice")),
        _ => {}
    }
    let value = match (cell.value(&table.text), derivation) {
        (Some(cell), Some(it)) => match it.text(field, &cell) {
            Err(state) => Some(
                it.stand_in(field, cell)
                    .filter(|_| table.keeps_broken)
                    .ok_or_else(|| fault(&state))?,
            ),
            Ok(text) => Some(text.into()),
        },
        (value, _) => value,
    };
    match value {
        None => Err(fault("not valid Unicode: it has half of a surrogate pair")),
        Some(text) if text.trim_start().is_empty() => Err(fault("empty")),
        Some(text) if text.len() > TEXT_BYTES => Err(fault(&limits::over(TEXT_BYTES as u64))),
        Some(text) => Ok(text),
    }
}

pub(super) fn no_examples(table: &Table, log: Log) -> Error {
    let cause = match (log.skipped(), &table.header) {
        (0, Some(_)) => "the file has a header, but no examples",
        (0, None) => "the file has no examples",
        _ => "every row is bad, so no examples are left",
    };
    let help = (log.skipped() > 0).then(|| "run without --skip-bad to see why".to_owned());
    InputError::in_file(log.file(), cause).with_help(help).into()
}
