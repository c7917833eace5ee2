//! The JSON format, which lists symbols and tuples outright.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use indexmap::IndexMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::{MAX_ARITY, Source, VERSION, authors};
use crate::InputError;
use crate::data::composed;
use crate::error::suggest;
use crate::lexicon::{Builder, Field, Lexicon, Settings, Sign, Stated, Symbol};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'a> {
    #[serde(borrow)]
    version: Option<&'a RawValue>,
    #[serde(default, rename = "description", alias = "name")]
    _description: String,
    #[serde(default)]
    paired: bool,
    #[serde(default)]
    annotated: bool,
    #[serde(default)]
    as_written: bool,
    #[serde(default)]
    ambiguous: Vec<String>,
    scope: Option<String>,
    #[serde(default)]
    fields: IndexMap<String, Field>,
    symbols: Vec<&'a RawValue>,
    #[serde(default, deserialize_with = "members")]
    relations: Vec<(&'a RawValue, Relation<'a>)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with an arity and tuples")]
struct Relation<'a> {
    arity: Option<usize>,
    #[serde(borrow)]
    tuples: Vec<SmallVec<[&'a RawValue; 2]>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a symbol: a string, or an object with a name")]
struct Described {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    after: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spellings: Vec<String>,
}

/// An object's members in order. A map would let a repeated key hide the first.
fn members<'de: 'a, 'a, D: Deserializer<'de>>(
    input: D,
) -> Result<Vec<(&'a RawValue, Relation<'a>)>, D::Error> {
    struct Members<'a>(PhantomData<&'a ()>);
    impl<'de: 'a, 'a> Visitor<'de> for Members<'a> {
        type Value = Vec<(&'a RawValue, Relation<'a>)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object of relations by name")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    input.deserialize_map(Members(PhantomData))
}

pub(super) fn read(source: Source<'_>) -> Result<Builder, InputError> {
    let file: File<'_> = match serde_json::from_str(source.text) {
        Ok(file) => file,
        Err(error) => return read_other(source, &error),
    };
    file.version.map_or(Ok(()), |version| check_version(source, version))?;
    let mut builder = Builder::default();
    builder.settings = Settings {
        fields: file.fields.into_iter().collect(),
        paired: file.paired,
        annotated: file.annotated,
        as_written: file.as_written,
        ambiguous: file.ambiguous,
        scope: file.scope,
    };
    builder.reserve(file.symbols.len());
    for raw in file.symbols {
        let (name, sign) = symbol(source, raw)?;
        if builder.declare(&name, sign).is_none() {
            return Err(
                source.fault(span(source, raw), format!("the symbol `{name}` is listed twice"))
            );
        }
    }
    for (key, relation) in file.relations {
        add_relation(source, &mut builder, key, &relation)?;
    }
    Ok(builder)
}

/// A file that is not of this format may be of a later one, or the authors'.
fn read_other(source: Source<'_>, error: &serde_json::Error) -> Result<Builder, InputError> {
    let Ok(keys) = serde_json::from_str::<IndexMap<String, &RawValue>>(source.text) else {
        return Err(fault(source, 0, source.text, error));
    };
    let is = |key: &str, opener: char| {
        keys.get(key).is_some_and(|value| value.get().starts_with(opener))
    };
    if is("examples", '[') && is("learned", '{') {
        let help =
            "`lexsym generate` takes a model, and `lexsym induce` writes a lexicon".to_owned();
        return Err(
            InputError::in_file(source.name, "this is a model, not a lexicon").with_help(help)
        );
    }
    if let Some(version) = keys.get("version").filter(|_| !is("version", '{')) {
        check_version(source, version)?;
    } else if is("types", '[') {
        let help = "`lexsym induce DATA -o FILE` writes the lexicon".to_owned();
        return Err(InputError::in_file(source.name, "this is a report of types, not a lexicon")
            .with_help(help));
    } else if !keys.is_empty() && !is("symbols", '[') {
        return authors::read(source.text).map_err(|error| fault(source, 0, source.text, &error));
    }
    Err(fault(source, 0, source.text, error))
}

fn check_version(source: Source<'_>, raw: &RawValue) -> Result<(), InputError> {
    source.check_version(parse(source, raw)?, span(source, raw))
}

fn symbol<'a>(source: Source<'_>, raw: &'a RawValue) -> Result<(Cow<'a, str>, Sign), InputError> {
    if raw.get().starts_with('"') {
        return Ok((string(source, raw)?, Sign::default()));
    }
    let Described { name, text, field, after, within, spellings } = parse(source, raw)?;
    let after = after.iter().map(|word| composed(word).into_owned()).collect();
    Ok((
        name.into(),
        Sign { text, field, after, within: within.map(Into::into), spellings: spellings.into() },
    ))
}

