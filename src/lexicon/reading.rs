//! An example as a lexicon sees it: which symbols it holds, where, and which may move.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Lexicon, Symbol, Words};
use crate::data::kinds::{self, Refusal, RowMentions};
use crate::data::tree::Quoting;
use crate::data::{Case, Casing, Edit, Example, Replacement, fingerprint, mix, mix_bytes};

/// The case and the quoting in which a mention's replacement must be written.
pub(crate) type Style = (Case, Quoting);

/// One place where an example names a symbol.
#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub(super) text: usize,
    pub(super) bytes: Range<usize>,
    pub(super) symbol: Symbol,
    pub(super) case: Case,
    pub(super) quoting: Quoting,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    pub(super) mentions: SmallVec<[Mention; 16]>,
    /// Sorted. Where a mention is ambiguous, all that it may stand for.
    pub(super) symbols: SmallVec<[Symbol; 16]>,
    /// Sorted. The symbols that may neither move nor be moved to in this example.
    pub(super) pinned: SmallVec<[Symbol; 4]>,
    pub(super) casing: Casing,
    pub(super) withheld: Option<Refusal>,
    /// The ambiguous word because of which the whole example is left alone.
    pub(super) ambiguous_word: Option<Box<str>>,
}

impl Reading {
    /// The reading of an example that is left alone because of this word.
    pub(crate) fn ambiguous(word: String) -> Self {
        Self { ambiguous_word: Some(word.into()), ..Self::default() }
    }

    pub(crate) fn ambiguous_word(&self) -> Option<&str> {
        self.ambiguous_word.as_deref()
    }

    /// Whether this byte of the nth text is part of a mention.
    pub(crate) fn covers(&self, text: usize, byte: usize) -> bool {
        let next = self.mentions.partition_point(|it| (it.text, it.bytes.end) <= (text, byte));
        self.mentions.get(next).is_some_and(|it| it.text == text && it.bytes.contains(&byte))
    }

    /// Where the nth text names which symbol, in its order.
    pub(crate) fn mentions_in(&self, text: usize) -> impl Iterator<Item = (Range<usize>, Symbol)> {
        let here = self.mentions.iter().filter(move |mention| mention.text == text);
        here.map(|mention| (mention.bytes.clone(), mention.symbol))
    }

