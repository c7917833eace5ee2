//! Finding a lexicon's tokens and phrases in one field's text.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::data::{
    CODES, Case, Casing, Split, Token, Vocabulary, bare, caseless, composed, tokens,
};
use crate::lexicon::{Lexicon, Symbol};

/// A run of tokens that the lexicon lists.
pub(super) struct Match {
    pub(super) tokens: Range<usize>,
    /// All the symbols that are spelled so.
    pub(super) symbols: SmallVec<[Symbol; 4]>,
    /// None if the run has the letters of these symbols in a case that no sentence would give them.
    pub(super) case: Option<Case>,
    /// Other symbols that it may stand for, since it is in capitals.
    pub(super) case_variants: SmallVec<[Symbol; 4]>,
}

/// How much a text's capitals matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Capitals {
    /// In a target, `rose` is another symbol than `Rose`.
    Distinguish,
    /// In a sentence, `rose` may or may not be `Rose`.
    Uncertain,
    Ignore,
}

/// A trie of phrases, by token and in any case.
#[derive(Debug, Clone)]
pub(super) struct Matcher {
    capitals: Capitals,
    casing: Casing,
    split: Split,
    /// The tokens that start phrases.
    firsts: Vocabulary,
    /// The tokens that come later in phrases.
    tokens: Vocabulary,
    edges: FxHashMap<(u32, u32), u32>,
    nodes: Vec<Node>,
    /// The node of each of the `firsts`.
    roots: Vec<u32>,
    /// The tokens of each phrase as they are listed, with a space after each but the last.
    spellings: Vocabulary,
    /// A bit for each [`quick_hash`] of the `firsts`. That spares most tokens a look-up.
    start_filter: Vec<u64>,
}

#[derive(Debug, Clone, Default)]
struct Node {
    /// The symbols whose phrase ends here, each with its spelling.
    ends: SmallVec<[(Symbol, u32); 2]>,
    has_children: bool,
}

