//! Which objects of JSON are one value, and not a group of columns.

use indexmap::IndexMap;

use super::ReadOptions;
use super::grid::{Grid, Kind};
use super::names::{SOURCES, TARGETS, is_among, is_id};
use crate::data::{SOURCE, TARGET};

/// What the columns under one key hold.
#[derive(Default)]
struct Members {
    count: usize,
    has_text: bool,
    has_tree: bool,
    has_schema: bool,
    has_source: bool,
}

/// The keys whose objects are a target, such as a tool call, a tool's schema, or a tree with no text
/// of its own.
pub(super) fn whole(
    text: &str,
    grid: &Grid,
    names: &[String],
    options: &ReadOptions,
) -> Vec<String> {
    let keys = Vec::from_iter(names.iter().map(|name| name.split_once('.').map(|it| it.0)));
    let mut objects = IndexMap::<&str, Members>::new();
    keys.iter().flatten().for_each(|key| objects.entry(key).or_default().count += 1);
    if objects.is_empty() {
        return Vec::new();
    }
    for (name, key) in names.iter().zip(&keys).filter_map(|(name, key)| Some((name, (*key)?))) {
        let members = &mut objects[key];
        members.has_schema |=
            ["parameters.properties", "schema.properties"].iter().any(|it| name.contains(it));
        members.has_source |= name.split('.').nth(1).is_some_and(|it| is_among(SOURCES, it));
    }
    for (cell, key) in grid.cells.iter().filter_map(|cell| Some((cell, keys[cell.column()]?))) {
        let members = &mut objects[key];
        members.has_text |= cell.kind == Kind::JsonString;
        members.has_tree |= cell.kind == Kind::JsonNested
            && text[cell.span().start + 1..].trim_start().starts_with(['[', '{']);
    }
    let asked = || options.fields.iter().flat_map(|(_, columns)| columns);
    let is_given = |field: &str| options.fields.iter().any(|it| it.0 == field);
    // The source too is inside `{"translation": {"en": …, "de": …}}`.
    let seeks_target =
        !is_given(TARGET) && (is_given(SOURCE) || names.iter().any(|name| is_among(SOURCES, name)));
    // A lone sentence beside the objects is the source, whatever its key.
    let others =
        Vec::from_iter((0..names.len()).filter(|&at| keys[at].is_none() && !is_id(&names[at])));
    let has_other_text = matches!(others[..], [at] if grid.cells.iter().any(|it| it.column() == at && text[it.span()].contains(' ')));
    let is_whole = |key: &str, members: &Members| {
        let is_opened =
            asked().any(|name| name.strip_prefix(key).is_some_and(|rest| rest.starts_with('.')));
        let is_sought = seeks_target
            || !is_given(TARGET) && has_other_text && key != "translation" && !members.has_source;
        let is_target = is_sought && members.count > 1 && is_among(TARGETS, key);
        !is_opened
            && (asked().any(|name| name == key)
                || is_target
                || members.has_schema && !members.has_source
                || members.has_tree && !members.has_text)
    };
    objects
        .iter()
        .filter(|(key, members)| is_whole(key, members))
        .map(|(key, _)| key.to_string())
        .collect()
}
