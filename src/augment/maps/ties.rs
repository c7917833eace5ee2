//! Swaps of words that a lexicon's relations tie to other symbols, which need not be in the row.

use std::sync::OnceLock;

use super::strategy::Moves;
use crate::lexicon::{Group, Lexicon, Symbol, Words};

#[derive(Debug)]
pub(super) struct Ties {
    group: OnceLock<Group>,
    /// Whether each symbol is related, or is joined to such a one by meanings or lemmas.
    is_tied: Vec<bool>,
}

impl Ties {
    pub(super) fn of(lexicon: &Lexicon, words: &Words) -> Self {
        let mut is_tied = vec![false; lexicon.len()];
        let mut pending = Vec::from_iter(lexicon.symbols().filter(|&it| words.is_related(it)));
        let structure = lexicon.structure();
        while let Some(symbol) = pending.pop() {
            if !std::mem::replace(&mut is_tied[symbol.index()], true) {
                pending.extend(words.meanings(symbol).iter().chain(words.meant_by(symbol)));
                // A tied attribute ties its words, and a tied word its lemma. Its gender stays free.
                for &fact in structure.facts_of(symbol).iter().filter(|_| words.has_features()) {
                    match *structure.tuple(fact) {
                        [word, value] if value == symbol && lexicon.is_attribute(value) => {
                            pending.push(word)
                        }
                        [_, lemma] if lexicon.is_lemma(fact.relation) => pending.push(lemma),
                        _ => {}
                    }
                }
            }
        }
        Self { group: OnceLock::new(), is_tied }
    }

    pub(super) fn has(&self, symbol: Symbol) -> bool {
        self.is_tied[symbol.index()]
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.is_tied.contains(&true)
    }

    /// Whether the lexicon stays whole if just these two words and their meanings change places.
    pub(super) fn allow(&self, (lexicon, words): (&Lexicon, &Words), pair: [Symbol; 2]) -> bool {
        if !pair.iter().any(|&it| self.has(it)) {
            return true;
        }
        let [mine, theirs] = pair.map(|it| words.meanings(it));
        let own = mine.iter().filter(|it| !theirs.contains(it));
        let pairs =
            own.zip(theirs.iter().filter(|it| !mine.contains(it))).chain([(&pair[0], &pair[1])]);
        let moves = Moves::from_iter(pairs.flat_map(|(&a, &b)| [(a, b), (b, a)]));
        lexicon.check(&moves).is_ok()
    }

    /// What a symmetry that takes `word` to `other` does to the tied ones of these symbols.
    pub(super) fn carry(
        &self,
        lexicon: &Lexicon,
        [word, other]: [Symbol; 2],
        symbols: &[Symbol],
    ) -> Option<Moves> {
        let symmetry = self.group(lexicon).taking(lexicon, word, other)?;
        let moves = symbols.iter().filter(|&&it| self.has(it)).map(|&it| (it, symmetry.apply(it)));
        Some(moves.filter(|(from, to)| from != to).collect())
    }

    pub(super) fn can_move(&self, lexicon: &Lexicon, word: Symbol) -> bool {
        !self.has(word) || self.group(lexicon).orbit(word).len() > 1
    }

    fn group(&self, lexicon: &Lexicon) -> &Group {
        self.group.get_or_init(|| Group::of(lexicon))
    }
}
