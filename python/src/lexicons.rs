//! Lexicons, learned or written, their groups, and the procedures of specs.

use std::path::PathBuf;
use std::sync::Arc;

use lexsym::{Count, Hom, Spec, Symbol};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::data::{Rows, encoding_of};
use crate::plugins::Judge;
use crate::threads::{long, short};

type NamedMap<'a> = Vec<(&'a str, &'a str)>;

#[pyfunction]
#[pyo3(signature = (path, encoding = None))]
pub(crate) fn text_of(py: Python<'_>, path: PathBuf, encoding: Option<&str>) -> PyResult<String> {
    let encoding = encoding_of(encoding)?;
    long(py, move || Spec::text_in(path, encoding))
}

#[pyclass(frozen, module = "lexsym._lexsym")]
pub(crate) struct Lexicon(pub(crate) Arc<lexsym::Lexicon>);

impl Lexicon {
    fn symbol(&self, name: &str) -> PyResult<Symbol> {
        self.0.symbol(name).ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    fn names(&self, symbols: &[Symbol]) -> Vec<&str> {
        symbols.iter().map(|&symbol| self.0.name(symbol)).collect()
    }

    fn named(&self, map: &Hom) -> NamedMap<'_> {
        map.moves().iter().map(|&(from, to)| (self.0.name(from), self.0.name(to))).collect()
    }
}

#[pymethods]
impl Lexicon {
    #[new]
    fn new(py: Python<'_>, text: String, name: String) -> PyResult<Self> {
        long(py, move || lexsym::Lexicon::parse(&text, &name).map(Arc::new)).map(Self)
    }

    fn symbols(&self) -> Vec<&str> {
        self.0.symbols().map(|symbol| self.0.name(symbol)).collect()
    }

    fn included_files(&self) -> Vec<&str> {
        self.0.included_files()
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn columns(&self) -> Vec<(String, Vec<String>)> {
        self.0.columns()
    }

    fn violation(&self, moves: Vec<(String, String)>) -> PyResult<Option<String>> {
        let moves = moves.iter().map(|(from, to)| Ok((self.symbol(from)?, self.symbol(to)?)));
        let moves = moves.collect::<PyResult<Vec<_>>>()?;
        Ok(self.0.check(&moves).err().map(|violation| violation.to_string()))
    }

    fn to_json(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_json())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        short(py, || self.0.save(path))
    }
}

#[pyclass(frozen, module = "lexsym._lexsym")]
pub(crate) struct Induction(pub(crate) lexsym::Induction);

#[pymethods]
impl Induction {
    #[new]
    fn new(py: Python<'_>, rows: &Rows, judge: Option<Judge>) -> PyResult<Self> {
        let examples = rows.0.clone();
        long(py, move || {
            let mut induction = lexsym::Induction::learn(&examples)?;
            if let Some(judge) = judge {
                induction.refine(&examples, judge.prepared(Some(&examples))?.composition())?;
            }
            Ok(Self(induction))
        })
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon(Arc::new(self.0.lexicon().clone()))
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn types(&self) -> Vec<&[String]> {
        self.0.types().collect()
    }

    fn meanings(&self, word: &str) -> &[String] {
        self.0.meanings(word)
    }

    fn left_alone(&self) -> Vec<(&str, String)> {
        self.0.left_alone().map(|(word, reason)| (word, reason.to_string())).collect()
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        short(py, || self.0.save(path))
    }
}

#[pyclass(frozen, module = "lexsym._lexsym")]
pub(crate) struct Group {
    lexicon: Lexicon,
    group: lexsym::Group,
    homomorphisms: Option<Count>,
}

#[pymethods]
impl Group {
    #[new]
    fn new(py: Python<'_>, lexicon: &Lexicon, budget: Option<u64>) -> PyResult<Self> {
        let (lexicon, steps) = (lexicon.0.clone(), budget.unwrap_or(lexsym::Group::DEFAULT_BUDGET));
        long(py, move || {
            let group = lexsym::Group::within(&lexicon, steps);
            let homomorphisms = group.count_homomorphisms(&lexicon, steps);
            Ok(Self { lexicon: Lexicon(lexicon), group, homomorphisms })
        })
    }

    fn __str__(&self) -> String {
        self.group.to_text(&self.lexicon.0, self.homomorphisms.as_ref())
    }

    fn is_complete(&self) -> bool {
        self.group.is_complete()
    }

    fn order(&self) -> (Option<String>, f64) {
        (self.group.order().decimal(), self.group.order().log10())
    }

    fn structure(&self) -> String {
        self.group.structure()
    }

    fn orbits(&self) -> Vec<Vec<&str>> {
        self.group.orbits().iter().map(|orbit| self.lexicon.names(orbit)).collect()
    }

    fn generators(&self) -> Vec<NamedMap<'_>> {
        self.group.generators().iter().map(|map| self.lexicon.named(map)).collect()
    }

    fn sample(&self, py: Python<'_>, seed: u64) -> NamedMap<'_> {
        let map = py.detach(|| self.group.sample(&self.lexicon.0, seed));
        map.map(|map| self.lexicon.named(&map)).unwrap_or_default()
    }

    fn taking(&self, py: Python<'_>, old: &str, new: &str) -> PyResult<Option<NamedMap<'_>>> {
        let (old, new) = (self.lexicon.symbol(old)?, self.lexicon.symbol(new)?);
        let map = py.detach(|| self.group.taking(&self.lexicon.0, old, new));
        Ok(map.map(|map| self.lexicon.named(&map)))
    }

    fn to_dot(&self, py: Python<'_>) -> String {
        py.detach(|| self.group.to_dot(&self.lexicon.0))
    }
}

#[pyclass(frozen, module = "lexsym._lexsym")]
pub(crate) struct Procedure(pub(crate) Arc<lexsym::Procedure>);

#[pymethods]
impl Procedure {
    #[new]
    fn new(py: Python<'_>, text: String, name: String) -> PyResult<Self> {
        long(py, move || lexsym::Procedure::parse(&text, &name).map(Arc::new)).map(Self)
    }

    fn lexicon(&self) -> Lexicon {
        Lexicon(Arc::new(self.0.lexicon().clone()))
    }

    fn included_files(&self) -> Vec<&str> {
        self.0.lexicon().included_files()
    }

    /// A copy whose open word classes are filled, so that many calls need not each do that.
    fn prepared(&self, py: Python<'_>, trusted: Option<&Rows>) -> PyResult<Self> {
        let (mut procedure, trusted) = ((*self.0).clone(), trusted.map(|rows| rows.0.clone()));
        long(py, move || procedure.prepare(trusted.as_deref()).map(|()| Self(Arc::new(procedure))))
    }
}
