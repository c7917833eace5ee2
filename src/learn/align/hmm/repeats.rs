//! Symbols that one word stands for several times, as in `jump twice` and `JUMP JUMP`.
//!
//! The two directions can agree on only one of the repeats, since a word picks one symbol.

use super::pieces::Piece;
use crate::data::Links;

/// A symbol that has a link in this share of its rows comes from words, and is no mere syntax.
const LEAST_LINKED: f32 = 0.9;

/// Gives each unlinked repeat of such a symbol the word of its nearest linked repeat.
pub(super) fn link(pieces: &[Piece<'_>], all: &mut [Links], symbols: usize) {
    // For each symbol, the rows that have it, and those that link it.
    let mut rows = vec![[0_u32; 2]; symbols];
    let mut last_row = vec![[usize::MAX; 2]; symbols];
    for (row, ([_, target], links)) in pieces.iter().zip(&*all).enumerate() {
        let present = target.iter().map(|&symbol| (symbol as usize, 0));
        for (symbol, kind) in present.chain(links.iter().map(|&(_, j)| (target[j] as usize, 1))) {
            rows[symbol][kind] += u32::from(last_row[symbol][kind] != row);
            last_row[symbol][kind] = row;
        }
    }
    for ([_, target], links) in pieces.iter().zip(all) {
        let agreed = links.len();
        for (j, &symbol) in target.iter().enumerate() {
            let [present, linked] = rows[symbol as usize];
            if linked as f32 >= LEAST_LINKED * present as f32 {
                let repeats = links[..agreed].iter().filter(|&&(_, at)| target[at] == symbol);
                let nearest = repeats.min_by_key(|&&(_, at)| at.abs_diff(j)).copied();
                links.extend(nearest.filter(|&(_, at)| at != j).map(|(i, _)| (i, j)));
            }
        }
        links.sort_unstable();
    }
}
