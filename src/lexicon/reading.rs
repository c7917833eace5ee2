//! An example as a lexicon sees it: which symbols it holds, where, and which may move.

use std::ops::Range;

use indexmap::IndexSet;

use super::{Lexicon, Symbol, Words};
use crate::data::{Case, Example, Examples, composed};

/// One place where an example names a symbol.
#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub(super) text: usize,
    pub(super) bytes: Range<usize>,
    pub(super) symbol: Symbol,
    pub(super) case: Case,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    pub(super) mentions: Vec<Mention>,
    /// Sorted. Where a mention is ambiguous, all that it may stand for.
    pub(super) symbols: Vec<Symbol>,
    pub(super) pinned: Vec<Symbol>,
    pub(super) doubt: Option<Box<str>>,
}

impl Reading {
    /// The reading of an example that is left alone because of this word.
    pub(crate) fn doubtful(word: String) -> Self {
        Self { doubt: Some(word.into()), ..Self::default() }
    }

    pub(crate) fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref()
    }

    /// Whether this byte of the nth text is part of a mention.
    pub(crate) fn covers(&self, text: usize, byte: usize) -> bool {
        self.mentions.iter().any(|mention| mention.text == text && mention.bytes.contains(&byte))
    }

    /// Where the nth text names which symbol, in its order.
    pub(crate) fn mentions_in(&self, text: usize) -> impl Iterator<Item = (Range<usize>, Symbol)> {
        let here = self.mentions.iter().filter(move |mention| mention.text == text);
        here.map(|mention| (mention.bytes.clone(), mention.symbol))
    }

    pub(crate) fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    pub(crate) fn holds(&self, symbol: Symbol) -> bool {
        self.symbols.binary_search(&symbol).is_ok()
    }

    /// Whether `symbol` may neither move nor be moved to in this example.
    pub(crate) fn pins(&self, symbol: Symbol) -> bool {
        self.pinned.binary_search(&symbol).is_ok()
    }

    /// Whether a word could be swapped although none of its meanings is here.
    /// A question may well name what its picture lacks, so words for codes do not count.
    pub(crate) fn has_lone_word(&self, lexicon: &Lexicon, words: &Words) -> bool {
        let is_lone = |word: Symbol| {
            !words.meanings(word).is_empty()
                && !words.meanings(word).iter().any(|&it| self.holds(it) || lexicon.is_code(it))
        };
        self.symbols
            .iter()
            .any(|&word| words.type_of(word).is_some() && !self.pins(word) && is_lone(word))
    }

    pub(crate) fn allows(&self, moves: &[(Symbol, Symbol)]) -> bool {
        !moves.iter().any(|&(from, to)| self.pins(from) || self.pins(to))
    }

    /// The example's text with each symbol replaced by its number, and the symbols in order of first mention.
    pub(crate) fn frame(&self, example: Example<'_>) -> (String, IndexSet<Symbol>) {
        let (mut frame, mut symbols, mut mentions) =
            (String::new(), IndexSet::new(), self.mentions.iter().peekable());
        // Lengths keep what a text holds from passing for a number or a boundary.
        let mut add = |text: &str, then: &str| {
            let text = composed(text).split_whitespace().collect::<Vec<_>>().join(" ");
            frame += &format!("{}:{text}{then};", text.len());
        };
        for (position, text) in example.texts().enumerate() {
            let mut copied = 0;
            while let Some(mention) = mentions.next_if(|mention| mention.text == position) {
                add(
                    &text[copied..mention.bytes.start],
                    &format!("{}{:?}", symbols.insert_full(mention.symbol).0, mention.case),
                );
                copied = mention.bytes.end;
            }
            add(&text[copied..], "");
        }
        (frame, symbols)
    }

    /// Adds the example to `out` with each symbol replaced by its image. Other bytes are kept.
    pub(crate) fn write_image(
        &self,
        lexicon: &Lexicon,
        example: Example<'_>,
        moves: &[(Symbol, Symbol)],
        out: &mut Examples,
    ) {
        let mut mentions = self.mentions.iter().peekable();
        for (position, text) in example.texts().enumerate() {
            out.push_with(|buffer| {
                let mut copied = 0;
                while let Some(mention) = mentions.next_if(|mention| mention.text == position) {
                    if let Ok(at) = moves.binary_search_by_key(&mention.symbol, |&(from, _)| from) {
                        buffer.push_str(&text[copied..mention.bytes.start]);
                        mention.case.write(lexicon.text(moves[at].1), buffer);
                        copied = mention.bytes.end;
                    }
                }
                buffer.push_str(&text[copied..]);
            });
        }
    }
}
