//! Texts that are in no cell of their own, but are read out of a column that holds more.
//!
//! That column is one of the example's other columns too, and follows the texts as those do.

use super::table::{SAMPLE, Table};
use crate::data::tree::json::{Json, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Derivation {
    /// A list of tokens, which gives a sentence.
    Tokens,
}

impl Derivation {
    /// How most of the column's cells give a source, unless they are one.
    pub(super) fn of(table: &Table, column: usize) -> Option<Self> {
        let records = table.grid.records.iter().take(SAMPLE);
        let cells = Vec::from_iter(records.map(|record| table.value(record, column)));
        let mostly =
            |test: fn(&str) -> bool| 2 * cells.iter().filter(|it| test(it)).count() > cells.len();
        mostly(|cell| joined(cell).is_some()).then_some(Self::Tokens)
    }

    /// The text of a field, or what is wrong with the cell.
    pub(super) fn text(self, _field: &str, cell: &str) -> Result<String, String> {
        match self {
            Self::Tokens => joined(cell).ok_or_else(|| "not a list of tokens".to_owned()),
        }
    }
}

fn joined(cell: &str) -> Option<String> {
    let Value::List(items) = Json::parse_nested(cell)?.value else { return None };
    let tokens = items.iter().map(|item| match &item.value {
        Value::Text(token, _) => Some(token.trim()),
        _ => None,
    });
    Some(tokens.collect::<Option<Vec<_>>>()?.join(" ").trim().to_owned())
}
