//! Keyword arguments as the library's options.

use lexsym::{Aligner, AugmentOptions, Error, Hmm, Ibm1, Ibm2, Method, Setting};
use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::data::{Rows, span_links};
use crate::errors::{InputError, UsageError, raise};
use crate::files::{GivenValues, database};
use crate::lexicons::Lexicon;
use crate::plugins::Plugin;

/// The options, and the keywords among them that only some methods heed.
pub(crate) struct Keywords {
    pub(crate) options: AugmentOptions,
    settings: Vec<(String, Setting)>,
}

impl Keywords {
    pub(crate) fn read(given: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (mut options, mut settings) = (AugmentOptions::default(), Vec::new());
        for (key, value) in given {
            let key: String = key.extract()?;
            let setting =
                set(&mut options, &key, &value).map_err(|error| named(&key, error, &value))?;
            settings.extend(setting.map(|setting| (key, setting)));
        }
        if let Some(given) = given.get_item("aligner")? {
            options.aligner = Some(aligner(given, options.seed)?);
        }
        Ok(Self { options, settings })
    }

    /// Refuses a keyword that the method would ignore.
    pub(crate) fn checker(&self) -> impl Fn(Method) -> lexsym::Result<()> + Send + use<> {
        let settings = self.settings.clone();
        move |method| settings.iter().try_for_each(|(key, it)| it.check(&format!("{key}="), method))
    }
}

/// Says which keyword has a value of the wrong type or range.
fn named(key: &str, error: PyErr, value: &Bound<'_, PyAny>) -> PyErr {
    if error.is_instance_of::<InputError>(value.py())
        || error.is_instance_of::<PyOSError>(value.py())
    {
        return error;
    }
    let message = format!("{key}: {}", error.value(value.py()));
    match error.is_instance_of::<PyTypeError>(value.py()) {
        true => PyTypeError::new_err(message),
        false => UsageError::new_err(message),
    }
}

fn parse<T: std::str::FromStr<Err = Error>>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    value.extract::<&str>()?.parse().map_err(raise)
}

fn set(
    options: &mut AugmentOptions,
    key: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<Option<Setting>> {
    let archer = &mut options.archer;
    match key {
        "method" => options.method = parse(value)?,
        "seed" => options.seed = value.extract()?,
        "leave" => options.leave = value.extract()?,
        "lexicon" => options.lexicon = Some((*value.cast::<Lexicon>()?.get().0).clone()),
        "keep" => options.keep = value.extract()?,
        "carry" => options.carry = value.extract()?,
        "exclude" => {
            let sets = value.extract::<Vec<PyRef<'_, Rows>>>()?;
            options.exclude = sets.iter().map(|it| (*it.0).clone()).collect();
        }
        "values" => {
            let given = value.extract::<Vec<GivenValues>>()?.into_iter();
            options.values =
                given.map(GivenValues::open).collect::<Result<_, _>>().map_err(raise)?;
        }
        "database" => options.database = Some(database(value.extract()?).map_err(raise)?),
        "links" => options.links = Some(span_links(value.extract()?)),
        // It needs the seed, so it is made last.
        "aligner" => {}
        "max_depth" => options.max_depth = value.extract()?,
        "concatenate" => options.concatenate = value.extract()?,
        "reorderer" => archer.reorderer = Some(Box::new(Plugin::new(value.clone()))),
        "sequence_model" => archer.sequence_model = Some(Box::new(Plugin::new(value.clone()))),
        "rank" => archer.rank = value.extract()?,
        "sequences" => archer.sequences = parse(value)?,
        "top_k" => archer.top_k = value.extract()?,
        "temperature" => archer.temperature = value.extract()?,
        "window" => archer.window = value.extract()?,
        "min_length" => archer.min_length = value.extract()?,
        "max_length" => archer.max_length = value.extract()?,
        "lengthen" => archer.lengthening = parse(value)?,
        "drop_joint" => archer.drop_joint = value.extract()?,
        "drop_sentence" => archer.drop_sentence = value.extract()?,
        "drop_meaning" => archer.drop_meaning = value.extract()?,
        "spread" => archer.spread = value.extract()?,
        "max_deviation" => archer.max_deviation = value.extract()?,
        "types" => archer.types = value.extract()?,
        "word_order" => archer.word_order = value.extract()?,
        _ => return Err(PyTypeError::new_err("there is no such option")),
    }
    Ok(match key {
        "method" | "seed" | "leave" | "carry" | "exclude" => None,
        "lexicon" | "keep" | "values" | "database" => Some(Setting::Lexicon),
        "links" | "aligner" => Some(Setting::Links),
        "max_depth" => Some(Setting::MaxDepth),
        "concatenate" => Some(Setting::Concatenate),
        _ => Some(Setting::Archer),
    })
}

fn aligner(given: Bound<'_, PyAny>, seed: u64) -> PyResult<Box<dyn Aligner>> {
    let Ok(name) = given.cast::<PyString>() else { return Ok(Box::new(Plugin::new(given))) };
    Ok(match name.to_str()? {
        "hmm" => Box::new(Hmm::new(seed)),
        "ibm1" => Box::new(Ibm1::default()),
        "ibm2" => Box::new(Ibm2::default()),
        name => {
            let message = format!("no aligner is named `{name}`; there are: hmm, ibm1, ibm2");
            return Err(UsageError::new_err(message));
        }
    })
}

#[pyfunction]
pub(crate) fn uses_links(method: &str) -> PyResult<bool> {
    Ok(Setting::Links.methods().contains(&method.parse().map_err(raise)?))
}
