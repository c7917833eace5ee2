//! Learning a lexicon from examples alone. `docs/induction.md` gives the method.

mod claims;
mod cluster;
mod corpus;
mod findings;
mod meanings;
mod misfits;
mod names;
mod pairs;
mod paper;
mod phrases;
mod pictures;
mod profile;
mod senses;
mod sentences;
mod slots;
mod text;
mod uses;
pub(super) mod write;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub use findings::Reason;
pub use paper::PaperRecipe;

use crate::data::Examples;
use crate::lexicon::{Entries, Lexicon, Symbol, WordType};
use crate::{Error, Result};
use corpus::Corpus;

/// A learned lexicon, and an account of the words that are not in its types.
#[derive(Debug, Clone)]
pub struct Induction {
    pub(crate) entries: Entries,
    lexicon: Lexicon,
    left_alone: Vec<(String, Reason)>,
    note: Option<String>,
}

impl Induction {
    /// Learns meanings and types. The first field is the source, and a second one the target.
    ///
    /// If a field is named `codes`, it stands for a picture: the meanings are there, and the words
    /// are in all other fields.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if there are more than two fields, or the examples name pictures.
    pub fn learn(examples: &Examples) -> Result<Self> {
        if let Some(at) = examples.codes_position() {
            return Ok(pictures::learn(examples, at));
        }
        let mut corpus = Corpus::of(examples, corpus::MOST_TOKENS);
        let findings = match has_targets(examples)? {
            true => pairs::learn(&mut corpus, examples),
            false => sentences::learn(&mut corpus),
        };
        Ok(findings.spell_out(&corpus, examples.fields()))
    }

    /// Learns them as Appendix D of the LexSym paper does. This is a baseline: it makes mistakes.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] unless the examples are sources and targets, or if they have none of the tagged
    /// words; and whatever the aligner fails with.
    pub fn by_paper_recipe(examples: &Examples, recipe: &PaperRecipe<'_>) -> Result<Self> {
        if examples.codes_position().is_some() {
            return Err(Error::Usage(
                "the paper's recipe is for texts, and not for pictures".to_owned(),
            ));
        }
        if !has_targets(examples)? {
            return Err(Error::Usage("the paper's recipe needs examples with targets".to_owned()));
        }
        let corpus = Corpus::of(examples, crate::learn::align::MOST_COMPARED);
        Ok(recipe.learn(&corpus)?.spell_out(&corpus, examples.fields()))
    }

    /// Divides each type by the part that each of its symbols is in.
    pub(crate) fn split_types(&mut self, part_of: impl Fn(Symbol) -> Option<usize>) {
        let mut names: FxHashSet<String> =
            self.entries.types.iter().map(|old| old.name.clone()).collect();
        for old in std::mem::take(&mut self.entries.types) {
            let relations = self
                .lexicon
                .structure()
                .relations()
                .iter()
                .filter(|relation| relation.name == old.name);
            let symbols: FxHashMap<&str, Symbol> = relations
                .flat_map(|relation| &relation.members)
                .map(|&symbol| (self.lexicon.text(symbol), symbol))
                .collect();
            let mut parts: IndexMap<Option<usize>, Vec<String>> = IndexMap::new();
            for word in &old.words {
                parts
                    .entry(symbols.get(word.as_str()).and_then(|&symbol| part_of(symbol)))
                    .or_default()
                    .push(word.clone());
            }
            for (nth, words) in parts.into_values().enumerate() {
                let stem = format!("like_{}", words[0].replace(' ', "_"));
                let mut fresh = std::iter::once(stem.clone())
                    .chain((2..).map(|count| format!("{stem} {count}")));
                let name =
                    if nth == 0 { None } else { fresh.find(|name| names.insert(name.clone())) };
                self.left_alone.extend(
                    (words.len() == 1 && old.words.len() > 1)
                        .then(|| (words[0].clone(), Reason::Refuted)),
                );
                self.entries.types.push(WordType {
                    name: name.unwrap_or_else(|| old.name.clone()),
                    words,
                    ..old.clone()
                });
            }
        }
        self.lexicon = self.entries.to_lexicon();
    }

    /// The given lexicon, or else the one that these examples teach.
    pub(crate) fn unless_given(given: Option<Lexicon>, examples: &Examples) -> Result<Lexicon> {
        given.map_or_else(|| Ok(Self::learn(examples)?.lexicon), Ok)
    }

    /// The lexicon.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The sets of source words that are exchanged. A word with several senses may be in several.
    pub fn types(&self) -> impl Iterator<Item = &[String]> {
        self.entries
            .types
            .iter()
            .map(|word_type| word_type.words.as_slice())
            .filter(|words| words.len() > 1)
    }

    /// The target symbols that go with a source word.
    pub fn meanings(&self, word: &str) -> &[String] {
        self.entries.meanings.get(word).map_or(&[], Vec::as_slice)
    }

    /// What the user should know of the learning, as sentences: that rows were too long for it.
    pub fn notes(&self) -> Vec<String> {
        Vec::from_iter(self.note.clone())
    }

    /// The source words that are in no type.
    pub fn left_alone(&self) -> impl Iterator<Item = (&str, Reason)> {
        self.left_alone.iter().map(|(word, reason)| (word.as_str(), *reason))
    }
}

fn has_targets(examples: &Examples) -> Result<bool> {
    examples.refuse_pictures("the learning of a lexicon from texts")?;
    let mut names: Vec<&str> = examples.fields().iter().map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    if names.len() > 2 {
        return Err(Error::Usage(format!(
            "a lexicon is learned from a source field and a target field, but there are {}: give several texts one field name",
            names.join(", ")
        )));
    }
    Ok(names.len() == 2)
}
