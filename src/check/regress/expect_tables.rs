//! The `[[expect]]` tables of a spec.

use super::rows::Rows;
use super::{Claim, Expectation, assertion};
use crate::lexicon::spec::condition::Universal;
use crate::lexicon::spec::node::{Checked, Entry, Node};
use crate::lexicon::spec::relations::{how_to_declare, symbol, unknown};
use crate::lexicon::spec::{EXPECT_KEYS, expect_tables};
use crate::lexicon::{Builder, Lines, Symbol};
use crate::semantics::has_procedure;

/// Past this, a count is not written out.
const MAX_DIGITS: usize = 1000;
/// These go with other keys, and claim nothing by themselves.
const COMPANIONS: [&str; 3] = ["name", "relation", "then"];

struct Reader<'a> {
    root: Node<'a>,
    builder: &'a Builder,
    lines: Lines,
}

pub(super) fn read(root: Node<'_>, builder: &Builder) -> Checked<Vec<Expectation>> {
    let reader = Reader { root, builder, lines: Lines::of(root.source.text) };
    let mut expectations = Vec::new();
    for table in expect_tables(root)? {
        let name = table.optional("name", Node::word)?;
        let mut entries = table.entries()?;
        check_companions(&entries)?;
        entries.retain(|entry| !COMPANIONS.contains(&entry.key));
        if entries.is_empty() {
            let keys = Vec::from_iter(EXPECT_KEYS.into_iter().filter(|k| !COMPANIONS.contains(k)));
            let help = format!("give it one of: {}", keys.join(", "));
            return Err(table.fault("this expects nothing").with_help(help));
        }
        for entry in &entries {
            let line = reader.lines.at(entry.key_span.start);
            let claims = reader.claims(table, entry)?;
            let is_alone = entries.len() == 1 && claims.len() == 1;
            for claim in claims {
                let part = match claim {
                    Claim::Relation(_, assertion::Assertion::Is(property)) => property.name(),
                    _ => entry.key,
                };
                let name =
                    name.clone().map(|it| if is_alone { it } else { format!("{it} ({part})") });
                expectations.push(Expectation { name, line, claim });
            }
        }
    }
    Ok(expectations)
}

/// A key that lacks its partner would be passed over, and what it says would go untested.
fn check_companions(entries: &[Entry<'_>]) -> Checked<()> {
    for entry in entries {
        let partners: &[&str] = match entry.key {
            "relation" => &assertion::KEYS,
            key if assertion::KEYS.contains(&key) => &["relation"],
            "for_all" => &["then"],
            "then" => &["for_all"],
            "symmetric" if !entry.value.is_list() => {
                return Err(entry.value.fault("expected a list of words").with_help(
                    r#"of a relation, say `relation = "NAME"` and `is = "symmetric"`"#.to_owned(),
                ));
            }
            _ => continue,
        };
        if !entries.iter().any(|other| partners.contains(&other.key)) {
            let partners = partners.join("` or `");
            return Err(entry.fault(format!("`{}` needs `{partners}` in its table", entry.key)));
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn claims(&self, table: Node<'_>, entry: &Entry<'_>) -> Checked<Vec<Claim>> {
        let (node, builder) = (entry.value, self.builder);
        Ok(vec![match entry.key {
            "order" => Claim::Order(count(node)?),
            "homomorphisms" => Claim::Homomorphisms(count(node)?),
            "orbit" => Claim::Orbit(distinct(node, builder, 1)?),
            "symmetric" => Claim::Symmetric(distinct(node, builder, 2)?),
            "not_symmetric" => Claim::NotSymmetric(distinct(node, builder, 2)?),
            "holds" => Claim::Holds(map(node, builder)?),
            "does_not_hold" => Claim::DoesNotHold(map(node, builder)?),
            "for_all" => {
                let then = table.require("then")?;
                let text = format!("if {} then {}", node.text()?, then.text()?);
                let one_line = Vec::from_iter(text.split_whitespace()).join(" ");
                Claim::ForAll(one_line, Box::new(Universal::read(node, then, builder)?))
            }
            "valid" | "invalid" if !has_procedure(self.root) => {
                return Err(entry
                    .fault("this spec has nothing that judges rows")
                    .with_help("add [grammar], [signatures] or [transitions]".to_owned()));
            }
            "valid" | "invalid" => Claim::Rows(Rows::read(entry, builder, &self.lines)?),
            _ => {
                let relation = assertion::relation(table.require("relation")?, builder)?;
                let assertions = assertion::read(entry, relation, builder)?;
                return Ok(assertions
                    .into_iter()
                    .map(|it| Claim::Relation(relation, it))
                    .collect());
            }
        }])
    }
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
