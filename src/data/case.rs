//! Capitals that belong to the sentence rather than to the word.

use std::borrow::Cow;

use icu_casemap::CaseMapper;
use icu_locale_core::{LanguageIdentifier, langid};
use unicode_normalization::UnicodeNormalization;

/// How a mention differs from the spelling that the lexicon lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
}

impl Casing {
    /// A name or two from elsewhere do not make the texts Turkic.
    pub(crate) fn detect<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let count =
            |(some, all), text: &str| (some + usize::from(text.contains(['ı', 'İ'])), all + 1);
        let (turkic, all) = texts.fold((0, 0), count);
        if 10 * turkic > all { Self::Turkic } else { Self::Common }
    }

    fn language(self) -> LanguageIdentifier {
        match self {
            Self::Common => LanguageIdentifier::UNKNOWN,
            Self::Turkic => langid!("tr"),
        }
    }

    /// `text` in this case.
    pub(crate) fn write(self, case: Case, text: &str) -> Cow<'_, str> {
        let first = text.chars().next().map_or(0, char::len_utf8);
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
        let (first, rest) = text.split_at(capital.len_utf8());
        let casing = if capital == 'İ' { Self::Turkic } else { self };
        Some([&CaseMapper::new().lowercase_to_string(first, &casing.language()), rest].concat())
    }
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
