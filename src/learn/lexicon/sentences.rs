//! The default recipe for sentences with no targets, where only minimal pairs can speak.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Side, Unit};
use super::findings::{Findings, FoundType};
use crate::data::mix;

/// Types that are tried for each context, which bounds the work on a long list of names.
const TYPES_PER_CONTEXT: usize = 64;

/// A word joins a type when each fills at least half of the other's contexts.
pub(super) fn learn(corpus: &mut Corpus) -> Findings {
    corpus.source.fold_sentence_capitals();
    let mut words: Vec<(Unit, Vec<u64>)> =
        (0..).zip(contexts(&corpus.source)).filter(|(_, seen)| !seen.is_empty()).collect();
    words.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.len()));

    // A type is known by the contexts of its founder, so that it cannot drift.
    let mut types: Vec<(Vec<Unit>, usize)> = Vec::new();
    let mut founded_on: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (word, seen) in words {
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        for &host in seen.iter().filter_map(|context| founded_on.get(context)).flatten() {
            *shared.entry(host).or_default() += 1;
        }
        match shared.into_iter().find(|&(host, count)| 2 * count >= types[host].1) {
            Some((host, _)) => types[host].0.push(word),
            None => {
                for &context in &seen {
                    let hosts = founded_on.entry(context).or_default();
                    hosts.extend((hosts.len() < TYPES_PER_CONTEXT).then_some(types.len()));
                }
                types.push((vec![word], seen.len()));
            }
        }
    }
    let types = types.into_iter().filter(|(words, _)| words.len() > 1);
    Findings {
        types: types.map(|(words, _)| FoundType { words, after: Vec::new() }).collect(),
        ..Findings::default()
    }
}

/// For each word, the sentences that it is in, with it masked. A word alone has no context.
fn contexts(side: &Side) -> Vec<Vec<u64>> {
    let mut contexts = vec![Vec::new(); side.size()];
    for sentence in
        side.rows().filter(|units| units.iter().filter(|&&unit| side.is_word(unit)).count() > 1)
    {
        let filling = |at: usize| mix(mix(0, at as u64), sentence[at]);
        let whole = (0..sentence.len()).fold(0, |all, at| all ^ filling(at));
        for (at, &word) in sentence.iter().enumerate().filter(|&(_, &unit)| side.is_word(unit)) {
            contexts[word as usize].push(mix(whole ^ filling(at), at as u64));
        }
    }
    contexts
}
