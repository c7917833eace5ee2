//! Good-enough compositional augmentation (Andreas 2020): two fragments that share one environment
//! are taken to be interchangeable in all.
//!
//! As in the author's code, fragments with a piece in common are not exchanged, and neither the new
//! source nor the new target may be a training row's.

use std::ops::{ControlFlow, Range};

use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::geca_index::{Index, Piece, Row, Settings, Site, has_open_vocabulary, occurrences};
use super::splice::{distinct_rows, splice};
use crate::augment::generator::{Draw, Generator, MOST_LISTED, Proposal};
use crate::augment::limits::Limits;
use crate::augment::{Method, Random};
use crate::data::{Examples, Split, Vocabulary, fingerprint, tokens};
use crate::{Error, Result};

/// The paper's settings for commands, which have a few words, and for questions, which have names.
const CLOSED_PAIRS: Settings = Settings { length: 1, window: None };
const OPEN_PAIRS: Settings = Settings { length: 4, window: None };
/// Those for language modelling, and then a narrower window for data too small to share the first.
const SENTENCES: [Settings; 2] =
    [Settings { length: 2, window: Some(2) }, Settings { length: 2, window: Some(1) }];
/// Longer texts hardly ever share an environment, and have very many fragments.
const LIMITS: Limits = Limits { words: 256, symbols: 256 };

pub(crate) struct Geca {
    examples: Examples,
    splits: Vec<Split>,
    /// The example of each row.
    parents: Vec<usize>,
    rows: Vec<Row>,
    index: Index,
    /// The fingerprints of the examples' texts, by field.
    known: Vec<FxHashSet<u64>>,
    notes: Vec<String>,
}

impl Geca {
    pub(crate) fn new(examples: &Examples) -> Result<Self> {
        let fields = examples.fields();
        if !(1..=2).contains(&fields.len()) {
            return Err(Error::Usage(
                "`geca` needs sentences, or one source and one target".to_owned(),
            ));
        }
        let splits: Vec<Split> = fields.iter().map(|field| examples.split_of(field)).collect();
        let mut vocabulary = Vocabulary::default();
        let distinct = distinct_rows(examples);
        let (parents, rows): (Vec<usize>, Vec<Row>) = (distinct.iter())
            .filter(|&&parent| Limits::may_admit(examples.at(parent)))
            .map(|&parent| {
                let cut = |(text, &split)| {
                    tokens(text, split).map(|it| vocabulary.intern(it.text)).collect()
                };
                (parent, examples.at(parent).texts().zip(&splits).map(cut).collect::<Row>())
            })
            .filter(|(_, row)| LIMITS.admit(row[0].len(), row.get(1).map_or(0, Vec::len)))
            .unzip();
        let long = distinct.len() - rows.len();
        let notes = Vec::from_iter(LIMITS.note(Method::Geca, long, rows.len())?);
        let known = (0..fields.len())
            .map(|field| examples.iter().map(|row| hash(row.text(field))).collect())
            .collect();
        let settings = match fields.len() {
            1 => SENTENCES[0],
            _ if has_open_vocabulary(&rows) => OPEN_PAIRS,
            _ => CLOSED_PAIRS,
        };
        let index = Index::new(&rows, settings);
        let mut geca =
            Self { examples: examples.clone(), splits, parents, rows, index, known, notes };
        if fields.len() == 1 && !geca.makes_anything() {
            geca.index = Index::new(&geca.rows, SENTENCES[1]);
            geca.notes.push(
                "environments of two words on each side give nothing, so one is used".to_owned(),
            );
        }
        if geca.index.sites.is_empty() {
            let cause =
                "no two fragments of the rows share an environment, so `geca` has none to exchange";
            return Err(Error::Declined(cause.to_owned()));
        }
        Ok(geca)
    }

    fn makes_anything(&self) -> bool {
        self.each(&mut |_| ControlFlow::Break(())).is_none_or(|flow| flow.is_break())
    }

    fn tokens_of(&self, fragment: usize) -> impl Iterator<Item = (&Piece, &[u32])> {
        let (row, pieces) = &self.index.fragments[fragment];
        pieces.iter().map(|piece| (piece, &self.rows[*row][piece.text][piece.tokens.clone()]))
    }

    /// Exchanging fragments with a piece in common would change one text and not the other.
    fn are_apart(&self, one: usize, other: usize) -> bool {
        let mut pairs = self.tokens_of(one).zip(self.tokens_of(other));
        pairs.all(|((_, ours), (_, theirs))| ours != theirs)
    }

