//! The rules of an outline, in the notation of specs.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::super::pairs::Pairs;
use super::super::parts::Term;
use super::super::pattern::{Pattern, Token, number_of};
use super::super::ruleset::{Filler, START, Slot};
use super::{Member, Members, Writer, WrittenRule, fresh};
use crate::data::Piece;

impl Writer<'_> {
    pub(super) fn anchor_types(
        &mut self,
        taken: &mut FxHashSet<String>,
    ) -> Vec<(String, Vec<String>)> {
        let literals = self.parts.iter().flat_map(|(&rule, parts)| {
            let source = &self.model.rules.patterns[rule as usize].source;
            parts.anchors.iter().map(|&at| source[at]).filter(|&it| number_of(it).is_none())
        });
        let name = |word| (word, fresh(vec![self.name_after("just", &[word])], taken));
        self.anchors = BTreeSet::from_iter(literals).into_iter().map(name).collect();
        let words = |word| vec![self.pairs.text(word).to_owned()];
        self.anchors.iter().map(|(&word, name)| (name.clone(), words(word))).collect()
    }

    /// Where targets are lists, a new start puts the sections of a sentence together. It takes over
    /// the rows that have no variables.
    pub(super) fn start_of_lists(&mut self) -> Option<(String, Vec<WrittenRule>)> {
        let is_list = |member: &Member| match member {
            Member::Rule(rule) => {
                self.parts.get(rule).is_some_and(|it| it.sections.iter().any(|it| !it.is_empty()))
            }
            Member::Type(_) => false,
        };
        let (lists, plain): (Members, Members) =
            self.members[START].iter().partition(|it| is_list(it));
        lists.first()?;
        self.members[START] = lists;
        let parts = Vec::from_iter(self.gathered.iter().map(|it| format!("{{sentence.{}}}", it.0)));
        let whole = WrittenRule {
            source: "{sentence}".to_owned(),
            target: Some(parts.join(" ")),
            ..WrittenRule::default()
        };
        Some((
            "row".to_owned(),
            [whole].into_iter().chain(plain.into_iter().map(|it| self.rule(it))).collect(),
        ))
    }

    pub(super) fn rule(&self, member: Member) -> WrittenRule {
        let Member::Rule(rule) = member else {
            let hole = format!("{{{}}}", self.names[&Members::from([member])]);
            return WrittenRule {
                source: hole.clone(),
                target: Some(hole),
                ..WrittenRule::default()
            };
        };
        let slots: Vec<Slot> = self.model.rules.slots(rule).collect();
        let letter = |nth: usize| match u8::try_from(nth) {
            Ok(nth @ 0..26) => char::from(b'a' + nth).to_string(),
            _ => format!("x{nth}"),
        };
        let pattern = &self.model.rules.patterns[rule as usize];
        let decoded = self.parts.get(&rule);
        let name = |at: usize| letter(number_of(pattern.source[at]).unwrap_or(slots.len() + at));
        let hole = |text: String| Piece::Hole(text, [None; 2]);
        let piece = |side, token: Token| match (number_of(token), side) {
            (Some(nth), 0) => {
                let category = &self.names[&self.members[slots[nth]]];
                Piece::Hole(format!("{{{}:{category}}}", letter(nth)), self.edges(slots[nth], 0))
            }
            (Some(nth), _) => {
                Piece::Hole(format!("{{{}}}", letter(nth)), self.edges(slots[nth], 1))
            }
            (None, _) => {
                let text = self.pairs.text(token);
                Piece::Literal(text, text.replace('{', "{{").replace('}', "}}"))
            }
        };
        let source = pattern.source.iter().enumerate().map(|(at, &token)| {
            match self
                .anchors
                .get(&token)
                .filter(|_| decoded.is_some_and(|it| it.anchors.contains(&at)))
            {
                Some(category) => hole(format!("{{{}:{category}}}", name(at))),
                None => piece(0, token),
            }
        });
        let source = self.detokenisers[0].join(&Vec::from_iter(source));
        let template = |terms: &Vec<Term<'_>>| {
            let piece = |term: &Term<'_>| match *term {
                Term::Token(token) => piece(1, token),
                Term::Position(letters, at) => hole(format!("{letters}{{{}.position}}", name(at))),
                Term::Section(nth, part) => {
                    hole(format!("{{{}.{}}}", letter(nth), self.gathered[part].0))
                }
            };
            self.detokenisers[1].join(&Vec::from_iter(terms.iter().map(piece)))
        };
        let plain = pattern.target.iter().map(|&it| Term::Token(it)).collect();
        // A part that is not stated is gathered from the phrases in their order.
        let is_gathered = |items: &Vec<Vec<Term<'_>>>| {
            let slot = |item: &Vec<Term<'_>>| match item[..] {
                [Term::Section(nth, _)] => Some(nth),
                _ => None,
            };
            items.iter().all(|it| slot(it).is_some()) && items.is_sorted_by_key(slot)
        };
        let sections = decoded.iter().flat_map(|it| &it.sections).zip(&self.gathered);
        let parts = (sections.filter(|it| !is_gathered(it.0)))
            .map(|(items, part)| (part.0.clone(), items.iter().map(template).collect()));
        let example = self.examples.get(&rule).map(|Pattern { source, target }| {
            let sides = [source, target].into_iter().zip(&self.detokenisers);
            let literal =
                |&it: &Token| Piece::Literal(self.pairs.text(it), self.pairs.text(it).to_owned());
            let texts =
                sides.map(|(tokens, it)| it.join(&Vec::from_iter(tokens.iter().map(literal))));
            (
                texts.take(1 + usize::from(decoded.is_none())).collect(),
                self.counts[&Filler::Rule(rule)],
            )
        });
        let target = Some(template(decoded.map_or(&plain, |it| &it.target)));
        WrittenRule { source, target, parts: parts.collect(), example }
    }

    /// The literal that all of a slot's fillers start with on one side, and the one that they end with.
    fn edges(&self, slot: Slot, side: usize) -> [Option<&str>; 2] {
        [<[Token]>::first, <[Token]>::last].map(|edge| {
            let mut edges = self.members[slot].iter().map(|member| {
                let Member::Rule(rule) = *member else { return None };
                let Pattern { source, target } = &self.model.rules.patterns[rule as usize];
                let is_recoded = side == 1 && self.parts.contains_key(&rule);
                edge([source, target][side])
                    .copied()
                    .filter(|&it| number_of(it).is_none() && !is_recoded)
            });
            let token = edges.next()??;
            edges.all(|other| other == Some(token)).then(|| self.pairs.text(token))
        })
    }
}

/// A part for each section of the lists. Only the last needs a joiner: other conjuncts end with theirs.
pub(super) fn gathered(pairs: &Pairs) -> Vec<(String, String)> {
    let Some(variables) = &pairs.variables else { return Vec::new() };
    let part = |(nth, joiner): (usize, &Vec<Token>)| match nth + 1 == variables.joiners.len() {
        true if variables.is_terminated => ("facts".to_owned(), String::new()),
        true => ("facts".to_owned(), joiner.iter().map(|&it| pairs.text(it)).collect()),
        false => (["first", "second"][nth.min(1)].to_owned(), String::new()),
    };
    variables.joiners.iter().enumerate().map(part).collect()
}
