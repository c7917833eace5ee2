//! Texts that are in no cell of their own, but are read out of a column that holds more.
//!
//! That column is one of the example's other columns too, and follows the texts as those do.

use std::borrow::Cow;

use super::ReadOptions;
use super::names::{SOURCES, TARGETS, is_among};
use super::table::{SAMPLE, Table};
use crate::data::chat::Conversation;
use crate::data::tree::Marked;
use crate::data::tree::json::{Json, Value};
use crate::data::{SOURCE, TARGET};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Derivation {
    /// A list of tokens, which gives a sentence.
    Tokens,
    /// A sentence with marks on its slots.
    Marks,
    /// A list of turns, which gives the user's words and the tool calls.
    Conversation,
}

impl Derivation {
    /// How most of the column's cells give a source, unless they are one.
    pub(super) fn of(table: &Table, column: usize) -> Option<Self> {
        let records = table.grid.records.iter().take(SAMPLE);
        let cells = Vec::from_iter(records.map(|record| table.value(record, column)));
        let mostly =
            |test: fn(&str) -> bool| 2 * cells.iter().filter(|it| test(it)).count() > cells.len();
        if mostly(Conversation::is_one) {
            return Some(Self::Conversation);
        }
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
    pub(super) fn text(self, field: &str, cell: &str) -> Result<String, String> {
        match self {
            Self::Tokens => joined(cell).ok_or_else(|| "not a list of tokens".to_owned()),
            Self::Marks => Marked::parse(cell)
                .map(|it| it.sentence())
                .ok_or_else(|| "missing a closing bracket".to_owned()),
            Self::Conversation if field == TARGET => Ok(Conversation::parse(cell)?.target()),
            Self::Conversation => Ok(Conversation::parse(cell)?.source()),
        }
    }

    /// What stands for that text where the cell is broken in a way that an invariant can name.
    pub(super) fn stand_in<'a>(self, field: &str, cell: Cow<'a, str>) -> Option<Cow<'a, str>> {
        match self {
            Self::Tokens => None,
            Self::Marks => Some(cell),
            Self::Conversation => Some(if field == TARGET { "[]" } else { "…" }.into()),
        }
    }
}

/// The sentences that a cell of a held-out file may stand for.
pub(super) fn sentences_in(cell: &str) -> impl Iterator<Item = String> {
    let all = [Derivation::Tokens, Derivation::Marks].into_iter().filter(|_| cell.contains('['));
    all.filter_map(|it| it.text(SOURCE, cell).ok())
}

/// The columns of the texts, if the rows are conversations and the user asks for no others.
pub(super) fn conversation(table: &Table, options: &ReadOptions) -> Option<Vec<(String, usize)>> {
    // Each is tried on many rows.
    const SEARCHED: usize = 50;
    let Table { names, grid, .. } = table;
    let column = (0..table.width.min(SEARCHED))
        .find(|&at| Derivation::of(table, at) == Some(Derivation::Conversation))?;
    let is_asked = |(field, columns): &(String, Vec<String>)| {
        [SOURCE, TARGET].contains(&field.as_str())
            && matches!(&columns[..], [only] if super::columns::find(table, "", only).ok() == Some(column))
    };
    options.fields.iter().all(is_asked).then_some(())?;
    let has_calls = grid.records.iter().any(|record| {
        Conversation::parse(&table.value(record, column)).map_or(true, |it| it.has_calls())
    });
    // With no calls it is a prompt, or only repeats the columns that hold the texts.
    let named = |list| {
        (0..names.len()).find(|&at| !has_calls && at != column && is_among(list, &names[at]))
    };
    (named(SOURCES).is_none() || !options.fields.is_empty()).then(|| {
        vec![(SOURCE.to_owned(), column), (TARGET.to_owned(), named(TARGETS).unwrap_or(column))]
    })
}

fn joined(cell: &str) -> Option<String> {
    let Value::List(items) = Json::parse_nested(cell)?.value else { return None };
    let tokens = items.iter().map(|item| match &item.value {
        Value::Text(token, _) => Some(token.trim()),
        _ => None,
    });
    Some(tokens.collect::<Option<Vec<_>>>()?.join(" ").trim().to_owned())
}
