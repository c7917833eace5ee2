//! Whether Theorem 1 applies to a grammar and a lexicon, which need not be the spec's own.
//!
//! Take a derivation of a valid row, and an injective map that preserves the lexicon's relations
//! among the row's symbols. The same rules derive the row's image if:
//!
//! 1. the lexicon reads each literal, word and meaning by itself, whatever is beside it (`overlay`);
//! 2. no literal can move (here);
//! 3. each image of a word with its meaning is again a word of the class, with that meaning (`words`);
//! 4. each relation in a condition is one of the lexicon's (here).
//!
//! Whatever is in doubt counts against the proof.

mod overlay;
#[cfg(test)]
mod tests;
mod words;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dictionary::meanings;
use super::limits::MAX_TOKENS;
use super::{Element, Grammar, Piece, Rule, TARGET_PART, Template};
use crate::data::Split;
use crate::lexicon::{Lexicon, Symbol};
use overlay::{Overlay, Peers};

/// Fails with what stands in the way of the proof.
type Proved<T = ()> = Result<T, String>;

struct Proof<'a> {
    grammar: &'a Grammar,
    /// The spec's lexicon, which the conditions speak of.
    own: &'a Lexicon,
    /// The lexicon whose maps are in question.
    lexicon: &'a Lexicon,
    peers: &'a Peers,
    source: Overlay<'a>,
    target: Overlay<'a>,
}

impl Grammar {
    pub(in crate::semantics) fn respects(&self, own: &Lexicon, lexicon: &Lexicon) -> Proved {
        if self.needs_examples() {
            return Err("the grammar's open classes have no words yet".to_owned());
        }
        let declared = lexicon.settings().fields.iter().map(|(name, _)| name.as_str());
        let tied = lexicon.symbols().filter_map(|symbol| lexicon.sign(symbol).field.as_deref());
        let is_foreign = |field: &&str| self.fields.iter().all(|(name, _)| name != field);
        if let Some(field) = declared.chain(tied).find(is_foreign) {
            return Err(format!("the lexicon has a field `{field}`, which the grammar lacks"));
        }
        let peers = &Peers::of(lexicon);
        let overlay =
            |at: usize| Overlay::new(lexicon, peers, &self.fields[at].0, self.fields[at].1);
        let (source, target) = (overlay(0)?, overlay(1)?);
        let proof = Proof { grammar: self, own, lexicon, peers, source, target };
        for rule in &self.rules {
            (proof.check_literals(rule).and_then(|()| proof.check_conditions(rule))).map_err(
                |fault| format!("the rule `{}` on line {} {fault}", rule.written, rule.line),
            )?;
        }
        proof.check_words()
    }

    fn uses_positions(&self) -> bool {
        let mut pieces = self.rules.iter().flat_map(Rule::templates).flatten();
        pieces.any(|piece| matches!(piece, Piece::Position { .. }))
    }
}

