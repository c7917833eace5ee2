//! What follows for a row from its being the image of a trusted one.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::VerifyOptions;
use super::columns::Untraced;
use super::extension::Extensions;
use super::images::{Lineage, Parents};
use crate::Result;
use crate::augment::Witness;
use crate::data::Examples;
use crate::learn::Induction;
use crate::lexicon::{Hom, Lexicon};
use crate::semantics::witness::{Accepted, Flaw};
use crate::semantics::{Finding, Judgement};

pub(super) const COPY: &str = "a copy of a trusted row";

/// A row with its parent and its map.
#[derive(Debug)]
pub(super) struct Image {
    pub(super) row: usize,
    pub(super) parent: usize,
    map: Hom,
    lexicon: Arc<Lexicon>,
    names: OnceLock<Vec<(String, String)>>,
    /// Why it is valid, if that is kept for a certificate.
    pub(super) witness: Option<Box<Witness>>,
}

impl Image {
    /// The map by the symbols' names. Few are ever asked for.
    pub(super) fn map(&self) -> &[(String, String)] {
        let name = |symbol| self.lexicon.name(symbol).to_owned();
        self.names.get_or_init(|| {
            self.map.moves().iter().map(|&(from, to)| (name(from), name(to))).collect()
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Trace {
    /// For each row, unless it is like no trusted one.
    pub(super) judgements: Vec<Option<Judgement>>,
    pub(super) images: Vec<Image>,
    /// The rows that have a column which does not follow their texts.
    pub(super) stale: Vec<(usize, Finding)>,
}

impl Trace {
    /// Finds each row's parent, or replays the one that is claimed.
    pub(super) fn new(
        rows: &Examples,
        train: &Examples,
        options: &VerifyOptions<'_>,
    ) -> Result<Self> {
        let lexicon = match Induction::given_or_learned(
            options.lexicon.or(options.learned).cloned(),
            train,
        ) {
            // Invariants need no lexicon.
            Err(_) if options.claims.is_none() => return Ok(Self::default()),
            lexicon => Arc::new(lexicon?),
        };
        let parents = Parents::new(train, &lexicon, options.lexicon.is_some())?;
        let (columns, extensions) = (parents.columns_of(rows), options.lexicon.map(Extensions::of));
        let (has_columns, mut trace) = (!rows.columns().is_empty(), Self::default());
        let is_searched = options.claims.is_none() || has_columns;
        let found =
            if is_searched { parents.lineages(rows, extensions.as_ref())? } else { Vec::new() };
        for (row, outcome) in
            found.iter().enumerate().filter(|_| has_columns && options.composition.is_some())
        {
            trace.stale.extend(match outcome {
                Ok(_) => None,
                Err(Untraced::Stale(finding)) => Some((row, finding.clone())),
                Err(_) => columns.contradiction(rows.at(row)).map(|finding| (row, finding)),
            });
        }
        let traced: Vec<Result<Lineage, Option<Judgement>>> = match options.claims {
            Some(claims) => (rows.iter().zip(claims))
                .map(|(row, claim)| {
                    parents.replay(row, claim.as_ref().ok_or(None)?, &columns).map_err(Some)
                })
                .collect(),
            None => found.into_iter().map(|outcome| outcome.map_err(Untraced::judgement)).collect(),
        };
        trace.stale.retain(|&(row, _)| traced[row].is_err());
        let mut symmetries =
            extensions.map(|it| symmetries(rows, &traced, (&parents, &it), options.certifies));
        for (row, outcome) in traced.into_iter().enumerate() {
            let Lineage { parent, map, .. } = match outcome {
                Ok(lineage) => lineage,
                Err(judgement) => {
                    trace.judgements.push(judgement);
                    continue;
                }
            };
            let unknown = |cause| Judgement::Unknown(Finding::new(cause));
            let (symmetry, mut witness) = (symmetries.as_mut().map(|it| it[row].take()), None);
            trace.judgements.push(Some(match symmetry {
                Some(Some(Ok((accepted, found)))) => {
                    witness = found;
                    accepted.into()
                }
                Some(Some(Err(flaw))) => Judgement::Unknown(
                    Finding::new("an image that the checker cannot confirm").with_detail(flaw),
                ),
                Some(None) => unknown("the image of a trusted row under a local map"),
                None if map.moves().is_empty() => unknown(COPY),
                None => unknown("the image of a trusted row under a learned lexicon"),
            }));
            trace.images.push(Image {
                row,
                parent,
                map,
                lexicon: Arc::clone(&lexicon),
                names: OnceLock::new(),
                witness,
            });
        }
        Ok(trace)
    }
}

type Checked = Result<(Accepted, Option<Box<Witness>>), Flaw>;

/// For each row whose map is a part of a symmetry, what the checker says of that.
fn symmetries(
    rows: &Examples,
    traced: &[Result<Lineage, Option<Judgement>>],
    (parents, extensions): (&Parents<'_>, &Extensions<'_>),
    keeps_witnesses: bool,
) -> Vec<Option<Checked>> {
    let witnessing = parents.witnessing();
    let check = |row: usize, lineage: &Lineage, symmetry: Hom| {
        let (accepted, witness) = witnessing.symmetry(lineage.parent, &symmetry, rows.at(row))?;
        let whole = || Box::new(Witness { moves: symmetry.moves().to_vec(), ..witness });
        Ok((accepted, keeps_witnesses.then(whole)))
    };
    let closed = traced.par_iter().enumerate().map(|(row, lineage)| {
        let lineage = lineage.as_ref().ok()?;
        Some(check(row, lineage, extensions.close(&lineage.map)?))
    });
    let (mut all, mut search) = (Vec::from_par_iter(closed), extensions.searcher());
    for (row, lineage) in traced.iter().enumerate() {
        if let (None, Ok(lineage)) = (&all[row], lineage) {
            all[row] = search(&lineage.map, &lineage.symbols).map(|it| check(row, lineage, it));
        }
    }
    all
}
