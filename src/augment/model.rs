//! Model files: a fitted augmenter as one JSON document.
//!
//! A file must open for good, so it speaks only of texts, byte offsets and formats with versions of
//! their own. The one exception is the `cache`, which only the release that wrote it reads.
//!
//! A model of `auto` mixes the methods whose lexicon, grammar or links it holds.
//!
//! In memory, a model with other columns holds its rows twice.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::augment::{AugmentOptions, Augmenter, Fitted, Learned, Method};
use crate::data::Encoding;
use crate::data::files::{Layout, OutputFile, Size, input_name, read_text};
use crate::data::{Examples, Listed, Records, SpanLinks};
use crate::lexicon::Lexicon;
use crate::{Error, InputError, Result};

/// Version 2 added the columns besides the texts. A model with none is written as version 1.
const VERSION: u64 = 2;
/// A change to what the cache holds or means needs a new version of the crate.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Stored<Rows = Vec<Vec<String>>, Others = Records> {
    version: u64,
    method: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<Layout>,
    fields: Vec<String>,
    examples: Rows,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<Others>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lexicon: Option<Box<RawValue>>,
    learned: StoredLearning,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache: Option<Cache>,
    /// What the program that saved the model keeps with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<Box<RawValue>>,
}

#[derive(Serialize, Deserialize)]
struct StoredLearning {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keep: Vec<String>,
    /// For each example, its links: a start and an end in the source's bytes, then in the target's.
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<Vec<Vec<[usize; 4]>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grammar: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_new_values: bool,
    /// Its path is not kept, since opening a model must open nothing else.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    had_database: bool,
    /// Held-out rows are not kept, since a model is shared.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    had_exclude: bool,
}

/// What follows from the rest, but slowly. Each release may give its `content` another shape.
#[derive(Serialize, Deserialize)]
struct Cache {
    release: String,
    content: Box<RawValue>,
}

/// An augmenter, and the layout of the file that it was fitted on.
pub(crate) struct Model {
    pub(crate) augmenter: Augmenter,
    pub(crate) layout: Layout,
    /// Whether rows were held out of it, which must be given again.
    pub(crate) had_exclude: bool,
}

impl Model {
    pub(crate) fn parse(text: &str, name: &str, mut options: AugmentOptions) -> Result<Self> {
        // The text, and what is parsed from it.
        Size::of_bytes(2 * text.len() as u64).check(name)?;
        let Stored {
            method, layout, fields, examples: rows, records, lexicon, learned, cache, ..
        } = read(text, name)?;
        let damaged =
            |cause: String| InputError::in_file(name, format!("the model is damaged: {cause}"));
        options.method = method.parse().map_err(|error: Error| {
            InputError::in_file(name, error.to_string())
                .with_help("if a newer lexsym wrote the model, upgrade lexsym".to_owned())
        })?;
        if fields.is_empty() {
            return Err(damaged("it has no fields".to_owned()).into());
        }
        let text_bytes = rows.iter().flatten().map(|text| text.len() as u64).sum();
        let size = Size::of_bytes(text.len() as u64);
        Size { text_bytes, rows: rows.len() as u64, ..size }.check(name)?;
        let mut examples = Examples::new(fields);
        for texts in rows {
            examples.push(&texts).map_err(|error| damaged(error.to_string()))?;
        }
        records.map_or(Ok(()), |records| examples.restore(records)).map_err(damaged)?;
        options.lexicon = lexicon.map(|json| Lexicon::parse(json.get(), name)).transpose()?;
        options.keep.extend(learned.keep);
        options.archer.rank = learned.rank;
        let has_grammar = learned.grammar.is_some()
            || options.procedure.as_ref().is_some_and(|given| given.grammar.is_some());
        if options.method == Method::Grammar && !has_grammar {
            let cause = "the model samples from a spec's grammar, which it does not hold";
            let help = "sample from that spec itself, or open the model with it as the procedure";
            return Err(InputError::in_file(name, cause).with_help(help.to_owned()).into());
        }
        let links = learned.links.map(|links| span_links(links, &examples));
        let links = links.transpose().map_err(damaged)?;
        // `auto` keeps only what its chosen methods learned.
        let parts = [
            (Method::Swap, options.lexicon.is_some()),
            (Method::Grammar, learned.grammar.is_some()),
            (Method::Archer, links.is_some()),
        ];
        let chosen = Vec::from_iter(parts.iter().filter(|it| it.1).map(|it| it.0));
        if options.method == Method::Auto && chosen.len() < 2 {
            return Err(damaged("it lacks the methods that it mixes".to_owned()).into());
        }
        let had_exclude = learned.had_exclude;
        let mut learned = Learned {
            chosen,
            links,
            grammar: learned.grammar,
            has_new_values: learned.has_new_values,
            had_database: learned.had_database,
            ..Learned::default()
        };
        match cache {
            Some(Cache { release, content }) if release == RELEASE => {
                learned.archer = Some(fitted(&content).map_err(damaged)?);
            }
            Some(_) => learned.notes.push(
                "another release fitted this model, so its weights are learned again; `fit` would save that time"
                    .to_owned(),
            ),
            None => {}
        }
        let augmenter = super::fit::resume(examples, learned, options)?;
        Ok(Self { augmenter, layout: layout.unwrap_or_default(), had_exclude })
    }

