//! When a row has a held-out sentence: the one notion behind `--exclude` and `report --test`.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use rustc_hash::FxHashMap;
use serde_json::Value;
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::chat::Conversation;
use super::{Example, Examples, fold, mix};

/// The texts of held-out rows, from all their columns.
#[derive(Default)]
pub(crate) struct HeldOut {
    /// For the key of each text, the rows that have it, in order.
    rows: FxHashMap<u64, SmallVec<[usize; 1]>>,
}

impl HeldOut {
    pub(crate) fn new(sets: &[&Examples]) -> Self {
        let mut held_out = Self::default();
        for (row, example) in sets.iter().flat_map(|set| set.iter()).enumerate() {
            for cell in example.texts().chain(example.cells().map(|(_, cell)| cell.text)) {
                let mut add = |key| held_out.rows.entry(key).or_default().push(row);
                each_text(cell, &mut |text| add(key(text)));
                // The beginnings of a long conversation are too many to copy.
                if let Some(Ok(whole)) =
                    Conversation::is_one(cell).then(|| Conversation::parse(cell))
                    && whole.has_many_ends()
                {
                    prefix_keys(&whole.source()).for_each(add);
                }
            }
        }
        held_out
    }

    /// Whether one held-out row has all of the example's sources.
    pub(crate) fn holds(&self, example: Example<'_>) -> bool {
        if self.rows.is_empty() {
            return false;
        }
        let lists = example.sources().map(|text| self.rows.get(&key(text)));
        let Some(lists) = lists.collect::<Option<SmallVec<[_; 2]>>>() else { return false };
        let is_in_all = |row: &usize| lists.iter().all(|rows| rows.binary_search(row).is_ok());
        lists.iter().min_by_key(|rows| rows.len()).is_some_and(|rows| rows.iter().any(is_in_all))
    }
}

impl Examples {
    /// For each example, whether [`RunOptions::exclude`](crate::RunOptions::exclude) would keep it out.
    pub fn are_held_out(&self, exclude: &[&Self]) -> Vec<bool> {
        let held_out = HeldOut::new(exclude);
        self.iter().map(|example| held_out.holds(example)).collect()
    }
}

impl<'a> Example<'a> {
    /// A hash of the sources, by which a held-out one is told. It ignores case, spacing, and punctuation
    /// at either end. Another release may give other numbers, so do not store them.
    pub fn source_fingerprint(self) -> u64 {
        let mut keys = SmallVec::<[u64; 2]>::from_iter(self.sources().map(key));
        keys.sort_unstable();
        keys.into_iter().fold(0, mix)
    }

    /// The texts in the first field.
    fn sources(self) -> impl Iterator<Item = &'a str> {
        let fields = self.table.fields();
        self.texts().zip(fields).filter(|(_, field)| **field == fields[0]).map(|(text, _)| text)
    }
}

/// Visits the cell, and the strings inside it if it is JSON.
pub(super) fn each_text(cell: &str, visit: &mut dyn FnMut(&str)) {
    if !cell.is_empty() {
        visit(cell);
    }
    if cell.starts_with(['[', '{']) {
        serde_json::from_str(cell).iter().for_each(|json| each_string(json, visit));
    }
    // A new conversation may end at any call, and its source is all of the user's turns until then.
    if let Some(Ok(whole)) = Conversation::is_one(cell).then(|| Conversation::parse(cell)) {
        whole
            .early_ends()
            .chain([whole.last()])
            .for_each(|end| visit(&whole.words_until(end).text));
    }
}

fn each_string(json: &Value, visit: &mut dyn FnMut(&str)) {
    match json {
        Value::String(text) => visit(text),
        Value::Array(items) => {
            // The list may be a sentence's tokens.
            let tokens: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
            tokens.iter().for_each(|tokens| visit(&tokens.join(" ")));
            items.iter().for_each(|item| each_string(item, visit));
        }
        Value::Object(members) => members.values().for_each(|value| each_string(value, visit)),
        _ => {}
    }
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

fn key(text: &str) -> u64 {
    let folded = folded(text);
    let bare = folded.trim_end_matches(is_mark).trim_start_matches(is_opening_mark);
    xxh3_64(if bare.is_empty() { &folded } else { bare }.as_bytes())
}

/// The [`key`] of the first line, of the first two, and so on, in one pass.
fn prefix_keys(text: &str) -> impl Iterator<Item = u64> {
    let (mut hash, mut marks, mut last) = (Xxh3::new(), String::new(), None::<char>);
    text.lines().map(folded).map(move |line| {
        let line = if last.is_none() { line.trim_start_matches(is_opening_mark) } else { &line };
        if last.is_some_and(char::is_numeric) && line.starts_with(char::is_numeric) {
            marks.push(' ');
        }
        // Final punctuation counts only once more text follows it.
        let bare = line.trim_end_matches(is_mark);
        if !bare.is_empty() {
            hash.update((std::mem::take(&mut marks) + bare).as_bytes());
        }
        marks += &line[bare.len()..];
        last = line.chars().next_back().or(last);
        hash.digest()
    })
}

fn is_mark(c: char) -> bool {
    GeneralCategoryGroup::Punctuation.contains(category(c))
}

/// `-5` and `.5` are not `5`.
fn is_opening_mark(c: char) -> bool {
    is_mark(c) && !"-.".contains(c)
}

/// The text in no case, and with only those spaces that part two numbers.
pub(crate) fn folded(text: &str) -> String {
    let (mut folded, mut is_apart) = (String::with_capacity(text.len()), false);
    let mut push = |c: char| {
        if c.is_whitespace() {
            return is_apart = true;
        }
        if std::mem::take(&mut is_apart) && c.is_numeric() && folded.ends_with(char::is_numeric) {
            folded.push(' ');
        }
        match c {
            // What most programs leave of `İ` in lower case.
            '\u{307}' if folded.ends_with('i') => {}
            '‘' | '’' => folded.push('\''),
            '“' | '”' => folded.push('"'),
            _ => folded.push(c),
        }
    };
    if text.is_ascii() {
        text.chars().for_each(|c| push(c.to_ascii_lowercase()));
    } else {
        let visible = text.chars().filter(|&c| category(c) != GeneralCategory::Format);
        fold(&String::from_iter(visible.nfkd())).nfkd().for_each(push);
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_the_same_in_any_case_spacing_and_final_punctuation() {
        for (a, b) in [
            ("die große Straße", "DIE GROSSE STRASSE!"),
            ("ılık İzmir", "ILIK izmir…"),
            ("οδος", "ΟΔΟΣ;"),
            ("dónde está", "¿Do\u{301}nde  está ?"),
            ("it's late, no", "“It ’s\u{a0}late , no?”"),
            ("去 北京", "去北京。"),
            ("घर जाओ", "घर जाओ।"),
        ] {
            assert_eq!(key(a), key(b), "{b}");
        }
        for (a, b) in [("1 23", "12 3"), ("-5", "5"), ("eat 🍎", "eat 🍌"), ("?", "!"), ("é", "e")]
        {
            assert_ne!(key(a), key(b), "{b}");
        }
    }

    #[test]
    fn the_keys_of_a_text_by_its_lines_are_those_of_its_beginnings() {
        let lines = ["¿Qué tal?", "", "?!", "Room 4", "5 more, Straße.", "(ok)"];
        let each = (1..=lines.len()).map(|count| key(&lines[..count].join("\n")));
        assert!(prefix_keys(&lines.join("\n")).eq(each));
    }
}
