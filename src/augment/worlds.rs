//! Which of a table's scopes a new target is of.

use rustc_hash::FxHashMap;

use crate::data::{Examples, Split, TokenKind, tokens};

#[derive(Debug)]
pub(super) struct Worlds {
    /// For each word of the targets, the worlds that have it, in order.
    of_word: FxHashMap<String, Vec<usize>>,
    of_row: Vec<usize>,
    /// The first row of each world.
    firsts: Vec<usize>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text, Split::Words).filter(|token| token.kind == TokenKind::Word).map(|token| token.text)
}

impl Worlds {
    pub(super) fn of(examples: &Examples) -> Self {
        let mut this = Self {
            of_word: FxHashMap::default(),
            of_row: vec![0; examples.len()],
            firsts: Vec::new(),
        };
        for (world, rows) in examples.by_scope().into_values().enumerate() {
            this.firsts.push(rows[0]);
            for row in rows {
                this.of_row[row] = world;
                for word in examples.at(row).texts().next_back().into_iter().flat_map(words) {
                    let worlds = this.of_word.entry(word.to_owned()).or_default();
                    worlds.extend((worlds.last() != Some(&world)).then_some(world));
                }
            }
        }
        this
    }

    /// A row of a world that has all the known words of the target: the `parent`, if there is one, or
    /// else the first row of the only such world.
    pub(super) fn home(&self, target: &str, parent: Option<usize>) -> Option<usize> {
        let known = Vec::from_iter(words(target).filter_map(|word| self.of_word.get(word)));
        let has_all =
            |world: &usize| known.iter().all(|worlds| worlds.binary_search(world).is_ok());
        if let Some(parent) = parent {
            return has_all(&self.of_row[parent]).then_some(parent);
        }
        let mut homes =
            known.iter().min_by_key(|worlds| worlds.len())?.iter().filter(|world| has_all(world));
        homes.next().filter(|_| homes.next().is_none()).map(|&world| self.firsts[world])
    }
}