impl Matcher {
    /// It finds those of the `symbols` that may be in this field.
    pub(super) fn new(
        lexicon: &Lexicon,
        symbols: &[Symbol],
        field: &str,
        (split, casing, capitals): (Split, Casing, Capitals),
    ) -> Self {
        let (firsts, tokens, edges, nodes, roots, spellings) = Default::default();
        let start_filter = vec![0; FILTER_SIZE / 64];
        let mut matcher = Self {
            capitals,
            casing,
            split,
            firsts,
            tokens,
            edges,
            nodes,
            roots,
            spellings,
            start_filter,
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
        let phrase = composed(phrase);
        let phrase_tokens = Vec::from_iter(tokens(&phrase, self.split));
        let Some((first, rest)) = phrase_tokens.split_first() else { return };
        let key = bare(first.text);
        let hash = quick_hash(&key);
        self.start_filter[hash / 64] |= 1 << (hash % 64);
        let first = self.firsts.intern(&key) as usize;
        if first == self.roots.len() {
            self.roots.push(self.nodes.len() as u32);
            self.nodes.push(Node::default());
        }
        let mut node = self.roots[first];
        for token in rest {
            self.nodes[node as usize].has_children = true;
            let fresh = self.nodes.len() as u32;
            node =
                *self.edges.entry((node, self.tokens.intern(&bare(token.text)))).or_insert(fresh);
            self.nodes.extend((node == fresh).then(Node::default));
        }
        let end = (symbol, self.spellings.intern(&spelling(&phrase_tokens)));
        let ends = &mut self.nodes[node as usize].ends;
        ends.extend((!ends.contains(&end)).then_some(end));
    }

    /// The longest phrases, from left to right.
    pub(super) fn matches<'a>(&'a self, tokens: &'a [Token<'_>]) -> impl Iterator<Item = Match> {
        let mut at = 0;
        std::iter::from_fn(move || {
            while let Some(token) = tokens.get(at) {
                let hash = quick_hash(token.text);
                let may_start =
                    self.start_filter[hash / 64] >> (hash % 64) & 1 == 1 || !token.text.is_ascii();
                if let Some(found) = may_start.then(|| self.longest(tokens, at)).flatten() {
                    at = found.tokens.end;
                    return Some(found);
                }
                at += 1;
            }
            None
        })
    }

    fn longest(&self, tokens: &[Token<'_>], start: usize) -> Option<Match> {
        let mut node = self.roots[self.firsts.find_bare(tokens[start].text)? as usize];
        // Most are one token that is spelled as it is listed, and in no other way.
        if let Node { ends, has_children: false } = &self.nodes[node as usize]
            && let [(symbol, listed)] = ends[..]
            && self.spellings.text(listed) == tokens[start].text
        {
            let (symbols, case_variants) = (smallvec![symbol], SmallVec::new());
            return Some(Match {
                tokens: start..start + 1,
                symbols,
                case: Some(Case::Listed),
                case_variants,
            });
        }
        let mut best = None;
        for end in start + 1.. {
            let Node { ends, has_children } = &self.nodes[node as usize];
            if !ends.is_empty() {
                let seen = spelling(&tokens[start..end]);
                if let Some((symbols, case)) = self.spelled(ends, &seen) {
                    let may_be_other = ends.len() > symbols.len()
                        && self.capitals == Capitals::Uncertain
                        && is_all_caps(&seen);
                    let others = ends
                        .iter()
                        .map(|it| it.0)
                        .filter(|it| may_be_other && !symbols.contains(it));
                    best = Some(Match {
                        tokens: start..end,
                        case_variants: others.collect(),
                        symbols,
                        case,
                    });
                }
            }
            let next = tokens
                .get(end)
                .filter(|_| *has_children)
                .and_then(|it| self.tokens.find_bare(it.text));
            let Some(&next) = next.and_then(|next| self.edges.get(&(node, next))) else { break };
            node = next;
        }
        best
    }

    /// Of the symbols that have these letters, those that are spelled most nearly as `seen` is.
    fn spelled(
        &self,
        ends: &[(Symbol, u32)],
        seen: &str,
    ) -> Option<(SmallVec<[Symbol; 4]>, Option<Case>)> {
        let matching = |case: Option<Case>, test: &dyn Fn(&str) -> bool| {
            let mut symbols = SmallVec::new();
            for &(symbol, spelling) in ends {
                if test(self.spellings.text(spelling)) && !symbols.contains(&symbol) {
                    symbols.push(symbol);
                }
            }
            (!symbols.is_empty()).then_some((symbols, case))
        };
        let is_caseless = |listed: &str| {
            seen.split(' ')
                .zip(listed.split(' '))
                .all(|(seen, listed)| caseless(seen) == caseless(listed))
        };
        if self.capitals == Capitals::Ignore {
            return matching(Some(Case::Listed), &is_caseless);
        }
        let is_in = |case, seen: &str, listed: &str| {
            [self.casing, Casing::Common].iter().any(|casing| casing.write(case, listed) == seen)
        };
        let is_capitalised = |listed: &str| {
            let mut pairs = seen.split(' ').zip(listed.split(' '));
            seen.starts_with(char::is_uppercase)
                && pairs
                    .all(|(seen, listed)| seen == listed || is_in(Case::Capitalised, seen, listed))
        };
        // `US` is a code, and `Us` a word.
        let is_upper = |listed: &str| {
            is_in(Case::Upper, seen, listed)
                && (!listed.contains(char::is_uppercase) || is_caseless(listed))
        };
        let is_alike = |listed: &str| {
            is_caseless(listed)
                || seen.chars().nth(2).is_some() && seen.is_ascii() != listed.is_ascii()
                || is_all_caps(seen)
        };
        matching(Some(Case::Listed), &|listed| listed == seen)
            .or_else(|| matching(Some(Case::Capitalised), &is_capitalised))
            .or_else(|| matching(Some(Case::Upper), &is_upper))
            .or_else(|| matching(None, &is_alike).filter(|_| self.capitals == Capitals::Uncertain))
    }
}

fn is_all_caps(text: &str) -> bool {
    text.chars().filter(|c| c.is_uppercase()).count() > 2 && !text.contains(char::is_lowercase)
}

fn spelling<'a>(run: &[Token<'a>]) -> std::borrow::Cow<'a, str> {
    match run {
        [token] => composed(token.text),
        _ => Vec::from_iter(run.iter().map(|token| composed(token.text))).join(" ").into(),
    }
}

const FILTER_SIZE: usize = 1 << 14;

/// A cheap hash that ignores the case of ASCII letters.
fn quick_hash(token: &str) -> usize {
    let bytes = token.as_bytes();
    let letter = |at: usize| usize::from(bytes.get(at).map_or(0, |byte| byte & 0x1f));
    (letter(0) << 9 | letter(bytes.len().wrapping_sub(1)) << 4 | bytes.len() & 15)
        ^ letter(bytes.len() / 2) << 2
}
