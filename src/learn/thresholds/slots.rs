//! What annotated sentences must show, by the files that use it.

use super::Share;

// `lexicon/annotated`

/// Two slots are one type if they have so many values in common. One may be a homonym.
pub(crate) const SHARED_VALUES: usize = 2;
/// Those must be this share of the smaller slot's.
pub(crate) const OVERLAP: Share = Share(3, 10);
/// A value in more slots says nothing of any two, and would make the work quadratic.
pub(crate) const MOST_SLOTS: usize = 50;

// `placement`

/// Values keep to their contexts if they do so by this much of the way from chance to always.
pub(crate) const KAPPA: f64 = 0.3;
/// For a neighbouring word, that must come to so many values. Slots have many neighbours, and one
/// phrase may be repeated.
pub(crate) const BINDING_VALUES: f64 = 1.5;
/// Two contexts take the same values if this share of the smaller one's are seen in both.
pub(crate) const LINK: Share = Share(1, 4);
/// Two neighbours must have so many values in common. One may be both a noun and a verb.
pub(crate) const LINKING_VALUES: usize = 2;
/// The contexts of one value that are compared, each with each.
pub(crate) const MOST_CONTEXTS: usize = 32;
/// A value that was expected so often in a context, and never seen there, does not suit it.
pub(crate) const EXPECTED: f64 = 2.0;
/// A function word is outside the slots of this share of the rows, and of two at least.
pub(crate) const FUNCTION_WORD_ROWS: Share = Share(1, 100);

// `placement/concord`

/// The forms of one word have so many first letters in common.
pub(crate) const STEM: usize = 3;
/// An ending has at most so many letters.
pub(crate) const ENDING: usize = 2;
/// A word before slots of one type declines if it has so many forms there. A verb has two in any language.
pub(crate) const FORMS_BEFORE: usize = 3;
/// Words too short for a stem must be so many, of one length and with one first letter.
pub(crate) const SHORT_FORMS: usize = 3;
