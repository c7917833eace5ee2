//! A TOML spec as a whole. `docs/reference/specs.md` describes the format.

use super::expect::expect_tables;
use super::node::{Checked, Entry, Node};
use super::{Includes, Source, entries, relation_file, relations, syntax};
use crate::InputError;
use crate::lexicon::Builder;

pub(super) const KEYS: &[&str] = &[
    "version",
    "description",
    "include",
    "words_in",
    "meanings_in",
    "paired",
    "annotated",
    "as_written",
    "ambiguous",
    "fixed",
    "scope",
    "within",
    "fields",
    "types",
    "features",
    "meanings",
    "spellings",
    "relations",
    "grammar",
    "signatures",
    "transitions",
    "equations",
    "invariants",
    "expect",
];

impl Source<'_> {
    /// Reads the lexicon of a TOML spec, and hands it to `more` with the file's top table. A file of
    /// relations is read as a spec that has those and nothing else.
    pub(crate) fn read_toml<T>(
        self,
        more: impl FnOnce(Node<'_>, Builder) -> Checked<T>,
    ) -> Checked<T> {
        if !syntax::is_toml(self) {
            return more(Node::new(self, &syntax::empty()), relation_file::read(self, None)?);
        }
        let root = syntax::parse(self)?;
        let root = Node::new(self, &root);
        more(root, read(root, &mut Includes::of(self))?)
    }
}

/// The lexicon of the spec that has this top table.
pub(super) fn read(root: Node<'_>, includes: &mut Includes) -> Checked<Builder> {
    let source = root.source;
    root.optional("version", |version| source.check_version(version.integer()?, version.span()))?;
    if root.with_keys(KEYS)?.entries()?.is_empty() {
        return Err(InputError::in_file(source.name, "the spec is empty"));
    }
    root.optional("description", Node::text)?;
    let mut builder =
        entries::read(root)?.without_implied_repeats().stated_in(source.name, source.text);
    let relations = root.section("relations")?;
    relations::check_names(&builder, &relations)?;
    includes.add_all(&mut builder, root)?;
    add_spellings(&mut builder, &root.section("spellings")?)?;
    relations::add_all(&mut builder, &relations, &mut includes.budget)?;
    expect_tables(root)?;
    Ok(builder)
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
