//! Facts by name, which can be looked up in either version of a lexicon.

use std::fmt;

use serde::Serialize;

use crate::lexicon::{Lexicon, Symbol, Violation};

/// One tuple of one relation, and where it is stated.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct NamedFact {
    /// The relation's name. A type is a relation with one member.
    pub relation: String,
    /// The members' names.
    pub tuple: Vec<String>,
    /// The file that states it.
    pub file: Option<String>,
    /// Its line there, from 1.
    pub line: Option<usize>,
}

/// A difference between two lexicons.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Edit {
    /// Only the new lexicon has this fact.
    AddedFact(NamedFact),
    /// Only the old lexicon has this fact.
    RemovedFact(NamedFact),
    /// Only the new lexicon has this symbol.
    AddedSymbol(String),
    /// Only the old lexicon has this symbol.
    RemovedSymbol(String),
}

impl NamedFact {
    /// `None` unless the fact holds in this lexicon.
    pub(super) fn find(lexicon: &Lexicon, relation: &str, tuple: &[String]) -> Option<Self> {
        let structure = lexicon.structure();
        let symbols: Vec<Symbol> =
            tuple.iter().map(|name| lexicon.symbol(name)).collect::<Option<_>>()?;
        let facts = symbols
            .iter()
            .map(|&symbol| structure.facts_of(symbol))
            .min_by_key(|facts| facts.len())?;
        let fact = facts.iter().find(|&&fact| {
            structure.relation(fact).name == relation && structure.tuple(fact) == symbols
        })?;
        Some(Self {
            relation: relation.to_owned(),
            tuple: tuple.to_vec(),
            file: lexicon.source_name().map(str::to_owned),
            line: lexicon.line_of(fact.relation, &symbols),
        })
    }
}

/// The relation of a violation, the tuple that is in it, and the one that is not.
pub(super) fn sides(violation: &Violation) -> Option<(&str, &[String], &[String])> {
    match violation {
        Violation::Lost { relation, tuple, image } => Some((relation, tuple, image)),
        Violation::Gained { relation, tuple, image } => Some((relation, image, tuple)),
        Violation::TwoImages(_) | Violation::ForeignSymbol => None,
    }
}

/// A violation, with the line of its true fact.
pub(super) fn located(lexicon: &Lexicon, violation: &Violation) -> String {
    let found = sides(violation).and_then(|(relation, present, absent)| {
        Some((NamedFact::find(lexicon, relation, present)?, absent.join(", ")))
    });
    match found {
        Some((fact, absent)) => format!("{fact} holds, but {}({absent}) does not", fact.relation),
        None => violation.to_string(),
    }
}

/// `next(mon, tue) at days.toml:7`.
impl fmt::Display for NamedFact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.relation, self.tuple.join(", "))?;
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, " at {file}:{line}"),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AddedFact(fact) => write!(f, "{fact} was added"),
            Self::RemovedFact(fact) => write!(f, "{fact} was removed"),
            Self::AddedSymbol(name) => write!(f, "the symbol `{name}` was added"),
            Self::RemovedSymbol(name) => write!(f, "the symbol `{name}` was removed"),
        }
    }
}
