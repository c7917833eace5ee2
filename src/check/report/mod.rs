//! What sets of new rows add to a training set. `docs/reference/verify.md` defines each figure.
//!
//! Start at `measure`, which makes the `figures`. It cuts `rows` into tokens, reads their `shapes`
//! with the lexicon's `types`, and counts those in an `inventory`. `bleu` gives the diversity,
//! `breaches` the broken invariants, `overlap` the leaks of test rows, and `samples` the rows to show.
//! For pictures, `originals` finds each row's parent and `contact` draws the contact sheet.
//!
//! `tables` lays the figures out for both `text` and `html`, which adds `plots`. So the two always
//! agree with each other, and with the JSON.
//!
//! Coverage is also given by category, if the test set has a column named `category`, `type`,
//! `class`, `kind` or `case`, or a spare one with few values.

mod bleu;
mod breaches;
mod contact;
mod figures;
mod html;
mod inventory;
mod measure;
mod originals;
mod overlap;
mod plots;
mod rows;
mod samples;
mod shapes;
mod tables;
mod text;
mod types;

use std::fmt;

use crate::data::Examples;
use crate::learn::Invariants;
use crate::lexicon::Lexicon;
use crate::semantics::{Composition, Database};
use crate::{Error, Result};
pub(crate) use contact::Encode;
use figures::Figures;
use originals::Originals;
pub(crate) use originals::{Gallery, Illustrated};

/// An extra field with one token for each picture's file, which tells rows with equal texts apart.
pub(crate) const PICTURE_FILE: &str = "file of the picture";

/// What a [`Report`] may look at besides the examples.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ReportOptions<'a> {
    /// Held-out examples, whose coverage is measured.
    pub test: Option<&'a Examples>,
    /// The rows whose sentences no set should have, if they are more than `test`, as those of
    /// [`Dataset::held_out`](crate::Dataset::held_out) are. With these, `test` may lack a field.
    pub held_out: Option<&'a Examples>,
    /// The category of each example of `test`.
    pub categories: Option<&'a [String]>,
    /// Decides which rows are correct. Those that it refutes count towards no other figure.
    pub composition: Option<&'a dyn Composition>,
    /// The word types. Without it, they are learned from the training set.
    pub lexicon: Option<&'a Lexicon>,
    /// What each row is held to. By default, those of the training set.
    pub invariants: Option<&'a Invariants>,
    /// Where each query must run.
    pub database: Option<&'a Database>,
    /// For each output, the line of each row in its file.
    pub(crate) lines: &'a [Vec<usize>],
    /// The most rows of each set whose diversity is measured. The default is 1,000.
    pub diversity_rows: usize,
    /// How many rows of each output are shown. The default is 5.
    pub samples: usize,
    /// Chooses the rows for diversity, and those that are shown.
    pub seed: u64,
}

impl fmt::Debug for ReportOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReportOptions")
            .field("diversity_rows", &self.diversity_rows)
            .field("samples", &self.samples)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

impl Default for ReportOptions<'_> {
    fn default() -> Self {
        Self {
            test: None,
            held_out: None,
            categories: None,
            composition: None,
            lexicon: None,
            invariants: None,
            database: None,
            lines: &[],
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
    /// Measures each named output against `train`.
    ///
    /// # Errors
    ///
    /// If `train` is empty or names pictures, if the sets differ in their fields, if `categories`
    /// has not one for each test row, or if the composition fails.
    pub fn new(
        train: &Examples,
        outputs: &[(&str, &Examples)],
        options: ReportOptions<'_>,
    ) -> Result<Self> {
        Self::measure(train, outputs, options, None)
    }

    /// The rows have the field [`PICTURE_FILE`]. With `encode`, the page has a contact sheet.
    pub(crate) fn of_pictures(
        train: &Examples,
        outputs: &[(&str, &Examples)],
        options: ReportOptions<'_>,
        gallery: &Gallery<'_>,
        encode: Option<Encode<'_>>,
    ) -> Result<Self> {
        let originals = Originals::new(gallery);
        let with_lexicon = ReportOptions { lexicon: Some(gallery.lexicon), ..options };
        let Self(mut figures) = Self::measure(train, outputs, with_lexicon, Some(&originals))?;
        figures.lexicon.induced = options.lexicon.is_none();
        figures.hide_picture_files();
        if let Some(encode) = encode {
            figures.contact_sheet =
                contact::sheet(&originals, encode, options.samples, options.seed)?;
        }
        Ok(Self(figures))
    }

    fn measure(
        train: &Examples,
        outputs: &[(&str, &Examples)],
        mut options: ReportOptions<'_>,
        originals: Option<&Originals<'_>>,
    ) -> Result<Self> {
        if train.is_empty() {
            return Err(Error::Usage("a report needs training examples".to_owned()));
        }
        train.refuse_pictures("a report on texts")?;
        if options.held_out.is_some()
            && options.test.is_some_and(|it| it.fields() != train.fields())
        {
            (options.test, options.categories) = (None, None);
        }
        let test = options.test.map(|test| ("the test set", test));
        for (name, examples) in outputs.iter().copied().chain(test) {
            let checked = examples.check_fields(train.fields());
            checked.map_err(|error| Error::Usage(format!("{name}: {error}")))?;
        }
        let rows = options.test.map_or(0, Examples::len);
        if let Some(count) = options.categories.map(<[_]>::len).filter(|&count| count != rows) {
            return Err(Error::Usage(format!("there are {count} categories for {rows} test rows")));
        }
        measure::all(train, outputs, &options, originals).map(Self)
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
