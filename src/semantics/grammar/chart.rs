//! The chart parser, which packs all derivations of a sentence into one forest.
//!
//! It works from the last token to the first. No rule is empty, so when a rule's first element is
//! found, all that can follow it is in the chart already. Left recursion needs no special care, and
//! the depth of a sentence takes no stack.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

use super::dictionary::{Dictionary, Entry};
use super::limits::{Budget, Limit};
use super::{Element, Grammar, Kind, Rule};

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
pub(super) struct Item<'a> {
    pub(super) category: usize,
    pub(super) span: Range<usize>,
    pub(super) derivations: Vec<Derivation<'a>>,
}

pub(super) enum Derivation<'a> {
    Word(&'a Entry),
    NewWord,
    /// A rule, and the item in each of its holes.
    Rule(&'a Rule, Children),
}

type Children = SmallVec<[usize; 4]>;

/// Each item comes after all the items that it is made of.
pub(super) fn parse<'a>(
    grammar: &'a Grammar,
    dictionary: &'a Dictionary,
    sentence: &'a Sentence,
    budget: &mut Budget,
) -> Result<Vec<Item<'a>>, Limit> {
    let tokens = &sentence.tokens;
    let starting_at = vec![0..0; tokens.len() + 1];
    let (items, agenda) = Default::default();
    let mut chart = Chart { grammar, tokens, items, starting_at, agenda, budget };
    for start in (0..tokens.len()).rev() {
        for token in sentence.lowered.filter(|_| start == 0).into_iter().chain([tokens[start]]) {
            chart.scan(dictionary, token, start)?;
        }
        chart.complete(start)?;
    }
    Ok(chart.items)
}

struct Chart<'a, 'b> {
    grammar: &'a Grammar,
    tokens: &'a [u32],
    items: Vec<Item<'a>>,
    starting_at: Vec<Range<usize>>,
    /// What starts at the current token, by end, rank and category. In that order, an item has all
    /// of its derivations when its turn comes.
    agenda: BTreeMap<(usize, usize, usize), Vec<Derivation<'a>>>,
    budget: &'b mut Budget,
}

impl<'a> Chart<'a, '_> {
    /// Proposes the words and rules that start with this token.
    fn scan(&mut self, dictionary: &'a Dictionary, token: u32, start: usize) -> Result<(), Limit> {
        if token == NEW_WORD {
            let categories = self.grammar.categories.iter().enumerate();
            return categories
                .filter(|(_, category)| category.kind == Kind::Open)
                .try_for_each(|(class, _)| self.propose(class, start + 1, Derivation::NewWord));
        }
        for entry in dictionary.starting_with(token) {
            self.budget.spend(1)?;
            if self.tokens[start + 1..].starts_with(&entry.tokens[1..]) {
                self.propose(entry.class, start + entry.tokens.len(), Derivation::Word(entry))?;
            }
        }
        (self.grammar.rules_from(Element::Token(token)))
            .try_for_each(|rule| self.extend(rule, 1, start + 1, &mut Children::new()))
    }

    fn complete(&mut self, start: usize) -> Result<(), Limit> {
        let first = self.items.len();
        while let Some(((end, _, category), derivations)) = self.agenda.pop_first() {
            let mut children = Children::from_slice(&[self.items.len()]);
            self.items.push(Item { category, span: start..end, derivations });
            for rule in self.grammar.rules_from(Element::Hole(category)) {
                self.extend(rule, 1, end, &mut children)?;
            }
        }
        self.starting_at[start] = first..self.items.len();
        Ok(())
    }

    /// Matches the rest of a rule from token `at`. The recursion is as deep as the rule is long.
    fn extend(
        &mut self,
        rule: &'a Rule,
        matched: usize,
        at: usize,
        children: &mut Children,
    ) -> Result<(), Limit> {
        match rule.pattern.get(matched) {
            None => self.propose(rule.category, at, Derivation::Rule(rule, children.clone())),
            Some(Element::Token(token)) => {
                self.budget.spend(1)?;
                match self.tokens.get(at) == Some(token) {
                    true => self.extend(rule, matched + 1, at + 1, children),
                    false => Ok(()),
                }
            }
            Some(&Element::Hole(category)) => {
                self.budget.spend(1 + self.starting_at[at].len())?;
                for item in self.starting_at[at].clone() {
                    if self.items[item].category == category {
                        children.push(item);
                        self.extend(rule, matched + 1, self.items[item].span.end, children)?;
                        children.pop();
                    }
                }
                Ok(())
            }
        }
    }

    fn propose(&mut self, category: usize, end: usize, how: Derivation<'a>) -> Result<(), Limit> {
        let rank = self.grammar.categories[category].rank;
        self.agenda.entry((end, rank, category)).or_default().push(how);
        self.budget.spend(STORING)
    }
}
