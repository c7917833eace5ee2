//! A grammar as the witness checker takes it: plain data, with texts in place of numbers.

use std::collections::{BTreeMap, BTreeSet};

use super::dictionary::{self, Entry};
use super::{Element, Grammar, Piece, Rule, Template};
use crate::data::{Split, composed, tokens};
use crate::lexicon::{Lexicon, Relation};
use crate::semantics::witness::derivation as plain;

impl Grammar {
    /// `lexicon` is that of its spec.
    pub(crate) fn as_premise(&self, lexicon: &Lexicon) -> &plain::Grammar {
        self.premise.get_or_init(|| {
            let used = BTreeSet::from_iter(
                self.rules.iter().flat_map(|it| &it.conditions).map(|it| it.relation),
            );
            let facts = |(number, relation): (u32, &Relation)| {
                let tuples =
                    used.contains(&number).then(|| relation.tuples()).into_iter().flatten();
                tuples.map(|tuple| tuple.iter().map(|it| it.0).collect()).collect()
            };
            let meanings = |word| {
                dictionary::meanings(lexicon, word)
                    .into_iter()
                    .map(|it| text(lexicon.text(it)))
                    .collect()
            };
            plain::Grammar {
                splits: [self.fields[0].1, self.fields[1].1],
                start: self.start,
                joiners: self.joiners.iter().map(|it| text(it)).collect(),
                words: self.dictionary().entries.iter().map(|it| self.plain_word(it)).collect(),
                rules: self.rules.iter().map(|it| self.plain_rule(it)).collect(),
                relations: (0..).zip(lexicon.structure().relations()).map(facts).collect(),
                meanings: lexicon.symbols().filter(|_| !used.is_empty()).map(meanings).collect(),
                respellings: respellings(lexicon, &self.fields[1]).into(),
            }
        })
    }

    fn token(&self, token: u32) -> String {
        self.dictionary().tokens.text(token).to_owned()
    }

    fn plain_word(&self, entry: &Entry) -> plain::Word {
        plain::Word {
            category: entry.class,
            tokens: entry.tokens.iter().map(|&it| self.token(it)).collect(),
            meaning: text(&entry.meaning),
            symbol: entry.symbol.map(|it| it.0),
        }
    }

    fn plain_rule(&self, rule: &Rule) -> plain::Rule {
        let element = |element: &Element| match *element {
            Element::Token(token) => plain::Element::Token(self.token(token)),
            Element::Hole(category) => plain::Element::Hole(category),
        };
        let piece = |piece: &Piece| match *piece {
            Piece::Text(ref literal) => plain::Piece::Text(text(literal)),
            Piece::Part { hole, part } => plain::Piece::Part(hole, part),
            Piece::Position { hole } => plain::Piece::Position(hole),
            Piece::Solved { variable } => plain::Piece::Solved(variable),
        };
        let part =
            |all: &Vec<Template>| all.iter().map(|it| it.iter().map(piece).collect()).collect();
        let conditions = rule.conditions.iter().map(|it| plain::Condition {
            relation: it.relation as usize,
            variables: it.variables.clone(),
        });
        plain::Rule {
            category: rule.category,
            pattern: rule.pattern.iter().map(element).collect(),
            parts: rule.parts.iter().map(|it| it.as_ref().map(part)).collect(),
            conditions: conditions.collect(),
        }
    }
}

fn text(text: &str) -> String {
    composed(text).into_owned()
}

/// The other spellings by which a target may name a word. One that two words share names neither.
fn respellings(lexicon: &Lexicon, (field, split): &(String, Split)) -> Vec<[Vec<String>; 2]> {
    let cut =
        |whole: &str| Vec::from_iter(tokens(&composed(whole), *split).map(|it| it.text.to_owned()));
    let mut words = BTreeMap::<Vec<String>, BTreeSet<Vec<String>>>::new();
    for word in lexicon.symbols() {
        let sign = lexicon.sign(word);
        let is_here = sign.field.as_deref().is_none_or(|it| it == field);
        // A spelling that is a symbol too stands for that.
        for other in sign.spellings.iter().filter(|it| is_here && lexicon.symbol(it).is_none()) {
            words.entry(cut(other)).or_default().insert(cut(lexicon.text(word)));
        }
    }
    let only = |(spelling, mut words): (_, BTreeSet<_>)| {
        Some([spelling, words.pop_first().filter(|_| words.is_empty())?])
    };
    words.into_iter().filter_map(only).collect()
}
