//! Fitting each method.

use super::archer::{Archer, Fitted};
use super::baselines::{Geca, Scfg, SpanTrees, Subs};
use super::grammar::Samples;
use super::{AugmentOptions, Engine, Generator, Mapper, Method, Pipeline, keep};
use crate::Result;
use crate::data::{Examples, SpanLinks};

/// What a fit keeps beside its examples and lexicon.
#[derive(Debug, Default)]
pub(crate) struct Learned {
    pub(crate) keep: Vec<String>,
    /// For each example, its links between words and symbols.
    pub(crate) links: Option<Vec<SpanLinks>>,
    /// The spec of an induced grammar.
    pub(crate) grammar: Option<String>,
    pub(crate) archer: Option<Fitted>,
    /// The fingerprint of the spec whose grammar is sampled.
    pub(crate) sampled_spec: Option<u64>,
    pub(crate) notes: Vec<String>,
    /// The examples that an induced grammar cannot derive.
    pub(crate) unexplained: Vec<usize>,
}

pub(super) fn prepare(
    examples: &Examples,
    learned: &mut Learned,
    options: AugmentOptions,
) -> Result<Engine> {
    let carry = options.carry.clone();
    let generator: Box<dyn Generator> = match options.method {
        Method::Swap | Method::Group | Method::Local | Method::Substitute => {
            learned.keep.clone_from(&options.keep);
            let mapper = Mapper::fit(examples, options)?;
            learned.notes.extend(keep::unmatched(&learned.keep, examples, mapper.lexicon()));
            return Ok(Engine::Maps(Box::new(mapper)));
        }
        Method::Archer => Box::new(Archer::new(examples, learned, options)?),
        Method::Grammar => {
            learned.sampled_spec = options.procedure.as_ref().map(|it| it.fingerprint);
            Box::new(Samples::new(options.procedure, examples, options.max_depth)?)
        }
        Method::Geca => Box::new(Geca::new(examples)?),
        Method::Subs => {
            Box::new(Subs::new(SpanTrees::new(examples, learned, &options)?, examples)?)
        }
        Method::Scfg => {
            let corpus = SpanTrees::new(examples, learned, &options)?;
            Box::new(Scfg::new(corpus, examples, options.concatenate)?)
        }
    };
    Ok(Engine::Generates(generator, Box::new(Pipeline::for_samples(examples, &carry)?)))
}
