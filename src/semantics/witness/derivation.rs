//! Checking that a grammar derives a row.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::respellings::Respellings;
use super::rewriting::{Equations, Step};
use super::{Accepted, Flaw, TOO_LARGE, require, same_tokens};
use crate::data::{Split, composed, lower_first, tokens};

/// The most bytes in the meanings of one derivation's nodes. Copying can double them with each node.
const MOST_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grammar {
    /// Of the source, and of the target.
    pub(crate) splits: [Split; 2],
    pub(crate) start: usize,
    pub(crate) joiners: Vec<String>,
    pub(crate) words: Vec<Word>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) relations: Vec<BTreeSet<Vec<u32>>>,
    /// Of each symbol.
    pub(crate) meanings: Vec<Vec<String>>,
    pub(crate) respellings: Respellings,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Word {
    pub(crate) category: usize,
    pub(crate) tokens: Vec<String>,
    pub(crate) meaning: String,
    /// A learned word has none.
    pub(crate) symbol: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub(crate) category: usize,
    pub(crate) pattern: Vec<Element>,
    /// For each part of the meaning, its templates.
    pub(crate) parts: Vec<Option<Vec<Vec<Piece>>>>,
    pub(crate) conditions: Vec<Condition>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Element {
    Token(String),
    Hole(usize),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Piece {
    Text(String),
    /// A hole, and a part of its meaning.
    Part(usize, usize),
    Position(usize),
    Solved(usize),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Condition {
    pub(crate) relation: usize,
    pub(crate) variables: Vec<usize>,
}

/// A word, or a use of a rule, whose holes are filled by the phrases before it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Node {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) word: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rule: Option<usize>,
    /// Its first token.
    pub(crate) at: usize,
    /// For each variable that is no hole, a symbol and one of its meanings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) solved: Option<Vec<(u32, String)>>,
}

struct Phrase {
    category: usize,
    span: Range<usize>,
    /// Bytes of [`Replay::written`].
    parts: SmallVec<[Option<Range<usize>>; 6]>,
    symbol: Option<u32>,
}

struct Replay<'a> {
    grammar: &'a Grammar,
    sentence: SmallVec<[&'a str; 32]>,
    /// All meanings so far, one after another.
    written: String,
}

impl Grammar {
    /// Whether the nodes derive the row. With `steps`, those must lead from their meaning to the target.
    pub(crate) fn check(
        &self,
        texts: &[&str],
        nodes: &[Node],
        steps: Option<(&Equations, &[Step])>,
    ) -> Result<Accepted, Flaw> {
        require(matches!(texts.len(), 1 | 2), "a grammar derives a source and at most one target")?;
        let source = composed(texts[0]);
        let sentence = tokens(&source, self.splits[0]).map(|token| token.text).collect();
        let mut replay = Replay { grammar: self, sentence, written: String::with_capacity(1000) };
        let mut stack = Vec::with_capacity(8);
        for node in nodes {
            let phrase = match (node.word, node.rule) {
                (Some(word), None) => replay.word(word, node.at)?,
                (None, Some(rule)) => replay.rule(rule, node, &mut stack)?,
                _ => return Err("a node has either a word or a rule"),
            };
            stack.push(phrase);
        }
        let [root] = &stack[..] else { return Err("the nodes do not make one tree") };
        require(root.category == self.start, "the tree is not of a whole sentence")?;
        require(root.span == (0..replay.sentence.len()), "the tree does not span the source")?;
        let meaning = root.parts.first().cloned().flatten().map(|bytes| &replay.written[bytes]);
        match (meaning, texts.get(1), steps) {
            (None, None, None) => {}
            (Some(meaning), Some(target), None) => {
                require(self.is_same(meaning, target), "the derived meaning is not the target")?;
            }
            (Some(meaning), Some(target), Some((equations, steps))) => {
                equations.check(meaning, steps, target)?;
            }
            _ => return Err("the sentence or the row lacks a target"),
        }
        Ok(Accepted(()))
    }

    /// Whether two meanings differ in nothing but spacing, the encoding of accents, and a word's spellings.
    pub(crate) fn is_same(&self, one: &str, other: &str) -> bool {
        same_tokens(one, other, self.splits[1])
            || self.respellings.equate(one, other, self.splits[1])
    }

    pub(crate) fn has_other_spelling(&self, meaning: &str) -> bool {
        self.respellings.occur_in(meaning, self.splits[1])
    }
}

impl Replay<'_> {
    /// The place after `token`, which must stand at `at`. The first may owe its capital to the sentence.
    fn read(&self, token: &str, at: usize) -> Result<usize, Flaw> {
        let found = *self.sentence.get(at).ok_or("a node reaches past the source")?;
        let is_there = found == token || at == 0 && lower_first(found).as_deref() == Some(token);
        require(is_there, "a node has another token than the source").map(|()| at + 1)
    }

    fn word(&mut self, word: usize, at: usize) -> Result<Phrase, Flaw> {
        let word = self.grammar.words.get(word).ok_or("there is no such word")?;
        let end = word.tokens.iter().try_fold(at, |at, token| self.read(token, at))?;
        let start = self.written.len();
        self.written.push_str(&word.meaning);
        require(self.written.len() <= MOST_BYTES, TOO_LARGE)?;
        let parts = SmallVec::from_iter([Some(start..self.written.len())]);
        Ok(Phrase { category: word.category, span: at..end, parts, symbol: word.symbol })
    }

    /// Takes the phrases for the rule's holes off the stack.
    fn rule(&mut self, rule: usize, node: &Node, stack: &mut Vec<Phrase>) -> Result<Phrase, Flaw> {
        let grammar = self.grammar;
        let rule = grammar.rules.get(rule).ok_or("there is no such rule")?;
        let holes = rule.pattern.iter().filter(|it| matches!(it, Element::Hole(_))).count();
        let first = stack.len().checked_sub(holes).ok_or("a hole has no phrase")?;
        let (fillers, solved) = (&stack[first..], node.solved.as_deref().unwrap_or_default());

        let (mut end, mut unused) = (node.at, fillers.iter());
        for element in &rule.pattern {
            end = match element {
                Element::Token(token) => self.read(token, end)?,
                Element::Hole(category) => {
                    let fits = |it: &&Phrase| it.category == *category && it.span.start == end;
                    unused.next().filter(fits).ok_or("a phrase does not fit its hole")?.span.end
                }
            };
        }
        for (symbol, meaning) in solved {
            let meanings = grammar.meanings.get(*symbol as usize);
            require(meanings.is_some_and(|it| it.contains(meaning)), "a symbol lacks its meaning")?;
        }
        let symbol = |&variable: &usize| match variable.checked_sub(holes) {
            None => fillers[variable].symbol,
            Some(nth) => Some(solved.get(nth)?.0),
        };
        for Condition { relation, variables } in &rule.conditions {
            let tuple: Option<SmallVec<[u32; 4]>> = variables.iter().map(symbol).collect();
            let known = grammar.relations.get(*relation).zip(tuple);
            require(known.is_some_and(|it| it.0.contains(&it.1[..])), "a condition does not hold")?;
        }
        let mut parts = SmallVec::new();
        for (templates, joiner) in rule.parts.iter().zip(&grammar.joiners) {
            parts.push(templates.as_ref().and_then(|it| self.write(it, joiner, fillers, solved)));
            require(self.written.len() <= MOST_BYTES, TOO_LARGE)?;
        }
        stack.truncate(first);
        Ok(Phrase { category: rule.category, span: node.at..end, parts, symbol: None })
    }

    /// Joins the templates that are not blank. A part is absent if it takes one that a filler lacks.
    fn write(
        &mut self,
        templates: &[Vec<Piece>],
        joiner: &str,
        fillers: &[Phrase],
        solved: &[(u32, String)],
    ) -> Option<Range<usize>> {
        let (first, text) = (self.written.len(), &mut self.written);
        for template in templates {
            let before = text.len();
            text.push_str(if before == first { "" } else { joiner });
            let start = text.len();
            for piece in template {
                match *piece {
                    Piece::Text(ref literal) => text.push_str(literal),
                    Piece::Part(hole, part) => {
                        text.extend_from_within(fillers.get(hole)?.parts.get(part)?.clone()?);
                    }
                    Piece::Position(hole) => {
                        write!(text, "{}", fillers.get(hole)?.span.start).ok()?
                    }
                    Piece::Solved(variable) => {
                        text.push_str(&solved.get(variable.checked_sub(fillers.len())?)?.1);
                    }
                }
                (text.len() <= MOST_BYTES).then_some(())?;
            }
            if text[start..].trim_start().is_empty() {
                text.truncate(before);
            }
        }
        Some(first..text.len())
    }
}
