//! `lexsym verify`.

use std::path::{Path, PathBuf};

use super::Exit;
use super::composition::{
    CompositionArguments, InvariantArguments, Judge, lexicon_with_columns, text_columns,
};
use super::data::DataArguments;
use super::print::{counted, note, print, tell};
use super::spec_path::SpecPath;
use super::values::{check_databases, with_values};
use crate::augment::read_claims;
use crate::check::certificate::{CertificateFile, Inputs, Role};
use crate::check::verify::Parents;
use crate::check::{Verdicts, VerifyOptions};
use crate::data::files::{OutputFile, is_standard_stream, refuse_overwrite};
use crate::data::{Dataset, WriteOptions, Writer};
use crate::{Error, Result};

/// Say which examples are right, which are wrong and why, and which cannot be told
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym verify more.tsv --against train.tsv\n  lexsym verify more.tsv --composition scan\n  lexsym verify more.tsv --lexicon l.toml --against train.tsv"
)]
pub(super) struct Arguments {
    /// Rows that you trust, such as the training set, from which to learn what a right row is like
    #[arg(long, value_name = "TRAIN")]
    against: Option<PathBuf>,

    /// With no composition, a row is valid if a symmetry of this lexicon makes it of a row of TRAIN
    #[arg(long, value_name = "L", requires = "against")]
    lexicon: Option<SpecPath>,

    /// The values that were added with `augment --values`; may be repeated
    #[arg(long, value_name = "FILE", requires = "against")]
    values: Vec<PathBuf>,

    /// Replay the map that this file claims for each row
    #[arg(long, value_name = "FILE", requires = "against", help_heading = "Checking")]
    provenance: Option<PathBuf>,

    /// Also say which rows have a source of this held-out file
    #[arg(long, value_name = "TEST")]
    test: Option<PathBuf>,

    /// Exit with 0 if no row is invalid, although some are unknown
    #[arg(long)]
    allow_unknown: bool,

    /// Print the counts, and every failure and witness, as JSON
    #[arg(long)]
    json: bool,

    /// How many rows to show for each cause
    #[arg(long, value_name = "N", default_value_t = 3)]
    show: usize,

    /// Show the rewriting by which the spec's equations make a row valid
    #[arg(long, requires = "composition")]
    steps: bool,

    /// Write the valid rows here
    #[arg(long, value_name = "FILE")]
    valid_out: Option<PathBuf>,

    /// Write the invalid rows here
    #[arg(long, value_name = "FILE")]
    rejected_out: Option<PathBuf>,

    /// Write the rows that are neither here
    #[arg(long, value_name = "FILE")]
    unknown_out: Option<PathBuf>,

    /// Write each verdict here, with the witness of each valid one, for `check-certificate`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,

    #[command(flatten)]
    invariants: InvariantArguments,

    #[command(flatten)]
    composition: CompositionArguments,

    #[command(flatten)]
    data: DataArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    arguments.check_files()?;
    let (mut judge, lexicon) = (
        arguments.composition.open(arguments.data.reading.encoding)?,
        arguments.data.reading.encoding.lexicon(arguments.lexicon.as_deref())?,
    );
    let (layout, reading) =
        (lexicon_with_columns(lexicon.as_ref(), judge.as_ref()), &arguments.data.reading);
    let read_other =
        |path: &Option<PathBuf>| path.as_ref().map(|it| reading.read_other(it, layout)).transpose();
    let ((invariants, database), train) =
        (arguments.invariants.open(reading)?, read_other(&arguments.against)?);
    let data =
        arguments.data.read_output(layout, text_columns(invariants.as_ref(), train.as_ref()))?;
    let test = read_other(&arguments.test)?.map(|it| it.held_out(data.examples())).transpose()?;
    let databases = check_databases(database.as_ref(), &data)?;
    refuse_overwrite(&Vec::from_iter(databases.iter().map(AsRef::as_ref)), &arguments.outputs())?;
    let (against, is_given) = (train.as_ref().map(Dataset::examples), lexicon.is_some());
    let lexicon = match against {
        Some(train) => with_values(lexicon, train, &arguments.values, reading)?,
        None => lexicon,
    };
    judge.iter_mut().try_for_each(|judge| judge.prepare(against))?;
    let claims = arguments.provenance.as_ref().map(|path| read_claims(path, data.examples().len()));
    let claims = claims.transpose()?;
    if !arguments.json {
        note(data.describe());
    }
    let (lines, against_lines) = (data.lines(), train.as_ref().map(Dataset::lines));
    let options = VerifyOptions {
        composition: judge.as_ref().map(Judge::composition),
        against,
        lexicon: lexicon.as_ref().filter(|_| is_given),
        learned: lexicon.as_ref().filter(|_| !is_given),
        invariants: invariants.as_ref(),
        database: database.as_ref(),
        test: test.as_ref(),
        lines: &lines,
        against_lines: against_lines.as_deref().unwrap_or_default(),
        claims: claims.as_deref(),
        steps: arguments.steps,
        certifies: arguments.certificate.is_some(),
    };
    let inputs = arguments
        .certificate
        .as_ref()
        .map(|_| arguments.inputs(&data, train.as_ref()))
        .transpose()?;
    let verdicts = Verdicts::new(data.examples(), options)?;
    if verdicts.unconfirmed > 0 {
        note(format_args!(
            "note: the kernel could not confirm the claimed map of {}; the composition alone judges those",
            counted(verdicts.unconfirmed, "row")
        ));
    }
    let mut files = arguments.write_rows(&data, &verdicts)?;
    if let Some((path, inputs)) = arguments.certificate.as_ref().zip(inputs) {
        let procedure = judge.as_ref().and_then(Judge::procedure);
        let given = against.zip(options.lexicon).filter(|_| procedure.is_none());
        let parents =
            given.map(|(train, lexicon)| Parents::new(train, lexicon, true)).transpose()?;
        let witnessing = parents.as_ref().map(Parents::witnessing);
        let mut certificate =
            CertificateFile::create(path, inputs, procedure, witnessing.as_ref())?;
        certificate.add_verdicts(data.examples(), &verdicts)?;
        files.push(certificate.finish()?);
    }
    OutputFile::commit_all(files)?;
    print(if arguments.json { verdicts.to_json() } else { verdicts.to_text(arguments.show) })?;
    if !arguments.json {
        arguments
            .advice(verdicts.counts())
            .into_iter()
            .for_each(|it| note(format_args!("next: {it}")));
    }
    Ok(match verdicts.counts() {
        [_, 0, 0] => Exit::Done,
        [_, 0, _] if arguments.allow_unknown => Exit::Done,
        [_, 0, _] => Exit::Unknown,
        _ => Exit::Refuted,
    })
}

