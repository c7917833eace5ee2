//! Whether a lexicon's maps keep a grammar's rows derivable. The lexicon need not be the spec's own.
//!
//! This is the condition of `image_derivable`, a theorem about rows of symbols. Its parts have these
//! names in `proofs/Lexsym/Spec/Soundness.lean`:
//!
//! 1. no literal can move: `LiteralsStay` (here);
//! 2. each image of a word with its meaning is again a word of the class, with that meaning:
//!    `HasImages` and `HasMeanings` (`words`);
//! 3. each relation in a condition is one of the lexicon's, and the map keeps it: `RelationsMatch`,
//!    `SolvedShow` and `HiddenMove` (`conditions`).
//!
//! The theorem knows no text. All other checks are there so that a row is read as the same symbols
//! that derive it, whatever is beside each (`reader`). Whatever is in doubt counts against the proof.
//!
//! Positions count as the literal numbers 0 to 499. A member of a condition that is no hole may be
//! written only if the outermost rule's target has it, and it has no meaning but itself. A word's
//! images must start with a capital if it does, and have as many tokens where a rule takes
//! positions.

mod conditions;
mod reader;
#[cfg(test)]
mod tests;
mod words;

use super::limits::MAX_TOKENS;
use super::{Element, Grammar, Piece, Rule, Template};
use crate::data::Split;
use crate::lexicon::Lexicon;
use reader::{FieldReader, Peers};

/// Fails with what stands in the way of the proof.
type Proved<T = ()> = Result<T, String>;

struct Proof<'a> {
    grammar: &'a Grammar,
    /// The spec's lexicon, which the conditions speak of.
    own: &'a Lexicon,
    /// The lexicon whose maps are in question.
    lexicon: &'a Lexicon,
    peers: &'a Peers,
    source: FieldReader<'a>,
    target: FieldReader<'a>,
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
        let reader =
            |at: usize| FieldReader::new(lexicon, peers, &self.fields[at].0, self.fields[at].1);
        let (source, target) = (reader(0)?, reader(1)?);
        let proof = Proof { grammar: self, own, lexicon, peers, source, target, is_whole };
        for rule in &self.rules {
            (proof.check_literals(rule).and_then(|()| proof.check_conditions(rule))).map_err(
                |fault| format!("the rule `{}` on line {} {fault}", rule.written, rule.line),
            )?;
        }
        proof.check_words()?;
        proof.check_respellings()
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

    /// A target may name a word by another of its spellings, which must then move with it.
    fn check_respellings(&self) -> Proved {
        for word in self.own.symbols() {
            let (sign, text) = (self.own.sign(word), self.own.text(word));
            let is_here = sign.field.as_deref().is_none_or(|it| it == self.grammar.fields[1].0);
            for spelling in sign.spellings.iter().filter(|_| is_here) {
                let has = |fault| format!("a target may have `{spelling}` for {fault}");
                let read = |text| self.target.read_movable(text).map_err(has);
                if read(spelling)? != read(text)? {
                    return Err(has(format!(
                        "`{text}`, and the lexicon moves one without the other"
                    )));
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
