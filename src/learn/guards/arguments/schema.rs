//! An argument stays within its tool's schema, and within what the description there says.

use super::Change;
use crate::data::chat::{Call, Tool, Tools};
use crate::data::kinds::{Refusal, holds};
use crate::data::phrasing::passes_a_number;

/// Gives the tool that is called.
pub(super) fn check<'t>(tools: &'t Tools, old: &Call, new: &Call) -> Result<&'t Tool, Refusal> {
    let tool = tools.named(&new.name).ok_or("a call of a tool that the row does not declare")?;
    match tool.allows(&old.json, &new.json) {
        Some(true) => Ok(tool),
        Some(false) => Err("a value that its schema does not allow"),
        None => Err("a schema that does not compile, or that refers to another file"),
    }
}

/// For a target that is no call, beside a schema that is of no tool.
pub(super) fn check_bare(tools: &Tools, targets: [&str; 2]) -> Result<(), Refusal> {
    match (tools.named(""), targets.map(Call::bare)) {
        (Some(_), [Some(old), Some(new)]) => check(tools, &old, &new).map(|_| ()),
        _ => Ok(()),
    }
}

/// Many schemas give a range or the choices only in words: `from 1 to 5`, `'asc' or 'desc'`.
pub(super) fn check_description(change: &Change<'_>) -> Result<(), Refusal> {
    const OPEN: [&str; 8] =
        ["e.g", "eg.", "example", "such as", " like ", "etc", "例如", "default"];
    let property = change.tool.map(|tool| tool.property(&change.new.keys));
    let Some(text) = property.and_then(|it| it["description"].as_str()) else { return Ok(()) };
    // What follows such a word is no complete list, and no limit.
    let lower = text.to_ascii_lowercase();
    let end = OPEN.iter().filter_map(|it| lower.find(it)).min().unwrap_or(text.len());
    let (closed, old, new) = (&text[..end], &change.old.value, &change.new.value);
    let is_outside = match change.old.number() {
        Some(_) if holds(closed, old) => !holds(text, new),
        Some(_) => passes_a_number(closed, old, new),
        None => holds(closed, old) && !holds(text, new) && !lower.contains("etc"),
    };
    if is_outside { Err("a value that its description does not allow") } else { Ok(()) }
}
