//! Facts by name, which can be looked up in either version of a lexicon.

use std::fmt;

use rustc_hash::FxHashMap;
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
    /// The facts of one lexicon that another lacks, by file and line. Relations and symbols are
    /// matched by name.
    pub fn only_in(lexicon: &Lexicon, other: &Lexicon) -> Vec<Self> {
        let namesakes = Vec::from_iter(lexicon.symbols().map(|it| other.symbol(lexicon.name(it))));
        let theirs = other.structure().relations().iter().zip(0..);
        let numbers: FxHashMap<_, u32> =
            theirs.map(|(it, at)| ((&it.name, it.arity), at)).collect();
        let mut facts = Vec::new();
        for (relation, number) in lexicon.structure().relations().iter().zip(0..) {
            let is_shared = |tuple: &[Symbol]| {
                let there: Option<Vec<_>> = tuple.iter().map(|it| namesakes[it.index()]).collect();
                let both = numbers.get(&(&relation.name, relation.arity)).zip(there);
                both.is_some_and(|(&number, tuple)| other.structure().holds(number, &tuple))
            };
            let own = relation.tuples().filter(|tuple| !is_shared(tuple));
            facts.extend(own.map(|tuple| Self::of(lexicon, number, tuple)));
        }
        facts.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        facts
    }

    /// The tuple is in the relation with this number.
    pub(super) fn of(lexicon: &Lexicon, relation: u32, tuple: &[Symbol]) -> Self {
        let (file, line) = lexicon.location_of(relation, tuple).unzip();
        Self {
            relation: lexicon.structure().relations()[relation as usize].name.clone(),
            tuple: tuple.iter().map(|&symbol| lexicon.name(symbol).to_owned()).collect(),
            file: file.or(lexicon.source_name()).map(str::to_owned),
            line,
        }
    }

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
        Some(Self::of(lexicon, fact.relation, &symbols))
    }
}

/// `next(mon, tue)`, whether or not that holds.
pub(super) fn spelled(lexicon: &Lexicon, relation: u32, tuple: &[Symbol]) -> String {
    let names = Vec::from_iter(tuple.iter().map(|&symbol| lexicon.name(symbol)));
    format!("{}({})", lexicon.structure().relations()[relation as usize].name, names.join(", "))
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
