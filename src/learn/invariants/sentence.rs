//! Whether a sentence says a value, however it spells that.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::data::is_unspaced;

/// The words in the longest value that is looked for among known ones.
const LONGEST: usize = 8;

/// A sentence's letters and digits, in lower case and with no accents.
pub(super) struct Sentence<'a> {
    text: &'a str,
    letters: String,
    /// Where each word starts among them. In a script with no spaces, each letter is one.
    starts: Vec<usize>,
}

impl<'a> Sentence<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (mut letters, mut starts, mut is_inside) =
            (String::with_capacity(text.len()), Vec::new(), false);
        let mut push = |letter: char| {
            if letter.is_alphanumeric() {
                let is_word = !letter.is_ascii() && is_unspaced(letter);
                starts.extend((!is_inside || is_word).then_some(letters.len()));
                letters.push(letter);
                is_inside = !is_word;
            } else if !unicode_normalization::char::is_combining_mark(letter) {
                is_inside = false;
            }
        };
        match text.is_ascii() {
            true => text.chars().for_each(|it| push(it.to_ascii_lowercase())),
            false => text.nfkd().flat_map(char::to_lowercase).for_each(push),
        }
        Self { text, letters, starts }
    }

    /// What all spellings of a value have in common.
    pub(super) fn key(value: &str) -> String {
        Sentence::new(value).letters
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        (0..self.starts.len()).map(|nth| self.run(nth..nth + 1))
    }

    fn run(&self, words: Range<usize>) -> &str {
        &self.letters[self.starts[words.start]
            ..self.starts.get(words.end).copied().unwrap_or(self.letters.len())]
    }

    fn has_at_a_word(&self, letters: &str) -> bool {
        self.starts.iter().any(|&start| self.letters[start..].starts_with(letters))
    }

    /// Whether it has the value, perhaps with another ending.
    pub(super) fn has_form_of(&self, value: &str) -> bool {
        self.has_stem(&Self::key(value))
    }

    pub(super) fn has_a_word_of(&self, value: &str) -> bool {
        Sentence::new(value).words().any(|word| word.len() > 3 && self.words().any(|it| it == word))
    }

    pub(super) fn is_latin(&self) -> bool {
        self.letters.chars().all(|it| it < '\u{370}')
    }

    fn has_stem(&self, key: &str) -> bool {
        // Inflection changes the last letter of a short word, and two of a longer one.
        let changed = match key.chars().count() {
            _ if key.ends_with(char::is_numeric) => 0,
            0..=3 => 0,
            4 | 5 => 1,
            _ => 2,
        };
        let end = key.char_indices().rev().take(changed).last().map_or(key.len(), |it| it.0);
        self.has_at_a_word(&key[..end])
    }

    /// Whether it has a form of the value, all its words in any order, its initials, or the words that
    /// the value is the initials of.
    pub(super) fn says(&self, value: &str) -> bool {
        let value = Sentence::new(value);
        let initials = |text: &Sentence<'_>| {
            String::from_iter(text.words().filter_map(|it| it.chars().next()))
        };
        let is_code = value.letters.len() > 1 && !value.text.contains(char::is_lowercase);
        self.has_stem(&value.letters)
            || value.words().all(|word| self.has_stem(word))
            || value.starts.len() > 1
                && self.words().any(|word| {
                    word.starts_with(&initials(&value)) && word.len() <= value.starts.len() + 1
                })
            || is_code && initials(self).contains(&value.letters)
    }

    /// Each number in digits, as it is written and with no commas.
    pub(super) fn numbers(&self) -> impl Iterator<Item = (String, f64)> {
        let pieces = self.text.split(|c: char| !c.is_ascii_digit() && !".,".contains(c));
        let pieces = pieces.map(|it| it.trim_matches(['.', ',']));
        let readings = pieces.flat_map(|it| {
            [it.replace(',', ""), it.replace(',', ".")]
                .into_iter()
                .chain(it.split(',').map(str::to_owned))
        });
        readings.filter_map(|it| Some((it.clone(), it.parse().ok()?)))
    }

    /// What `known` gives for the longest runs of words that it knows by their keys, from left to right.
    pub(super) fn mentions<'k, T>(
        &self,
        known: impl Fn(&str) -> Option<&'k T>,
    ) -> Vec<(&str, &'k T)> {
        let (mut found, mut first) = (Vec::new(), 0);
        while first < self.starts.len() {
            let mut ends = (first + 1..=self.starts.len().min(first + LONGEST)).rev();
            let longest = ends.find_map(|end| Some((end, known(self.run(first..end))?)));
            found.extend(longest.map(|(end, it)| (self.run(first..end), it)));
            first = longest.map_or(first + 1, |it| it.0);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::Sentence;

    #[test]
    fn a_value_is_said_in_any_case_form_or_script_but_not_inside_a_word() {
        for (sentence, value, is_said) in [
            ("Shops in SÃO-PAULO?", "sao paulo", true),
            ("большие магазины Москвы", "Москва", true),
            ("北京有多少商店", "北京", true),
            ("who is John Smith", "Smith, John", true),
            ("shops in NYC", "New York", true),
            ("shops in the United Kingdom", "UK", true),
            ("rivers in arkansas", "kansas", false),
            ("shops in Southby", "Northby", false),
            ("room A12", "A13", false),
        ] {
            assert_eq!(Sentence::new(sentence).says(value), is_said, "{value}");
        }
    }
}
