//! The tools that a row declares.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::validator::{SchemaFault, Validator, standardised};
use super::{Conversation, Speaker};
use crate::data::files::folded;
use crate::data::tree::json::Json;
use crate::data::{Example, Examples};

const SCHEMAS: [&str; 4] = ["parameters", "input_schema", "inputSchema", "arguments"];
/// The declarations that stay compiled. A large file may have others in every row.
const MOST_CACHED: usize = 4096;
/// The rows that show which columns declare tools.
const SAMPLE: usize = 200;

pub(in crate::data) fn is_named_as_tools(column: &str) -> bool {
    matches!(&*folded(column), "tools" | "functions")
}

/// Whether the text looks like a JSON Schema, or like tools that have one.
pub(in crate::data) fn declares_tools(text: &str) -> bool {
    let has_key =
        |key: &str| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{key}{quote}")));
    (has_key("properties") || has_key("parameters")) && (has_key("type") || has_key("description"))
}

#[derive(Debug)]
pub(crate) struct Tool {
    /// Empty for a schema that stands alone.
    name: String,
    schema: Value,
    validator: OnceLock<Option<Validator>>,
}

/// The tools of one row. The list is empty if their declaration cannot be read.
#[derive(Debug)]
pub(crate) struct Tools(Vec<Tool>);

/// Finds the tools of each row of a table.
#[derive(Debug)]
pub(crate) struct Toolbox {
    columns: Vec<usize>,
    conversation: Option<usize>,
    cache: Mutex<FxHashMap<String, Arc<Tools>>>,
}

impl Toolbox {
    pub(crate) fn of(examples: &Examples) -> Self {
        let (all, conversation) = (examples.columns(), examples.conversation_column());
        let mut declares = Vec::from_iter(all.iter().map(|it| is_named_as_tools(&it.name)));
        let is_named = declares.contains(&true);
        for (column, cell) in examples.sample(SAMPLE).flat_map(Example::cells).filter(|_| !is_named)
        {
            declares[column] = declares[column]
                || Some(column) != conversation
                    && cell.text.starts_with(['[', '{'])
                    && declares_tools(cell.text);
        }
        let columns = (0..all.len()).filter(|&at| declares[at]).collect();
        Self { columns, conversation, cache: Mutex::default() }
    }

    /// `None` if the row declares none.
    pub(crate) fn tools(&self, row: Example<'_>) -> Option<Arc<Tools>> {
        let cells = self.columns.iter().filter_map(|&column| row.cell(column));
        // A list of names alone has no schemas.
        let cells = cells.filter(|cell| cell.text.contains('{'));
        let mut texts = Vec::from_iter(cells.map(|cell| cell.text.to_owned()));
        if texts.is_empty() {
            texts.push(in_system_prompt(row.cell(self.conversation?)?.text)?);
        }
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.len() >= MOST_CACHED {
            cache.clear();
        }
        let tools = cache.entry(texts.join("\n")).or_insert_with(|| {
            let mut tools = Vec::new();
            for text in &texts {
                // One list, or one tool on each line.
                let whole = Json::parse(text).map(|it| vec![it]);
                let all = whole.unwrap_or_else(|| text.lines().filter_map(Json::parse).collect());
                all.iter().for_each(|json| collect(&json.to_value(), &mut tools));
            }
            Arc::new(Tools(tools))
        });
        Some(Arc::clone(tools))
    }
}

/// The JSON of a system prompt that declares tools, with one value on each line.
fn in_system_prompt(cell: &str) -> Option<String> {
    // Each brace that opens no JSON costs a pass.
    const MOST_TRIES: usize = 256;
    let conversation = cell.contains("parameters").then(|| Conversation::parse(cell).ok())??;
    let prompts = conversation.turns.iter().filter(|turn| turn.speaker == Speaker::System);
    let mut found = Vec::new();
    for mut rest in prompts.flat_map(|turn| &turn.texts).map(|it| &*it.text) {
        for _ in 0..MOST_TRIES {
            let Some(start) = rest.find('{') else { break };
            let json = Json::parse_start(&rest[start..]);
            let end = start + json.as_ref().map_or(1, |it| it.bytes.end);
            found.extend(
                json.filter(|_| declares_tools(&rest[start..end]))
                    .map(|it| it.to_value().to_string()),
            );
            rest = &rest[end..];
        }
    }
    (!found.is_empty()).then(|| found.join("\n"))
}

fn collect(json: &Value, tools: &mut Vec<Tool>) {
    let mut add = |name: &str, schema: &Value| {
        let (name, schema) = (name.to_owned(), standardised(schema));
        tools.push(Tool { name, schema, validator: OnceLock::new() });
    };
    match (json, json["name"].as_str()) {
        (_, Some(name)) => {
            let mut schemas = SCHEMAS.into_iter().map(|key| &json[key]);
            add(name, schemas.find(|it| !it.is_null()).unwrap_or(&Value::Bool(true)));
        }
        _ if json["properties"].is_object() => add("", json),
        (Value::Array(items), _) => items.iter().for_each(|it| collect(it, tools)),
        (Value::Object(members), _) => members.values().for_each(|it| collect(it, tools)),
        (Value::String(text), _) => {
            Json::parse_nested(text).inspect(|it| collect(&it.to_value(), tools));
        }
        _ => {}
    }
}

impl Tools {
    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(|tool| tool.name.as_str())
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Tool> {
        let find = |name: &str| self.0.iter().find(|tool| tool.name == name);
        find(name).or_else(|| find(""))
    }
}

impl Tool {
    /// Whether all that differs between these arguments is within the schema. `None` if that does
    /// not compile.
    pub(crate) fn allows(&self, old: &Value, new: &Value) -> Option<bool> {
        Some(self.validator()?.allows(old, new))
    }

    /// Whether the arguments fit the schema. `None` if that does not compile.
    pub(crate) fn check(&self, arguments: &Value) -> Option<Result<(), SchemaFault>> {
        Some(self.validator()?.fault(arguments).map_or(Ok(()), Err))
    }

    /// The names of its parameters, if it lists them and provides for no others.
    pub(crate) fn parameters(&self) -> Option<impl ExactSizeIterator<Item = &str> + Clone> {
        let others =
            ["additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "$ref", "if"];
        let is_open = others.iter().any(|&key| self.schema.get(key).is_some_and(|it| *it != false));
        let listed = self.schema["properties"].as_object().filter(|_| !is_open)?;
        Some(listed.keys().map(String::as_str))
    }

    fn validator(&self) -> Option<&Validator> {
        self.validator.get_or_init(|| Validator::compile(&self.schema)).as_ref()
    }

    /// The schema of the argument that these keys lead to, or null. It follows no reference.
    pub(crate) fn property(&self, keys: &[String]) -> &Value {
        keys.iter().fold(&self.schema, |schema, key| {
            &schema.get("items").unwrap_or(schema)["properties"][key]
        })
    }
}
