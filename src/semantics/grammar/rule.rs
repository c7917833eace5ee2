//! What a grammar is made of. Categories, parts and a rule's holes go by their numbers.

use crate::semantics::chart::Element;

/// The part of a meaning that a row's target is compared with, and the only one that a word has.
pub(crate) const TARGET_PART: usize = 0;

/// A class of words, or a kind of phrase.
#[derive(Debug, Clone)]
pub(crate) struct Category {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// Above that of every category that a rule can turn into this one with nothing beside it.
    pub(crate) rank: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A type of the spec.
    Listed,
    /// A class whose words are learned.
    Open,
    Phrase,
}

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub(crate) category: usize,
    /// Tokens of the dictionary, and holes with their categories. Never empty.
    pub(crate) pattern: Vec<Element>,
    /// For each part of the meaning, the templates that are joined to make it, if the rule has it.
    pub(crate) parts: Vec<Option<Vec<Template>>>,
    pub(crate) conditions: Vec<Condition>,
    /// The holes, and after them the variables that only the conditions give a value.
    pub(crate) variables: usize,
    /// The pattern as the spec has it.
    pub(crate) written: String,
    pub(crate) line: usize,
}

impl Rule {
    /// The category of each hole.
    pub(crate) fn holes(&self) -> impl Iterator<Item = usize> {
        self.pattern.iter().filter_map(|element| match *element {
            Element::Hole(category) => Some(category),
            Element::Token(_) => None,
        })
    }

    pub(crate) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.parts.iter().flatten().flatten()
    }
}

pub(crate) type Template = Vec<Piece>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    Part {
        hole: usize,
        part: usize,
    },
    /// The number of the hole's first token in the sentence.
    Position {
        hole: usize,
    },
    /// The meaning of the word that the conditions give to this variable.
    Solved {
        variable: usize,
    },
}

/// A fact of the spec's lexicon that must hold of a rule's variables.
#[derive(Debug, Clone)]
pub(crate) struct Condition {
    pub(crate) relation: u32,
    pub(crate) variables: Vec<usize>,
}

/// A word of one open class is in another too, unless another word of that meaning was seen there.
#[derive(Debug, Clone)]
pub(crate) struct Alternation {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// The meaning must have been seen in each of these classes.
    pub(crate) required: Vec<usize>,
    /// It must have been seen in none of these.
    pub(crate) excluded: Vec<usize>,
}