impl Arguments {
    fn advice(&self, [_, invalid, unknown]: [usize; 3]) -> Option<&'static str> {
        let has_judge = self.composition.is_given();
        match self.rows_out().next() {
            None if invalid > 0 => {
                Some("--rejected-out, --unknown-out and --valid-out sort the rows into files")
            }
            _ if unknown == 0 || has_judge || self.lexicon.is_some() => None,
            _ if self.against.is_none() => {
                Some("--against TRAIN checks more, by what your trusted rows show")
            }
            _ => Some(
                "an unknown row may still be wrong, so read some; only --composition or --lexicon can show one right",
            ),
        }
    }

    fn outputs(&self) -> Vec<&Path> {
        self.rows_out().map(|(_, path)| path).chain(self.certificate.as_deref()).collect()
    }

    fn rows_out(&self) -> impl Iterator<Item = (&str, &Path)> {
        let paths = ["valid", "invalid", "unknown"].into_iter().zip([
            &self.valid_out,
            &self.rejected_out,
            &self.unknown_out,
        ]);
        paths.filter_map(|(verdict, path)| Some((verdict, path.as_deref()?)))
    }

    fn check_files(&self) -> Result<()> {
        let others = [&self.against, &self.provenance, &self.test];
        let inputs: Vec<&Path> = self
            .data
            .files()
            .chain(others.into_iter().filter_map(Option::as_deref))
            .chain(self.values.iter().map(PathBuf::as_path))
            .chain(self.lexicon.iter().flat_map(SpecPath::files))
            .chain(self.composition.files())
            .chain(self.invariants.files())
            .collect();
        if self.outputs().into_iter().any(is_standard_stream) {
            return Err(Error::Usage(
                "the report goes to standard output, so rows and a certificate need a file"
                    .to_owned(),
            ));
        }
        refuse_overwrite(&inputs, &self.outputs())
    }

    /// The files that a certificate names. Rows from a pipe are only in the certificate.
    fn inputs(&self, data: &Dataset, train: Option<&Dataset>) -> Result<Inputs> {
        let (mut inputs, encoding) = (Inputs::default(), self.data.reading.encoding);
        self.composition.name_in(&mut inputs, encoding)?;
        if self.lexicon.is_some() && !self.values.is_empty() {
            let cause =
                "a certificate takes a lexicon as its file has it, so list the --values there";
            return Err(Error::Usage(cause.to_owned()));
        }
        self.lexicon
            .iter()
            .try_for_each(|it| inputs.add_spec(Role::Lexicon, it, encoding.get()))?;
        if let Some((path, train)) = self.against.as_ref().zip(train) {
            inputs.add_data(Role::Trusted, path, &train.options)?;
        }
        if self.data.path().is_file() {
            inputs.add_data(Role::Rows, self.data.path(), &data.options)?;
        }
        Ok(inputs)
    }

    fn write_rows(&self, data: &Dataset, verdicts: &Verdicts<'_>) -> Result<Vec<OutputFile>> {
        let mut files = Vec::new();
        for (wanted, path) in self.rows_out() {
            let mut writer = Writer::create(
                data,
                &WriteOptions { path: Some(path.to_owned()), ..WriteOptions::default() },
            )?;
            tell(writer.notices());
            let rows = data
                .examples()
                .iter()
                .enumerate()
                .filter(|&(row, _)| verdicts.judgements()[row].verdict() == wanted);
            rows.into_iter().try_for_each(|(row, example)| writer.write(row, example))?;
            tell(writer.summary().as_slice());
            files.extend(writer.into_files()?);
        }
        Ok(files)
    }
}
