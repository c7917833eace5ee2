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
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let has_numbers = lines().count() > 1 && lines().skip(1).all(|it| after_number(it.1).is_some());
    for (number, line) in lines() {
        let line = after_number(line).filter(|_| has_numbers).unwrap_or(line);
        let cells: Vec<&str> = line.split_whitespace().collect();
        let entry = match cells[..] {
            [word, tag, ..] => Some((word, tag)),
            [joined] => joined
                .rsplit_once([',', ';', '|'])
                .filter(|(word, tag)| !word.is_empty() && !tag.is_empty()),
            [] => None,
        };
        let entry = entry.ok_or_else(|| {
            InputError::at_line(path.display(), number, "expected a word and its tag")
        })?;
        *counts.entry((unquoted(entry.0), unquoted(entry.1))).or_default() += 1;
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

/// The word and its tag, if the row's number stands before them, as pandas and R put it.
fn after_number(line: &str) -> Option<&str> {
    const DELIMITERS: [char; 5] = [',', ';', '|', '\t', ' '];
    let (number, rest) = line.trim().split_once(DELIMITERS)?;
    (unquoted(number).parse::<u64>().is_ok() && rest.trim().contains(DELIMITERS)).then_some(rest)
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}
