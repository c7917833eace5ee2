//! `lexsym verify`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::composition::{CompositionArguments, Judge, layout};
use super::data::DataArguments;
use super::print::{counted, note, print};
use super::{Exit, findings};
use crate::compose::judge_all;
use crate::formats::{OutputFile, is_standard_stream, read_claims, refuse_overwrite};
use crate::{
    Dataset, Error, Finding, Induction, Judgement, Lexicon, Parents, Result, Witness, WriteOptions,
    Writer,
};

/// Say which examples are right, which are wrong and why, and which cannot be told
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym verify more.tsv --composition scan\n  lexsym verify more.tsv --lexicon l.toml --against train.tsv"
)]
pub(super) struct Arguments {
    /// Trusted examples: they fill a grammar's open word classes, and are the parents that a lexicon maps
    #[arg(long, value_name = "TRAIN")]
    against: Option<PathBuf>,

    /// With no composition, a row is valid if it is an image of one of TRAIN [default: learn one from TRAIN]
    #[arg(long, value_name = "L", requires = "against")]
    lexicon: Option<PathBuf>,

    /// Replay the map that this file claims for each row
    #[arg(long, value_name = "FILE", requires = "against")]
    provenance: Option<PathBuf>,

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

    #[command(flatten)]
    composition: CompositionArguments,

    #[command(flatten)]
    data: DataArguments,
}

const VERDICTS: [&str; 3] = ["valid", "invalid", "unknown"];

fn verdict(judgement: &Judgement) -> usize {
    match judgement {
        Judgement::Valid => 0,
        Judgement::Invalid(_) => 1,
        Judgement::Unknown(_) => 2,
    }
}

/// What was found, for printing.
struct Report<'a> {
    data: &'a Dataset,
    judgements: Vec<Judgement>,
    /// Each row that has a witness, with its parent's line and the map by names.
    witnesses: Vec<(usize, usize, Vec<(String, String)>)>,
    steps: Vec<(usize, Vec<String>)>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    arguments.check_files()?;
    let (mut judge, lexicon) =
        (arguments.composition.open()?, arguments.lexicon.as_ref().map(Lexicon::read).transpose()?);
    let data = arguments.data.read(layout(lexicon.as_ref(), judge.as_ref()))?;
    let train = arguments
        .against
        .as_deref()
        .map(|path| arguments.data.read_other(path, layout(lexicon.as_ref(), judge.as_ref())))
        .transpose()?;
    match (&mut judge, &train) {
        (Some(judge), Some(train)) => judge.learn(train.examples())?,
        (Some(judge), None)
            if judge.procedure().is_some_and(|procedure| procedure.needs_examples()) =>
        {
            return Err(Error::Usage(
                "this grammar takes its words from trusted examples: add --against TRAIN"
                    .to_owned(),
            ));
        }
        (None, None) => {
            return Err(Error::Usage(
                "say what to verify with: --composition C, or --lexicon L --against TRAIN"
                    .to_owned(),
            ));
        }
        _ => {}
    }

    let mut report =
        Report { data: &data, judgements: Vec::new(), witnesses: Vec::new(), steps: Vec::new() };
    if let Some(train) =
        train.as_ref().filter(|_| judge.is_none() || arguments.provenance.is_some())
    {
        let lexicon = lexicon.map_or_else(
            || Induction::learn(train.examples()).map(|learned| learned.lexicon().clone()),
            Ok,
        )?;
        report.trace(train, &lexicon, arguments.provenance.as_deref())?;
    }
    if let Some(judge) = &judge {
        report.judge(judge, arguments.steps)?;
    }
    arguments.write_rows(&report)?;
    print(if arguments.json {
        report.as_json().to_string()
    } else {
        report.as_text(arguments.show)
    })?;
    Ok(match report.counts() {
        [_, 0, 0] => Exit::Done,
        [_, 0, _] => Exit::Unknown,
        _ => Exit::Refuted,
    })
}

