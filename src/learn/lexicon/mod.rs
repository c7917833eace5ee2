//! Learning a lexicon from examples alone. `docs/how/swaps.md` gives the method.
//!
//! Start at `Induction::learn`, which chooses a recipe: `pairs` for sources with targets, `values` for
//! SQL, brackets and tool calls, `annotated` for slots, `sentences` for text alone, or `pictures`, which
//! rests on `claims`. `paper` is the baseline.
//!
//! `pairs` shows the steps in order. The rows become a `bitext` with `multiwords` and `names`. Each word
//! gets one of the `meanings`, its `uses` are divided into `senses`, and each sense has a `profile`.
//! `cluster` and `splitting` make types of those, `evidence` tests the types, and `findings` spells
//! them out. `new_values` adds a user's own.
//!
//! The result is a lexicon that a user could have written, which `write` saves and `display` sums up.

mod annotated;
mod arguments;
mod bitext;
mod claims;
mod cluster;
mod copies;
mod display;
mod evidence;
mod findings;
#[cfg(test)]
mod fixtures;
mod meanings;
mod multiwords;
mod names;
mod new_values;
mod pairs;
mod paper;
mod pictures;
mod profile;
mod sample;
mod senses;
mod sentences;
mod slots;
mod splitting;
mod tally;
mod uses;
mod values;
mod write;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use evidence::Evidence;
pub use findings::Reason;
pub use paper::PaperRecipe;

use crate::data::Examples;
use crate::data::kinds::Annotation;
use crate::data::tree::Syntax;
use crate::learn::thresholds::lexicon::MOST_TOKENS;
use crate::lexicon::{Entries, Lexicon, Symbol, WordType, name_within};
use crate::{Error, Result};
use bitext::{Bitext, Sides};
use findings::{Learned, Sense, sense};

