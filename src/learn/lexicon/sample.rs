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
