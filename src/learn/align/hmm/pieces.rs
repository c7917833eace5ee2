//! The rows that the model sees: each once, and none too long.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::data::Links;
use crate::learn::align::numbered::NumberPair;

/// Time grows with the cube of a row's length, so a longer one is cut along its diagonal.
pub(super) const MOST_TOKENS: usize = 200;
/// Rows of more tokens share [`HUGE_CELLS`], and are cut finer to keep to that.
const HUGE: usize = 1000;
const HUGE_CELLS: usize = 4_000_000;
const FEWEST_TOKENS: usize = 25;

/// A source and a target, neither of them empty.
pub(super) type Piece<'a> = [&'a [u32]; 2];

pub(super) struct Pieces<'a> {
    pub(super) distinct: IndexSet<Piece<'a>, FxBuildHasher>,
    places: Vec<Place>,
    pairs: usize,
}

/// Where a piece was cut from.
struct Place {
    pair: usize,
    piece: usize,
    starts: [usize; 2],
}

impl<'a> Pieces<'a> {
    pub(super) fn of(pairs: &[NumberPair<'a>]) -> Self {
        let (mut distinct, mut places) = (IndexSet::default(), Vec::new());
        let lengths = pairs.iter().map(|(source, target)| source.len().max(target.len()));
        let huge: usize = lengths.clone().filter(|&length| length > HUGE).sum();
        let finer = (HUGE_CELLS / huge.max(1)).clamp(FEWEST_TOKENS, MOST_TOKENS);
        for (pair, (&(source, target), length)) in pairs.iter().zip(lengths).enumerate() {
            let cuts = length.div_ceil(if length > HUGE { finer } else { MOST_TOKENS });
            for cut in 0..cuts {
                let bounds = |cut: usize| [source, target].map(|side| side.len() * cut / cuts);
                let (starts, ends) = (bounds(cut), bounds(cut + 1));
                let piece = [&source[starts[0]..ends[0]], &target[starts[1]..ends[1]]];
                if piece.iter().all(|side| !side.is_empty()) {
                    places.push(Place { pair, piece: distinct.insert_full(piece).0, starts });
                }
            }
        }
        Self { distinct, places, pairs: pairs.len() }
    }

    /// The links of each pair, from those of each distinct piece.
    pub(super) fn join(&self, links: &[Links]) -> Vec<Links> {
        let mut joined = vec![Links::new(); self.pairs];
        for &Place { pair, piece, starts } in &self.places {
            joined[pair].extend(links[piece].iter().map(|(i, j)| (starts[0] + i, starts[1] + j)));
        }
        joined
    }
}