    pub(crate) fn json(augmenter: &Augmenter, layout: Layout) -> String {
        write(augmenter, Some(layout), None)
    }
}

fn read(text: &str, name: &str) -> Result<Stored, InputError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: std::num::NonZeroU64,
    }
    let no_model = |error: serde_json::Error| {
        let cause = error.to_string().replace(&format!(" line {}", error.line()), "");
        InputError::at_line(name, error.line(), format!("this is no model: {cause}"))
            .with_help("`lexsym fit` writes one".to_owned())
    };
    let Versioned { version } = serde_json::from_str(text).map_err(no_model)?;
    if version.get() > VERSION {
        return Err(InputError::in_file(name, "").newer("model", version, VERSION));
    }
    serde_json::from_str(text).map_err(no_model)
}

fn span_links(stored: Vec<Vec<[usize; 4]>>, examples: &Examples) -> Result<Vec<SpanLinks>, String> {
    if stored.len() != examples.len() {
        return Err(format!("it has links for {} examples, of {}", stored.len(), examples.len()));
    }
    let of_example = |(at, links): (usize, Vec<[usize; 4]>)| {
        let links = SpanLinks::from_iter(links.into_iter().map(|[a, b, c, d]| (a..b, c..d)));
        let is_inside = |side, bytes| examples.at(at).texts().nth(side)?.get(bytes);
        let fits = links.iter().cloned().all(|(source, target)| {
            is_inside(0, source).is_some() && is_inside(1, target).is_some()
        });
        fits.then_some(links).ok_or_else(|| format!("a link of example {} misses its text", at + 1))
    };
    stored.into_iter().enumerate().map(of_example).collect()
}

fn fitted(content: &RawValue) -> Result<Fitted, String> {
    let fitted: Fitted =
        serde_json::from_str(content.get()).map_err(|error| format!("in its cache, {error}"))?;
    fitted
        .is_consistent()
        .then_some(fitted)
        .ok_or_else(|| "its cache's parts do not fit".to_owned())
}

fn write(augmenter: &Augmenter, layout: Option<Layout>, settings: Option<Box<RawValue>>) -> String {
    let (examples, Learned { keep, links, grammar, archer, has_new_values, had_database, .. }) =
        (augmenter.examples(), augmenter.learned());
    let offsets = |links: &SpanLinks| {
        links.iter().map(|(from, to)| [from.start, from.end, to.start, to.end]).collect()
    };
    let content = archer.as_ref().and_then(|it| serde_json::value::to_raw_value(it).ok());
    let records = examples.records();
    let has_records =
        !examples.columns().is_empty() || layout.as_ref().is_some_and(Layout::has_rows);
    let stored = Stored {
        version: if has_records { VERSION } else { 1 },
        records,
        method: augmenter.method().name().to_owned(),
        layout,
        fields: examples.fields().to_vec(),
        examples: Listed(|| examples.iter().map(|example| Listed(move || example.texts()))),
        lexicon: augmenter.lexicon().and_then(|it| RawValue::from_string(it.to_json()).ok()),
        learned: StoredLearning {
            keep: keep.clone(),
            links: links.as_ref().map(|all| all.iter().map(offsets).collect()),
            grammar: grammar.clone(),
            rank: archer.as_ref().map(Fitted::rank),
            has_new_values: *has_new_values,
            had_database: *had_database,
            had_exclude: !augmenter.exclude.is_empty(),
        },
        cache: content.map(|content| Cache { release: RELEASE.to_owned(), content }),
        settings,
    };
    // Only a key that is neither a string nor a number could fail.
    serde_json::to_string(&stored).unwrap_or_default() + "\n"
}

impl Augmenter {
    /// Opens a model that [`Self::save`] or `lexsym fit` wrote. The method, lexicon, links and rank are
    /// the model's. The other options, such as the seed, apply as they do to [`Self::fit`].
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the file cannot be read, and those of [`Self::parse`].
    pub fn read(path: impl AsRef<Path>, options: AugmentOptions) -> Result<Self> {
        Self::parse(
            &read_text(path.as_ref(), Encoding::default())?,
            &input_name(path.as_ref()),
            options,
        )
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the text is no model, a damaged one or a newer one, and those of [`Self::fit`].
    pub fn parse(text: &str, name: &str, options: AugmentOptions) -> Result<Self> {
        Ok(Model::parse(text, name, options)?.augmenter)
    }

    /// The model, which includes the examples that it was fitted on. It lacks a
    /// [procedure](AugmentOptions::procedure) that was given: pass that again to open it.
    pub fn to_json(&self) -> String {
        write(self, None, None)
    }

    /// Writes [`Self::to_json`], whole or not at all.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        OutputFile::write_whole(Some(path.as_ref()), &self.to_json())
    }

    /// As [`Self::save`], with the caller's own JSON under the key `settings`, which opening ignores.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if `settings` is not JSON, and [`Error::Io`] if the file cannot be written.
    pub fn save_with(&self, path: impl AsRef<Path>, settings: &str) -> Result<()> {
        let settings = RawValue::from_string(settings.to_owned())
            .map_err(|error| Error::Usage(format!("the settings are not JSON: {error}")))?;
        OutputFile::write_whole(Some(path.as_ref()), &write(self, None, Some(settings)))
    }
}
