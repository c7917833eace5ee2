//! Phrases that no sentence can hold, because the start does not lead to them.
//!
//! With no `start`, they are left out, or are an error if they look like a mistake.

use crate::error::{is_typo, suggest};
use crate::lexicon::spec::node::{Checked, Entry};
use crate::semantics::grammar::Rule;

/// The pairs of names that are compared. A grammar with more was written by a program.
const MOST_PAIRS: usize = 1_000_000;

/// For each of the `phrases`, whether `start` leads to it. One that it does not is a mistake if it
/// looks like another misspelt, or like the start that was meant.
pub(super) fn reached(
    phrases: &[Entry<'_>],
    rules: &[Rule],
    start: Option<usize>,
) -> Checked<Vec<bool>> {
    let (mut parts, mut wholes) =
        (vec![Vec::new(); phrases.len()], vec![Vec::new(); phrases.len()]);
    for rule in rules {
        for hole in rule.holes().filter(|&hole| hole < phrases.len()) {
            parts[rule.category].push(hole);
            wholes[hole].push(rule.category);
        }
    }
    let first = start.unwrap_or(0);
    let (is_reached, holds_first) = (closure(first, &parts), closure(first, &wholes));
    let names = || phrases.iter().zip(&is_reached).filter(|it| *it.1).map(|it| it.0.key);
    let unreached = (0..phrases.len()).filter(|&at| !is_reached[at]);
    for at in unreached.take(MOST_PAIRS / phrases.len()) {
        let (name, first) = (phrases[at].key, phrases[first].key);
        let near = names().filter(|it| wholes[at].is_empty() && is_typo(name, it, 4));
        let other_start = || format!("say which phrase is a whole source: start = \"{name}\"");
        let help =
            suggest(name, near).or_else(|| (start.is_none() && holds_first[at]).then(other_start));
        if let Some(help) = help {
            let cause = format!("a source is a `{first}`, which never holds a `{name}`");
            return Err(phrases[at].fault(cause).with_help(help));
        }
    }
    Ok(is_reached)
}

fn closure(start: usize, next: &[Vec<usize>]) -> Vec<bool> {
    let (mut is_found, mut pending) = (vec![false; next.len()], vec![start]);
    while let Some(phrase) = pending.pop() {
        if !std::mem::replace(&mut is_found[phrase], true) {
            pending.extend(&next[phrase]);
        }
    }
    is_found
}
