//! How a data file was laid out, kept in a model so that generated rows can be written alike.

use serde::{Deserialize, Serialize};

use super::table::Kind;
use super::{Dataset, Format, escape};
use crate::data::CODES;

/// The default is TSV.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layout {
    format: String,
    /// The column or key of each text, if they had names.
    names: Vec<String>,
    /// The position of the codes, if they were a JSON array and not a string.
    #[serde(skip_serializing_if = "Option::is_none")]
    array: Option<usize>,
}

impl Layout {
    pub(crate) fn of(data: &Dataset) -> Self {
        let format = if data.is_parallel() { Format::Tsv } else { data.table.format };
        let names = data.columns.iter().filter_map(|&column| data.table.names.get(column));
        let grid = &data.table.grid;
        let is_array = |&column: &usize| {
            let cell = grid.records.first().and_then(|first| grid.cell(first, column));
            cell.is_some_and(|cell| cell.kind == Kind::JsonNested)
        };
        let array = data.columns.iter().position(is_array);
        Self { format: format.name().to_owned(), names: names.cloned().collect(), array }
    }

    /// A file of one row, with a text for each field.
    pub(super) fn placeholders(&self, fields: &[String]) -> (Format, String) {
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
