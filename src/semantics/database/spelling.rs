//! How a column writes the results of its rows' queries.
//!
//! A column holds results if it agrees with the database in nine rows of ten. It may spell them as
//! `4`, `a, b`, a JSON list or Python's `[('a',), ('b',)]`. A result of several values is emptied
//! where the column only ever shows one.

use std::cmp::Ordering;

use super::connection::{Answer, Value};
use crate::data::Cell;

/// A column of results agrees with the database in this share of its rows. Public data has wrong ones.
const NEARLY_ALL: f64 = 0.9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// `4`, with no way to write several values.
    Single,
    /// `["a", "b"]`
    Flat,
    /// `[["a", 1], ["b", 2]]`
    Rows,
    /// `[('a',), ('b',)]`
    Tuples,
    /// `[{"name": "a"}]`
    Objects,
    /// A list only if there are several values.
    SingleOrFlat,
    /// `a, b`
    Joined(&'static str),
}

/// Where the rows cannot tell two apart, the earlier is taken.
const SHAPES: [Shape; 14] = [
    Shape::Single,
    Shape::Flat,
    Shape::Rows,
    Shape::Tuples,
    Shape::Objects,
    Shape::SingleOrFlat,
    Shape::Joined(", "),
    Shape::Joined(","),
    Shape::Joined("; "),
    Shape::Joined(";"),
    Shape::Joined(" | "),
    Shape::Joined("|"),
    Shape::Joined("\n"),
    Shape::Joined(" "),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Quotes {
    Json,
    /// With `\u00e9` for `é`.
    AsciiJson,
    Python,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Spelling {
    shape: Shape,
    quotes: Quotes,
    /// Whether no space follows a comma.
    is_tight: bool,
    is_sorted: bool,
    is_distinct: bool,
    /// Whether `20.0` is `20`.
    drops_point: bool,
    quotes_numbers: bool,
    /// Whether a list or a number is a value of the file's JSON, and not the content of a string.
    is_json: bool,
}

impl Spelling {
    /// The spelling in which these cells are the results beside them, if there is one.
    pub(crate) fn find<'a>(pairs: impl Iterator<Item = (Cell<'a>, &'a Answer)>) -> Option<Self> {
        // An empty result is like too many other things.
        let pairs =
            pairs.filter(|(cell, it)| !cell.is_blank() && !it.is_empty && it.rows.is_some());
        let pairs =
            Vec::from_iter(pairs.map(|(cell, answer)| (cell, unordered_hash(cell.text), answer)));
        let plain = Self {
            shape: Shape::Single,
            quotes: Quotes::Json,
            is_tight: false,
            is_sorted: false,
            is_distinct: false,
            drops_point: false,
            quotes_numbers: false,
            is_json: pairs.iter().any(|it| it.0.is_json),
        };
        let allowed = (pairs.len() as f64 * (1.0 - NEARLY_ALL) + 1e-9) as usize;
        // The rows that agree but for order and spacing, and those that agree exactly.
        let score = |spelling: &Self| {
            let (mut missed, mut exact) = (0, 0);
            for (cell, own, answer) in &pairs {
                let text = spelling.write(answer).unwrap_or_default().0;
                exact += usize::from(text == cell.text);
                missed += usize::from(unordered_hash(&text) != *own);
                (missed <= allowed).then_some(())?;
            }
            Some((pairs.len() - missed, exact)).filter(|it| it.0 > 0)
        };
        let mut all = Vec::new();
        for bits in 0..8 {
            let [is_distinct, drops_point, quotes_numbers] = [1, 2, 4].map(|bit| bits & bit != 0);
            for quotes in [Quotes::Json, Quotes::AsciiJson, Quotes::Python] {
                let spelling = Self { quotes, is_distinct, drops_point, quotes_numbers, ..plain };
                all.extend(SHAPES.map(|shape| Self { shape, ..spelling }));
            }
        }
        let best = |all: Vec<Self>| {
            let scored = all.into_iter().filter_map(|it| Some((score(&it)?, it)));
            scored.rev().max_by_key(|it| it.0).map(|it| it.1)
        };
        let found = best(all)?;
        let variants = [(false, false), (true, false), (false, true), (true, true)];
        best(variants.map(|(is_tight, is_sorted)| Self { is_tight, is_sorted, ..found }).to_vec())
    }

    pub(crate) fn breaks_lines(&self) -> bool {
        self.shape == Shape::Joined("\n")
    }

    /// The text of the cell and whether it is JSON, unless the column shows no way to write the result.
    pub(crate) fn write(&self, answer: &Answer) -> Option<(String, bool)> {
        let mut rows = Vec::from_iter(answer.rows.as_ref()?);
        if self.is_sorted {
            rows.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        }
        if self.is_distinct {
            let mut seen = rustc_hash::FxHashSet::default();
            rows.retain(|row| seen.insert(format!("{row:?}")));
        }
        let values = Vec::from_iter(rows.iter().copied().flatten());
        let (comma, colon) = if self.is_tight { (",", ":") } else { (", ", ": ") };
        let list = |items: &mut dyn Iterator<Item = String>| Vec::from_iter(items).join(comma);
        let inside = |row: &[Value]| list(&mut row.iter().map(|it| self.literal(it)));
        let row = |row: &&Vec<Value>| match self.shape {
            Shape::Tuples => format!("({}{})", inside(row), if row.len() == 1 { "," } else { "" }),
            Shape::Objects => {
                let member =
                    |(name, it): (&String, _)| [self.string(name), self.literal(it)].join(colon);
                format!("{{{}}}", list(&mut answer.names.iter().zip(*row).map(member)))
            }
            _ => format!("[{}]", inside(row)),
        };
        let items = match (self.shape, &values[..]) {
            (Shape::Single | Shape::SingleOrFlat | Shape::Joined(_), [value]) => {
                let is_number = !matches!(value, Value::Text(_)) && !self.quotes_numbers;
                return Some((self.bare(value)?, self.is_json && is_number));
            }
            (Shape::Single, _) => return None,
            (Shape::Joined(gap), _) => {
                let texts = values.iter().map(|it| self.bare(it)).collect::<Option<Vec<_>>>()?;
                return Some((texts.join(gap), false));
            }
            (Shape::Flat | Shape::SingleOrFlat, _) => {
                list(&mut values.iter().map(|it| self.literal(it)))
            }
            _ => list(&mut rows.iter().map(row)),
        };
        let is_json = self.is_json && self.quotes != Quotes::Python && self.shape != Shape::Tuples;
        Some((format!("[{items}]"), is_json))
    }

    fn bare(&self, value: &Value) -> Option<String> {
        match value {
            Value::Null => None,
            Value::Integer(number) => Some(number.to_string()),
            Value::Real(number) if self.drops_point => Some(number.to_string()),
            Value::Real(number) => Some(format!("{number:?}")),
            Value::Text(text) => Some(text.clone()),
        }
    }

    fn literal(&self, value: &Value) -> String {
        match self.bare(value) {
            None if self.quotes == Quotes::Python => "None".to_owned(),
            None => "null".to_owned(),
            Some(text) if self.quotes_numbers || matches!(value, Value::Text(_)) => {
                self.string(&text)
            }
            Some(number) => number,
        }
    }

    fn string(&self, text: &str) -> String {
        let json = serde_json::Value::from(text).to_string();
        match self.quotes {
            Quotes::AsciiJson => {
                String::from_iter(json.encode_utf16().map(|unit| match u8::try_from(unit) {
                    Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
                    _ => format!("\\u{unit:04x}"),
                }))
            }
            Quotes::Python if !text.contains('\'') || text.contains('"') => {
                let inside = json[1..json.len() - 1].replace("\\\"", "\"");
                format!("'{}'", inside.replace('\'', "\\'"))
            }
            _ => json,
        }
    }
}

/// A hash of a text's pieces in any order, since SQL leaves the order of rows open.
fn unordered_hash(text: &str) -> u64 {
    let hash = |piece: &str| xxhash_rust::xxh3::xxh3_64(piece.as_bytes());
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    let signs = text.matches(|c: char| !c.is_alphanumeric() && !c.is_whitespace());
    words.chain(signs).map(hash).fold(0, u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(names: &[&str]) -> Answer {
        let rows = names.iter().map(|it| vec![Value::Text(it.to_string())]).collect();
        Answer { is_empty: false, names: vec!["name".to_owned()], rows: Some(rows) }
    }

    #[test]
    fn a_new_result_is_spelled_as_the_column_spells_the_old_ones() {
        let (old, new) = (answer(&["Zoë", "Al", "Zoë"]), answer(&["O'Neil", "Bé"]));
        for (text, expected) in [
            (r#"["Zoë", "Al", "Zoë"]"#, r#"["O'Neil", "Bé"]"#),
            (r#"["Al","Zo\u00eb"]"#, r#"["B\u00e9","O'Neil"]"#),
            (r#"[["Zoë"], ["Al"]]"#, r#"[["O'Neil"], ["Bé"]]"#),
            ("[('Zoë',), ('Al',), ('Zoë',)]", r#"[("O'Neil",), ('Bé',)]"#),
            (r#"[{"name": "Zoë"}, {"name": "Al"}]"#, r#"[{"name": "O'Neil"}, {"name": "Bé"}]"#),
            ("Zoë | Al | Zoë", "O'Neil | Bé"),
        ] {
            let spelling = Spelling::find([(Cell { text, is_json: false }, &old)].into_iter());
            assert_eq!(spelling.unwrap().write(&new).unwrap().0, expected);
        }
    }

    #[test]
    fn nothing_is_written_that_the_column_does_not_show() {
        let old = answer(&["Al"]);
        let find = |text| Spelling::find([(Cell { text, is_json: false }, &old)].into_iter());
        assert!(find("It is Al.").is_none());
        assert_eq!(find("Al").unwrap().write(&answer(&["Bo", "Cy"])), None);
    }
}
