//! Writing certificates.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::inputs::{Inputs, Role, hash};
use super::unicode::Tables;
use super::{Claim, Facts, Header, Image, Line, Order, Row, VERSION, numbers, order};
use crate::augment::{Origin, Trust, Witness, Witnessing};
use crate::check::Verdicts;
use crate::data::files::OutputFile;
use crate::data::{Dataset, Example, Examples, ReadOptions, composed};
use crate::lexicon::{Group, Lexicon};
use crate::semantics::{Derivation, Judgement, Procedure};
use crate::{Error, Result};

/// The rows whose derivations are looked for at once.
const BATCH: usize = 4096;

/// A certificate of rows. Its header comes first and is known last, so the rows wait in another file.
pub(crate) struct CertificateFile<'a> {
    file: OutputFile,
    pub(crate) inputs: Inputs,
    procedure: Option<&'a Procedure>,
    witnessing: Option<&'a Witnessing<'a>>,
    /// Their indices among the examples of `witnessing`.
    parents: IndexSet<usize>,
    rows: BufWriter<File>,
    fingerprints: Vec<u64>,
    unicode: Tables,
    /// The images that got the claim `sampled`, since the checker does not accept them.
    pub(crate) unconfirmed: usize,
}

impl<'a> CertificateFile<'a> {
    pub(crate) fn create(
        path: &Path,
        inputs: Inputs,
        procedure: Option<&'a Procedure>,
        witnessing: Option<&'a Witnessing<'a>>,
    ) -> Result<Self> {
        let file = OutputFile::create(Some(path))?;
        let rows = BufWriter::new(tempfile::tempfile().map_err(|it| Error::io(file.name(), it))?);
        let (parents, fingerprints, unicode) = Default::default();
        Ok(Self {
            file,
            inputs,
            procedure,
            witnessing,
            parents,
            rows,
            fingerprints,
            unicode,
            unconfirmed: 0,
        })
    }

    /// Adds each row with its verdict.
    pub(crate) fn add_verdicts(&mut self, rows: &Examples, verdicts: &Verdicts<'_>) -> Result<()> {
        for start in (0..rows.len()).step_by(BATCH) {
            let batch = start..rows.len().min(start + BATCH);
            let derive = |row: usize| match verdicts.judgements()[row] {
                Judgement::Valid => derivation(self.procedure, rows.at(row)),
                _ => Ok(None),
            };
            for (index, derived) in
                batch.clone().zip(Vec::from_par_iter(batch.into_par_iter().map(derive)))
            {
                let (claim, cause) = match &verdicts.judgements()[index] {
                    Judgement::Valid => (Claim::Valid, None),
                    Judgement::Invalid(finding) => (Claim::Invalid, Some(finding.cause.clone())),
                    Judgement::Unknown(finding) => (Claim::Unknown, Some(finding.cause.clone())),
                };
                let image = verdicts.symmetry_of(index).filter(|_| claim == Claim::Valid);
                self.add(rows.at(index), (claim, cause), derived?, image)?;
            }
        }
        Ok(())
    }

    /// Adds a new row with its trust label.
    pub(crate) fn add_new(&mut self, row: Example<'_>, origin: &Origin) -> Result<()> {
        match origin.trust() {
            Trust::Checked => {
                self.add(row, (Claim::Checked, None), derivation(self.procedure, row)?, None)
            }
            Trust::Sampled => self.add(row, (Claim::Sampled, None), None, None),
            Trust::PreservesLexicon => {
                let made = self.witnessing.zip(origin.parent()).zip(origin.moves());
                let made = made.map(|((all, parent), moves)| all.local(parent, moves, row));
                match made.unwrap_or(Err("it has no parent")) {
                    Ok(image) => self.add(row, (Claim::PreservesLexicon, None), None, Some(&image)),
                    Err(flaw) => {
                        self.unconfirmed += 1;
                        self.add(row, (Claim::Sampled, Some(flaw.to_owned())), None, None)
                    }
                }
            }
        }
    }

    fn add(
        &mut self,
        row: Example<'_>,
        (claim, cause): (Claim, Option<String>),
        derived: Option<Derivation>,
        image: Option<&Witness>,
    ) -> Result<()> {
        let texts = Vec::from_iter(row.texts().map(|it| composed(it).into_owned()));
        texts.iter().for_each(|it| self.unicode.add_characters(it));
        if let Some(grammar) =
            self.procedure.and_then(|it| it.grammar.as_ref()).filter(|_| derived.is_some())
        {
            self.unicode.add_capital(&texts[0], grammar.fields[0].1);
        }
        let image = image.map(|it| Image {
            parent: self.parents.insert_full(it.parent).0,
            map: numbers(&it.moves),
            edits: it.edits.clone(),
        });
        let (derivation, steps) = derived.map_or((None, None), |it| (Some(it.nodes), it.steps));
        let index = self.fingerprints.len();
        self.fingerprints.push(row.fingerprint());
        let line = Line::Row(Row { index, texts, claim, cause, derivation, steps, image });
        write_line(&mut self.rows, &line).map_err(|it| Error::io(self.file.name(), it))
    }

