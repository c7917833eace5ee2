//! What stands around each word of a sentence, and may agree with it.

use std::borrow::Cow;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::data::{Example, Split, TokenKind, fold, is_unspaced, mix, starts_sentence, tokens};
use crate::learn::frames::{Frame, Frames};
use crate::learn::thresholds::swaps::{ENDING_REACH, FUNCTION_WORD, WINDOW};
use crate::lexicon::{Symbol, Words};

/// A token of a frame's text, or a hole.
pub(super) struct Item<'a> {
    /// As it is written. An elided word has its apostrophe.
    pub(super) text: &'a str,
    pub(super) start: usize,
    pub(super) variable: Option<usize>,
    pub(super) is_word: bool,
    /// The same for a token in any case, and for any hole of one family.
    hash: u64,
}

impl Item<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn is_elided(&self) -> bool {
        self.is_word && self.variable.is_none() && self.text.ends_with(APOSTROPHES)
    }
}

pub(super) const APOSTROPHES: [char; 2] = ['\'', '’'];

/// The sentences at one position of the rows.
#[derive(Debug)]
pub(super) struct Sentences {
    pub(super) position: usize,
    pub(super) split: Split,
    /// For each type, one that stands for all that fill the same sentences. The genders of nouns may each be a
    /// type, with a few strays, and only together do they show what alternates.
    families: Vec<usize>,
}

impl Sentences {
    pub(super) fn of(frames: &Frames<'_>, position: usize, split: Split) -> Self {
        let types = frames.words.types().len();
        let mut this = Self { position, split, families: vec![0; types] };
        let (mut families, mut first_in) = (UnionFind::new(types), FxHashMap::default());
        for number in 0..frames.seen.len() {
            let (row, frame) = frames.first(number);
            let items = this.items(row, &frame, frames.words);
            // Short words are left out, since they may be what differs.
            let counts = |it: &&Item<'_>| {
                it.variable.is_some() || it.text.chars().nth(FUNCTION_WORD - 1).is_some()
            };
            let outline =
                items.iter().filter(counts).fold(frame.target, |hash, it| mix(hash, it.hash));
            for (variable, &word) in frame.words.iter().enumerate().filter(|_| items.len() > 1) {
                let word_type = frames.type_of(word);
                families
                    .union(word_type, *first_in.entry((outline, variable)).or_insert(word_type));
            }
        }
        this.families = families.into_labeling();
        this
    }

    pub(super) fn family(&self, words: &Words, word: Symbol) -> usize {
        words.type_of(word).map_or(0, |word_type| self.families[word_type])
    }

    /// The families of several types.
    pub(super) fn merged(&self) -> impl Iterator<Item = usize> {
        self.families
            .iter()
            .enumerate()
            .filter(|&(word_type, &family)| word_type != family)
            .map(|it| *it.1)
    }

    pub(super) fn items<'a>(
        &self,
        row: Example<'a>,
        frame: &Frame,
        words: &Words,
    ) -> Vec<Item<'a>> {
        let (position, split, text) = (self.position, self.split, row.text(self.position));
        let (mut items, mut holes) =
            (Vec::<Item<'a>>::new(), frame.holes_in(position).iter().peekable());
        for token in tokens(text, split) {
            let start = token.start;
            if let Some(hole) = holes.next_if(|hole| hole.bytes.start <= start) {
                let hash = self.family(words, frame.words[hole.variable]) as u64;
                let (start, variable) = (hole.bytes.start, Some(hole.variable));
                items.push(Item {
                    text: &text[hole.bytes.clone()],
                    start,
                    variable,
                    is_word: true,
                    hash,
                });
                continue;
            }
            let elides = token.text.starts_with(APOSTROPHES)
                && text[token.end()..].starts_with(char::is_alphabetic);
            match items.last_mut() {
                Some(last) if start < last.end() => {}
                Some(last)
                    if elides && last.end() == start && last.is_word && last.variable.is_none() =>
                {
                    last.text = &text[last.start..token.end()];
                }
                _ => {
                    let (is_word, hash) =
                        (token.kind == TokenKind::Word, xxh3_64(fold(token.text).as_bytes()));
                    items.push(Item { text: token.text, start, variable: None, is_word, hash });
                }
            }
        }
        items
    }
}

/// Where a token stands, as seen from a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Place {
    /// Just before it.
    Before,
    /// The same, after a given token: a case may have its own article.
    BeforeAfterToken,
    After,
    /// Further off, between two given tokens.
    Between,
    /// After it or just before it, in a row that is given but for this token.
    InFrame,
    /// Anywhere near.
    Near,
    /// Joined to its end by an apostrophe or a colon.
    Suffix,
    /// Next to it, where both have capitals or no space parts them.
    InName,
}

/// The tokens of one slot may alternate with each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Slot {
    /// A hash of the word's family, the text's position, and whatever the place takes as given.
    pub(super) given: u64,
    pub(super) place: Place,
}

/// Visits each token that may agree with the hole at `at`, case-folded, once for each slot that it is in.
pub(super) fn each_context<'a>(
    (text, position): (&str, usize),
    (items, at): (&[Item<'a>], usize),
    frame: &Frame,
    mut visit: impl FnMut(Slot, &Cow<'a, str>),
) {
    let hole = &items[at];
    let seed = mix(hole.hash, (position as u64) << 32);
    let hash = |at: usize| items.get(at).map_or(u64::MAX, |item| item.hash);
    let window = at.saturating_sub(WINDOW)..items.len().min(at + WINDOW + 1);
    let filling = |near: usize| mix(hash(near), near.wrapping_sub(at) as u64);
    let whole = window.clone().fold(frame.target, |all, near| all ^ filling(near));
    let has_capital = |item: &Item<'_>| {
        item.text.starts_with(char::is_uppercase)
            && item.text.contains(char::is_lowercase)
            && !starts_sentence(text, item.start)
    };
    for near in window {
        let item = &items[near];
        if !item.is_word || item.variable.is_some() || item.is_elided() {
            continue;
        }
        let token = fold(item.text);
        let mut visit = |place, given: u64| visit(Slot { given: mix(seed, given), place }, &token);
        let gap =
            if near < at { &text[item.end()..hole.start] } else { &text[hole.end()..item.start] };
        if near > at && matches!(gap, "'" | "’" | ":") && item.text.starts_with(char::is_lowercase)
        {
            visit(Place::Suffix, 0);
            continue;
        }
        let have_capitals =
            gap == " " && has_capital(item) && hole.text.starts_with(char::is_uppercase);
        if have_capitals
            || gap.is_empty() && [item, hole].iter().all(|it| it.text.starts_with(is_unspaced))
        {
            visit(Place::InName, u64::from(near < at));
        }
        let previous = hash(near.wrapping_sub(1));
        if near + 1 == at {
            visit(Place::Before, 0);
            visit(Place::BeforeAfterToken, previous);
        } else if near == at + 1 {
            visit(Place::After, 0);
        } else if near.abs_diff(at) <= ENDING_REACH
            || near > at && token.chars().nth(FUNCTION_WORD).is_none()
        {
            visit(
                Place::Between,
                mix(mix(u64::from(near < at), previous), hash(near + 1).rotate_left(1)),
            );
        }
        if near + 1 >= at {
            visit(Place::InFrame, whole ^ filling(near));
        }
        visit(Place::Near, 0);
    }
}
