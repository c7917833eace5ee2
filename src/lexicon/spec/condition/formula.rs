//! A condition once it is read, and its value while only some variables have theirs.

use std::cmp::Ordering;
use std::ops::Range;

use smallvec::SmallVec;

use super::scope::Scope;
use crate::lexicon::Symbol;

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
pub(super) enum Term {
    Variable(usize),
    Symbol(Symbol),
    /// The symbol that is named by this number, if there is one.
    Numeral(Number),
}

pub(super) enum Number {
    Constant(i64),
    /// The number that a variable's word spells.
    Value(usize),
    /// The place of a variable's word in its type.
    Position(usize),
    Operation(Box<Operation>),
}

pub(super) struct Operation {
    pub(super) left: Number,
    pub(super) operator: Operator,
    pub(super) right: Number,
    pub(super) span: Range<usize>,
}

#[derive(Clone, Copy)]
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
    Overflow(&'f Operation),
    DivisionByZero(&'f Operation),
}

type Value<'f, T> = Result<T, Undecided<'f>>;

/// For each variable, the place of its word in its type, once it has one.
pub(super) struct Assignment<'a> {
    pub(super) scope: &'a Scope<'a>,
    pub(super) places: Vec<Option<usize>>,
}

impl Assignment<'_> {
    pub(super) fn truth<'f>(&self, formula: &'f Formula) -> Value<'f, bool> {
        match formula {
            Formula::All(parts) => self.decided_by(false, parts),
            Formula::Any(parts) => self.decided_by(true, parts),
            Formula::Not(part) => Ok(!self.truth(part)?),
            Formula::Compare(left, way, right) => {
                Ok(self.number(left)?.cmp(&self.number(right)?) == *way)
            }
            Formula::Same(left, right) => Ok(self.symbol(left)? == self.symbol(right)?),
            Formula::Holds(table, terms) => {
                let symbols = terms.iter().map(|term| self.symbol(term));
                let symbols: SmallVec<[_; 4]> = symbols.collect::<Value<'f, _>>()?;
                let tuple: Option<SmallVec<[Symbol; 4]>> = symbols.into_iter().collect();
                Ok(tuple.is_some_and(|tuple| self.scope.holds(*table, &tuple)))
            }
        }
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
            Term::Variable(at) => Some(self.scope.variables[at].words[self.place(at)?]),
            Term::Symbol(symbol) => Some(symbol),
            Term::Numeral(ref number) => self.scope.numeral(self.number(number)?),
        })
    }

    pub(super) fn number<'f>(&self, number: &'f Number) -> Value<'f, i64> {
        match *number {
            Number::Constant(value) => Ok(value),
            Number::Value(at) => Ok(self.scope.variables[at].values[self.place(at)?]),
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
                return Err(Undecided::DivisionByZero(operation));
            }
            // Euclid's, so that `(a - 1) % 7` counts round a circle.
            Operator::Divide => left.checked_div_euclid(right),
            Operator::Remainder => left.checked_rem_euclid(right),
        };
        result.ok_or(Undecided::Overflow(operation))
    }

    fn place(&self, variable: usize) -> Value<'static, usize> {
        self.places[variable].ok_or(Undecided::Unbound)
    }
}
