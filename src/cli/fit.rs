//! `lexsym fit`.

use std::path::{Path, PathBuf};

use super::Exit;
use super::data::DataArguments;
use super::fitting::FittingArguments;
use super::print::{counted, note};
use super::program::Timeout;
use super::values::check_databases;
use crate::Result;
use crate::augment::{Method, Model};
use crate::data::files::{Layout, OutputFile, refuse_overwrite};

/// Learn a model once, for many runs of `generate`
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym fit train.tsv --method archer -o model.json\n  lexsym fit train.tsv --method grammar -o grammar.toml"
)]
pub(super) struct Arguments {
    /// Where to write. A model holds the rows of DATA. A grammar is written as a spec, unless this ends in .json [default: standard output]
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,

    #[command(flatten)]
    fitting: FittingArguments,

    #[command(flatten)]
    timeout: Timeout,

    #[command(flatten)]
    data: DataArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { output, fitting, timeout, data } = arguments;
    let inputs: Vec<&Path> = data.files().chain(fitting.files()).collect();
    refuse_overwrite(&inputs, output.as_deref().as_slice())?;
    let mut options = fitting.options(data.reading.encoding, timeout.duration())?;
    let mut dataset = data.read_for_learning(options.lexicon.as_ref())?;
    dataset.examples().refuse_pictures("this command")?;
    fitting.skip_bad_links(&mut dataset)?;
    fitting.values.fill(&mut options, &data.reading)?;
    let databases = check_databases(options.database.as_ref(), &dataset)?;
    refuse_overwrite(
        &Vec::from_iter(databases.iter().map(AsRef::as_ref)),
        output.as_deref().as_slice(),
    )?;
    let mut file = OutputFile::create(output.as_deref())?;
    let augmenter = fitting.fit(&dataset, options)?;
    let wants_json = output.as_deref().is_some_and(crate::data::files::is_named_json);
    let spec = augmenter.grammar().filter(|_| !wants_json && augmenter.method() == Method::Grammar);
    let text = spec.map_or_else(|| Model::json(&augmenter, Layout::of(&dataset)), str::to_owned);
    file.write_text(&text)?;
    file.commit()?;
    let rows = counted(dataset.examples().len(), "row");
    note(format_args!("fitted `{}` on {rows}", augmenter.method().name()));
    note(match spec {
        Some(_) => "next: read the rules, and sample from them with `lexsym generate`",
        None => {
            "next: make rows with `lexsym generate`; the model holds all these rows, so share it only as you would them"
        }
    });
    Ok(Exit::Done)
}
