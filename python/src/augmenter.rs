//! A fitted augmenter, and what one of its runs made.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use lexsym::{Amount, Examples, Origin, Result, RunOptions, Summary};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::data::{Rows, collect, texts_of};
use crate::errors::{in_keywords, raise};
use crate::lexicons::{Induction, Lexicon};
use crate::options::Keywords;
use crate::plugins::Judge;
use crate::threads::{for_rows, long, short};

struct Fitted {
    engine: lexsym::Augmenter,
    judge: Option<Judge>,
}

type Made = Option<(Vec<String>, Origin)>;
/// The parent, the map by names, and the trust label.
type Provenance<'a> = (Option<usize>, Option<Vec<(&'a str, &'a str)>>, String);
type Traced<'a> = (Vec<String>, Provenance<'a>);

impl Fitted {
    fn apply_each(&self, rows: &Examples, indices: &[usize], epoch: u64) -> Result<Vec<Made>> {
        self.engine.apply_each(rows, indices, epoch, self.judge.as_ref().map(Judge::composition))
    }

    fn provenance(&self, origin: &Origin) -> Provenance<'_> {
        let map = self.engine.lexicon().zip(origin.moves()).map(|(lexicon, moves)| {
            moves.iter().map(|&(from, to)| (lexicon.name(from), lexicon.name(to))).collect()
        });
        (origin.parent(), map, origin.trust().to_string())
    }
}

fn procedure(judge: Option<&Judge>) -> Option<lexsym::Procedure> {
    judge?.composition().procedure().cloned()
}

#[pyclass(frozen, module = "lexsym._lexsym")]
pub(crate) struct Augmenter(Arc<Fitted>);

impl Augmenter {
    fn each(
        &self,
        rows: &Bound<'_, PyAny>,
        indices: Vec<usize>,
        epoch: u64,
    ) -> PyResult<(Examples, Vec<Made>)> {
        let (examples, fitted) =
            (collect(self.0.engine.examples().fields(), rows)?, self.0.clone());
        for_rows(rows.py(), examples.len(), move || {
            fitted.apply_each(&examples, &indices, epoch).map(|made| (examples, made))
        })
    }
}

#[pymethods]
impl Augmenter {
    #[staticmethod]
    fn fit(rows: &Rows, judge: Option<Judge>, keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (examples, given) = (rows.0.clone(), Keywords::read(keywords)?);
        given.checker()(given.options.method).map_err(raise)?;
        let mut options = given.options;
        long(keywords.py(), move || {
            let judge = judge.map(|judge| judge.prepared(Some(&examples))).transpose()?;
            options.procedure = procedure(judge.as_ref());
            Ok(Self(Arc::new(Fitted {
                engine: lexsym::Augmenter::fit(&examples, options)?,
                judge,
            })))
        })
    }

    #[staticmethod]
    fn parse(
        text: String,
        name: String,
        judge: Option<Judge>,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        let given = Keywords::read(keywords)?;
        let (check, mut options) = (given.checker(), given.options);
        long(keywords.py(), move || {
            options.procedure = procedure(judge.as_ref());
            let engine = lexsym::Augmenter::parse(&text, &name, options)?;
            check(engine.method())?;
            let judge = judge.map(|judge| judge.prepared(Some(engine.examples()))).transpose()?;
            Ok(Self(Arc::new(Fitted { engine, judge })))
        })
    }

