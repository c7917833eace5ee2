//! Trees as JSON: tool calls, records and lists, or terms that nest.

use super::json::{Json, Value};
use super::{Part, Quoting, Role};

/// Keys that say what an object is. `name` may also be a person's.
const OPERATORS: [&str; 14] = [
    "name",
    "function",
    "function_name",
    "tool",
    "tool_name",
    "api",
    "api_name",
    "method",
    "intent",
    "action",
    "op",
    "operator",
    "predicate",
    "type",
];
const ARGUMENTS: [&str; 6] = ["arguments", "args", "parameters", "params", "input", "slots"];

type Members<'a> = [(std::borrow::Cow<'a, str>, Json<'a>)];

pub(super) fn is_json(text: &str) -> bool {
    Json::parse_nested(text).is_some()
}

/// Whether the text is a list of strings, one of which is a sign such as `(`.
pub(super) fn is_token_list(text: &str) -> bool {
    let is_sign =
        |it: &String| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_punctuation());
    serde_json::from_str::<Vec<String>>(text).is_ok_and(|items| items.iter().any(is_sign))
}

/// Whether operators are commonly arguments of others, which makes them a language's words.
pub(super) fn are_terms(texts: &[&str]) -> bool {
    fn height(json: &Json<'_>) -> usize {
        match &json.value {
            Value::Object(members) => {
                let inside = members.iter().map(|(_, it)| height(it)).max().unwrap_or(0);
                // `{"type": "function", "function": {…}}` only wraps a call.
                let is_term = operator(members).is_some_and(|at| members[at].0 != "type");
                inside + usize::from(is_term && (inside > 0 || !is_arguments_of_call(members)))
            }
            Value::List(items) => items.iter().map(height).max().unwrap_or(0),
            _ => 0,
        }
    }
    fn is_arguments_of_call(members: &Members<'_>) -> bool {
        members.iter().any(|(key, it)| key != "name" && matches!(it.value, Value::Text(..)))
    }
    let trees = Vec::from_iter(texts.iter().filter_map(|text| Json::parse(text)));
    // The `name` among a call's arguments is one level, but never two.
    2 * trees.iter().filter(|tree| height(tree) > 1).count() > trees.len()
        && trees.iter().any(|tree| height(tree) > 2)
}

fn operator(members: &Members<'_>) -> Option<usize> {
    let with_key =
        |key| members.iter().position(|it| it.0 == key && matches!(it.1.value, Value::Text(..)));
    OPERATORS.into_iter().find_map(with_key)
}

pub(super) fn parts(text: &str, are_terms: bool) -> Option<Vec<Part<'_>>> {
    let (tree, mut parts) = (Json::parse(text)?, Vec::new());
    match are_terms {
        true => term(text, &tree, &mut parts),
        false => record(text, &tree, "", false, &mut parts),
    }
    Some(parts)
}

fn term<'a>(text: &'a str, json: &Json<'a>, parts: &mut Vec<Part<'a>>) {
    let mut arguments = Vec::new();
    match &json.value {
        Value::Object(members) => {
            let name = operator(members);
            for (at, (key, value)) in members.iter().enumerate() {
                match &value.value {
                    _ if Some(at) == name => term(text, value, parts),
                    Value::Object(inner) if ARGUMENTS.contains(&&**key) => {
                        arguments.extend(inner.iter().map(|(key, value)| (Some(key), value)));
                    }
                    Value::List(items) if ARGUMENTS.contains(&&**key) => {
                        arguments.extend(items.iter().map(|item| (None, item)));
                    }
                    _ => arguments.push((Some(key), value)),
                }
            }
            // A flag, such as whether a noun is definite, leaves it a leaf.
            let has_terms = arguments.iter().any(|(_, it)| !matches!(it.value, Value::Scalar(_)));
            if let Some(name) = parts.last_mut().filter(|_| name.is_some() && has_terms) {
                name.role = Role::Operator;
            }
        }
        Value::List(items) => arguments.extend(items.iter().map(|item| (None, item))),
        // A flag is a feature of its term, which other notations write as a sign.
        Value::Scalar(flag) if flag.starts_with(char::is_alphabetic) => {
            parts.push(Part::place(*flag))
        }
        _ => parts
            .extend(json.leaf().map(|(_, quoting)| Part::value(text, json.bytes.clone(), quoting))),
    }
    for (at, (key, value)) in arguments.iter().enumerate() {
        parts.push(Part::sign(if at == 0 { "(" } else { "," }));
        parts.extend(key.iter().flat_map(|&key| [Part::place(key.clone()), Part::sign("=")]));
        term(text, value, parts);
    }
    parts.extend((!arguments.is_empty()).then(|| Part::sign(")")));
}

/// The values at or under `place`, which is a function's name and the keys that lead from it.
fn record<'a>(
    text: &'a str,
    json: &Json<'_>,
    place: &str,
    in_call: bool,
    parts: &mut Vec<Part<'a>>,
) {
    match &json.value {
        Value::List(items) => {
            items.iter().for_each(|item| record(text, item, place, in_call, parts))
        }
        Value::Object(members) => {
            let has_arguments = members.iter().any(|(key, _)| ARGUMENTS.contains(&&**key));
            let name = operator(members)
                .filter(|&at| !in_call && (has_arguments || members[at].0 != "name"));
            let function = name.and_then(|at| members[at].1.leaf()).map(|(name, _)| name);
            parts.extend(
                function.iter().flat_map(|&it| [Part::place(it.to_owned()), Part::sign(",")]),
            );
            for (_, (key, value)) in members.iter().enumerate().filter(|&(at, _)| Some(at) != name)
            {
                let place = function.unwrap_or(place);
                match function.is_some() && ARGUMENTS.contains(&&**key) {
                    true => record(text, value, place, true, parts),
                    false if place.is_empty() => record(text, value, key, in_call, parts),
                    false => record(text, value, &format!("{place}.{key}"), in_call, parts),
                }
            }
        }
        Value::Text(inner, '"') if inner.starts_with('{') && is_json(inner) => {
            let (outer, mut inside) =
                (Part::value(text, json.bytes.clone(), Quoting::Escaped('"')), Vec::new());
            Json::parse(inner).inspect(|tree| record(inner, tree, place, in_call, &mut inside));
            parts.extend(inside.into_iter().map(|part| Part {
                bytes: outer.locate(text, part.bytes),
                text: part.text.into_owned().into(),
                role: part.role,
                quoting: if part.quoting == Quoting::Escaped('"') {
                    Quoting::EscapedTwice
                } else {
                    Quoting::Scalar
                },
            }));
        }
        _ => {
            let value =
                json.leaf().map(|(_, quoting)| Part::value(text, json.bytes.clone(), quoting));
            let place = if place.is_empty() { "item" } else { place };
            parts.extend(value.into_iter().flat_map(|value| Part::placed(place.to_owned(), value)));
        }
    }
}
