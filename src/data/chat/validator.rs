//! Checking arguments against a JSON Schema, with nothing loaded from a file or the network.

use std::fmt;

use boon::{Compiler, Draft, ErrorKind, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::{Value, json};

/// Only a name: no loader knows its scheme.
const ADDRESS: &str = "lexsym:///schema.json";
/// The values and the depth that a schema may have with its references written out. A few
/// references can stand for billions, and the validator recurses.
const MOST_VALUES: usize = 50_000;
const MOST_DEPTH: usize = 32;

pub(super) struct Validator {
    schemas: Schemas,
    root: SchemaIndex,
}

/// Why arguments do not fit their schema.
pub(crate) struct SchemaFault {
    /// A JSON pointer to the value, which is empty for the arguments as a whole.
    pub(crate) pointer: String,
    pub(crate) cause: String,
    /// JSON Schema leaves it open whether a `format` binds.
    pub(crate) is_format: bool,
}

impl Validator {
    pub(super) fn compile(schema: &Value) -> Option<Self> {
        is_bounded(schema, schema, 0, &mut { MOST_VALUES }).then_some(())?;
        // Tools seldom name their draft, and a tuple or an exclusive bound may be spelled the old way.
        [Draft::V2020_12, Draft::V7, Draft::V4].into_iter().find_map(|draft| {
            let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
            // The default loader reads `file:` addresses. This one has no schemes.
            compiler.use_loader(Box::new(SchemeUrlLoader::new()));
            compiler.set_default_draft(draft);
            compiler.enable_format_assertions();
            compiler.add_resource(ADDRESS, schema.clone()).ok()?;
            let root = compiler.compile(ADDRESS, &mut schemas).ok()?;
            Some(Self { schemas, root })
        })
    }

    pub(super) fn fault(&self, arguments: &Value) -> Option<SchemaFault> {
        let error = self.schemas.validate(arguments, self.root).err()?;
        let all = faults(&error).into_iter().map(|it| SchemaFault {
            pointer: it.instance_location.to_string(),
            cause: it.kind.to_string(),
            is_format: matches!(it.kind, ErrorKind::Format { .. }),
        });
        // The validator's own order differs from run to run.
        all.min_by_key(|it| (it.is_format, it.pointer.clone(), it.cause.clone()))
    }

    /// Trusted rows break their schemas too. Such a fault may stay, if it is in nothing that changed.
    pub(super) fn allows(&self, old: &Value, new: &Value) -> bool {
        let Err(error) = self.schemas.validate(new, self.root) else { return true };
        let Err(known) = self.schemas.validate(old, self.root) else { return false };
        let known = Vec::from_iter(faults(&known).into_iter().map(identity));
        faults(&error).into_iter().all(|fault| {
            let at = fault.instance_location.to_string();
            let is_of_keys = matches!(
                fault.kind,
                ErrorKind::Required { .. } | ErrorKind::AdditionalProperties { .. }
            );
            (is_of_keys || old.pointer(&at) == new.pointer(&at)) && known.contains(&identity(fault))
        })
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}

/// The errors that have no further cause.
fn faults<'e, 's, 'v>(error: &'e ValidationError<'s, 'v>) -> Vec<&'e ValidationError<'s, 'v>> {
    if error.causes.is_empty() {
        vec![error]
    } else {
        error.causes.iter().flat_map(faults).collect()
    }
}

fn identity(fault: &ValidationError<'_, '_>) -> String {
    format!("{} {} {}", fault.instance_location, fault.schema_url, fault.kind)
}

/// Whether each reference points into the schema itself, and following them all soon ends.
fn is_bounded(root: &Value, part: &Value, depth: usize, budget: &mut usize) -> bool {
    if depth > MOST_DEPTH || *budget == 0 {
        return false;
    }
    *budget -= 1;
    let mut check = |inner| is_bounded(root, inner, depth + 1, budget);
    match part {
        Value::Array(items) => items.iter().all(check),
        Value::Object(members) => {
            members.iter().all(|(key, value)| match (&**key, value.as_str()) {
                ("$ref", Some(address)) => address
                    .strip_prefix('#')
                    .and_then(|it| root.pointer(it))
                    .is_some_and(&mut check),
                ("$dynamicRef" | "$recursiveRef", Some(_)) => false,
                // It would change what a reference points to.
                ("$id", Some(_)) => depth == 0,
                _ => check(value),
            })
        }
        _ => true,
    }
}

/// The schema without the slips that are usual in tools: Python's names of types, a `required` that
/// is true or false, and properties that stand alone.
pub(super) fn standardised(schema: &Value) -> Value {
    let is_property = |(key, it): (&String, &Value)| {
        !matches!(&**key, "properties" | "items" | "additionalProperties" | "not" | "if" | "then")
            && it.get("type").is_some_and(Value::is_string)
    };
    let mut schema = match schema {
        Value::Object(members) if members.iter().all(is_property) => json!({"properties": schema}),
        _ => schema.clone(),
    };
    standardise(&mut schema);
    schema
}

fn standardise(schema: &mut Value) {
    let Some(members) = schema.as_object_mut() else {
        return schema.as_array_mut().into_iter().flatten().for_each(standardise);
    };
    members.retain(|key, value| match (&**key, &*value) {
        ("required", Value::Bool(_)) => false,
        // A table of records fills the keys that a row lacks with null.
        (_, Value::Null) => key == "const",
        ("type", Value::String(name)) => !name.eq_ignore_ascii_case("any"),
        _ => true,
    });
    for (key, value) in members {
        match (&**key, value) {
            ("type", Value::String(name)) => *name = json_type(name),
            ("properties" | "$defs" | "definitions", Value::Object(schemas)) => {
                schemas.retain(|_, it| !it.is_null());
                schemas.values_mut().for_each(standardise);
            }
            (
                "items" | "prefixItems" | "additionalProperties" | "anyOf" | "oneOf" | "allOf",
                it,
            ) => {
                standardise(it);
            }
            _ => {}
        }
    }
}

/// `List[int]` and `str, optional` are named by their first words.
fn json_type(name: &str) -> String {
    let name = name.split(['[', ',']).next().unwrap_or_default().trim().to_lowercase();
    match &*name {
        "dict" => "object",
        "list" | "tuple" | "set" => "array",
        "str" => "string",
        "int" | "long" => "integer",
        "float" | "double" => "number",
        "bool" => "boolean",
        other => other,
    }
    .to_owned()
}