fn add_relation(
    source: Source<'_>,
    builder: &mut Builder,
    key: &RawValue,
    relation: &Relation<'_>,
) -> Result<(), InputError> {
    let name = string(source, key)?;
    let at_key = |cause: String| source.fault(span(source, key), cause);
    let arity = relation.arity.or(relation.tuples.first().map(SmallVec::len)).unwrap_or(1);
    if !(1..=MAX_ARITY).contains(&arity) {
        return Err(at_key(format!(
            "`{name}` has arity {arity}, but an arity is from 1 to {MAX_ARITY}"
        )));
    }
    let mut members = Vec::new();
    let mut offsets = Vec::with_capacity(relation.tuples.len());
    for tuple in &relation.tuples {
        if tuple.len() != arity {
            let cause =
                format!("`{name}` has arity {arity}, but this tuple has {} members", tuple.len());
            return Err(source.fault(span(source, tuple.first().unwrap_or(&key)), cause));
        }
        offsets.extend(tuple.first().map(|raw| span(source, raw).start));
    }
    for tuples in relation.tuples.chunks(256) {
        let raws = || tuples.iter().flatten().copied();
        let names: Vec<Cow<'_, str>> =
            raws().map(|raw| string(source, raw)).collect::<Result<_, _>>()?;
        for ((found, member), raw) in builder.find_all(&names).into_iter().zip(&names).zip(raws()) {
            members.push(found.ok_or_else(|| {
                let help = suggest(member, builder.names());
                source
                    .fault(span(source, raw), format!("`{member}` is not among the symbols"))
                    .with_help(help)
            })?);
        }
    }
    builder
        .add_relation(&name, arity, members, Stated::Apart(offsets))
        .ok_or_else(|| at_key(format!("the relation `{name}` is given twice")))
}

fn string<'a>(source: Source<'_>, raw: &'a RawValue) -> Result<Cow<'a, str>, InputError> {
    match raw.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(plain) if !plain.contains('\\') => Ok(plain.into()),
        _ => parse::<String>(source, raw).map(Cow::Owned),
    }
}

fn parse<'a, T: Deserialize<'a>>(source: Source<'_>, raw: &'a RawValue) -> Result<T, InputError> {
    serde_json::from_str(raw.get())
        .map_err(|error| fault(source, span(source, raw).start, raw.get(), &error))
}

/// Where a value that was borrowed from the source is in it.
fn span(source: Source<'_>, raw: &RawValue) -> Range<usize> {
    let start = raw.get().as_ptr().addr() - source.text.as_ptr().addr();
    start..start + raw.get().len()
}

/// An error in `part`, which starts at byte `offset` of the source.
fn fault(source: Source<'_>, offset: usize, part: &str, error: &serde_json::Error) -> InputError {
    let line_start: usize =
        part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = offset + line_start + error.column().saturating_sub(1);
    let message = error.to_string();
    source.fault(
        at..at + 1,
        message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause),
    )
}

/// One symbol or tuple on each line, so that people and `diff` can read it.
pub(super) fn write(lexicon: &Lexicon) -> String {
    let symbol = |symbol: Symbol| match lexicon.sign(symbol).clone() {
        sign if sign == Sign::default() => json(lexicon.name(symbol)),
        Sign { text, field, after, within, spellings } => json(&Described {
            name: lexicon.name(symbol).to_owned(),
            text,
            field,
            after: after.to_vec(),
            within: within.map(|it| it.to_string()),
            spellings: spellings.into(),
        }),
    };
    let relations = lexicon.structure().relations().iter().map(|relation| {
        let tuples = relation.tuples().map(|tuple| {
            json(&tuple.iter().map(|&member| lexicon.name(member)).collect::<Vec<_>>())
        });
        format!(
            "{}: {{\"arity\": {}, \"tuples\": [{}]}}",
            json(&relation.name),
            relation.arity,
            block(tuples, 3)
        )
    });
    let Settings { fields, paired, annotated, as_written, ambiguous, scope } = lexicon.settings();
    let mut members = vec![
        format!("\"version\": {VERSION}"),
        format!("\"paired\": {paired}"),
        format!("\"ambiguous\": {}", json(ambiguous)),
        format!("\"fields\": {}", json(&fields.iter().cloned().collect::<IndexMap<_, _>>())),
        format!("\"symbols\": [{}]", block(lexicon.symbols().map(symbol), 2)),
        format!("\"relations\": {{{}}}", block(relations, 2)),
    ];
    scope.iter().for_each(|column| members.insert(3, format!("\"scope\": {}", json(column))));
    for (key, _) in [("as_written", as_written), ("annotated", annotated)].iter().filter(|it| *it.1)
    {
        members.insert(2, format!("\"{key}\": true"));
    }
    format!("{{{}}}\n", block(members.into_iter(), 1))
}

fn json(value: &(impl Serialize + ?Sized)) -> String {
    // Strings, lists and maps with string keys cannot fail.
    serde_json::to_string(value).unwrap_or_default()
}

fn block(items: impl Iterator<Item = String>, depth: usize) -> String {
    let lines: Vec<String> = items.map(|item| format!("\n{}{item}", "  ".repeat(depth))).collect();
    if lines.is_empty() {
        String::new()
    } else {
        format!("{}\n{}", lines.join(","), "  ".repeat(depth - 1))
    }
}
