//! IBM Models 1 and 2 (Brown et al. 1993).

use rustc_hash::FxHashMap;

use super::numbered::{NumberPair, Numbered};
use super::{Aligner, Links, TokenPair, refuse_long_pairs};
use crate::wording::counted;
use crate::{Error, Result};

/// IBM Model 1, trained in both directions. It keeps the links on which the two agree.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Ibm1;

/// IBM Model 2, started from Model 1 and trained in both directions. It keeps the links on which the two agree.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Ibm2;

const MOST_CELLS: usize = 150_000_000;
/// Each takes about 50 bytes.
const MOST_DISTINCT_PAIRS: usize = 20_000_000;
const ROUNDS_PER_MODEL: usize = 5;

impl Aligner for Ibm1 {
    fn align(&self, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>> {
        align(1, pairs)
    }
}

impl Aligner for Ibm2 {
    fn align(&self, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>> {
        align(2, pairs)
    }
}

fn align(model: usize, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>> {
    let name = format!("IBM Model {model}");
    refuse_long_pairs(&name, pairs)?;
    let cells = pairs.iter().map(|(source, target)| source.len() * target.len());
    let cells = cells.fold(0, usize::saturating_add);
    if cells > MOST_CELLS {
        return Err(Error::Usage(format!(
            "{name} takes up to {} of tokens in all, but there are {}\n  help: `hmm` takes any number",
            counted(MOST_CELLS, "pair"),
            counted(cells, "pair")
        )));
    }
    let numbered = Numbered::exact(pairs);
    let pairs = numbered.pairs();
    let reversed: Vec<NumberPair<'_>> =
        pairs.iter().map(|&(source, target)| (target, source)).collect();
    let train = |pairs| Some(Model::new(pairs)?.train(model));
    let (Some(forward), Some(backward)) = rayon::join(|| train(&pairs), || train(&reversed)) else {
        return Err(Error::Usage(format!(
            "{name} takes up to {} of words, but there are more\n  help: `hmm` takes any number",
            counted(MOST_DISTINCT_PAIRS, "distinct pair")
        )));
    };
    let agreed = |(sources, targets): (Vec<Option<usize>>, Vec<Option<usize>>)| {
        let links = sources.into_iter().enumerate().filter_map(|(j, i)| Some((i?, j)));
        links.filter(|&(i, j)| targets[i] == Some(j)).collect()
    };
    Ok(forward.into_iter().zip(backward).map(agreed).collect())
}

/// One direction. A pair has a *cell* for each target token and each source token, or none, that
/// may have produced it.
struct Model {
    shapes: Vec<Shape>,
    /// For each cell of each pair, its index in `translation`.
    cells: Vec<u32>,
    /// P(target token | source token).
    translation: Vec<f64>,
    /// For each entry of `translation`, its source token plus 1, or 0 for none.
    given: Vec<u32>,
    /// P(source position | target position, both lengths), by cell.
    position: Vec<f64>,
}

struct Shape {
    /// The source's length plus 1.
    width: usize,
    cells: std::ops::Range<usize>,
    first_position: usize,
}

impl Model {
    /// `None` if there are too many distinct pairs.
    fn new(pairs: &[NumberPair<'_>]) -> Option<Self> {
        let (mut shapes, mut cells, mut given, mut position) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut entries: FxHashMap<(u32, u32), u32> = FxHashMap::default();
        let mut by_lengths: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for &(source, target) in pairs {
            let (width, start) = (source.len() + 1, cells.len());
            for &produced in target {
                for producer in
                    std::iter::once(0).chain(source.iter().map(|token| token.saturating_add(1)))
                {
                    cells.push(*entries.entry((producer, produced)).or_insert_with(|| {
                        given.push(producer);
                        given.len() as u32 - 1
                    }));
                }
            }
            if given.len() > MOST_DISTINCT_PAIRS {
                return None;
            }
            let first_position = *by_lengths.entry((width, target.len())).or_insert_with(|| {
                position.resize(position.len() + width * target.len(), 1.0);
                position.len() - width * target.len()
            });
            shapes.push(Shape { width, cells: start..cells.len(), first_position });
        }
        Some(Self { shapes, cells, translation: vec![1.0; given.len()], given, position })
    }

    /// For each target token of each pair, the source token that most likely produced it.
    fn train(mut self, model: usize) -> Vec<Vec<Option<usize>>> {
        for round in 0..model * ROUNDS_PER_MODEL {
            self.improve(round >= ROUNDS_PER_MODEL);
        }
        let best = |(cells, start): (&[u32], usize)| {
            let scores = self.scores(cells, start).enumerate();
            scores.min_by(|a, b| b.1.total_cmp(&a.1)).and_then(|(column, _)| column.checked_sub(1))
        };
        self.shapes.iter().map(|shape| self.choices(shape).map(best).collect()).collect()
    }

    /// For each target token, its cells and where they start in `position`.
    fn choices<'a>(&'a self, shape: &Shape) -> impl Iterator<Item = (&'a [u32], usize)> {
        crate::interrupt::poll();
        self.cells[shape.cells.clone()]
            .chunks(shape.width)
            .zip((shape.first_position..).step_by(shape.width))
    }

    fn scores<'a>(&'a self, cells: &'a [u32], start: usize) -> impl Iterator<Item = f64> {
        cells
            .iter()
            .zip(&self.position[start..])
            .map(|(&entry, position)| self.translation[entry as usize] * position)
    }

    /// One round of expectation maximisation.
    fn improve(&mut self, learn_positions: bool) {
        let mut translation = vec![0.0; self.translation.len()];
        // One pseudo-count for each position keeps a rare pair of lengths from fitting itself.
        let mut position = vec![1.0; self.position.len()];
        for (cells, start) in self.shapes.iter().flat_map(|shape| self.choices(shape)) {
            let total = self.scores(cells, start).sum::<f64>().max(f64::MIN_POSITIVE);
            for (column, score) in self.scores(cells, start).enumerate() {
                translation[cells[column] as usize] += score / total;
                position[start + column] += score / total;
            }
        }
        let mut totals: FxHashMap<u32, f64> = FxHashMap::default();
        self.given
            .iter()
            .zip(&translation)
            .for_each(|(&token, count)| *totals.entry(token).or_default() += count);
        translation
            .iter_mut()
            .zip(&self.given)
            .for_each(|(count, token)| *count /= totals[token].max(f64::MIN_POSITIVE));
        self.translation = translation;
        if learn_positions {
            // These need no normalising: only ratios among one target token's cells are used.
            self.position = position;
        }
    }
}
