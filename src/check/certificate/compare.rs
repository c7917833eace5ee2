//! Whether a certificate's premises and rows are what its inputs say.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::found::{Found, Hashed};
use super::inputs::{Role, hash, hash_of_file};
use super::write::premises_text;
use super::{Certificate, Claim, Facts, Line, Refutation, Row};
use crate::augment::Witnessing;
use crate::check::verify::Parents;
use crate::data::{Dataset, Example, Examples, composed};
use crate::lexicon::Lexicon;
use crate::semantics::Procedure;
use crate::semantics::witness::derivation::{Grammar, Word};
use crate::semantics::witness::image::{Parent, Spelling};
use crate::wording::counted;
use crate::{Error, Result};

#[derive(Debug, Default)]
pub(crate) struct Comparison {
    pub(crate) refuted: Option<Refutation>,
    /// Why the premises are not known to be the inputs'.
    pub(crate) unknown: Option<String>,
    /// The files that have the inputs' hashes.
    pub(crate) files: Vec<(Role, String)>,
    /// What the claims rest on beyond those files, and what of the files they leave out.
    pub(crate) caveats: Vec<String>,
}

pub(super) enum Stop {
    /// The header is refuted.
    Header(String),
    /// The current line is refuted.
    Refuted(&'static str),
    Unknown(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Unknown(error.to_string())
    }
}

/// What the inputs say, read anew.
struct Originals<'a> {
    rows: Option<&'a Examples>,
    /// Also with the beginnings of their conversations, and the row that each of those is from.
    trusted: Option<(&'a Examples, (Examples, Vec<usize>))>,
    procedure: Option<&'a Procedure>,
    lexicon: Option<&'a Lexicon>,
    /// The trusted rows as that lexicon reads them.
    witnessing: Option<Witnessing<'a>>,
}

impl Certificate {
    /// Inputs are looked for among the `given` files, under their names, and in `folder`.
    pub(crate) fn compare(&self, given: &[PathBuf], folder: &Path) -> Result<Comparison> {
        let hashed = |path: &PathBuf| match hash_of_file(path) {
            Ok(hash) => Ok((path.clone(), hash)),
            Err(error) => Err(Error::io(path.display(), error)),
        };
        let given: Vec<Hashed> = given.iter().map(hashed).collect::<Result<_>>()?;
        let mut comparison = Comparison::default();
        let Some((first, Line::Certificate(header))) = self.well_formed().next() else {
            return Ok(comparison);
        };
        let mut line = first;
        let compared = Found::new(&header.inputs, &given, folder).and_then(|found| {
            comparison.files =
                found.0.iter().map(|it| (it.0.role, it.1.display().to_string())).collect();
            self.compare_with(&found, &mut line, &mut comparison.caveats)
        });
        let premises = self.well_formed().map(|it| it.1).filter(|it| it.rank().is_some());
        comparison.refuted = match compared {
            Err(Stop::Header(cause)) => Some((first, cause)),
            Err(Stop::Refuted(cause)) => Some((line, cause.into())),
            _ if hash(premises_text(premises)) != header.premises => {
                Some((first, "the premises have another hash".into()))
            }
            _ if !header.unicode.are_true() => {
                Some((first, "it says of a character what Unicode does not".into()))
            }
            Err(Stop::Unknown(cause)) => {
                return Ok(Comparison { unknown: Some(cause), ..comparison });
            }
            Ok(()) => None,
        };
        Ok(comparison)
    }

    /// On failure, `at` is the number of the line at fault.
    fn compare_with(
        &self,
        found: &Found<'_>,
        at: &mut usize,
        caveats: &mut Vec<String>,
    ) -> Result<(), Stop> {
        let (rows, trusted) = (found.data(Role::Rows)?, found.data(Role::Trusted)?);
        caveats.extend(rows.iter().flat_map(Dataset::left_out));
        let trusted = trusted.as_ref().map(Dataset::examples);
        let mut procedure = found.spec(Role::Composition, Procedure::parse)?;
        procedure.iter_mut().try_for_each(|it| it.prepare(trusted))?;
        let lexicon = found.spec(Role::Lexicon, Lexicon::parse)?;
        let has = |test: fn(&Line) -> bool| self.well_formed().any(|it| test(it.1));
        let is_spelled = has(|it| matches!(it, Line::Spelling(_)));
        if is_spelled && has(|it| matches!(it, Line::Group(_))) {
            return Err(Stop::Header("a group has no spelling".to_owned()));
        }
        let parents = lexicon.as_ref().zip(trusted).filter(|_| is_spelled);
        let parents =
            parents.map(|(lexicon, rows)| Parents::new(rows, lexicon, true)).transpose()?;
        let originals = Originals {
            rows: rows.as_ref().map(Dataset::examples),
            trusted: trusted.map(|it| (it, it.with_prefixes())),
            procedure: procedure.as_ref(),
            lexicon: lexicon.as_ref(),
            witnessing: parents.as_ref().map(Parents::witnessing),
        };
        let mut count = 0;
        for (number, line) in self.well_formed() {
            *at = number;
            match line {
                Line::Grammar(stated) => originals.grammar(stated)?,
                Line::Equations(stated) => {
                    let own = originals.procedure.ok_or_else(without_input)?.equations.as_ref();
                    require(
                        own.map(|it| it.as_premise()) == Some(stated),
                        "the equations are not the spec's",
                    )?;
                }
                Line::Lexicon(_) if lexicon.is_none() && is_spelled => {
                    caveats.push(format!("the lexicon is the one on line {number}, which was learned and may be wrong"));
                }
                Line::Lexicon(stated) => {
                    let own = Facts::of(originals.lexicon.ok_or_else(without_input)?);
                    require(own == *stated, "the lexicon is not the file's")?;
                }
                Line::Spelling(stated) => caveats.extend(originals.spelling(stated)?),
                Line::Parent(stated) => originals.parent(stated)?,
                Line::Row(stated) => {
                    originals.row(stated)?;
                    count += 1;
                }
                Line::Certificate(_) | Line::Generator(_) | Line::Group(_) => {}
            }
        }
        match originals.rows.map(Examples::len) {
            Some(rows) if rows != count => {
                return Err(Stop::Header(format!("the data has {}", counted(rows, "row"))));
            }
            None if count > 0 => caveats
                .push("it names no file of rows, so it speaks only of its own copies".to_owned()),
            _ => {}
        }
        Ok(())
    }
}

impl Originals<'_> {
    fn grammar(&self, stated: &Grammar) -> Result<(), Stop> {
        let procedure = self.procedure.ok_or_else(without_input)?;
        let own = procedure.grammar.as_ref().map(|it| it.as_premise(procedure.lexicon()));
        require(
            own.map(without_learned_words) == Some(without_learned_words(stated)),
            "the grammar is not the spec's",
        )?;
        let words = FxHashSet::<&Word>::from_iter(own.into_iter().flat_map(|it| &it.words));
        require_same_learning(
            stated.words.iter().all(|it| words.contains(it)),
            "learns other words from the trusted rows",
        )
    }