impl Arguments {
    fn outputs(&self) -> impl Iterator<Item = (usize, &Path)> {
        let paths =
            [&self.valid_out, &self.rejected_out, &self.unknown_out].into_iter().enumerate();
        paths.filter_map(|(verdict, path)| Some((verdict, path.as_deref()?)))
    }

    fn check_files(&self) -> Result<()> {
        let others =
            [&self.against, &self.lexicon, &self.provenance, &self.composition.composition];
        let inputs: Vec<&Path> =
            self.data.files().chain(others.into_iter().filter_map(Option::as_deref)).collect();
        if self.outputs().any(|(_, path)| is_standard_stream(path)) {
            return Err(Error::Usage(
                "the report goes to standard output, so rows need a file".to_owned(),
            ));
        }
        refuse_overwrite(&inputs, &self.outputs().map(|(_, path)| path).collect::<Vec<_>>())
    }

    fn write_rows(&self, report: &Report<'_>) -> Result<()> {
        let mut files = Vec::new();
        for (wanted, path) in self.outputs() {
            let mut writer = Writer::create(
                report.data,
                &WriteOptions { path: Some(path.to_owned()), targets_path: None },
            )?;
            writer.notices().iter().for_each(|notice| note(format_args!("note: {notice}")));
            let rows = report
                .data
                .examples()
                .iter()
                .enumerate()
                .filter(|&(row, _)| verdict(&report.judgements[row]) == wanted);
            rows.into_iter().try_for_each(|(row, example)| writer.write(row, example))?;
            files.extend(writer.into_files()?);
        }
        OutputFile::commit_all(files)
    }
}

