//! What the first rows show a column to hold, where its name or its place may mislead.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::grid::Record;
use super::table::{SAMPLE, Table};
use crate::data::is_unspaced;
use crate::data::token::words;
use crate::data::tree::Syntax;

/// The most words in a label, such as `Common Crawl`.
const LABEL_WORDS: usize = 4;

fn values(table: &Table, column: usize) -> Vec<Cow<'_, str>> {
    table.grid.records.iter().take(SAMPLE).map(|record| table.value(record, column)).collect()
}

fn distinct(values: &[Cow<'_, str>]) -> usize {
    FxHashSet::from_iter(values).len()
}

/// The words between spaces. In a script without spaces, a word has about two letters.
pub(super) fn length(text: &str) -> usize {
    text.split_whitespace().count().max(text.chars().filter(|&c| is_unspaced(c)).count() / 2)
}

/// Whether most rows have a word of this column in another too, as a source comes back in its target.
fn shares_words(table: &Table, column: usize) -> bool {
    let shares_words = |record: &&Record| {
        let said = FxHashSet::from_iter(words(&table.value(record, column)));
        let cells = table.grid.cells(record).iter().filter(|cell| cell.column() != column);
        let mut texts = cells.filter_map(|cell| cell.value(&table.text));
        texts.any(|text| words(&text).any(|word| said.contains(&word)))
    };
    let rows = table.grid.records.iter().take(SAMPLE);
    2 * rows.clone().filter(shares_words).count() >= rows.len()
}

/// Such as `2026-03-01 09:30` or `1.3.2026`, under a header and beside other columns.
pub(super) fn holds_dates(table: &Table, column: usize) -> bool {
    let is_date = |value: &str| {
        let day = value.split([' ', 'T']).next().unwrap_or_default();
        let parts = Vec::from_iter(day.split(['-', '.', '/']));
        parts.len() == 3
            && parts.iter().all(|part| part.parse::<u16>().is_ok())
            && value[day.len()..].chars().all(|c| c.is_ascii_digit() || " :.+-TZAMP".contains(c))
    };
    table.width > 2 && !table.names.is_empty() && values(table, column).iter().all(|it| is_date(it))
}

pub(super) fn holds_numbers(table: &Table, column: usize) -> bool {
    table.width > 2 && values(table, column).iter().all(|value| value.parse::<u64>().is_ok())
}

/// Such as `17`, `q3~1` or a hash.
pub(super) fn is_like_id(text: &str) -> bool {
    let is_hash = text.len() >= 6 && text.chars().all(|c| c.is_ascii_hexdigit());
    (is_hash || text.contains(|c: char| c.is_ascii_digit()))
        && text.chars().all(|c| c.is_alphanumeric() && !is_unspaced(c) || "-_.:/#~".contains(c))
}

/// Ids that stand before a source and a target.
pub(super) fn holds_ids(table: &Table, column: usize) -> bool {
    let ids = values(table, column);
    let is_text = |at: usize| {
        let texts = values(table, at);
        2 * texts.iter().filter(|text| text.contains(char::is_alphabetic)).count() > texts.len()
    };
    // Tables that were joined may repeat their row numbers.
    ids.iter().all(|id| is_like_id(id))
        && (2 * distinct(&ids) > ids.len() || holds_numbers(table, column))
        && (column + 1..table.width.saturating_sub(1)).take(2).any(is_text)
}

/// Single words that have no bearing on the sentences after them, while those do on a third column.
pub(super) fn holds_tags(table: &Table, column: usize) -> bool {
    let phrases = |at| values(table, at).iter().filter(|value| length(value) > 1).count();
    column + 2 < table.width
        && phrases(column) == 0
        && 2 * phrases(column + 1) > table.grid.records.len().min(SAMPLE)
        && !shares_words(table, column)
        && shares_words(table, column + 1)
}

/// Whether a column named `source` says where the sentences of `rival` came from.
pub(super) fn holds_origins(table: &Table, column: usize, rival: usize, is_named: bool) -> bool {
    let [own, other] = [column, rival].map(|at| values(table, at));
    let [size, other_size] = [&own, &other].map(|it| it.iter().map(|it| length(it)).sum::<usize>());
    let is_short = size <= LABEL_WORDS * own.len();
    let repeats = 2 * distinct(&own) <= distinct(&other);
    let are_addresses = size <= own.len() && own.iter().all(|value| value.contains("://"));
    other_size > other.len()
        && distinct(&own) <= distinct(&other)
        && (are_addresses
            || repeats && (is_short || is_named)
            || is_named && is_short && size < other_size && !shares_words(table, column))
}

/// The same word in every row, such as a locale, beside two columns that may hold the texts.
pub(super) fn holds_one_word(table: &Table, column: usize) -> bool {
    let words = values(table, column);
    table.width > 2 && words.len() > 1 && distinct(&words) == 1 && length(&words[0]) == 1
}

/// Such as `5:8:room,9:18:time`.
pub(super) fn holds_offsets(table: &Table, column: usize) -> bool {
    let is_span = |value: &str| {
        let mut fields = value.splitn(3, ':');
        fields.by_ref().take(2).all(|it| it.parse::<u32>().is_ok())
            && fields.any(|it| it.starts_with(char::is_alphabetic))
    };
    let values = values(table, column);
    table.width > 2
        && values.iter().any(|it| !it.is_empty())
        && values.iter().all(|it| it.is_empty() || is_span(it))
}

pub(super) fn holds_queries(table: &Table, column: usize) -> bool {
    let texts = values(table, column);
    Syntax::detect(&Vec::from_iter(texts.iter().map(|it| ["", &**it]))) == Some(Syntax::Sql)
}

/// One of a few single words.
pub(super) fn holds_classes(table: &Table, column: usize) -> bool {
    let classes = values(table, column);
    let is_word = |class: &str| class.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    2 * distinct(&classes) <= classes.len() && classes.iter().all(|class| is_word(class))
}

/// Whether the column is the source with labelled brackets put in: `wake me at [time : six]`.
pub(super) fn marks_up(table: &Table, column: usize, source: usize) -> bool {
    let [marked, plain] = [column, source].map(|at| values(table, at));
    let is_copy = |(marked, plain): &(&Cow<'_, str>, &Cow<'_, str>)| {
        let mut marked = words(marked);
        words(plain).all(|word| marked.any(|it| it == word))
    };
    let copies = Vec::from_iter(marked.iter().zip(&plain).filter(is_copy));
    let bracketed = copies.iter().filter(|it| it.0.contains('[') && !it.1.contains('[')).count();
    10 * copies.len() >= 9 * plain.len() && 4 * bracketed >= plain.len()
}
