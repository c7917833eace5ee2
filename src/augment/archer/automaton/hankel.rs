//! Counts of substrings as a sparse Hankel matrix, and the choice of its rows and columns.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::END;

/// The symbol that stands before each sequence.
pub(super) const START: u32 = u32::MAX;

/// The prefixes and suffixes that index a block of the matrix. The first of each is empty.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Basis {
    pub(super) prefixes: Vec<Vec<u32>>,
    pub(super) suffixes: Vec<Vec<u32>>,
}

/// How often a prefix was followed by a suffix, perhaps with a symbol between.
pub(super) type Entry = (u32, u32, f32);

pub(super) fn bracketed(sequences: &[Vec<u32>]) -> Vec<Vec<u32>> {
    sequences.iter().map(|sequence| [&[START], &sequence[..], &[END]].concat()).collect()
}

impl Basis {
    /// A maximum matching between the prefixes and suffixes of up to `reach` symbols, which keeps the
    /// matrix's structural rank (Quattoni et al. 2017). Frequent ones come first, and `most` are kept.
    pub(super) fn choose(texts: &[Vec<u32>], reach: usize, most: usize) -> Self {
        let mut counts: FxHashMap<&[u32], u32> = FxHashMap::default();
        for text in texts {
            for piece in (1..=reach).flat_map(|length| text.windows(length)) {
                *counts.entry(piece).or_default() += 1;
            }
        }
        let mut pieces = Vec::from_iter(counts);
        pieces.sort_unstable_by_key(|&(piece, count)| (Reverse(count), piece.len(), piece));
        let pieces = pieces.into_iter().take(4 * most).map(|(piece, _)| piece.to_vec());
        let pieces: Vec<Vec<u32>> = std::iter::once(Vec::new()).chain(pieces).collect();
        let all = Self { prefixes: pieces.clone(), suffixes: pieces };

        let mut columns_of = vec![Vec::new(); all.prefixes.len()];
        for (prefix, suffix, _) in all.block(texts) {
            if suffix != 0 {
                columns_of[prefix as usize].push(suffix);
            }
        }
        let row_of = matching(&columns_of, most);
        let mut is_row = vec![false; row_of.len()];
        row_of.iter().flatten().for_each(|&row| is_row[row] = true);
        let kept = |is_kept: &dyn Fn(usize) -> bool| {
            let places = (0..row_of.len()).filter(|&at| at == 0 || is_kept(at));
            places.map(|at| all.prefixes[at].clone()).collect()
        };
        Self { prefixes: kept(&|at| is_row[at]), suffixes: kept(&|at| row_of[at].is_some()) }
    }

    /// The matrix's entries that are not 0, in order.
    pub(super) fn block(&self, texts: &[Vec<u32>]) -> Vec<Entry> {
        self.count(texts, 0).into_iter().map(|(_, entry)| entry).collect()
    }

    /// The same, for each symbol between prefix and suffix.
    pub(super) fn shifted_blocks(&self, texts: &[Vec<u32>]) -> Vec<(u32, Entry)> {
        self.count(texts, 1)
    }

    fn count(&self, texts: &[Vec<u32>], gap: usize) -> Vec<(u32, Entry)> {
        let index = |pieces: &'_ [Vec<u32>]| -> FxHashMap<Vec<u32>, u32> {
            pieces.iter().cloned().zip(0..).collect()
        };
        let (prefixes, suffixes) = (index(&self.prefixes), index(&self.suffixes));
        let reach = self.prefixes.iter().chain(&self.suffixes).map(Vec::len).max().unwrap_or(0);
        let mut counts: FxHashMap<(u32, u32, u32), f32> = FxHashMap::default();
        for text in texts {
            for at in 0..=text.len() - gap {
                let (before, after) = (&text[..at], &text[at + gap..]);
                let rows = (0..=reach.min(at)).filter_map(|n| prefixes.get(&before[at - n..]));
                let columns =
                    (0..=reach.min(after.len())).filter_map(|n| suffixes.get(&after[..n]));
                let columns: Vec<&u32> = columns.collect();
                let between = if gap == 0 { END } else { text[at] };
                for &row in rows {
                    for &&column in &columns {
                        *counts.entry((between, row, column)).or_default() += 1.0;
                    }
                }
            }
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|&(key, _)| key);
        counts
            .into_iter()
            .map(|((between, row, column), count)| (between, (row, column, count)))
            .collect()
    }
}

/// For each column, its row. Rows are matched in order, and never lose their match, so those that
/// come first are preferred: a general matching routine would not promise that.
fn matching(columns_of: &[Vec<u32>], most: usize) -> Vec<Option<usize>> {
    let mut row_of: Vec<Option<usize>> = vec![None; columns_of.len()];
    // A column that led nowhere leads nowhere until the matching changes.
    let mut tried_at = vec![usize::MAX; columns_of.len()];
    let mut size = 0;
    for first in 1..columns_of.len() {
        // Each row on the path, and how many of its columns have been tried.
        let mut path = vec![(first, 0)];
        while let Some(&(row, tried)) = path.last() {
            let columns = &columns_of[row];
            let is_free = |&&column: &&u32| row_of[column as usize].is_none();
            if let Some(&free) = (tried == 0).then(|| columns.iter().find(is_free)).flatten() {
                row_of[free as usize] = Some(row);
                for &(row, tried) in &path[..path.len() - 1] {
                    row_of[columns_of[row][tried - 1] as usize] = Some(row);
                }
                size += 1;
                break;
            }
            path.pop();
            if let Some(&column) = columns.get(tried) {
                path.push((row, tried + 1));
                if std::mem::replace(&mut tried_at[column as usize], size) != size {
                    path.extend(row_of[column as usize].map(|holder| (holder, 0)));
                }
            }
        }
        if size == most {
            break;
        }
    }
    row_of
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_earlier_row_moves_aside_and_keeps_a_match() {
        let columns_of = [vec![], vec![1, 2], vec![1], vec![1, 2], vec![2, 3]];
        assert_eq!(matching(&columns_of, 9), [None, Some(2), Some(1), Some(4), None]);
    }
}
