//! Certificates: files that hold the witness of each claim, so that others can check it again.
//! `docs/reference/certificates.md` has their format, and the types here are its lines.
//!
//! `write` makes them, with the hashes of the `inputs` and the facts of `unicode` that a checker
//! needs. A check has two steps. First `replay` shows that the claims follow from the premises, with
//! `order` for the order of a group. Then `found` locates the inputs by their hashes, and `compare`
//! shows that the premises are what those say. A replay trusts no search, and reads no other file.

mod compare;
mod found;
mod inputs;
mod order;
mod replay;
mod unicode;
mod write;

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use compare::Comparison;
pub(crate) use inputs::{Inputs, Role};
pub(crate) use replay::Replay;
pub(crate) use write::{CertificateFile, write_group};

use crate::data::Encoding;
use crate::data::files::{input_name, read_text};
use crate::lexicon::{Builder, Lexicon, Sign, Stated, Symbol};
use crate::semantics::witness::derivation::{Grammar, Node};
use crate::semantics::witness::image::{Edit, Parent, Spelling};
use crate::semantics::witness::rewriting::{Equations, Step};
use crate::{Error, InputError, Result};

const VERSION: u64 = 1;

/// The evidence for the verdicts on some rows, for the labels of new ones, or for a group's order.
///
/// ```
/// let certificate = lexsym::Certificate::read("tests/stored/certificate-1/derivations.jsonl")?;
/// assert!(certificate.refuted_lines().is_empty());
/// # Ok::<(), lexsym::Error>(())
/// ```
#[derive(Debug)]
pub struct Certificate {
    /// With their numbers. One that is malformed has the reason.
    lines: Vec<(usize, Result<Line, String>)>,
}

/// A line's number, and what is wrong with it.
type Refutation = (usize, String);

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Certificate(Box<Header>),
    Grammar(Box<Grammar>),
    Equations(Equations),
    Lexicon(Facts),
    Spelling(Spelling),
    Parent(Parent),
    Row(Row),
    Generator(Vec<(u32, u32)>),
    Group(Order),
}

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    version: u64,
    rows: usize,
    inputs: Vec<inputs::Input>,
    /// A hash of the premises, which shows damage to those that no input can confirm.
    premises: String,
    #[serde(flatten)]
    unicode: unicode::Tables,
}

/// A lexicon, with no more than the kernel needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Facts {
    names: Vec<String>,
    relations: Vec<Relation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Relation {
    name: String,
    tuples: Vec<Vec<u32>>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Row {
    index: usize,
    texts: Vec<String>,
    claim: Claim,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    derivation: Option<Vec<Node>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<Step>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<Image>,
}

/// A verdict, or a trust label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Claim {
    Valid,
    Checked,
    PreservesLexicon,
    Sampled,
    Unknown,
    Invalid,
}

#[derive(Debug, Serialize, Deserialize)]
struct Image {
    /// The index among the certificate's parents.
    parent: usize,
    map: Vec<(u32, u32)>,
    edits: Vec<Edit>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Order {
    base: Vec<u32>,
    order: String,
}

impl Certificate {
    /// Reads a file. Damage to it is no error here, but a line that is refuted.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is of a later release.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = match read_text(path, Encoding::default()) {
            Err(Error::Input(fault)) if fault.line.is_some() => {
                return Ok(Self { lines: vec![(fault.line.unwrap_or(1), Err(fault.cause))] });
            }
            text => text?,
        };
        let lines = Vec::from_iter((1..).zip(text.lines()).filter(|it| !it.1.trim().is_empty()));
        if let Some(&(number, header)) = lines.first()
            && let Ok(header) = serde_json::from_str::<serde_json::Value>(header)
            && let Some(later) =
                header["certificate"]["version"].as_u64().filter(|&it| it > VERSION)
        {
            let fault = InputError::at_line(input_name(path), number, "");
            return Err(fault.newer("certificate", later, VERSION).into());
        }
        let malformed = |error: serde_json::Error| {
            let cause =
                String::from_iter(error.to_string().replace(" line 1", "").chars().take(300));
            format!("the line is malformed: {cause}")
        };
        let parse = |(number, line)| (number, serde_json::from_str(line).map_err(malformed));
        Ok(Self { lines: lines.into_par_iter().map(parse).collect() })
    }

    /// Replays each witness, and gives the number of each line that does not hold, with the cause.
    ///
    /// The premises are taken as they stand. `lexsym check-certificate` also compares them with the inputs.
    pub fn refuted_lines(&self) -> Vec<(usize, String)> {
        self.replay().refuted
    }

    fn well_formed(&self) -> impl Iterator<Item = (usize, &Line)> {
        self.lines.iter().filter_map(|(number, line)| Some((*number, line.as_ref().ok()?)))
    }
}

impl Line {
    /// The order in which premises must stand. `None` for any other line.
    fn rank(&self) -> Option<usize> {
        Some(match self {
            Self::Grammar(_) => 1,
            Self::Equations(_) => 2,
            Self::Lexicon(_) => 3,
            Self::Spelling(_) => 4,
            Self::Parent(_) => 5,
            _ => return None,
        })
    }
}

impl Facts {
    fn of(lexicon: &Lexicon) -> Self {
        let relations = lexicon.structure().relations().iter().filter(|it| !it.members.is_empty());
        let relations = relations.map(|relation| Relation {
            name: relation.name.clone(),
            tuples: relation.tuples().map(|it| it.iter().map(|it| it.0).collect()).collect(),
        });
        let names = lexicon.symbols().map(|it| lexicon.name(it).to_owned()).collect();
        Self { names, relations: relations.collect() }
    }

    fn lexicon(&self) -> Result<Lexicon, &'static str> {
        let mut builder = Builder::default();
        for name in &self.names {
            builder.declare(name, Sign::default()).ok_or("two symbols have one name")?;
        }
        for Relation { name, tuples } in &self.relations {
            let arity = tuples.first().map_or(0, Vec::len);
            let members = Vec::from_iter(tuples.iter().flatten().copied().map(Symbol));
            if arity == 0 || tuples.iter().any(|it| it.len() != arity) {
                return Err("a relation's tuples are empty, or not of one length");
            }
            if members.iter().any(|it| it.index() >= self.names.len()) {
                return Err("a relation has a symbol that the lexicon lacks");
            }
            let stated = Stated::Apart(Vec::new());
            builder
                .add_relation(name, arity, members, stated)
                .ok_or("two relations have one name")?;
        }
        Ok(builder.finish())
    }
}

fn symbols(moves: &[(u32, u32)]) -> Vec<(Symbol, Symbol)> {
    moves.iter().map(|&(from, to)| (Symbol(from), Symbol(to))).collect()
}

fn numbers(moves: &[(Symbol, Symbol)]) -> Vec<(u32, u32)> {
    moves.iter().map(|&(from, to)| (from.0, to.0)).collect()
}
