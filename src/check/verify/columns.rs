//! Whether the other columns of a row are those that the image of a trusted row has.

use crate::augment::Pipeline;
use crate::data::files::folded;
use crate::data::kinds::Fate;
use crate::data::{Cell, Edit, Example, Examples, fingerprint};
use crate::semantics::{Finding, Judgement};

/// The columns that help to choose among the parents of one pattern.
const MOST_LABELS: usize = 16;

/// Why a row has no lineage.
pub(super) enum Untraced {
    NoImage,
    /// Its texts are an image, but a column is not derived from them as the parent's is.
    Stale(Finding),
    /// Its texts are an image, and nothing tells whether some column is right.
    Unsure(Finding),
}

impl Untraced {
    /// The lexicon may be a guess, so none of these shows that the row is wrong.
    pub(super) fn judgement(self) -> Option<Judgement> {
        match self {
            Self::NoImage => None,
            Self::Stale(finding) | Self::Unsure(finding) => Some(Judgement::Unknown(finding)),
        }
    }
}

/// Matches the columns of some rows with those of the trusted rows, by name.
pub(super) struct ColumnCheck<'a> {
    trusted: &'a Examples,
    pipeline: &'a Pipeline,
    /// For each column of the rows, the trusted rows' of that name.
    counterparts: Vec<Option<usize>>,
    /// Whether each has one value throughout, as a note of the tool that made the file has.
    is_constant: Vec<bool>,
    /// The first few columns that an image keeps from its parent, with their counterparts.
    kept: Vec<(usize, usize)>,
}

impl<'a> ColumnCheck<'a> {
    pub(super) fn new(trusted: &'a Examples, pipeline: &'a Pipeline, rows: &Examples) -> Self {
        let named =
            rustc_hash::FxHashMap::from_iter(trusted.columns().iter().map(|it| &it.name).zip(0..));
        // A file that was converted from one with no header names its columns `column_3`.
        let by_number = |name: &str| named.get(&name.strip_prefix("column_")?.to_owned());
        let own = rustc_hash::FxHashSet::from_iter(rows.columns().iter().map(|it| &it.name));
        let spellings = trusted.columns().iter().map(|it| folded(&it.name)).zip(0..);
        let spellings = rustc_hash::FxHashMap::from_iter(spellings.filter(|it| !it.0.is_empty()));
        let counterparts = rows.columns().iter().map(|it| {
            let exact = named.get(&it.name).or_else(|| by_number(&it.name));
            exact
                .or_else(|| {
                    spellings
                        .get(&folded(&it.name))
                        .filter(|&&at| !own.contains(&trusted.columns()[at].name))
                })
                .copied()
        });
        let (mut first, mut is_constant) =
            (vec![None; rows.columns().len()], vec![rows.len() > 1; rows.columns().len()]);
        for (column, cell) in rows.iter().flat_map(Example::cells) {
            is_constant[column] &= *first[column].get_or_insert(cell) == cell;
        }
        let counterparts = Vec::from_iter(counterparts);
        let kept =
            counterparts.iter().enumerate().filter_map(|(column, at)| Some((column, (*at)?)));
        let kept = kept.filter(|&(_, at)| {
            pipeline.schema.fate(at, false) == Fate::Kept && !pipeline.schema.is_split(at)
        });
        Self {
            trusted,
            pipeline,
            kept: kept.take(MOST_LABELS).collect(),
            counterparts,
            is_constant,
        }
    }

    /// A hash of what a trusted row passes on to its images in the columns that the rows have.
    pub(super) fn labels_of_parent(&self, parent: usize) -> u64 {
        self.labels(|_, at| self.trusted.at(parent).cell(at))
    }

    /// The same for one of the rows.
    pub(super) fn labels_of(&self, row: Example<'_>) -> u64 {
        self.labels(|column, _| row.cell(column))
    }

    fn labels<'c>(&self, cell: impl Fn(usize, usize) -> Option<Cell<'c>>) -> u64 {
        fingerprint(
            self.kept.iter().map(|&(column, at)| cell(column, at).map_or("", |cell| cell.text)),
        )
    }

    /// Compares `row` with what these edits make of a trusted row. A column that it lacks is not stale.
    pub(super) fn compare(
        &self,
        parent: usize,
        edits: &[Edit<'_>],
        row: Example<'_>,
    ) -> Result<(), Untraced> {
        let mut image = self.trusted.like();
        let made = self.pipeline.follow(self.trusted.at(parent), edits, &mut image);
        made.map_err(|refusal| Untraced::Unsure(Finding::new(format!("an image with {refusal}"))))?;
        let mut outcome = Ok(());
        for (column, found) in row.cells() {
            let name = row.columns()[column].label();
            let unsure =
                |cause: &str| Err(Untraced::Unsure(Finding::new(format!("{name} {cause}"))));
            let Some(at) = self.counterparts[column] else {
                if !found.is_blank() && !self.is_constant[column] {
                    outcome = unsure("is in no trusted row");
                }
                continue;
            };
            let like = if edits.is_empty() { self.trusted.at(parent) } else { image.at(0) };
            let expected = like.cell(at).filter(|cell| !cell.is_blank());
            match (self.pipeline.schema.fate(at, false), expected) {
                (Fate::Renewed, _) => {}
                (_, None) if found.is_blank() => {}
                (_, Some(expected)) if is_same(expected, found) => {}
                (_, None) => outcome = unsure("may depend on what moved, and cannot be worked out"),
                (Fate::Follows, Some(expected)) => {
                    let finding = Finding::new(format!("{name} does not follow the texts"));
                    let shown = super::findings::abridged(expected.text);
                    return Err(Untraced::Stale(finding.with_detail(format!("expected {shown}"))));
                }
                (_, Some(_)) if self.pipeline.schema.is_split(at) => {}
                (_, Some(_)) => outcome = unsure("is not that of the trusted row"),
            }
        }
        outcome
    }

    /// A finding if some column contradicts the row's own texts.
    pub(super) fn contradiction(&self, row: Example<'_>) -> Option<Finding> {
        let mut alike = self.trusted.like();
        row.texts().for_each(|text| alike.push_text(text));
        row.cells().for_each(|(column, cell)| {
            self.counterparts[column].into_iter().for_each(|at| alike.push_cell(at, cell))
        });
        let column =
            &self.trusted.columns()[self.pipeline.schema.contradicting_column(alike.at(0))?];
        Some(Finding::new(format!("{} does not follow the texts", column.label())))
    }
}

/// Another program may space JSON otherwise, or escape other letters.
fn is_same(a: Cell<'_>, b: Cell<'_>) -> bool {
    let json = |cell: Cell<'_>| serde_json::from_str::<serde_json::Value>(cell.text).ok();
    a.text == b.text || json(a).is_some_and(|a| Some(a) == json(b))
}
