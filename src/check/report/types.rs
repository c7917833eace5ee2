//! The lexicon's types, and the one that stands for each symbol in a template.

use petgraph::unionfind::UnionFind;

use super::figures::WordType;
use crate::lexicon::{Lexicon, Symbol, Words};

/// For each symbol, a word's type, or the type of the words that mean it.
///
/// `ate` and `eaten` are of two types and have one meaning. Such types count as one for their
/// meanings, so that no swap changes a target's template.
pub(super) fn of_symbols(lexicon: &Lexicon, words: &Words) -> Vec<Option<usize>> {
    let meant_in = |symbol| words.meant_by(symbol).iter().filter_map(|&word| words.type_of(word));
    let mut joined = UnionFind::<usize>::new(words.types().len());
    for symbol in lexicon.symbols() {
        for (one, other) in meant_in(symbol).zip(meant_in(symbol).skip(1)) {
            joined.union(one, other);
        }
    }
    let of_meaning = |symbol| meant_in(symbol).next().map(|index| joined.find(index));
    lexicon.symbols().map(|symbol| words.type_of(symbol).or_else(|| of_meaning(symbol))).collect()
}

/// The largest first.
pub(super) fn listed(lexicon: &Lexicon, words: &Words) -> Vec<WordType> {
    let structure = lexicon.structure();
    let describe = |members: &Vec<Symbol>| {
        let relations = structure.facts_of(members[0]).iter().map(|&fact| structure.relation(fact));
        let unary = relations.filter(|relation| relation.arity == 1);
        let names: Vec<&str> = unary.map(|relation| relation.name.as_str()).collect();
        WordType {
            name: if names.is_empty() { "words".to_owned() } else { names.join(" & ") },
            words: members.iter().map(|&word| lexicon.text(word).to_owned()).collect(),
        }
    };
    let mut types: Vec<WordType> = words.types().iter().map(describe).collect();
    types.sort_by_key(|word_type| std::cmp::Reverse(word_type.words.len()));
    types
}
