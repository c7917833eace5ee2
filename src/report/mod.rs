//! What sets of new examples add to a training set. `docs/report.md` defines each figure.
//!
//! Rows are cut into tokens (`corpus`) and read as templates and chains (`shapes`, `inventory`).
//! `measure` turns those into `figures`, which `tables` lays out for both `text` and `html`.

mod bleu;
mod contact;
mod corpus;
mod figures;
mod html;
mod inventory;
mod measure;
mod plots;
mod samples;
mod shapes;
mod tables;
mod text;
mod types;

use std::fmt;

use crate::{Composition, Error, Examples, Lexicon, Result};
pub(crate) use contact::{ContactSheet, Illustrated};
use figures::Figures;

/// What a [`Report`] may look at besides the examples.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ReportOptions<'a> {
    /// Held-out examples, whose coverage is measured.
    pub test: Option<&'a Examples>,
    /// The category of each example of `test`.
    pub categories: Option<&'a [String]>,
    /// Decides which rows are correct. Those that it refutes count towards no other figure.
    pub composition: Option<&'a dyn Composition>,
    /// The word types. Without it, they are learned from the training set.
    pub lexicon: Option<&'a Lexicon>,
    /// The most rows of each set whose diversity is measured. The default is 1,000.
    pub diversity_rows: usize,
    /// How many rows of each output are shown. The default is 5.
    pub samples: usize,
    /// Chooses the rows for diversity, and those that are shown.
    pub seed: u64,
}

impl Default for ReportOptions<'_> {
    fn default() -> Self {
        Self {
            test: None,
            categories: None,
            composition: None,
            lexicon: None,
            diversity_rows: 1000,
            samples: 5,
            seed: 0,
        }
    }
}

/// The novelty, diversity, coverage and correctness of new examples, from any tool.
///
/// It displays as text.
///
/// ```
/// use lexsym::{Examples, Report, ReportOptions};
///
/// let train = Examples::from_pairs([("jump", "JUMP"), ("walk twice", "WALK WALK")]);
/// let more = Examples::from_pairs([("jump", "JUMP"), ("jump twice", "JUMP JUMP")]);
/// let report = Report::new(&train, &[("more", &more)], ReportOptions::default())?;
/// assert!(report.to_json().contains(r#""novel":{"count":1,"of":2,"percent":50.0}"#));
/// # Ok::<(), lexsym::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Report(Figures);

impl Report {
    /// Measures each named output against `train`. All sets must have the same fields.
    pub fn new(
        train: &Examples,
        outputs: &[(&str, &Examples)],
        options: ReportOptions<'_>,
    ) -> Result<Self> {
        if train.is_empty() {
            return Err(Error::Usage("a report needs training examples".to_owned()));
        }
        train.refuse_pictures("a report on texts")?;
        let test = options.test.map(|test| ("the test set", test));
        for (name, examples) in outputs.iter().copied().chain(test) {
            let checked = examples.check_fields(train.fields());
            checked.map_err(|error| Error::Usage(format!("{name}: {error}")))?;
        }
        let rows = options.test.map_or(0, Examples::len);
        if let Some(count) = options.categories.map(<[_]>::len).filter(|&count| count != rows) {
            return Err(Error::Usage(format!("there are {count} categories for {rows} test rows")));
        }
        measure::all(train, outputs, &options).map(Self)
    }

    /// Leaves out the figures of a field that only tells rows apart.
    pub(crate) fn hide_field(&mut self, name: &str) {
        for set in std::iter::once(&mut self.0.train).chain(&mut self.0.outputs) {
            set.fields.retain(|field| field.name != name);
            set.samples.iter_mut().for_each(|it| it.texts.retain(|text| text.field != name));
            let categories = set.categories.iter_mut().map(|category| &mut category.coverage);
            for coverage in set.coverage.iter_mut().chain(categories) {
                coverage.fields.retain(|field| field.name != name);
            }
        }
    }

    /// Says that the lexicon that it was given was learned from the training set.
    pub(crate) fn call_induced(&mut self) {
        self.0.lexicon.induced = true;
    }

    pub(crate) fn add_contact_sheet(&mut self, html: String) {
        self.0.contact_sheet = html;
    }

    /// All figures, as one JSON object with a `version`.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("figures are numbers, strings and lists")
    }

    /// A page with plots, which has no script and loads nothing.
    pub fn to_html(&self) -> String {
        html::page(&self.0)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::write(&self.0))
    }
}
