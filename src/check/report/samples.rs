//! Choosing rows, and showing how they differ from their nearest training rows.

use std::ops::Range;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use similar::{Algorithm, DiffTag};

use super::bleu::Index;
use super::figures::{Comparison, Piece, Sample};
use super::rows::{Layout, RowSet};
use crate::data::{Split, Token, tokens};

/// A longer text is cut short, which also bounds the work of comparing it.
const SHOWN_TOKENS: usize = 500;

/// Up to `most` different numbers below `count`, in a seeded order.
pub(super) fn draw(count: usize, most: usize, seed: u64) -> Vec<usize> {
    let mut all: Vec<usize> = (0..count).collect();
    all.shuffle(&mut rand_pcg::Pcg64Mcg::seed_from_u64(seed));
    all.truncate(most);
    all
}

/// Each row beside its `original`, or if it has none, beside the training row nearest by BLEU.
pub(super) fn compare(
    set: &RowSet<'_>,
    rows: &[usize],
    train: &RowSet<'_>,
    layouts: &[Layout],
    original: impl Fn(usize) -> Option<usize>,
) -> Vec<Sample> {
    let shown = Vec::from_iter(rows.iter().map(|&row| set.tokens.row(row)));
    let known = Vec::from_iter(train.tokens.rows());
    let sample = |row: usize, nearest: usize| {
        let (new, old) = (set.examples.at(row), train.examples.at(nearest));
        let mut texts = Vec::new();
        for layout in layouts {
            for &at in &layout.texts {
                let [nearest, new] = marked([old.text(at), new.text(at)], layout.split);
                texts.push(Comparison { field: layout.name.clone(), new, nearest });
            }
        }
        let (row, nearest_row) = (row + 1, nearest + 1);
        Sample { row, verdict: None, cause: None, nearest_row, texts, has_other_picture: false }
    };
    let nearest = Index::new(&shown).nearest(&known, &[]);
    let pairs = rows.iter().zip(nearest);
    pairs.map(|(&row, nearest)| sample(row, original(row).unwrap_or(nearest.reference))).collect()
}

fn marked(texts: [&str; 2], split: Split) -> [Vec<Piece>; 2] {
    let cut = texts.map(|text| Vec::from_iter(tokens(text, split).take(SHOWN_TOKENS)));
    let [old, new] = cut.each_ref().map(|cut| Vec::from_iter(cut.iter().map(|token| token.text)));
    let mut changes = [Vec::new(), Vec::new()];
    for edit in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old, new) = edit.as_tag_tuple();
        for (runs, run) in changes.iter_mut().zip([old, new]) {
            runs.extend((tag != DiffTag::Equal && !run.is_empty()).then_some(run));
        }
    }
    [0, 1].map(|side| pieces(texts[side], &cut[side], &changes[side]))
}

fn pieces(text: &str, cut: &[Token<'_>], changes: &[Range<usize>]) -> Vec<Piece> {
    let piece = |text: &str, changed| Piece { text: text.to_owned(), changed };
    let (mut pieces, mut done) = (Vec::new(), 0);
    for run in changes {
        let (start, end) = (cut[run.start].start, cut[run.end - 1].end());
        pieces.extend([piece(&text[done..start], false), piece(&text[start..end], true)]);
        done = end;
    }
    let end = cut.last().map_or(0, Token::end);
    pieces.push(piece(&text[done..end], false));
    pieces.extend((!text[end..].trim().is_empty()).then(|| piece(" …", false)));
    pieces.retain(|piece| !piece.text.is_empty());
    pieces
}
