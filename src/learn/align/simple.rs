//! The rule-based aligner of Akyürek and Andreas (2021).

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbered::{NumberPair, Numbered};
use super::{Aligner, Links, TokenPair, refuse_long_pairs};
use crate::Result;

/// Links a word to the symbols that are in all of its examples. It suits small, noiseless languages.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SimpleAligner;

/// A symbol that more words claim is syntax.
const MOST_CLAIMS: usize = 3;

impl Aligner for SimpleAligner {
    fn align(&self, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>> {
        refuse_long_pairs("the simple aligner", pairs)?;
        let numbered = Numbered::exact(pairs);
        let pairs = numbered.pairs();
        let implied_symbols = always_present(pairs.iter().copied());
        let implied_words = always_present(pairs.iter().map(|&(source, target)| (target, source)));
        let mut claims: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        for (&word, symbols) in &implied_symbols {
            symbols.iter().for_each(|&symbol| claims.entry(symbol).or_default().push(word));
        }
        let mut entries = FxHashSet::default();
        for (symbol, mut words) in
            claims.into_iter().filter(|(_, words)| words.len() <= MOST_CLAIMS)
        {
            // A word that the symbol never comes without has the better claim.
            let is_necessary = |word: &u32| implied_words[&symbol].contains(word);
            if words.iter().any(is_necessary) {
                words.retain(is_necessary);
            }
            entries.extend(words.into_iter().map(|word| (word, symbol)));
        }
        let links = |&(source, target): &NumberPair<'_>| {
            let cells = (0..source.len()).flat_map(|i| (0..target.len()).map(move |j| (i, j)));
            cells.filter(|&(i, j)| entries.contains(&(source[i], target[j]))).collect()
        };
        Ok(pairs.iter().map(links).collect())
    }
}

/// For each token of the first side, the tokens of the second that are in all of its pairs.
fn always_present<'a>(pairs: impl Iterator<Item = NumberPair<'a>>) -> FxHashMap<u32, Vec<u32>> {
    let mut present: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for (keys, others) in pairs {
        let [keys, others] = [keys, others].map(|tokens| {
            let mut distinct = tokens.to_vec();
            distinct.sort_unstable();
            distinct.dedup();
            distinct
        });
        for key in keys {
            let survivors = present.entry(key).or_insert_with(|| others.clone());
            survivors.retain(|token| others.binary_search(token).is_ok());
        }
    }
    present
}
