//! A new value may bring along a word that its sentence has beside it: `the [The Hague]`, `[Sioux City] city`.

use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, edits_in, fold};

/// Refuses edits that would have the source say a word twice.
pub(super) fn check(parent: Example<'_>, edits: &[Edit<'_>]) -> Result<(), Refusal> {
    let (text, edits) = (parent.text(0), edits_in(edits, 0));
    let repeats = |(nth, edit): (usize, &Edit<'_>)| {
        // The text that another edit replaces is not a neighbour.
        let start = nth.checked_sub(1).map_or(0, |it| edits[it].bytes.end);
        let end = edits.get(nth + 1).map_or(text.len(), |it| it.bytes.start);
        let is_apart = |c: char| !c.is_alphanumeric();
        let before = text[start..edit.bytes.start]
            .strip_suffix(' ')
            .and_then(|it| it.rsplit(is_apart).next());
        let after =
            text[edit.bytes.end..end].strip_prefix(' ').and_then(|it| it.split(is_apart).next());
        let is_same = |a: Option<&str>, b: Option<&str>| {
            a.zip(b).is_some_and(|(a, b)| a.contains(char::is_alphabetic) && fold(a) == fold(b))
        };
        is_same(before, edit.new.split(' ').next()) || is_same(after, edit.new.rsplit(' ').next())
    };
    match edits.iter().enumerate().any(repeats) {
        true => Err("a value that repeats the word beside it"),
        false => Ok(()),
    }
}
