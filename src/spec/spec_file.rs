//! A TOML spec as a whole. `docs/specs.md` describes the format.

use super::node::{Checked, Entry, Node};
use super::{Source, composition, entries, expectations, relations, syntax};
use crate::lexicon::Builder;
use crate::{InputError, Spec};

pub(super) const KEYS: &[&str] = &[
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

/// What to read of a spec. A lexicon stays usable while an expectation or a rule names a word that
/// is gone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parts {
    Lexicon,
    All,
}

pub(super) fn read(source: Source<'_>, parts: Parts) -> Checked<Spec> {
    read_then(source, parts, |root, spec| match parts {
        Parts::All if composition::is_in(root) => {
            Ok(Spec { lexicon: composition::read(root, spec.lexicon)?.lexicon, ..spec })
        }
        _ => Ok(spec),
    })
}

/// Reads the spec, and hands it to `more` with the file's top table.
pub(super) fn read_then<T>(
    source: Source<'_>,
    parts: Parts,
    more: impl FnOnce(Node<'_>, Spec) -> Checked<T>,
) -> Checked<T> {
    let root = syntax::parse(source)?;
    let root = Node::new(source, &root);
    root.optional("version", |version| source.check_version(version.integer()?, version.span()))?;
    if root.with_keys(KEYS)?.entries()?.is_empty() {
        return Err(InputError::in_file(source.name, "the spec is empty"));
    }
    root.optional("description", Node::text)?;
    let mut builder = entries::read(root)?;
    add_spellings(&mut builder, &root.section("spellings")?)?;
    relations::add_all(&mut builder, &root.section("relations")?)?;
    let tables = expectations::tables(root)?;
    let expectations = match parts {
        Parts::Lexicon => Vec::new(),
        Parts::All => expectations::read(&tables, &builder)?,
    };
    more(root, Spec { lexicon: builder.finish_from(source.name, source.text), expectations })
}

/// A key is a symbol's name, or else a word that has senses.
fn add_spellings(builder: &mut Builder, entries: &[Entry<'_>]) -> Checked<()> {
    let senses = if entries.is_empty() { Default::default() } else { builder.senses() };
    for entry in entries {
        let named = builder.find(entry.key).map(|symbol| vec![symbol]);
        let symbols = named.or_else(|| senses.get(entry.key).cloned()).ok_or_else(|| {
            entry
                .fault(relations::unknown(entry.key))
                .with_help(relations::how_to_declare(builder, entry.key))
        })?;
        let spellings: Box<[String]> = entry.value.words()?.into();
        symbols.into_iter().for_each(|it| builder.sign_mut(it).spellings = spellings.clone());
    }
    Ok(())
}
