//! Capitals that belong to the sentence rather than to the word.

use std::borrow::Cow;

/// How a mention differs from the spelling that the lexicon lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Listed,
    /// `Red` for `red`.
    Capitalised,
    /// `RED` for `red`.
    Upper,
}

impl Case {
    /// Appends `text` in this case.
    pub(crate) fn write(self, text: &str, out: &mut String) {
        let mut letters = text.chars();
        match self {
            Self::Listed => out.push_str(text),
            // The spelling of `eBay` is its own.
            Self::Capitalised if text.contains(char::is_uppercase) => out.push_str(text),
            Self::Upper => out.push_str(&text.to_uppercase()),
            Self::Capitalised => {
                out.extend(letters.next().into_iter().flat_map(char::to_uppercase));
                out.push_str(letters.as_str());
            }
        }
    }
}

/// `text` without its leading capital, if it has one.
pub(crate) fn lower_first(text: &str) -> Option<String> {
    let mut letters = text.chars();
    let first = letters.next().filter(|first| first.is_uppercase())?;
    Some(first.to_lowercase().chain(letters).collect())
}

/// A token as it is compared in any case. A short one keeps its own: `IN` is a code, and `in` is not.
pub(crate) fn caseless(token: &str) -> Cow<'_, str> {
    let is_folded = token.chars().nth(2).is_some() && token.contains(char::is_uppercase);
    if is_folded { token.to_lowercase().into() } else { token.into() }
}
