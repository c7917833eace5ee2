//! Whether a certificate's claims follow from its premises.
//!
//! Every checker keeps the following rules, besides those of `docs/reference/certificates.md`.
//!
//! Lines. Blank ones are ignored. Numbers are whole; a symbol is below 2³², and any other number
//! below 2⁶⁴. No key stands twice in an object. A later version is an error. A header or premise
//! that is malformed or out of place is refuted, and stops the check. Each line from the first
//! well-formed `row` on is a row, and is judged by itself: its `index` must be its place, and the
//! premises that it needs must be there. If no row is refuted, but their number is not the
//! header's, the header is refuted. In a file that is not UTF-8, only the first line that shows
//! this is refuted. Each role but `part` stands at most once. The two kinds of mark differ only in
//! the names of terms, where a space after a `letter-mark` counts.
//!
//! Derivations. A node has either a `word` or a `rule`. The source's first token may be read
//! without its capital. A row of one text needs a phrase without a first part, and has no `steps`.
//! A respelling is two lists of tokens, and applies to both the meaning and the target. Going from
//! the left, the longest first list that fits is replaced by its second, and of equally long ones
//! the earliest. An empty list never fits. A checker may leave out a first list of over 32 tokens,
//! need not respell a text of over 200,000, and may refute a derivation whose nodes' texts together
//! have more than 2²⁶ bytes.
//!
//! Rewriting. Even an empty list of `steps` has both texts read as terms, and a term must be whole.
//! A variable stands for one term throughout a step. In a step without a rule, both subterms have
//! one operator and two arguments or more. If it is associative, each argument of that operator
//! with two arguments or more is opened, at any depth. The operands must then be the same multiset.
//! A checker may refute steps whose terms together have more than 50 million nodes.
//!
//! Images. No name of a symbol or relation stands twice in a lexicon. A relation has at least one
//! tuple, and its tuples have one length above 0 and only the lexicon's symbols. A repeated tuple
//! counts once. The row and the parent have one text for each of the `splits`, and each mention's
//! symbol is among the parent's. The first edit of a piece counts. A piece that ends in the first
//! of a pair of `articles` may get the second. The cutting is a premise: a replay does not show
//! that a mention's text stands for its symbol, or that no other piece holds one.
//!
//! Groups. The first refuted line stops the check. With a `lexicon`, no `spelling`, no rows and no
//! `group`, the header is refuted. The base has distinct symbols of the lexicon, and the order is
//! in decimal digits with no leading zero. `order.rs` gives the bound from above.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Certificate, Claim, Line, Refutation, Row, VERSION, order, symbols};
use crate::lexicon::Lexicon;
use crate::semantics::witness::Flaw;
use crate::semantics::witness::derivation::Grammar;
use crate::semantics::witness::image::{Parent, Spelling};
use crate::semantics::witness::rewriting::Equations;

#[derive(Debug, Default)]
pub(crate) struct Replay {
    pub(crate) refuted: Vec<Refutation>,
    /// How many rows have each claim.
    pub(crate) claims: BTreeMap<Claim, usize>,
    /// A lower bound on a group's order, and whether it is shown to be exact.
    pub(crate) order: Option<(String, bool)>,
}

#[derive(Default)]
struct Premises<'a> {
    grammar: Option<&'a Grammar>,
    equations: Option<&'a Equations>,
    lexicon: Option<Lexicon>,
    spelling: Option<&'a Spelling>,
    parents: Vec<&'a Parent>,
}

type Lines = [(usize, Result<Line, String>)];

impl Certificate {
    pub(crate) fn replay(&self) -> Replay {
        self.try_replay().unwrap_or_else(|it| Replay { refuted: vec![it], ..Replay::default() })
    }

    fn try_replay(&self) -> Result<Replay, Refutation> {
        let (first, header) = match self.lines.first() {
            Some((number, Ok(Line::Certificate(header)))) if header.version == VERSION => {
                (*number, header)
            }
            Some((number, Err(cause))) => return Err((*number, cause.clone())),
            other => {
                return Err((other.map_or(1, |it| it.0), "this is no certificate's header".into()));
            }
        };
        let (premises, claims) = Premises::read(&self.lines[1..])?;
        let is_group = matches!(claims, [(_, Ok(Line::Generator(_) | Line::Group(_))), ..]);
        // Only a group's certificate has a lexicon that is not spelled.
        let is_group = is_group
            || claims.is_empty() && premises.lexicon.is_some() && premises.spelling.is_none();
        let replay = match is_group {
            true => Replay { order: Some(premises.group(first, claims)?), ..Replay::default() },
            false => premises.rows(claims),
        };
        let rows = if is_group { 0 } else { claims.len() };
        match replay.refuted.is_empty() && rows != header.rows {
            true => {
                Err((first, format!("the header says {} rows, and there are {rows}", header.rows)))
            }
            false => Ok(replay),
        }
    }
}

