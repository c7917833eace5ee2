//! Whether a certificate's premises and rows are what its inputs say.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::inputs::{Input, Role, hash, hash_of_file};
use super::write::premises_text;
use super::{Certificate, Facts, Header, Line, Refutation};
use crate::check::verify::Parents;
use crate::data::{Dataset, Example, composed};
use crate::lexicon::Lexicon;
use crate::lexicon::spec::{bundled, file_or_bundled};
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
    pub(crate) files: Vec<String>,
    /// What the claims rest on, beyond those files.
    pub(crate) caveats: Vec<String>,
}

enum Stop {
    Refuted(usize, String),
    Unknown(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Unknown(error.to_string())
    }
}

/// The inputs, each with the file that has its hash.
struct Found<'a>(Vec<(&'a Input, PathBuf)>);

impl Certificate {
    /// Inputs are looked for among the `given` files, under their names, and in `folder`.
    pub(crate) fn compare(&self, given: &[PathBuf], folder: &Path) -> Result<Comparison> {
        let hashed =
            |path: &PathBuf| hash_of_file(path).map_err(|it| Error::io(path.display(), it));
        let given: Vec<_> =
            given.iter().map(|it| Ok((it.clone(), hashed(it)?))).collect::<Result<_>>()?;
        let mut comparison = Comparison::default();
        let Some((first, Line::Certificate(header))) = self.well_formed().next() else {
            return Ok(comparison);
        };
        let compared = Found::new(header, first, &given, folder).and_then(|found| {
            comparison.files = found.0.iter().map(|it| it.1.display().to_string()).collect();
            self.compare_with(&found, first, &mut comparison.caveats)
        });
        let premises = self.well_formed().map(|it| it.1).filter(|it| it.rank().is_some());
        let is_intact = hash(premises_text(premises)) == header.premises;
        match compared {
            Err(Stop::Refuted(line, cause)) => comparison.refuted = Some((line, cause)),
            _ if !is_intact => {
                comparison.refuted = Some((first, "the premises have another hash".into()))
            }
            _ if !header.unicode.are_true() => {
                comparison.refuted =
                    Some((first, "it says of a character what Unicode does not".into()));
            }
            Err(Stop::Unknown(cause)) => comparison.unknown = Some(cause),
            Ok(()) => {}
        }
        Ok(comparison)
    }

    fn compare_with(
        &self,
        found: &Found<'_>,
        header: usize,
        caveats: &mut Vec<String>,
    ) -> Result<(), Stop> {
        let (rows, trusted) = (found.data(Role::Rows)?, found.data(Role::Trusted)?);
        let (rows, trusted) =
            (rows.as_ref().map(Dataset::examples), trusted.as_ref().map(Dataset::examples));
        let mut procedure = found.spec(Role::Composition, Procedure::parse)?;
        procedure.iter_mut().try_for_each(|it| it.prepare(trusted))?;
        let lexicon = found.spec(Role::Lexicon, Lexicon::parse)?;
        let spelling = self
            .well_formed()
            .find_map(|it| if let Line::Spelling(it) = it.1 { Some(it) } else { None });
        let is_given = spelling.is_none_or(|it| it.given);
        let parents = lexicon.as_ref().zip(trusted).filter(|_| spelling.is_some_and(|it| it.given));
        let parents =
            parents.map(|(lexicon, rows)| Parents::new(rows, lexicon, true)).transpose()?;
        let witnessing = parents.as_ref().map(Parents::witnessing);
        let whole = trusted.map(|it| (it, it.with_beginnings()));
        let mut count = 0;
        for (number, line) in self.well_formed() {
            let unnamed = || Stop::Unknown(format!("line {number} has a premise of no input"));
            let refuted = |holds: bool, cause: &str| {
                holds.then_some(()).ok_or(Stop::Refuted(number, cause.to_owned()))
            };
            // What was learned may differ between releases, which refutes nothing.
            let relearned = |holds: bool, what: &str| {
                holds
                    .then_some(())
                    .ok_or(Stop::Unknown(format!("line {number}: this lexsym {what}")))
            };
            match line {
                Line::Grammar(stated) => {
                    let procedure = procedure.as_ref().ok_or_else(unnamed)?;
                    let own = procedure.grammar.as_ref().map(|it| it.stated(procedure.lexicon()));
                    refuted(
                        own.map(written) == Some(written(stated)),
                        "the grammar is not the spec's",
                    )?;
                    let words =
                        FxHashSet::<&Word>::from_iter(own.into_iter().flat_map(|it| &it.words));
                    relearned(
                        stated.words.iter().all(|it| words.contains(it)),
                        "learns other words from the trusted rows",
                    )?;
                }
                Line::Equations(stated) => {
                    let own = procedure.as_ref().ok_or_else(unnamed)?.equations.as_ref();
                    refuted(
                        own.map(|it| it.stated()) == Some(stated),
                        "the equations are not the spec's",
                    )?;
                }
                Line::Lexicon(stated) if is_given => {
                    let own = Facts::of(lexicon.as_ref().ok_or_else(unnamed)?);
                    refuted(own == *stated, "the lexicon is not the file's")?;
                }
                Line::Lexicon(_) => caveats.push(format!(
                    "the lexicon is the one on line {number}, which was learned and may be wrong"
                )),
                Line::Spelling(stated) => {
                    if is_given {
                        let own = &witnessing.as_ref().ok_or_else(unnamed)?.spelling;
                        relearned(
                            is_within(stated, own),
                            "spells the lexicon's symbols otherwise",
                        )?;
                    }
                    let unchecked = stated.splits.iter().filter(|it| it.is_none()).count();
                    caveats.extend((unchecked > 0).then(|| {
                        format!(
                            "the images are not checked in {} of tags or marks",
                            counted(unchecked, "field")
                        )
                    }));
                }
                Line::Parent(stated) => {
                    let (trusted, (examples, origins)) = whole.as_ref().ok_or_else(unnamed)?;
                    let texts = Vec::from_iter(
                        stated
                            .texts
                            .iter()
                            .map(|it| String::from_iter(it.iter().map(|it| &*it.text))),
                    );
                    let at = trusted
                        .places_of(stated.index, origins)
                        .find(|&at| has_texts(examples.at(at), &texts));
                    refuted(at.is_some(), "the parent is not the trusted row")?;
                    let own = witnessing.as_ref().zip(at).map(|(all, at)| all.parent(at));
                    relearned(
                        own.is_none_or(|own| is_read_alike(stated, own)),
                        "finds other symbols in the parent",
                    )?;
                }
                Line::Row(stated) => {
                    let is_there = rows.is_none_or(|it| {
                        it.get(count).is_some_and(|row| has_texts(row, &stated.texts))
                    });
                    refuted(is_there, "the row is not the one in the data")?;
                    count += 1;
                }
                Line::Certificate(_) | Line::Generator(_) | Line::Group(_) => {}
            }
        }
        caveats.extend(
            (rows.is_none() && count > 0).then(|| {
                "it names no file of rows, so it speaks only of its own copies".to_owned()
            }),
        );
        match rows.filter(|it| it.len() != count) {
            Some(rows) => {
                Err(Stop::Refuted(header, format!("the data has {}", counted(rows.len(), "row"))))
            }
            None => Ok(()),
        }
    }
}

