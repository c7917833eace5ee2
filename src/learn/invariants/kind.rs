//! What a kind of invariant must provide, and what it says of a row that breaks it.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Entry;
use super::table::{Evidence, Table, Unbound};
use crate::data::Example;
use crate::data::kinds::{Anchor, Refusal};

/// `None` if the invariant says nothing of the row.
pub(super) type Outcome = Option<Result<(), Box<Breach>>>;
pub(super) type Test = Box<dyn Fn(Example<'_>) -> Outcome + Send + Sync>;

/// What it takes to believe an invariant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis {
    /// Nothing, unless trusted rows speak against it.
    None,
    /// Most rows of any file, even of the one that is judged.
    Layout,
    /// Trusted rows.
    Trust,
}

/// Its fields are its keys in a spec.
pub(super) trait Invariant:
    Debug + Send + Sync + Serialize + DeserializeOwned + 'static
{
    /// Its `kind` in a spec.
    const NAME: &str;
    /// What a row that breaks it has.
    const FAULT: Refusal;
    const BASIS: Basis;

    /// Those that may hold of these rows. Each is then tried on them.
    fn find(evidence: &Evidence<'_>) -> Vec<Self>;

    /// What holds, in plain words.
    fn statement(&self) -> String;

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound>;
}

/// An [`Invariant`] of any kind.
pub(super) trait AnyInvariant: Debug + Send + Sync {
    fn statement(&self) -> String;
    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound>;
    fn settings(&self) -> Value;
}

impl<T: Invariant> AnyInvariant for T {
    fn statement(&self) -> String {
        Invariant::statement(self)
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        Invariant::test(self, table)
    }

    fn settings(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

#[derive(Debug)]
pub(super) struct Kind {
    pub(super) name: &'static str,
    pub(super) fault: Refusal,
    pub(super) basis: Basis,
    find: fn(&Evidence<'_>) -> Vec<Arc<dyn AnyInvariant>>,
    pub(super) read: fn(Value) -> serde_json::Result<Arc<dyn AnyInvariant>>,
}

impl Kind {
    pub(super) const fn of<T: Invariant>() -> Self {
        Self {
            name: T::NAME,
            fault: T::FAULT,
            basis: T::BASIS,
            find: |evidence| T::find(evidence).into_iter().map(|it| Arc::new(it) as _).collect(),
            read: |settings| Ok(Arc::new(serde_json::from_value::<T>(settings)?)),
        }
    }

    pub(super) fn find(
        &'static self,
        evidence: &Evidence<'_>,
    ) -> impl Iterator<Item = Entry> + use<> {
        let entry = move |invariant| Entry { kind: self, invariant, support: None, line: 0 };
        (self.find)(evidence).into_iter().map(entry)
    }
}

/// Where and how a row breaks an invariant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Breach {
    pub(crate) at: Anchor,
    /// What is there, or the part of it that is at fault.
    pub(crate) text: String,
    pub(crate) bytes: Range<usize>,
    pub(crate) detail: String,
    /// What should stand in place of those bytes.
    pub(crate) expected: Option<String>,
    /// Otherwise a right row may do the same, and this one is only in doubt.
    pub(crate) is_certain: bool,
}

impl Breach {
    pub(super) fn new(
        at: Anchor,
        row: Example<'_>,
        bytes: Range<usize>,
        detail: String,
    ) -> Box<Self> {
        let text = at.text(row).to_owned();
        let bytes = if text.get(bytes.clone()).is_some() { bytes } else { 0..text.len() };
        Box::new(Self { at, text, bytes, detail, expected: None, is_certain: true })
    }

    /// At the first place that has this name whole, and by choice in quotes.
    pub(super) fn at_name(at: Anchor, row: Example<'_>, name: &str, detail: String) -> Box<Self> {
        let (text, name) = (at.text(row).to_ascii_lowercase(), name.to_ascii_lowercase());
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let places = text.match_indices(&name).map(|it| it.0..it.0 + name.len());
        let rank = |it: &Range<usize>| {
            let (before, after) = (&text[..it.start], &text[it.end..]);
            (before.ends_with(is_letter) || after.starts_with(is_letter), !before.ends_with('"'))
        };
        Self::new(at, row, places.min_by_key(rank).unwrap_or(0..text.len()), detail)
    }

    pub(super) fn expecting(mut self: Box<Self>, expected: Option<impl Into<String>>) -> Box<Self> {
        self.expected = expected.map(Into::into);
        self
    }

    pub(super) fn certain_if(mut self: Box<Self>, is_certain: bool) -> Box<Self> {
        self.is_certain = is_certain;
        self
    }
}

/// The outcome for a row that an invariant applies to.
pub(super) fn outcome_of(breach: Option<Box<Breach>>) -> Outcome {
    Some(breach.map_or(Ok(()), Err))
}
