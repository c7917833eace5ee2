//! `lexsym generate`.

use std::path::PathBuf;

use super::Exit;
use super::composition::{CompositionArguments, Judge};
use super::data::ReadingArguments;
use super::print::tell;
use super::rows::RowArguments;
use super::sampling::SamplingArguments;
use super::spec_path::SpecPath;
use super::values::{ValueArguments, check_databases};
use crate::augment::{AugmentOptions, Augmenter, Method, Model};
use crate::data::files::{Layout, input_name};
use crate::data::{Dataset, Examples};
use crate::lexicon::spec::file_or_bundled;
use crate::semantics::Procedure;
use crate::{Error, Result};

/// Write new examples from a model that `fit` wrote, or from a spec's grammar
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym generate model.json --count 15000 -o more.tsv\n  lexsym generate grammar.toml --against train.tsv --count 15000\n  lexsym generate scan --all"
)]
pub(super) struct Arguments {
    /// A model file, a spec with a grammar, or the name of a bundled one
    #[arg(value_name = "MODEL")]
    model: SpecPath,

    /// With a spec: the training rows, which guide the samples and are not repeated
    #[arg(long, value_name = "TRAIN")]
    against: Option<PathBuf>,

    /// The same seed gives the same output
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    rows: RowArguments,

    #[command(flatten)]
    values: ValueArguments,

    #[command(flatten)]
    sampling: SamplingArguments,

    #[command(flatten)]
    composition: CompositionArguments,

    #[command(flatten)]
    reading: ReadingArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { model, against, seed, rows, values, sampling, composition, reading } =
        arguments;
    let inputs = model.files().chain(against.as_deref()).chain(reading.targets());
    rows.check_files(
        inputs.chain(values.files()).chain(sampling.files()).chain(composition.files()),
        &None,
    )?;
    let (text, name) = (file_or_bundled(model, reading.encoding.get())?, input_name(model));
    let mut judge = composition.open(reading.encoding)?;
    let mut options =
        AugmentOptions { seed: *seed, carry: rows.carry.clone(), ..AugmentOptions::default() };
    sampling.fill(&mut options, judge.as_ref(), composition.timeout.duration())?;
    values.fill(&mut options, reading)?;
    let database = options.database.clone();

    let (augmenter, data) = if text.trim_start().starts_with('{') {
        if against.is_some() {
            return Err(Error::Usage(format!(
                "{name} has its training rows, so --against has no use\n  help: --exclude FILE keeps other rows out"
            )));
        }
        // A model samples from its own grammar, and the composition only judges.
        options.procedure.iter_mut().for_each(|procedure| procedure.grammar = None);
        let Model { augmenter, layout, had_exclude } = Model::parse(&text, &name, options)?;
        if had_exclude && rows.exclude.is_empty() {
            return Err(Error::Usage(format!(
                "{name} was fitted with held-out rows, which it does not hold\n  help: name them with --exclude FILE"
            )));
        }
        drop(text);
        let data = Dataset::stand_in(&name, &layout, augmenter.examples())?;
        (augmenter, data)
    } else {
        from_spec(arguments, Procedure::parse(&text, &name)?, options)?
    };
    rows.check_files(check_databases(database.as_ref(), &data)?.iter().map(AsRef::as_ref), &None)?;
    sampling.check(augmenter.method())?;
    tell(&augmenter.notes());
    judge.iter_mut().try_for_each(|judge: &mut Judge| judge.prepare(Some(augmenter.examples())))?;
    let excluded = rows.read_excluded(reading, None, augmenter.examples())?;
    rows.write(&augmenter, &data, rows.open(&data)?, &excluded, judge.as_ref(), None)
}

fn from_spec(
    arguments: &Arguments,
    mut procedure: Procedure,
    options: AugmentOptions,
) -> Result<(Augmenter, Dataset)> {
    let name = input_name(&arguments.model);
    let Some(grammar) = &procedure.grammar else {
        return Err(Error::Usage(format!("{name} has no [grammar] to generate from")));
    };
    let (data, examples) = match &arguments.against {
        Some(path) => {
            let data = arguments.reading.read(path, Some(procedure.lexicon()))?;
            let examples = data.examples().clone();
            (data, examples)
        }
        None if procedure.needs_examples() => {
            return Err(Error::Usage(format!(
                "{name} learns its words from examples\n  help: name them with --against TRAIN"
            )));
        }
        None => {
            let examples = Examples::new(grammar.row_fields());
            (Dataset::stand_in(&name, &Layout::default(), &examples)?, examples)
        }
    };
    if procedure.needs_examples() {
        procedure.learn(&examples)?;
    }
    let options = AugmentOptions { method: Method::Grammar, procedure: Some(procedure), ..options };
    Ok((Augmenter::fit(&examples, options)?, data))
}