    /// Each mention's text, its bytes there and its symbol, in their order.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = (usize, Range<usize>, Symbol)> {
        self.mentions.iter().map(|it| (it.text, it.bytes.clone(), it.symbol))
    }

    /// Of each of the [`Self::mentions`].
    pub(crate) fn styles(&self) -> impl Iterator<Item = Style> {
        self.mentions.iter().map(|it| (it.case, it.quoting))
    }

    /// Keeps a word from moving in this example.
    pub(crate) fn withhold(&mut self, word: Symbol, cause: Refusal) {
        self.pinned.insert(self.pinned.partition_point(|&it| it < word), word);
        self.withheld = self.withheld.or(Some(cause));
    }

    /// Why the first word that was withheld must stay.
    pub(crate) fn withheld(&self) -> Option<Refusal> {
        self.withheld
    }

    pub(crate) fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    pub(crate) fn pinned(&self) -> &[Symbol] {
        &self.pinned
    }

    pub(crate) fn holds(&self, symbol: Symbol) -> bool {
        self.symbols.binary_search(&symbol).is_ok()
    }

    /// Whether `symbol` may neither move nor be moved to in this example.
    pub(crate) fn pins(&self, symbol: Symbol) -> bool {
        self.pinned.binary_search(&symbol).is_ok()
    }

    pub(crate) fn allows(&self, moves: &[(Symbol, Symbol)]) -> bool {
        !moves.iter().any(|&(from, to)| self.pins(from) || self.pins(to))
    }

    /// A hash of the example with each symbol replaced by its number, and the symbols in order of first mention.
    /// `trim` gives what counts of the text before a mention, in the text at some position.
    pub(crate) fn frame<'a>(
        &self,
        example: Example<'a>,
        trim: impl Fn(usize, &'a str) -> &'a str,
    ) -> (u64, IndexSet<Symbol, FxBuildHasher>) {
        let (mut frame, mut symbols, mut mentions) =
            (0, IndexSet::default(), self.mentions.iter().peekable());
        let mut add =
            |text: &str, then: u64| frame = mix(mix(frame, fingerprint([text].into_iter())), then);
        for (position, text) in example.texts().enumerate() {
            let mut copied = 0;
            while let Some(mention) = mentions.next_if(|mention| mention.text == position) {
                let number = symbols.insert_full(mention.symbol).0 as u64;
                add(
                    trim(position, &text[copied..mention.bytes.start]),
                    4 * number + mention.case as u64,
                );
                copied = mention.bytes.end;
            }
            add(&text[copied..], u64::MAX);
        }
        (frame, symbols)
    }

    /// A hash of the example without this word and its meanings. Two examples that share it have the
    /// same images under the word's swaps.
    pub(crate) fn without(&self, example: Example<'_>, words: &Words, word: Symbol) -> u64 {
        let mut hash = words.type_of(word).unwrap_or(0) as u64;
        for (position, text) in example.texts().enumerate() {
            let mut copied = 0;
            for mention in self.mentions.iter().filter(|it| it.text == position) {
                let role =
                    [word].iter().chain(words.meanings(word)).position(|&it| it == mention.symbol);
                let Some(role) = role else { continue };
                hash = mix_bytes(hash, &text.as_bytes()[copied..mention.bytes.start]);
                (hash, copied) =
                    (mix(hash, 4 * role as u64 + mention.case as u64), mention.bytes.end);
            }
            hash = mix_bytes(hash, &text.as_bytes()[copied..]);
        }
        hash
    }

    /// The edits that replace each symbol by its image, unless one cannot be written in its place.
    /// `moves` are sorted.
    pub(crate) fn edits<'a>(
        &self,
        lexicon: &'a Lexicon,
        words: &Words,
        moves: &[(Symbol, Symbol)],
    ) -> Option<SmallVec<[Edit<'a>; 6]>> {
        let mut edits = SmallVec::new();
        for &Mention { text, ref bytes, symbol, case, quoting } in &self.mentions {
            let Ok(at) = moves.binary_search_by_key(&symbol, |&(from, _)| from) else { continue };
            let word = Replacement {
                old: lexicon.text(symbol),
                new: lexicon.text(moves[at].1),
                word_type: word_type(words, symbol),
            };
            let new = self.casing.write(case, word.new);
            edits.push(Edit {
                text,
                bytes: bytes.clone(),
                new: quoting.write(new)?,
                word: Some(word),
            });
        }
        Some(edits)
    }

    /// The words that may move, and their meanings. A learned lexicon also lists some that never do.
    pub(crate) fn sighting<'a>(&self, lexicon: &'a Lexicon, words: &Words) -> RowMentions<'a> {
        let is_typed = |symbol: Symbol| words.type_of(symbol).is_some();
        let may_move = |symbol: Symbol| {
            let is_meant =
                || words.meant_by(symbol).iter().any(|&word| is_typed(word) && self.holds(word));
            !self.pins(symbol) && (!lexicon.settings().paired || is_typed(symbol) || is_meant())
        };
        let mentions =
            self.mentions.iter().filter(|it| may_move(it.symbol)).map(|it| kinds::Mention {
                text: it.text,
                bytes: it.bytes.clone(),
                word: lexicon.text(it.symbol),
                word_type: word_type(words, it.symbol),
            });
        RowMentions { mentions: mentions.collect() }
    }
}

/// The index of a word's type. Words with no type share one further index, and meanings have none.
fn word_type(words: &Words, symbol: Symbol) -> Option<usize> {
    words.type_of(symbol).or_else(|| words.meant_by(symbol).is_empty().then(|| words.types().len()))
}
