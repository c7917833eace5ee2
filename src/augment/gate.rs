//! What a proposed example must pass before it is written.

use rustc_hash::FxHashSet;

use super::{Origin, Pipeline, RunOptions, Summary};
use crate::Result;
use crate::data::kinds::{Ids, Refusal};
use crate::data::overlap::HeldOut;
use crate::data::{Example, Examples, fingerprint};
use crate::semantics::{Composition, Judgement, judge_all};

/// Examples that are judged at once.
const BATCH: usize = 2048;
/// Fewer are, if they hold this many bytes.
const BATCH_BYTES: usize = 32 << 20;

/// The caller's function that takes each new row.
pub(super) trait Write: FnMut(Example<'_>, &Origin) -> Result<()> {}
impl<W: FnMut(Example<'_>, &Origin) -> Result<()>> Write for W {}

/// Lets through what is new, not excluded and not refuted, until there is enough.
pub(super) struct Gate<'a, W> {
    seen: FxHashSet<u64>,
    held_out: HeldOut,
    composition: Option<&'a dyn Composition>,
    /// Whether the rows now come from the composition's own grammar, whose word is no check.
    pub(super) is_judge_sampled: bool,
    unjudged: Examples,
    their_origins: Vec<Origin>,
    their_bytes: usize,
    refuted: usize,
    wanted: usize,
    exit: Exit<'a, W>,
    pub(super) summary: Summary,
}

/// Where a row goes once it has passed.
struct Exit<'a, W> {
    parents: &'a Examples,
    ids: Ids,
    /// Whether the rows are of a second method, whose columns have other fates than the summary gives.
    is_mixed: bool,
    write: W,
}

impl<W: Write> Exit<'_, W> {
    fn write(
        &mut self,
        example: Example<'_>,
        origin: &Origin,
        summary: &mut Summary,
    ) -> Result<()> {
        for (column, _) in example.cells().filter(|(_, cell)| cell.is_blank()) {
            let before = origin.parent().and_then(|parent| self.parents.at(parent).cell(column));
            let is_lost = before.map_or(self.is_mixed, |cell| !cell.is_blank());
            summary.columns[column].2 += usize::from(is_lost);
        }
        (self.write)(self.ids.renew(example), origin)?;
        summary.made += 1;
        Ok(())
    }
}

impl<'a, W: Write> Gate<'a, W> {
    pub(super) fn new(
        examples: &'a Examples,
        pipeline: &Pipeline,
        options: RunOptions<'a>,
        write: W,
    ) -> Self {
        let columns = examples.columns().iter().enumerate();
        let columns = columns.map(|(at, column)| (column.label(), pipeline.fate(at), 0)).collect();
        let (wanted, was_judged) = (options.amount.count(examples), options.composition.is_some());
        Self {
            seen: examples.iter().map(|example| fingerprint(example.texts())).collect(),
            held_out: HeldOut::new(options.exclude),
            composition: options.composition,
            is_judge_sampled: false,
            unjudged: examples.like(),
            their_origins: Vec::new(),
            their_bytes: 0,
            refuted: 0,
            wanted: wanted.unwrap_or(usize::MAX),
            exit: Exit {
                parents: examples,
                ids: Ids::after(examples, &pipeline.schema),
                is_mixed: false,
                write,
            },
            summary: Summary { wanted, was_judged, columns, ..Summary::default() },
        }
    }

    /// Makes room for the samples of another method, up to this many rows in all.
    pub(super) fn extend_to(&mut self, wanted: usize) {
        (self.wanted, self.summary.wanted, self.refuted) = (wanted, Some(wanted), 0);
        self.exit.is_mixed = true;
    }

    /// Rows with the texts of these examples count as repeats too.
    pub(super) fn forbid(&mut self, examples: &Examples) {
        self.seen.extend(examples.iter().map(|example| fingerprint(example.texts())));
    }

    /// Looks these fingerprints up in one go, so that their cache misses overlap.
    pub(super) fn prefetch(&self, hashes: impl Iterator<Item = u64>) {
        std::hint::black_box(hashes.filter(|hash| self.seen.contains(hash)).count());
    }

    /// Counts a draw that never became a row.
    pub(super) fn count_refusal(&mut self, refusal: Refusal) {
        *self.summary.filtered.entry(refusal.to_owned()).or_default() += 1;
    }

    /// How many more may be offered before some must be judged.
    pub(super) fn room(&self) -> usize {
        self.wanted - self.summary.made - self.their_origins.len()
    }

    /// Whether there are enough, or so few pass that the rest of a vast space is not worth judging.
    pub(super) fn is_closed(&self) -> bool {
        let is_hopeless =
            self.wanted != usize::MAX && self.refuted > 50_000 + 100 * self.summary.made;
        self.room() == 0 || is_hopeless
    }

    /// Whether the example is new and not excluded. There must be room for it.
    pub(super) fn offer(
        &mut self,
        example: Example<'_>,
        hash: u64,
        origin: &Origin,
    ) -> Result<bool> {
        if !self.seen.insert(hash) {
            self.summary.repeats += 1;
            return Ok(false);
        }
        if self.held_out.holds(example) {
            self.summary.excluded += 1;
            return Ok(false);
        }
        if self.is_judge_sampled {
            *self.summary.unknown.entry("a sample of the same grammar".to_owned()).or_default() +=
                1;
        }
        if self.composition.is_none() || self.is_judge_sampled {
            self.exit.write(example, origin, &mut self.summary)?;
            return Ok(true);
        }
        self.unjudged.push_example(example);
        self.their_origins.push(origin.clone());
        self.their_bytes += example.texts().map(str::len).sum::<usize>();
        if self.their_origins.len() == BATCH || self.their_bytes > BATCH_BYTES || self.room() == 0 {
            self.judge()?;
        }
        Ok(true)
    }

    /// Writes the examples that are waiting, but for those that the composition refutes.
    pub(super) fn judge(&mut self) -> Result<()> {
        let Some(composition) = self.composition.filter(|_| !self.unjudged.is_empty()) else {
            return Ok(());
        };
        let judgements = judge_all(composition, &self.unjudged)?;
        for ((example, mut origin), judgement) in
            self.unjudged.iter().zip(self.their_origins.drain(..)).zip(judgements)
        {
            match judgement.strictly() {
                Judgement::Valid => origin.is_checked = true,
                Judgement::Unknown(finding) => {
                    *self.summary.unknown.entry(finding.cause).or_default() += 1
                }
                Judgement::Invalid(finding) => {
                    *self.summary.refuted.entry(finding.cause).or_default() += 1;
                    self.refuted += 1;
                    continue;
                }
            }
            self.exit.write(example, &origin, &mut self.summary)?;
        }
        self.unjudged.clear();
        self.their_bytes = 0;
        Ok(())
    }
}
