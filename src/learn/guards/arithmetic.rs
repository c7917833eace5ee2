//! A number that a result was worked out from stays, since the result would not follow.

use super::Guard;
use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, Examples, Split, TARGET, tokens};
use crate::lexicon::{Lexicon, MEANS};

/// The numbers of a row that are tried with each other.
const MOST_NUMBERS: usize = 64;

#[derive(Debug)]
struct Arithmetic {
    target: Option<usize>,
    /// Whether a type of numbers was learned from their use alone, so that it may mix counts and measures.
    keeps_whole_numbers: bool,
}

/// Not with a lexicon that has relations of its own, which may be those of arithmetic.
pub(super) fn learn(examples: &Examples, lexicon: &Lexicon) -> Option<Box<dyn Guard>> {
    let is_plain =
        lexicon.structure().relations().iter().all(|it| it.arity == 1 || it.name == MEANS);
    let names_places = lexicon.syntax_of(TARGET).is_some_and(|it| it.names_places());
    let keeps_whole_numbers = lexicon.settings().paired && !names_places;
    is_plain.then(|| {
        Box::new(Arithmetic { target: examples.position_of(TARGET), keeps_whole_numbers }) as _
    })
}

fn number(text: &str) -> Option<f64> {
    text.starts_with(|c: char| c.is_ascii_digit()).then(|| text.replace(',', "").parse().ok())?
}

fn numbers(text: &str) -> impl Iterator<Item = f64> {
    tokens(text, Split::Words).filter_map(|token| number(token.text)).take(MOST_NUMBERS)
}

/// Whether an operator joins the number at these bytes to another.
fn is_operand(text: &str, edit: &Edit<'_>) -> bool {
    fn joins(outside: impl Iterator<Item = char>) -> bool {
        let mut outside = outside.take(20).filter(|c| !matches!(c, ' ' | '$' | '(' | ')' | '%'));
        outside.next().is_some_and(|c| "+-−*×x/÷^=".contains(c))
            && outside.next().is_some_and(char::is_numeric)
    }
    joins(text[..edit.bytes.start].chars().rev()) || joins(text[edit.bytes.end..].chars())
}

impl Guard for Arithmetic {
    fn check(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        new: Example<'_>,
    ) -> Result<(), Refusal> {
        let moved = edits.iter().filter_map(|edit| Some((edit, numbers(edit.word?.old).next()?)));
        let mut moved = moved.take(MOST_NUMBERS).peekable();
        if moved.peek().is_none() {
            return Ok(());
        }
        let is_source = |&at: &usize| Some(at) != self.target;
        let sources = (0..parent.texts().len()).filter(is_source);
        let given = Vec::from_iter(sources.flat_map(|at| numbers(parent.text(at))));
        let stated = self.target.into_iter().flat_map(|at| numbers(parent.text(at)));
        let stated = Vec::from_iter(stated.filter(|it| !given.contains(it)));
        // A cell that is a number and is lost may be the result.
        let has_result = parent.cells().any(|(column, cell)| {
            number(cell.text.trim_start_matches('-')).is_some()
                && new.cell(column).is_some_and(|it| it.is_blank())
        });
        for (edit, old) in moved {
            let text = parent.text(edit.text);
            let gives = |other: f64| {
                [old + other, (old - other).abs(), old * other, old / other, other / old]
            };
            let others = given.iter().filter(|&&it| it != old && it != 0.0 && it != 1.0);
            let is_worked_out = is_operand(text, edit)
                && (has_result
                    || text.contains('=')
                    || !stated.is_empty() && is_source(&edit.text))
                || others.flat_map(|&other| gives(other)).any(|it| stated.contains(&it));
            // A result may pass for the meaning of a word that is seen once.
            let is_result = !is_source(&edit.text)
                && !given.contains(&old)
                && given.iter().any(|&a| {
                    given.iter().any(|&b| {
                        a != b
                            && b != 0.0
                            && b != 1.0
                            && [a + b, a - b, a * b, a / b].contains(&old)
                    })
                });
            if is_worked_out || is_result {
                return Err("a number that a result was worked out from");
            }
            if self.keeps_whole_numbers
                && old.fract() == 0.0
                && number(&edit.new).is_some_and(|it| it.fract() != 0.0)
            {
                return Err("a fraction in the place of a whole number");
            }
        }
        Ok(())
    }
}
