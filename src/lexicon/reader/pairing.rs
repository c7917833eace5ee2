//! A word moves only with its meaning, and a meaning only with its word.

use smallvec::SmallVec;

use super::{Reader, Text};
use crate::data::{Example, fold, tokens};
use crate::lexicon::{Lexicon, Reading, Symbol, Words};

/// The letters that a clitic or an ending may add to a word.
const AFFIX: usize = 3;

impl Reader {
    /// A word without its meaning, or the reverse, is doing a job that the lexicon knows nothing of.
    /// `hidden` has the symbols that are also spelled inside a unit.
    pub(super) fn pin_unpaired(
        &self,
        lexicon: &Lexicon,
        words: &Words,
        example: Example<'_>,
        hidden: &[Symbol],
        reading: &mut Reading,
    ) {
        let mut mentioned: SmallVec<[Symbol; 32]> =
            reading.mentions.iter().map(|mention| mention.symbol).collect();
        mentioned.sort_unstable();
        let times = |symbol: &Symbol| {
            mentioned.partition_point(|other| other <= symbol)
                - mentioned.partition_point(|other| other < symbol)
        };
        for run in mentioned.chunk_by(|a, b| a == b) {
            let (word, meanings) = (run[0], words.meanings(run[0]));
            let meant = meanings.iter().map(times).sum::<usize>();
            // What is meant more often than it is said may be said inside a unit.
            let is_missed = words.type_of(word).is_some()
                && !meanings.iter().any(|&it| lexicon.is_code(it))
                && (meant > run.len() && hidden.contains(&word)
                    || self.has_affixed(lexicon.text(word), example, reading));
            let is_uneven = is_missed || self.paired && !meanings.is_empty() && meant < run.len();
            reading.pinned.extend(is_uneven.then_some(word));
        }
        for at in 0..reading.symbols.len() {
            let symbol = reading.symbols[at];
            for partners in [words.meanings(symbol), words.meant_by(symbol)] {
                if partners.is_empty()
                    || partners.iter().any(|&partner| reading.holds(partner))
                    || !self.paired && self.stands_alone(lexicon, words, symbol, reading)
                {
                    continue;
                }
                // The partner may be here in another sense, which must not leave without it.
                let spelled_alike = |other: &&Symbol| {
                    partners.iter().any(|&p| lexicon.text(p) == lexicon.text(**other))
                };
                reading.pinned.extend(reading.symbols.iter().filter(spelled_alike).copied());
                reading.pinned.push(symbol);
            }
        }
    }

    /// Whether a written lexicon accounts for the symbol without its partner: by a relation, as a
    /// part of the input, or as something that a picture may lack.
    fn stands_alone(
        &self,
        lexicon: &Lexicon,
        words: &Words,
        symbol: Symbol,
        reading: &Reading,
    ) -> bool {
        let with_partners =
            || words.meanings(symbol).iter().chain(words.meant_by(symbol)).chain([&symbol]);
        let is_given = || {
            let mut mentions = reading.mentions.iter().filter(|it| it.symbol == symbol);
            words.meanings(symbol).is_empty() && mentions.any(|it| Some(it.text) != self.target)
        };
        with_partners().any(|&it| lexicon.is_code(it) || words.is_related(it)) || is_given()
    }

    /// Whether a sentence has the word with a few more letters, as a word that is not listed.
    fn has_affixed(&self, word: &str, example: Example<'_>, reading: &Reading) -> bool {
        // Its first letter may be in another case.
        let rest = &word[word.chars().next().map_or(0, char::len_utf8)..];
        let is_affixed = |token: &str| {
            (1..=AFFIX).contains(&token.chars().count().saturating_sub(word.chars().count()))
                && fold(token).contains(&*fold(word))
        };
        let mut sentences = self.texts.iter().enumerate().filter(|(_, it)| it.is_prose);
        word.chars().nth(AFFIX - 1).is_some()
            && sentences.any(|(position, Text { split, .. })| {
                let text = example.text(position);
                let mut places = memchr::memchr_iter(rest.as_bytes()[0], text.as_bytes());
                places.any(|at| {
                    text.as_bytes()[at..].starts_with(rest.as_bytes())
                        && !reading.covers(position, at)
                }) && tokens(text, *split)
                    .any(|it| is_affixed(it.text) && !reading.covers(position, it.start))
            })
    }
}
