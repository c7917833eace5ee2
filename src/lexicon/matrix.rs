//! A dense binary relation, as a bit for each pair.

use super::Symbol;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Matrix {
    words: Vec<u64>,
    words_in_row: usize,
}

impl Matrix {
    /// There is one if the tuples are pairs, and it takes no more than twice the room that they do.
    pub(super) fn of(members: &[Symbol], arity: usize) -> Option<Self> {
        let size = (arity == 2).then(|| members.iter().map(|it| it.0).max())?? as usize + 1;
        let words_in_row = size.div_ceil(64);
        let count = size.checked_mul(words_in_row).filter(|&count| count <= members.len())?;
        let mut words = vec![0; count];
        for [a, b] in members.as_chunks().0 {
            words[a.index() * words_in_row + b.index() / 64] |= 1 << (b.0 % 64);
        }
        Some(Self { words, words_in_row })
    }

    pub(super) fn has(&self, a: Symbol, b: Symbol) -> bool {
        let word = self.words.get(a.index() * self.words_in_row + b.index() / 64);
        b.index() / 64 < self.words_in_row && word.is_some_and(|word| word >> (b.0 % 64) & 1 == 1)
    }

    /// The pairs that hold one of these symbols.
    pub(super) fn pairs_with(&self, symbols: impl Iterator<Item = Symbol>) -> Self {
        let mut mask = vec![0u64; self.words_in_row];
        for symbol in symbols.filter(|symbol| symbol.index() / 64 < self.words_in_row) {
            mask[symbol.index() / 64] |= 1 << (symbol.0 % 64);
        }
        let mut kept = self.clone();
        for (a, row) in kept.words.chunks_mut(self.words_in_row).enumerate() {
            if mask[a / 64] >> (a % 64) & 1 == 0 {
                row.iter_mut().zip(&mask).for_each(|(word, mask)| *word &= mask);
            }
        }
        kept
    }

    /// The pairs' images under a map of all symbols, unless one is outside the matrix.
    pub(super) fn image(&self, table: &[Symbol]) -> Option<Self> {
        let mut words = vec![0; self.words.len()];
        for (a, row) in self.rows().filter(|(_, row)| row.iter().any(|&word| word != 0)) {
            let images = words.chunks_mut(self.words_in_row).nth(table[a.index()].index())?;
            for (block, &word) in table.chunks(64).zip(row) {
                for image in ones(word).map(|bit| block[bit as usize]) {
                    *images.get_mut(image.index() / 64)? |= 1 << (image.0 % 64);
                }
            }
        }
        Some(Self { words, words_in_row: self.words_in_row })
    }

    /// Replaces the `members` that it was made of by the pairs, in order.
    pub(super) fn list(&self, members: &mut Vec<Symbol>) {
        let (pairs, mut count) = (members.as_chunks_mut().0, 0);
        for (a, row) in self.rows() {
            for (nth, &word) in (0..).zip(row) {
                for bit in ones(word) {
                    pairs[count] = [a, Symbol(64 * nth + bit)];
                    count += 1;
                }
            }
        }
        members.truncate(2 * count);
    }

    fn rows(&self) -> impl Iterator<Item = (Symbol, &[u64])> {
        (0..).map(Symbol).zip(self.words.chunks(self.words_in_row))
    }
}

/// The places of the bits that are set.
fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(lowest)
    })
}
