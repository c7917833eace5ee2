//! Which of a word's senses a mention has.

use smallvec::SmallVec;

use super::matcher::Match;
use super::sort_set;
use crate::data::{Token, composed, governor};
use crate::lexicon::reading::{Mention, Reading};
use crate::lexicon::{Lexicon, Symbol, Words};

/// The mentions whose sense depends on the rest of the example, with their senses.
pub(super) type Undecided = Vec<(Mention, SmallVec<[Symbol; 2]>)>;

/// The senses whose `after` has the word that governs this match, or else those with no `after`.
pub(super) fn senses_here(
    lexicon: &Lexicon,
    found: &Match,
    all_tokens: &[Token<'_>],
    is_tree: bool,
) -> SmallVec<[Symbol; 2]> {
    let symbols = || found.symbols.iter().copied();
    let anywhere = |&symbol: &Symbol| lexicon.sign(symbol).after.is_empty();
    if symbols().all(|symbol| anywhere(&symbol)) {
        return symbols().collect();
    }
    let before =
        all_tokens[..found.tokens.start].iter().rev().map(|token| (token.text, token.kind));
    let head = governor(before).map(|distance| found.tokens.start - distance);
    // In `on = the(table)`, the key is the table's too.
    let key = head
        .and_then(|at| at.checked_sub(2))
        .filter(|&at| is_tree && all_tokens[at + 1].text == "=");
    let asking = |at: usize| {
        let head = composed(all_tokens[at].text);
        let senses =
            symbols().filter(|&symbol| lexicon.sign(symbol).after.iter().any(|word| *word == head));
        Some(SmallVec::from_iter(senses)).filter(|senses| !senses.is_empty())
    };
    head.into_iter()
        .chain(key)
        .find_map(asking)
        .unwrap_or_else(|| symbols().filter(anywhere).collect())
}

/// A word with several senses has the one whose meaning is in the example.
pub(super) fn choose_senses(reading: &mut Reading, words: &Words, undecided: Undecided) {
    let certain = reading.symbols.clone();
    let is_meant = |sense: &Symbol| {
        words.meanings(*sense).iter().any(|meaning| certain.binary_search(meaning).is_ok())
    };
    for (mention, senses) in undecided {
        let (meant, others): (Vec<Symbol>, Vec<Symbol>) =
            senses.iter().partition(|sense| is_meant(sense));
        if let [symbol] = meant[..] {
            reading.mentions.push(Mention { symbol, ..mention });
            reading.symbols.push(symbol);
            reading.pinned.extend(others);
        } else {
            reading.symbols.extend_from_slice(&senses);
            reading.pinned.extend_from_slice(&senses);
        }
    }
    reading.mentions.sort_unstable_by_key(|mention| (mention.text, mention.bytes.start));
    sort_set(&mut reading.symbols);
}
