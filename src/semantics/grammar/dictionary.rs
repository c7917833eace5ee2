//! The tokens that a grammar knows, and the words of its classes.

use rustc_hash::FxHashMap;

use crate::data::{Split, Vocabulary, composed, tokens};
use crate::lexicon::{Lexicon, MEANS, Symbol};

/// One word in one class, with one meaning.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub(super) class: usize,
    pub(super) text: String,
    /// Never empty.
    pub(super) tokens: Vec<u32>,
    pub(super) meaning: String,
    /// The word in the spec's lexicon, unless it was learned.
    pub(super) symbol: Option<Symbol>,
}

#[derive(Debug, Clone)]
pub(crate) struct Dictionary {
    pub(super) split: Split,
    pub(super) tokens: Vocabulary,
    pub(super) entries: Vec<Entry>,
    by_first_token: FxHashMap<u32, Vec<usize>>,
}

impl Dictionary {
    pub(crate) fn new(split: Split) -> Self {
        let (tokens, by_first_token) = Default::default();
        Self { split, tokens, entries: Vec::new(), by_first_token }
    }

    /// Cuts `text` into tokens, which are known from now on.
    pub(crate) fn intern(&mut self, text: &str) -> Vec<u32> {
        tokens(&composed(text), self.split).map(|token| self.tokens.intern(token.text)).collect()
    }

    /// Adds the words of one of the spec's types, in each spelling and with each meaning.
    pub(crate) fn add_type(&mut self, class: usize, words: &[Symbol], lexicon: &Lexicon) {
        for &word in words {
            let spellings = lexicon.sign(word).spellings.iter().map(String::as_str);
            for text in spellings.chain([lexicon.text(word)]) {
                for meaning in meanings(lexicon, word) {
                    self.add(class, text, lexicon.text(meaning), Some(word));
                }
            }
        }
    }

    pub(super) fn add(&mut self, class: usize, text: &str, meaning: &str, symbol: Option<Symbol>) {
        let tokens = self.intern(text);
        let Some(&first) = tokens.first() else { return };
        self.by_first_token.entry(first).or_default().push(self.entries.len());
        let (text, meaning) = (text.to_owned(), meaning.to_owned());
        self.entries.push(Entry { class, text, tokens, meaning, symbol });
    }

    /// The numbers of the entries.
    pub(super) fn starting_with(&self, token: u32) -> &[usize] {
        self.by_first_token.get(&token).map_or(&[], Vec::as_slice)
    }
}

/// A word with no meanings stands for itself.
pub(super) fn meanings(lexicon: &Lexicon, word: Symbol) -> Vec<Symbol> {
    let structure = lexicon.structure();
    let facts = structure.facts_of(word).iter();
    let pairs = facts.filter(|&&fact| structure.relation(fact).name == MEANS);
    let meanings: Vec<Symbol> = pairs
        .filter_map(|&fact| match *structure.tuple(fact) {
            [first, meaning] if first == word => Some(meaning),
            _ => None,
        })
        .collect();
    if meanings.is_empty() { vec![word] } else { meanings }
}
