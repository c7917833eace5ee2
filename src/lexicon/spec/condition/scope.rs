//! What the names in a condition stand for.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Mistake;
use crate::error::suggest;
use crate::lexicon::spec::MAX_ARITY;
use crate::lexicon::spec::relations::{how_to_declare, unknown};
use crate::lexicon::{Builder, Relation, Symbol};

/// The one built-in function, which a relation of the same name hides.
pub(super) const POSITION: &str = "position";
/// In a fact, this stands for any word, unless a variable has that name.
pub(super) const WILDCARD: &str = "_";

#[derive(Debug, Clone)]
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
    pub(super) fn new(name: &str, words: impl Iterator<Item = Symbol>, builder: &Builder) -> Self {
        let words: IndexSet<_, _> = words.collect();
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

/// What a formula refers to by number.
#[derive(Debug, Clone, Default)]
pub(super) struct Names {
    pub(super) variables: Vec<Variable>,
    /// For each table, the number of its relation.
    pub(super) relations: IndexSet<usize>,
    /// The members of those relations that are named by a number.
    pub(super) numerals: FxHashMap<i64, Symbol>,
}

/// The fact that first names a variable, and so gives it the words of one column.
pub(super) struct Declaration {
    pub(super) span: Range<usize>,
    pub(super) table: usize,
    pub(super) column: usize,
    /// Whether the variable is named again.
    pub(super) is_used: bool,
}

pub(super) struct Scope<'a> {
    pub(super) names: Names,
    pub(super) builder: &'a Builder,
    unread: &'a [&'a str],
    /// Whether a new name in a fact is a new variable.
    pub(super) may_declare: bool,
    /// One for each variable, unless they were all given at the start.
    pub(super) declarations: Vec<Declaration>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(
        variables: Vec<Variable>,
        builder: &'a Builder,
        unread: &'a [&'a str],
    ) -> Self {
        let names = Names { variables, ..Names::default() };
        Self { names, builder, unread, may_declare: false, declarations: Vec::new() }
    }

    pub(super) fn has_variable(&self, name: &str) -> bool {
        self.names.variables.iter().any(|variable| variable.name == name)
    }

    /// Adds a variable that ranges over one column of a table.
    pub(super) fn declare(&mut self, name: &str, at: Declaration) -> Result<usize, Mistake> {
        if self.declarations.len() == MAX_ARITY {
            let cause = format!("a condition has at most {MAX_ARITY} variables");
            return Err(Mistake::at(&at.span, cause));
        }
        let tuples = self.relation(at.table).tuples();
        let words = tuples.filter_map(|tuple| tuple.get(at.column).copied());
        self.names.variables.push(Variable::new(name, words, self.builder));
        self.declarations.push(at);
        Ok(self.declarations.len() - 1)
    }

    pub(super) fn variable(&mut self, name: &str, span: &Range<usize>) -> Result<usize, Mistake> {
        let names = || self.names.variables.iter().map(|variable| variable.name.as_str());
        let variable = names().position(|other| other == name).ok_or_else(|| {
            let help = if self.builder.find(name).is_some() {
                format!("a word goes in quotes: '{name}'")
            } else if self.builder.relation(name).is_some() {
                format!("a type or relation needs its members: {name}(...)")
            } else {
                // Any one letter is nearly like any other.
                let near = suggest(name, names().filter(|other| other.len() > 1));
                near.unwrap_or_else(|| {
                    let names = Vec::from_iter(names()).join(", ");
                    match (names.is_empty(), self.declarations.is_empty()) {
                        (true, _) => format!("name it first in a fact, as in `noun({name})`"),
                        (_, true) => format!("`over` gives {names}"),
                        (_, false) => format!("the facts of `for_all` so far give {names}"),
                    }
                })
            };
            Mistake::at(span, format!("there is no variable `{name}`")).help(help)
        })?;
        if let Some(declaration) = self.declarations.get_mut(variable) {
            declaration.is_used = true;
        }
        Ok(variable)
    }

    pub(super) fn symbol(&self, name: &str, span: &Range<usize>) -> Result<Symbol, Mistake> {
        let mistake = || Mistake::at(span, unknown(name)).help(how_to_declare(self.builder, name));
        self.builder.find(name).ok_or_else(mistake)
    }

    /// The number of the table for a type or relation.
    pub(super) fn table(&mut self, name: &str, span: &Range<usize>) -> Result<usize, Mistake> {
        let builder = self.builder;
        let number = builder.relations().iter().position(|relation| relation.name == name);
        let number = number.ok_or_else(|| self.no_relation(name, span))?;
        let (table, is_new) = self.names.relations.insert_full(number);
        if is_new {
            let numeral = |&symbol: &Symbol| {
                let name = Some(builder.name(symbol)).filter(|name| is_plain_numeral(name))?;
                Some((name.parse().ok()?, symbol))
            };
            self.names.numerals.extend(self.relation(table).members.iter().filter_map(numeral));
        }
        Ok(table)
    }

    pub(super) fn check_arity(
        &self,
        table: usize,
        given: usize,
        span: &Range<usize>,
    ) -> Result<(), Mistake> {
        let Relation { name, arity, members } = self.relation(table);
        // An empty list of tuples does not show its arity.
        if *arity == given || members.is_empty() {
            return Ok(());
        }
        Err(Mistake::at(span, format!("`{name}` has arity {arity}, but is given {given}")))
    }

    fn relation(&self, table: usize) -> &'a Relation {
        &self.builder.relations()[self.names.relations[table]]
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
}

/// `7`, and not `007` or `+7`.
fn is_plain_numeral(name: &str) -> bool {
    name == "0" || !name.trim_start_matches('-').starts_with(['0', '+'])
}
