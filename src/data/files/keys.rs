//! The keys of a table's rows as records of JSON. They outlast the file, so that more records can be
//! read and written alike.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::derived::Derivation;
use super::grid::Kind;
use super::padding::Paddings;
use super::table::{SAMPLE, Table};
use crate::data::Examples;

/// What the other columns' own names leave out. By default, each text has its field as its key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Keys {
    /// One for each text.
    pub(super) texts: Vec<TextKey>,
    /// How a text is read out of a column that is one of the others too.
    pub(super) derivation: Option<Derivation>,
    /// The keys whose objects are groups of columns, as `pair` is in `pair.en`.
    pub(super) groups: Vec<String>,
    #[serde(default)]
    pub(super) paddings: Paddings,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TextKey {
    /// Empty if the file has no header.
    pub(super) name: String,
    /// Its place in the file, from 1, or 0 if it has none.
    pub(super) number: usize,
    /// Whether the file has a list, an object or a number there, and no string.
    pub(super) is_json: bool,
}

impl Keys {
    /// The keys of a table whose texts are in the `chosen` columns.
    pub(super) fn of(table: &Table, chosen: &[(String, usize)]) -> Self {
        if table.names.is_empty() && table.width == chosen.len() && table.derived.is_none() {
            return Self::default();
        }
        let key = |&(_, at): &(String, usize)| {
            let mut cells =
                table.grid.records.iter().take(SAMPLE).filter_map(|it| table.grid.cell(it, at));
            TextKey {
                name: table.names.get(at).cloned().unwrap_or_default(),
                number: at + 1,
                is_json: cells.any(|it| matches!(it.kind, Kind::JsonNested | Kind::JsonScalar)),
            }
        };
        Self {
            texts: chosen.iter().map(key).collect(),
            derivation: table.derived.map(|it| it.1),
            groups: table.groups.clone(),
            paddings: Paddings::default(),
        }
    }

    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The keys that lead to a column, from the outermost.
    pub(super) fn path<'a>(&self, name: &'a str) -> Vec<&'a str> {
        let (mut path, mut start) = (Vec::new(), 0);
        for (dot, _) in name.match_indices('.') {
            if self.groups.iter().any(|group| *group == name[..dot]) {
                path.push(&name[start..dot]);
                start = dot + 1;
            }
        }
        path.push(&name[start..]);
        path
    }
}

/// One member of a record. It has a cell, some texts, or a cell and the texts that are read out of it.
#[derive(Debug, Default)]
pub(super) struct Member {
    pub(super) name: String,
    number: usize,
    pub(super) column: Option<usize>,
    pub(super) texts: Vec<usize>,
    pub(super) is_json: bool,
}

/// The members of these examples' records, in order, each with a name of its own.
pub(super) fn members(examples: &Examples) -> Vec<Member> {
    let (fields, keys) = (examples.fields(), &examples.columns.keys);
    let others = examples.columns().iter().enumerate().map(|(at, it)| Member {
        name: it.name.clone(),
        number: it.number,
        column: Some(at),
        ..Member::default()
    });
    let mut members = Vec::from_iter(others);
    for (at, field) in fields.iter().enumerate() {
        let key = keys.texts.get(at).filter(|_| keys.texts.len() == fields.len());
        let TextKey { mut name, number, is_json } = key.cloned().unwrap_or_default();
        if let Some(holder) =
            members.iter_mut().find(|it| it.number == number && it.column.is_some())
        {
            holder.texts.push(at);
            continue;
        }
        if name.is_empty() {
            let namesakes = |end: usize| fields[..end].iter().filter(|it| *it == field).count();
            name = match namesakes(fields.len()) {
                1 => field.clone(),
                _ => format!("{field}_{}", namesakes(at + 1)),
            };
        }
        members.push(Member { name, number, column: None, texts: vec![at], is_json });
    }
    members.sort_by_key(|it| it.number);
    let mut taken = IndexSet::new();
    for (member, place) in members.iter_mut().zip(1..) {
        while !taken.insert(member.name.clone()) {
            member.name = format!("{}_{place}", member.name);
        }
    }
    members
}
