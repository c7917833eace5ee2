//! The verdicts on a set of rows.

use std::fmt;

use super::audit::Audit;
use super::remarks::{self, Remark};
use super::trace::{Image, Trace};
use crate::Result;
use crate::augment::{Claim, Witness};
use crate::data::{Example, Examples};
use crate::learn::Invariants;
use crate::lexicon::Lexicon;
use crate::semantics::{Composition, Database, Finding, Judgement, judge_all};

/// What rows are verified with. With nothing, they are held to the invariants that need no trusted rows.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct VerifyOptions<'a> {
    /// Decides each row.
    pub composition: Option<&'a dyn Composition>,
    /// Trusted examples. Invariants are learned from them, and they are the parents of images.
    pub against: Option<&'a Examples>,
    /// A row is valid if it is the image of a trusted one under a symmetry of this lexicon. Without
    /// it one is learned from `against`, under which an image is only unknown.
    pub lexicon: Option<&'a Lexicon>,
    /// The invariants, in place of those that would be learned.
    pub invariants: Option<&'a Invariants>,
    /// Where each query must run.
    pub database: Option<&'a Database>,
    /// Held-out examples. A row that has the source of one is remarked on.
    pub test: Option<&'a Examples>,
    /// The line of each row in its file. By default, rows are counted from 1.
    pub lines: &'a [usize],
    /// The same for `against`.
    pub against_lines: &'a [usize],
    /// A lexicon that was learned from `against`, and has further values.
    pub learned: Option<&'a Lexicon>,
    /// What a provenance file says of each row, which is then replayed.
    pub(crate) claims: Option<&'a [Option<Claim>]>,
    /// Whether to find the rewriting by which equations make a row valid.
    pub(crate) steps: bool,
    /// Whether to keep the witnesses of images.
    pub(crate) certifies: bool,
}

impl fmt::Debug for VerifyOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VerifyOptions")
            .field("has_composition", &self.composition.is_some())
            .field("against", &self.against)
            .field("lexicon", &self.lexicon)
            .finish_non_exhaustive()
    }
}

/// The cause of an unknown row that no invariant applies to.
pub(super) const UNCHECKED: &str = "nothing could be checked";

/// Which rows are right, which are wrong and why, and which cannot be told.
///
/// ```
/// use lexsym::{Examples, Procedure, Verdicts, VerifyOptions};
///
/// let rows = Examples::from_pairs([("jump twice", "I_JUMP I_JUMP"), ("jump twice", "I_JUMP")]);
/// let scan = Procedure::read("scan")?;
/// let mut options = VerifyOptions::default();
/// options.composition = Some(&scan);
/// assert_eq!(Verdicts::new(&rows, options)?.counts(), [1, 1, 0]);
/// # Ok::<(), lexsym::Error>(())
/// ```
#[derive(Debug)]
pub struct Verdicts<'a> {
    pub(super) rows: &'a Examples,
    pub(super) options: VerifyOptions<'a>,
    pub(super) judgements: Vec<Judgement>,
    pub(super) audit: Audit,
    pub(super) remarks: Vec<Remark>,
    /// The images that are not invalid, in the order of their rows.
    pub(super) images: Vec<Image>,
    pub(super) steps: Vec<(usize, Vec<String>)>,
    /// The rows that only the composition could judge, although a map was claimed.
    pub(crate) unconfirmed: usize,
}

