//! Fitting one method, from the examples or from what an earlier fit learned.

use super::archer::{self, Fitted};
use super::baselines::{Geca, Scfg, SpanTrees, Subs};
use super::grammar::Samples;
use super::{AugmentOptions, Engine, Generator, Mapper, Method, Pipeline, Sampler, keep};
use crate::data::kinds::Annotation;
use crate::data::{Examples, SpanLinks};
use crate::learn::{InducedGrammar, Induction};
use crate::semantics::Procedure;
use crate::{Error, Result};

/// What a fit keeps beside its examples and lexicon.
#[derive(Debug, Default)]
pub(crate) struct Learned {
    pub(crate) keep: Vec<String>,
    /// For each example, its links between words and symbols.
    pub(crate) links: Option<Vec<SpanLinks>>,
    /// The spec of an induced grammar.
    pub(crate) grammar: Option<String>,
    pub(crate) archer: Option<Fitted>,
    /// The methods that `auto` chose, if it has done so.
    pub(crate) chosen: Vec<Method>,
    /// The fingerprint of the spec whose grammar is sampled.
    pub(crate) sampled_spec: Option<u64>,
    /// Whether values were added to the lexicon.
    pub(crate) has_new_values: bool,
    /// Whether a database took part in a fit.
    pub(crate) had_database: bool,
    pub(crate) notes: Vec<String>,
    /// The examples that an induced grammar cannot derive.
    pub(crate) unexplained: Vec<usize>,
}

/// Fits one method, which is not `auto`.
pub(super) fn fit_engine(
    examples: &Examples,
    learned: &mut Learned,
    mut options: AugmentOptions,
) -> Result<Engine> {
    if options.method == Method::Grammar {
        options.procedure = Some(grammar(examples, learned, &mut options)?);
    }
    let (carry, method) = (options.carry.clone(), options.method);
    let generator: Box<dyn Generator> = match options.method {
        Method::Swap | Method::Group | Method::Local | Method::Substitute => {
            learned.keep.clone_from(&options.keep);
            let mapper = fit_mapper(examples, learned, options)?;
            learned.notes.extend(keep::unmatched(&learned.keep, examples, mapper.lexicon()));
            return Ok(Engine { mapper: Some(Box::new(mapper)), samplers: Vec::new() });
        }
        method if Annotation::of(examples).is_some_and(|it| !it.is_in_target()) => {
            return Err(Error::Declined(format!(
                "`{}` builds sentences anew, and cannot tell where their slots are\n  help: the default method keeps tags and offsets right",
                method.name()
            )));
        }
        Method::Archer => archer::fit(examples, learned, options)?,
        Method::Auto => return Err(Error::Usage("`auto` cannot be mixed with itself".to_owned())),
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
    let pipeline = Pipeline::for_samples(examples, &carry)?;
    let pipeline =
        if method == Method::Archer { pipeline.with_invariants(examples) } else { pipeline };
    Ok(Engine { mapper: None, samplers: vec![Sampler { method, generator, pipeline }] })
}

/// The new values are in the lexicon before any row is read with it.
fn fit_mapper(
    examples: &Examples,
    learned: &mut Learned,
    mut options: AugmentOptions,
) -> Result<Mapper> {
    let (values, database) = (std::mem::take(&mut options.values), options.database.take());
    let mut induction = None;
    if !values.is_empty() || database.is_some() {
        let added = match &mut options.lexicon {
            Some(lexicon) => {
                Induction::add_to_written(lexicon, examples, &values, database.as_ref())?
            }
            None => {
                let induction = induction.insert(Induction::learn(examples)?);
                let added = induction.add(examples, &values, database.as_ref())?;
                options.lexicon = Some(induction.lexicon().clone());
                added
            }
        };
        learned.has_new_values |= added.count > 0;
        learned.notes.extend(added.notes);
    }
    if learned.had_database && database.is_none() {
        let note = "the model was fitted with a database; no query is run without --database";
        learned.notes.push(note.to_owned());
    }
    learned.had_database |= database.is_some();
    let method = options.method;
    let mut mapper = Mapper::fit(examples, options)?;
    mapper.induction = mapper.induction.take().or(induction);
    mapper.covers_unseen = learned.has_new_values && method == Method::Swap;
    mapper.pipeline =
        mapper.pipeline.with_inputs(database.as_ref(), learned.has_new_values, examples)?;
    learned.notes.extend(mapper.pipeline.note());
    Ok(mapper)
}

/// A model's own grammar; or else the given procedure, if it has one; or else an induced one.
fn grammar(
    examples: &Examples,
    learned: &mut Learned,
    options: &mut AugmentOptions,
) -> Result<Procedure> {
    if let Some(spec) = &learned.grammar {
        return Procedure::parse(spec, "the model's grammar");
    }
    if let Some(given) = options.procedure.take_if(|given| given.grammar.is_some()) {
        return Ok(given);
    }
    let induced = InducedGrammar::learn(examples, options.seed)?;
    if let Some(objection) = induced.objection() {
        return Err(Error::Declined(objection));
    }
    learned.notes.extend(induced.notes());
    learned.unexplained = induced.unexplained().to_vec();
    Procedure::parse(learned.grammar.insert(induced.to_toml()), "the induced grammar")
}
