//! Capitals that belong to the sentence rather than to the word.

use std::borrow::Cow;

use icu_casemap::CaseMapper;
use icu_locale_core::{LanguageIdentifier, langid};
use unicode_normalization::UnicodeNormalization;

/// How a mention differs from the spelling that the lexicon lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Case {
    Listed,
    /// `Red` for `red`.
    Capitalised,
    /// `RED` for `red`.
    Upper,
}

/// Which capital goes with which small letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Casing {
    #[default]
    Common,
    /// `i` has `İ`, and `ı` has `I`.
    Turkic,
    /// `ij` has `IJ`.
    Dutch,
}

impl Casing {
    /// A name or two from elsewhere do not make the texts Turkic. Only Dutch writes a word as `IJs`,
    /// and where the texts have no such word, many have `ij` inside one.
    pub(crate) fn detect<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let (mut all, mut turkic, mut dutch, mut shown) = (0, 0, 0, None);
        for text in texts {
            let is_inside = |(at, _): (usize, &str)| text[..at].ends_with(char::is_alphabetic);
            all += 1;
            turkic += usize::from(text.contains(['ı', 'İ']));
            dutch += usize::from(text.match_indices("ij").any(is_inside));
            let has_digraph = text.match_indices("IJ").any(|it| starts_with_digraph(&text[it.0..]));
            shown = shown.or(has_digraph.then_some(true)).or(text.contains("Ij").then_some(false));
        }
        match shown.unwrap_or(10 * dutch > all) {
            _ if 10 * turkic > all => Self::Turkic,
            true => Self::Dutch,
            false => Self::Common,
        }
    }

    fn language(self) -> LanguageIdentifier {
        match self {
            Self::Common => LanguageIdentifier::UNKNOWN,
            Self::Turkic => langid!("tr"),
            Self::Dutch => langid!("nl"),
        }
    }

    /// `text` in this case.
    pub(crate) fn write(self, case: Case, text: &str) -> Cow<'_, str> {
        let first = match self == Self::Dutch && text.starts_with("ij") {
            true => 2,
            false => text.chars().next().map_or(0, char::len_utf8),
        };
        match case {
            Case::Upper => CaseMapper::new().uppercase_to_string(text, &self.language()),
            // The spelling of `eBay` is its own.
            Case::Capitalised if !text.contains(char::is_uppercase) => {
                let capital = CaseMapper::new().titlecase_segment_with_only_case_data_to_string(
                    &text[..first],
                    &self.language(),
                    Default::default(),
                );
                [&capital, &text[first..]].concat().into()
            }
            _ => text.into(),
        }
    }

    /// `text` without its leading capital, if it has one.
    pub(crate) fn lower_first(self, text: &str) -> Option<String> {
        let capital = text.chars().next().filter(|first| first.is_uppercase())?;
        let (first, rest) =
            text.split_at(if starts_with_digraph(text) { 2 } else { capital.len_utf8() });
        let casing = if capital == 'İ' { Self::Turkic } else { self };
        Some([&CaseMapper::new().lowercase_to_string(first, &casing.language()), rest].concat())
    }
}

fn starts_with_digraph(text: &str) -> bool {
    text.strip_prefix("IJ").is_some_and(|rest| rest.starts_with(char::is_lowercase))
}

/// `text` without its leading capital, if it has one.
pub(crate) fn lower_first(text: &str) -> Option<String> {
    Casing::Common.lower_first(text)
}

/// The same for a text in any case and under either [`Casing`]: `weiß` and `WEISS`, `incir` and `İncir`.
pub(crate) fn fold(text: &str) -> Cow<'_, str> {
    match text.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) {
        false => text.into(),
        true if text.is_ascii() => text.to_ascii_lowercase().into(),
        true => {
            CaseMapper::new().fold_turkic_string(&super::composed(text)).replace('ı', "i").into()
        }
    }
}

/// A [`fold`] without accents, which capitals often lack.
pub(crate) fn bare(text: &str) -> Cow<'_, str> {
    match fold(text) {
        folded if folded.is_ascii() => folded,
        folded => {
            String::from_iter(folded.nfd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}'))).into()
        }
    }
}

/// A token as it is compared in any case. A short one keeps its own: `IN` is a code, and `in` is not.
pub(crate) fn caseless(token: &str) -> Cow<'_, str> {
    if token.chars().nth(2).is_some() { fold(token) } else { token.into() }
}