    fn apply<'py>(
        &self,
        example: &Bound<'py, PyAny>,
        index: usize,
        epoch: u64,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (py, fitted, texts) = (example.py(), &*self.0, texts_of(example)?);
        let made = short(py, || match fitted.judge {
            None => fitted.engine.apply(&texts, index, epoch),
            Some(_) => {
                let mut one = Examples::new(fitted.engine.examples().fields());
                one.push(&texts)?;
                Ok(fitted.apply_each(&one, &[index], epoch)?.pop().flatten())
            }
        })?;
        match (made, example.cast::<PyTuple>()) {
            (Some((new, _)), _) => PyTuple::new(py, new),
            (None, Ok(itself)) => Ok(itself.clone()),
            (None, Err(_)) => PyTuple::new(py, texts),
        }
    }

    fn batch<'py>(
        &self,
        rows: &Bound<'py, PyAny>,
        indices: Vec<usize>,
        epoch: u64,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let (given, made) = self.each(rows, indices, epoch)?;
        let tuple = |(old, made): (lexsym::Example<'_>, Made)| match made {
            Some((new, _)) => PyTuple::new(rows.py(), new),
            None => PyTuple::new(rows.py(), old.texts()),
        };
        given.iter().zip(made).map(tuple).collect()
    }

    /// For each record that changes, the members that do, as JSON, and its origin.
    fn replace(
        &self,
        py: Python<'_>,
        lines: String,
        keys: Option<Vec<String>>,
        indices: Vec<usize>,
        epoch: u64,
    ) -> PyResult<Vec<Option<(String, Provenance<'_>)>>> {
        let fitted = self.0.clone();
        let made = for_rows(py, indices.len(), move || {
            let judge = fitted.judge.as_ref().map(Judge::composition);
            fitted.engine.replace_records((&lines, keys.as_deref()), &indices, epoch, judge)
        })?;
        let traced = |(changes, origin)| (changes, self.0.provenance(&origin));
        Ok(made.into_iter().map(|made| made.map(traced)).collect())
    }

    fn draw(
        &self,
        rows: &Bound<'_, PyAny>,
        indices: Vec<usize>,
        epoch: u64,
    ) -> PyResult<Vec<Option<Traced<'_>>>> {
        let traced = |(texts, origin)| (texts, self.0.provenance(&origin));
        Ok(self.each(rows, indices, epoch)?.1.into_iter().map(|made| made.map(traced)).collect())
    }

    fn run(
        &self,
        py: Python<'_>,
        count: Option<usize>,
        all: bool,
        exclude: Vec<PyRef<'_, Rows>>,
    ) -> PyResult<Run> {
        let (fitted, exclude) =
            (self.0.clone(), Vec::from_iter(exclude.iter().map(|it| it.0.clone())));
        long(py, move || {
            let (examples, exclude) =
                (fitted.engine.examples(), Vec::from_iter(exclude.iter().map(|it| &**it)));
            let mut options = RunOptions::default();
            options.amount =
                if all { Amount::All } else { count.map_or(Amount::AsMany, Amount::Count) };
            options.exclude = &exclude;
            options.composition = fitted.judge.as_ref().map(Judge::composition);
            let (mut rows, mut origins) = (examples.like(), Vec::new());
            let summary = fitted.engine.run(examples, options, |example, origin| {
                origins.push(origin.clone());
                rows.push_row(example)
            })?;
            Ok(Run { rows: Arc::new(rows), origins, summary, fitted })
        })
    }

    fn method(&self) -> &str {
        self.0.engine.method().name()
    }

    fn fields(&self) -> &[String] {
        self.0.engine.examples().fields()
    }

    fn rows(&self) -> Rows {
        Rows(Arc::new(self.0.engine.examples().clone()))
    }

    fn fates(&self) -> Vec<(String, String)> {
        self.0.engine.fates()
    }

    fn notes(&self) -> Vec<String> {
        self.0.engine.notes().iter().map(|note| in_keywords(note)).collect()
    }

    fn lexicon(&self) -> Option<Lexicon> {
        self.0.engine.lexicon().map(|lexicon| Lexicon(Arc::new(lexicon.clone())))
    }

    fn induction(&self) -> Option<Induction> {
        self.0.engine.induction().cloned().map(Induction)
    }

    fn grammar(&self) -> Option<&str> {
        self.0.engine.grammar()
    }

    fn to_json(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.engine.to_json())
    }

    fn save(&self, py: Python<'_>, path: PathBuf, settings: &str) -> PyResult<()> {
        short(py, || self.0.engine.save_with(path, settings))
    }
}

#[pyclass(frozen, module = "lexsym._lexsym")]
pub(crate) struct Run {
    fitted: Arc<Fitted>,
    rows: Arc<Examples>,
    origins: Vec<Origin>,
    summary: Summary,
}

type Causes<'a> = &'a BTreeMap<String, usize>;

#[pymethods]
impl Run {
    fn rows(&self) -> Rows {
        Rows(self.rows.clone())
    }

    fn origins(&self) -> Vec<Provenance<'_>> {
        self.origins.iter().map(|origin| self.fitted.provenance(origin)).collect()
    }

    /// The fields of `lexsym.Summary`, in order.
    fn summary(&self) -> (usize, bool, usize, usize, Causes<'_>, Causes<'_>, Causes<'_>, String) {
        let Summary { made, exhausted, excluded, repeats, filtered, refuted, unknown, .. } =
            &self.summary;
        let text = in_keywords(&self.summary.describe(&self.fitted.engine));
        (*made, *exhausted, *excluded, *repeats, filtered, refuted, unknown, text)
    }
}
