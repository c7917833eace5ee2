//! The verdicts on a set of rows.

use std::fmt;

use super::images::{Parents, Witness};
use super::records::Untraced;
use crate::augment::Claim;
use crate::data::{Example, Examples};
use crate::learn::Induction;
use crate::lexicon::Lexicon;
use crate::semantics::{Composition, Finding, Judgement, judge_all};
use crate::{Error, Result};

/// What rows are verified with: a composition, or else trusted examples.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct VerifyOptions<'a> {
    /// Decides each row.
    pub composition: Option<&'a dyn Composition>,
    /// Trusted examples. With no composition, a row is valid if it is an image of one of them.
    pub against: Option<&'a Examples>,
    /// The lexicon whose maps give those images. Without it, one is learned from `against`.
    pub lexicon: Option<&'a Lexicon>,
    /// The line of each row in its file. By default, rows are counted from 1.
    pub lines: &'a [usize],
    /// The same for `against`.
    pub against_lines: &'a [usize],
    /// What a provenance file says of each row, which is then replayed.
    pub(crate) claims: Option<&'a [Option<Claim>]>,
    /// Whether to find the rewriting by which equations make a row valid.
    pub(crate) steps: bool,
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

type NamedMap = Vec<(String, String)>;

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
    /// Each row that has a witness, with its parent and the map.
    pub(super) witnesses: Vec<(usize, usize, NamedMap)>,
    pub(super) steps: Vec<(usize, Vec<String>)>,
    /// The rows that only the composition could judge, although a map was claimed.
    pub(crate) unconfirmed: usize,
}

impl<'a> Verdicts<'a> {
    /// Judges each row.
    ///
    /// # Errors
    ///
    /// If there is nothing to verify with, the trusted examples have other fields or give no
    /// lexicon, or the composition fails.
    pub fn new(rows: &'a Examples, options: VerifyOptions<'a>) -> Result<Self> {
        let VerifyOptions { composition, against, lexicon, claims, .. } = options;
        if composition.is_none() && against.is_none() {
            return Err(Error::Usage(
                "say what to verify with: --composition C, or --lexicon L --against TRAIN".into(),
            ));
        }
        let (judgements, witnesses, steps) = Default::default();
        let mut verdicts = Self { rows, options, judgements, witnesses, steps, unconfirmed: 0 };
        // A composition sees only the texts.
        let is_traced = composition.is_none() || claims.is_some();
        let mut stale = Vec::new();
        if let Some(train) = against.filter(|_| is_traced || has_rich_columns(rows)) {
            stale = verdicts.trace(train, &Induction::unless_given(lexicon.cloned(), train)?)?;
        }
        if !is_traced {
            (verdicts.judgements, verdicts.witnesses) = Default::default();
        }
        composition.map_or(Ok(()), |composition| verdicts.judge(composition))?;
        for (row, finding) in stale {
            if verdicts.judgements[row] == Judgement::Valid {
                verdicts.judgements[row] = Judgement::Unknown(finding);
            }
        }
        Ok(verdicts)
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
        self.witnesses.iter().map(|(row, parent, map)| (*row, *parent, map.as_slice()))
    }

    /// Finds each row's parent, or replays the one that is claimed. Gives the rows that have a stale column.
    fn trace(&mut self, train: &Examples, lexicon: &Lexicon) -> Result<Vec<(usize, Finding)>> {
        let (rows, parents) = (self.rows, Parents::new(train, lexicon)?);
        rows.check_fields(train.fields())?;
        let (records, mut stale) = (parents.columns_of(rows), Vec::new());
        let has_columns = !rows.columns().is_empty();
        let mut found = if self.options.claims.is_none() || has_columns {
            parents.witnesses(rows)?
        } else {
            Vec::new()
        };
        for (row, outcome) in found.iter().enumerate().filter(|_| has_columns) {
            stale.extend(match outcome {
                Ok(_) => None,
                Err(Untraced::Stale(finding)) => Some((row, finding.clone())),
                Err(_) => records.misfit(rows.at(row)).map(|finding| (row, finding)),
            });
        }
        let traced: Vec<Result<Witness, Judgement>> = match self.options.claims {
            Some(claims) => (rows.iter().zip(claims))
                .map(|(row, claim)| {
                    parents.replay(
                        row,
                        claim.as_ref().ok_or_else(|| Untraced::NoImage.judgement())?,
                        &records,
                    )
                })
                .collect(),
            None => found.drain(..).map(|outcome| outcome.map_err(Untraced::judgement)).collect(),
        };
        stale.retain(|&(row, _)| traced[row].is_err());
        let name = |symbol| lexicon.name(symbol).to_owned();
        for (row, outcome) in traced.into_iter().enumerate() {
            if let Ok(Witness { parent, map }) = &outcome {
                let names = map.moves().iter().map(|&(from, to)| (name(from), name(to)));
                self.witnesses.push((row, *parent, names.collect()));
            }
            self.judgements.push(outcome.err().unwrap_or(Judgement::Valid));
        }
        Ok(stale)
    }

    /// The composition decides, except that a false claim stays a failure.
    fn judge(&mut self, composition: &dyn Composition) -> Result<()> {
        let rows = self.rows;
        self.unconfirmed = self.counts()[2];
        let traced = std::mem::replace(&mut self.judgements, judge_all(composition, rows)?);
        for (judgement, traced) in self.judgements.iter_mut().zip(traced) {
            if let Judgement::Invalid(_) = traced {
                *judgement = traced;
            }
        }
        if let Some(procedure) = composition.procedure().filter(|_| self.options.steps) {
            let valid = (0..rows.len()).filter(|&row| self.judgements[row] == Judgement::Valid);
            let steps =
                valid.map(|row| (row, procedure.rewrite_steps(rows.fields(), rows.at(row))));
            self.steps.extend(steps.filter(|(_, steps)| !steps.is_empty()));
        }
        Ok(())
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
