//! `lexsym probe`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Exit;
use super::data::DataArguments;
use super::print::{print, tell};
use super::program::{CommandLine, Timeout};
use super::spec_path::SpecPath;
use crate::check::{Probe, ProbeOptions};
use crate::data::files::{OutputFile, is_standard_stream, refuse_overwrite};
use crate::data::{Dataset, TARGET};
use crate::lexicon::Lexicon;
use crate::{Error, Result};

/// Find the words that a model misreads: swap words in its input, and see if its answer follows
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym probe test.tsv --model-program ./model.py\n  lexsym probe test.tsv --against train.tsv --model-program ./model.py --max-broken 1%"
)]
pub(super) struct Arguments {
    /// The model, as a program that speaks JSON Lines, such as 'python3 model.py'
    #[arg(long, value_name = "COMMAND")]
    model_program: CommandLine,

    /// The symmetries [default: learn them from TRAIN, or else from DATA]
    #[arg(long, value_name = "L")]
    lexicon: Option<SpecPath>,

    /// Labelled examples to learn from; with these or a lexicon, DATA needs no targets
    #[arg(long, value_name = "TRAIN")]
    against: Option<PathBuf>,

    /// The most pairs to draw
    #[arg(long, value_name = "N", default_value = "1000")]
    count: NonZeroUsize,

    /// Chooses the pairs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// The share of the pairs that may break before the exit code is 1, such as 0.01 or 1%
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = share)]
    max_broken: f64,

    /// The most sources in one request
    #[arg(long, value_name = "N", default_value = "32")]
    batch: NonZeroUsize,

    /// Print the findings, and every broken pair, as JSON
    #[arg(long)]
    json: bool,

    /// Also write them as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Also write them as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// How many broken pairs to show
    #[arg(long, value_name = "N", default_value_t = 5)]
    show: usize,

    #[command(flatten)]
    timeout: Timeout,

    #[command(flatten)]
    data: DataArguments,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.parse::<f64>().ok().map(|number| number / whole);
    share.filter(|it| (0.0..=1.0).contains(it)).ok_or("a share is from 0 to 1, or from 0% to 100%")
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { html, junit, show, .. } = arguments;
    arguments.check_files()?;
    let lexicon = arguments.data.reading.encoding.lexicon(arguments.lexicon.as_deref())?;
    let data = match arguments.against.is_some() || lexicon.is_some() {
        true => arguments.data.read_output(lexicon.as_ref(), Vec::new())?,
        false => arguments.data.read(None)?,
    };
    let train = arguments.against.as_ref().map(|it| arguments.read_train(it, lexicon.as_ref()));
    let train = train.transpose()?;
    // A model may take hours, so a file that cannot be written must fail first.
    let create = |path: &Option<PathBuf>| path.as_deref().map(|it| OutputFile::create(Some(it)));
    let (mut html, mut junit) = (create(html).transpose()?, create(junit).transpose()?);

    let model = arguments.model_program.start(arguments.timeout.duration())?;
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} sources, {eta} left");
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    let bar = bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let progress = |answered: usize, needed: usize| {
        bar.set_length(needed as u64);
        bar.set_position(answered as u64);
    };
    let options = ProbeOptions {
        against: train.as_ref().map(Dataset::examples),
        lexicon: lexicon.as_ref(),
        count: arguments.count.get(),
        seed: arguments.seed,
        batch: arguments.batch.get(),
        max_broken: arguments.max_broken,
        lines: &data.lines(),
        progress: Some(&progress),
    };
    let probe = Probe::new(data.examples(), &model, options)?;
    drop((bar, model));

    html.iter_mut().try_for_each(|it| it.write_text(&probe.to_html(*show)))?;
    junit.iter_mut().try_for_each(|it| it.write_text(&probe.to_junit(data.name(), *show)))?;
    OutputFile::commit_all(html.into_iter().chain(junit))?;
    print(if arguments.json { probe.to_json() } else { probe.to_text(*show) })?;
    Ok(probe.holds().map_or(Exit::Unknown, |holds| if holds { Exit::Done } else { Exit::Refuted }))
}

impl Arguments {
    fn check_files(&self) -> Result<()> {
        let others = self.lexicon.iter().flat_map(SpecPath::files).chain(self.against.as_deref());
        let inputs =
            Vec::from_iter(self.data.files().chain(others).chain(self.model_program.files()));
        let outputs = Vec::from_iter(self.html.iter().chain(&self.junit).map(PathBuf::as_path));
        let fault = if outputs.iter().any(|path| is_standard_stream(path)) {
            "the findings go to standard output, so --html and --junit need a file"
        } else if inputs.iter().filter(|path| is_standard_stream(path)).count() > 1 {
            "only one file can be standard input"
        } else {
            return refuse_overwrite(&inputs, &outputs);
        };
        Err(Error::Usage(fault.to_owned()))
    }

    /// `--no-target` is meant for DATA alone.
    fn read_train(&self, path: &Path, lexicon: Option<&Lexicon>) -> Result<Dataset> {
        let mut options = self.data.reading.options(lexicon);
        match options.fields.iter().position(|(name, columns)| name == TARGET && columns.is_empty())
        {
            Some(at) => _ = options.fields.remove(at),
            None => return self.data.reading.read_other(path, lexicon),
        }
        Dataset::read(path, &options).inspect(|train| tell(train.notices()))
    }
}
