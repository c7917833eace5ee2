//! Offsets lie in their text, and give the value beside them or whole words.

use std::cell::LazyCell;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::columns::Derived;
use super::kind::{Basis, Breach, Invariant, Test};
use super::table::{Cut, Evidence, Measure, Table, Unbound, display_name};
use crate::data::Example;
use crate::data::kinds::{
    Anchor, Leaf, Leaves, Offsets, Path, Side, Slot, is_words, slots_of_runs,
};
use crate::learn::thresholds::invariants::OFFSETS;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Spans {
    text: String,
    pub(super) start: String,
    unit: Measure,
    value: Option<String>,
    /// Whether a value may be another word for its span's, as Rasa's may.
    #[serde(default)]
    synonyms: bool,
    end: Option<(String, Side)>,
    #[serde(default)]
    others: Vec<(String, Side, Measure)>,
    pub(super) label: Option<String>,
}

/// [`Spans`] in one table.
pub(super) struct Reader {
    offsets: Offsets,
    columns: Vec<usize>,
    synonyms: bool,
}

impl Spans {
    pub(super) fn reader(&self, table: &Table<'_>) -> Result<Reader, Unbound> {
        let path = |name: &Option<String>| name.as_deref().map(|it| table.path(it)).transpose();
        let other = |(name, side, unit): &(String, Side, Measure)| {
            Ok((table.path(name)?, unit.unit(table)?, *side))
        };
        let offsets = Offsets {
            text: table.anchor(&self.text)?,
            start: table.path(&self.start)?,
            unit: self.unit.unit(table)?,
            value: path(&self.value)?,
            end: self
                .end
                .as_ref()
                .map(|(name, side)| Ok((table.path(name)?, *side)))
                .transpose()?,
            others: self.others.iter().map(other).collect::<Result<_, _>>()?,
            label: path(&self.label)?,
        };
        let ends = offsets.end.iter().map(|it| &it.0).chain(offsets.others.iter().map(|it| &it.0));
        let paths = ends.chain([&offsets.start]).chain(&offsets.value).chain(&offsets.label);
        let mut columns = Vec::from_iter(paths.map(|it| it.0));
        columns.sort_unstable();
        columns.dedup();
        Ok(Reader { offsets, columns, synonyms: self.synonyms })
    }

    pub(super) fn is_into(&self, text: &str) -> bool {
        self.text == text
    }
}

impl Reader {
    /// `None` if they cannot be told.
    pub(super) fn slots(&self, row: Example<'_>) -> Option<Result<Vec<Slot>, Box<Breach>>> {
        let Offsets { text, start, unit, value, end, others, label } = &self.offsets;
        let (leaves, text) = (Leaves::of(row, &self.columns), text.cell(row)?.text);
        let (starts, ruler) =
            (leaves.at(start), unit.ruler(text, |tokenisation| tokenisation.cut(row))?);
        let breach = |path: &Path, leaf: &Leaf<'_>, detail: String| {
            Breach::new(Anchor::Cell(path.0), row, leaf.bytes.clone(), detail)
        };
        let beside = |path: &Path| Some(leaves.at(path)).filter(|it| it.len() == starts.len());
        let (extent, side) =
            value.as_ref().map(|it| (it, None)).or(end.as_ref().map(|it| (&it.0, Some(it.1))))?;
        let mut slots = Vec::new();
        // A question that has no answer has an empty one.
        let spans =
            starts.iter().zip(beside(extent)?).enumerate().filter(|it| !it.1.1.text.is_empty());
        for (nth, (first, other)) in spans {
            let from = first.number().and_then(|it| ruler.start(it));
            let span = match side {
                None => from
                    .filter(|&it| text[it..].starts_with(&*other.text))
                    .map(|it| it..it + other.text.len()),
                Some(side) => first
                    .number()
                    .zip(other.number())
                    .and_then(|(a, b)| Some(from?..ruler.end(a, side, b)?)),
            };
            let span: Range<usize> = match (span, side) {
                (Some(ref span), Some(_)) if !is_words(text, span) => {
                    let detail =
                        format!("the span `{}` is no run of whole words", &text[span.clone()]);
                    // Korean and Turkish write a particle or a case onto a name.
                    let word_end = text[span.end..].find(|c: char| !c.is_alphanumeric());
                    let word = span.start..word_end.map_or(text.len(), |it| span.end + it);
                    let is_stem = !text.is_ascii() && word.end > span.end && is_words(text, &word);
                    return Some(Err(breach(start, first, detail).certain_if(!is_stem)));
                }
                (Some(span), _) => span,
                (None, Some(_)) => {
                    let (from, to, length) = (&first.text, &other.text, ruler.len());
                    let detail =
                        format!("{from} and {to} give no span of a text whose length is {length}");
                    return Some(Err(breach(extent, other, detail)));
                }
                (None, None) => {
                    let (value, near) = (&*other.text, from.unwrap_or(text.len()));
                    let there = String::from_iter(text[near..].chars().take(value.chars().count()));
                    let places = text.match_indices(value).map(|it| it.0);
                    return Some(Err(match places.min_by_key(|at| at.abs_diff(near)) {
                        Some(at) => {
                            let detail = format!(
                                "at {} the text has `{there}`, and not `{value}`",
                                first.text
                            );
                            let right = ruler.measure(&(at..at + value.len()), Side::Start);
                            breach(start, first, detail).expecting(Some(right.to_string()))
                        }
                        None => breach(extent, other, format!("the text has no `{value}`"))
                            .certain_if(!self.synonyms),
                    }));
                }
            };
            for (path, unit, side) in others {
                let Some((leaves, ruler)) =
                    beside(path).zip(unit.ruler(text, |tokenisation| tokenisation.cut(row)))
                else {
                    continue;
                };
                let right = ruler.measure(&span, *side);
                if leaves[nth].number() != Some(right) {
                    let detail =
                        format!("{} does not fit the span `{}`", leaves[nth].text, &text[span]);
                    return Some(Err(
                        breach(path, &leaves[nth], detail).expecting(Some(right.to_string()))
                    ));
                }
            }
            slots.push(Slot::new(
                span,
                label.as_ref().and_then(beside).map_or("", |it| &it[nth].text),
            ));
        }
        Some(Ok(slots))
    }
}

