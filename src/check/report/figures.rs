//! Everything that a report says. These types are its JSON format, so fields are only ever added.

use std::collections::BTreeMap;

use serde::Serialize;

use super::PICTURE_FILE;
use super::breaches::Breaches;

pub(super) const VERSION: u32 = 1;

#[derive(Debug, Clone, Serialize)]
pub(super) struct Figures {
    pub(super) version: u32,
    pub(super) seed: u64,
    pub(super) warnings: Vec<String>,
    pub(super) train: Set,
    pub(super) outputs: Vec<Set>,
    pub(super) lexicon: Types,
    /// Sections of HTML, for the page alone.
    #[serde(skip)]
    pub(super) contact_sheet: String,
}

impl Figures {
    /// The training set, then the outputs.
    pub(super) fn sets(&self) -> impl Iterator<Item = &Set> {
        std::iter::once(&self.train).chain(&self.outputs)
    }

    /// Leaves out the figures of the field that only tells pictures apart.
    pub(super) fn hide_picture_files(&mut self) {
        for set in std::iter::once(&mut self.train).chain(&mut self.outputs) {
            set.fields.retain(|field| field.name != PICTURE_FILE);
            for sample in &mut set.samples {
                let mut files = sample.texts.extract_if(.., |text| text.field == PICTURE_FILE);
                sample.has_other_picture =
                    files.next().is_some_and(|file| file.new.iter().any(|piece| piece.changed));
            }
            let categories = set.categories.iter_mut().map(|category| &mut category.coverage);
            for coverage in set.coverage.iter_mut().chain(categories) {
                coverage.fields.retain(|field| field.name != PICTURE_FILE);
            }
        }
    }
}

/// An output, or the training set. That one lacks the figures that compare with it.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Set {
    pub(super) name: String,
    pub(super) rows: usize,
    pub(super) duplicates: Share,
    pub(super) in_training: Option<Share>,
    pub(super) novel: Option<Share>,
    pub(super) correctness: Option<Correctness>,
    pub(super) invariants: Option<Breaches>,
    /// The rows that `fields` and `coverage` describe.
    pub(super) measured: usize,
    pub(super) fields: Vec<Field>,
    pub(super) coverage: Option<Coverage>,
    pub(super) categories: Vec<Category>,
    pub(super) samples: Vec<Sample>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Share {
    pub(super) count: usize,
    pub(super) of: usize,
    pub(super) percent: Option<f64>,
}

impl Share {
    pub(super) fn new(count: usize, of: usize) -> Self {
        Self { count, of, percent: (of > 0).then(|| rounded(100.0 * count as f64 / of as f64)) }
    }
}

pub(super) fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Correctness {
    pub(super) valid: Share,
    pub(super) invalid: Share,
    pub(super) unknown: Share,
    pub(super) causes: Vec<Cause>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Cause {
    pub(super) verdict: &'static str,
    pub(super) cause: String,
    pub(super) rows: usize,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) length: Option<Distribution>,
    pub(super) depth: Option<Distribution>,
    /// `None` unless the field holds trees.
    pub(super) not_trees: Option<Share>,
    pub(super) tokens: Variety,
    pub(super) words_in_slots: Variety,
    pub(super) templates: Variety,
    pub(super) chains: Variety,
    pub(super) diversity: Diversity,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Distribution {
    pub(super) mean: f64,
    pub(super) max: usize,
    pub(super) above_training: Option<Share>,
    /// Each value, with the number of rows that have it.
    pub(super) counts: Vec<(usize, usize)>,
}

impl Distribution {
    pub(super) fn new(
        counts: &BTreeMap<usize, usize>,
        training: Option<&BTreeMap<usize, usize>>,
    ) -> Option<Self> {
        let (&max, rows) = (counts.keys().next_back()?, counts.values().sum());
        let total: usize = counts.iter().map(|(value, rows)| value * rows).sum();
        let above = |&most: &usize| counts.range(most + 1..).map(|(_, rows)| rows).sum();
        let most = training.and_then(|counts| counts.keys().next_back());
        Some(Self {
            mean: rounded(total as f64 / rows as f64),
            max,
            above_training: most.map(|most| Share::new(above(most), rows)),
            counts: counts.iter().map(|(&value, &rows)| (value, rows)).collect(),
        })
    }
}

/// How many different things of one kind a set has.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Variety {
    pub(super) distinct: usize,
    pub(super) new: Option<usize>,
    pub(super) rows_with_new: Option<Share>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Diversity {
    pub(super) inter: Option<f64>,
    pub(super) intra: Option<f64>,
    /// The size of the sample.
    pub(super) rows: usize,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Coverage {
    pub(super) rows: Share,
    pub(super) fields: Vec<FieldCoverage>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct FieldCoverage {
    pub(super) name: String,
    pub(super) templates: Share,
    pub(super) unseen_templates: Share,
    pub(super) chains: Share,
    pub(super) unseen_chains: Share,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Category {
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) coverage: Coverage,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Sample {
    /// From 1, as `nearest_row` is.
    pub(super) row: usize,
    pub(super) verdict: Option<&'static str>,
    pub(super) cause: Option<String>,
    pub(super) nearest_row: usize,
    pub(super) texts: Vec<Comparison>,
    #[serde(skip)]
    pub(super) has_other_picture: bool,
}

impl Sample {
    pub(super) fn caption(&self) -> String {
        let findings = self.verdict.into_iter().chain(self.cause.as_deref());
        let findings: String = findings.flat_map(|finding| [": ", finding]).collect();
        let picture = if self.has_other_picture { ", which has another picture" } else { "" };
        format!("row {}, beside training row {}{picture}{findings}", self.row, self.nearest_row)
    }
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Comparison {
    pub(super) field: String,
    pub(super) new: Vec<Piece>,
    pub(super) nearest: Vec<Piece>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) changed: bool,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Types {
    pub(super) induced: bool,
    pub(super) types: Vec<WordType>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct WordType {
    pub(super) name: String,
    pub(super) words: Vec<String>,
}
