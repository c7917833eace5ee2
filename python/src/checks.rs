//! `verify` and `report`.

use lexsym::{Judgement, Report, ReportOptions, Verdicts, VerifyOptions};
use pyo3::prelude::*;

use crate::data::Rows;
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

/// The judgements, the images of trusted rows, and the text that the command prints.
#[pyfunction]
pub(crate) fn verify(
    py: Python<'_>,
    rows: &Rows,
    judge: Option<Judge>,
    against: Option<&Rows>,
    lexicon: Option<&Lexicon>,
    lines: (Vec<usize>, Vec<usize>),
    show: usize,
) -> PyResult<(Vec<Answer>, Vec<Image>, String)> {
    let (rows, against) = (rows.0.clone(), against.map(|rows| rows.0.clone()));
    let lexicon = lexicon.map(|lexicon| lexicon.0.clone());
    for_rows(py, rows.len() + against.as_ref().map_or(0, |it| it.len()), move || {
        let judge = judge.map(|judge| judge.prepared(against.as_deref())).transpose()?;
        let mut options = VerifyOptions::default();
        options.composition = judge.as_ref().map(Judge::composition);
        (options.against, options.lexicon) = (against.as_deref(), lexicon.as_deref());
        (options.lines, options.against_lines) = (&lines.0, &lines.1);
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
    long(py, move |_| {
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
