//! What the data must show of a swap, by the files of `learn/dependence/` and `learn/agreement/`.

use super::Share;
use super::lexicon::{ROWS_TO_FORGIVE_ONE, WRONG_ROWS};

/// Whether `part` is all of `whole` but for a few wrong rows.
pub(crate) fn nearly_all(part: usize, whole: usize) -> bool {
    let wrong = whole - part;
    !WRONG_ROWS.exceeded(wrong, whole) || wrong == 1 && whole >= ROWS_TO_FORGIVE_ONE
}

// `dependence`

/// A type that is contradicted in over this share of the rows that test it is likely to fail in
/// those that do not, too.
pub(crate) const SUSPECT_TYPE: Share = Share(1, 4);
/// It then moves only where so many words agree, since two may do so by chance. As many rows must
/// contradict it, and as many words must be seen with a token before it is taken to suit all.
pub(crate) const CONFIRMING_ROWS: usize = 3;
/// A source token whose rows are contradicted in this share is what makes the target look at the words.
pub(crate) const SUSPECT_TOKEN: Share = Share(1, 2);
/// The unlike targets of a type's sentences are their own if the same word has two in this share of
/// the cases that chance would give.
pub(crate) const AMBIGUOUS: Share = Share(1, 2);
/// In a row with more pairs of a source token and a tied one, no tie is taken to be explained.
pub(crate) const MOST_COMPARISONS: usize = 100_000;
/// So many of a token's frames show whether it predicts another.
pub(crate) const MOST_TRIED: usize = 64;
/// Two words with so many first letters in common may be forms of one.
pub(crate) const STEM: usize = 3;

// `agreement/contexts`

/// The tokens on each side of a word that may agree with it.
pub(crate) const WINDOW: usize = 10;
/// A target of more bytes is not searched for each word's neighbours.
pub(crate) const LONGEST_FORMULA: usize = 2000;

// `agreement/sentences`

/// Alternations are sought in so many frames, which bounds the memory. All frames then show who takes which form.
pub(crate) const MOST_FRAMES: usize = 10_000;

// `agreement/alternations`

/// An article or a pronoun has at most so many letters.
pub(crate) const FUNCTION_WORD: usize = 4;
/// The commonest tokens of one place that are compared, each with each.
pub(crate) const MOST_FORMS: usize = 48;
/// More tokens in one place of a frame are different words.
pub(crate) const FORMS_OF_ONE_WORD: usize = 6;
/// A word with so many forms declines. Two may be a singular and a plural, or alike by chance.
pub(crate) const FORMS_OF_AN_ARTICLE: usize = 3;
/// Each form stands just before a word of a type in this share of its uses.
pub(crate) const BEFORE_A_WORD: Share = Share(1, 4);
/// Two forms may share this part of the words that they would if they were free, since some words
/// take both, and some rows are wrong.
pub(crate) const SHARED_BY_FORMS: Share = Share(1, 10);
/// With so many words expected in both, their absence shows an alternation whatever the spelling.
pub(crate) const EXPECTED_IN_BOTH: f64 = 4.0;
/// A token with a rival of under this share of its words is taken to suit all but that rival's.
pub(crate) const RARE_FORM: Share = Share(1, 8);
/// A word further off agrees by its ending only within so many tokens, as over a copula and an adverb.
pub(crate) const ENDING_REACH: usize = 3;
/// A token belongs to one word only in a type of so many. In a smaller one, that is a gap to fill.
pub(crate) const WORDS_TO_KEEP_TO_ONE: usize = 3;
/// A neighbour is a part of a name if chance would keep it to one word less than once in e^this times.
/// One that is seen elsewhere too needs twice this.
pub(crate) const NEIGHBOUR_SURPRISE: f64 = 1.0;

// `agreement/classes`

/// In a script without spaces, a letter that is seen beside one word only may be a part of a longer
/// one. With fewer uses of the type, any letter is seen so.
pub(crate) const USES_TO_DOUBT_A_LETTER: usize = 6;
/// A type inflects if this share of its uses have a form that alternates. Then so may any token
/// that was seen with one class only.
pub(crate) const INFLECTING: Share = Share(1, 4);
/// A form is of several classes if two rivals each have this share of its words.
pub(crate) const SECOND_CLASS: Share = Share(1, 10);

// `agreement/inflection`

/// A type of copied values is inflected if this share of them are forms of each other.
pub(crate) const INFLECTED_VALUES: Share = Share(1, 5);
/// A word may choose the form of one that is so many tokens away, as over a preposition.
pub(crate) const CONCORD_REACH: usize = 2;

// `agreement/pronouns`

/// A pronoun needs a word to refer to, so this share of its uses are near one of a family. `the` and `or` are everywhere.
pub(crate) const NEAR_ITS_WORD: Share = Share(2, 3);

// `agreement/ranges`

/// A neighbour has a range if chance would keep its numbers so small less than once in e^this times.
/// One that lacks only the greatest number of a type never reaches 1.
pub(crate) const RANGE_SURPRISE: f64 = 1.5;

// `agreement/sandhi`

/// The longest word that changes before a vowel, as `della` does.
pub(crate) const LONGEST_CLITIC: usize = 6;
/// This share of the words after a form have its kind of first letter. The rest are as `hour` is.
pub(crate) const REGULAR: Share = Share(2, 3);
/// So many words after a token show by themselves that it is a form for vowels.
pub(crate) const WORDS_AFTER_A_FORM: usize = 6;
/// A short word that has come before so many words and no vowel has another form there. One is
/// enough if it is a single vowel, or where other words are elided.
pub(crate) const WORDS_WITHOUT_A_VOWEL: usize = 10;
