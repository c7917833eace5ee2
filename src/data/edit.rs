//! Edits: byte ranges of a row's texts, with their replacements.

use std::borrow::Cow;
use std::ops::Range;

use super::{Example, Examples};

/// New text for some bytes of one of a row's texts.
///
/// In a list, edits are in the order of the texts and of their bytes, and do not overlap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Edit<'a> {
    /// The position of the text in its example.
    pub(crate) text: usize,
    pub(crate) bytes: Range<usize>,
    /// As it is written there, with the case and the escapes of its place.
    pub(crate) new: Cow<'a, str>,
    /// Absent if the text was built anew, so that nothing is known of its parts.
    pub(crate) word: Option<Replacement<'a>>,
}

/// One word or meaning for another, as the lexicon spells them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Replacement<'a> {
    pub(crate) old: &'a str,
    pub(crate) new: &'a str,
    /// The number of the word's type. A meaning has none.
    pub(crate) word_type: Option<usize>,
}

impl<'a> Edit<'a> {
    pub(crate) fn new(bytes: Range<usize>, new: impl Into<Cow<'a, str>>) -> Self {
        Self { text: 0, bytes, new: new.into(), word: None }
    }

    /// The edits that put these texts in place of all of `parent`'s.
    pub(crate) fn whole(parent: Example<'_>, texts: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let pairs = parent.texts().zip(texts).enumerate();
        pairs.map(|(text, (old, new))| Self { text, ..Self::new(0..old.len(), new) }).collect()
    }
}

/// The edits of the text at this position.
pub(crate) fn edits_in<'e, 'a>(edits: &'e [Edit<'a>], text: usize) -> &'e [Edit<'a>] {
    let rest = &edits[edits.partition_point(|edit| edit.text < text)..];
    &rest[..rest.partition_point(|edit| edit.text == text)]
}

pub(crate) fn edited(text: &str, edits: &[Edit<'_>]) -> String {
    let mut out = String::with_capacity(text.len());
    push_edited(text, edits, &mut out);
    out
}

fn push_edited(text: &str, edits: &[Edit<'_>], out: &mut String) {
    let mut copied = 0;
    for edit in edits {
        out.push_str(&text[copied..edit.bytes.start]);
        out.push_str(&edit.new);
        copied = edit.bytes.end;
    }
    out.push_str(&text[copied..]);
}

/// Where the bytes of a text are after its edits.
pub(crate) struct Shifts(Vec<(Range<usize>, usize)>);

impl Shifts {
    pub(crate) fn of(edits: &[Edit<'_>]) -> Self {
        let ends = edits.iter().scan((0, 0), |(old_end, new_end), edit| {
            *new_end += edit.bytes.start - *old_end + edit.new.len();
            *old_end = edit.bytes.end;
            Some((edit.bytes.clone(), *new_end))
        });
        Self(ends.collect())
    }

    /// `None` if an edit lies across an end of the range.
    pub(crate) fn range(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        Some(self.offset(bytes.start)?..self.offset(bytes.end)?)
    }

    fn offset(&self, offset: usize) -> Option<usize> {
        let before = self.0.partition_point(|(old, _)| old.end <= offset);
        let is_inside = self.0.get(before).is_some_and(|(old, _)| old.start < offset);
        let last = self.0[..before].last();
        (!is_inside).then(|| last.map_or(offset, |(old, new_end)| offset - old.end + new_end))
    }
}

impl Examples {
    /// Adds the texts of `parent` with these edits made. The new row has no cells yet.
    pub(crate) fn push_edited(&mut self, parent: Example<'_>, edits: &[Edit<'_>]) {
        for (position, text) in parent.texts().enumerate() {
            self.push_with(|buffer| push_edited(text, edits_in(edits, position), buffer));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_follows_the_edits_before_it_and_in_it() {
        let edits = [Edit::new(5..9, "Buenos Aires"), Edit::new(13..17, "Rio")];
        let new = edited("from Oslo to Lima now", &edits);
        let after = |bytes| Shifts::of(&edits).range(&bytes).map(|bytes| &new[bytes]);
        assert_eq!(after(0..4), Some("from"));
        assert_eq!(after(5..9), Some("Buenos Aires"));
        assert_eq!(after(10..21), Some("to Rio now"));
        assert_eq!(after(7..12), None);
    }
}
