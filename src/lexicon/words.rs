//! A lexicon's relations, seen as words with types and meanings, as in Theorem 2 of the LexSym
//! paper.
//!
//! Start at [`Words::of`]. `attributes` adds features such as gender, and lemmas. A word is in at
//! most one of these types, although it may be in several unary relations.

mod attributes;

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::structure::Relation;
use super::{Lexicon, MEANS, Symbol};

type Symbols = SmallVec<[Symbol; 2]>;

#[derive(Debug, Clone)]
pub(crate) struct Words {
    meanings: Vec<Symbols>,
    meant_by: Vec<Symbols>,
    types: Vec<Vec<Symbol>>,
    type_of: Vec<Option<u32>>,
    typed: bool,
    has_meanings: bool,
    has_features: bool,
    related: Vec<bool>,
}

impl Words {
    /// Words are of one type when they are in the same unary relations. If no word is in any, all
    /// words that have a meaning are of one type.
    pub(crate) fn of(lexicon: &Lexicon) -> Self {
        let structure = lexicon.structure();
        let mut meanings = vec![Symbols::new(); lexicon.len()];
        let mut meant_by = meanings.clone();
        let is_means = |relation: &&Relation| relation.name == MEANS && relation.arity == 2;
        let means = structure.relations().iter().find(is_means);
        for pair in means.into_iter().flat_map(Relation::tuples) {
            meanings[pair[0].index()].push(pair[1]);
            meant_by[pair[1].index()].push(pair[0]);
        }

        let mut by_predicates: IndexMap<Vec<u32>, Vec<Symbol>> = IndexMap::new();
        for word in lexicon.symbols() {
            let has_meaning = !meanings[word.index()].is_empty();
            let unary = structure
                .facts_of(word)
                .iter()
                .filter(|&&fact| structure.relation(fact).arity == 1);
            let predicates: Vec<u32> = unary.map(|fact| fact.relation).collect();
            if has_meaning || meant_by[word.index()].is_empty() && !predicates.is_empty() {
                by_predicates.entry(predicates).or_default().push(word);
            }
        }
        let typed = by_predicates.keys().any(|predicates| !predicates.is_empty());
        by_predicates
            .retain(|predicates, words| words.len() > 1 && !(typed && predicates.is_empty()));

        let (mut related, mut has_features) = (vec![false; lexicon.len()], false);
        for relation in structure.relations().iter().filter(|it| it.arity > 1 && !is_means(it)) {
            match lexicon.is_feature(relation) {
                true => has_features = true,
                false => relation.members.iter().for_each(|it| related[it.index()] = true),
            }
        }
        let has_meanings = means.is_some();
        let (types, type_of) = Default::default();
        let mut words =
            Self { meanings, meant_by, types, type_of, typed, has_meanings, has_features, related };
        words.set_types(by_predicates.into_values().collect());
        words
    }

    pub(crate) fn set_types(&mut self, types: Vec<Vec<Symbol>>) {
        self.type_of = vec![None; self.meanings.len()];
        for (index, words) in (0..).zip(&types) {
            words.iter().for_each(|word| self.type_of[word.index()] = Some(index));
        }
        self.types = types;
    }

    pub(crate) fn meanings(&self, word: Symbol) -> &[Symbol] {
        &self.meanings[word.index()]
    }

    pub(crate) fn meant_by(&self, meaning: Symbol) -> &[Symbol] {
        &self.meant_by[meaning.index()]
    }

    /// The types that have two words or more.
    pub(crate) fn types(&self) -> &[Vec<Symbol>] {
        &self.types
    }

    pub(crate) fn type_of(&self, word: Symbol) -> Option<usize> {
        self.type_of[word.index()].map(|index| index as usize)
    }

    /// Whether the lexicon has the relation [`MEANS`].
    pub(crate) fn has_meanings(&self) -> bool {
        self.has_meanings
    }

    pub(crate) fn has_features(&self) -> bool {
        self.has_features
    }

    /// Whether a relation besides [`MEANS`] and the features ties the symbol to others. Its author has then said what
    /// depends on it.
    pub(crate) fn is_related(&self, symbol: Symbol) -> bool {
        self.related[symbol.index()]
    }

    /// Whether the lexicon gives any word a type.
    pub(crate) fn is_typed(&self) -> bool {
        self.typed
    }
}
