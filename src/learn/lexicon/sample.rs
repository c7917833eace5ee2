//! The rows of a large table that a lexicon is learned from.

use crate::data::{Examples, Split, Vocabulary, tokens};
use crate::learn::thresholds::lexicon::{ENOUGH_ROWS, ENOUGH_USES};

/// Rows from all over the table, and any other that has a word which those show too seldom. More uses
/// of common words would cost time and memory, and change no type.
pub(super) fn sample(examples: &Examples, split: Split, rows: Vec<usize>) -> Vec<usize> {
    let step = rows.len().div_ceil(ENOUGH_ROWS);
    if step <= 1 {
        return rows;
    }
    let (mut vocabulary, mut uses, mut words) = (Vocabulary::default(), Vec::new(), Vec::new());
    let mut is_taken = vec![false; rows.len()];
    for at in (0..step).flat_map(|first| (first..rows.len()).step_by(step)) {
        words.clear();
        words.extend(
            tokens(examples.at(rows[at]).text(0), split)
                .map(|it| vocabulary.intern(it.text) as usize),
        );
        uses.resize(vocabulary.len(), 0);
        is_taken[at] = at % step == 0 || words.iter().any(|&word| uses[word] < ENOUGH_USES);
        words.iter().filter(|_| is_taken[at]).for_each(|&word| uses[word] += 1);
    }
    rows.into_iter().zip(is_taken).filter_map(|(row, is_taken)| is_taken.then_some(row)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_table_is_thinned_but_keeps_every_use_of_a_rare_word() {
        let source = |row: usize| if row % 5000 == 1 { "a rare word" } else { "a word" };
        let examples = Examples::from_pairs((0..2 * ENOUGH_ROWS).map(|row| (source(row), "")));
        let taken = sample(&examples, Split::Words, (0..examples.len()).collect());
        assert_eq!(taken.len(), ENOUGH_ROWS + 20);
        assert_eq!(taken.iter().filter(|&&row| row % 5000 == 1).count(), 20);
    }
}
