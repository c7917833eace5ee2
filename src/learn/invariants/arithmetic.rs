//! Worked arithmetic is true: a calculator's `<<3*4=12>>`, a step in prose, or a sum with its answer.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::calls::Conversation;
use super::expression::{Sum, evaluate, is_arithmetic};
use super::kind::{Basis, Breach, Invariant, Outcome, Test};
use super::table::{Evidence, Table, Unbound, called};
use crate::data::chat::{is_conversation, replies};
use crate::data::kinds::Anchor;
use crate::lexicon::MEANS;

/// The bytes on each side of `=` that a step may have.
const REACH: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Arithmetic {
    column: String,
}

/// A claim that a sum has a result. Each reading of its points and commas gives one pair.
struct Step {
    sum: Range<usize>,
    result: Range<usize>,
    /// Whether it is a calculator's, which changes no units and rounds only its last digit.
    is_exact: bool,
}

impl Step {
    /// The calculator's steps, and those in prose that nothing around them bears on.
    fn all(text: &str) -> impl Iterator<Item = Self> {
        memchr::memchr_iter(b'=', text.as_bytes()).filter_map(|at| {
            let is_near = |(nth, letter): &(usize, char)| *nth < REACH && is_arithmetic(*letter);
            let length = |letters: &mut dyn Iterator<Item = char>| {
                letters.enumerate().take_while(is_near).map(|it| it.1.len_utf8()).sum::<usize>()
            };
            let sum = at - length(&mut text[..at].chars().rev())..at;
            let mut result = at + 1..at + 1 + length(&mut text[at + 1..].chars());
            if text[..sum.start].ends_with("<<") {
                return text[result.end..].starts_with(">>").then_some(Self {
                    sum,
                    result,
                    is_exact: true,
                });
            }
            if let Some(note) = text[result.end..]
                .strip_prefix("<<")
                .filter(|_| !text[result.clone()].contains(char::is_numeric))
            {
                let start = text.len() - note.len()
                    + note.bytes().take(REACH).position(|it| it == b'>')?
                    + 2;
                result = start..start + length(&mut text.get(start..)?.chars());
            }
            Self::in_prose(text, sum, result)
        })
    }

    fn in_prose(text: &str, mut sum: Range<usize>, mut result: Range<usize>) -> Option<Self> {
        const OPERATORS: &str = "x of times plus minus than by over twice half double mod modulo \
            root log sin cos tan from to and or per not";
        sum.start += [". ", ", "]
            .iter()
            .filter_map(|it| text[sum.clone()].rfind(it))
            .max()
            .map_or(0, |at| at + 2);
        let length = [". ", ", ", " ("]
            .iter()
            .filter_map(|it| text[result.clone()].find(it))
            .min()
            .unwrap_or(result.len());
        result.end =
            result.start + text[result.start..][..length].trim_end_matches([' ', '.', ',']).len();
        let (before, after) = (&text[..sum.start], &text[result.end..]);
        let clause = before.char_indices().rev().take(REACH).find(|it| "\n:;=.,".contains(it.1));
        let clause = &before[clause.map_or(0, |it| it.0 + 1)..];
        let is_operator = |word: Option<&str>| {
            word.is_some_and(|word| OPERATORS.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
        };
        let is_apart = |outside: &str| {
            !outside.starts_with(|c: char| c.is_alphanumeric() || "=!<>\\{}_^|:".contains(c))
        };
        let next = after.split_whitespace().next();
        let is_alone = clause.len() < REACH
            && clause.chars().all(|c| c.is_alphabetic() || " '’".contains(c))
            && !is_operator(clause.split_whitespace().next_back())
            && (text[sum.clone()].starts_with(' ')
                || !before.ends_with(|c: char| c.is_alphanumeric() || ":.,".contains(c)))
            && !text[sum.clone()].trim_start().starts_with(['+', '-', '−', '–'])
            && is_apart(after)
            && !next.is_some_and(|it| ["x", "of", "times", "mod", "(mod", "and"].contains(&it));
        is_alone.then_some(Self { sum, result, is_exact: false })
    }

    /// The value of the sum if the result is not that, in any reading. `None` if none can be made.
    fn fault(&self, text: &str) -> Option<Option<f64>> {
        let read = |point| {
            let sum = evaluate(&text[self.sum.clone()], point)
                .filter(|it| it.has_operator || self.is_exact)?;
            let result = &text[self.result.clone()];
            // `2 + 3 = 5 * 2 = 10` is loose, but its steps are right.
            let first = result
                .trim_start()
                .split(|c: char| !c.is_ascii_digit() && !".,$€£".contains(c))
                .next();
            let results =
                [Some(evaluate(result, point)?), first.and_then(|it| evaluate(it, point))];
            Some((sum.value, results.iter().flatten().any(|it| self.allows(sum, *it))))
        };
        let readings = Vec::from_iter(['.', ','].into_iter().filter_map(read));
        Some(Some(readings.first()?.0).filter(|_| readings.iter().all(|it| !it.1)))
    }

    fn allows(&self, sum: Sum, result: Sum) -> bool {
        let is_near = |value: f64| {
            // Rounded up or down, a result is less than its last digit away.
            let digit = if result.has_operator { 0.01 } else { 10f64.powi(-result.decimals) };
            (value - result.value).abs() < digit * (1.0 - 1e-6) + 1e-12 * value.abs()
        };
        // Per cent, cents, thousands and millions.
        let scales = [1e2, 1e3, 1e6, 1e9].into_iter().flat_map(|it| [it, 1.0 / it]);
        let is_scaled = |scale: f64| {
            result.value != 0.0 && (sum.value * scale / result.value - 1.0).abs() < 0.01
        };
        is_near(sum.value) || !self.is_exact && { scales }.any(is_scaled)
    }
}

fn check(at: Anchor, text: &str, steps: &mut dyn Iterator<Item = Step>) -> Outcome {
    let outcomes = steps.filter_map(|step| {
        let Some(value) = step.fault(text)? else { return Some(Ok(())) };
        let (value, written) = ((value * 1e6).round() / 1e6, &text[step.result.clone()]);
        Some(Err(Box::new(Breach {
            at,
            text: text.to_owned(),
            bytes: step.result.end - written.trim_start().len()..step.result.end,
            detail: format!("{} is {value}", text[step.sum].trim()),
            expected: Some(value.to_string()),
            is_certain: true,
        })))
    });
    first_fault(&mut { outcomes })
}

fn first_fault(outcomes: &mut dyn Iterator<Item = Result<(), Box<Breach>>>) -> Outcome {
    let first = outcomes.next()?;
    Some(first.and_then(|()| outcomes.collect()))
}

impl Invariant for Arithmetic {
    const NAME: &str = "arithmetic";
    const FAULT: &str = "a false step of arithmetic";
    const BASIS: Basis = Basis::None;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        // Each is read in many rows.
        const SEARCHED: usize = 50;
        let answers = Conversation::column(evidence)
            .or(Some(Anchor::Text(evidence.examples.fields().len().saturating_sub(1))));
        // A question may ask whether a false sum is true, and a column may hold wrong answers on purpose.
        let is_worked = |at: &Anchor| {
            Some(*at) == answers
                || matches!(at, Anchor::Cell(_))
                    && evidence.is_trusted
                    && evidence.some_rows().any(|row| Step::all(at.text(row)).next().is_some())
        };
        evidence
            .anchors()
            .take(SEARCHED)
            .filter(is_worked)
            .map(|at| Self { column: evidence.name(at) })
            .collect()
    }

