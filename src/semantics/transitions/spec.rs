//! The `[transitions]` section. `docs/reference/compositions.md` describes it.

use std::collections::BTreeSet;

use super::run_pattern::{Form, Piece, Variable as RunVariable};
use super::{Action, Transitions};
use crate::data::{Split, tokens};
use crate::lexicon::Lexicon;
use crate::lexicon::spec::excerpt::Excerpt;
use crate::lexicon::spec::node::{Checked, Node};
use crate::semantics::signatures::spec::field;

pub(crate) fn read(section: Node<'_>, lexicon: &Lexicon) -> Checked<Transitions> {
    section.with_keys(&["field", "shapes", "variables", "actions"])?;
    let listed = section.require("field")?;
    let fields = listed.one_or_more().into_iter().map(|node| field(node, lexicon));
    let fields: Vec<String> = fields.collect::<Checked<_>>()?;
    let first = fields.first().ok_or_else(|| listed.fault("this list is empty"))?;
    let entries = section.section("variables")?;
    let reader = PatternReader {
        names: entries.iter().map(|entry| entry.key).collect(),
        split: lexicon.split_of(first).unwrap_or_default(),
    };
    let variables = entries.iter().map(|entry| variable(entry.value, lexicon));
    let variables = variables.collect::<Checked<_>>()?;
    let mut shapes = Vec::new();
    for shape in section.get("shapes").map(Node::one_or_more).unwrap_or_default() {
        shapes.extend(reader.parts(shape, None)?);
    }
    let actions = section.require("actions")?.entries()?;
    let actions = actions.iter().map(|entry| reader.action(entry.value)).collect::<Checked<_>>()?;
    Ok(Transitions { fields, split: reader.split, variables, shapes, actions })
}

fn variable(table: Node<'_>, lexicon: &Lexicon) -> Checked<RunVariable> {
    table.with_keys(&["of", "min", "max", "distinct"])?;
    let count = |key| {
        table.optional(key, |node| {
            usize::try_from(node.integer()?).map_err(|_| node.fault("this cannot be negative"))
        })
    };
    let length = match (count("min")?, count("max")?) {
        (None, None) => 1..=1,
        (min, max) => min.unwrap_or(1)..=max.unwrap_or(usize::MAX),
    };
    let distinct = count("distinct")?.unwrap_or(0);
    if length.is_empty() || distinct > *length.end() {
        return Err(table
            .fault("no run of tokens fits this variable")
            .with_help("`max` must be at least `min` and `distinct`".to_owned()));
    }
    let tokens = table.optional("of", |node| allowed_tokens(node, lexicon))?;
    Ok(RunVariable { tokens, length, distinct })
}

/// A list of tokens, or the name of one of the lexicon's types.
fn allowed_tokens(node: Node<'_>, lexicon: &Lexicon) -> Checked<BTreeSet<String>> {
    if node.is_list() {
        return Ok(node.words()?.into_iter().collect());
    }
    let name = Excerpt::of(node)?;
    let types = || lexicon.structure().types();
    let relation = types().find(|relation| relation.name == name.text).ok_or_else(|| {
        let advice = "declare it under `[types]`, or list the tokens in square brackets";
        name.unknown("type", types().map(|relation| relation.name.as_str()), advice)
    })?;
    Ok(relation.tuples().flatten().map(|&symbol| lexicon.text(symbol).to_owned()).collect())
}

struct PatternReader<'a> {
    names: Vec<&'a str>,
    split: Split,
}

impl PatternReader<'_> {
    fn action(&self, table: Node<'_>) -> Checked<Action> {
        let from = self.parts(table.with_keys(&["from", "to"])?.require("from")?, None)?;
        let index = |piece: &Piece| match piece {
            Piece::Run(index, _) => Some(*index),
            Piece::Token(_) => None,
        };
        let bound: Vec<usize> = from.iter().flatten().filter_map(index).collect();
        let node = table.require("to")?;
        let to = self.parts(node, Some(&bound))?;
        if to.len() != from.len() {
            return Err(node
                .fault(format!("`from` has {} parts, and `to` has {}", from.len(), to.len()))
                .with_help("spaces separate the parts, and each has one result".to_owned()));
        }
        Ok(Action { from, to })
    }

    /// One pattern for each part. A result may use only the variables in `bound`.
    fn parts(&self, node: Node<'_>, bound: Option<&[usize]>) -> Checked<Vec<Vec<Piece>>> {
        let whole = Excerpt::of(node)?;
        let mut parts = vec![Vec::new()];
        let mut at = 0;
        while let Some(rest) = whole.text.get(at..).filter(|rest| !rest.is_empty()) {
            let literal = rest.find(|c: char| c == '{' || c.is_whitespace()).unwrap_or(rest.len());
            let mut pieces: Vec<Piece> = Vec::new();
            if literal > 0 {
                pieces.extend(
                    tokens(&rest[..literal], self.split).map(|t| Piece::Token(t.text.into())),
                );
                at += literal;
            } else if rest.starts_with('{') {
                let unclosed = || whole.slice(at..at + 1).fault("this `{` is never closed");
                let end = at + rest.find('}').ok_or_else(unclosed)?;
                pieces.push(self.run(whole.slice(at + 1..end), bound)?);
                at = end + 1;
            } else {
                parts.push(Vec::new());
                at += rest.len() - rest.trim_start().len();
            }
            if let Some(part) = parts.last_mut() {
                part.append(&mut pieces);
            }
        }
        if at == 0 { Err(node.fault("this pattern is empty")) } else { Ok(parts) }
    }

    /// What stands between braces: `units`, `units | reverse` or `units | fill x`.
    fn run(&self, text: Excerpt<'_>, bound: Option<&[usize]>) -> Checked<Piece> {
        let (name, form) = text.head("|");
        let index = self.names.iter().position(|known| *known == name.text).ok_or_else(|| {
            let advice = "declare it under `[transitions.variables]`";
            name.unknown("variable", self.names.iter().copied(), advice)
        })?;
        if bound.is_some_and(|bound| !bound.contains(&index)) {
            return Err(name.fault(format!("`{}` is not in this action's `from`", name.text)));
        }
        let Some(form) = form else { return Ok(Piece::Run(index, Form::Plain)) };
        if bound.is_none() {
            return Err(form.fault("only `to` can change a run"));
        }
        match form.text.split_whitespace().collect::<Vec<_>>()[..] {
            ["reverse"] => Ok(Piece::Run(index, Form::Reversed)),
            ["fill", token] if tokens(token, self.split).count() == 1 => {
                Ok(Piece::Run(index, Form::Filled(token.to_owned())))
            }
            ["fill", ..] => Err(form.fault("`fill` takes one token")),
            _ => Err(form.unknown("change", ["reverse"], "write `reverse`, or `fill` and a token")),
        }
    }
}
