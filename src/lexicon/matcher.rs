//! Finding a lexicon's tokens and phrases in one field's text.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Lexicon, Symbol};
use crate::data::{CODES, Case, Split, Token, Vocabulary, caseless, composed, lower_first, tokens};

/// A run of tokens that the lexicon lists.
pub(super) struct Match<'a> {
    pub(super) tokens: Range<usize>,
    /// All the symbols that are spelled so.
    pub(super) symbols: &'a [Symbol],
    pub(super) case: Case,
}

/// A trie of phrases, by token.
#[derive(Debug, Clone)]
pub(super) struct Matcher {
    /// Whether a phrase is found in any case.
    is_caseless: bool,
    split: Split,
    tokens: Vocabulary,
    edges: FxHashMap<(u32, u32), u32>,
    /// The symbols whose phrase ends at each node. Node 0 is the root.
    ends: Vec<SmallVec<[Symbol; 2]>>,
    /// The bytes that can start a phrase in any case, which spares most tokens a look-up.
    first_bytes: [bool; 256],
}

impl Matcher {
    /// It finds those of the `symbols` that may be in this field.
    pub(super) fn new(
        lexicon: &Lexicon,
        symbols: &[Symbol],
        field: &str,
        split: Split,
        is_caseless: bool,
    ) -> Self {
        let mut matcher = Self {
            is_caseless,
            split,
            tokens: Vocabulary::default(),
            edges: FxHashMap::default(),
            ends: vec![SmallVec::new()],
            first_bytes: std::array::from_fn(|byte| byte >= 0x80),
        };
        // The word `3` is not the code 3.
        let holds_codes = field == CODES && symbols.iter().any(|&symbol| lexicon.is_code(symbol));
        for &symbol in symbols {
            let sign = lexicon.sign(symbol);
            if sign.field.as_deref().map_or(!holds_codes, |tied| tied == field) {
                matcher.insert(lexicon.text(symbol), symbol);
                sign.spellings.iter().for_each(|spelling| matcher.insert(spelling, symbol));
            }
        }
        matcher
    }

    fn insert(&mut self, phrase: &str, symbol: Symbol) {
        let mut node = 0;
        for token in tokens(&composed(phrase), self.split) {
            if node == 0 {
                self.allow_start(token.text);
            }
            let key = if self.is_caseless { caseless(token.text) } else { token.text.into() };
            let fresh = self.ends.len() as u32;
            node = *self.edges.entry((node, self.tokens.intern(&key))).or_insert(fresh);
            if node == fresh {
                self.ends.push(SmallVec::new());
            }
        }
        if node != 0 && !self.ends[node as usize].contains(&symbol) {
            self.ends[node as usize].push(symbol);
        }
    }

    fn allow_start(&mut self, token: &str) {
        // A decomposed accent starts with its plain letter.
        let plain = unicode_normalization::UnicodeNormalization::nfd(token).next();
        if let Some(letter) = plain.filter(char::is_ascii) {
            self.first_bytes[letter.to_ascii_lowercase() as usize] = true;
            self.first_bytes[letter.to_ascii_uppercase() as usize] = true;
        }
    }

    /// The longest phrases, from left to right.
    pub(super) fn matches<'a>(
        &'a self,
        tokens: &'a [Token<'_>],
    ) -> impl Iterator<Item = Match<'a>> {
        let mut at = 0;
        std::iter::from_fn(move || {
            while at < tokens.len() {
                let start = at;
                if let Some((length, symbols, case)) = self.match_at(&tokens[start..]) {
                    at += length;
                    return Some(Match { tokens: start..at, symbols, case });
                }
                at += 1;
            }
            None
        })
    }

    fn match_at(&self, tokens: &[Token<'_>]) -> Option<(usize, &[Symbol], Case)> {
        let first = tokens[0].text;
        if !self.first_bytes[usize::from(first.as_bytes()[0])] {
            return None;
        }
        let listed = |text: &str| self.tokens.find(&composed(text));
        if self.is_caseless {
            let (length, symbols) = self.longest(tokens, |text| listed(&caseless(text)))?;
            return Some((length, symbols, Case::Listed));
        }
        if let Some((length, symbols)) = self.longest(tokens, listed) {
            return Some((length, symbols, Case::Listed));
        }
        if !first.starts_with(char::is_uppercase) {
            return None;
        }
        let shouted = first.chars().nth(1).is_some() && !first.contains(char::is_lowercase);
        let (length, symbols) = match shouted {
            true => self.longest(tokens, |text| listed(&text.to_lowercase())),
            false => self.longest(tokens, |text| {
                lower_first(text).and_then(|t| listed(&t)).or_else(|| listed(text))
            }),
        }?;
        Some((length, symbols, if shouted { Case::Upper } else { Case::Capitalised }))
    }

    fn longest(
        &self,
        tokens: &[Token<'_>],
        id: impl Fn(&str) -> Option<u32>,
    ) -> Option<(usize, &[Symbol])> {
        let (mut node, mut best) = (0, None);
        for (length, token) in (1..).zip(tokens) {
            let Some(&next) = id(token.text).and_then(|id| self.edges.get(&(node, id))) else {
                break;
            };
            node = next;
            if !self.ends[node as usize].is_empty() {
                best = Some((length, self.ends[node as usize].as_slice()));
            }
        }
        best
    }
}
