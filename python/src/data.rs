//! Examples, to and from Python's tuples and JSON Lines.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use lexsym::{Encoding, Example, Examples, Invariants, Links};
use lexsym::{ReadOptions, SpanLinks};
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyMapping, PyString, PyTuple};

use crate::errors::{UsageError, raise};
use crate::threads::{long, short};

/// For each example and link, where it starts and ends in the source's bytes and in the target's.
pub(crate) type Spans = Vec<Vec<(usize, usize, usize, usize)>>;

type Slot = (usize, usize, String);

pub(crate) fn spans(all: Vec<SpanLinks>) -> Spans {
    let row =
        |links: SpanLinks| links.iter().map(|(a, b)| (a.start, a.end, b.start, b.end)).collect();
    all.into_iter().map(row).collect()
}

pub(crate) fn span_links(all: Spans) -> Vec<SpanLinks> {
    all.iter().map(|row| row.iter().map(|&(a, b, c, d)| (a..b, c..d)).collect()).collect()
}

pub(crate) fn encoding_of(label: Option<&str>) -> PyResult<Encoding> {
    label.map_or(Ok(Encoding::default()), |label| label.parse().map_err(raise))
}

/// The texts of an example. A string is an example with one text.
pub(crate) fn texts_of(example: &Bound<'_, PyAny>) -> PyResult<Vec<PyBackedStr>> {
    let wrong = || {
        let shown = String::from_iter(format!("{example:?}").chars().take(200));
        PyTypeError::new_err(format!("an example is a sequence of strings, and not {shown}"))
    };
    let text =
        |text: Bound<'_, PyAny>| text.cast_into::<PyString>().map_err(|_| wrong())?.try_into();
    if let Ok(tuple) = example.cast::<PyTuple>() {
        return tuple.iter().map(text).collect();
    }
    if example.is_instance_of::<PyString>() {
        return Ok(vec![example.extract()?]);
    }
    if example.cast::<PyMapping>().is_ok() {
        return Err(wrong());
    }
    example.try_iter().map_err(|_| wrong())?.map(|item| text(item?)).collect()
}

pub(crate) fn collect(fields: &[String], rows: &Bound<'_, PyAny>) -> PyResult<Examples> {
    let mut examples = Examples::new(fields);
    for (at, row) in rows.try_iter()?.enumerate() {
        let pushed = examples.push(&texts_of(&row?)?);
        pushed.map_err(|error| UsageError::new_err(format!("example {at}: {error}")))?;
        rows.py().check_signals()?;
    }
    Ok(examples)
}

#[pyclass(frozen, module = "lexsym._lexsym")]
pub(crate) struct Rows(pub(crate) Arc<Examples>);

impl Rows {
    fn get(&self, index: usize) -> PyResult<Example<'_>> {
        self.0.get(index).ok_or_else(|| PyIndexError::new_err("there is no such row"))
    }
}

#[pymethods]
impl Rows {
    #[new]
    fn new(fields: Vec<String>, rows: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(Arc::new(collect(&fields, rows)?)))
    }

    /// These rows with the other columns that `columns` gave for them.
    fn with_columns(&self, json: &str) -> PyResult<Self> {
        Ok(Self(Arc::new((*self.0).clone().with_columns(json).map_err(raise)?)))
    }

    fn with_keys(&self, keys: Vec<String>) -> PyResult<Self> {
        Ok(Self(Arc::new((*self.0).clone().with_text_keys(&keys).map_err(raise)?)))
    }

    fn keys(&self) -> Vec<String> {
        self.0.text_keys()
    }

    fn records(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_records())
    }

    fn parse(&self, py: Python<'_>, lines: &str) -> PyResult<Self> {
        short(py, || self.0.parse_records(lines)).map(|rows| Self(Arc::new(rows)))
    }

    /// Where each slot starts and ends in the source's characters, and its label.
    fn slots(&self, py: Python<'_>) -> PyResult<Option<Vec<Vec<Slot>>>> {
        let of_row = |(row, slots): (Example<'_>, Vec<(Range<usize>, String)>)| {
            let source = row.texts().next().unwrap_or_default();
            let place = |byte: usize| source[..byte].chars().count();
            slots.into_iter().map(|(it, label)| (place(it.start), place(it.end), label)).collect()
        };
        short(py, || Ok(self.0.slots().map(|all| self.0.iter().zip(all).map(of_row).collect())))
    }

    /// The invariants that these rows show, as a spec.
    fn invariants(&self, py: Python<'_>) -> PyResult<String> {
        let rows = self.0.clone();
        long(py, move || Ok(Invariants::learn(&rows).to_toml()))
    }

    fn parse_held_out(&self, py: Python<'_>, name: String, lines: String) -> PyResult<Self> {
        let rows = self.0.clone();
        long(py, move || rows.parse_held_out(&name, lines)).map(|rows| Self(Arc::new(rows)))
    }

    fn columns(&self) -> Option<String> {
        self.0.columns_to_json()
    }

    fn column(&self, name: &str) -> Option<Vec<&str>> {
        self.0.iter().map(|row| row.column(name)).collect()
    }

    fn select(&self, positions: Vec<usize>) -> PyResult<Self> {
        let mut part = self.0.like();
        for position in positions {
            part.push_row(self.get(position)?).map_err(raise)?;
        }
        Ok(Self(Arc::new(part)))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn fields(&self) -> &[String] {
        self.0.fields()
    }

    fn row<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.get(index)?.texts())
    }

    fn fingerprints(&self, py: Python<'_>) -> Vec<u64> {
        py.detach(|| self.0.iter().map(|row| row.fingerprint()).collect())
    }

    fn source_fingerprints(&self, py: Python<'_>) -> Vec<u64> {
        py.detach(|| self.0.iter().map(|row| row.source_fingerprint()).collect())
    }

    fn are_held_out(&self, py: Python<'_>, exclude: Vec<PyRef<'_, Self>>) -> Vec<bool> {
        let exclude = Vec::from_iter(exclude.iter().map(|it| &*it.0));
        py.detach(|| self.0.are_held_out(&exclude))
    }

    fn read_held_out(&self, py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let rows = self.0.clone();
        long(py, move || rows.read_held_out(path, &ReadOptions::default()))
            .map(|rows| Self(Arc::new(rows)))
    }

    fn spans(&self, links: Vec<Links>) -> PyResult<Spans> {
        self.0.span_links(&links).map(spans).map_err(raise)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        short(py, || self.0.save(path))
    }
}
