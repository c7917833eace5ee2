//! The `[[expect]]` tables of a spec.

use super::{Claim, Expectation};
use crate::lexicon::spec::EXPECT_KEYS;
use crate::lexicon::spec::node::{Checked, Entry, Node};
use crate::lexicon::spec::relations::{how_to_declare, symbol, unknown};
use crate::lexicon::{Builder, Lines, Symbol};

/// Past this, a count is not written out.
const MAX_DIGITS: usize = 1000;

pub(super) fn read(tables: &[Node<'_>], builder: &Builder) -> Checked<Vec<Expectation>> {
    let mut expectations = Vec::new();
    let lines = Lines::of(tables.first().map_or("", |table| table.source.text));
    for table in tables {
        let name = table.optional("name", Node::word)?;
        let mut claims = table.entries()?;
        claims.retain(|entry| entry.key != "name");
        if claims.is_empty() {
            let help = format!("give it one of: {}", EXPECT_KEYS[1..].join(", "));
            return Err(table.fault("this expects nothing").with_help(help));
        }
        for entry in &claims {
            let line = lines.at(entry.key_span.start);
            let name = name.as_ref().map(|name| match claims.len() {
                1 => name.clone(),
                _ => format!("{name} ({})", entry.key),
            });
            expectations.push(Expectation { name, line, claim: claim(entry, builder)? });
        }
    }
    Ok(expectations)
}

fn claim(entry: &Entry<'_>, builder: &Builder) -> Checked<Claim> {
    let node = entry.value;
    Ok(match entry.key {
        "order" => Claim::Order(count(node)?),
        "homomorphisms" => Claim::Homomorphisms(count(node)?),
        "orbit" => Claim::Orbit(distinct(node, builder, 1)?),
        "symmetric" => Claim::Symmetric(distinct(node, builder, 2)?),
        "not_symmetric" => Claim::NotSymmetric(distinct(node, builder, 2)?),
        "holds" => Claim::Holds(map(node, builder)?),
        _ => Claim::DoesNotHold(map(node, builder)?),
    })
}

/// TOML's numbers end at 2^63, so a text of digits will do too.
fn count(node: Node<'_>) -> Checked<String> {
    let written = node.word().unwrap_or_default().replace(['_', ','], "");
    let digits = written.trim_start_matches('0');
    match (1..=MAX_DIGITS).contains(&digits.len())
        && digits.bytes().all(|byte| byte.is_ascii_digit())
    {
        true => Ok(digits.to_owned()),
        false => {
            Err(node
                .fault(format!("expected a whole number from 1, of at most {MAX_DIGITS} digits")))
        }
    }
}

/// A list of different symbols.
fn distinct(list: Node<'_>, builder: &Builder, at_least: usize) -> Checked<Vec<Symbol>> {
    let mut symbols = indexmap::IndexSet::new();
    for node in list.items()? {
        if !symbols.insert(symbol(builder, node)?) {
            return Err(node.fault("this word is in the list already"));
        }
    }
    match symbols.len() >= at_least {
        true => Ok(symbols.into_iter().collect()),
        false => Err(list.fault(format!("this list needs {at_least} or more words"))),
    }
}

/// A table of images, a cycle, or a list of cycles.
fn map(node: Node<'_>, builder: &Builder) -> Checked<Vec<(Symbol, Symbol)>> {
    let mut moves = indexmap::IndexMap::new();
    if node.is_table() {
        for entry in node.entries()? {
            let missing =
                || entry.fault(unknown(entry.key)).with_help(how_to_declare(builder, entry.key));
            moves.insert(
                builder.find(entry.key).ok_or_else(missing)?,
                symbol(builder, entry.value)?,
            );
        }
    } else {
        let items = node.items()?;
        for list in if items.iter().all(|item| item.is_list()) { items } else { vec![node] } {
            let cycle = distinct(list, builder, 2)?;
            for (&from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                if moves.insert(from, to).is_some() {
                    return Err(
                        list.fault(format!("`{}` is in two of these lists", builder.name(from)))
                    );
                }
            }
        }
    }
    match moves.iter().any(|(from, to)| from != to) {
        true => Ok(moves.into_iter().collect()),
        false => Err(node.fault("this map moves nothing")),
    }
}