    fn bytes(&self, row: usize, field: usize) -> (&str, Vec<Range<usize>>) {
        let text = self.examples.at(self.parents[row]).text(field);
        (text, tokens(text, self.splits[field]).map(|token| token.start..token.end()).collect())
    }

    fn spell(&self, fragment: usize) -> Vec<&str> {
        let (row, pieces) = &self.index.fragments[fragment];
        let spell = |piece: &Piece| {
            let (text, bytes) = self.bytes(*row, piece.text);
            &text[bytes[piece.tokens.start].start..bytes[piece.tokens.end - 1].end]
        };
        pieces.iter().map(spell).collect()
    }

    fn template(&self, site: &Site) -> Template<'_> {
        let of_field = |field: usize| {
            let (text, bytes) = self.bytes(site.row, field);
            let pieces =
                self.tokens_of(site.fragment).enumerate().filter(|(_, it)| it.0.text == field);
            let mut holes = Vec::new();
            for (nth, (_, piece)) in pieces {
                let starts = occurrences(&self.rows[site.row][field], piece);
                holes.extend(
                    starts.map(|at| (bytes[at].start..bytes[at + piece.len() - 1].end, nth)),
                );
            }
            (text, holes)
        };
        (0..self.splits.len()).map(of_field).collect()
    }

    /// As in the author's code, neither text may be a known one: that would give a known source a
    /// second target, or the reverse.
    fn fill(&self, site: &Site, template: &Template<'_>, pieces: &[&str]) -> Draw {
        let mut texts = Vec::new();
        for (field, (text, holes)) in template.iter().enumerate() {
            let edits = holes.iter().map(|(bytes, nth)| (bytes.clone(), pieces[*nth])).collect();
            texts.push(splice(text, edits, self.splits[field]));
            if self.known[field].contains(&hash(&texts[field])) {
                return Err(["known source", "known target"][field]);
            }
        }
        Ok(Proposal::new(texts, Some(self.parents[site.row])))
    }

    fn draw_one(&self, random: &mut Random) -> Option<Draw> {
        let site = self.index.sites.choose(random)?;
        let environment = *self.index.environments_of[site.fragment].choose(random)?;
        let members = &self.index.environments[environment];
        let mut tries = (0..8).filter_map(|_| members.choose(random));
        let &other = tries.find(|&&other| self.are_apart(site.fragment, other))?;
        Some(self.fill(site, &self.template(site), &self.spell(other)))
    }

    /// The members of a fragment's environments, with repeats.
    fn neighbours(&self, fragment: usize) -> impl Iterator<Item = &Vec<usize>> {
        self.index.environments_of[fragment].iter().map(|&at| &self.index.environments[at])
    }

    fn partners(&self, fragment: usize) -> Vec<usize> {
        let mut partners: Vec<usize> = self.neighbours(fragment).flatten().copied().collect();
        partners.sort_unstable();
        partners.dedup();
        partners.retain(|&other| self.are_apart(fragment, other));
        partners
    }
}

/// Each text of a row, with the bytes that a fragment covers and the piece that stands there.
type Template<'a> = Vec<(&'a str, Vec<(Range<usize>, usize)>)>;

fn hash(text: &str) -> u64 {
    fingerprint([text].into_iter())
}

impl Generator for Geca {
    fn draw(&self, randoms: Vec<Random>) -> Result<Vec<Draw>> {
        let draw = |mut random| self.draw_one(&mut random).unwrap_or(Err("overlapping fragments"));
        Ok(randoms.into_par_iter().map(draw).collect())
    }

    fn each(&self, visit: &mut dyn FnMut(Proposal) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        let by_fragment = || self.index.sites.chunk_by(|a, b| a.fragment == b.fragment);
        let mut work = 0.0;
        for sites in by_fragment() {
            work += self.neighbours(sites[0].fragment).map(Vec::len).sum::<usize>() as f64;
            work += (sites.len() * self.partners(sites[0].fragment).len()) as f64;
            if work > MOST_LISTED {
                return None;
            }
        }
        Some(by_fragment().try_for_each(|sites| {
            let partners = self.partners(sites[0].fragment);
            let partners: Vec<Vec<&str>> = partners.into_iter().map(|it| self.spell(it)).collect();
            sites.iter().take_while(|_| !partners.is_empty()).try_for_each(|site| {
                let template = self.template(site);
                partners
                    .iter()
                    .flat_map(|it| self.fill(site, &template, it))
                    .try_for_each(&mut *visit)
            })
        }))
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}
