//! A value that is replaced is gone from the sentence, also where that inflects it: `dog`, `dogs`.
//! No name that qualifies it stays either.

use super::Guard;
use crate::data::kinds::{Refusal, holds};
use crate::data::{Edit, Example, Examples, Split, tokens};
use crate::lexicon::Lexicon;

/// A shorter value starts many other words.
const SHORTEST: usize = 3;
/// The letters that an ending may have.
const ENDING: usize = 3;

#[derive(Debug)]
struct Remnant;

/// Only for values. The lexicon of other words lists their forms, and the kernel sees those.
pub(super) fn learn(examples: &Examples, lexicon: &Lexicon) -> Option<Box<dyn Guard>> {
    let has_values = examples
        .fields()
        .iter()
        .filter_map(|field| lexicon.syntax_of(field))
        .any(|it| it.names_places());
    has_values.then(|| Box::new(Remnant) as _)
}

impl Guard for Remnant {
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
        // `Italy` would stay in `Rome, Italy`, unless the target has it as a value too.
        let is_qualified = |edit: &Edit<'_>| {
            let (text, target) = (parent.text(0), parent.texts().next_back().unwrap_or_default());
            let next = text[edit.bytes.end..]
                .strip_prefix(", ")
                .and_then(|it| tokens(it, Split::Words).next());
            let is_name = |word: &str| word.starts_with(char::is_uppercase) && word.len() > 1;
            is_name(&text[edit.bytes.clone()])
                && next.is_some_and(|it| is_name(it.text) && !holds(target, it.text))
        };
        if in_sentence().any(is_qualified) {
            return Err("a name that is a part of a longer one");
        }
        match staying.map(|token| token.text.to_lowercase()).any(is_form) {
            true => Err("a value that the sentence has in another form too"),
            false => Ok(()),
        }
    }
}
