//! The spaces around a table's strings. Examples lack them, but a record must have them again: a model
//! may be trained on ` answer`, and offsets count from the first space.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::grid::{Cell, Kind};
use super::table::{SAMPLE, Table};

/// What stands before a string, and after it.
type Padding = [String; 2];

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Paddings {
    /// By the name of each column, what most of its strings have. New ones get it too.
    usual: BTreeMap<String, Padding>,
    /// By a hash of each other string and its column. A text here would outlast its row in a subset.
    others: BTreeMap<u64, Padding>,
}

impl Paddings {
    pub(super) fn of(table: &Table) -> Self {
        let Table { grid, names, text, .. } = table;
        let is_string = |cell: &&Cell| cell.is_quoted() || cell.kind == Kind::JsonString;
        let of_cell = |cell: &Cell| {
            let quoted = text[cell.span()].trim();
            around(&quoted[1..quoted.len() - 1])
        };
        let strings = || grid.cells.iter().filter(is_string).filter(|it| it.column() < names.len());
        let mut paddings = Self::default();
        if strings().all(|cell| of_cell(cell) == ["", ""]) {
            return paddings;
        }
        let rows = &grid.records[..grid.records.len().min(SAMPLE)];
        let mut counts = BTreeMap::<_, usize>::new();
        for cell in rows.iter().flat_map(|row| grid.cells(row)).filter(is_string) {
            *counts.entry((cell.column(), of_cell(cell))).or_default() += 1;
        }
        for ((column, padding), count) in counts {
            if let Some(name) = names.get(column).filter(|_| 2 * count > rows.len()) {
                paddings.usual.insert(name.clone(), padding.map(str::to_owned));
            }
        }
        for cell in strings() {
            let (name, padding) = (&names[cell.column()], of_cell(cell));
            if padding != paddings.usual(name) {
                let value = cell.value(text).unwrap_or_default();
                paddings.others.insert(key(name, &value), padding.map(str::to_owned));
            }
        }
        paddings
    }

    /// The string with the spaces that it had in this column, or that others have there.
    pub(super) fn restored(&self, column: &str, text: &str) -> String {
        let own = self.others.get(&key(column, text)).map(|it| it.each_ref().map(String::as_str));
        let usual = || if text.is_empty() { ["", ""] } else { self.usual(column) };
        let [before, after] = own.unwrap_or_else(usual);
        [before, text, after].concat()
    }

    fn usual(&self, column: &str) -> [&str; 2] {
        self.usual.get(column).map_or(["", ""], |it| it.each_ref().map(String::as_str))
    }
}

/// The spaces before and after a text.
pub(super) fn around(text: &str) -> [&str; 2] {
    let rest = text.trim_start();
    [&text[..text.len() - rest.len()], &rest[rest.trim_end().len()..]]
}

fn key(column: &str, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), xxh3_64(column.as_bytes()))
}
