//! The fitted methods of an augmenter: one, or under `auto` up to three, which share the rows.

use super::gate::{Gate, Write};
use super::generator::{self, Generator};
use super::{Amount, Augmenter, Mapper, Method, Pipeline, RunOptions, Summary};
use crate::data::Examples;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Engine {
    pub(super) mapper: Option<Box<Mapper>>,
    pub(super) samplers: Vec<Sampler>,
}

/// A method that builds texts, with what makes whole rows of them.
pub(super) struct Sampler {
    pub(super) method: Method,
    pub(super) generator: Box<dyn Generator>,
    pub(super) pipeline: Pipeline,
}

impl Engine {
    /// The number of its methods.
    pub(super) fn len(&self) -> usize {
        usize::from(self.mapper.is_some()) + self.samplers.len()
    }

    pub(super) fn add(&mut self, other: Self) {
        self.mapper = self.mapper.take().or(other.mapper);
        self.samplers.extend(other.samplers);
    }

    /// Each method makes an equal share of the rows, and what those before it fell short of.
    pub(super) fn run(
        &self,
        augmenter: &Augmenter,
        examples: &Examples,
        options: RunOptions<'_>,
        write: impl Write,
    ) -> Result<Summary> {
        let (parts, count) = (self.len(), options.amount.count(examples));
        if parts > 1 && count.is_none() {
            return Err(Error::Usage(
                "--all: `auto` shares a count between its methods\n  help: ask for a --count"
                    .to_owned(),
            ));
        }
        let up_to = |part: usize| count.map(|count| count - count / parts * (parts - 1 - part));
        let first = RunOptions { amount: up_to(0).map_or(Amount::All, Amount::Count), ..options };
        let (mut gate, mut shares) = match (&self.mapper, self.samplers.first()) {
            (Some(mapper), None) => return mapper.run(examples, options, write),
            (Some(mapper), Some(_)) => {
                let gate = mapper.fill(examples, first, write)?;
                let swaps = gate.summary.made;
                (gate, vec![(Method::Swap, swaps)])
            }
            (None, Some(sampler)) => {
                (Gate::new(&augmenter.examples, &sampler.pipeline, first, write), Vec::new())
            }
            (None, None) => return Ok(Summary::default()),
        };
        gate.forbid(if self.mapper.is_some() { &augmenter.examples } else { examples });
        for sampler in &self.samplers {
            if let Some(wanted) = up_to(shares.len()).filter(|_| !shares.is_empty()) {
                gate.extend_to(wanted);
            }
            gate.is_judge_sampled = options
                .composition
                .is_some_and(|it| augmenter.samples_from(Some(sampler.method), it));
            let before = gate.summary.made;
            generator::run(sampler, augmenter, count.is_none(), &mut gate)?;
            shares.push((sampler.method, gate.summary.made - before));
        }
        Ok(Summary { shares: if parts > 1 { shares } else { Vec::new() }, ..gate.summary })
    }
}
