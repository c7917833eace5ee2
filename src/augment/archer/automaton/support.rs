//! Which symbols may come next, and how likely each is to lead on to a long enough sequence.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::END;
use super::ngram::{Context, context};

/// A sequence's first symbols, up to this many, are its *opening*.
const OPENING: usize = 3;

#[derive(Debug)]
pub(crate) struct Support {
    window: usize,
    /// What may follow a context, within the opening and after it, in ascending order.
    followers: FxHashMap<Context, [Vec<u32>; 2]>,
    /// By a number and a symbol, the chance that at least that many symbols follow it.
    survival: Vec<Vec<f32>>,
    neighbours: Option<Neighbours>,
}

/// Symbols have kinds, or none with 0. This says which kind may be the next after which.
#[derive(Debug)]
struct Neighbours {
    kinds: Vec<u32>,
    width: usize,
    allowed: Vec<bool>,
}

impl Support {
    /// Only runs of `window` symbols that the sequences have are allowed.
    ///
    /// A symbol that `is_placed` must also go on as it does in that part of a sequence: `has` follows
    /// `which state`, in the opening, but hardly `what is the largest state`.
    pub(crate) fn new(
        window: usize,
        sequences: &[Vec<u32>],
        is_placed: &[bool],
        min_length: usize,
    ) -> Self {
        let mut counts: FxHashMap<Context, BTreeMap<u32, [usize; 2]>> = FxHashMap::default();
        let mut pairs: BTreeMap<(u32, u32), f32> = BTreeMap::new();
        for sequence in sequences {
            for (at, &symbol) in sequence.iter().chain([&END]).enumerate() {
                let after = counts.entry(context(&sequence[..at], window - 1)).or_default();
                after.entry(symbol).or_default()[usize::from(at > OPENING)] += 1;
                *pairs.entry((sequence[..at].last().map_or(END, |&it| it), symbol)).or_default() +=
                    1.0;
            }
        }
        let allowed = |(context, after): (Context, BTreeMap<u32, [usize; 2]>)| {
            let is_placed = context.last().is_some_and(|&last| is_placed[last as usize]);
            let parts = [0, 1].map(|part| {
                let fits = |seen: &[usize; 2]| !is_placed || seen[1 - part] < 2 + 10 * seen[part];
                after.iter().filter(|(_, seen)| fits(seen)).map(|(&symbol, _)| symbol).collect()
            });
            (context, parts)
        };
        let followers = counts.into_iter().map(allowed).collect();
        Self {
            window,
            followers,
            neighbours: None,
            survival: survival(&pairs, is_placed.len(), min_length),
        }
    }

    /// Lets the second of each pair follow the first, if that is all the window looks at.
    pub(crate) fn allow(&mut self, pairs: &BTreeSet<(u32, u32)>) {
        for &(first, second) in pairs.iter().filter(|_| self.window == 2) {
            for part in self.followers.get_mut(&[first][..]).into_iter().flatten() {
                if let Err(at) = part.binary_search(&second) {
                    part.insert(at, second);
                }
            }
        }
    }

    /// From now on, the next symbol that has a kind must have one that the sequences show there, or
    /// that `pairs` allows.
    pub(crate) fn restrict(
        &mut self,
        kinds: &[u32],
        pairs: &BTreeSet<(u32, u32)>,
        sequences: &[Vec<u32>],
    ) {
        // The kinds are few, but their numbers may be as high as the vocabulary is large.
        let numbers: IndexSet<u32> = [0].into_iter().chain(kinds.iter().copied()).collect();
        let number = |kind: &u32| numbers.get_index_of(kind).map(|at| at as u32);
        let (kinds, width) = (Vec::from_iter(kinds.iter().filter_map(number)), numbers.len());
        let mut allowed = vec![false; width * width];
        let mut allow =
            |first: u32, second: u32| allowed[first as usize * width + second as usize] = true;
        let pairs = pairs.iter().filter_map(|(first, second)| number(first).zip(number(second)));
        pairs.for_each(|(first, second)| allow(first, second));
        for sequence in sequences {
            let with_kinds =
                sequence.iter().map(|&it| kinds[it as usize]).filter(|&kind| kind != 0);
            with_kinds.chain([0]).fold(0, |last, kind| {
                allow(last, kind);
                kind
            });
        }
        self.neighbours = Some(Neighbours { kinds, width, allowed });
    }

    /// In ascending order.
    pub(super) fn list_followers(&self, prefix: &[u32], followers: &mut Vec<u32>) {
        followers.clear();
        let Some(parts) = self.followers.get(&context(prefix, self.window - 1)) else { return };
        followers.extend(&parts[usize::from(prefix.len() > OPENING)]);
        if let Some(Neighbours { kinds, width, allowed }) = &self.neighbours {
            let kind = |symbol: &u32| kinds[*symbol as usize] as usize;
            let last = prefix.iter().rev().map(kind).find(|&kind| kind != 0).unwrap_or(0);
            followers.retain(|next| {
                kind(next) == 0 && *next != END || allowed[last * width + kind(next)]
            });
        }
    }

    /// The chance, by the counts of pairs, that `more` symbols follow this one.
    pub(super) fn survival(&self, symbol: u32, more: usize) -> f32 {
        self.survival[more][symbol as usize]
    }
}

fn survival(pairs: &BTreeMap<(u32, u32), f32>, symbols: usize, most: usize) -> Vec<Vec<f32>> {
    let mut totals = vec![f32::MIN_POSITIVE; symbols];
    pairs.iter().for_each(|(&(first, _), count)| totals[first as usize] += count);
    let longer = |shorter: &Vec<f32>| {
        let mut chances = vec![0.0; symbols];
        for (&(first, second), count) in pairs.iter().filter(|((first, _), _)| *first != END) {
            chances[first as usize] += count / totals[first as usize] * shorter[second as usize];
        }
        Some(chances)
    };
    let alive = Vec::from_iter((0..symbols).map(|symbol| f32::from(symbol != END as usize)));
    std::iter::successors(Some(alive), longer).take(most).collect()
}
