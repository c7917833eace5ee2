//! Putting a lexicon together.
//!
//! A [`Builder`] takes symbols and tuples in any order, and [`Builder::finish`] sorts and indexes
//! them. `union` adds another builder's, for a spec that includes files. Names are kept in
//! Unicode's composed form, and no two symbols or two relations share one.

mod union;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::locations::{Locations, Stated, Written};
use super::structure::Relation;
use super::{Lexicon, Settings, Structure, Symbol};
use crate::data::{Vocabulary, composed};

/// The surface form of a symbol, and where in an example it may stand.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Sign {
    /// The token or phrase, where that is not the symbol's name.
    pub(crate) text: Option<Box<str>>,
    /// The one field where the text stands for this symbol. Otherwise it does so in any.
    pub(crate) field: Option<Box<str>>,
    /// If not empty, the text stands for this symbol only after one of these words.
    pub(crate) after: Arc<[String]>,
    /// If given, the symbol is only in rows that have this value in the scope's column.
    pub(crate) within: Option<Arc<str>>,
    /// Other texts that are read as this symbol.
    pub(crate) spellings: Box<[String]>,
}

/// The name that tells a symbol from its homograph in another field: `eat@target`.
pub(super) fn name_in_field(name: &str, field: Option<&str>) -> String {
    format!("{name}@{}", field.unwrap_or("any"))
}

#[derive(Debug, Default)]
pub(crate) struct Builder {
    names: Vocabulary,
    signs: Vec<Sign>,
    relation_names: Vocabulary,
    relations: Vec<Relation>,
    locations: Locations,
    pub(crate) settings: Settings,
    /// What the readers of its files have to tell the user.
    pub(super) notes: Vec<String>,
}

impl Builder {
    /// Adds a symbol, unless its name is taken.
    pub(crate) fn declare(&mut self, name: &str, sign: Sign) -> Option<Symbol> {
        let symbol = Symbol(self.names.intern(&composed(name)));
        (symbol.index() == self.signs.len()).then(|| {
            self.signs.push(sign);
            symbol
        })
    }

    /// Adds a symbol that is written `text`. While its name is taken, `@field` is appended to it.
    pub(super) fn declare_unique(&mut self, mut name: String, text: &str, sign: &Sign) -> Symbol {
        loop {
            let text = (name != text).then(|| text.into());
            if let Some(symbol) = self.declare(&name, Sign { text, ..sign.clone() }) {
                return symbol;
            }
            name = name_in_field(&name, sign.field.as_deref());
        }
    }

    /// The symbol with this name, which is declared if it is new.
    pub(super) fn intern(&mut self, name: &str) -> Symbol {
        let symbol = Symbol(self.names.intern(&composed(name)));
        if symbol.index() == self.signs.len() {
            self.signs.push(Sign::default());
        }
        symbol
    }

    pub(crate) fn find(&self, name: &str) -> Option<Symbol> {
        self.names.find(&composed(name)).map(Symbol)
    }

    /// As [`Self::find`] for each, and several times faster in a large lexicon.
    pub(crate) fn find_all(&self, names: &[impl AsRef<str>]) -> Vec<Option<Symbol>> {
        let names: Vec<_> = names.iter().map(|name| composed(name.as_ref())).collect();
        self.names.find_all(&names).into_iter().map(|id| id.map(Symbol)).collect()
    }

