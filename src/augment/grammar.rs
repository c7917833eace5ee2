//! Sampling from a grammar.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::Random;
use super::generator::{Draw, Generator, MOST_LISTED, Proposal};
use crate::data::Examples;
use crate::learn::Naming;
use crate::semantics::grammar::Sampler;
use crate::semantics::{Judgement, Procedure, Refuters};
use crate::{Error, Result};

pub(super) struct Samples {
    sampler: Sampler,
    /// The spec's other sections, which may refute what its grammar derives.
    refuters: Refuters,
    fields: Vec<String>,
    naming: Option<Naming>,
}

impl Samples {
    pub(super) fn new(
        procedure: Option<Procedure>,
        examples: &Examples,
        max_depth: Option<usize>,
    ) -> Result<Self> {
        let missing = || Error::Usage("the spec has no [grammar] to sample from".to_owned());
        let mut procedure = procedure.ok_or_else(missing)?;
        procedure.prepare(Some(examples))?;
        let grammar = procedure.grammar.as_ref().ok_or_else(missing)?;
        Ok(Self {
            sampler: Sampler::new(grammar, &procedure.lexicon, examples, max_depth)?,
            naming: grammar.is_induced.then(|| Naming::of(&procedure, examples)).flatten(),
            refuters: procedure.refuters,
            fields: examples.fields().to_vec(),
        })
    }

    fn unrefuted(&self, mut texts: Vec<String>) -> Draw {
        if self.naming.as_ref().is_some_and(|it| !it.adapt(&mut texts)) {
            return Err("a training row with other names for its variables");
        }
        let mut row = Examples::new(&self.fields);
        if self.refuters.section().is_some()
            && row.push(&texts).is_ok()
            && let Some(Judgement::Invalid(_)) = self.refuters.objection(&self.fields, row.at(0))
        {
            return Err("refuted by the spec");
        }
        Ok(Proposal::new(texts, None))
    }
}

impl Generator for Samples {
    fn draw(&self, randoms: Vec<Random>) -> Result<Vec<Draw>> {
        let draw = |mut random| self.unrefuted(self.sampler.draw(&mut random)?);
        Ok(randoms.into_par_iter().map(draw).collect())
    }

    fn each(&self, visit: &mut dyn FnMut(Proposal) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        self.sampler.derivations().filter(|&count| count <= MOST_LISTED)?;
        Some(self.sampler.each(&mut |texts| {
            self.unrefuted(texts).map_or(ControlFlow::Continue(()), &mut *visit)
        }))
    }

    fn notes(&self) -> Vec<String> {
        let training = self.sampler.training();
        let mut notes = Vec::new();
        if training.parsed < training.read {
            let (unparsed, read) = (training.read - training.parsed, training.read);
            notes.push(format!("the grammar does not derive {unparsed} of {read} training rows"));
        }
        let size = match self.sampler.derivations() {
            None => "the language is infinite".to_owned(),
            Some(count) if count <= MOST_LISTED => format!("the language has {count} derivations"),
            Some(f64::MAX) => "the language has too many derivations to count".to_owned(),
            Some(count) => format!("the language has {count:.0e} derivations"),
        };
        let seen = training.depth.map(|depth| format!("; training rows reach depth {depth}"));
        let limit =
            self.sampler.depth_limit().map(|depth| format!("; samples stop at depth {depth}"));
        notes.push([Some(size), seen, limit].into_iter().flatten().collect());
        notes
    }
}