impl Invariant for Spans {
    const NAME: &str = "spans";
    const FAULT: &str = "a span that does not fit its text";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let name = |path: &Path| evidence.name_of_path(path);
        // In a few rows, any number may happen to be where a word starts.
        let is_offset = |path: &Path| {
            let (name, has) =
                (name(path).to_lowercase(), |row| !Leaves::of(row, &[path.0]).at(path).is_empty());
            ["start", "begin", "end", "offset", "span", "#"].iter().any(|it| name.contains(it))
                || evidence.some_rows().filter(|&row| has(row)).nth(OFFSETS - 1).is_some()
        };
        // A text's length is also the end of any span that closes it.
        let derived = LazyCell::new(|| Derived::find(evidence));
        let is_other =
            |path: &Path| is_offset(path) && !derived.iter().any(|it| it.is_length_in(&name(path)));
        let each = evidence.layers().spans.iter().filter(|it| is_offset(&it.start)).map(|it| {
            let value = it.value.as_ref().map(name);
            let has_synonym = |row: Example<'_>| {
                it.value.iter().any(|path| {
                    Leaves::of(row, &[path.0])
                        .at(path)
                        .iter()
                        .any(|leaf| !it.text.text(row).contains(&*leaf.text))
                })
            };
            let other = |(path, unit, side): &(_, _, Side)| {
                (name(path), *side, Measure::new(evidence, unit))
            };
            Self {
                text: evidence.name(it.text),
                start: name(&it.start),
                unit: Measure::new(evidence, &it.unit),
                synonyms: value.as_ref().is_some_and(|it| it.ends_with("value"))
                    && evidence.examples.iter().any(has_synonym),
                value,
                end: it.end.as_ref().map(|(path, side)| (name(path), *side)),
                others: it.others.iter().filter(|it| is_other(&it.0)).map(other).collect(),
                label: it.label.as_ref().map(name),
            }
        });
        each.collect()
    }

    fn statement(&self) -> String {
        let (start, text) = (display_name(&self.start), display_name(&self.text));
        let others =
            if self.others.is_empty() { "" } else { ", and the span's other numbers agree" };
        match &self.value {
            Some(value) => format!("{text} has {} at {start}{others}", display_name(value)),
            None => format!("a span from {start} is whole words of {text}{others}"),
        }
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let reader = self.reader(table)?;
        Ok(Box::new(move |row| match reader.slots(row)? {
            Ok(slots) => (!slots.is_empty()).then_some(Ok(())),
            Err(breach) => Some(Err(breach)),
        }))
    }
}

/// Spans as the numbers of all their tokens.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Runs {
    pub(super) spans: String,
    pub(super) tokens: Cut,
}

impl Invariant for Runs {
    const NAME: &str = "token-spans";
    const FAULT: &str = Spans::FAULT;
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let each = evidence.layers().runs.iter().map(|(column, tokenisation)| Self {
            spans: evidence.name(Anchor::Cell(*column)),
            tokens: Cut::new(evidence, tokenisation),
        });
        each.collect()
    }

    fn statement(&self) -> String {
        format!(
            "{} names tokens that {} has",
            display_name(&self.spans),
            display_name(&self.tokens.of)
        )
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let (column, tokenisation) = (table.path(&self.spans)?.0, self.tokens.tokenisation(table)?);
        Ok(Box::new(move |row| match slots_of_runs(column, &tokenisation, row) {
            Ok(slots) => (!slots?.is_empty()).then_some(Ok(())),
            Err(cause) => Some(Err(Breach::new(Anchor::Cell(column), row, 0..usize::MAX, cause))),
        }))
    }
}