    pub(crate) fn reserve(&mut self, symbols: usize) {
        self.names.reserve(symbols);
        self.signs.reserve(symbols);
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        (0..self.signs.len() as u32).map(|symbol| self.names.text(symbol))
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &str {
        self.names.text(symbol.0)
    }

    pub(crate) fn text(&self, symbol: Symbol) -> &str {
        self.signs[symbol.index()].text.as_deref().unwrap_or_else(|| self.name(symbol))
    }

    /// The relations so far, with their tuples in the order given.
    pub(crate) fn relations(&self) -> &[Relation] {
        &self.relations
    }

    pub(crate) fn relation(&self, name: &str) -> Option<&Relation> {
        self.relations.get(self.relation_names.find(name)? as usize)
    }

    pub(crate) fn sign_mut(&mut self, symbol: Symbol) -> &mut Sign {
        &mut self.signs[symbol.index()]
    }

    /// The senses of each word that has some.
    pub(crate) fn senses(&self) -> FxHashMap<String, Vec<Symbol>> {
        let mut senses = FxHashMap::<String, Vec<Symbol>>::default();
        for symbol in (0..self.signs.len() as u32).map(Symbol) {
            let suffix = self.name(symbol).strip_prefix(self.text(symbol)).unwrap_or_default();
            if suffix.starts_with('#') && !suffix.contains('@') {
                senses.entry(self.text(symbol).to_owned()).or_default().push(symbol);
            }
        }
        senses
    }

    /// Adds a relation, unless its name is taken. `arity` is at least 1.
    pub(crate) fn add_relation(
        &mut self,
        name: &str,
        arity: usize,
        members: Vec<Symbol>,
        stated: Stated,
    ) -> Option<()> {
        let name = &*composed(name);
        let is_new = self.relation_names.intern(name) as usize == self.relations.len();
        is_new.then(|| {
            self.relations.push(Relation { name: name.to_owned(), arity, members });
            self.locations.stated.push(stated);
        })
    }

    /// Adds tuples to a relation, which is made if it is new, and left alone if it has another
    /// arity. `arity` is at least 1.
    pub(super) fn relate(&mut self, name: &str, arity: usize, members: &[Symbol], at: &[usize]) {
        let name = &*composed(name);
        let index = self.relation_names.intern(name) as usize;
        if index == self.relations.len() {
            self.relations.push(Relation { name: name.to_owned(), arity, members: Vec::new() });
            self.locations.stated.push(Stated::Apart(Vec::new()));
        }
        if self.relations[index].arity == arity {
            self.relations[index].members.extend(members);
            if let Stated::Apart(offsets) = &mut self.locations.stated[index] {
                offsets.extend(at);
            }
        }
    }

    /// Drops repeated tuples of arity 2 or more. A paradigm implies a word's facts once for each cell
    /// that holds the word, and the user should not be told that they repeated those.
    pub(super) fn without_implied_repeats(mut self) -> Self {
        for (relation, stated) in self.relations.iter_mut().zip(&mut self.locations.stated) {
            if let Stated::Apart(offsets) = stated
                && relation.arity > 1
                && offsets.len() == relation.tuples().len()
            {
                let mut seen = FxHashSet::default();
                let placed = relation.tuples().zip(offsets.iter().copied());
                let (tuples, kept): (Vec<_>, _) = placed.filter(|it| seen.insert(it.0)).unzip();
                (relation.members, *offsets) = (tuples.concat(), kept);
            }
        }
        self
    }

    /// The number of symbols plus the total length of all tuples.
    pub(super) fn weight(&self) -> usize {
        self.signs.len() + self.relations.iter().map(|it| it.members.len()).sum::<usize>()
    }

    /// Names the file that states the facts. That comes before any other file is included.
    pub(super) fn stated_in(mut self, file: &str, text: &str) -> Self {
        self.locations.set_own_file(file, text);
        self
    }

    pub(crate) fn finish(mut self) -> Lexicon {
        for (stated, relation) in self.locations.stated.iter().zip(&self.relations) {
            let is_placed =
                matches!(stated, Stated::Apart(at) if at.len() == relation.tuples().len());
            let members = if is_placed { relation.members.clone() } else { Vec::new() };
            self.locations.as_written.push(Written::new(members, relation.arity));
        }
        Lexicon {
            structure: Structure::new(self.signs.len(), self.relations),
            names: self.names,
            signs: self.signs,
            settings: self.settings,
            locations: self.locations,
            notes: self.notes,
        }
    }
}
