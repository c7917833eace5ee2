//! Files of part-of-speech tags.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::{Encoding, read_text};
use crate::data::composed;
use crate::{InputError, Result};

/// Reads lines of a word and its tag. A word that is on several lines, as in a tagger's output for
/// a whole corpus, gets its commonest tag.
pub(crate) fn read_tags(path: &Path, encoding: Encoding) -> Result<HashMap<String, String>> {
    let text = read_text(path, encoding)?;
    let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let delimiter = [',', ';', '|'].into_iter().find(|&delimiter| {
        let words = text.lines().filter_map(|line| line.split_once(delimiter));
        let after_words = words.filter(|(word, _)| !word.trim().contains(char::is_whitespace));
        2 * after_words.count() > lines.clone().count()
    });
    let rows = Vec::from_iter(lines.map(|(number, line)| (number, cells(line, delimiter))));
    let filled = || rows.iter().filter(|(_, cells)| !cells.is_empty());
    // pandas and R number the rows.
    let is_numbered = |cells: &[&str]| cells.len() > 2 && cells[0].parse::<u64>().is_ok();
    let has_numbers = filled().skip(1).all(|(_, cells)| is_numbered(cells));
    for (number, cells) in filled() {
        let [word, tag, ..] = cells[usize::from(has_numbers && is_numbered(cells))..] else {
            let cause = "expected a word and its tag";
            return Err(InputError::at_line(path.display(), *number, cause).into());
        };
        *counts.entry((word, tag)).or_default() += 1;
    }
    if counts.is_empty() {
        return Err(InputError::in_file(path.display(), "there are no tags").into());
    }
    let mut entries: Vec<_> = counts.into_iter().collect();
    entries.sort_by_key(|&(_, count)| count);
    Ok(entries
        .into_iter()
        .map(|((word, tag), _)| (composed(word).into_owned(), tag.to_owned()))
        .collect())
}

/// The cells that are not empty. The word may be the delimiter itself.
fn cells(line: &str, delimiter: Option<char>) -> Vec<&str> {
    let Some(delimiter) = delimiter else { return line.split_whitespace().map(unquoted).collect() };
    let mut cells = Vec::from_iter(line.split(delimiter).map(|cell| unquoted(cell.trim())));
    cells.retain(|cell| !cell.is_empty());
    match line.rsplit_once(delimiter) {
        Some((word, tag)) if !tag.is_empty() && unquoted(word).chars().eq([delimiter]) => {
            vec![unquoted(word), unquoted(tag)]
        }
        _ => cells,
    }
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}
