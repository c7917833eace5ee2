//! The step of the proof that concerns conditions: each must still hold of the images of its words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Proof, Proved};
use crate::lexicon::{MEANS, Relation, Symbol};
use crate::semantics::grammar::dictionary::meanings;
use crate::semantics::grammar::{Condition, Grammar, Piece, Rule, TARGET_PART};

impl Grammar {
    /// Whether the variable's word is in every row that uses the rule. The spec's reader has made
    /// sure that the target takes no part that a phrase may lack.
    fn is_in_row(&self, rule: &Rule, variable: usize) -> bool {
        let is_outermost = || {
            rule.category == self.start
                && self.rules.iter().flat_map(Rule::holes).all(|hole| hole != rule.category)
        };
        let mut pieces = rule.parts[TARGET_PART].iter().flatten().flatten();
        variable < rule.holes().count()
            || pieces.any(|piece| *piece == Piece::Solved { variable }) && is_outermost()
    }
}

impl<'a> Proof<'a> {
    pub(super) fn check_conditions(&self, rule: &Rule) -> Proved {
        let is_hidden =
            Vec::from_iter((0..rule.variables).map(|it| !self.grammar.is_in_row(rule, it)));
        let (mut counterparts, mut matched) = (Counterparts::default(), Vec::new());
        for condition in &rule.conditions {
            matched.push(self.counterpart(rule, condition, &is_hidden, &mut counterparts)?);
        }
        for variable in (0..rule.variables).filter(|&it| is_hidden[it]) {
            if rule.templates().flatten().any(|it| *it == Piece::Solved { variable }) {
                return Err("writes a word that need not be in the row".to_owned());
            }
            let all = rule.conditions.iter().zip(&matched);
            let own = Vec::from_iter(all.filter(|it| it.0.variables.contains(&variable)));
            // Every map moves the attributes of a row's words along.
            let is_attribute = own.iter().all(|(condition, relation)| {
                !is_hidden[condition.variables[0]] && self.gives_attributes(relation)
            });
            let is_carried = self.is_whole
                && own.iter().all(|(_, it)| it.name != MEANS && !self.lexicon.is_feature(it));
            if !is_attribute && !is_carried {
                return Err("has a condition on a word that need not be in the row".to_owned());
            }
        }
        if (rule.holes().count()..rule.variables).any(|it| !is_hidden[it]) {
            self.check_shapes(counterparts.words.keys().copied())?;
        }
        Ok(())
    }

    /// Whether each tuple is a word and attributes of that word. Only a binary fact gives it one.
    fn gives_attributes(&self, relation: &Relation) -> bool {
        let structure = self.lexicon.structure();
        let has = |word, value| {
            structure.facts_of(word).iter().any(|&fact| structure.tuple(fact) == [word, value])
        };
        self.lexicon.is_feature(relation)
            && relation.tuples().all(|tuple| tuple[1..].iter().all(|&value| has(tuple[0], value)))
    }

    /// The lexicon's relation that has the same tuples as the condition's.
    fn counterpart(
        &self,
        rule: &Rule,
        condition: &Condition,
        is_hidden: &[bool],
        counterparts: &mut Counterparts,
    ) -> Proved<&'a Relation> {
        let classes = Vec::from_iter(rule.holes());
        let relation = &self.own.structure().relations()[condition.relation as usize];
        let relations = self.lexicon.structure().relations();
        let unmatched = || match relations.iter().any(|it| it.name == relation.name) {
            true => format!("depends on `{}`, which has other facts in the lexicon", relation.name),
            false => format!("depends on `{}`, which is no relation of the lexicon", relation.name),
        };
        let depends = |fault| format!("depends on `{}` of {fault}", relation.name);
        let is_constrained = |class: usize| {
            condition.variables.iter().any(|&variable| classes.get(variable) == Some(&class))
        };
        for entry in self.grammar.listed.entries.iter().filter(|it| is_constrained(it.class)) {
            let word = entry.symbol.ok_or_else(unmatched)?;
            let symbol = counterparts.find(self, word).map_err(depends)?.ok_or_else(unmatched)?;
            if self.source.read(&entry.text).map_err(depends)? != Some(symbol) {
                return Err(depends(format!(
                    "`{}`, which the lexicon does not read as it",
                    entry.text
                )));
            }
        }
        let mut members = Vec::new();
        for (&word, &variable) in relation.members.iter().zip(condition.variables.iter().cycle()) {
            let symbol = match is_hidden[variable] {
                true => self.lexicon.symbol(self.own.name(word)),
                false => counterparts.find(self, word).map_err(depends)?,
            };
            let symbol = symbol.ok_or_else(unmatched)?;
            let shows_as_itself = || {
                meanings(self.own, word) == [word]
                    && self.target.read(self.own.text(word)) == Ok(Some(symbol))
            };
            if variable >= classes.len() && !is_hidden[variable] && !shows_as_itself() {
                return Err(format!("writes `{}` as another symbol", self.own.name(word)));
            }
            members.push(symbol);
        }
        let tuples: FxHashSet<&[Symbol]> = members.chunks_exact(relation.arity).collect();
        let is_same = |other: &&Relation| {
            other.tuples().len() == tuples.len() && other.tuples().all(|it| tuples.contains(it))
        };
        relations.iter().filter(is_same).min_by_key(|it| it.name == MEANS).ok_or_else(unmatched)
    }
}

/// The lexicon's symbols for the spec's words, one to one and spelled alike.
#[derive(Default)]
struct Counterparts {
    symbols: FxHashMap<Symbol, Symbol>,
    words: FxHashMap<Symbol, Symbol>,
}

impl Counterparts {
    fn find(&mut self, proof: &Proof<'_>, word: Symbol) -> Proved<Option<Symbol>> {
        if let Some(&symbol) = self.symbols.get(&word) {
            return Ok(Some(symbol));
        }
        let text = proof.own.text(word);
        let Some(symbol) = proof.source.read(text)? else { return Ok(None) };
        self.symbols.insert(word, symbol);
        let is_new = self.words.insert(symbol, word).is_none();
        Ok((is_new && proof.lexicon.text(symbol) == text).then_some(symbol))
    }
}
