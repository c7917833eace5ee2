//! For each of a sample of texts, the highest sentence BLEU against any one of many references.
//!
//! BLEU has n-grams of 1 to 4 tokens, with one added to both counts for n above 1 (Lin and Och,
//! 2004). The sample's n-grams are indexed, and each reference is scored against all of it at once.
//!
//! Diversity is that of section 7.1 of the ARCHER paper, which names no smoothing. The scores agree
//! with sacrebleu 2.6.0 with no tokeniser and add-k smoothing.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

const ORDERS: usize = 4;
/// An n-gram that one in this many texts has is quicker to add for all of them.
const COMMON: usize = 8;
/// The references that one thread takes at a time.
const BATCH: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Nearest {
    pub(super) bleu: f64,
    pub(super) reference: usize,
}

/// How often each text of the sample has an n-gram. Counts are floats because those vectorise.
enum Postings {
    Few(Vec<(usize, f32)>),
    All(Vec<f32>),
}

pub(super) struct Index<'a> {
    texts: &'a [&'a [u32]],
    numbers: FxHashMap<&'a [u32], usize>,
    /// Each n-gram's n less 1, and its postings.
    grams: Vec<(usize, Postings)>,
}

impl<'a> Index<'a> {
    pub(super) fn new(texts: &'a [&'a [u32]]) -> Self {
        let mut numbers = FxHashMap::default();
        let mut lists: Vec<(usize, Vec<(usize, f32)>)> = Vec::new();
        for (at, text) in texts.iter().enumerate() {
            for gram in (1..=ORDERS).flat_map(|n| text.windows(n)) {
                let number = *numbers.entry(gram).or_insert_with(|| {
                    lists.push((gram.len() - 1, Vec::new()));
                    lists.len() - 1
                });
                match lists[number].1.last_mut() {
                    Some((last, count)) if *last == at => *count += 1.0,
                    _ => lists[number].1.push((at, 1.0)),
                }
            }
        }
        let postings = |list: Vec<(usize, f32)>| {
            if list.len() * COMMON < texts.len() {
                return Postings::Few(list);
            }
            let mut counts = vec![0.0; texts.len()];
            list.into_iter().for_each(|(at, count)| counts[at] = count);
            Postings::All(counts)
        };
        let grams = lists.into_iter().map(|(order, list)| (order, postings(list))).collect();
        Self { texts, numbers, grams }
    }

    /// Each text's best reference. `own` is empty, or says which reference each text is itself:
    /// that one does not count. Where all score 0, the reference is the first.
    pub(super) fn nearest(&self, references: &[&[u32]], own: &[usize]) -> Vec<Nearest> {
        let none = || vec![Nearest { bleu: 0.0, reference: 0 }; self.texts.len()];
        if self.texts.is_empty() {
            return none();
        }
        let text_of: FxHashMap<usize, usize> = own.iter().copied().zip(0..).collect();
        let mut order: Vec<usize> = (0..references.len()).collect();
        order.sort_by_key(|&at| references[at].len());
        let alike = order.chunk_by(|&a, &b| references[a].len() == references[b].len());
        let batches: Vec<&[usize]> = alike.flat_map(|run| run.chunks(BATCH)).collect();
        // Ties go to the first reference, however the work is divided.
        let better = |(a, b): (Nearest, Nearest)| {
            if (b.bleu, a.reference) > (a.bleu, b.reference) { b } else { a }
        };
        batches
            .into_par_iter()
            .map(|batch| self.nearest_in(batch, references, &text_of))
            .reduce(none, |a, b| a.into_iter().zip(b).map(better).collect())
    }

    /// Among references of one length, the best has the highest product of matches.
    fn nearest_in(
        &self,
        batch: &[usize],
        references: &[&[u32]],
        text_of: &FxHashMap<usize, usize>,
    ) -> Vec<Nearest> {
        let size = self.texts.len();
        let mut matches: [Vec<f32>; ORDERS] = std::array::from_fn(|_| vec![0.0; size]);
        let (mut best, mut best_at) = (vec![0.0f32; size], vec![0u32; size]);
        for (nth, &reference) in (0u32..).zip(batch) {
            self.count_matches(references[reference], &mut matches);
            if let Some(&text) = text_of.get(&reference) {
                matches[0][text] = 0.0;
            }
            let [ones, twos, threes, fours] = matches.each_ref().map(|counts| &counts[..size]);
            let (best, best_at) = (&mut best[..size], &mut best_at[..size]);
            for at in 0..size {
                let product = ones[at] * twos[at] * threes[at] * fours[at];
                let is_better = product > best[at];
                best_at[at] = if is_better { nth } else { best_at[at] };
                best[at] = if is_better { product } else { best[at] };
            }
        }
        let length = references[batch[0]].len();
        let nearest = |at: usize| Nearest {
            bleu: bleu(best[at].into(), self.texts[at].len(), length),
            reference: batch[best_at[at] as usize],
        };
        (0..size).map(nearest).collect()
    }

    /// For each n, the smoothed number of n-grams that each text shares with the reference.
    fn count_matches(&self, reference: &[u32], matches: &mut [Vec<f32>; ORDERS]) {
        matches[0].fill(0.0);
        matches[1..].iter_mut().for_each(|counts| counts.fill(1.0));
        let mut found = Vec::with_capacity(ORDERS * reference.len());
        for start in 0..reference.len() {
            let grams = (1..=ORDERS).map_while(|n| reference.get(start..start + n));
            found.extend(grams.map_while(|gram| self.numbers.get(gram).copied()));
        }
        found.sort_unstable();
        for run in found.chunk_by(|a, b| a == b) {
            let (order, postings) = &self.grams[run[0]];
            let (sums, most) = (&mut matches[*order][..], run.len() as f32);
            let clipped = |count: f32| if count < most { count } else { most };
            match postings {
                Postings::Few(list) => list.iter().for_each(|&(at, n)| sums[at] += clipped(n)),
                Postings::All(counts) => {
                    sums.iter_mut().zip(counts).for_each(|(sum, &n)| *sum += clipped(n));
                }
            }
        }
    }
}

fn bleu(product_of_matches: f64, length: usize, reference_length: usize) -> f64 {
    if product_of_matches == 0.0 {
        return 0.0;
    }
    let smoothed = (1..ORDERS).map(|skipped| (length.saturating_sub(skipped) + 1) as f64);
    let precision = product_of_matches / (length as f64 * smoothed.product::<f64>());
    let brevity = (1.0 - reference_length as f64 / length as f64).min(0.0).exp();
    (brevity * precision.sqrt().sqrt()).min(1.0)
}
