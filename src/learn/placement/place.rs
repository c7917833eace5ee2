//! A slot of one sentence, and a value, as far as they decide where the value can stand.

use std::ops::Range;

use smallvec::SmallVec;

use super::{SIDES, hash, word_hash};
use crate::data::kinds::Slot;
use crate::data::{Split, is_unspaced, mix, tokens};
use crate::lexicon::Symbol;

/// A place's contexts start with one word on each side, and then two. Its scope and its classes follow.
pub(super) const NEIGHBOURS: usize = 2 * SIDES;

/// A value, as hashes.
#[derive(Debug)]
pub(super) struct Profile {
    pub(super) whole: u64,
    /// Its first word and its last.
    pub(super) edges: [u64; SIDES],
    /// For each of those: itself if it is a function word, and otherwise its shape.
    pub(super) forms: [u64; SIDES],
    pub(super) has_function_word: [bool; SIDES],
    /// The last letter of its first word, which may show a gender or a case.
    pub(super) ending: u64,
    /// Whether it was only ever seen as a part of a word.
    pub(super) needs_affix: [bool; SIDES],
}

pub(crate) struct Place {
    pub(super) word: Symbol,
    pub(super) word_type: usize,
    pub(super) bytes: Range<usize>,
    pub(super) contexts: SmallVec<[u64; 8]>,
    /// A hash of the sentence without this value.
    pub(super) frame: u64,
    /// Whether the value ends the name of its intent, as `on` ends `turn_on`.
    pub(super) names_class: bool,
    /// The bytes of the next word on each side, which may be another slot's.
    pub(super) beside: [Range<usize>; SIDES],
    /// Whether that is an affix, with no space between.
    pub(super) is_affixed: [bool; SIDES],
}

pub(super) fn edges(value: &str) -> [&str; SIDES] {
    [tokens(value, Split::Unspaced).next(), tokens(value, Split::Unspaced).last()]
        .map(|it| it.map_or("", |it| it.text))
}

impl Profile {
    pub(super) fn of(value: &str, is_function_word: impl Fn(&str) -> bool) -> Self {
        let edges = edges(value);
        let has_function_word =
            edges.map(|word| !word.starts_with(char::is_numeric) && is_function_word(word));
        let form = |side: usize| match edges[side] {
            word if word.starts_with(char::is_numeric) => u64::from(side == 0),
            word if has_function_word[side] => mix(hash(word), u64::from(word == value)),
            word if side == 0 => 2 + u64::from(word.starts_with(char::is_uppercase)),
            _ => 0,
        };
        Self {
            whole: hash(value),
            edges: edges.map(word_hash),
            forms: [0, 1].map(form),
            has_function_word,
            ending: edges[0]
                .chars()
                .next_back()
                .filter(|it| it.is_alphabetic())
                .map_or(0, u64::from),
            needs_affix: [true; SIDES],
        }
    }

    /// What of the value the nth context bears on.
    pub(super) fn key(&self, context: usize) -> u64 {
        if context < NEIGHBOURS { self.edges[context % SIDES] } else { self.whole }
    }
}

/// A sentence with the label of each slot in place of its value.
pub(super) struct Delexicalised<'a> {
    text: &'a str,
    /// The bytes of each token.
    cut: Vec<Range<usize>>,
    /// Each word or label, and its first byte.
    items: Vec<(usize, u64)>,
}

impl<'a> Delexicalised<'a> {
    pub(super) fn of(text: &'a str, slots: &[Slot]) -> Self {
        let (mut cut, mut items, mut read) = (Vec::new(), Vec::new(), 0);
        let mut add = |bytes: Range<usize>, label: Option<&str>| {
            items.extend(label.map(|label| (bytes.start, mix(1, hash(label)))));
            for token in tokens(&text[bytes.clone()], Split::Unspaced) {
                cut.push(bytes.start + token.start..bytes.start + token.end());
                items.extend(
                    label.is_none().then(|| (bytes.start + token.start, word_hash(token.text))),
                );
            }
        };
        for slot in slots {
            add(std::mem::replace(&mut read, slot.bytes.end)..slot.bytes.start, None);
            add(slot.bytes.clone(), Some(&slot.label));
        }
        add(read..text.len(), None);
        Self { text, cut, items }
    }

    /// The place at these bytes, with only its neighbours as contexts.
    pub(super) fn place(&self, bytes: Range<usize>, word: Symbol, word_type: usize) -> Place {
        let at = self.items.partition_point(|it| it.0 < bytes.start);
        let item = |step: isize| {
            at.checked_add_signed(step).and_then(|at| self.items.get(at)).map_or(1, |it| it.1)
        };
        let contexts = SmallVec::from_iter([
            item(-1),
            item(1),
            mix(item(-1), item(-2)),
            mix(item(1), item(2)),
        ]);
        let before = self.cut[..self.cut.partition_point(|it| it.start < bytes.start)].last();
        let after = self.cut.get(self.cut.partition_point(|it| it.start < bytes.end));
        let beside = [before, after].map(|it| it.cloned().unwrap_or(0..0));
        let is_letter = |c: char| c.is_alphabetic() && !is_unspaced(c);
        let value = &self.text[bytes.clone()];
        let is_affixed = [
            self.text[..bytes.start].ends_with(is_letter) && !value.starts_with(is_unspaced),
            self.text[bytes.end..].starts_with(is_letter) && !value.ends_with(is_unspaced),
        ];
        let frame = mix(hash(&self.text[..bytes.start]), hash(&self.text[bytes.end..]));
        Place { word, word_type, bytes, contexts, frame, names_class: false, beside, is_affixed }
    }
}
