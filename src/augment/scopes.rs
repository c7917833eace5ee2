//! Which of a table's scopes a new target is of.

use rustc_hash::FxHashMap;

use crate::data::{Examples, Split, TokenKind, tokens};

#[derive(Debug)]
pub(super) struct Scopes {
    /// For each word of the targets, the scopes that have it, in order.
    of_word: FxHashMap<String, Vec<usize>>,
    of_row: Vec<usize>,
    /// The first row of each scope.
    firsts: Vec<usize>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text, Split::Words).filter(|token| token.kind == TokenKind::Word).map(|token| token.text)
}

impl Scopes {
    pub(super) fn of(examples: &Examples) -> Self {
        let mut this = Self {
            of_word: FxHashMap::default(),
            of_row: vec![0; examples.len()],
            firsts: Vec::new(),
        };
        for (scope, rows) in examples.by_scope().into_values().enumerate() {
            this.firsts.push(rows[0]);
            for row in rows {
                this.of_row[row] = scope;
                for word in examples.at(row).texts().next_back().into_iter().flat_map(words) {
                    let scopes = this.of_word.entry(word.to_owned()).or_default();
                    scopes.extend((scopes.last() != Some(&scope)).then_some(scope));
                }
            }
        }
        this
    }

    /// A row of a scope that has all the known words of the target: the `parent`, if there is one, or
    /// else the first row of the only such scope.
    pub(super) fn row_in_scope_of(&self, target: &str, parent: Option<usize>) -> Option<usize> {
        let known = Vec::from_iter(words(target).filter_map(|word| self.of_word.get(word)));
        let has_all =
            |scope: &usize| known.iter().all(|scopes| scopes.binary_search(scope).is_ok());
        if let Some(parent) = parent {
            return has_all(&self.of_row[parent]).then_some(parent);
        }
        let mut fitting =
            known.iter().min_by_key(|scopes| scopes.len())?.iter().filter(|scope| has_all(scope));
        fitting.next().filter(|_| fitting.next().is_none()).map(|&scope| self.firsts[scope])
    }
}