impl<'a> Verdicts<'a> {
    /// Judges each row.
    ///
    /// # Errors
    ///
    /// If the trusted examples have other fields, the invariants name a column that the rows lack, a
    /// row has no database, or the composition fails.
    pub fn new(rows: &'a Examples, options: VerifyOptions<'a>) -> Result<Self> {
        let VerifyOptions { composition, against, invariants, database, claims, .. } = options;
        against.map_or(Ok(()), |train| rows.check_fields(train.fields()))?;
        database.map(|it| it.assign(rows, &|_| None)).transpose()?;
        let learned =
            against.filter(|_| invariants.is_none()).map(|it| Invariants::learn_with(it, database));
        let audit = Audit::new(rows, invariants.or(learned.as_ref()), &options)?;
        // A composition sees only the texts.
        let is_traced = composition.is_none() || claims.is_some();
        let train = against.filter(|_| is_traced || has_rich_columns(rows));
        let trace = train.map(|train| Trace::new(rows, train, &options)).transpose()?;
        let Trace { judgements: traced, mut images, stale } = trace.unwrap_or_default();
        let mut traced = traced.into_iter().filter(|_| is_traced);
        let composed = composition.map(|it| judge_all(it, rows)).transpose()?;
        let mut composed = composed.into_iter().flatten();

        let consistent = consistent_with(audit.checks().count());
        let judge = |row: Example<'_>| {
            // A false claim stays a failure.
            let first = match (traced.next().flatten(), composed.next()) {
                (Some(Judgement::Invalid(finding)), _) => Some(Judgement::Invalid(finding)),
                (traced, composed) => composed.or(traced),
            };
            match (first, audit.judgement(row)) {
                (Some(Judgement::Valid), Some(broken)) if audit.outweighs_derivation(row) => broken,
                (Some(Judgement::Unknown(_)), Some(broken @ Judgement::Invalid(_))) => broken,
                (Some(Judgement::Unknown(_)), Some(broken)) if composition.is_none() => broken,
                (Some(judgement), _) | (None, Some(judgement)) => judgement,
                (None, None) => {
                    Judgement::Unknown(Finding::new(match audit.is_consistent(row.index()) {
                        Some(true) => &consistent,
                        _ => UNCHECKED,
                    }))
                }
            }
        };
        let mut judgements = Vec::from_iter(rows.iter().map(judge));
        for (row, finding) in stale {
            if judgements[row] == Judgement::Valid {
                judgements[row] = Judgement::Unknown(finding);
            }
        }
        let unconfirmed =
            if composition.is_some() && is_traced { rows.len() - images.len() } else { 0 };
        images.retain(|it| is_traced && !matches!(judgements[it.row], Judgement::Invalid(_)));
        let mut steps = Vec::new();
        if let Some(procedure) =
            composition.and_then(Composition::procedure).filter(|_| options.steps)
        {
            let valid = rows.iter().filter(|row| judgements[row.index()] == Judgement::Valid);
            steps.extend(
                valid.map(|row| (row.index(), procedure.rewrite_steps(rows.fields(), row))),
            );
            steps.retain(|it| !it.1.is_empty());
        }
        let remarks = remarks::of(rows, against, options.test);
        Ok(Self { rows, options, judgements, audit, remarks, images, steps, unconfirmed })
    }

    /// One for each row.
    pub fn judgements(&self) -> &[Judgement] {
        &self.judgements
    }

    /// How many rows are valid, invalid and unknown.
    pub fn counts(&self) -> [usize; 3] {
        ["valid", "invalid", "unknown"]
            .map(|wanted| self.judgements.iter().filter(|it| it.verdict() == wanted).count())
    }

    /// Each row that is an image of a trusted one, with that one's index and the map by names.
    pub fn images(&self) -> impl Iterator<Item = (usize, usize, &[(String, String)])> {
        self.images.iter().map(|it| (it.row, it.parent, it.map()))
    }

    /// The witness that a row is an image under a symmetry, if those were kept.
    pub(crate) fn symmetry_of(&self, row: usize) -> Option<&Witness> {
        self.image(row)?.witness.as_deref()
    }

    pub(super) fn image(&self, row: usize) -> Option<&Image> {
        self.images.binary_search_by_key(&row, |it| it.row).ok().map(|at| &self.images[at])
    }
}

/// The cause of an unknown row that breaks none of the invariants.
pub(super) fn consistent_with(invariants: usize) -> String {
    match invariants {
        1 => "consistent with the 1 invariant".to_owned(),
        _ => format!("consistent with all {invariants} invariants"),
    }
}

/// Whether a column may be derived from the texts, so that it is worth a lexicon to find out.
/// Labels of one word are not.
fn has_rich_columns(rows: &Examples) -> bool {
    let mut cells = rows.iter().flat_map(Example::cells);
    cells.any(|(_, cell)| {
        !cell.text.chars().all(|c| c.is_alphabetic() || c == '_') && !cell.is_blank()
    })
}
