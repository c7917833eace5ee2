//! Swaps of words that a lexicon's relations tie to other symbols, which need not be in the row.

use std::sync::OnceLock;

use super::strategy::Moves;
use crate::lexicon::{Builder, Group, Lexicon, Stated, Symbol, Words};

#[derive(Debug)]
pub(super) struct Ties {
    /// The lexicon without its features, if it has any. Those are kept within each row, so that a
    /// noun may change its gender though the genders have unequally many.
    featureless: Option<Lexicon>,
    group: OnceLock<Group>,
    /// Whether each symbol is related, or is joined to such a one by meanings.
    is_tied: Vec<bool>,
}

impl Ties {
    pub(super) fn of(lexicon: &Lexicon, words: &Words) -> Self {
        let mut is_tied = vec![false; lexicon.len()];
        let mut pending = Vec::from_iter(lexicon.symbols().filter(|&it| words.is_related(it)));
        let featureless = (words.has_features() && !pending.is_empty()).then(|| {
            let mut builder = Builder::default();
            for symbol in lexicon.symbols() {
                builder.declare(lexicon.name(symbol), lexicon.sign(symbol).clone());
            }
            for it in lexicon.structure().relations().iter().filter(|it| !lexicon.is_feature(it)) {
                builder.add_relation(&it.name, it.arity, it.members.clone(), Stated::Together(0));
            }
            builder.finish()
        });
        while let Some(symbol) = pending.pop() {
            if !std::mem::replace(&mut is_tied[symbol.index()], true) {
                pending.extend(words.meanings(symbol).iter().chain(words.meant_by(symbol)));
            }
        }
        Self { featureless, group: OnceLock::new(), is_tied }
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
        self.featureless.as_ref().unwrap_or(lexicon).check(&moves).is_ok()
    }

    /// What a symmetry that takes `word` to `other` does to the tied ones of these symbols.
    pub(super) fn carry(
        &self,
        lexicon: &Lexicon,
        [word, other]: [Symbol; 2],
        symbols: &[Symbol],
    ) -> Option<Moves> {
        let whole = self.featureless.as_ref().unwrap_or(lexicon);
        let symmetry = self.group(lexicon).taking(whole, word, other)?;
        let moves = symbols.iter().filter(|&&it| self.has(it)).map(|&it| (it, symmetry.apply(it)));
        Some(moves.filter(|(from, to)| from != to).collect())
    }

    pub(super) fn can_move(&self, lexicon: &Lexicon, word: Symbol) -> bool {
        !self.has(word) || self.group(lexicon).orbit(word).len() > 1
    }

    fn group(&self, lexicon: &Lexicon) -> &Group {
        self.group.get_or_init(|| Group::of(self.featureless.as_ref().unwrap_or(lexicon)))
    }
}
