//! A condition once it is read, and its value while only some variables have theirs.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scope::{Names, Variable};
use super::table::{Pattern, Table, fits};
use crate::lexicon::{Relation, Symbol};

#[derive(Debug, Clone)]
pub(super) enum Formula {
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Not(Box<Formula>),
    /// True when the numbers compare in this way.
    Compare(Number, Ordering, Number),
    Same(Term, Term),
    /// A fact of one of the scope's tables.
    Holds(usize, Vec<Term>),
}

/// What stands for a symbol.
#[derive(Debug, Clone)]
pub(super) enum Term {
    Variable(usize),
    Symbol(Symbol),
    /// The symbol that is named by this number, if there is one.
    Numeral(Number),
    /// `_`, which is whatever makes its fact true.
    Wildcard,
}

impl Term {
    pub(super) fn is(&self, variable: usize) -> bool {
        matches!(*self, Self::Variable(at) if at == variable)
    }
}

#[derive(Debug, Clone)]
pub(super) enum Number {
    Constant(i64),
    /// The number that a variable's word spells.
    Value(usize),
    /// The place of a variable's word in its type.
    Position(usize),
    Operation(Box<Operation>),
}

#[derive(Debug, Clone)]
pub(super) struct Operation {
    pub(super) left: Number,
    pub(super) operator: Operator,
    pub(super) right: Number,
    pub(super) span: Range<usize>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Why something has no value.
#[derive(Clone, Copy)]
pub(super) enum Undecided<'f> {
    Unbound,
    Undefined(Undefined<'f>),
}

/// Why arithmetic has no result.
#[derive(Clone, Copy)]
pub(super) enum Undefined<'f> {
    Overflow(&'f Operation),
    DivisionByZero(&'f Operation),
}

type Value<'f, T> = Result<T, Undecided<'f>>;

/// For each variable, the place of its word in its type, once it has one.
pub(super) struct Assignment<'a> {
    pub(super) variables: &'a [Variable],
    pub(super) places: Vec<Option<usize>>,
    pub(super) tables: Vec<Table<'a>>,
    numerals: &'a FxHashMap<i64, Symbol>,
    /// The tuples that were looked at and did not fit. The next trial is charged for them.
    pub(super) misses: Cell<usize>,
}

impl<'a> Assignment<'a> {
    pub(super) fn new(names: &'a Names, relations: &'a [Relation]) -> Self {
        Self {
            variables: &names.variables,
            places: vec![None; names.variables.len()],
            tables: names.relations.iter().map(|&at| Table::new(&relations[at])).collect(),
            numerals: &names.numerals,
            misses: Cell::new(0),
        }
    }

    /// The word of each variable, when all have one.
    pub(super) fn words(&self) -> impl Iterator<Item = Symbol> {
        let places = self.places.iter().flatten();
        self.variables.iter().zip(places).map(|(variable, &place)| variable.words[place])
    }

    /// "a = 1, b = 0".
    pub(super) fn describe<'n>(&self, name: impl Fn(Symbol) -> &'n str) -> String {
        let pairs = self.variables.iter().zip(self.words());
        Vec::from_iter(pairs.map(|(it, word)| format!("{} = {}", it.name, name(word)))).join(", ")
    }

    pub(super) fn truth<'f>(&self, formula: &'f Formula) -> Value<'f, bool> {
        match formula {
            Formula::All(parts) => self.decided_by(false, parts),
            Formula::Any(parts) => self.decided_by(true, parts),
            Formula::Not(part) => Ok(!self.truth(part)?),
            Formula::Compare(left, way, right) => {
                Ok(self.number(left)?.cmp(&self.number(right)?) == *way)
            }
            Formula::Same(left, right) => Ok(self.symbol(left)? == self.symbol(right)?),
            Formula::Holds(table, terms) => Ok(self.witness(*table, terms)?.is_some()),
        }
    }

    /// A tuple of the table that these terms stand for.
    pub(super) fn witness<'f>(
        &self,
        table: usize,
        terms: &'f [Term],
    ) -> Value<'f, Option<&'a [Symbol]>> {
        let table = &self.tables[table];
        let pattern: Pattern = terms.iter().map(|it| self.symbol(it)).collect::<Value<'f, _>>()?;
        if let Some(tuple) = pattern.iter().copied().collect::<Option<SmallVec<[_; 4]>>>() {
            return Ok(table.get(&tuple));
        }
        // A number that names no symbol is in no fact.
        if terms.iter().zip(&pattern).any(|it| matches!(it, (Term::Numeral(_), None))) {
            return Ok(None);
        }
        let Some(candidates) = table.candidates(&pattern) else { return Ok(table.first()) };
        let found = candidates.iter().position(|tuple| fits(tuple, &pattern));
        self.misses.update(|misses| misses + found.unwrap_or(candidates.len()));
        Ok(found.map(|at| candidates[at]))
    }

    /// One `decisive` part settles the whole, whatever the others lack. So a guard such as `b != 0`
    /// works on either side of a division, and a half-made tuple can be ruled out.
    fn decided_by<'f>(&self, decisive: bool, parts: &'f [Formula]) -> Value<'f, bool> {
        let mut result = Ok(!decisive);
        for part in parts {
            match self.truth(part) {
                Ok(truth) if truth == decisive => return Ok(decisive),
                Err(undecided) if result.is_ok() => result = Err(undecided),
                _ => {}
            }
        }
        result
    }

    pub(super) fn symbol<'f>(&self, term: &'f Term) -> Value<'f, Option<Symbol>> {
        Ok(match *term {
            Term::Variable(at) => Some(self.variables[at].words[self.place(at)?]),
            Term::Symbol(symbol) => Some(symbol),
            Term::Numeral(ref number) => self.numerals.get(&self.number(number)?).copied(),
            Term::Wildcard => None,
        })
    }

    pub(super) fn number<'f>(&self, number: &'f Number) -> Value<'f, i64> {
        match *number {
            Number::Constant(value) => Ok(value),
            Number::Value(at) => Ok(self.variables[at].values[self.place(at)?]),
            Number::Position(at) => Ok(self.place(at)? as i64),
            Number::Operation(ref operation) => self.operate(operation),
        }
    }

    fn operate<'f>(&self, operation: &'f Operation) -> Value<'f, i64> {
        let (left, right) = (self.number(&operation.left)?, self.number(&operation.right)?);
        let result = match operation.operator {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide | Operator::Remainder if right == 0 => {
                return Err(Undecided::Undefined(Undefined::DivisionByZero(operation)));
            }
            // Euclid's, so that `(a - 1) % 7` counts round a circle.
            Operator::Divide => left.checked_div_euclid(right),
            Operator::Remainder => left.checked_rem_euclid(right),
        };
        result.ok_or(Undecided::Undefined(Undefined::Overflow(operation)))
    }

    fn place(&self, variable: usize) -> Value<'static, usize> {
        self.places[variable].ok_or(Undecided::Unbound)
    }
}
