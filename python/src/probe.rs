//! The binding of `probe`.

use lexsym::{Probe, ProbeOptions};
use pyo3::prelude::*;

use crate::data::Rows;
use crate::lexicons::Lexicon;
use crate::plugins::Plugin;
use crate::threads::long;

/// The findings as text, JSON and HTML. `settings` are the count, seed, batch, share and pairs shown.
#[pyfunction]
pub(crate) fn probe(
    rows: &Rows,
    model: Bound<'_, PyAny>,
    against: Option<&Rows>,
    lexicon: Option<&Lexicon>,
    lines: Vec<usize>,
    settings: (usize, u64, usize, f64, usize),
) -> PyResult<(String, String, String)> {
    let (rows, against) = (rows.0.clone(), against.map(|rows| rows.0.clone()));
    let (py, lexicon) = (model.py(), lexicon.map(|lexicon| lexicon.0.clone()));
    let model = Plugin::new(model);
    long(py, move || {
        let (mut options, show) = (ProbeOptions::default(), settings.4);
        (options.count, options.seed, options.batch, options.max_broken, _) = settings;
        (options.against, options.lexicon) = (against.as_deref(), lexicon.as_deref());
        options.lines = &lines;
        let probe = Probe::new(&rows, &model, options)?;
        Ok((probe.to_text(show), probe.to_json(), probe.to_html(show)))
    })
}
