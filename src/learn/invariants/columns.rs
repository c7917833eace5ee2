//! A column that is a copy of another, or its length.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::kind::{Basis, Breach, Invariant, Test, outcome_of};
use super::table::{Evidence, Table, Unbound, display_name};
use crate::data::kinds::Anchor;
use crate::learn::thresholds::invariants::{COINCIDENCES, COPIES};

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Derived {
    column: String,
    is: Function,
    of: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Function {
    Copy,
    Characters,
    Words,
}

impl Function {
    fn of(self, text: &str) -> std::borrow::Cow<'_, str> {
        match self {
            Self::Copy => text.trim().into(),
            Self::Characters => text.chars().count().to_string().into(),
            Self::Words => text.split_whitespace().count().to_string().into(),
        }
    }
}

impl Derived {
    pub(super) fn is_length_in(&self, column: &str) -> bool {
        self.column == column && !matches!(self.is, Function::Copy)
    }
}

impl Invariant for Derived {
    const NAME: &str = "derived";
    const FAULT: &str = "a column that does not follow another";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        // Each two are tried with each other.
        const SEARCHED: usize = 50;
        let (anchors, rows) = (
            Vec::from_iter(evidence.anchors().take(SEARCHED)),
            Vec::from_iter(evidence.some_rows()),
        );
        let holds = |at: Anchor, is: Function, of: Anchor| {
            let pairs = || {
                rows.iter().filter_map(|&row| Some((at.cell(row)?.text.trim(), of.cell(row)?.text)))
            };
            let allowed = (pairs().count() as f64 * (1.0 - COPIES)) as usize;
            pairs().filter(|(own, other)| *own != is.of(other)).nth(allowed).is_none()
                && FxHashSet::from_iter(pairs().map(|it| it.0)).len() >= COINCIDENCES
        };
        let columns = anchors.iter().enumerate().filter(|it| matches!(it.1, Anchor::Cell(_)));
        let each = columns.filter_map(|(nth, &at)| {
            let lengths =
                anchors.iter().flat_map(|&of| [(Function::Characters, of), (Function::Words, of)]);
            let mut all = anchors[..nth].iter().map(|&of| (Function::Copy, of)).chain(lengths);
            let (is, of) = all.find(|&(is, of)| of != at && holds(at, is, of))?;
            Some(Self { column: evidence.name(at), is, of: evidence.name(of) })
        });
        each.collect()
    }

    fn statement(&self) -> String {
        let relation = match self.is {
            Function::Copy => "is the same as",
            Function::Characters => "counts the characters of",
            Function::Words => "counts the words of",
        };
        format!("{} {relation} {}", display_name(&self.column), display_name(&self.of))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let (at, of, is) = (table.anchor(&self.column)?, table.anchor(&self.of)?, self.is);
        Ok(Box::new(move |row| {
            let (own, right) = (at.cell(row)?.text.trim(), is.of(of.cell(row)?.text));
            outcome_of(
                (own != right).then(|| {
                    Breach::new(at, row, 0..usize::MAX, String::new()).expecting(Some(right))
                }),
            )
        }))
    }
}
