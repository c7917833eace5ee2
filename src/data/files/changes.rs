//! What changes in a record of JSON when its row does.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::json::Object;
use super::names::{is_among, is_id};
use super::non_finite;
use super::padding::around;
use super::records::{content, object, unpadded};
use crate::data::token::words;
use crate::data::{Example, Examples};

/// A column with one of these words in its name may count the old texts, or answer them.
const DEPENDENT: &str = "start begin end stop offset position pos span len length size count n num \
    tokens words chars result answer tag tags";

impl Examples {
    /// For each record whose row in `self` is not that in `old`, an object with the members that differ.
    /// `is_sample` tells the rows that were built anew.
    pub(crate) fn changes_from(
        &self,
        old: &Self,
        lines: &str,
        is_sample: impl Fn(usize) -> bool,
    ) -> Vec<Option<String>> {
        let (before, after) = (old.to_records(), self.to_records());
        let rows = lines.lines().zip(before.lines().zip(after.lines())).zip(0..);
        let changes = |((given, (before, after)), row): ((&str, (&str, &str)), usize)| {
            let change = Change { old: old.at(row), new: self.at(row), is_sample: is_sample(row) };
            let json = non_finite::as_json(given);
            let given = json.as_deref().unwrap_or(given);
            (before != after).then(|| change.members("", [given, before, after], false))
        };
        rows.map(changes).collect()
    }
}

struct Change<'a> {
    old: Example<'a>,
    new: Example<'a>,
    is_sample: bool,
}

impl Change<'_> {
    /// The given object's members that change, or all as they are then. The other two objects are the
    /// old row's and the new one's, which lack the members that their table has no column for.
    fn members(&self, prefix: &str, objects: [&str; 3], is_whole: bool) -> String {
        let [given, before, after] =
            objects.map(|it| serde_json::from_str::<Object<'_>>(it).unwrap_or_default());
        let members = given.iter().filter_map(|(key, value)| {
            let (name, value) = (format!("{prefix}{key}"), value.get());
            let [old, new] = [&before, &after].map(|it| it.get(key).map(|it| it.get()));
            let is_group =
                value.starts_with('{') && self.old.table.columns.keys.groups.contains(&name);
            let new: Cow<'_, str> = match (old, new) {
                _ if is_group => {
                    let inner = [value, old.unwrap_or("{}"), new.unwrap_or("{}")];
                    self.members(&format!("{name}."), inner, true).into()
                }
                (Some(old), Some(new)) if old == new => value.into(),
                (Some(_), Some(new)) => padded_like(value, new),
                (None, _) if self.leaves_alone(key, value) => value.into(),
                _ => if value.starts_with('"') { "\"\"" } else { "null" }.into(),
            };
            // A null may stand for what JSON cannot hold, such as a recording.
            (is_whole || new != value || old.is_none() && value == "null")
                .then(|| (vec![key.as_str()], new))
        });
        object(members)
    }

    /// Whether a value whose key the training rows lack can stay: an id, a split, or in an image a
    /// number or a word such as a label.
    fn leaves_alone(&self, key: &str, value: &str) -> bool {
        let words_of = |row: Example<'_>| FxHashSet::from_iter(row.texts().flat_map(words));
        let is_gone =
            |word| words_of(self.old).contains(&word) && !words_of(self.new).contains(&word);
        let is_label = match unpadded(value) {
            Some(text) => !text.contains(char::is_whitespace) && !words(&text).any(is_gone),
            None => !value.starts_with(['[', '{']) && value != "null",
        };
        is_id(key)
            || is_among("split", key)
            || !self.is_sample
                && is_label
                && !key.split(['_', '-', ' ']).any(|it| is_among(DEPENDENT, it))
    }
}

/// A new string has the spaces around it that the old one had.
fn padded_like<'a>(old: &str, new: &'a str) -> Cow<'a, str> {
    match content(old).map(around).zip(content(new).map(str::trim)) {
        Some(([before, after], text)) if !text.is_empty() => {
            format!("\"{before}{text}{after}\"").into()
        }
        _ => new.into(),
    }
}
