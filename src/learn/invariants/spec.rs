//! Invariants as the `[[invariants]]` of a spec.

use std::path::Path;

use serde_json::Value;
use toml_writer::ToTomlKey;

use super::{Entry, Invariants, KINDS};
use crate::data::Encoding;
use crate::data::files::{input_name, read_text};
use crate::learn::toml_values::{list, quoted};
use crate::lexicon::Lines;
use crate::lexicon::spec::node::{Checked, Node};
use crate::lexicon::spec::{Source, VERSION};
use crate::{InputError, Result};

const SECTION: &str = "invariants";

impl Invariants {
    /// Reads those of a TOML spec.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or has no `invariants`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&read_text(path.as_ref(), Encoding::default())?, &input_name(path.as_ref()))
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    ///
    /// # Errors
    ///
    /// If the text has a mistake, or has no `invariants`.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let source = Source::new(name, text);
        let none = || {
            InputError::in_file(name, "this spec has no [[invariants]]")
                .with_help("`lexsym induce TRAIN --invariants-out FILE` writes some".to_owned())
        };
        if source.is_json() {
            return Err(none().into());
        }
        Ok(source.read_toml(|root, builder| {
            let columns = source.finish(builder).columns().into_iter();
            let columns =
                columns.flat_map(|(field, all)| all.into_iter().map(move |it| (field.clone(), it)));
            Ok(Self { columns: columns.collect(), ..Self::of_spec(root)?.ok_or_else(none)? })
        })?)
    }

    pub(crate) fn of_spec(root: Node<'_>) -> Checked<Option<Self>> {
        root.optional(SECTION, |tables| {
            let lines = Lines::of(root.source.text);
            let entries =
                tables.one_or_more().into_iter().map(|it| entry(it, lines.at(it.start())));
            let (entries, file) =
                (entries.collect::<Checked<_>>()?, Some(root.source.name.to_owned()));
            Ok(Self { entries, file, ..Self::default() })
        })
    }

    /// The invariants as a spec, which [`Self::parse`] reads.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![
            "# Learned by `lexsym induce`. Edit it, and pass it to `lexsym verify --invariants`."
                .to_owned(),
            format!("version = {VERSION}"),
        ];
        lines.extend(self.entries.is_empty().then(|| format!("{SECTION} = []")));
        lines.extend((!self.columns.is_empty()).then(|| "\n[fields]".to_owned()));
        for columns in self.columns.chunk_by(|a, b| a.0 == b.0) {
            let names = Vec::from_iter(columns.iter().map(|it| it.1.clone()));
            lines.push(format!("{}.columns = {}", columns[0].0.to_toml_key(), list(&names)));
        }
        for entry in &self.entries {
            lines.push(format!(
                "\n# {}\n[[{SECTION}]]\nkind = {}",
                entry.statement(),
                quoted(entry.kind.name)
            ));
            lines.extend(entry.support.map(|[held, rows]| format!("holds_in = [{held}, {rows}]")));
            for (key, value) in members(&entry.invariant.settings()) {
                // A table of lists has a line for each.
                match value
                    .as_object()
                    .filter(|it| !it.is_empty() && it.values().all(Value::is_array))
                {
                    Some(all) => lines.extend(
                        all.iter()
                            .map(|it| format!("{key}.{} = {}", it.0.to_toml_key(), written(it.1))),
                    ),
                    None => lines.push(format!("{key} = {}", written(value))),
                }
            }
        }
        lines.join("\n") + "\n"
    }
}

fn entry(table: Node<'_>, line: usize) -> Checked<Entry> {
    let names = KINDS.each_ref().map(|it| it.name);
    let (mut settings, mut support) = (serde_json::Map::new(), None);
    let entries = table.entries()?;
    let kind = &KINDS[table.require("kind")?.choice("kind of invariant", &names)?];
    for entry in entries.iter().filter(|it| it.key != "kind") {
        match (entry.key, json(entry.value)?) {
            ("holds_in", counts) => {
                let fault = |_| entry.value.fault("expected two counts of rows, such as [98, 100]");
                support = Some(serde_json::from_value(counts).map_err(fault)?);
            }
            (key, value) => _ = settings.insert(key.to_owned(), value),
        }
    }
    let invariant = (kind.read)(settings.into()).map_err(|error| {
        let cause = error.to_string().replace("field", "key").replace("variant", "choice");
        let is_meant = |it: &&crate::lexicon::spec::node::Entry<'_>| {
            let word = it.value.text().unwrap_or(it.key);
            cause.starts_with(&format!("unknown key `{}`", it.key))
                || cause.starts_with(&format!("unknown choice `{word}`"))
        };
        entries
            .iter()
            .find(is_meant)
            .map_or_else(|| table.fault(cause.clone()), |it| it.fault(cause.clone()))
    })?;
    Ok(Entry { kind, invariant, support, line })
}

fn json(node: Node<'_>) -> Checked<Value> {
    if node.is_table() {
        node.entries()?.iter().map(|it| Ok((it.key, json(it.value)?))).collect()
    } else if node.is_list() {
        node.items()?.into_iter().map(json).collect()
    } else if node.is_integer() {
        node.integer().map(Value::from)
    } else if node.is_boolean() {
        node.boolean().map(Value::from)
    } else {
        node.text().map(Value::from)
    }
}

/// The keys and values of an object, without those that are null or false.
fn members(object: &Value) -> impl Iterator<Item = (String, &Value)> {
    let members = object.as_object().into_iter().flatten();
    members
        .filter(|it| !it.1.is_null() && *it.1 != false)
        .map(|(key, value)| (key.to_toml_key(), value))
}

fn written(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            list(&Vec::from_iter(items.iter().filter_map(|it| Some(it.as_str()?.to_owned()))))
        }
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(written)).join(", "))
        }
        Value::Object(_) => {
            let members = members(value).map(|(key, value)| format!("{key} = {}", written(value)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        _ => value.to_string(),
    }
}
