//! Python objects behind the library's traits. `lexsym._adapters` gives each the methods called here.

use std::sync::Arc;

use lexsym::{Aligner, BiSymbol, Composition, Examples, Finding, Judgement, Links, Prefix};
use lexsym::{Model, Reorderer, Result, SequenceModel, TokenPair};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::lexicons::Procedure;
use crate::threads::in_python;

#[derive(Clone)]
pub(crate) struct Plugin(Arc<Py<PyAny>>);

impl Plugin {
    pub(crate) fn new(object: Bound<'_, PyAny>) -> Self {
        Self(Arc::new(object.unbind()))
    }

    fn call<A, T>(&self, method: &'static str, arguments: A) -> Result<T>
    where
        A: for<'py> PyCallArgs<'py> + Send + 'static,
        T: for<'a, 'py> FromPyObject<'a, 'py> + Send + 'static,
    {
        let object = self.0.clone();
        in_python(move |py| {
            object.bind(py).call_method1(method, arguments)?.extract::<T>().map_err(Into::into)
        })
    }
}

/// A verdict, a cause, a detail and the expected text.
pub(crate) type Answer = (String, Option<String>, Option<String>, Option<String>);

impl Composition for Plugin {
    fn judge(&self, examples: &Examples) -> Result<Vec<Judgement>> {
        let rows = examples.iter().map(|row| Vec::from_iter(row.texts().map(str::to_owned)));
        let answers: Vec<Answer> = self.call("judge", (Vec::from_iter(rows),))?;
        let judgement = |(verdict, cause, detail, expected): Answer| {
            let mut finding = Finding::new(cause.unwrap_or_else(|| "no cause given".to_owned()));
            (finding.detail, finding.expected) = (detail, expected);
            match verdict.as_str() {
                "valid" => Judgement::Valid,
                "invalid" => Judgement::Invalid(finding),
                _ => Judgement::Unknown(finding),
            }
        };
        Ok(answers.into_iter().map(judgement).collect())
    }
}

impl Aligner for Plugin {
    fn align(&self, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>> {
        let owned = |tokens: &[&str]| Vec::from_iter(tokens.iter().map(|&it| it.to_owned()));
        let pairs = pairs.iter().map(|(source, target)| (owned(source), owned(target)));
        self.call("align", (Vec::from_iter(pairs),))
    }
}

impl SequenceModel for Plugin {
    fn fit(&mut self, alphabet: &[String], sequences: &[Vec<u32>]) -> Result<()> {
        self.call::<_, Py<PyAny>>("fit", (alphabet.to_vec(), sequences.to_vec())).map(drop)
    }

    fn predict(&self, prefixes: &mut [Prefix]) -> Result<()> {
        let asked: (Vec<_>, Vec<_>) =
            prefixes.iter().map(|it| (it.symbols.clone(), it.candidates.clone())).unzip();
        let chances: Vec<Vec<f32>> = self.call("predict", asked)?;
        prefixes.iter_mut().zip(chances).for_each(|(prefix, chances)| prefix.chances = chances);
        Ok(())
    }
}

impl Reorderer for Plugin {
    fn fit(&mut self, rows: &[(Vec<BiSymbol>, String)]) -> Result<()> {
        let lessons: (Vec<_>, Vec<_>) = rows.iter().cloned().unzip();
        self.call::<_, Py<PyAny>>("fit", lessons).map(drop)
    }

    fn reorder(&self, rows: &[Vec<BiSymbol>]) -> Result<Vec<Option<String>>> {
        self.call("reorder", (rows.to_vec(),))
    }
}

impl Model for Plugin {
    fn answer(&self, sources: &[String]) -> Result<Vec<String>> {
        self.call("answer", (sources.to_vec(),))
    }
}

/// A composition, from a spec or in Python.
#[derive(Clone)]
pub(crate) enum Judge {
    Spec(Arc<lexsym::Procedure>),
    Python(Plugin),
}

impl<'a, 'py> FromPyObject<'a, 'py> for Judge {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        Ok(match object.cast::<Procedure>() {
            Ok(procedure) => Self::Spec(procedure.get().0.clone()),
            Err(_) => Self::Python(Plugin::new(object.to_owned())),
        })
    }
}

impl Judge {
    pub(crate) fn composition(&self) -> &dyn Composition {
        match self {
            Self::Spec(procedure) => &**procedure,
            Self::Python(plugin) => plugin,
        }
    }

    pub(crate) fn prepared(mut self, trusted: Option<&Examples>) -> Result<Self> {
        if let Self::Spec(procedure) = &mut self
            && procedure.needs_examples()
        {
            Arc::make_mut(procedure).prepare(trusted)?;
        }
        Ok(self)
    }
}
