//! The bindings of `verify` and `report`.

use std::path::PathBuf;
use std::sync::Arc;

use lexsym::{Induction, Invariants, Judgement, Report, ReportOptions, Verdicts, VerifyOptions};
use pyo3::prelude::*;

use crate::data::Rows;
use crate::errors::raise;
use crate::files::{GivenValues, database};
use crate::lexicons::Lexicon;
use crate::plugins::{Answer, Judge};
use crate::threads::{for_rows, long};

/// A row, its parent, and the map by names.
type Image = (usize, usize, Vec<(String, String)>);

/// The test rows, all that their file holds, and their categories.
type Test<'py> = (PyRef<'py, Rows>, PyRef<'py, Rows>, Option<Vec<String>>);

fn answer(judgement: &Judgement) -> Answer {
    let (verdict, finding) = (judgement.verdict().to_owned(), judgement.finding().cloned());
    match finding {
        Some(finding) => (verdict, Some(finding.cause), finding.detail, finding.expected),
        None => (verdict, None, None, None),
    }
}

/// The keywords of `verify` that need no spec.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Checking {
    /// The text of a spec of invariants, and its name.
    invariants: Option<(String, String)>,
    database: Option<PathBuf>,
    values: Vec<GivenValues>,
    lines: Vec<usize>,
    against_lines: Vec<usize>,
    show: usize,
}

/// Each text's field and column in the rows that a spec of invariants was learned from.
#[pyfunction]
pub(crate) fn invariant_columns(text: &str, name: &str) -> PyResult<Vec<(String, String)>> {
    Ok(Invariants::parse(text, name).map_err(raise)?.columns().to_vec())
}

/// The judgements, the images of trusted rows, and the text that the command prints.
#[pyfunction]
pub(crate) fn verify(
    py: Python<'_>,
    rows: &Rows,
    judge: Option<Judge>,
    against: Option<&Rows>,
    test: Option<&Rows>,
    lexicon: Option<&Lexicon>,
    checking: Checking,
) -> PyResult<(Vec<Answer>, Vec<Image>, String)> {
    let (rows, [against, test]) = (rows.0.clone(), [against, test].map(|it| Some(it?.0.clone())));
    let mut lexicon = lexicon.map(|lexicon| lexicon.0.clone());
    let Checking { invariants, database: path, values, lines, against_lines, show } = checking;
    for_rows(py, rows.len() + against.as_ref().map_or(0, |it| it.len()), move || {
        let judge = judge.map(|judge| judge.prepared(against.as_deref())).transpose()?;
        let invariants =
            invariants.map(|(text, name)| Invariants::parse(&text, &name)).transpose()?;
        let (database, is_given) = (path.map(database).transpose()?, lexicon.is_some());
        let values = values.into_iter().map(GivenValues::open).collect::<Result<Vec<_>, _>>()?;
        if let Some(train) = against.as_ref().filter(|_| !values.is_empty()) {
            let given = lexicon.map(Arc::unwrap_or_clone);
            lexicon = Some(Arc::new(Induction::with_values(given, train, &values)?.0));
        }
        let mut options = VerifyOptions::default();
        options.composition = judge.as_ref().map(Judge::composition);
        (options.against, options.test) = (against.as_deref(), test.as_deref());
        *(if is_given { &mut options.lexicon } else { &mut options.learned }) = lexicon.as_deref();
        (options.invariants, options.database) = (invariants.as_ref(), database.as_ref());
        (options.lines, options.against_lines) = (&lines, &against_lines);
        let verdicts = Verdicts::new(&rows, options)?;
        let images = verdicts.images().map(|(row, parent, map)| (row, parent, map.to_vec()));
        let answers = verdicts.judgements().iter().map(answer);
        Ok((answers.collect(), images.collect(), verdicts.to_text(show)))
    })
}

/// The report as text, JSON and HTML.
#[pyfunction]
pub(crate) fn report(
    py: Python<'_>,
    outputs: Vec<(String, PyRef<'_, Rows>)>,
    train: &Rows,
    test: Option<Test<'_>>,
    judge: Option<Judge>,
    lexicon: Option<&Lexicon>,
    sampling: (usize, usize, u64),
) -> PyResult<(String, String, String)> {
    let outputs = Vec::from_iter(outputs.into_iter().map(|(name, rows)| (name, rows.0.clone())));
    let (train, lexicon) = (train.0.clone(), lexicon.map(|lexicon| lexicon.0.clone()));
    let held_out = test.as_ref().map(|(_, all, _)| all.0.clone());
    let (test, categories) = test.map(|(rows, _, categories)| (rows.0.clone(), categories)).unzip();
    long(py, move || {
        let judge = judge.map(|judge| judge.prepared(Some(&train))).transpose()?;
        let (mut options, categories) = (ReportOptions::default(), categories.flatten());
        options.composition = judge.as_ref().map(Judge::composition);
        (options.test, options.categories) = (test.as_deref(), categories.as_deref());
        (options.held_out, options.lexicon) = (held_out.as_deref(), lexicon.as_deref());
        (options.diversity_rows, options.samples, options.seed) = sampling;
        let named = Vec::from_iter(outputs.iter().map(|(name, rows)| (name.as_str(), &**rows)));
        let report = Report::new(&train, &named, options)?;
        Ok((report.to_string(), report.to_json(), report.to_html()))
    })
}
