//! The files and the tables that examples come from.

use std::path::PathBuf;
use std::sync::Arc;

use lexsym::{Database, Dataset, Error, InputError, ReadOptions, ScopeChoice, Values};
use pyo3::prelude::*;

use crate::data::{Rows, Spans, encoding_of, spans};
use crate::errors::{UsageError, in_keywords, raise};
use crate::threads::{long, short};

/// A file, or a table's name with its records as JSON Lines.
#[derive(FromPyObject)]
enum Source {
    Records(String, String),
    Path(PathBuf),
}

/// The keywords of `read`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Reading {
    fields: Vec<(String, Vec<String>)>,
    targets: Option<PathBuf>,
    labels: Option<PathBuf>,
    format: Option<String>,
    encoding: Option<String>,
    header: Option<bool>,
    scope: Option<Vec<String>>,
    skip_bad: bool,
    /// For rows that are to be judged: each text's field and column in the trusted rows.
    like: Option<Vec<(String, String)>>,
}

impl Reading {
    fn options(self) -> PyResult<ReadOptions> {
        let mut options = ReadOptions::default();
        options.format = self.format.as_deref().map(str::parse).transpose().map_err(raise)?;
        options.encoding = encoding_of(self.encoding.as_deref())?;
        options.scope = match self.scope.as_deref() {
            None => ScopeChoice::Found,
            Some([]) => ScopeChoice::Absent,
            Some([column]) => ScopeChoice::Column(column.clone()),
            Some(_) => return Err(UsageError::new_err("the scope is one column")),
        };
        (options.fields, options.targets, options.labels) =
            (self.fields, self.targets, self.labels);
        (options.header, options.skip_bad) = (self.header, self.skip_bad);
        (options.keeps_broken, options.like) = (self.like.is_some(), self.like.unwrap_or_default());
        Ok(options)
    }
}

/// New values: a file, a table as in [`Source`], or names with values.
#[derive(FromPyObject)]
pub(crate) enum GivenValues {
    Records(String, String),
    Path(PathBuf),
    Pairs(Vec<(String, String)>),
}

impl GivenValues {
    pub(crate) fn open(self) -> lexsym::Result<Values> {
        match self {
            Self::Records(name, lines) => Values::from_records(&name, lines),
            Self::Path(path) => Values::read(path, &ReadOptions::default()),
            Self::Pairs(pairs) => Ok(Values::from_pairs(pairs)),
        }
    }
}

pub(crate) fn database(path: PathBuf) -> lexsym::Result<Database> {
    Database::open(path, &ReadOptions::default())
}

/// The rows, and the first whose annotation is broken. That matters only to a job that learns from it.
#[pyclass(frozen, module = "lexsym._lexsym")]
pub(crate) struct File(Dataset, Option<InputError>);

#[pymethods]
impl File {
    #[new]
    fn new(py: Python<'_>, source: Source, reading: Reading) -> PyResult<Self> {
        let options = reading.options()?;
        long(py, move || {
            let mut data = match source {
                Source::Records(name, lines) => Dataset::from_records(&name, lines, &options),
                Source::Path(path) => Dataset::read(path, &options),
            }?;
            match data.check_annotation() {
                Err(Error::Input(fault)) => Ok(Self(data, Some(*fault))),
                checked => checked.map(|()| Self(data, None)),
            }
        })
    }

    /// Fails as the command does before it fits the rows on these lines.
    fn check(&self, py: Python<'_>, lines: Vec<usize>, has_lexicon: bool) -> PyResult<()> {
        match self.1.clone().filter(|fault| fault.line.is_some_and(|it| lines.contains(&it))) {
            Some(fault) => Err(raise(fault.into())),
            None if has_lexicon => Ok(()),
            None => short(py, || self.0.require_entities()),
        }
    }

    fn rows(&self) -> Rows {
        Rows(Arc::new(self.0.examples().clone()))
    }

    fn held_out(&self, py: Python<'_>, data: &Rows) -> PyResult<Rows> {
        short(py, || self.0.held_out(&data.0)).map(|rows| Rows(Arc::new(rows)))
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn lines(&self) -> Vec<usize> {
        self.0.lines()
    }

    fn notices(&self) -> Vec<String> {
        self.0.notices().iter().map(|notice| in_keywords(notice)).collect()
    }

    fn column_names(&self) -> Vec<&str> {
        self.0.column_names()
    }

    fn column(&self, py: Python<'_>, name: &str) -> PyResult<Vec<String>> {
        short(py, || self.0.column(name))
    }

    fn column_at(&self, py: Python<'_>, position: usize) -> Vec<String> {
        py.detach(|| self.0.column_at(position))
    }

    fn categories(&self, py: Python<'_>) -> PyResult<Option<Vec<String>>> {
        short(py, || self.0.categories(None))
    }

    fn links(&self, py: Python<'_>) -> PyResult<Option<Spans>> {
        short(py, || Ok(self.0.links()?.map(spans)))
    }

    fn read_links(&self, py: Python<'_>, path: PathBuf) -> PyResult<Spans> {
        short(py, || self.0.read_links(path).map(spans))
    }
}
