//! `lexsym report`.

use std::path::{Path, PathBuf};

use super::Exit;
use super::composition::{
    CompositionArguments, InvariantArguments, Judge, lexicon_with_columns, text_columns,
};
use super::data::ReadingArguments;
use super::pictures::PictureArguments;
use super::print::print;
use super::report_pictures;
use super::spec_path::SpecPath;
use super::values::{check_databases, with_values};
use crate::check::{Report, ReportOptions};
use crate::data::Dataset;
use crate::data::files::{OutputFile, is_standard_stream, refuse_overwrite};
use crate::{Error, Result};

/// Compare any tool's new examples with the training set: novelty, diversity, coverage, correctness
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym report more.tsv --against train.tsv\n  lexsym report a.tsv b.tsv --against train.tsv --test test.tsv --html report.html"
)]
pub(super) struct Arguments {
    /// The new examples; several files are shown side by side, and `-` is standard input
    #[arg(value_name = "DATA", required = true)]
    paths: Vec<PathBuf>,

    /// The training set
    #[arg(long, value_name = "TRAIN")]
    against: PathBuf,

    /// Measure how much of this test set is covered
    #[arg(long, value_name = "TEST")]
    test: Option<PathBuf>,

    /// TEST's column of categories, by name or by number from 1 [default: found automatically]
    #[arg(long, value_name = "COLUMN", requires = "test")]
    category: Option<String>,

    /// The word types that templates use [default: learn them from TRAIN]
    #[arg(long, value_name = "L")]
    lexicon: Option<SpecPath>,

    /// The values that were added with `augment --values`; may be repeated
    #[arg(long, value_name = "FILE")]
    values: Vec<PathBuf>,

    /// Print the figures as JSON
    #[arg(long)]
    json: bool,

    /// Also write a page with plots; `-` prints it in place of the text
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// How many rows of each DATA to show
    #[arg(long, value_name = "N", default_value_t = ReportOptions::default().samples)]
    show: usize,

    /// How many rows of each set to sample for diversity
    #[arg(long, value_name = "N", default_value_t = ReportOptions::default().diversity_rows)]
    diversity_rows: usize,

    /// Chooses the rows that are sampled and shown
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    invariants: InvariantArguments,

    #[command(flatten)]
    composition: CompositionArguments,

    #[command(flatten)]
    pictures: PictureArguments,

    #[command(flatten)]
    reading: ReadingArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    arguments.check_files()?;
    let mut judge = arguments.composition.open(arguments.reading.encoding)?;
    let lexicon = arguments.reading.encoding.lexicon(arguments.lexicon.as_deref())?;
    let layout = lexicon_with_columns(lexicon.as_ref(), judge.as_ref());
    let read_other = |path: &Path| arguments.reading.read_other(path, layout);
    let mut train = read_other(&arguments.against)?;
    let timeout = arguments.composition.timeout.duration();
    let album = arguments.pictures.quantise(&mut train, judge.is_some(), timeout)?;
    let test = arguments.test.as_deref().map(read_other).transpose()?;
    let held_out = test.as_ref().map(|test| test.held_out(train.examples())).transpose()?;
    let categories = match &test {
        Some(test) => test.categories(arguments.category.as_deref())?,
        None => None,
    };
    let (invariants, database) = arguments.invariants.open(&arguments.reading)?;
    let like = if album.is_some() { Vec::new() } else { text_columns(None, Some(&train)) };
    let outputs =
        arguments.paths.iter().map(|it| arguments.reading.read_output(it, layout, like.clone()));
    let mut outputs = outputs.collect::<Result<Vec<Dataset>>>()?;
    // `--images` is the training set's folder.
    outputs.iter_mut().for_each(Dataset::find_pictures_beside);
    if let Some(judge) = &mut judge {
        judge.prepare(Some(train.examples()))?;
    }

    let lexicon = with_values(lexicon, train.examples(), &arguments.values, &arguments.reading)?;
    for data in &outputs {
        let files = check_databases(database.as_ref(), data)?;
        refuse_overwrite(
            &Vec::from_iter(files.iter().map(AsRef::as_ref)),
            arguments.html.as_deref().as_slice(),
        )?;
    }
    let lines = Vec::from_iter(outputs.iter().map(Dataset::lines));
    let options = ReportOptions {
        invariants: invariants.as_ref(),
        database: database.as_ref(),
        lines: &lines,
        test: test.as_ref().map(Dataset::examples),
        held_out: held_out.as_ref(),
        categories: categories.as_deref(),
        composition: judge.as_ref().map(Judge::composition),
        lexicon: lexicon.as_ref(),
        diversity_rows: arguments.diversity_rows,
        samples: arguments.show,
        seed: arguments.seed,
    };
    let named = Vec::from_iter(outputs.iter().map(|data| (short_name(data, &outputs), data)));
    let report = match &album {
        Some(album) => {
            let html = arguments.html.as_deref();
            refuse_overwrite(&Vec::from_iter(album.paths()), html.as_slice())?;
            report_pictures::report(
                (&train, album),
                &named,
                test.as_ref(),
                options,
                html.is_some(),
            )?
        }
        None => {
            let named = named.iter().map(|&(name, data)| (name, data.examples()));
            Report::new(train.examples(), &Vec::from_iter(named), options)?
        }
    };
    if let Some(path) = &arguments.html {
        OutputFile::write_whole(Some(path), &report.to_html())?;
    }
    if !arguments.prints_html() {
        print(if arguments.json { report.to_json() } else { report.to_string() })?;
    }
    Ok(Exit::Done)
}

/// Without its folder, unless that is what tells it from another.
fn short_name<'a>(data: &'a Dataset, all: &'a [Dataset]) -> &'a str {
    let last = |data: &'a Dataset| Path::new(data.name()).file_name()?.to_str();
    let is_unique = all.iter().filter(|other| last(other) == last(data)).count() == 1;
    last(data).filter(|_| is_unique).unwrap_or(data.name())
}

impl Arguments {
    fn prints_html(&self) -> bool {
        self.html.as_deref().is_some_and(is_standard_stream)
    }

    fn check_files(&self) -> Result<()> {
        let mut inputs: Vec<&Path> = self.paths.iter().map(PathBuf::as_path).collect();
        inputs.extend(self.reading.targets().chain([self.against.as_path()]));
        inputs.extend(self.lexicon.iter().flat_map(SpecPath::files).chain(self.test.as_deref()));
        inputs.extend(self.values.iter().map(PathBuf::as_path));
        inputs.extend(self.composition.files().chain(self.pictures.files()));
        inputs.extend(self.invariants.files());
        let fault = if self.paths.len() > 1 && self.reading.targets().next().is_some() {
            "--targets goes with one DATA file, not several"
        } else if self.json && self.prints_html() {
            "the JSON goes to standard output, so --html needs a file"
        } else if inputs.iter().filter(|path| is_standard_stream(path)).count() > 1 {
            "only one file can be standard input"
        } else {
            return refuse_overwrite(&inputs, self.html.as_deref().as_slice());
        };
        Err(Error::Usage(fault.to_owned()))
    }
}