    /// It gives a caveat if some text is not checked.
    fn spelling(&self, stated: &Spelling) -> Result<Option<String>, Stop> {
        require(
            stated.given || self.lexicon.is_none(),
            "the lexicon is called learned, and is an input",
        )?;
        if stated.given {
            let own = &self.witnessing.as_ref().ok_or_else(without_input)?.spelling;
            let has_forms = |(stated, own): (&Vec<Vec<String>>, &Vec<Vec<String>>)| {
                stated.len() == own.len()
                    && stated.iter().zip(own).all(|(stated, own)| is_within(stated, own))
            };
            let is_alike = stated.splits == own.splits
                && stated.forms.iter().zip(&own.forms).all(has_forms)
                && is_within(&stated.articles, &own.articles);
            require_same_learning(is_alike, "spells the lexicon's symbols otherwise")?;
        }
        let unchecked = stated.splits.iter().filter(|it| it.is_none()).count();
        Ok((unchecked > 0).then(|| {
            format!(
                "the images are not checked in {} of tags or marks",
                counted(unchecked, "field")
            )
        }))
    }

    fn parent(&self, stated: &Parent) -> Result<(), Stop> {
        let (trusted, (examples, origins)) = self.trusted.as_ref().ok_or_else(without_input)?;
        let texts = Vec::from_iter(
            stated.texts.iter().map(|it| String::from_iter(it.iter().map(|it| &*it.text))),
        );
        let at =
            trusted.rows_of(stated.index, origins).find(|&at| has_texts(examples.at(at), &texts));
        let at = at.ok_or(Stop::Refuted("the parent is not the trusted row"))?;
        // More symbols and more pins only give a map more to keep.
        let is_alike = self.witnessing.as_ref().map(|it| it.parent(at)).is_none_or(|own| {
            stated.texts == own.texts
                && is_within(&own.symbols, &stated.symbols)
                && is_within(&own.pinned, &stated.pinned)
        });
        require_same_learning(is_alike, "finds other symbols in a parent")
    }

    fn row(&self, stated: &Row) -> Result<(), Stop> {
        let is_by_lexicon = stated.claim == Claim::Valid && stated.derivation.is_none();
        require(
            !is_by_lexicon || self.procedure.is_none(),
            "the composition is an input, and does not derive the row",
        )?;
        let is_there =
            |rows: &Examples| rows.get(stated.index).is_some_and(|it| has_texts(it, &stated.texts));
        require(self.rows.is_none_or(is_there), "the row is not the one in the data")
    }
}

fn require(holds: bool, cause: &'static str) -> Result<(), Stop> {
    holds.then_some(()).ok_or(Stop::Refuted(cause))
}

/// What is learned may differ between releases, which refutes nothing.
fn require_same_learning(holds: bool, otherwise: &str) -> Result<(), Stop> {
    holds.then_some(()).ok_or_else(|| Stop::Unknown(format!("this lexsym {otherwise}")))
}

fn without_input() -> Stop {
    Stop::Unknown("it has a premise of no input".to_owned())
}

fn without_learned_words(grammar: &Grammar) -> Grammar {
    let mut grammar = grammar.clone();
    grammar.words.retain(|it| it.symbol.is_some());
    grammar
}

fn is_within<T: PartialEq>(some: &[T], all: &[T]) -> bool {
    some == all || some.iter().all(|it| all.contains(it))
}

/// A writer may change the white space of a text.
fn has_texts(row: Example<'_>, texts: &[String]) -> bool {
    let same =
        |(a, b): (&str, &String)| a == b || composed(a).split_whitespace().eq(b.split_whitespace());
    row.texts().count() == texts.len() && row.texts().zip(texts).all(same)
}
