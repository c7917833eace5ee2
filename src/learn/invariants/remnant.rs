//! A value that is replaced is gone from the sentence, also where that inflects it: `dog`, `dogs`.

use super::Invariant;
use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, Examples, Split, tokens};
use crate::lexicon::Lexicon;

/// A shorter value starts many other words.
const SHORTEST: usize = 3;
/// The letters that an ending may have.
const ENDING: usize = 3;

#[derive(Debug)]
struct Remnant;

/// Only for values. The lexicon of other words lists their forms, and the kernel sees those.
pub(super) fn learn(examples: &Examples, lexicon: &Lexicon) -> Option<Box<dyn Invariant>> {
    let has_values = examples
        .fields()
        .iter()
        .filter_map(|field| lexicon.syntax_of(field))
        .any(|it| it.names_places());
    has_values.then(|| Box::new(Remnant) as _)
}

impl Invariant for Remnant {
    fn check(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        _: Example<'_>,
    ) -> Result<(), Refusal> {
        let in_sentence = || edits.iter().filter(|edit| edit.text == 0);
        let is_value =
            |old: &String| old.chars().count() >= SHORTEST && old.contains(char::is_alphabetic);
        let gone = Vec::from_iter(
            in_sentence().filter_map(|edit| Some(edit.word?.old.to_lowercase())).filter(is_value),
        );
        let staying = tokens(parent.text(0), Split::Words)
            .filter(|it| !in_sentence().any(|edit| edit.bytes.contains(&it.start)));
        let is_form = |word: String| {
            gone.iter().any(|old| {
                word.strip_prefix(old).is_some_and(|it| (1..=ENDING).contains(&it.chars().count()))
            })
        };
        match staying.map(|token| token.text.to_lowercase()).any(is_form) {
            true => Err("a value that the sentence has in another form too"),
            false => Ok(()),
        }
    }
}
