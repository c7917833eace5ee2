//! Fitting each method.

use serde::{Deserialize, Serialize};

use super::archer::{Archer, Fitted};
use super::geca::Geca;
use super::grammar::Samples;
use super::linked::link;
use super::scfg::Scfg;
use super::spans::Corpus;
use super::subs::Subs;
use super::{AugmentOptions, Engine, Mapper, Method};
use crate::{Error, Examples, InducedGrammar, Procedure, Result};

/// What a fit keeps beside its examples and lexicon, so that a saved model need not learn it again.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Learned {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) keep: Vec<String>,
    /// For each example, its links between words and symbols.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) links: Option<Vec<crate::Links>>,
    /// The spec of an induced grammar.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) grammar: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) archer: Option<Fitted>,
    /// The fingerprint of the spec whose grammar is sampled.
    #[serde(skip)]
    pub(super) sampled_spec: Option<u64>,
    #[serde(skip)]
    pub(super) notes: Vec<String>,
    /// The examples that an induced grammar cannot derive.
    #[serde(skip)]
    pub(crate) unexplained: Vec<usize>,
}

impl Learned {
    /// Whether the parts fit each other and this many examples, which those from a file may not.
    pub(crate) fn is_whole(&self, examples: usize) -> bool {
        self.links.as_ref().is_none_or(|links| links.len() == examples)
            && self.archer.as_ref().is_none_or(Fitted::is_whole)
    }
}

pub(super) fn prepare(
    examples: &Examples,
    learned: &mut Learned,
    options: AugmentOptions,
) -> Result<Engine> {
    let method = options.method;
    examples.refuse_pictures("an augmenter of texts")?;
    if examples.codes_position().is_some() && !matches!(method, Method::Swap | Method::Substitute) {
        return Err(Error::Usage(format!(
            "`{}` cannot keep a picture and its words together; `swap` and `substitute` can",
            method.name()
        )));
    }
    match method {
        Method::Swap | Method::Group | Method::Local | Method::Substitute => {
            learned.keep.clone_from(&options.keep);
            Ok(Engine::Maps(Box::new(Mapper::fit(examples, options)?)))
        }
        Method::Archer => Ok(Engine::Generates(Box::new(Archer::new(examples, learned, options)?))),
        Method::Grammar => {
            let procedure = grammar(examples, learned, options.procedure, options.seed)?;
            Ok(Engine::Generates(Box::new(Samples::new(&procedure, examples, options.max_depth)?)))
        }
        Method::Geca => Ok(Engine::Generates(Box::new(Geca::new(examples)?))),
        Method::Subs => {
            let corpus = Corpus::new(examples, link(examples, learned, &options)?);
            Ok(Engine::Generates(Box::new(Subs::new(corpus, examples)?)))
        }
        Method::Scfg => {
            let corpus = Corpus::new(examples, link(examples, learned, &options)?);
            Ok(Engine::Generates(Box::new(Scfg::new(corpus, examples, options.concatenate)?)))
        }
    }
}

/// A model's own grammar; or else the given procedure, if it has one; or else an induced one.
fn grammar(
    examples: &Examples,
    learned: &mut Learned,
    given: Option<Procedure>,
    seed: u64,
) -> Result<Procedure> {
    let mut procedure = match (given.filter(|given| given.grammar.is_some()), &learned.grammar) {
        (_, Some(spec)) => Procedure::parse(spec, "the model's grammar")?,
        (Some(given), None) => given,
        (None, None) => Procedure::parse(&induce(examples, learned, seed)?, "the induced grammar")?,
    };
    if procedure.needs_examples() {
        procedure.learn(examples)?;
    }
    learned.sampled_spec = Some(procedure.fingerprint);
    Ok(procedure)
}

fn induce(examples: &Examples, learned: &mut Learned, seed: u64) -> Result<String> {
    let grammar = InducedGrammar::learn(examples, seed)?;
    if let Some(objection) = grammar.objection() {
        return Err(Error::Declined(objection));
    }
    learned.notes.extend(grammar.notes());
    learned.unexplained = grammar.unexplained().to_vec();
    Ok(learned.grammar.insert(grammar.to_toml()).clone())
}
