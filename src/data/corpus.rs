//! The tokenised corpus: texts as numbers of a [`Vocabulary`], which is what learning and counting read.

use std::ops::Range;

use super::{Examples, Split, Vocabulary, composed, tokens};

/// Rows that each have the same number of texts. All tokens are in one buffer, row after row.
///
/// The vocabulary is kept apart, so that corpora that share one can be compared by their numbers.
pub(crate) struct Corpus {
    width: usize,
    tokens: Vec<u32>,
    /// Where each text starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Corpus {
    /// An empty corpus whose rows will have `width` texts.
    pub(crate) fn new(width: usize) -> Self {
        Self { width, tokens: Vec::new(), bounds: vec![0] }
    }

    /// A row for each example. Each column is the position of a text, and how that is cut.
    pub(crate) fn of(
        examples: &Examples,
        columns: &[(usize, Split)],
        vocabulary: &mut Vocabulary,
    ) -> Self {
        let mut corpus = Self::new(columns.len());
        for example in examples.iter() {
            for &(position, split) in columns {
                let cut = tokens(example.text(position), split);
                corpus.push_text(cut.map(|token| vocabulary.intern(&composed(token.text))));
            }
        }
        corpus
    }

    /// Adds the next text of the row under construction.
    pub(crate) fn push_text(&mut self, tokens: impl IntoIterator<Item = u32>) {
        self.tokens.extend(tokens);
        self.bounds.push(self.tokens.len());
    }

    /// The number of rows.
    pub(crate) fn len(&self) -> usize {
        (self.bounds.len() - 1).checked_div(self.width).unwrap_or(0)
    }

    pub(crate) fn text(&self, row: usize, column: usize) -> &[u32] {
        self.texts(row, column..column + 1)
    }

    /// The texts of neighbouring columns, end to end.
    pub(crate) fn texts(&self, row: usize, columns: Range<usize>) -> &[u32] {
        crate::interrupt::poll();
        let bounds = &self.bounds[row * self.width..];
        &self.tokens[bounds[columns.start]..bounds[columns.end]]
    }

    /// Each row's texts, end to end.
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.len()).map(|row| self.row(row))
    }

    pub(crate) fn row(&self, row: usize) -> &[u32] {
        self.texts(row, 0..self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_is_cut_its_own_way_into_one_vocabulary() {
        let examples = Examples::from_pairs([("ab a", "ba"), ("", "\u{e9}e\u{301}")]);
        let columns = [(1, Split::Characters), (0, Split::Words)];
        let corpus = Corpus::of(&examples, &columns, &mut Vocabulary::default());
        assert_eq!([corpus.text(0, 0), corpus.text(0, 1)], [[0, 1], [2, 1]]);
        assert_eq!(Vec::from_iter(corpus.rows()), [&[0, 1, 2, 1][..], &[3, 3]]);
    }
}
