//! The step of the proof that concerns words: each class must be closed under the lexicon's maps.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{Proof, Proved};
use crate::data::{Case, Casing, Split, composed, lower_first, tokens};
use crate::lexicon::Symbol;
use crate::semantics::grammar::dictionary::Entry;

/// The words of each class, and the same with each meaning.
#[derive(Default)]
struct Members<'a> {
    words: FxHashSet<(usize, Cow<'a, str>)>,
    pairs: FxHashSet<(usize, Cow<'a, str>, Cow<'a, str>)>,
}

/// What a map may make of an entry's meaning, once the word's image is chosen.
#[derive(Clone, PartialEq, Eq, Hash)]
enum MeaningImage<'a> {
    /// The lexicon does not list it.
    Stays(&'a str),
    /// It is the word's own symbol.
    Follows,
    /// It becomes a peer that the word's image has in all of these binary relations.
    Linked { peers: &'a [Symbol], relations: Vec<u32> },
}

impl<'a> Proof<'a> {
    pub(super) fn check_words(&self) -> Proved {
        let entries = &self.grammar.dictionary().entries;
        let mut members = Members::default();
        for Entry { class, text, meaning, .. } in entries {
            members.words.insert((*class, composed(text)));
            members.pairs.insert((*class, composed(text), composed(meaning)));
        }
        let counts_tokens = self.grammar.uses_positions();
        let mut checked = FxHashSet::default();
        for entry in entries {
            let class = &self.grammar.categories[entry.class].name;
            let holds = |fault| format!("the class `{class}` holds {fault}");
            let word = self.source.read(&entry.text).map_err(holds)?;
            let mapped = self.meaning_image(word, &entry.meaning).map_err(holds)?;
            // A word that stays keeps its spelling, while its meaning may still move.
            self.check_image(entry, word, &entry.text, &mapped, &members)?;
            let Some(word) = word else { continue };
            check_capital(&entry.text).map_err(holds)?;
            let outline = |text: &str| {
                let length = counts_tokens.then(|| tokens(text, self.grammar.fields[0].1).count());
                (edges(text), text.starts_with(char::is_uppercase), length)
            };
            let own_outline = outline(&entry.text);
            let case = (entry.class, self.peers.group(word), self.key(&mapped), own_outline);
            if !checked.insert((case, edges(&entry.meaning))) {
                continue;
            }
            for &image in self.peers.all(word) {
                let text = self.lexicon.text(image);
                self.check_image(entry, Some(image), text, &mapped, &members)?;
                check_capital(text).map_err(holds)?;
                if outline(text) != own_outline {
                    return Err(holds(format!(
                        "`{}` and `{text}`, which differ in their capital, their edges or their \
                         number of tokens, so that one may not fit where the other stood",
                        entry.text
                    )));
                }
            }
        }
        Ok(())
    }

    /// Checks that these symbols can replace each other with no token boundary lost.
    pub(super) fn check_shapes(&self, symbols: impl Iterator<Item = Symbol>) -> Proved {
        let shapes: FxHashSet<_> = symbols.map(|symbol| edges(self.lexicon.text(symbol))).collect();
        match shapes.len() > 1 {
            true => {
                Err("writes words whose edges differ, so one may run into its neighbour".to_owned())
            }
            false => Ok(()),
        }
    }

    fn meaning_image(&self, word: Option<Symbol>, text: &'a str) -> Proved<MeaningImage<'a>> {
        let Some(meaning) = self.target.read(text)? else { return Ok(MeaningImage::Stays(text)) };
        if composed(self.lexicon.text(meaning)) != composed(text) {
            return Err(format!("`{text}` as a meaning, which the lexicon spells otherwise"));
        }
        if word == Some(meaning) {
            return Ok(MeaningImage::Follows);
        }
        let structure = self.lexicon.structure();
        let links = word.into_iter().flat_map(|word| {
            let facts = structure.facts_of(word).iter();
            facts.filter(move |&&fact| structure.tuple(fact) == [word, meaning])
        });
        let relations = links.map(|fact| fact.relation).collect();
        Ok(MeaningImage::Linked { peers: self.peers.all(meaning), relations })
    }

    /// The same image with one peer standing for all, which is quicker to hash.
    fn key(&self, mapped: &MeaningImage<'a>) -> MeaningImage<'a> {
        match mapped.clone() {
            MeaningImage::Linked { peers, relations } => {
                MeaningImage::Linked { peers: &peers[..1], relations }
            }
            other => other,
        }
    }

    /// Checks the images of `entry` in which its word has become `word`, which is written `text`.
    fn check_image(
        &self,
        entry: &Entry,
        word: Option<Symbol>,
        text: &'a str,
        mapped: &MeaningImage<'a>,
        members: &Members<'a>,
    ) -> Proved {
        let (class, name) = (entry.class, &self.grammar.categories[entry.class].name);
        if !members.words.contains(&(class, composed(text))) {
            return Err(format!(
                "the class `{name}` has `{}` but not `{text}`, and the lexicon can turn one into \
                 the other",
                entry.text
            ));
        }
        // Symbols of two fields may be spelled alike, and the class has only one of them.
        if self.source.read(text).is_ok_and(|read| read != word) {
            return Err(format!("the class `{name}` has `{text}`, but as another symbol"));
        }
        for (symbol, meaning) in self.meanings(word, mapped) {
            let fault = if !members.pairs.contains(&(class, composed(text), composed(meaning))) {
                "which is not its meaning"
            } else if self.target.read(meaning).is_ok_and(|read| read != symbol) {
                "which a target reads as another symbol"
            } else if edges(meaning) != edges(&entry.meaning) {
                "which may run into its neighbour"
            } else {
                continue;
            };
            return Err(format!(
                "in the class `{name}`, `{}` means `{}`, and a map of the lexicon can put `{text}` \
                 with `{meaning}`, {fault}",
                entry.text, entry.meaning
            ));
        }
        Ok(())
    }

    /// Each meaning that a map may give to `word`, with its text.
    fn meanings(
        &self,
        word: Option<Symbol>,
        mapped: &MeaningImage<'a>,
    ) -> Vec<(Option<Symbol>, &'a str)> {
        let (lexicon, structure) = (self.lexicon, self.lexicon.structure());
        let symbols: Vec<Symbol> = match (mapped, word) {
            (MeaningImage::Stays(text), _) => return vec![(None, text)],
            (MeaningImage::Follows, _) => word.into_iter().collect(),
            (MeaningImage::Linked { peers, relations }, Some(word)) if !relations.is_empty() => {
                let facts = structure.facts_in(relations[0], word).iter();
                let is_linked = |other: &Symbol| {
                    peers.binary_search(other).is_ok()
                        && relations.iter().all(|&it| structure.holds(it, &[word, *other]))
                };
                facts.map(|&fact| structure.tuple(fact)[1]).filter(is_linked).collect()
            }
            (MeaningImage::Linked { peers, .. }, _) => peers.to_vec(),
        };
        symbols.into_iter().map(|symbol| (Some(symbol), lexicon.text(symbol))).collect()
    }
}

/// What decides whether a text's first and last characters join a neighbour that touches them, as
/// in `a+b` with a letter for `+`, or `a.b` with digits for the letters.
fn edges(text: &str) -> [Option<(bool, bool, [usize; 2])>; 2] {
    let kind = |c: char| {
        let beside_letter = |split| tokens(&format!("a{c}"), split).count();
        (c.is_ascii_digit(), c == '.', [Split::Words, Split::Unspaced].map(beside_letter))
    };
    [text.chars().next().map(kind), text.chars().next_back().map(kind)]
}

/// Checks that the word is still read as itself when it starts a sentence. `A1` looks like a word
/// in capitals, and `ß` has no capital of its own.
fn check_capital(word: &str) -> Proved {
    let capitalised = Casing::Common.write(Case::Capitalised, word);
    let first = tokens(&capitalised, Split::Words).next().map_or("", |token| token.text);
    let is_safe = lower_first(&capitalised).as_deref() == Some(word)
        && (capitalised.chars().nth(1).is_none_or(char::is_whitespace)
            || first.contains(char::is_lowercase));
    match is_safe || !word.starts_with(char::is_lowercase) {
        true => Ok(()),
        false => Err(format!("`{word}`, which a capital turns into another word")),
    }
}
