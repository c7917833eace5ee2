//! The ways in which a number may say where a span is.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::super::tokenisation::Tokenisation;

#[derive(Debug, Clone)]
pub(crate) enum Unit {
    Characters,
    Bytes,
    /// As JavaScript counts.
    Utf16,
    Tokens(Tokenisation),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Side {
    Start,
    End,
    /// The last unit that is inside.
    Last,
    Length,
}

/// The bytes of each unit of one text. Half of a surrogate pair has those of its letter.
pub(crate) struct Ruler(Vec<Range<usize>>);

impl Unit {
    /// `tokens` gives the text's tokens in a tokenisation.
    pub(crate) fn ruler(
        &self,
        text: &str,
        tokens: impl FnOnce(&Tokenisation) -> Option<Vec<Range<usize>>>,
    ) -> Option<Ruler> {
        let letters = text.char_indices().map(|(at, letter)| (letter, at..at + letter.len_utf8()));
        Some(Ruler(match self {
            Self::Characters => letters.map(|it| it.1).collect(),
            Self::Bytes => letters
                .flat_map(|(letter, it)| std::iter::repeat_n(it, letter.len_utf8()))
                .collect(),
            Self::Utf16 => letters
                .flat_map(|(letter, it)| std::iter::repeat_n(it, letter.len_utf16()))
                .collect(),
            Self::Tokens(tokenisation) => tokens(tokenisation)?,
        }))
    }
}

impl Ruler {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn start(&self, number: usize) -> Option<usize> {
        self.0.get(number).map(|unit| unit.start)
    }

    /// The byte after a span that starts at unit `start`, and whose `side` is `number`.
    pub(crate) fn end(&self, start: usize, side: Side, number: usize) -> Option<usize> {
        let after = match side {
            Side::Start => return None,
            Side::End => number,
            Side::Last => number.checked_add(1)?,
            Side::Length => start.checked_add(number)?,
        };
        self.0.get(after.checked_sub(1).filter(|&last| last >= start)?).map(|unit| unit.end)
    }

    pub(crate) fn measure(&self, bytes: &Range<usize>, side: Side) -> usize {
        let start = self.0.partition_point(|unit| unit.end <= bytes.start);
        let end = self.0.partition_point(|unit| unit.start < bytes.end);
        match side {
            Side::Start => start,
            Side::End => end,
            Side::Last => end.saturating_sub(1),
            Side::Length => end.saturating_sub(start),
        }
    }
}
