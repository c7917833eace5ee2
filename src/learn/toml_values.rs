//! Strings and lists in TOML, for the specs that are written from what was learned.

use toml_writer::{ToTomlValue, TomlStringBuilder};

const WIDTH: usize = 100;

pub(super) fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// A long list is wrapped over several lines.
pub(super) fn list(texts: &[String]) -> String {
    let mut lines = vec![String::new()];
    for item in texts.iter().map(|text| quoted(text)) {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = item,
            Some(line) if line.chars().count() + item.chars().count() + 5 <= WIDTH => {
                *line += &format!(", {item}")
            }
            _ => lines.push(item),
        }
    }
    match &lines[..] {
        [short] if short.len() <= WIDTH * 2 / 3 => format!("[{short}]"),
        _ => format!("[\n  {},\n]", lines.join(",\n  ")),
    }
}
