//! How a data file was laid out, kept in a model so that generated rows can be written alike.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::grid::{Kind, Record};
use super::log::Log;
use super::reader::parse_table;
use super::table::Table;
use super::{Dataset, Format, ReadOptions, escape};
use crate::Result;
use crate::data::CODES;

/// The format and the columns of a data file. The default stands for no file, and is written as TSV.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layout {
    format: String,
    /// The column or key of each text, if they had names.
    names: Vec<String>,
    /// The position of the codes, if they were a JSON array and not a string.
    #[serde(skip_serializing_if = "Option::is_none")]
    array: Option<usize>,
    /// The rows as they were written, if they hold more than plain texts.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Rows>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Rows {
    text: String,
    has_header: bool,
    /// The column of each text, from 0.
    columns: Vec<usize>,
    /// The keys of JSON whose objects are one column each.
    whole: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<Frame>,
}

impl Rows {
    fn of(data: &Dataset) -> Self {
        let table = &data.table;
        let row = |record: &Record| match data.is_parallel() {
            true => table
                .values(record)
                .iter()
                .map(|it| it.replace('\t', " "))
                .collect::<Vec<_>>()
                .join("\t")
                .into(),
            false => Cow::from(&table.text[record.span()]),
        };
        let rows = table.header.iter().chain(&table.grid.records).map(row);
        let (open, gap, close) =
            if table.format == Format::Json { ("[", ",\n", "]") } else { ("", "\n", "") };
        let mut text = String::with_capacity(table.text.len());
        if let Some(document) = &table.document {
            let mut heading = String::new();
            text.push_str(&document.sentences.preamble());
            for (record, row) in table.grid.records.iter().zip(rows) {
                // What was read can be written.
                let _ = document.write(record, &row, &mut heading, &mut text);
            }
        } else {
            text.push_str(open);
            rows.enumerate()
                .for_each(|(at, row)| text.extend([if at == 0 { "" } else { gap }, &row]));
            text.push_str(close);
        }
        Self {
            text,
            has_header: table.header.is_some(),
            columns: data.columns.clone(),
            whole: table.whole.clone(),
            frame: table.frame.clone(),
        }
    }
}

impl Layout {
    pub(crate) fn of(data: &Dataset) -> Self {
        let format = if data.is_parallel() { Format::Tsv } else { data.table.file_format() };
        let names = data.columns.iter().filter_map(|&column| data.table.names.get(column));
        let grid = &data.table.grid;
        let is_array = |&column: &usize| {
            let cell = grid.records.first().and_then(|first| grid.cell(first, column));
            cell.is_some_and(|cell| cell.kind == Kind::JsonNested)
        };
        let array = data.columns.iter().position(is_array);
        // A row of placeholders has commas, or tabs and no quotes.
        let is_usual = match data.table.format {
            Format::Csv => !b"| ".contains(&data.table.delimiter),
            _ => data.table.quoted.is_none() && data.table.frame.is_none(),
        };
        let is_plain = is_usual
            && data.examples().columns().is_empty()
            && array.is_none_or(|at| Some(at) == data.examples().codes_position());
        let rows = (!is_plain).then(|| Rows::of(data));
        Self { format: format.name().to_owned(), names: names.cloned().collect(), array, rows }
    }

    /// Whether the examples came with no file.
    pub(super) fn is_unknown(&self) -> bool {
        self.format.is_empty()
    }

    pub(crate) fn has_rows(&self) -> bool {
        self.rows.is_some()
    }

    /// The rows, or else placeholders, and the column of each text.
    pub(super) fn table(&self, fields: &[String], log: &mut Log) -> Result<(Table, Vec<usize>)> {
        let (format, text) = self.placeholders(fields);
        let plain = Rows {
            text,
            has_header: format == Format::Csv,
            columns: (0..fields.len()).collect(),
            whole: Vec::new(),
            frame: None,
        };
        let format = if self.has_rows() { self.format.parse()? } else { format };
        let rows = self.rows.as_ref().unwrap_or(&plain);
        let options = ReadOptions { header: Some(rows.has_header), ..ReadOptions::default() };
        let table = parse_table(rows.text.clone(), format, &options, Some(&rows.whole), log)?;
        Ok((Table { frame: rows.frame.clone(), ..table }, rows.columns.clone()))
    }

    /// A file of one row, with a text for each field.
    fn placeholders(&self, fields: &[String]) -> (Format, String) {
        let format = self.format.parse().unwrap_or(Format::Tsv);
        let given = if self.names.len() == fields.len() { &self.names } else { fields };
        let names = given.iter().enumerate().map(|(at, name)| {
            let is_taken = name.is_empty() || given[..at].contains(name);
            let name = if is_taken { format!("{name}_{}", at + 1) } else { name.clone() };
            let mut spelled = String::new();
            match format {
                Format::Csv => escape::push_csv(&name, b',', &mut spelled),
                _ => escape::push_json(&name, &mut spelled),
            }
            spelled
        });
        let row = |separator| vec!["x"; fields.len()].join(separator);
        match (format, fields.len()) {
            (Format::Csv, _) => {
                (format, format!("{}\n{}", Vec::from_iter(names).join(","), row(",")))
            }
            (Format::Json | Format::JsonLines, _) => {
                let member = |(at, name)| match self.array == Some(at) && fields[at] == CODES {
                    true => format!("{name}: [0]"),
                    false => format!("{name}: \"x\""),
                };
                let members = Vec::from_iter(names.enumerate().map(member)).join(", ");
                let (open, close) = if format == Format::Json { ("[", "]") } else { ("", "") };
                (format, format!("{open}{{{members}}}{close}"))
            }
            (Format::Scan, 2) => (format, "IN: x OUT: x".to_owned()),
            (Format::Bitext, 2..) => (format, row(" ||| ")),
            (_, 1) => (Format::Plain, row("")),
            _ => (Format::Tsv, row("\t")),
        }
    }
}
