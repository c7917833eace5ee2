//! The cells of a column that a question could name.
//!
//! Missing values, padded or long texts, markup and unbalanced brackets are left out. So is a cell
//! whose type or style of case is unlike the rest of its column.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::connection::Value;

/// A huge column gives a sample of so many. It would crowd out all others, and each costs queries.
const MOST_VALUES: usize = 2000;
/// A cell of more letters is a description, and no name.
const LONGEST: usize = 60;
/// A style that has less than this share of a column is taken for mistakes.
const USUAL: f64 = 0.2;
/// What people and programs write for a value that is missing.
const MISSING: [&str; 14] = [
    "null",
    "(null)",
    "none",
    "nil",
    "nan",
    "na",
    "n/a",
    "#n/a",
    "n.a.",
    "\\n",
    "unknown",
    "undefined",
    "missing",
    "tbd",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Style {
    Number,
    Lower,
    Upper,
    Mixed,
    /// A date, a code, or a script that has no capitals.
    Caseless,
}

/// The distinct cells with the smallest hashes, which is a fair sample whatever the table's order.
#[derive(Default)]
pub(super) struct Cells(BTreeMap<u64, String>);

impl Cells {
    pub(super) fn add(&mut self, cell: Value) {
        let text = match cell {
            Value::Null => return,
            Value::Integer(number) => number.to_string(),
            Value::Real(number) => number.to_string(),
            Value::Text(text) => text,
        };
        let hash = xxh3_64(text.as_bytes());
        let is_full = self.0.len() == MOST_VALUES;
        if is_full && self.0.last_key_value().is_some_and(|(&last, _)| last <= hash)
            || is_dirty(&text)
        {
            return;
        }
        if self.0.insert(hash, text).is_none() && is_full {
            self.0.pop_last();
        }
    }

    /// Those in the column's own type and style of case, sorted.
    pub(super) fn clean(self) -> Vec<String> {
        let mut counts = [0usize; 5];
        self.0.values().for_each(|text| counts[style(text) as usize] += 1);
        let are_numbers = 2 * counts[Style::Number as usize] > self.0.len();
        let cased = [Style::Lower, Style::Upper, Style::Mixed].map(|it| counts[it as usize]);
        let is_usual = |text: &String| match style(text) {
            Style::Number => are_numbers,
            _ if are_numbers => false,
            Style::Caseless => {
                counts[Style::Caseless as usize] as f64 >= USUAL * self.0.len() as f64
            }
            // `USA` may be right among `Chad` and `Peru`, but `chile` is not.
            style => {
                let count = counts[style as usize];
                count == cased.into_iter().max().unwrap_or(0)
                    || count > 1 && count as f64 > USUAL * cased.iter().sum::<usize>() as f64
            }
        };
        let mut texts = Vec::from_iter(self.0.values().filter(|it| is_usual(it)).cloned());
        texts.sort_unstable();
        texts
    }
}

fn style(text: &str) -> Style {
    match (text.contains(char::is_lowercase), text.contains(char::is_uppercase)) {
        (true, true) => Style::Mixed,
        (true, false) => Style::Lower,
        (false, true) => Style::Upper,
        (false, false) if text.parse::<f64>().is_ok() => Style::Number,
        (false, false) => Style::Caseless,
    }
}

fn is_dirty(text: &str) -> bool {
    let is_odd = |c: char| {
        c.is_control()
            || c.is_whitespace() && c != ' '
            || matches!(c, '\u{fffd}' | '\u{feff}' | '\u{200b}' | '<' | '>' | '\\' | '|')
    };
    let is_unbalanced =
        |[open, close]: [char; 2]| text.matches(open).count() != text.matches(close).count();
    !text.contains(char::is_alphanumeric)
        || text.chars().nth(LONGEST).is_some()
        || text.trim() != text
        || text.contains("  ")
        || text.contains(is_odd)
        || text.starts_with(['\'', '"', ',', ';'])
        || text.ends_with([',', ';'])
        || [['(', ')'], ['[', ']']].into_iter().any(is_unbalanced)
        || MISSING.iter().any(|it| it.eq_ignore_ascii_case(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(cells: impl IntoIterator<Item = Value>) -> Vec<String> {
        let mut all = Cells::default();
        cells.into_iter().for_each(|cell| all.add(cell));
        all.clean()
    }

    #[test]
    fn dirty_cells_are_left_out() {
        let long = "Long ".repeat(20) + "End";
        let texts = [
            "Graz",
            "St. Johann",
            "L'Aquila",
            "Linz",
            "Graz",
            "",
            " Wels",
            "Bad  Hall",
            "N/A",
            "NULL",
            "-",
            "Ty\trol",
            "wien",
            "STEYR",
            "4020",
            "<b>Enns</b>",
            "Hall (Tirol",
            &long,
        ];
        let cells = texts.map(|it| Value::Text(it.to_owned()));
        let cells = cells.into_iter().chain([Value::Null, Value::Integer(7)]);
        assert_eq!(clean(cells), ["Graz", "L'Aquila", "Linz", "St. Johann"]);
        let numbers = [Value::Integer(7), Value::Real(20.0), Value::Text("many".to_owned())];
        assert_eq!(clean(numbers), ["20", "7"]);
    }

    #[test]
    fn a_huge_column_gives_the_same_sample_in_any_order() {
        let sample = clean((0..10_000).map(Value::Integer));
        assert_eq!(sample.len(), MOST_VALUES);
        assert_eq!(sample, clean((0..10_000).rev().map(Value::Integer)));
    }
}
