//! The `[relations]` of a spec.

use super::MAX_ARITY;
use super::node::{Checked, Entry, Node};
use crate::Symbol;
use crate::error::suggest;
use crate::lexicon::{Builder, Stated};

pub(super) fn add(builder: &mut Builder, entry: &Entry<'_>) -> Checked<()> {
    let tuples = entry.value.items()?;
    let arity = tuples.first().map_or(1, |tuple| tuple.one_or_more().len());
    let offsets = tuples.iter().map(|tuple| tuple.start()).collect();
    let mut members = Vec::new();
    for tuple in tuples {
        let nodes = tuple.one_or_more();
        if !(1..=MAX_ARITY).contains(&nodes.len()) {
            return Err(tuple.fault(format!("a tuple has from 1 to {MAX_ARITY} members")));
        }
        if nodes.len() != arity {
            return Err(tuple.fault(format!(
                "this tuple has {} members, but the first of `{}` has {arity}",
                nodes.len(),
                entry.key
            )));
        }
        for node in nodes {
            members.push(symbol(builder, node)?);
        }
    }
    builder
        .add_relation(entry.key, arity, members, Stated::Apart(offsets))
        .ok_or_else(|| entry.fault(format!("`{}` already names a type or the meanings", entry.key)))
}

pub(super) fn symbol(builder: &Builder, node: Node<'_>) -> Checked<Symbol> {
    let name = node.word()?;
    builder
        .find(&name)
        .ok_or_else(|| node.fault(unknown(&name)).with_help(how_to_declare(builder, &name)))
}

pub(super) fn unknown(name: &str) -> String {
    format!("`{name}` is in no type, and is not a meaning")
}

pub(super) fn how_to_declare(builder: &Builder, name: &str) -> String {
    suggest(name, builder.names()).unwrap_or_else(|| "add it to a list under [types]".to_owned())
}
