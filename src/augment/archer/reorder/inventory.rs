//! What the training rows show of each symbol and word.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::BiSymbol;
use super::beam::Item;

/// Numbered from 1. 0 stands for nothing, or for what was never seen.
type Names = IndexSet<String, FxBuildHasher>;

/// Keys and arities, each before its arguments.
pub(super) type KeyedTree = Vec<(u32, usize)>;

#[derive(Debug, Clone, Default)]
pub(super) struct Inventory {
    /// The symbols, with all such as `city(boston)` as one.
    keys: Names,
    words: Names,
    /// For each key, the numbers of arguments that it took.
    arities: Vec<BTreeSet<usize>>,
    /// The keys that have had something other than a leaf after them.
    nesting: BTreeSet<u32>,
    pub(super) trees: BTreeSet<KeyedTree>,
}

impl Inventory {
    pub(super) fn add(&mut self, row: &[BiSymbol], tree: &[(&str, usize)]) -> KeyedTree {
        for (words, symbol) in row.iter().filter(|(words, _)| !words.trim().is_empty()) {
            self.words.insert(word_key(words, symbol).to_owned());
        }
        let mut keyed = Vec::with_capacity(tree.len());
        for &(symbol, arity) in tree {
            let (at, _) = self.keys.insert_full(key(symbol).to_owned());
            self.arities.resize(self.keys.len(), BTreeSet::new());
            self.arities[at].insert(arity);
            keyed.push((at as u32 + 1, arity));
        }
        self.nesting.extend(keyed.windows(2).filter(|pair| pair[1].1 > 0).map(|pair| pair[0].0));
        self.trees.insert(keyed.clone());
        keyed
    }

    pub(super) fn has_keywords(&self) -> bool {
        (1..=self.keys.len() as u32).any(|key| self.is_keyword(key))
    }

    pub(super) fn is_keyword(&self, key: u32) -> bool {
        self.name(key)
            .is_some_and(|name| name.starts_with(char::is_alphabetic) && name.ends_with('='))
    }

    pub(super) fn name(&self, key: u32) -> Option<&str> {
        self.keys.get_index((key as usize).checked_sub(1)?).map(String::as_str)
    }

    /// The key that this one has the type of: `city(all)` is like any other `city(…)`.
    pub(super) fn kind(&self, key: u32) -> u32 {
        let operator =
            self.name(key).and_then(|name| self.keys.get_index_of(name.strip_suffix('(')?));
        operator.map_or(key, |at| at as u32 + 1)
    }

    pub(super) fn kinds(&self) -> Vec<u32> {
        (0..=self.keys.len() as u32).map(|key| self.kind(key)).collect()
    }

    pub(super) fn variadic(&self) -> Vec<bool> {
        (0..=self.keys.len() as u32).map(|key| self.is_variadic(key)).collect()
    }

    /// Whether it took several numbers of arguments above 1, and so may take any such number.
    fn is_variadic(&self, key: u32) -> bool {
        self.seen_arities(key).is_some_and(|seen| seen.range(2..).nth(1).is_some())
    }

    /// Whether it only ever took one leaf, as `month(may)` does.
    fn is_wrapper(&self, key: u32) -> bool {
        self.seen_arities(key).is_some_and(|seen| seen.iter().eq(&[1]))
            && !self.nesting.contains(&key)
    }

    fn seen_arities(&self, key: u32) -> Option<&BTreeSet<usize>> {
        self.arities.get((key as usize).checked_sub(1)?)
    }

    /// The row's symbols. One that was never seen may take up to two arguments, unless it is a value.
    pub(super) fn items<'a>(&self, row: &'a [BiSymbol]) -> Vec<Item<'a>> {
        let number =
            |names: &Names, name| names.get_index_of::<str>(name).map_or(0, |at| at as u32 + 1);
        let mut items: Vec<Item<'a>> = Vec::new();
        let mut lead = 0;
        for (words, symbol) in row {
            let word = number(&self.words, word_key(words, symbol));
            if symbol.is_empty() {
                lead = word;
                items.last_mut().into_iter().for_each(|last| last.trail.push(word));
                continue;
            }
            let key = number(&self.keys, key(symbol));
            let seen = self.seen_arities(key).into_iter().flatten().filter(|&&arity| arity < 64);
            let follows_wrapper = items.last().is_some_and(|last| self.is_wrapper(last.key));
            let arities = match seen.fold(0_u64, |bits, arity| bits | 1 << arity) {
                0 if symbol.ends_with(')') || follows_wrapper => 1,
                0 => 7,
                bits if self.is_variadic(key) => bits | !3,
                bits => bits,
            };
            let lead = std::mem::take(&mut lead);
            items.push(Item {
                symbol,
                key,
                kind: self.kind(key),
                word,
                lead,
                trail: Default::default(),
                arities,
            });
        }
        items
    }
}

/// `city(` for `city(boston)`.
pub(crate) fn key(symbol: &str) -> &str {
    match symbol.find('(') {
        Some(at) if at > 0 && symbol.ends_with(')') => &symbol[..=at],
        _ => symbol,
    }
}

/// A name that its symbol spells out tells nothing more than the symbol does.
fn word_key<'a>(words: &'a str, symbol: &'a str) -> &'a str {
    let (words, key) = (words.trim(), key(symbol));
    let first = words.split(' ').next().filter(|first| !first.is_empty() && key != symbol);
    if first.is_some_and(|first| symbol[key.len()..].contains(first)) { key } else { words }
}
