//! Model files: a fitted augmenter as one JSON document.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Layout, OutputFile, input_name, read_text};
use crate::augment::Learned;
use crate::{AugmentOptions, Augmenter, Error, Examples, InputError, Lexicon, Result};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<Text, Held> {
    version: u32,
    method: String,
    #[serde(default)]
    layout: Layout,
    fields: Vec<String>,
    examples: Vec<Vec<Text>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lexicon: Option<Box<RawValue>>,
    learned: Held,
    /// What the program that saved the model keeps with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    settings: Option<Box<RawValue>>,
}

/// An augmenter, and the layout of the file that it was fitted on.
pub(crate) struct Model {
    pub(crate) augmenter: Augmenter,
    pub(crate) layout: Layout,
}

impl Model {
    pub(crate) fn parse(text: &str, name: &str, options: AugmentOptions) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let no_model = |error: serde_json::Error| {
            let cause = error.to_string().replace(&format!(" line {}", error.line()), "");
            InputError::at_line(name, error.line(), format!("this is no model: {cause}"))
                .with_help("`lexsym fit` writes one".to_owned())
        };
        let Versioned { version } = serde_json::from_str(text).map_err(no_model)?;
        if version > VERSION {
            let cause =
                format!("the model has version {version}, and this lexsym reads up to {VERSION}");
            return Err(InputError::in_file(name, cause)
                .with_help("upgrade lexsym".to_owned())
                .into());
        }
        let stored: Stored<String, Learned> = serde_json::from_str(text).map_err(no_model)?;
        let damaged =
            |error: Error| InputError::in_file(name, format!("the model is damaged: {error}"));
        let mut examples = Examples::new(stored.fields);
        stored.examples.iter().try_for_each(|texts| examples.push(texts)).map_err(damaged)?;
        if examples.fields().is_empty() {
            return Err(damaged(Error::Usage("it has no fields".to_owned())).into());
        }
        let options = AugmentOptions {
            method: stored.method.parse().map_err(damaged)?,
            lexicon: stored.lexicon.map(|json| Lexicon::parse(json.get(), name)).transpose()?,
            keep: [options.keep, stored.learned.keep.clone()].concat(),
            ..options
        };
        if !stored.learned.is_whole(examples.len()) {
            return Err(damaged(Error::Usage("its parts do not fit each other".to_owned())).into());
        }
        let augmenter = Augmenter::resume(examples, stored.learned, options)?;
        Ok(Self { augmenter, layout: stored.layout })
    }

    pub(crate) fn json(augmenter: &Augmenter, layout: Layout) -> String {
        Self::json_with(augmenter, layout, None)
    }

    fn json_with(augmenter: &Augmenter, layout: Layout, settings: Option<Box<RawValue>>) -> String {
        let examples = augmenter.examples();
        let stored = Stored {
            version: VERSION,
            method: augmenter.method().name().to_owned(),
            layout,
            fields: examples.fields().to_vec(),
            examples: examples.iter().map(|example| example.texts().collect()).collect(),
            lexicon: augmenter.lexicon().and_then(|it| RawValue::from_string(it.to_json()).ok()),
            learned: augmenter.learned(),
            settings,
        };
        // Nothing in it has keys that are not strings, which alone could fail.
        serde_json::to_string(&stored).unwrap_or_default() + "\n"
    }
}

impl Augmenter {
    /// Opens a model that [`Self::save`] or `lexsym fit` wrote. The method, lexicon and links are the
    /// model's. The other options, such as the seed, apply as they do to [`Self::fit`].
    pub fn read(path: impl AsRef<Path>, options: AugmentOptions) -> Result<Self> {
        Self::parse(&read_text(path.as_ref())?, &input_name(path.as_ref()), options)
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    pub fn parse(text: &str, name: &str, options: AugmentOptions) -> Result<Self> {
        Ok(Model::parse(text, name, options)?.augmenter)
    }

    /// The model, which includes the examples that it was fitted on.
    pub fn to_json(&self) -> String {
        Model::json(self, Layout::default())
    }

    /// Writes the model, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        OutputFile::write_whole(Some(path.as_ref()), &self.to_json())
    }

    /// As [`Self::save`], with the caller's own JSON under the key `settings`, which opening ignores.
    pub fn save_with(&self, path: impl AsRef<Path>, settings: &str) -> Result<()> {
        let settings = RawValue::from_string(settings.to_owned())
            .map_err(|error| Error::Usage(format!("the settings are not JSON: {error}")))?;
        let text = Model::json_with(self, Layout::default(), Some(settings));
        OutputFile::write_whole(Some(path.as_ref()), &text)
    }
}
