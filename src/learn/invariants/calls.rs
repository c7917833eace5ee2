//! A conversation can be read, and each call is of a tool that its row declares, and fits that.
//!
//! A value that does not fit its schema's `format` is only in doubt.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kind::{Basis, Breach, Invariant, Test, outcome_of};
use super::known::nearest;
use super::table::{Evidence, Table, Unbound, display_name};
use crate::data::chat::{Call, Toolbox, Tools, is_conversation, replies};
use crate::data::kinds::Anchor;
use crate::data::{Example, TARGET};
use crate::wording::some_of;

/// The names that a message lists.
const LISTED: usize = 8;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Conversation {
    column: String,
}

impl Conversation {
    pub(super) fn column(evidence: &Evidence<'_>) -> Option<Anchor> {
        // Each is tried on many rows.
        const SEARCHED: usize = 50;
        let mut columns = (0..evidence.examples.columns().len().min(SEARCHED)).map(Anchor::Cell);
        columns.find(|at| evidence.holds_in_share(0.5, &|row| is_conversation(at.text(row))))
    }
}

impl Invariant for Conversation {
    const NAME: &str = "conversation";
    const FAULT: &str = "a conversation that cannot be read";
    const BASIS: Basis = Basis::None;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        Vec::from_iter(Self::column(evidence).map(|at| Self { column: evidence.name(at) }))
    }

    fn statement(&self) -> String {
        format!("the turns and the calls of {} can be read", display_name(&self.column))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let at = table.anchor(&self.column)?;
        Ok(Box::new(move |row| {
            let fault = replies(at.cell(row)?.text).err();
            outcome_of(fault.map(|it| Breach::new(at, row, 0..usize::MAX, format!("it is {it}"))))
        }))
    }
}

/// Whether some row has calls and declares tools.
fn has_tools(evidence: &Evidence<'_>) -> bool {
    let has_calls = |row: &Example<'_>| {
        evidence.target().is_some_and(|at| at.text(*row).starts_with(['[', '{']))
    };
    evidence.some_rows().any(|row| has_calls(&row)) && {
        let toolbox = Toolbox::of(evidence.examples);
        evidence.examples.iter().filter(has_calls).any(|row| toolbox.tools(row).is_some())
    }
}

type CallTest = fn(Anchor, Example<'_>, &Tools, &Call) -> Option<Result<(), Box<Breach>>>;

/// A test of each call in a row that declares tools.
fn of_each_call(table: &Table<'_>, test: CallTest) -> Result<Test, Unbound> {
    let (at, toolbox) = (table.anchor(TARGET)?, Toolbox::of(table.examples));
    Ok(Box::new(move |row| {
        let tools = toolbox.tools(row).filter(|it| it.names().len() > 0)?;
        let mut calls = Call::all_in(at.text(row));
        calls.extend(
            tools.named("").filter(|_| calls.is_empty()).and_then(|_| Call::bare(at.text(row))),
        );
        let outcomes = calls.iter().filter_map(|call| test(at, row, &tools, call));
        outcomes.min_by_key(|it| it.as_ref().map_or_else(|it| u8::from(!it.is_certain), |()| 2))
    }))
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DeclaredTool {}

impl Invariant for DeclaredTool {
    const NAME: &str = "declared-tool";
    const FAULT: &str = "a call of a tool that the row does not declare";
    const BASIS: Basis = Basis::None;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        Vec::from_iter(has_tools(evidence).then_some(Self {}))
    }

    fn statement(&self) -> String {
        "a call names a tool of its row".to_owned()
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        of_each_call(table, |at, row, tools, call| {
            outcome_of(tools.named(&call.name).is_none().then(|| {
                let detail = format!("the row declares {}", some_of(tools.names(), LISTED));
                let only = tools.names().next().filter(|_| tools.names().len() == 1);
                Breach::at_name(at, row, &call.name, detail)
                    .expecting(nearest(&call.name, tools.names()).or(only))
            }))
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DeclaredArguments {}

impl Invariant for DeclaredArguments {
    const NAME: &str = "declared-arguments";
    const FAULT: &str = "an argument that its tool does not have";
    const BASIS: Basis = Basis::None;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        Vec::from_iter(has_tools(evidence).then_some(Self {}))
    }

    fn statement(&self) -> String {
        "a call has only arguments that its tool lists".to_owned()
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        of_each_call(table, |at, row, tools, call| {
            let (listed, given) = (tools.named(&call.name)?.parameters()?, call.json.as_object()?);
            // A table of records fills the keys that a row lacks with null.
            let undeclared = given
                .iter()
                .find(|(key, value)| !value.is_null() && listed.clone().all(|it| it != *key));
            outcome_of(undeclared.map(|(key, _)| {
                let detail = match listed.len() {
                    0 => format!("{} takes no arguments", call.name),
                    _ => format!("{} takes {}", call.name, some_of(listed.clone(), LISTED)),
                };
                Breach::at_name(at, row, key, detail)
                    .expecting(nearest(key, listed.filter(|it| !given.contains_key(*it))))
            }))
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Schema {}

impl Invariant for Schema {
    const NAME: &str = "schema";
    const FAULT: &str = "a call that does not fit its schema";
    const BASIS: Basis = Basis::None;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        Vec::from_iter(has_tools(evidence).then_some(Self {}))
    }

    fn statement(&self) -> String {
        "a call fits its tool's schema".to_owned()
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        of_each_call(table, |at, row, tools, call| {
            let tool = tools.named(&call.name)?;
            let Err(fault) = tool.check(&call.json)? else { return Some(Ok(())) };
            let mut given = call.json.clone();
            given.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
            // A null may stand for an argument that is left out.
            let fault = match call.json.pointer(&fault.pointer) {
                Some(Value::Null) => tool.check(&given)?.err(),
                _ => Some(fault),
            };
            outcome_of(fault.map(|fault| {
                let key = fault
                    .pointer
                    .rsplit('/')
                    .find(|it| it.parse::<usize>().is_err())
                    .unwrap_or_default();
                let name = if key.is_empty() { &call.name } else { key };
                let detail =
                    format!("{}{}: {}", call.name, fault.pointer.replace('/', "."), fault.cause);
                Breach::at_name(at, row, name, detail).certain_if(!fault.is_format)
            }))
        })
    }
}
