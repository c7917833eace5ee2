//! Worked arithmetic is true: a calculator's `<<3*4=12>>`, a step in prose, or a sum with its answer.

use serde::{Deserialize, Serialize};

use super::calls::Conversation;
use super::expression::is_arithmetic;
use super::kind::{Basis, Breach, Invariant, Outcome, Test};
use super::steps::{Step, without_markup};
use super::table::{Evidence, Table, Unbound, display_name};
use crate::data::chat::{is_conversation, replies};
use crate::data::kinds::Anchor;
use crate::lexicon::MEANS;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Arithmetic {
    column: String,
}

fn check(at: Anchor, text: &str) -> Outcome {
    let plain = text.contains('=').then(|| without_markup(text))?;
    check_steps(at, [text, &plain], &mut Step::all(&plain))
}

fn check_steps(
    at: Anchor,
    [text, plain]: [&str; 2],
    steps: &mut dyn Iterator<Item = Step>,
) -> Outcome {
    let outcomes = steps.filter_map(|step| {
        let Some(value) = step.fault(plain)? else { return Some(Ok(())) };
        (!step.is_hedged(plain)).then_some(())?;
        let (value, written) = ((value * 1e6).round() / 1e6, &plain[step.result.clone()]);
        Some(Err(Box::new(Breach {
            at,
            text: text.to_owned(),
            bytes: step.result.end - written.trim_start().len()..step.result.end,
            detail: format!(
                "{} is {value}",
                Vec::from_iter(plain[step.sum].split_whitespace()).join(" ")
            ),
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
        format!("the arithmetic in {} is true", display_name(&self.column))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        // A lexicon's own relations may be those of another arithmetic, such as a clock's.
        let mut relations = table.lexicon.iter().flat_map(|it| it.structure().relations());
        if relations.any(|it| it.arity > 1 && it.name != MEANS) {
            return Err(Unbound::NotApplicable);
        }
        let at = table.anchor(&self.column)?;
        Ok(Box::new(move |row| {
            let text = at.cell(row)?.text;
            let sum = row.text(0).trim_end_matches(['=', '?', ' ']);
            if at == Anchor::Text(1)
                && sum.contains(['+', '*', '×', '÷'])
                // A telephone number.
                && !sum.starts_with('+')
                && sum.chars().chain(text.chars()).all(is_arithmetic)
            {
                let whole = format!("{sum} = {text}");
                let step =
                    Step { sum: 0..sum.len(), result: sum.len() + 2..whole.len(), is_exact: true };
                return check_steps(at, [&whole; 2], &mut [step].into_iter());
            }
            if !text.contains('=') || !text.starts_with('[') || !is_conversation(text) {
                return check(at, text);
            }
            first_fault(&mut replies(text).ok()?.iter().filter_map(|it| check(at, it)))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expected(text: &str) -> Option<String> {
        check(Anchor::Text(0), text)?.err()?.expected
    }

    #[test]
    fn a_false_step_is_found_in_a_note_or_in_prose() {
        for (text, value) in [
            ("She has 3 x 4 = <<3*4=13>>13 eggs.", "12"),
            ("She has 16 - 3 = $<<16-3=13>>14 left.", "13"),
            ("In all: 1,200 + 50 = 1,350. Done", "1250"),
            ("2 + 2 = 5", "4"),
            ("She has 3 x 4 = 13 eggs.", "12"),
            ("So: \\[ 3 \\times 4 = 13 \\]", "12"),
            ("\\(12 \\div 4 = 5\\)", "3"),
            ("- 3 + 4 = **8**", "7"),
            ("for a total of 3 + 4 = 8 eggs", "7"),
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
            "2 ** 3 = 8",
            "2 * 3 = 2 \\sqrt{9}",
            "- 3 + 4 = 1",
            "$1,200 - 20% = $960",
            "Step 1 - 5 * 4 = 20",
            "Price for ages 5-12 = $8",
            "2/3 * 90 = 0.67 * 90 = 60",
            "45 + 45 = 1 hour 30 minutes",
            "500 * 20 = 1 万元",
            "A common mistake is to write 2 + 3 * 4 = 20, but it is 14.",
            "In binary, 101 + 11 = 1000.",
            "In Python, 5 ^ 3 = 6.",
            "In a byte, 200 + 100 = 44.",
            "Die Hälfte von 4 + 6 = 5",
        ] {
            assert_eq!(expected(text), None, "{text}");
        }
    }
}