/// A learned lexicon, and an account of the words that are not in its types.
#[derive(Debug, Clone)]
pub struct Induction {
    pub(crate) entries: Entries,
    /// The scopes that are not in the entries, since each of their types has one word.
    unused_scopes: IndexMap<String, Entries>,
    lexicon: Lexicon,
    left_alone: Vec<(String, Reason)>,
    note: Option<String>,
    evidence: FxHashMap<Sense, Evidence>,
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
            return Ok(Self::compile(pictures::learn(examples, at)));
        }
        if let Some(annotation) = Annotation::of(examples) {
            return Ok(Self::compile(annotated::learn(examples, &annotation)));
        }
        let has_targets = has_targets(examples)?;
        let syntax =
            examples.fields().len().checked_sub(1).and_then(|last| examples.syntax_of(last));
        let sides = Sides::of(examples);
        Self::in_each_scope(examples, |rows| {
            let mut corpus = Bitext::of(&sides, rows, syntax, MOST_TOKENS);
            let values = syntax
                .filter(|it| it.names_places())
                .map(|it| values::learn(&corpus, examples, it));
            let findings = match has_targets {
                true if syntax.is_some_and(Syntax::has_atomic_values) => {
                    return Ok(values.unwrap_or_default());
                }
                true => pairs::learn(&mut corpus, examples),
                false => sentences::learn(&mut corpus, examples),
            };
            let learned = findings.spell_out(&corpus, examples.fields());
            Ok(match values {
                Some(mut values) => {
                    values.complete_with(learned);
                    values
                }
                None => learned,
            })
        })
    }

    /// Each value of the scope has its own words, and its own types of them.
    fn in_each_scope(
        examples: &Examples,
        learn: impl Fn(&[usize]) -> Result<Learned> + Sync,
    ) -> Result<Self> {
        let Some(scope) = examples.scope().map(|column| &examples.columns()[column]) else {
            return learn(&Vec::from_iter(0..examples.len())).map(Self::compile);
        };
        let domains = Vec::from_iter(examples.by_scope());
        let parts: Vec<Learned> =
            domains.par_iter().map(|(_, rows)| learn(rows)).collect::<Result<_>>()?;
        let (mut whole, mut left_alone) = (Learned::default(), IndexMap::new());
        let mut unused_scopes = IndexMap::new();
        for ((domain, _), Learned { entries, left_alone: alone, note, evidence }) in
            domains.iter().zip(parts)
        {
            let Entries { types, meanings, fixed, words_in, meanings_in, settings, .. } = entries;
            (whole.entries.words_in, whole.entries.meanings_in, whole.entries.settings) =
                (words_in, meanings_in, settings);
            let is_unused = types.iter().all(|it| it.words.len() < 2);
            let own = Entries { types, meanings, fixed, ..Entries::default() };
            if is_unused { &mut unused_scopes } else { &mut whole.entries.within }
                .insert(domain.to_string(), own);
            left_alone.extend(alone);
            let in_domain = |(sense, it)| (findings::within(domain, sense), it);
            whole.evidence.extend(evidence.into_iter().map(in_domain));
            whole.note = whole.note.or(note);
        }
        let types =
            whole.entries.within.values().flat_map(|it| &it.types).filter(|it| it.words.len() > 1);
        let exchanged = FxHashSet::from_iter(types.flat_map(|it| &it.words));
        whole.left_alone =
            left_alone.into_iter().filter(|(word, _)| !exchanged.contains(word)).collect();
        whole.entries.settings.scope =
            Some(if scope.name.is_empty() { scope.number.to_string() } else { scope.name.clone() });
        Ok(Self { unused_scopes, ..Self::compile(whole) })
    }

    fn compile(Learned { entries, left_alone, note, evidence }: Learned) -> Self {
        Self {
            lexicon: entries.to_lexicon(),
            entries,
            unused_scopes: IndexMap::new(),
            left_alone,
            note,
            evidence,
        }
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
        let sides = Sides::of(examples);
        Self::in_each_scope(examples, |rows| {
            let corpus = Bitext::of(&sides, rows, None, crate::learn::align::MOST_COMPARED);
            Ok(recipe.learn(&corpus)?.spell_out(&corpus, examples.fields()))
        })
    }

    /// Divides each type by the part that each of its symbols is in.
    pub(crate) fn split_types(&mut self, part_of: impl Fn(Symbol) -> Option<usize>) {
        let Entries { types, within, .. } = &mut self.entries;
        let domains = within.iter_mut().map(|(domain, it)| (Some(domain.as_str()), &mut it.types));
        let relations =
            FxHashMap::from_iter(self.lexicon.structure().types().map(|it| (it.name.as_str(), it)));
        for (domain, types) in domains.chain([(None, types)]) {
            let mut names = FxHashSet::from_iter(types.iter().map(|old| old.name.clone()));
            for old in std::mem::take(types) {
                let members = relations
                    .get(&*name_within(domain, &old.name))
                    .into_iter()
                    .flat_map(|it| &it.members);
                let symbols = FxHashMap::from_iter(
                    members.map(|&symbol| (self.lexicon.text(symbol), symbol)),
                );
                let mut parts: IndexMap<Option<usize>, Vec<String>> = IndexMap::new();
                for word in &old.words {
                    let part = symbols.get(word.as_str()).and_then(|&symbol| part_of(symbol));
                    parts.entry(part).or_default().push(word.clone());
                }
                for (nth, words) in parts.into_values().enumerate() {
                    let stem = format!("like_{}", words[0].replace(' ', "_"));
                    let mut fresh = std::iter::once(stem.clone())
                        .chain((2..).map(|count| format!("{stem} {count}")));
                    let name =
                        if nth == 0 { None } else { fresh.find(|name| names.insert(name.clone())) };
                    if words.len() == 1 && old.words.len() > 1 {
                        self.left_alone.push((words[0].clone(), Reason::Refuted));
                    }
                    types.push(WordType {
                        name: name.unwrap_or_else(|| old.name.clone()),
                        words,
                        ..old.clone()
                    });
                }
            }
        }
        self.lexicon = self.entries.to_lexicon();
    }

    /// The given lexicon, or else the one that these examples teach.
    pub(crate) fn given_or_learned(given: Option<Lexicon>, examples: &Examples) -> Result<Lexicon> {
        given.map_or_else(|| Ok(Self::learn(examples)?.lexicon), Ok)
    }

    /// The lexicon.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The sets of source words that are exchanged. A word with several senses may be in several.
    pub fn types(&self) -> impl Iterator<Item = &[String]> {
        self.entries
            .domains()
            .flat_map(|(_, entries)| &entries.types)
            .map(|word_type| word_type.words.as_slice())
            .filter(|words| words.len() > 1)
    }

    /// How the data bears out each of [`Self::types`]. The paper's recipe and that for pictures give none.
    pub fn evidence(&self) -> impl Iterator<Item = Option<Evidence>> {
        self.entries.domains().flat_map(move |(domain, entries)| {
            entries.types.iter().filter(|it| it.words.len() > 1).map(move |word_type| {
                let senses = word_type
                    .words
                    .iter()
                    .map(|word| sense(word_type, word))
                    .map(|it| domain.map_or(it, |domain| findings::within(domain, it)));
                senses
                    .filter_map(|sense| self.evidence.get(&sense).copied())
                    .reduce(std::ops::Add::add)
            })
        })
    }

    /// The target symbols that go with a source word.
    pub fn meanings(&self, word: &str) -> &[String] {
        self.entries.domains().find_map(|(_, it)| it.meanings.get(word)).map_or(&[], Vec::as_slice)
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
