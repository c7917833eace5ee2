//! The trait of the methods that build texts anew, and the loops that draw from them.

use std::ops::ControlFlow;

use rand::{RngExt, SeedableRng};

use super::choice::{Score, Written};
use super::gate::{Gate, Write};
use super::{Augmenter, Made, Method, Origin, Random, Sampler, random};
use crate::data::{Examples, fingerprint};
use crate::{Error, Result};

const BATCH: u64 = 2048;
/// Drawing stops when this many batches in a row give under one new row each, on average.
const PATIENCE: usize = 16;
/// More rows than this are not listed. The hashes alone that tell repeats would fill the memory.
pub(super) const MOST_LISTED: f64 = 1e8;

pub(super) struct Proposal {
    pub(super) texts: Vec<String>,
    /// The row whose other columns it takes.
    pub(super) parent: Option<usize>,
    pub(super) score: Score,
}

impl Proposal {
    pub(super) fn new(texts: Vec<String>, parent: Option<usize>) -> Self {
        Self { texts, parent, score: Score::default() }
    }
}

/// A proposal, or the name of the filter that removed it.
pub(super) type Draw = Result<Proposal, &'static str>;

pub(super) trait Generator: Send + Sync {
    /// One try for each stream of random numbers, in order.
    fn draw(&self, randoms: Vec<Random>) -> Result<Vec<Draw>>;

    /// Visits everything that it can make, perhaps with repeats. `None` if that is over [`MOST_LISTED`].
    fn each(&self, _visit: &mut dyn FnMut(Proposal) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        None
    }

    /// Only the best one in this many proposals is written.
    fn spread(&self) -> f32 {
        1.0
    }

    /// What the user should know of the fit.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// For each stream, the first draw that no filter removes, if one comes soon.
pub(super) fn draw_for_each(
    Sampler { method, generator, pipeline }: &Sampler,
    examples: &Examples,
    streams: Vec<Random>,
) -> Result<Vec<Option<Made>>> {
    let mut rows = examples.like();
    let mut is_right = |Proposal { parent, texts, .. }: &Proposal| {
        rows.clear();
        pipeline.rebuild(examples, *parent, texts, &mut rows).is_ok()
    };
    let mut made = vec![None; streams.len()];
    let mut waiting = Vec::from_iter(streams.into_iter().enumerate());
    for tries in [1, 2, 4, 8, 16, 32, 64] {
        for some in waiting.chunks_mut(BATCH as usize / tries) {
            let mut randoms = Vec::new();
            for (_, stream) in some.iter_mut() {
                randoms.extend((0..tries).map(|_| Random::from_seed(stream.random())));
            }
            for (nth, draw) in generator.draw(randoms)?.into_iter().enumerate() {
                if let Some(Proposal { texts, parent, .. }) = draw.ok().filter(&mut is_right) {
                    made[some[nth / tries].0]
                        .get_or_insert((texts, Origin::sample(*method, parent)));
                }
            }
        }
        waiting.retain(|&(at, _)| made[at].is_none());
    }
    Ok(made)
}

/// Draws for as long as that is fruitful, and then lists what is left, if it can be listed.
pub(super) fn run<W: Write>(
    Sampler { method, generator, pipeline }: &Sampler,
    augmenter: &Augmenter,
    wants_all: bool,
    gate: &mut Gate<'_, W>,
) -> Result<()> {
    let mut row = augmenter.examples.like();
    let mut offer = |gate: &mut Gate<'_, W>, proposal: &Proposal| {
        row.clear();
        if let Err(refusal) =
            pipeline.rebuild(&augmenter.examples, proposal.parent, &proposal.texts, &mut row)
        {
            gate.count_refusal(refusal);
            return Ok(false);
        }
        gate.offer(
            row.at(0),
            fingerprint(row.at(0).texts()),
            &Origin::sample(*method, proposal.parent),
        )
    };
    let mut yields: Vec<usize> = Vec::new();
    let mut written = Written::default();
    let has_stalled = |yields: &[usize]| {
        yields.last_chunk::<PATIENCE>().is_some_and(|last| last.iter().sum::<usize>() < PATIENCE)
    };
    while !wants_all && !gate.is_closed() && !has_stalled(&yields) {
        let first = yields.len() as u64 * BATCH;
        let randoms = (first..first + BATCH).map(|index| random(augmenter.seed, 0, index));
        let mut proposals = Vec::new();
        for draw in generator.draw(randoms.collect())? {
            match draw {
                Ok(proposal) => proposals.push(proposal),
                Err(filter) => gate.count_refusal(filter),
            }
        }
        let (wanted, mut new) = ((proposals.len() as f32 / generator.spread()).ceil() as usize, 0);
        if generator.spread() > 1.0 {
            proposals = written.best_first(proposals);
        }
        for proposal in &proposals {
            if new == wanted && !gate.is_closed() {
                gate.count_refusal("spread");
            } else if !gate.is_closed() && offer(gate, proposal)? {
                written.add(&proposal.score);
                new += 1;
            }
        }
        yields.push(new);
    }
    let mut outcome = Ok(false);
    let is_listed = !gate.is_closed()
        && generator
            .each(&mut |proposal| {
                outcome = offer(gate, &proposal);
                match outcome.is_err() || gate.is_closed() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            })
            .is_some();
    outcome?;
    if wants_all && !is_listed {
        let bound = match method {
            Method::Grammar => ", or a lower --max-depth",
            _ => "",
        };
        return Err(Error::Usage(format!(
            "--all: what `{}` can make here is infinite, or too much to list\n  help: ask for a --count{bound}",
            method.name()
        )));
    }
    gate.judge()?;
    gate.summary.exhausted = is_listed && !gate.is_closed();
    Ok(())
}
