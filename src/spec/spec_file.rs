//! A TOML spec as a whole. `docs/specs.md` describes the format.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::{Checked, Entry, Node};
use super::{Source, entries, expectations, relations};
use crate::lexicon::Builder;
use crate::{InputError, Spec, Symbol};

const KEYS: &[&str] = &[
    "version",
    "description",
    "words_in",
    "meanings_in",
    "paired",
    "ambiguous",
    "fixed",
    "fields",
    "types",
    "meanings",
    "spellings",
    "relations",
    "grammar",
    "signatures",
    "transitions",
    "equations",
    "expect",
];

/// What to read of a spec. A lexicon stays usable while an expectation names a word that is gone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parts {
    Lexicon,
    All,
}

pub(super) fn read(source: Source<'_>, parts: Parts) -> Checked<Spec> {
    read_then(source, parts, |_, spec| Ok(spec))
}

/// Reads the spec, and hands it to `more` with the file's top table.
pub(super) fn read_then<T>(
    source: Source<'_>,
    parts: Parts,
    more: impl FnOnce(Node<'_>, Spec) -> Checked<T>,
) -> Checked<T> {
    let table = DeTable::parse(source.text)
        .map_err(|error| source.fault(error.span().unwrap_or_default(), error.message()))?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    let root = Node::new(source, &root);
    root.optional("version", |version| source.check_version(version.integer()?, version.span()))?;
    if root.with_keys(KEYS)?.entries()?.is_empty() {
        return Err(InputError::in_file(source.name, "the spec is empty"));
    }
    let mut builder = entries::read(root)?;
    root.section("spellings")?.iter().try_for_each(|entry| add_spellings(&mut builder, entry))?;
    relations::add_all(&mut builder, &root.section("relations")?)?;
    let tables = expectations::tables(root)?;
    let expectations = match parts {
        Parts::Lexicon => Vec::new(),
        Parts::All => expectations::read(&tables, &builder)?,
    };
    more(root, Spec { lexicon: builder.finish_from(source.name, source.text), expectations })
}

fn add_spellings(builder: &mut Builder, entry: &Entry<'_>) -> Checked<()> {
    let symbols: Vec<Symbol> = builder.senses(entry.key);
    if symbols.is_empty() {
        return Err(entry
            .fault(relations::unknown(entry.key))
            .with_help(relations::how_to_declare(builder, entry.key)));
    }
    let spellings = entry.value.words()?;
    symbols
        .into_iter()
        .for_each(|symbol| builder.sign_mut(symbol).spellings = spellings.clone().into());
    Ok(())
}
