//! What a spec can expect of its symmetries, its relations and its rows.

use super::abridged;
use super::assertion::Assertion;
use super::rows::Rows;
use crate::lexicon::spec::condition::Universal;
use crate::lexicon::{Lexicon, Symbol};

#[derive(Debug, Clone)]
pub(crate) struct Expectation {
    pub(crate) name: Option<String>,
    pub(crate) line: usize,
    pub(crate) claim: Claim,
}

/// Numbers are decimal digits with no leading zero, and no list repeats a symbol.
#[derive(Debug, Clone)]
pub(crate) enum Claim {
    Order(String),
    Homomorphisms(String),
    /// These can become each other, and nothing else.
    Orbit(Vec<Symbol>),
    /// These can become each other.
    Symmetric(Vec<Symbol>),
    /// No one of these can become another.
    NotSymmetric(Vec<Symbol>),
    Holds(Vec<(Symbol, Symbol)>),
    DoesNotHold(Vec<(Symbol, Symbol)>),
    /// About the relation with this number.
    Relation(u32, Assertion),
    /// The claim as it is written, and as it was read.
    ForAll(String, Box<Universal>),
    Rows(Rows),
}

impl Claim {
    /// The name of an expectation that has none of its own.
    pub(super) fn describe(&self, lexicon: &Lexicon) -> String {
        let names =
            |symbols: &[Symbol]| abridged(symbols.iter().map(|&symbol| lexicon.name(symbol)));
        let arrows = |moves: &[(Symbol, Symbol)]| {
            abridged(
                moves
                    .iter()
                    .map(|&(from, to)| format!("{} -> {}", lexicon.name(from), lexicon.name(to))),
            )
        };
        match self {
            Self::Order(order) => format!("order: {order}"),
            Self::Homomorphisms(count) => format!("homomorphisms: {count}"),
            Self::Orbit(symbols) => format!("orbit: {}", names(symbols)),
            Self::Symmetric(symbols) => format!("symmetric: {}", names(symbols)),
            Self::NotSymmetric(symbols) => format!("not symmetric: {}", names(symbols)),
            Self::Holds(moves) => format!("holds: {}", arrows(moves)),
            Self::DoesNotHold(moves) => format!("does not hold: {}", arrows(moves)),
            Self::Relation(relation, assertion) => assertion.describe(*relation, lexicon),
            Self::ForAll(text, _) => text.clone(),
            Self::Rows(rows) => rows.describe(),
        }
    }
}