impl<'a> Found<'a> {
    fn new(
        header: &'a Header,
        line: usize,
        given: &[(PathBuf, String)],
        folder: &Path,
    ) -> Result<Self, Stop> {
        let foreign = |path: &Path| {
            Stop::Refuted(
                line,
                format!("it was not made from this {}", path.display().to_string().escape_debug()),
            )
        };
        if let Some((path, _)) =
            given.iter().find(|it| header.inputs.iter().all(|input| input.sha256 != it.1))
        {
            return Err(foreign(path));
        }
        let (mut found, mut missing) = (Vec::new(), None);
        for input in &header.inputs {
            let name = Path::new(&input.name);
            let beside = [
                name.to_owned(),
                folder.join(name),
                folder.join(name.file_name().unwrap_or_default()),
            ];
            let beside = beside.into_iter().filter(|it| it.is_file() && !input.bundled);
            let is_it = |path: &PathBuf| hash_of_file(path).is_ok_and(|it| it == input.sha256);
            let is_bundled =
                input.bundled && bundled::find(name).is_some_and(|it| hash(it) == input.sha256);
            let path = given.iter().find(|it| it.1 == input.sha256).map(|it| it.0.clone());
            match path
                .or_else(|| beside.clone().find(is_it))
                .or(is_bundled.then(|| name.to_owned()))
            {
                Some(path) => found.push((input, path)),
                None => {
                    beside.take(1).try_for_each(|other| Err(foreign(&other)))?;
                    missing = missing.or(Some(&input.name));
                }
            }
        }
        match missing {
            Some(name) => Err(Stop::Unknown(format!(
                "no file has the hash of `{}`; name it with --input FILE",
                name.escape_debug()
            ))),
            None => Ok(Self(found)),
        }
    }

    fn with_role(&self, role: Role) -> Option<&(&'a Input, PathBuf)> {
        self.0.iter().find(|it| it.0.role == role)
    }

    fn data(&self, role: Role) -> Result<Option<Dataset>> {
        let find = |name: &str| self.0.iter().find(|it| it.0.name == name).map(|it| it.1.clone());
        self.with_role(role).map(|(input, path)| input.read(path, find)).transpose()
    }

    fn spec<T>(&self, role: Role, parse: fn(&str, &str) -> Result<T>) -> Result<Option<T>> {
        let read = |(input, path): &(&Input, PathBuf)| match bundled::find(path)
            .filter(|_| input.bundled)
        {
            Some(text) => parse(text, &input.name),
            None => parse(&file_or_bundled(path, input.encoding()?)?, &path.display().to_string()),
        };
        self.with_role(role).map(read).transpose()
    }
}

/// What the spec itself says: all but the learned words.
fn written(grammar: &Grammar) -> Grammar {
    let mut written = grammar.clone();
    written.words.retain(|it| it.symbol.is_some());
    written
}

fn is_within(stated: &Spelling, own: &Spelling) -> bool {
    (&stated.splits, &stated.forms) == (&own.splits, &own.forms)
        && stated.articles.iter().all(|it| own.articles.contains(it))
}

/// More symbols only give a map more to keep.
fn is_read_alike(stated: &Parent, own: &Parent) -> bool {
    stated.texts == own.texts && own.symbols.iter().all(|it| stated.symbols.contains(it))
}

/// A writer may change the white space of a text.
fn has_texts(row: Example<'_>, texts: &[String]) -> bool {
    let same =
        |(a, b): (&str, &String)| a == b || composed(a).split_whitespace().eq(b.split_whitespace());
    row.texts().count() == texts.len() && row.texts().zip(texts).all(same)
}
