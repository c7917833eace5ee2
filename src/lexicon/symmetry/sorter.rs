//! Sorting a cell's vertices by their keys, which are mostly small counts.

use crate::lexicon::Symbol;

/// Up to this many, a comparison sort is quicker than a counting sort.
const FEW: usize = 8;

/// Scratch space.
#[derive(Default)]
pub(super) struct Sorter {
    keyed: Vec<(u32, Symbol)>,
    starts: Vec<u32>,
}

impl Sorter {
    /// Sorts some vertices, and adds to `sizes` how many have each key.
    pub(super) fn sort(
        &mut self,
        vertices: &mut [Symbol],
        key: impl Fn(Symbol) -> u32,
        sizes: &mut Vec<u32>,
    ) {
        let Self { keyed, starts } = self;
        keyed.clear();
        keyed.extend(vertices.iter().map(|&vertex| (key(vertex), vertex)));
        let (least, most) =
            keyed.iter().fold((u32::MAX, 0), |(least, most), it| (it.0.min(least), it.0.max(most)));
        if vertices.len() <= FEW || (most - least) as usize > 2 * vertices.len() {
            keyed.sort_unstable_by_key(|&(key, _)| key);
            vertices.iter_mut().zip(&*keyed).for_each(|(slot, &(_, vertex))| *slot = vertex);
            return sizes.extend(keyed.chunk_by(|a, b| a.0 == b.0).map(|it| it.len() as u32));
        }
        starts.clear();
        starts.resize((most - least) as usize + 1, 0);
        let starts = starts.as_mut_slice();
        keyed.iter().for_each(|&(key, _)| starts[(key - least) as usize] += 1);
        sizes.extend(starts.iter().filter(|&&size| size > 0));
        starts.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        for &(key, vertex) in &*keyed {
            let next = &mut starts[(key - least) as usize];
            vertices[*next as usize] = vertex;
            *next += 1;
        }
    }
}
