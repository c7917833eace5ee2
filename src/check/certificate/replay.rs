//! Whether a certificate's claims follow from its premises.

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
    /// That a group has at least, and whether it is shown to have no more.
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
