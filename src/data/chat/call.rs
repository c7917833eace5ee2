//! The tool calls in a target.

use crate::data::tree::json::{Json, Step, Value};

const NAMES: [&str; 6] = ["name", "function", "function_name", "tool", "tool_name", "api_name"];
const ARGUMENTS: [&str; 5] = ["arguments", "args", "parameters", "params", "input"];

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) name: String,
    /// The arguments as a whole.
    pub(crate) json: serde_json::Value,
    pub(crate) arguments: Vec<Argument>,
}

/// One leaf of a call's arguments.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Argument {
    /// The keys that lead to it. The items of a list share theirs.
    pub(crate) keys: Vec<String>,
    /// With its escapes undone.
    pub(crate) value: String,
    pub(crate) is_string: bool,
}

/// The parts of a call, which may be wrapped as `{"type": "function", "function": {…}}`.
pub(super) fn name_and_arguments<'j, 'a>(
    call: &'j Json<'a>,
) -> Option<(&'j str, Option<&'j Json<'a>>)> {
    let call = call.get("function").filter(|it| it.get("name").is_some()).unwrap_or(call);
    let name = NAMES.into_iter().find_map(|key| call.get(key)?.as_text())?;
    Some((name, ARGUMENTS.into_iter().find_map(|key| call.get(key))))
}

impl Call {
    /// The calls that have arguments, at any depth. One inside the arguments of another is not listed.
    pub(crate) fn all_in(target: &str) -> Vec<Self> {
        let mut calls = Vec::new();
        Json::parse_nested(target).inspect(|json| collect(json, &mut calls));
        calls
    }

    /// A target with no calls, as the arguments of a tool that has no name.
    pub(crate) fn bare(target: &str) -> Option<Self> {
        Some(Self::new("", &Json::parse_nested(target)?))
    }

    fn new(name: &str, json: &Json<'_>) -> Self {
        if let Some(inner) = json.as_text().and_then(Json::parse) {
            return Self::new(name, &inner);
        }
        let mut arguments = Vec::new();
        json.each_leaf(&mut |path, leaf| {
            let keys = path.iter().filter_map(|step| match step {
                Step::Key(key) => Some((*key).to_owned()),
                Step::Item(..) => None,
            });
            arguments.push(Argument {
                keys: keys.collect(),
                value: leaf.leaf().map_or("", |it| it.0).to_owned(),
                is_string: leaf.as_text().is_some(),
            });
        });
        Self { name: name.to_owned(), json: json.to_value(), arguments }
    }
}

fn collect(json: &Json<'_>, calls: &mut Vec<Call>) {
    match (&json.value, name_and_arguments(json)) {
        (_, Some((name, Some(arguments)))) => calls.push(Call::new(name, arguments)),
        (Value::Object(members), _) => members.iter().for_each(|(_, it)| collect(it, calls)),
        (Value::List(items), _) => items.iter().for_each(|it| collect(it, calls)),
        _ => {}
    }
}

impl Argument {
    pub(crate) fn key(&self) -> &str {
        self.keys.last().map_or("", String::as_str)
    }

    /// The value as a number, even if it is written as a string.
    pub(crate) fn number(&self) -> Option<f64> {
        let is_numeral =
            self.value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        is_numeral.then(|| self.value.parse().ok())?
    }
}
