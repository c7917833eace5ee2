//! Making new examples from old ones. Start at [`Augmenter::fit`] and [`Augmenter::run`].
//!
//! A method either `maps` the symbols of one example, or is a `generator`, which builds texts from
//! parts of many: `grammar`, `archer` and the `baselines`. `prepare` fits one method, `auto` chooses
//! several, and the `engine` shares a run between them. `online` gives one new example in place of an
//! old one, and `model` saves what was fitted.
//!
//! No method writes a row. The `pipeline` makes a whole row of each proposal, and in a run the `gate`
//! drops it if it is a repeat, held out or refuted. The output depends on the input and the seed, and
//! never on the threads.

mod archer;
mod auto;
mod baselines;
mod choice;
mod engine;
mod fit;
mod gate;
mod generator;
mod grammar;
mod keep;
mod limits;
mod linked;
mod maps;
mod method;
mod model;
mod online;
mod options;
mod origin;
mod pictures;
mod pipeline;
mod prepare;
mod provenance;
mod queries;
mod repetition;
mod scopes;
mod summary;

use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_128;

pub use archer::automaton::{Lengthening, Prefix, SequenceModel};
pub use archer::reorder::{BiSymbol, Reorderer, TreeSearch};
pub use archer::{ArcherOptions, SequenceKind};
pub use method::{Method, Setting, Trust};
pub use options::{Amount, AugmentOptions, RunOptions, Summary};
pub use origin::Origin;

use crate::Result;
use crate::data::overlap::HeldOut;
use crate::data::{Example, Examples};
use crate::learn::Induction;
use crate::lexicon::Lexicon;
use crate::semantics::Composition;
pub(crate) use archer::Fitted;
use engine::{Engine, Sampler};
use generator::Generator;
pub(crate) use maps::{Mapper, Rewriter, Swap, Swapper, Table, Witness, Witnessing};
pub(crate) use model::Model;
pub(crate) use pipeline::Pipeline;
pub(crate) use prepare::Learned;
pub(crate) use provenance::{Claim, ProvenanceFile, read_claims};

type Random = rand_pcg::Pcg64Mcg;
/// The texts of a new example, and where it came from.
type Made = (Vec<String>, Origin);

/// The random numbers of one draw.
pub(crate) fn random(seed: u64, epoch: u64, index: u64) -> Random {
    crate::interrupt::poll();
    let key = [seed, epoch, index].map(u64::to_le_bytes);
    Random::from_seed(xxh3_128(key.as_flattened()).to_le_bytes())
}

/// Makes new examples, one at a time or for a whole data set.
pub struct Augmenter {
    method: Method,
    seed: u64,
    leave: f64,
    exclude: Vec<Examples>,
    /// The same, for looking up one row.
    held_out: HeldOut,
    examples: Examples,
    learned: Learned,
    engine: Engine,
}

impl Augmenter {
    /// The method in use. It is [`Method::Auto`] only if that chose more than one.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The examples that it was fitted on.
    pub fn examples(&self) -> &Examples {
        &self.examples
    }

    /// The lexicon in use, if the method maps symbols.
    pub fn lexicon(&self) -> Option<&Lexicon> {
        self.mapper().map(Mapper::lexicon)
    }

    /// What was learned, if the method needs a lexicon and none was given.
    pub fn induction(&self) -> Option<&Induction> {
        self.mapper()?.induction()
    }

    /// The grammar that was induced, as a spec.
    pub fn grammar(&self) -> Option<&str> {
        self.learned.grammar.as_deref()
    }

    /// The examples that a grammar which was just induced cannot derive. They may be wrong.
    pub fn unexplained(&self) -> &[usize] {
        &self.learned.unexplained
    }

    /// What the user should know of the fit, as sentences.
    pub fn notes(&self) -> Vec<String> {
        let of_mapper = self.mapper().map(Mapper::notes).unwrap_or_default();
        let of_samplers = self.engine.samplers.iter().flat_map(|it| it.generator.notes());
        [self.learned.notes.clone(), of_mapper, of_samplers.collect()].concat()
    }

    /// Hands each new example to `write` as it is made, and stops at the first error of that.
    ///
    /// Repeats are recognised by a 64-bit hash, so a run of a billion rows may miss one or two.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`](crate::Error::Usage) if the fields are not those that it was fitted on, or
    /// [`Amount::All`] cannot be listed; and whatever `write`, the composition or a model fails with.
    pub fn run(
        &self,
        examples: &Examples,
        options: RunOptions<'_>,
        write: impl FnMut(Example<'_>, &Origin) -> Result<()>,
    ) -> Result<Summary> {
        examples.check_fields(self.examples.fields())?;
        let exclude = Vec::from_iter(options.exclude.iter().copied().chain(&self.exclude));
        let composition = self.independent_judge(options.composition);
        let options = RunOptions { exclude: &exclude, composition, ..options };
        self.engine.run(self, examples, options, write)
    }

    /// An upper bound on the rows that [`Amount::All`] makes, with repeats, if the method maps
    /// symbols. `u64::MAX` stands for any larger bound too.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`](crate::Error::Usage) if the fields are not those that it was fitted on.
    pub fn at_most(&self, examples: &Examples) -> Result<Option<u64>> {
        examples.check_fields(self.examples.fields())?;
        Ok(self.mapper().filter(|_| self.method != Method::Auto).map(|it| it.at_most(examples)))
    }

    pub(crate) fn mapper(&self) -> Option<&Mapper> {
        self.engine.mapper.as_deref()
    }

    /// The method that made a row, which under `auto` is one of several.
    pub(crate) fn method_of(&self, origin: &Origin) -> Method {
        origin.sampler.unwrap_or(match self.method {
            Method::Auto => Method::Swap,
            method => method,
        })
    }

    /// The `judge`, unless all rows are its own samples.
    fn independent_judge<'a>(
        &self,
        judge: Option<&'a dyn Composition>,
    ) -> Option<&'a dyn Composition> {
        judge.filter(|&it| !self.samples_from(Some(self.method), it))
    }

    /// Whether this method samples from the `judge`'s grammar, which would accept every sample.
    fn samples_from(&self, method: Option<Method>, judge: &dyn Composition) -> bool {
        let grammar = judge.procedure().filter(|it| it.grammar.is_some());
        method == Some(Method::Grammar)
            && grammar.is_some_and(|it| self.learned.sampled_spec == Some(it.fingerprint))
    }

    pub(crate) fn learned(&self) -> &Learned {
        &self.learned
    }
}

impl std::fmt::Debug for Augmenter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Augmenter");
        fields.field("method", &self.method).field("seed", &self.seed).finish_non_exhaustive()
    }
}
