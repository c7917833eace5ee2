//! The settings of a lexicon: how it applies to a data file.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::data::Split;
use crate::data::tree::Syntax;

/// How a lexicon applies to text. None of this bears on its symmetries.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Settings {
    pub(crate) fields: Vec<(String, Field)>,
    /// A word moves only in examples that hold its meaning too.
    pub(crate) paired: bool,
    /// A word is found only where it is the whole value of a slot. A sense's `after` has the slots' labels.
    pub(crate) annotated: bool,
    /// Its swaps are not tested on the data for agreement and dependence.
    pub(crate) as_written: bool,
    /// Phrases that may stand for several symbols. An example that has one is left alone.
    pub(crate) ambiguous: Vec<String>,
    /// The column that says which domain a row is of.
    pub(crate) scope: Option<String>,
}

impl Settings {
    /// Takes on those of an included lexicon. A field that both describe stays as it is here.
    pub(super) fn include(&mut self, other: &Self) -> Result<(), String> {
        if let (Some(here), Some(there)) = (&self.scope, &other.scope)
            && here != there
        {
            return Err(format!("the scope is `{there}` here, and `{here}` already"));
        }
        let own = IndexSet::<String>::from_iter(self.fields.iter().map(|(name, _)| name.clone()));
        self.fields.extend(other.fields.iter().filter(|(name, _)| !own.contains(name)).cloned());
        self.paired |= other.paired;
        self.annotated |= other.annotated;
        self.as_written |= other.as_written;
        self.ambiguous.extend_from_slice(&other.ambiguous);
        self.scope = self.scope.take().or_else(|| other.scope.clone());
        Ok(())
    }
}

/// Where a field is in a data file, and how it is cut into tokens.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Field {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) columns: Vec<Column>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) split: Option<Split>,
    /// If given, its texts are read as trees: markup is no symbol, and a value has a place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) syntax: Option<Syntax>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a column's name, or its number from 1")]
pub(crate) enum Column {
    Number(usize),
    Name(String),
}