impl Proof<'_> {
    fn check_literals(&self, rule: &Rule) -> Proved {
        for element in &rule.pattern {
            if let Element::Token(token) = *element {
                self.source.check_fixed(self.grammar.listed.tokens.text(token))?;
            }
        }
        for (templates, joiner) in rule.parts.iter().zip(&self.grammar.joiners) {
            if templates.as_ref().is_some_and(|templates| templates.len() > 1) {
                self.target.check_fixed(joiner)?;
            }
        }
        for template in rule.templates() {
            if !holes_stand_apart(template, self.grammar.fields[1].1) {
                return Err("may join a hole and its neighbour into one token".to_owned());
            }
            for piece in template {
                match piece {
                    Piece::Text(text) => self.target.check_fixed(text)?,
                    Piece::Position { .. } => (0..MAX_TOKENS)
                        .try_for_each(|number| self.target.check_fixed(&number.to_string()))
                        .map_err(|fault| format!("writes a position, and so {fault}"))?,
                    Piece::Part { .. } | Piece::Solved { .. } => {}
                }
            }
        }
        Ok(())
    }

    fn check_conditions(&self, rule: &Rule) -> Proved {
        if rule.conditions.is_empty() {
            return Ok(());
        }
        let classes: Vec<usize> = rule.holes().collect();
        let solved = classes.len()..rule.variables;
        // A map is checked only on the row's symbols, so these must all reach the row.
        let is_outermost = rule.category == self.grammar.start
            && self.grammar.rules.iter().flat_map(Rule::holes).all(|hole| hole != rule.category);
        let is_written = |variable| {
            let mut pieces = rule.parts[TARGET_PART].iter().flatten().flatten();
            pieces.any(|piece| *piece == Piece::Solved { variable })
        };
        if !solved.clone().all(|variable| is_outermost && is_written(variable)) {
            return Err("has a condition on a word that need not be in the row".to_owned());
        }
        let mut counterparts = Counterparts::default();
        for condition in &rule.conditions {
            let relation = &self.own.structure().relations()[condition.relation as usize];
            let unmatched =
                || format!("depends on `{}`, which is no relation of the lexicon", relation.name);
            let is_constrained = |class: usize| {
                condition.variables.iter().any(|&variable| classes.get(variable) == Some(&class))
            };
            for entry in self.grammar.listed.entries.iter().filter(|it| is_constrained(it.class)) {
                let word = entry.symbol.filter(|&word| self.own.text(word) == entry.text);
                word.and_then(|word| counterparts.find(self, word)).ok_or_else(unmatched)?;
            }
            let mut members = Vec::new();
            for (&word, variable) in relation.members.iter().zip(condition.variables.iter().cycle())
            {
                let symbol = counterparts.find(self, word).ok_or_else(unmatched)?;
                let shows_as_itself = || {
                    meanings(self.own, word) == [word]
                        && self.target.read(self.own.text(word)) == Ok(Some(symbol))
                };
                if solved.contains(variable) && !shows_as_itself() {
                    return Err(format!("writes `{}` as another symbol", self.own.name(word)));
                }
                members.push(symbol);
            }
            let tuples: FxHashSet<&[Symbol]> = members.chunks_exact(relation.arity).collect();
            let is_matched = self.lexicon.structure().relations().iter().any(|other| {
                other.tuples().len() == tuples.len() && other.tuples().all(|it| tuples.contains(it))
            });
            if !is_matched {
                return Err(unmatched());
            }
        }
        if !solved.is_empty() {
            self.check_shapes(counterparts.words.keys().copied())?;
        }
        Ok(())
    }
}

/// The lexicon's symbols for the spec's words, one to one and spelled alike.
#[derive(Default)]
struct Counterparts {
    symbols: FxHashMap<Symbol, Symbol>,
    words: FxHashMap<Symbol, Symbol>,
}

impl Counterparts {
    fn find(&mut self, proof: &Proof<'_>, word: Symbol) -> Option<Symbol> {
        if let Some(&symbol) = self.symbols.get(&word) {
            return Some(symbol);
        }
        let text = proof.own.text(word);
        let symbol = proof.source.read(text).ok()??;
        self.symbols.insert(word, symbol);
        let is_new = self.words.insert(symbol, word).is_none();
        (is_new && proof.lexicon.text(symbol) == text).then_some(symbol)
    }
}

/// Whether every hole begins and ends at a token boundary, whatever fills it.
fn holes_stand_apart(template: &Template, split: Split) -> bool {
    let separates = |c: char| {
        c.is_whitespace()
            || split != Split::Spaces && c.is_ascii_punctuation() && !matches!(c, '.' | '_')
    };
    template.windows(2).all(|pair| match pair {
        [Piece::Text(before), _] => before.ends_with(separates),
        [_, Piece::Text(after)] => after.starts_with(separates),
        _ => false,
    })
}
