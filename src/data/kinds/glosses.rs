//! What a note adds that may stand for a word of the row: `Czech Republic is stored as 'CZE'`, or
//! `after 1999 means year >= 2000`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::mentions::is_number;
use crate::data::token::words;
use crate::data::{Example, Replacement, Split, starts_sentence, tokens};

/// For each name that a column adds to its row, the words that it is never seen without.
#[derive(Debug)]
pub(super) struct Glosses(FxHashMap<String, Vec<String>>);

impl Glosses {
    pub(super) fn of(survey: &Survey<'_>, column: usize) -> Self {
        let mut tied = FxHashMap::<String, Vec<String>>::default();
        for (row, cell) in survey.cells(column) {
            let own = || row.mentions.iter().map(|mention| mention.word);
            for name in added_names(row.example, cell.text) {
                let words = tied.entry(name).or_insert_with(|| own().map(str::to_owned).collect());
                words.retain(|word| own().any(|it| it == word));
            }
        }
        Self(tied)
    }

    /// Whether the cell has a name or a number that may be about one of the `moved` words.
    pub(super) fn bear_on(&self, row: Example<'_>, cell: &str, moved: &[Replacement<'_>]) -> bool {
        let is_tied =
            |words: &Vec<String>| moved.iter().any(|it| words.iter().any(|word| word == it.old));
        added_names(row, cell).iter().any(|name| self.0.get(name).is_none_or(is_tied))
            || moved.iter().any(|it| is_number(it.old)) && adds_number(row, cell)
    }
}

fn adds_number(row: Example<'_>, cell: &str) -> bool {
    let known = FxHashSet::from_iter(row.texts().flat_map(words));
    words(cell).any(|word| is_number(&word) && !known.contains(&word))
}

/// The words with a capital of their own that the row's texts lack. A function is no name.
fn added_names(row: Example<'_>, cell: &str) -> Vec<String> {
    let names = tokens(cell, Split::Words).filter(|token| {
        token.text.starts_with(char::is_uppercase)
            && token.text.chars().nth(1).is_some_and(char::is_lowercase)
            && !starts_sentence(cell, token.start)
            && !cell[token.end()..].trim_start().starts_with('(')
    });
    let mut names = Vec::from_iter(names.map(|token| token.text.to_lowercase()));
    if !names.is_empty() {
        let known = FxHashSet::from_iter(row.texts().flat_map(words));
        names.retain(|name| !known.contains(name));
    }
    names
}
