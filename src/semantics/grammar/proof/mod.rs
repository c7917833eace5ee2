//! Whether a lexicon's maps keep a grammar's rows derivable. The lexicon need not be the spec's own.
//!
//! Take a derivation of a valid row, and an injective map that preserves the lexicon's relations
//! among the row's symbols. The same rules derive the row's image if:
//!
//! 1. the lexicon reads each literal, word and meaning by itself, whatever is beside it (`overlay`);
//! 2. no literal can move (here);
//! 3. each image of a word with its meaning is again a word of the class, with that meaning (`words`);
//! 4. each relation in a condition is one of the lexicon's, and the map keeps it (`conditions`).
//!
//! Whatever is in doubt counts against the proof.

mod conditions;
mod overlay;
#[cfg(test)]
mod tests;
mod words;

use super::limits::MAX_TOKENS;
use super::{Element, Grammar, Piece, Rule, Template};
use crate::data::Split;
use crate::lexicon::Lexicon;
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
    /// Whether the maps keep the lexicon's relations as a whole, and not only within a row.
    is_whole: bool,
}

impl Grammar {
    pub(in crate::semantics) fn respects(
        &self,
        own: &Lexicon,
        lexicon: &Lexicon,
        is_whole: bool,
    ) -> Proved {
        if self.needs_examples() {
            return Err("the grammar's open classes have no words yet".to_owned());
        }
        let declared = lexicon.settings().fields.iter().map(|(name, _)| name.as_str());
        let spelled = lexicon.symbols().filter(|&symbol| !lexicon.is_attribute(symbol));
        let tied = spelled.filter_map(|symbol| lexicon.sign(symbol).field.as_deref());
        let is_foreign = |field: &&str| self.fields.iter().all(|(name, _)| name != field);
        if let Some(field) = declared.chain(tied).find(is_foreign) {
            return Err(format!("the lexicon has a field `{field}`, which the grammar lacks"));
        }
        let peers = &Peers::of(lexicon);
        let overlay =
            |at: usize| Overlay::new(lexicon, peers, &self.fields[at].0, self.fields[at].1);
        let (source, target) = (overlay(0)?, overlay(1)?);
        let proof = Proof { grammar: self, own, lexicon, peers, source, target, is_whole };
        for rule in &self.rules {
            (proof.check_literals(rule).and_then(|()| proof.check_conditions(rule))).map_err(
                |fault| format!("the rule `{}` on line {} {fault}", rule.written, rule.line),
            )?;
        }
        proof.check_words()
    }

    /// Whether some condition is on a symbol that need not be in the row.
    pub(crate) fn looks_beyond_rows(&self) -> bool {
        self.rules.iter().any(|rule| (0..rule.variables).any(|it| !self.is_in_row(rule, it)))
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
