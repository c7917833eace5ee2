//! Notices for texts that the user wants kept, but that occur nowhere.

use crate::data::{Examples, Split, overlap::folded, tokens};
use crate::lexicon::Lexicon;

/// A notice for each text of `keep` that is neither in an example nor in the lexicon.
pub(super) fn unmatched(keep: &[String], examples: &Examples, lexicon: &Lexicon) -> Vec<String> {
    let cut = |text: &str| Vec::from_iter(tokens(text, Split::Unspaced).map(|it| folded(it.text)));
    let is_found = |kept: &str| {
        let (letters, phrase) = (folded(kept), cut(kept));
        let holds = |text: &str| {
            folded(text).contains(&letters)
                && cut(text).windows(phrase.len()).any(|it| it == phrase)
        };
        !phrase.is_empty()
            && (lexicon.symbols().any(|symbol| holds(lexicon.text(symbol)))
                || examples.iter().any(|example| example.texts().any(holds)))
    };
    let notice = |kept: &String| {
        let advice = if kept.contains(',') { "; give each word or phrase by itself" } else { "" };
        format!("--keep `{kept}` matches nothing in the examples or the lexicon{advice}")
    };
    keep.iter().filter(|kept| !is_found(kept)).map(notice).collect()
}
