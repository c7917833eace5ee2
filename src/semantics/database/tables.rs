//! Schemas without their rows, as a `tables.json` lists them.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use super::connection::quoted;
use crate::data::Encoding;
use crate::data::files::read_text;
use crate::{Error, InputError, Result};

#[derive(Deserialize)]
struct Schema {
    db_id: String,
    table_names_original: Vec<String>,
    /// Each after the number of its table. That of `*` is -1.
    column_names_original: Vec<(i64, String)>,
}

/// For each database, the statements that create its tables.
pub(super) fn read(path: &Path, encoding: Encoding) -> Result<IndexMap<String, Vec<String>>> {
    let help = "a database is a SQLite file, a folder of them, or a tables.json".to_owned();
    let text = match read_text(path, encoding) {
        Ok(text) if text.trim_start().starts_with(['[', '{']) => text,
        Err(error @ Error::Io { .. }) => return Err(error),
        Err(error) if path.extension().is_some_and(|it| it == "json") => return Err(error),
        _ => {
            let fault = InputError::in_file(path.display(), "this is no SQLite database");
            return Err(fault.with_help(help).into());
        }
    };
    let schemas: Vec<Schema> = serde_json::from_str(&text).map_err(|error| {
        let cause = error.to_string().replace(&format!(" line {}", error.line()), "");
        let cause = format!("this is no list of schemas: {cause}");
        InputError::at_line(path.display(), error.line(), cause).with_help(help)
    })?;
    Ok(schemas.into_iter().map(|schema| (schema.db_id.clone(), statements(&schema))).collect())
}

fn statements(schema: &Schema) -> Vec<String> {
    // SQLite refuses a name twice in any case.
    let mut columns = vec![IndexMap::new(); schema.table_names_original.len()];
    for (table, name) in &schema.column_names_original {
        let of_table = usize::try_from(*table).ok().and_then(|at| columns.get_mut(at));
        of_table.into_iter().for_each(|it| _ = it.insert(name.to_ascii_lowercase(), quoted(name)));
    }
    let tables = schema.table_names_original.iter().zip(columns);
    tables
        .filter(|(name, columns)| {
            !name.to_ascii_lowercase().starts_with("sqlite_") && !columns.is_empty()
        })
        .map(|(name, columns)| {
            let columns = Vec::from_iter(columns.into_values()).join(", ");
            format!("CREATE TABLE IF NOT EXISTS {} ({columns})", quoted(name))
        })
        .collect()
}
