//! The steps of worked arithmetic in a text, and whether each may be right.

use std::ops::Range;

use super::expression::{Sum, evaluate, is_arithmetic};

/// The bytes on each side of `=` that a step may have.
const REACH: usize = 200;
const DASHES: [char; 3] = ['-', '−', '–'];

/// The text with plain signs for those of LaTeX and Markdown, and each byte in its place.
pub(super) fn without_markup(text: &str) -> String {
    const SIGNS: [(&str, &str); 9] = [
        ("\\times", "*     "),
        ("\\cdot ", "*     "),
        ("\\div", "÷  "),
        ("\\$", " $"),
        ("\\%", "% "),
        ("\\(", "  "),
        ("\\)", "  "),
        ("\\[", "  "),
        ("\\]", "  "),
    ];
    let mut plain = text.to_owned();
    for (sign, new) in SIGNS.into_iter().filter(|it| text.contains(it.0)) {
        plain = plain.replace(sign, new);
    }
    let is_operand = |c: char| c.is_ascii_digit() || "()$".contains(c);
    for (at, sign) in text.match_indices(" x ").chain(text.match_indices("**")) {
        let (before, after) = (&text[..at], &text[at + sign.len()..]);
        let is_between = before.trim_end_matches(' ').ends_with(is_operand)
            && after.trim_start_matches(' ').starts_with(is_operand);
        let new = match (sign, is_between) {
            (" x ", true) => " * ",
            ("**", false) => "  ",
            _ => continue,
        };
        plain.replace_range(at..at + sign.len(), new);
    }
    plain
}

/// A claim that a sum has a result.
pub(super) struct Step {
    pub(super) sum: Range<usize>,
    pub(super) result: Range<usize>,
    /// Whether it is a calculator's, which changes no units and rounds only its last digit.
    pub(super) is_exact: bool,
}

impl Step {
    /// The calculator's steps, and those in prose that nothing around them bears on.
    pub(super) fn all(text: &str) -> impl Iterator<Item = Self> {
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
        let (next, written) = (after.split_whitespace().next(), text[sum.clone()].trim_start());
        let is_bullet = written.starts_with("- ") && (before.is_empty() || before.ends_with('\n'));
        let is_alone = clause.len() < REACH
            && clause.chars().all(|c| c.is_alphabetic() || " '’".contains(c))
            && (!is_operator(clause.split_whitespace().next_back())
                || clause.trim_end().ends_with("total of"))
            && (text[sum.clone()].starts_with(' ')
                || !before.ends_with(|c: char| c.is_alphanumeric() || ":.,".contains(c)))
            && (!written.starts_with('+') && !written.starts_with(DASHES) || is_bullet)
            // `$50 - 20%` is $40.
            && !(written.contains('%') && (written.contains('+') || written.contains(DASHES)))
            && is_apart(after)
            && !next.is_some_and(|it| it.starts_with('\\') && !it.starts_with("\\text"))
            && !next.is_some_and(|it| ["x", "of", "times", "mod", "(mod", "and"].contains(&it));
        is_alone.then_some(Self { sum, result, is_exact: false })
    }

    /// Whether its sentence speaks of a mistake, of another base than ten, or of bits.
    pub(super) fn is_hedged(&self, text: &str) -> bool {
        const WORDS: &str = "mistake mistakenly wrong wrongly incorrect incorrectly false error \
            binary base octal hexadecimal modulo xor bitwise byte overflow overflows";
        let before = text[..self.sum.start].rsplit(['\n', '.']).next().unwrap_or_default();
        let after = text[self.result.end..].split(['\n', '.']).next().unwrap_or_default();
        let mut words = [before, after].into_iter().flat_map(|it| it.split([' ', ',', ':']));
        !self.is_exact && words.any(|word| WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
    }

    /// The value of the sum if the result is not that, in any reading. `None` if none can be made.
    pub(super) fn fault(&self, text: &str) -> Option<Option<f64>> {
        let (whole, result) = (text[self.sum.clone()].trim_start(), &text[self.result.clone()]);
        // In programs, `^` is the exclusive or.
        let number = |text: &str| text.trim().parse::<u64>().ok();
        let xor = whole.split('^').try_fold(0, |all, part| Some(all ^ number(part)?));
        if whole.contains('^') && xor.is_some() && xor == number(result) {
            return None;
        }
        let has_words = text[..self.sum.start].trim_end_matches(' ').ends_with(char::is_alphabetic);
        // A dash may follow a label as in `Step 1 - 5 * 4`, or stand in a range as in `ages 5-12`.
        let label = whole.split_once(DASHES).filter(|(label, _)| {
            !self.is_exact && (label.is_empty() || has_words && label.trim().parse::<u32>().is_ok())
        });
        if let Some((Ok(from), Ok(to))) = label.map(|it| (it.0.parse::<u32>(), it.1.trim().parse()))
            && from < to
        {
            return None;
        }
        let mut sums = Vec::from_iter([whole].into_iter().chain(label.map(|it| it.1)));
        sums.rotate_left(usize::from(label.is_some_and(|it| it.0.is_empty())));
        // Per cent, cents, thousands, and larger units.
        let mut scales = vec![1e2, 1e3, 1e4, 1e6, 1e8, 1e9];
        // The words may say `half of` in any language.
        scales.extend([2.0, 3.0, 4.0].into_iter().filter(|_| has_words));
        let has_unit =
            text[self.result.end..].trim_start_matches(' ').starts_with(char::is_alphabetic);
        // `2 + 3 = 5 * 2 = 10` is loose, but its steps are right.
        let first =
            result.trim_start().split(|c: char| !c.is_ascii_digit() && !".,$€£".contains(c)).next();
        let read = |(sum, point)| {
            let sum = evaluate(sum, point).filter(|it| it.has_operator || self.is_exact)?;
            let results =
                [Some(evaluate(result, point)?), first.and_then(|it| evaluate(it, point))];
            let allows = |result: &Sum| {
                is_rounded(sum.value, *result)
                    || !self.is_exact && is_converted(sum, *result, &scales, has_unit)
            };
            Some((sum.value, results.iter().flatten().any(allows)))
        };
        let readings = sums.into_iter().flat_map(|sum| [(sum, '.'), (sum, ',')]);
        let readings = Vec::from_iter(readings.filter_map(read));
        Some(Some(readings.first()?.0).filter(|_| readings.iter().all(|it| !it.1)))
    }
}

/// Rounded up or down, a result is less than its last digit away.
fn is_rounded(value: f64, result: Sum) -> bool {
    let digit = if result.has_operator { 0.01 } else { 10f64.powi(-result.decimals) };
    (value - result.value).abs() < digit * (1.0 - 1e-6) + 1e-12 * value.abs()
}

/// Whether the result may be the sum in another unit, or be worked out from a rounded operand.
fn is_converted(sum: Sum, result: Sum, scales: &[f64], has_unit: bool) -> bool {
    let is_scaled =
        |scale: f64| result.value != 0.0 && (sum.value * scale / result.value - 1.0).abs() < 0.01;
    let is_time = |unit: &f64| sum.value >= *unit && is_rounded(sum.value / unit, result);
    scales.iter().any(|it| is_scaled(*it) || is_scaled(1.0 / it))
        || has_unit && [7.0, 12.0, 24.0, 60.0].iter().any(is_time)
        || result.has_operator && sum.decimals.max(result.decimals) > 0 && is_scaled(1.0)
}