    /// Names the file that the rows were written to, with the first of the ways to read it that gives them.
    pub(crate) fn name_rows(
        &mut self,
        path: &Path,
        ways: impl IntoIterator<Item = ReadOptions>,
    ) -> Result<()> {
        let gives_them = |options: &ReadOptions| {
            let are_same = |it: Dataset| {
                it.examples().iter().map(Example::fingerprint).eq(self.fingerprints.iter().copied())
            };
            Dataset::read(path, options).is_ok_and(are_same)
        };
        let way = ways.into_iter().filter(|_| path.is_file()).find(gives_them);
        way.map_or(Ok(()), |options| self.inputs.add_data(Role::Rows, path, &options))
    }

    /// The whole file, which has yet to be committed.
    pub(crate) fn finish(mut self) -> Result<OutputFile> {
        let mut premises = Vec::new();
        if let Some(Procedure { lexicon, grammar: Some(grammar), equations, .. }) = self.procedure {
            premises.push(Line::Grammar(Box::new(grammar.as_premise(lexicon).clone())));
            premises.extend(equations.as_ref().map(|it| Line::Equations(it.as_premise().clone())));
        }
        if let Some(all) = self.witnessing.filter(|_| !self.parents.is_empty()) {
            premises.extend([
                Line::Lexicon(Facts::of(all.lexicon)),
                Line::Spelling(all.spelling.clone()),
            ]);
            premises.extend(self.parents.iter().map(|&it| Line::Parent(all.parent(it).clone())));
        }
        let written = write_start(
            &mut self.file,
            (self.inputs, self.unicode),
            &premises,
            self.fingerprints.len(),
        );
        let written = written.and_then(|()| {
            let mut rows = self.rows.into_inner()?;
            rows.rewind()?;
            io::copy(&mut rows, &mut self.file)
        });
        written.map_err(|it| Error::io(self.file.name(), it))?;
        Ok(self.file)
    }
}

/// Writes a group's strong generators and base, and tells whether they show its order to be exact.
pub(crate) fn write_group(
    path: &Path,
    inputs: Inputs,
    lexicon: &Lexicon,
    group: &Group,
) -> Result<bool> {
    let (symbols, generators) = group.stabiliser_chain();
    let generators = generators.iter().map(|moves| order::symmetry(lexicon, moves));
    let generators = generators.collect::<Result<Vec<_>, _>>().map_err(Error::Internal)?;
    let internal = |flaw: &str| Error::Internal(flaw.to_owned());
    let orbits = order::orbit_sizes(lexicon.len(), &generators, &symbols).map_err(internal)?;
    let base = symbols.iter().zip(&orbits).filter(|it| *it.1 > 1).map(|it| it.0.0).collect();
    let claimed = Order { base, order: order::product(&orbits).to_string() };
    if group.is_complete() && group.order().decimal().is_some_and(|it| it != claimed.order) {
        return Err(internal("the generators do not bear out the group's order"));
    }
    let is_exact = order::check(lexicon, &generators, &claimed).map_err(internal)?;

    let mut file = OutputFile::create(Some(path))?;
    let mut claims = generators
        .iter()
        .map(|it| Line::Generator(numbers(it.moves())))
        .chain([Line::Group(claimed)]);
    write_start(&mut file, (inputs, Tables::default()), &[Line::Lexicon(Facts::of(lexicon))], 0)
        .and_then(|()| claims.try_for_each(|it| write_line(&mut file, &it)))
        .map_err(|it| Error::io(file.name(), it))?;
    file.commit().map(|()| is_exact)
}

fn derivation(procedure: Option<&Procedure>, row: Example<'_>) -> Result<Option<Derivation>> {
    procedure.map_or(Ok(None), |it| Ok(it.witness(row)?.1))
}

fn write_start(
    file: &mut OutputFile,
    (inputs, mut unicode): (Inputs, Tables),
    premises: &[Line],
    rows: usize,
) -> io::Result<()> {
    let text = premises_text(premises.iter());
    unicode.add_characters(&String::from_utf8_lossy(&text));
    let header =
        Header { version: VERSION, rows, inputs: inputs.0, premises: hash(&text), unicode };
    write_line(file, &Line::Certificate(Box::new(header)))?;
    file.write_all(&text)
}

pub(super) fn premises_text<'a>(premises: impl Iterator<Item = &'a Line>) -> Vec<u8> {
    let mut text = Vec::new();
    // Writing to memory cannot fail.
    premises.for_each(|line| _ = write_line(&mut text, line));
    text
}

fn write_line(out: &mut impl Write, line: &Line) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}
