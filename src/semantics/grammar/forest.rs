//! All derivations of a sentence, packed into one item for each category and span.

use std::collections::BTreeMap;
use std::ops::Range;

use super::dictionary::Dictionary;
use super::limits::{Budget, Limit};
use super::{Grammar, Kind};
use crate::semantics::chart::{self, Children, Completed, Element, Forest};

/// Stands in a sentence for a word that the dictionary lacks. It may be of any open class.
pub(super) const NEW_WORD: u32 = u32::MAX;
/// The steps that it costs to store a derivation.
const STORING: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Sentence {
    pub(super) tokens: Vec<u32>,
    /// The first token without its capital, if the dictionary has it both ways.
    pub(super) lowered: Option<u32>,
}

/// A word or phrase, with all the ways to derive it.
pub(super) struct Item {
    pub(super) category: usize,
    pub(super) span: Range<usize>,
    pub(super) derivations: Vec<Derivation>,
}

pub(super) enum Derivation {
    /// The number of an entry.
    Word(usize),
    NewWord,
    /// The number of a rule, and the item in each of its holes.
    Rule(usize, Children),
}

/// Each item comes after all the items that it is made of.
pub(super) fn parse<'a>(
    grammar: &'a Grammar,
    dictionary: &'a Dictionary,
    sentence: &'a Sentence,
    budget: &mut Budget,
) -> Result<Vec<Item>, Limit> {
    let (tokens, items, agenda) = (&sentence.tokens, Vec::new(), BTreeMap::new());
    let mut packer = Packer { grammar, dictionary, tokens, items, agenda, budget };
    chart::parse(&mut packer, tokens, sentence.lowered)?;
    Ok(packer.items)
}

/// The item that derives the whole sentence, if one does.
pub(super) fn root(grammar: &Grammar, sentence: &Sentence, items: &[Item]) -> Option<usize> {
    let whole = 0..sentence.tokens.len();
    items.iter().rposition(|item| item.category == grammar.start && item.span == whole)
}

struct Packer<'a, 'b> {
    grammar: &'a Grammar,
    dictionary: &'a Dictionary,
    tokens: &'a [u32],
    items: Vec<Item>,
    /// What starts at the current token, by end, rank and category. In that order, an item has all
    /// of its derivations when its turn comes.
    agenda: BTreeMap<(usize, usize, usize), Vec<Derivation>>,
    budget: &'b mut Budget,
}

impl<'a> Packer<'a, '_> {
    fn propose(&mut self, category: usize, end: usize, how: Derivation) -> Result<(), Limit> {
        let rank = self.grammar.categories[category].rank;
        self.agenda.entry((end, rank, category)).or_default().push(how);
        self.budget.spend(STORING)
    }
}

impl<'a> Forest<'a> for Packer<'a, '_> {
    type Stop = Limit;

    fn element(&self, rule: usize, at: usize) -> Option<Element> {
        self.grammar.rules[rule].pattern.get(at).copied()
    }

    fn fits(&self, category: usize, item: usize) -> bool {
        self.items[item].category == category
    }

    fn scan(&mut self, token: u32, start: usize) -> Result<&'a [usize], Limit> {
        if token == NEW_WORD {
            let categories = self.grammar.categories.iter().enumerate();
            for (class, _) in categories.filter(|(_, category)| category.kind == Kind::Open) {
                self.propose(class, start + 1, Derivation::NewWord)?;
            }
        }
        for &number in self.dictionary.starting_with(token) {
            let entry = &self.dictionary.entries[number];
            self.budget.spend(1)?;
            if self.tokens[start + 1..].starts_with(&entry.tokens[1..]) {
                self.propose(entry.class, start + entry.tokens.len(), Derivation::Word(number))?;
            }
        }
        Ok(self.grammar.rules_from(Element::Token(token)))
    }

    fn derive(
        &mut self,
        rule: usize,
        span: Range<usize>,
        children: &Children,
    ) -> Result<(), Limit> {
        self.propose(
            self.grammar.rules[rule].category,
            span.end,
            Derivation::Rule(rule, children.clone()),
        )
    }

    fn complete(&mut self, _: usize, start: usize) -> Result<Completed<'a>, Limit> {
        Ok(self.agenda.pop_first().map(|((end, _, category), derivations)| {
            self.items.push(Item { category, span: start..end, derivations });
            (end, self.grammar.rules_from(Element::Hole(category)))
        }))
    }

    fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        self.budget.spend(steps)
    }
}
