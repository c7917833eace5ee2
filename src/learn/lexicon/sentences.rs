//! The default recipe for sentences with no targets, where only minimal pairs can speak.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bitext::{Bitext, Side, Unit};
use super::evidence::Evidence;
use super::findings::{Findings, FoundType};
use super::multiwords::{Multiwords, add_dictionary_words, merge_in_source};
use crate::data::{Examples, mix};
use crate::learn::thresholds::lexicon::{SHARED_CONTEXTS, TYPES_PER_CONTEXT};

/// A word joins a type when each fills enough of the other's contexts.
pub(super) fn learn(corpus: &mut Bitext, examples: &Examples) -> Findings {
    corpus.source.fold_sentence_capitals();
    let mut in_dictionary = Multiwords::new();
    add_dictionary_words(corpus, examples, &mut in_dictionary);
    merge_in_source(corpus, &in_dictionary, examples);
    let contexts = contexts(&corpus.source);
    let mut words: Vec<(Unit, &Vec<u64>)> =
        (0..).zip(&contexts).filter(|(_, seen)| !seen.is_empty()).collect();
    words.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.len()));

    // A type is known by the contexts of its seed, so that it cannot drift.
    let mut types: Vec<(Vec<Unit>, usize)> = Vec::new();
    let mut seeded_in: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (word, seen) in words {
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        for &at in seen.iter().filter_map(|context| seeded_in.get(context)).flatten() {
            *shared.entry(at).or_default() += 1;
        }
        match shared.into_iter().find(|&(at, count)| SHARED_CONTEXTS.reached(count, types[at].1)) {
            Some((at, _)) => types[at].0.push(word),
            None => {
                for &context in seen {
                    let seeded = seeded_in.entry(context).or_default();
                    seeded.extend((seeded.len() < TYPES_PER_CONTEXT).then_some(types.len()));
                }
                types.push((vec![word], seen.len()));
            }
        }
    }
    let types = types.into_iter().filter(|(words, _)| words.len() > 1);
    let found = |(words, _): (Vec<Unit>, usize)| {
        let mut fillers = FxHashMap::<u64, usize>::default();
        let all = words.iter().flat_map(|&word| &contexts[word as usize]);
        all.for_each(|&context| *fillers.entry(context).or_default() += 1);
        let weigh = |&word: &Unit| {
            let seen = &contexts[word as usize];
            let predicted = seen.iter().filter(|context| fillers[context] > 1).count();
            Evidence { uses: seen.len(), predicted, contradicted: 0 }
        };
        FoundType { evidence: words.iter().map(weigh).collect(), words, after: Vec::new() }
    };
    Findings { types: types.map(found).collect(), ..Findings::default() }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn types(sentences: &[&str]) -> Vec<String> {
        let mut examples = Examples::new(["source"]);
        sentences.iter().for_each(|sentence| examples.push(&[sentence]).unwrap());
        let mut corpus = Bitext::of_all(&examples);
        let types = learn(&mut corpus, &examples).types;
        types.iter().map(|found| corpus.source.spelled(&found.words, " ")).collect()
    }

    #[test]
    fn a_word_must_fill_half_of_its_peers_contexts() {
        let sentences = ["a dog ran", "a cat ran", "my cat sat", "the cat is in"];
        assert_eq!(types(&sentences[..3]), ["cat dog"]);
        assert_eq!(types(&sentences), [""; 0]);
    }

    #[test]
    fn a_word_alone_has_no_context() {
        assert_eq!(types(&["yes !", "hello !"]), [""; 0]);
    }
}
