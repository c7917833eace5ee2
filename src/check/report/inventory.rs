//! All the rows, templates and chains that a set has, and how much of another's that covers.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::figures::{Coverage, FieldCoverage, Share, Variety};
use super::rows::RowSet;
use super::shapes::{Shape, Shaper};

/// The rows whose shapes are held at once.
const BATCH: usize = 4096;

pub(super) struct Inventory {
    pub(super) rows: FxHashSet<u64>,
    pub(super) overlap_keys: FxHashSet<u64>,
    pub(super) fields: Vec<FieldInventory>,
}

#[derive(Default)]
pub(super) struct FieldInventory {
    pub(super) name: String,
    pub(super) lengths: BTreeMap<usize, usize>,
    pub(super) depths: BTreeMap<usize, usize>,
    pub(super) not_trees: usize,
    pub(super) tokens: Distinct,
    pub(super) words_in_slots: Distinct,
    pub(super) templates: Distinct,
    pub(super) chains: Distinct,
}

/// The things of one kind.
#[derive(Default)]
pub(super) struct Distinct {
    items: FxHashSet<u64>,
    rows_with_new: usize,
}

impl Inventory {
    /// What `train` lacks counts as new.
    pub(super) fn new(
        set: &RowSet<'_>,
        rows: &[usize],
        shaper: &Shaper<'_>,
        train: Option<&Self>,
    ) -> Self {
        let empty = |name: &String| FieldInventory { name: name.clone(), ..Default::default() };
        let mut fields: Vec<_> = shaper.layouts.iter().map(|layout| empty(&layout.name)).collect();
        for batch in rows.chunks(BATCH) {
            let shapes: Vec<Vec<Shape>> =
                batch.par_iter().map(|&row| shaper.shapes(set.examples.at(row))).collect();
            for (&row, shapes) in batch.iter().zip(shapes) {
                for (at, shape) in shapes.into_iter().enumerate() {
                    let known = train.map(|train| &train.fields[at]);
                    fields[at].add(set.field(row, at), shape, known);
                }
            }
        }
        let of_rows = |keys: &[u64]| rows.iter().map(|&row| keys[row]).collect();
        Self { rows: of_rows(&set.keys), overlap_keys: of_rows(&set.overlap_keys), fields }
    }

    pub(super) fn coverage(&self, test: &Self, train: &Self) -> Coverage {
        let field = |at: usize| {
            let [made, test, train] = [self, test, train].map(|set| &set.fields[at]);
            FieldCoverage {
                name: made.name.clone(),
                templates: share(test.templates.items.iter(), &made.templates.items),
                unseen_templates: share(
                    test.templates.beyond(&train.templates),
                    &made.templates.items,
                ),
                chains: share(test.chains.items.iter(), &made.chains.items),
                unseen_chains: share(test.chains.beyond(&train.chains), &made.chains.items),
            }
        };
        Coverage {
            rows: share(test.overlap_keys.iter(), &self.overlap_keys),
            fields: (0..self.fields.len()).map(field).collect(),
        }
    }
}

fn share<'a>(wanted: impl Iterator<Item = &'a u64>, made: &FxHashSet<u64>) -> Share {
    let (count, of) =
        wanted.fold((0, 0), |(count, of), item| (count + usize::from(made.contains(item)), of + 1));
    Share::new(count, of)
}

impl FieldInventory {
    fn add(&mut self, tokens: &[u32], shape: Shape, known: Option<&Self>) {
        *self.lengths.entry(tokens.len()).or_default() += 1;
        if let Some(depth) = shape.depth {
            *self.depths.entry(depth).or_default() += 1;
        }
        self.not_trees += usize::from(shape.template.is_none());
        self.tokens.add(tokens.iter().map(|&id| id.into()), known.map(|known| &known.tokens));
        self.words_in_slots.add(shape.words_in_slots, known.map(|known| &known.words_in_slots));
        self.templates.add(shape.template, known.map(|known| &known.templates));
        self.chains.add(shape.chains, known.map(|known| &known.chains));
    }
}

impl Distinct {
    fn add(&mut self, row: impl IntoIterator<Item = u64>, known: Option<&Self>) {
        let mut has_new = false;
        for item in row {
            has_new = has_new || known.is_some_and(|known| !known.items.contains(&item));
            self.items.insert(item);
        }
        self.rows_with_new += usize::from(has_new);
    }

    fn beyond<'a>(&'a self, known: &'a Self) -> impl Iterator<Item = &'a u64> {
        self.items.difference(&known.items)
    }

    pub(super) fn variety(&self, rows: usize, known: Option<&Self>) -> Variety {
        Variety {
            distinct: self.items.len(),
            new: known.map(|known| self.beyond(known).count()),
            rows_with_new: known.map(|_| Share::new(self.rows_with_new, rows)),
        }
    }
}
