//! The `[relations]` of a spec.

use super::MAX_ARITY;
use super::condition::{self, Budget};
use super::node::{Checked, Entry, Node};
use crate::error::suggest;
use crate::lexicon::{Builder, Stated, Symbol};

/// A relation's arity, its tuples end to end, and where they are stated.
type Tuples = (usize, Vec<Symbol>, Stated);

/// A relation may add to an included one, but not to one that the spec itself has made.
pub(super) fn check_names(builder: &Builder, entries: &[Entry<'_>]) -> Checked<()> {
    entries.iter().find(|entry| builder.relation(entry.key).is_some()).map_or(Ok(()), |entry| {
        Err(entry.fault(format!("`{}` already names a type or the meanings", entry.key)))
    })
}

/// Adds those that are listed or defined. Those from files came with what the spec includes.
pub(super) fn add_all(
    builder: &mut Builder,
    entries: &[Entry<'_>],
    budget: &mut Budget,
) -> Checked<()> {
    let entries = Vec::from_iter(entries.iter().filter(|entry| !is_from_file(entry)));
    let names: Vec<&str> = entries.iter().map(|entry| entry.key).collect();
    for (index, entry) in entries.iter().enumerate() {
        let (arity, members, stated) = match entry.value.is_table() {
            true => defined(builder, entry.value, &names[index..], budget)?,
            false => listed(builder, entry)?,
        };
        builder.unite(entry.key, arity, members, stated).map_err(|cause| entry.fault(cause))?;
    }
    Ok(())
}

pub(super) fn is_from_file(entry: &Entry<'_>) -> bool {
    entry.value.get("file").is_some()
}

fn listed(builder: &Builder, entry: &Entry<'_>) -> Checked<Tuples> {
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
    Ok((arity, members, Stated::Apart(offsets)))
}

fn defined(
    builder: &Builder,
    table: Node<'_>,
    unread: &[&str],
    budget: &mut Budget,
) -> Checked<Tuples> {
    let table = table.with_keys(&["over", "where", "file"])?;
    let (over, condition) = (table.require("over")?, table.require("where")?);
    let example =
        || r#"name each member and its type: over = { a = "digit", b = "digit" }"#.to_owned();
    let entries = over.entries().map_err(|error| error.with_help(example()))?;
    if !(1..=MAX_ARITY).contains(&entries.len()) {
        return Err(over
            .fault(format!("a relation is over 1 to {MAX_ARITY} variables"))
            .with_help(example()));
    }
    let variables: Vec<_> =
        entries.iter().map(|entry| variable(builder, entry)).collect::<Checked<_>>()?;
    let members = condition::tuples(condition.text()?, &variables, builder, unread, budget)
        .map_err(|mistake| mistake.within(condition))?;
    Ok((variables.len(), members, Stated::Together(condition.start())))
}

/// A variable's name, and the words of its type.
fn variable<'a>(builder: &'a Builder, entry: &Entry<'a>) -> Checked<(&'a str, &'a [Symbol])> {
    if !condition::is_variable_name(entry.key) {
        let help = "use letters, digits and `_`, but not a number, `and`, `or` or `not`";
        return Err(entry
            .fault(format!("`{}` cannot name a variable", entry.key))
            .with_help(help.to_owned()));
    }
    let types: Vec<_> = builder.relations().iter().filter(|relation| relation.arity == 1).collect();
    let names: Vec<&str> = types.iter().map(|relation| relation.name.as_str()).collect();
    Ok((entry.key, &types[entry.value.choice("type", &names)?].members))
}

pub(crate) fn symbol(builder: &Builder, node: Node<'_>) -> Checked<Symbol> {
    let name = node.word()?;
    builder
        .find(&name)
        .ok_or_else(|| node.fault(unknown(&name)).with_help(how_to_declare(builder, &name)))
}

pub(crate) fn unknown(name: &str) -> String {
    format!("`{name}` is in no type, and is not a meaning")
}

pub(crate) fn how_to_declare(builder: &Builder, name: &str) -> String {
    suggest(name, builder.names()).unwrap_or_else(|| "add it to a list under [types]".to_owned())
}
