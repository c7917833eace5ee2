//! Asking the model, in batches and once for each source, and telling when two answers are the same.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Model, ProbeOptions};
use crate::data::tree::json::{Json, Value};
use crate::data::{Split, composed, tokens};
use crate::wording::counted;
use crate::{Error, Result};

pub(super) struct Answers<'a> {
    model: &'a dyn Model,
    options: &'a ProbeOptions<'a>,
    known: FxHashMap<String, String>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(model: &'a dyn Model, options: &'a ProbeOptions<'a>) -> Self {
        Self { model, options, known: FxHashMap::default() }
    }

    pub(super) fn ask<'s>(&mut self, sources: impl Iterator<Item = &'s String>) -> Result<()> {
        let new: IndexSet<&String> = sources.filter(|it| !self.known.contains_key(*it)).collect();
        let (needed, new) = (self.len() + new.len(), Vec::from_iter(new.into_iter().cloned()));
        for batch in new.chunks(self.options.batch) {
            self.options.progress.inspect(|tell| tell(self.len(), needed));
            let targets = self.model.answer(batch)?;
            if targets.len() != batch.len() {
                let (given, asked) = (counted(targets.len(), "target"), batch.len());
                return Err(Error::Usage(format!("the model gave {given} in place of {asked}")));
            }
            self.known.extend(batch.iter().cloned().zip(targets));
        }
        Ok(())
    }

    /// The answer to a source that has been asked.
    pub(super) fn to(&self, source: &str) -> &str {
        self.known.get(source).map_or("", String::as_str)
    }

    pub(super) fn are_all_the_same(&self) -> bool {
        let first = self.known.values().next();
        self.len() > 1 && self.known.values().all(|it| Some(it) == first)
    }

    pub(super) fn len(&self) -> usize {
        self.known.len()
    }
}

/// A text that is equal for answers that differ only in spacing, or in the order of JSON's keys.
pub(super) fn canonical(answer: &str) -> String {
    let answer = composed(answer.trim());
    match Json::parse_nested(&answer) {
        Some(json) => spell(&json),
        None => Vec::from_iter(tokens(&answer, Split::Unspaced).map(|it| it.text)).join(" "),
    }
}

fn spell(json: &Json<'_>) -> String {
    match &json.value {
        Value::Object(members) => {
            let mut members =
                Vec::from_iter(members.iter().map(|(key, it)| format!("{key:?}:{}", spell(it))));
            members.sort_unstable();
            format!("{{{}}}", members.join(","))
        }
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(spell)).join(",")),
        // A call's arguments are often JSON in a string.
        Value::Text(text, _) => match Json::parse_nested(text) {
            Some(inner) => format!("'{}'", inner.to_value()),
            None => format!("{text:?}"),
        },
        Value::Scalar(text) => (*text).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::canonical;

    #[test]
    fn only_spacing_and_the_order_of_keys_are_ignored() {
        for (a, b, is_same) in [
            ("f(a, b)", " f ( a ,b )\n", true),
            ("1 2", "12", false),
            (
                r#"{"a": 1, "b": "{\"c\": 2, \"d\": 3}"}"#,
                r#"{"b":"{\"d\":3,\"c\":2}","a":1}"#,
                true,
            ),
            (r#"{"a": 1}"#, r#"{"a": "1"}"#, false),
            ("[1, 2]", "[2, 1]", false),
        ] {
            assert_eq!(canonical(a) == canonical(b), is_same, "{a} and {b}");
        }
    }
}
