//! What the names in a condition stand for.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Mistake;
use crate::error::suggest;
use crate::lexicon::spec::relations::{how_to_declare, unknown};
use crate::lexicon::{Builder, Symbol};

/// The one built-in function, which a relation of the same name hides.
pub(super) const POSITION: &str = "position";

pub(super) struct Variable {
    pub(super) name: String,
    /// The words of its type, in the order in which the spec lists them.
    pub(super) words: IndexSet<Symbol, FxBuildHasher>,
    /// The number that each word spells, up to the first word that spells none.
    pub(super) values: Vec<i64>,
    /// Both `7` and `007` may be words.
    pub(super) places_of_value: FxHashMap<i64, SmallVec<[usize; 1]>>,
}

impl Variable {
    pub(super) fn new(name: &str, words: &[Symbol], builder: &Builder) -> Self {
        let words: IndexSet<_, _> = words.iter().copied().collect();
        let values: Vec<i64> =
            words.iter().map_while(|&word| builder.text(word).parse().ok()).collect();
        let mut places_of_value: FxHashMap<i64, SmallVec<_>> = FxHashMap::default();
        for (place, &value) in values.iter().enumerate() {
            places_of_value.entry(value).or_default().push(place);
        }
        Self { name: name.to_owned(), words, values, places_of_value }
    }

    /// The first word that is not a number.
    pub(super) fn non_number(&self) -> Option<Symbol> {
        self.words.get_index(self.values.len()).copied()
    }
}

pub(super) struct Scope<'a> {
    pub(super) variables: &'a [Variable],
    pub(super) builder: &'a Builder,
    unread: &'a [&'a str],
    /// The facts of each relation that the condition names.
    tables: IndexMap<String, FxHashSet<&'a [Symbol]>>,
    /// The members of those facts that are named by a number.
    numerals: FxHashMap<i64, Symbol>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(
        variables: &'a [Variable],
        builder: &'a Builder,
        unread: &'a [&'a str],
    ) -> Self {
        Self { variables, builder, unread, tables: IndexMap::new(), numerals: FxHashMap::default() }
    }

    pub(super) fn variable(&self, name: &str, span: &Range<usize>) -> Result<usize, Mistake> {
        let names = || self.variables.iter().map(|variable| variable.name.as_str());
        names().position(|other| other == name).ok_or_else(|| {
            let help = if self.builder.find(name).is_some() {
                format!("a word goes in quotes: '{name}'")
            } else if self.builder.relation(name).is_some() {
                format!("a type or relation needs its members: {name}(...)")
            } else {
                // Any one letter is nearly like any other.
                let near = suggest(name, names().filter(|other| other.len() > 1));
                near.unwrap_or_else(|| {
                    format!("`over` gives {}", Vec::from_iter(names()).join(", "))
                })
            };
            Mistake::at(span, format!("there is no variable `{name}`")).help(help)
        })
    }

    pub(super) fn symbol(&self, name: &str, span: &Range<usize>) -> Result<Symbol, Mistake> {
        let mistake = || Mistake::at(span, unknown(name)).help(how_to_declare(self.builder, name));
        self.builder.find(name).ok_or_else(mistake)
    }

    /// The number of the table for a type or relation that is given `arity` members.
    pub(super) fn table(
        &mut self,
        name: &str,
        arity: usize,
        span: &Range<usize>,
    ) -> Result<usize, Mistake> {
        let builder = self.builder;
        let relation = builder.relation(name).ok_or_else(|| self.no_relation(name, span))?;
        // An empty list of tuples does not show its arity.
        if relation.arity != arity && !relation.members.is_empty() {
            let cause = format!("`{name}` has arity {}, but is given {arity}", relation.arity);
            return Err(Mistake::at(span, cause));
        }
        if let Some(table) = self.tables.get_index_of(name) {
            return Ok(table);
        }
        let numeral = |&symbol: &Symbol| Some((builder.name(symbol).parse().ok()?, symbol));
        self.numerals.extend(
            relation
                .members
                .iter()
                .filter_map(numeral)
                .filter(|&(_, symbol): &(i64, Symbol)| is_plain_numeral(builder.name(symbol))),
        );
        Ok(self.tables.insert_full(name.to_owned(), relation.tuples().collect()).0)
    }

    fn no_relation(&self, name: &str, span: &Range<usize>) -> Mistake {
        if self.unread.contains(&name) {
            return Mistake::at(span, format!("`{name}` is not defined yet"))
                .help("a condition can use only the relations above it");
        }
        let known = self.builder.relations().iter().map(|relation| relation.name.as_str());
        let help = suggest(name, known.chain([POSITION]));
        Mistake { help, ..Mistake::at(span, format!("there is no type or relation `{name}`")) }
    }

    pub(super) fn holds(&self, table: usize, tuple: &[Symbol]) -> bool {
        self.tables[table].contains(tuple)
    }

    pub(super) fn numeral(&self, value: i64) -> Option<Symbol> {
        self.numerals.get(&value).copied()
    }

    pub(super) fn fact_count(&self) -> usize {
        self.tables.values().map(FxHashSet::len).sum()
    }
}

/// `7`, and not `007` or `+7`.
fn is_plain_numeral(name: &str) -> bool {
    name == "0" || !name.trim_start_matches('-').starts_with(['0', '+'])
}
