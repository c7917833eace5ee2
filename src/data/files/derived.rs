//! Texts that are in no cell of their own, but are read out of a column that holds more.
//!
//! That column is one of the example's other columns too, and follows the texts as those do.

use super::table::{SAMPLE, Table};
use crate::data::SOURCE;
use crate::data::tree::Marked;
use crate::data::tree::json::{Json, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Derivation {
    /// A list of tokens, which gives a sentence.
    Tokens,
    /// A sentence with marks on its slots.
    Marks,
}

impl Derivation {
    /// How most of the column's cells give a source, unless they are one.
    pub(super) fn of(table: &Table, column: usize) -> Option<Self> {
        let records = table.grid.records.iter().take(SAMPLE);
        let cells = Vec::from_iter(records.map(|record| table.value(record, column)));
        let mostly =
            |test: fn(&str) -> bool| 2 * cells.iter().filter(|it| test(it)).count() > cells.len();
        let has_marks = |cell: &str| {
            cell.contains('[') && Marked::parse(cell).is_some_and(|it| !it.marks.is_empty())
        };
        // Many utterances have no slot.
        let is_marked =
            || 5 * cells.iter().filter(|it| has_marks(it)).count() >= cells.len().max(1);
        mostly(|cell| joined(cell).is_some())
            .then_some(Self::Tokens)
            .or_else(|| is_marked().then_some(Self::Marks))
    }

    /// The text of a field, or what is wrong with the cell.
    pub(super) fn text(self, _field: &str, cell: &str) -> Result<String, String> {
        match self {
            Self::Tokens => joined(cell).ok_or_else(|| "not a list of tokens".to_owned()),
            Self::Marks => Marked::parse(cell)
                .map(|it| it.sentence())
                .ok_or_else(|| "missing a closing bracket".to_owned()),
        }
    }
}

/// The sentences that a cell of a held-out file may stand for.
pub(super) fn sentences_in(cell: &str) -> impl Iterator<Item = String> {
    let all = [Derivation::Tokens, Derivation::Marks].into_iter().filter(|_| cell.contains('['));
    all.filter_map(|it| it.text(SOURCE, cell).ok())
}

fn joined(cell: &str) -> Option<String> {
    let Value::List(items) = Json::parse_nested(cell)?.value else { return None };
    let tokens = items.iter().map(|item| match &item.value {
        Value::Text(token, _) => Some(token.trim()),
        _ => None,
    });
    Some(tokens.collect::<Option<Vec<_>>>()?.join(" ").trim().to_owned())
}