impl<'a> Premises<'a> {
    /// The premises, and the lines after them.
    fn read(lines: &'a Lines) -> Result<(Self, &'a Lines), Refutation> {
        let (mut all, mut last) = (Self::default(), 0);
        for (nth, (number, line)) in lines.iter().enumerate() {
            let refuted = |cause: &str| (*number, cause.to_owned());
            let line = line.as_ref().map_err(|cause| refuted(cause))?;
            let rank = line.rank().unwrap_or(0);
            match line {
                Line::Row(_) | Line::Generator(_) | Line::Group(_) => {
                    return Ok((all, &lines[nth..]));
                }
                Line::Parent(parent) => all.parents.push(parent),
                Line::Grammar(grammar) if rank > last => all.grammar = Some(grammar),
                Line::Equations(equations) if rank > last => {
                    equations
                        .is_well_formed()
                        .then_some(())
                        .ok_or(refuted("an equation has a broken term"))?;
                    all.equations = Some(equations);
                }
                Line::Lexicon(facts) if rank > last => {
                    all.lexicon = Some(facts.lexicon().map_err(refuted)?)
                }
                Line::Spelling(spelling) if rank > last => all.spelling = Some(spelling),
                _ => return Err(refuted("the line is out of place")),
            }
            last = rank;
        }
        Ok((all, &[]))
    }

    fn rows(&self, lines: &Lines) -> Replay {
        let check = |(index, (number, line)): (usize, &(usize, Result<Line, String>))| {
            let checked = match line {
                Ok(Line::Row(row)) if row.index == index => self.row(row).map(|()| row.claim),
                Ok(_) => Err("the line is out of place"),
                Err(cause) => return Err((*number, cause.clone())),
            };
            checked.map_err(|flaw| (*number, flaw.to_owned()))
        };
        let mut replay = Replay::default();
        for checked in Vec::from_par_iter(lines.par_iter().enumerate().map(check)) {
            match checked {
                Ok(claim) => *replay.claims.entry(claim).or_default() += 1,
                Err(refutation) => replay.refuted.push(refutation),
            }
        }
        replay
    }

    fn row(&self, row: &Row) -> Result<(), Flaw> {
        const LACKING: Flaw = "the witness needs a premise that is not there";
        let texts =
            smallvec::SmallVec::<[&str; 2]>::from_iter(row.texts.iter().map(String::as_str));
        match (row.claim, &row.derivation, &row.image) {
            (Claim::Sampled | Claim::Unknown | Claim::Invalid, ..) => Ok(()),
            (Claim::Valid | Claim::Checked, Some(nodes), _) => {
                let steps =
                    row.steps.as_deref().map(|it| self.equations.zip(Some(it)).ok_or(LACKING));
                self.grammar.ok_or(LACKING)?.check(&texts, nodes, steps.transpose()?).map(drop)
            }
            (Claim::Valid | Claim::PreservesLexicon, _, Some(image)) => {
                let (lexicon, spelling) =
                    self.lexicon.as_ref().zip(self.spelling).ok_or(LACKING)?;
                let edited = (*self.parents.get(image.parent).ok_or(LACKING)?, &image.edits[..]);
                if row.claim == Claim::PreservesLexicon {
                    return spelling.check_local(edited, (lexicon, &symbols(&image.map)), &texts);
                }
                let map = lexicon
                    .check(&symbols(&image.map))
                    .map_err(|_| "the kernel refuses the map")?;
                spelling.check_symmetry(edited, &map, &texts).map(drop)
            }
            _ => Err("the claim has no witness"),
        }
    }

    fn group(&self, header: usize, lines: &Lines) -> Result<(String, bool), Refutation> {
        let mut generators = Vec::new();
        for (nth, (number, line)) in lines.iter().enumerate() {
            let refuted = |cause: &str| (*number, cause.to_owned());
            let lexicon = self.lexicon.as_ref().ok_or(refuted("the group has no lexicon"))?;
            match line.as_ref().map_err(|cause| refuted(cause))? {
                Line::Generator(moves) => {
                    generators.push(
                        order::symmetry(lexicon, &symbols(moves)).map_err(|it| refuted(&it))?,
                    );
                }
                Line::Group(claimed) => {
                    let is_exact = order::check(lexicon, &generators, claimed).map_err(refuted)?;
                    return match lines.get(nth + 1) {
                        Some((number, _)) => Err((*number, "the line is out of place".to_owned())),
                        None => Ok((claimed.order.clone(), is_exact)),
                    };
                }
                _ => return Err(refuted("the line is out of place")),
            }
        }
        Err((header, "the certificate ends before its group".to_owned()))
    }
}
