//! What an object in a JSON column says of a word besides its text: a lemma, a type, a link.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::mentions::holds;
use crate::data::tree::json::{Json, Value};
use crate::data::{Example, Replacement};

/// A value that this many words have is no one word's own.
const GENERAL: usize = 3;
/// An object with more strings is a table, and no description of one thing.
const MOST_MEMBERS: usize = 32;

/// For each key and value, some of the words that it is said of, in lower case.
#[derive(Debug)]
pub(super) struct Attributes(FxHashMap<[String; 2], FxHashSet<String>>);

impl Attributes {
    pub(super) fn of(survey: &Survey<'_>, column: usize) -> Self {
        let mut holders = FxHashMap::<_, FxHashSet<_>>::default();
        for (row, cell) in survey.cells_beside_words(column) {
            let words = FxHashSet::from_iter(row.mentions.iter().map(|it| it.word.to_lowercase()));
            for (word, attribute) in attributes(row.example, cell.text, |word| words.contains(word))
            {
                let words = holders.entry(attribute).or_default();
                words.extend((words.len() < GENERAL).then_some(word));
            }
        }
        Self(holders)
    }

    /// Whether all that the cell says of each replaced word may be said of the new one.
    pub(super) fn suit(&self, row: Example<'_>, cell: &str, moved: &[Replacement<'_>]) -> bool {
        let new = FxHashMap::from_iter(
            moved.iter().map(|it| (it.old.to_lowercase(), it.new.to_lowercase())),
        );
        attributes(row, cell, |word| new.contains_key(word)).iter().all(|(old, attribute)| {
            self.0.get(attribute).is_some_and(|it| it.len() >= GENERAL || it.contains(&new[old]))
        })
    }
}

/// Each word that is a whole string of some object, with each other string of that object that the
/// row's texts lack.
fn attributes(
    row: Example<'_>,
    cell: &str,
    is_word: impl Fn(&str) -> bool,
) -> Vec<(String, [String; 2])> {
    let (json, mut found) = (Json::parse(cell), Vec::new());
    let mut waiting = Vec::from_iter(&json);
    while let Some(json) = waiting.pop() {
        let members = match &json.value {
            Value::Object(members) => members,
            Value::List(items) => {
                waiting.extend(items);
                continue;
            }
            _ => continue,
        };
        waiting.extend(members.iter().map(|(_, member)| member));
        let strings = members.iter().filter_map(|(key, member)| match &member.value {
            Value::Text(text, _) => Some([key.to_string(), text.to_lowercase()]),
            _ => None,
        });
        let (words, others): (Vec<_>, Vec<_>) =
            strings.take(MOST_MEMBERS).partition(|[_, text]| is_word(text));
        for [_, word] in words {
            // One that holds the word follows it.
            let is_added =
                |text: &str| !text.contains(&word) && !row.texts().any(|it| holds(it, text));
            let own = others.iter().filter(|[_, text]| is_added(text));
            found.extend(own.map(|attribute| (word.clone(), attribute.clone())));
        }
    }
    found
}