impl Report<'_> {
    /// Finds each row's parent, or replays the one that is claimed.
    fn trace(
        &mut self,
        train: &Dataset,
        lexicon: &Lexicon,
        provenance: Option<&Path>,
    ) -> Result<()> {
        let (rows, parents) = (self.data.examples(), Parents::new(train.examples(), lexicon));
        rows.check_fields(train.examples().fields())?;
        let no_parent = || Judgement::Unknown(Finding::new("not the image of a trusted row"));
        let traced: Vec<Result<Witness, Judgement>> = match provenance {
            Some(path) => rows
                .iter()
                .zip(read_claims(path, rows.len())?)
                .map(|(row, claim)| parents.replay(row, &claim))
                .collect(),
            None => parents
                .witnesses(rows)?
                .into_iter()
                .map(|witness| witness.ok_or_else(no_parent))
                .collect(),
        };
        for (row, outcome) in traced.into_iter().enumerate() {
            if let Ok(Witness { parent, map }) = &outcome {
                let names = map.moves().iter().map(|&(from, to)| {
                    (lexicon.name(from).to_owned(), lexicon.name(to).to_owned())
                });
                self.witnesses.push((row, train.line(*parent), names.collect()));
            }
            self.judgements.push(outcome.err().unwrap_or(Judgement::Valid));
        }
        Ok(())
    }

    /// The composition decides, except that a false claim stays a failure.
    fn judge(&mut self, judge: &Judge, steps: bool) -> Result<()> {
        let rows = self.data.examples();
        let mut traced =
            std::mem::replace(&mut self.judgements, judge_all(judge.composition(), rows)?)
                .into_iter();
        for judgement in &mut self.judgements {
            if let Some(false_claim @ Judgement::Invalid(_)) = traced.next() {
                *judgement = false_claim;
            }
        }
        if let Some(procedure) = judge.procedure().filter(|_| steps) {
            let valid = rows
                .iter()
                .enumerate()
                .filter(|&(row, _)| self.judgements[row] == Judgement::Valid);
            self.steps.extend(
                valid
                    .map(|(row, example)| (row, procedure.rewrite_steps(rows.fields(), example)))
                    .filter(|(_, steps)| !steps.is_empty()),
            );
        }
        Ok(())
    }

    fn counts(&self) -> [usize; 3] {
        [0, 1, 2].map(|wanted| {
            self.judgements.iter().filter(|judgement| verdict(judgement) == wanted).count()
        })
    }

    fn texts(&self, row: usize) -> Vec<&str> {
        self.data.examples().at(row).texts().collect()
    }

    /// The rows for each verdict and cause: invalid ones first, then the commonest.
    fn causes(&self) -> Vec<((usize, &str), Vec<(usize, &Finding)>)> {
        let mut causes: BTreeMap<(usize, &str), Vec<_>> = BTreeMap::new();
        for (row, judgement) in self.judgements.iter().enumerate() {
            if let Some(finding) = judgement.finding() {
                causes
                    .entry((verdict(judgement), &finding.cause))
                    .or_default()
                    .push((row, finding));
            }
        }
        let mut causes = Vec::from_iter(causes);
        causes.sort_by_key(|((verdict, _), rows)| (*verdict, std::cmp::Reverse(rows.len())));
        causes
    }

    fn as_text(&self, show: usize) -> String {
        let [valid, invalid, unknown] =
            self.counts().map(|count| indicatif::HumanCount(count as u64));
        let mut lines = vec![format!(
            "{}: {valid} valid, {invalid} invalid, {unknown} unknown",
            counted(self.judgements.len(), "row")
        )];
        let heading = |row: usize| {
            format!("  line {}: {}", self.data.line(row), findings::abridged(self.texts(row)[0]))
        };
        let more = |all: usize| {
            (all > show)
                .then(|| format!("  and {} more", indicatif::HumanCount((all - show) as u64)))
        };
        for ((verdict, cause), rows) in self.causes() {
            lines.push(format!(
                "{}, {}: {}",
                VERDICTS[verdict],
                findings::abridged(cause),
                counted(rows.len(), "row")
            ));
            for &(row, finding) in rows.iter().take(show) {
                lines.push(heading(row));
                lines.extend(
                    findings::lines(finding, &self.texts(row))
                        .iter()
                        .map(|line| format!("    {line}")),
                );
            }
            lines.extend(more(rows.len()));
        }
        lines.extend(
            (!self.witnesses.is_empty()).then(|| {
                format!("images of trusted rows: {}", counted(self.witnesses.len(), "row"))
            }),
        );
        for (row, parent_line, map) in self.witnesses.iter().take(show) {
            let moves: Vec<String> =
                map.iter().map(|(from, to)| format!(", {from} -> {to}")).collect();
            lines.push(format!("{}\n    from line {parent_line}{}", heading(*row), moves.concat()));
        }
        lines.extend(more(self.witnesses.len()));
        lines.extend(
            (!self.steps.is_empty())
                .then(|| format!("valid by rewriting: {}", counted(self.steps.len(), "row"))),
        );
        lines.extend(
            self.steps
                .iter()
                .take(show)
                .map(|(row, steps)| format!("{}\n    {}", heading(*row), steps.join("\n    "))),
        );
        lines.extend(more(self.steps.len()));
        lines.join("\n")
    }

    fn as_json(&self) -> Value {
        let [valid, invalid, unknown] = self.counts();
        let causes = self.causes().into_iter().map(|((verdict, cause), rows)| json!({"verdict": VERDICTS[verdict], "cause": cause, "count": rows.len()}));
        let failures = self.judgements.iter().enumerate().filter_map(|(row, judgement)| {
            let finding = judgement.finding()?;
            Some(json!({
                "row": row, "line": self.data.line(row), "verdict": VERDICTS[verdict(judgement)], "cause": finding.cause,
                "detail": finding.detail, "expected": finding.expected, "found": findings::found(finding, &self.texts(row)),
            }))
        });
        let witnesses = self.witnesses.iter().map(|(row, parent_line, map)| {
            json!({"row": row, "line": self.data.line(*row), "parent_line": parent_line, "map": Value::from_iter(map.iter().cloned())})
        });
        let rewritings = self
            .steps
            .iter()
            .map(|(row, steps)| json!({"row": row, "line": self.data.line(*row), "steps": steps}));
        json!({
            "rows": self.judgements.len(), "valid": valid, "invalid": invalid, "unknown": unknown, "causes": Value::from_iter(causes),
            "failures": Value::from_iter(failures), "witnesses": Value::from_iter(witnesses), "rewritings": Value::from_iter(rewritings),
        })
    }
}
