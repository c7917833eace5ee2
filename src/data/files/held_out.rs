//! Reading a file for the sentences that it holds out.
//!
//! A wrong guess about a header, a column or a bad row would let a sentence through, so every cell
//! of every line counts.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::content::length;
use super::derived::sentences_in;
use super::log::Log;
use super::names::{SOURCES, folded, is_among};
use super::reader::{parse_rows, read_with_format};
use super::table::{SAMPLE, Table};
use super::{Dataset, Format, ReadOptions, header, input_name};
use crate::data::overlap::each_text;
use crate::data::token::words;
use crate::data::{Cell, Column, Columns, Examples, SOURCE};
use crate::{InputError, Result};

/// What may part the texts of a line in a layout that is no format of ours.
const GAPS: [&str; 6] = ["\t", "|", " -> ", " => ", " = ", "   "];
/// Enough rows to show the words of the data.
const VOCABULARY_ROWS: usize = 20_000;

impl Examples {
    /// Every line and cell of a file, for [`RunOptions::exclude`](crate::RunOptions::exclude). It needs
    /// no targets, and may have any columns. No row is skipped, whatever `options` say.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has nothing in common with these examples.
    pub fn read_held_out(&self, path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let mut log = Log::strict(input_name(path.as_ref()));
        let (text, format) = read_with_format(path.as_ref(), options, &mut log)?;
        held_out(text, format, options, self, log)
    }

    /// The same for a record of JSON on each line. Errors call the text `name`.
    ///
    /// # Errors
    ///
    /// If a line is no JSON, or the records have nothing in common with these examples.
    pub fn parse_held_out(&self, name: &str, lines: String) -> Result<Self> {
        let lines = super::records::prepare_json(name, lines)?;
        held_out(lines, Format::JsonLines, &ReadOptions::default(), self, Log::strict(name))
    }
}

impl Dataset {
    /// What [`Examples::read_held_out`] gives for this file, with its header and its skipped rows.
    ///
    /// # Errors
    ///
    /// If a row cannot be parsed, or the file has nothing in common with `data`.
    pub fn held_out(&self, data: &Examples) -> Result<Examples> {
        let (text, log) = (self.table.text.to_string(), Log::strict(self.name()));
        held_out(text, self.table.format, &ReadOptions::default(), data, log)
    }
}

fn held_out(
    text: String,
    format: Format,
    options: &ReadOptions,
    data: &Examples,
    mut log: Log,
) -> Result<Examples> {
    let mut table = parse_rows(text, format, options, None, &mut log)?;
    let rows = every_text(&table);
    let mut lenient = Log::new("", true);
    if !table.format.is_json() {
        header::take_header(&mut table, options, &mut lenient)?;
    }
    let last = data.fields().len().saturating_sub(1);
    let cause = if data.is_empty() || shares_words(&rows, data, 0) {
        return Ok(rows);
    } else if last > 0 && table.width == 1 && shares_words(&rows, data, last) {
        "it holds texts like the data's targets, and none like its sources"
    } else if has_layout_of(&table, data, options) {
        return Ok(rows);
    } else {
        "it has nothing in common with the data: no column holds texts like its sources"
    };
    let help = "a held-out file has the sentences themselves, in any column or one on each line";
    Err(InputError::in_file(log.file(), cause).with_help(help.to_owned()).into())
}

/// A row's text is its whole line, which may be one sentence that only looks like several cells.
fn every_text(table: &Table) -> Examples {
    let (mut rows, mut width) = (Examples::new([SOURCE]), 0);
    rows.share(&table.text, table.grid.records.len(), table.grid.cells.len());
    for record in &table.grid.records {
        let (line, cells) = (&table.text[record.span()], table.grid.cells(record));
        let is_json = table.format.is_json();
        rows.push_text(if is_json { "" } else { line });
        let mut column = 0;
        let mut push = |text: &str| {
            rows.push_cell(column, Cell { text, is_json: false });
            column += 1;
        };
        for cell in cells {
            let value = cell.value(&table.text).unwrap_or_default();
            push(&value);
            sentences_in(&value).for_each(|sentence| push(&sentence));
        }
        if cells.len() == 1 && !is_json {
            let gaps = GAPS.iter().filter(|gap| line.contains(**gap));
            gaps.flat_map(|gap| line.split(gap)).for_each(&mut push);
            // In a sentence, a space follows these.
            let mut marks = line.match_indices([',', ';']).map(|(at, _)| at);
            let gap = marks.find(|&at| !line[at + 1..].starts_with(' '));
            gap.into_iter().for_each(|at| push(&line[..at]));
        }
        width = width.max(column);
    }
    let list = (1..=width).map(|number| Column { name: number.to_string(), number }).collect();
    rows.set_columns(Columns { list, ..Columns::default() });
    rows
}

/// Whether a text is as long as one at this position of the data, and has half of its words from there.
fn shares_words(held_out: &Examples, data: &Examples, position: usize) -> bool {
    let texts = || data.sample(VOCABULARY_ROWS).map(|row| row.text(position));
    let known = FxHashSet::from_iter(texts().flat_map(words));
    let shortest = texts().map(length).min().unwrap_or(0).min(2);
    let is_alike = |text: &str| {
        let (found, all) = words(text)
            .fold((0, 0), |(found, all), it| (found + usize::from(known.contains(&it)), all + 1));
        length(text) >= shortest && found > 0 && 2 * found >= all
    };
    held_out.iter().flat_map(|row| row.cells()).any(|(_, cell)| {
        let mut is_found = false;
        each_text(cell.text, &mut |text| is_found = is_found || is_alike(text));
        is_found
    })
}

/// A test set may have new words only. Then its sources are where the data's would be, and look the same.
fn has_layout_of(table: &Table, data: &Examples, options: &ReadOptions) -> bool {
    let look = |text: &str| (length(text) > 1, text.contains(char::is_alphabetic));
    let looks = FxHashSet::from_iter(data.sample(SAMPLE).map(|row| look(row.text(0))));
    let asked = || options.fields.iter().take(1).flat_map(|(_, columns)| columns);
    let is_source = |&column: &usize| match table.names.get(column) {
        Some(name) => is_among(SOURCES, name) || asked().any(|it| folded(it) == folded(name)),
        None => column == 0 || table.width > 2,
    };
    let rows = || table.grid.records.iter().take(SAMPLE);
    (0..table.width).filter(is_source).any(|column| {
        let alike = rows().filter(|row| looks.contains(&look(&table.value(row, column))));
        2 * alike.count() > rows().len()
    })
}