    fn statement(&self) -> String {
        format!("the arithmetic in {} is true", called(&self.column))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        // A lexicon's own relations may be those of another arithmetic, such as a clock's.
        let mut relations = table.lexicon.iter().flat_map(|it| it.structure().relations());
        if relations.any(|it| it.arity > 1 && it.name != MEANS) {
            return Err(Unbound::Idle);
        }
        let at = table.anchor(&self.column)?;
        Ok(Box::new(move |row| {
            let text = at.cell(row)?.text;
            let sum = row.text(0).trim_end_matches(['=', '?', ' ']);
            if at == Anchor::Text(1)
                && sum.contains(['+', '*', '×', '÷'])
                && sum.chars().chain(text.chars()).all(is_arithmetic)
            {
                let whole = format!("{sum} = {text}");
                let step =
                    Step { sum: 0..sum.len(), result: sum.len() + 2..whole.len(), is_exact: true };
                return check(at, &whole, &mut [step].into_iter());
            }
            if !text.contains('=') || !text.starts_with('[') || !is_conversation(text) {
                return check(at, text, &mut Step::all(text));
            }
            first_fault(
                &mut replies(text).ok()?.iter().filter_map(|it| check(at, it, &mut Step::all(it))),
            )
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expected(text: &str) -> Option<String> {
        check(Anchor::Text(0), text, &mut Step::all(text))?.err()?.expected
    }

    #[test]
    fn a_false_step_is_found_in_a_note_or_in_prose() {
        for (text, value) in [
            ("She has 3 x 4 = <<3*4=13>>13 eggs.", "12"),
            ("She has 16 - 3 = $<<16-3=13>>14 left.", "13"),
            ("In all: 1,200 + 50 = 1,350. Done", "1250"),
            ("2 + 2 = 5", "4"),
            ("一共 7 × 8 = 54 个", "56"),
        ] {
            assert_eq!(expected(text).as_deref(), Some(value), "{text}");
        }
    }

    #[test]
    fn what_may_be_right_is_not_called_false() {
        for text in [
            "x + 2 + 3 = 9",
            "2x + 3 - 1 = 9",
            "half of 4 + 2 = 3",
            "3 cups + 2 * 4 = 11",
            "3 1/2 * 2 = 7",
            "10 / 3 = 4 buses, or 10 / 3 = 3.33",
            "3 / 4 = 75%, and 3 / 4 = 75 percent",
            "2 + 3 = 5 * 2 = 10",
            "1,5 + 1.000 = 1.001,5",
            "7 + 8 = 3 (mod 12)",
            "10:30 + 2 = 12:30",
            "1 + 1 == 3 is false, and 1 + 1 != 3",
            "6 * 2 = 3x",
        ] {
            assert_eq!(expected(text), None, "{text}");
        }
    }
}
