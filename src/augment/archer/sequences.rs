//! The paper's sampler: draw a sequence of aligned words and symbols, and put the symbols in order.
//!
//! Nothing measures its rows. It declines only targets that are no trees and have no word for over
//! half of their symbols. A model with a rank gives the same rows on any machine, but two fits may
//! differ in rounding between kinds of processor.
//!
//! It has no `round trip`. It adds the filters `joint probability`, `sentence probability`,
//! `meaning probability`, `deviation`, `word order`, `too short` and `too long`.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::automaton::{Automaton, Factors, Mixture, NGram, Support, Walker};
use super::context::ContextPenalty;
use super::filters::{Probabilities, TrainingPairs, deviation};
use super::penalty::NGramPenalty;
use super::reorder::Weights;
use super::triggers::Triggers;
use super::units::Units;
use super::{ArcherOptions, SequenceKind, analogies, bisymbols};
use crate::augment::generator::{Draw, Generator, Proposal};
use crate::augment::linked::Linked;
use crate::augment::{
    AugmentOptions, BiSymbol, Learned, Random, Reorderer, SequenceModel, TreeSearch, random,
};
use crate::data::Examples;
use crate::data::tree::Notation;
use crate::{Error, Result};

/// The samples on which the probability filters are set.
const TRIAL: u64 = 2048;
/// The samples that one thread draws side by side.
const JOB: usize = 512;

/// What is slow to learn. It numbers things as this release does, so no other can use it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Fitted {
    automaton: Factors,
    reorderer: Weights,
}

pub(super) struct Sequences {
    units: Units,
    notation: Notation,
    walker: Walker,
    probabilities: Probabilities,
    search: TreeSearch,
    other_reorderer: Option<Box<dyn Reorderer>>,
    /// Absent if any word order will do.
    triggers: Option<Triggers>,
    max_deviation: usize,
    spread: f32,
    ngrams: NGramPenalty,
    contexts: ContextPenalty,
    training: TrainingPairs,
    note: String,
}

impl Sequences {
    pub(super) fn new(
        examples: &Examples,
        notation: Notation,
        rows: &[Linked<'_>],
        learned: &mut Learned,
        options: AugmentOptions,
    ) -> Result<Self> {
        let (units, sequences) = Units::new(&notation, rows);
        let targets = rows.iter().map(|row| row.target.to_owned());
        let instances: Vec<(Vec<BiSymbol>, String)> = sequences.into_iter().zip(targets).collect();
        if notation.is_flat() && options.archer.word_order {
            check_mostly_aligned(&instances)?;
        }
        let (automaton, mut search) = match learned.archer.take() {
            Some(stored) => {
                (stored.automaton, TreeSearch::learn(&instances, Some(stored.reorderer)))
            }
            None => {
                let (automaton, search) = rayon::join(
                    || Factors::learn(units.len(), &units.sequences, options.archer.rank),
                    || TreeSearch::learn(&instances, None),
                );
                (automaton?, search)
            }
        };
        learned.archer =
            Some(Fitted { automaton: automaton.clone(), reorderer: search.weights().clone() });

        let mut archer = options.archer;
        let spread = archer.spread_for(units.sequences.len());
        let note = format!(
            "{} bi-symbols, and an automaton of rank {}; nothing measures how often its rows are right",
            units.len() - 1,
            automaton.rank()
        );
        let model = sequence_model(&units, automaton, &mut archer)?;
        archer.reorderer.iter_mut().try_for_each(|other| other.fit(&instances))?;
        if archer.types {
            let declared =
                options.procedure.as_ref().and_then(|it| it.refuters.signatures.as_ref());
            search.require_types(declared.filter(|it| it.field == examples.fields()[1]));
        }
        let mut walker = walker(model, &units, &archer);
        if archer.types
            && archer.word_order
            && let (kinds, Some(edges)) =
                search.edges(&Vec::from_iter(units.samples().map(|it| it.1)))
        {
            walker.support.allow(&analogies::pairs(&units, &kinds));
            walker.support.restrict(&kinds, &edges, &units.sequences);
        }
        let drops = archer.drop_joint + archer.drop_sentence + archer.drop_meaning > 0.0;
        let trial =
            (0..if drops { TRIAL } else { 0 }).map(|index| random(options.seed, u64::MAX, index));
        let trial = walker.walk(&mut Vec::from_iter(trial))?;
        let is_plain = Vec::from_iter(units.samples().map(|(_, symbol)| symbol.is_empty()));
        Ok(Self {
            training: TrainingPairs::of(examples),
            contexts: ContextPenalty::new(&units.sequences, &is_plain),
            ngrams: NGramPenalty::new(
                &units.sequences,
                &notation,
                rows.iter().map(|row| row.target),
            ),
            triggers: archer.word_order.then(|| triggers(&units, &search)),
            probabilities: Probabilities::new(
                &units,
                &archer,
                &Vec::from_iter(trial.into_iter().flatten()),
            ),
            units,
            notation,
            walker,
            search,
            other_reorderer: archer.reorderer,
            max_deviation: archer.max_deviation,
            spread,
            note,
        })
    }

    fn draw_job(&self, randoms: &mut [Random]) -> Result<Vec<Draw>> {
        let walks = self.walker.walk(randoms)?;
        let mut rows = Vec::new();
        let risks = walks.into_iter().zip(randoms).map(|(walk, random)| {
            let sequence = self.probabilities.check(walk?)?.symbols;
            if self.triggers.as_ref().is_some_and(|triggers| !triggers.allow(&sequence)) {
                return Err("word order");
            }
            let row = self.units.fill(&sequence, random);
            let risk = self.ngrams.risk(&sequence, &row) + self.contexts.risk(&sequence);
            rows.push(row);
            Ok(risk)
        });
        let risks: Vec<Result<f32, &str>> = risks.collect();
        let mut targets = self.targets(&rows)?.into_iter().zip(&rows);
        let finish = |risk: Result<f32, &'static str>| {
            let (risk, (target, row)) = (risk?, targets.next().ok_or("no target")?);
            let (source, target) = (bisymbols::sentence(row), target?);
            if source.is_empty() {
                return Err("no words");
            }
            if self.training.contradict(&source, &target) {
                return Err("contradiction");
            }
            let score = self.ngrams.score(&self.notation, &target, risk);
            Ok(Proposal { texts: vec![source, target], parent: None, score })
        };
        Ok(risks.into_iter().map(finish).collect())
    }

    fn targets(&self, rows: &[Vec<BiSymbol>]) -> Result<Vec<Result<String, &'static str>>> {
        let Some(other) = &self.other_reorderer else {
            return Ok(self.search.targets(rows, self.triggers.is_some()));
        };
        let targets = other.reorder(rows)?;
        if targets.len() != rows.len() {
            let (targets, rows) = (targets.len(), rows.len());
            return Err(Error::Usage(format!(
                "the reorderer gave {targets} targets for {rows} rows"
            )));
        }
        let check = |(target, row): (Option<String>, &Vec<BiSymbol>)| {
            let target = target.ok_or("no target")?.trim().to_owned();
            let nodes = self.notation.tree(&target).ok_or("no target")?;
            let tree =
                Vec::from_iter(nodes.into_iter().map(|node| (&target[node.span], node.arity)));
            if deviation(row, tree.iter().map(|node| node.0).collect()) > self.max_deviation {
                return Err("deviation");
            }
            if self.search.is_well_typed(&tree) { Ok(target) } else { Err("types") }
        };
        Ok(targets.into_iter().zip(rows).map(check).collect())
    }
}

impl Generator for Sequences {
    fn draw(&self, mut randoms: Vec<Random>) -> Result<Vec<Draw>> {
        let jobs = randoms.par_chunks_mut(JOB).map(|job| self.draw_job(job));
        Ok(jobs.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn spread(&self) -> f32 {
        self.spread
    }

    fn notes(&self) -> Vec<String> {
        vec![self.note.clone()]
    }
}

impl Fitted {
    pub(crate) fn rank(&self) -> usize {
        self.automaton.rank()
    }

    /// Whether the parts fit each other, which those from a file may not.
    pub(crate) fn is_consistent(&self) -> bool {
        self.automaton.is_consistent()
    }
}

/// A target that repeats or numbers its words, and is no tree, is beyond a model of nearby symbols.
fn check_mostly_aligned(instances: &[(Vec<BiSymbol>, String)]) -> Result<()> {
    let all = instances.iter().flat_map(|(row, _)| row).filter(|(_, symbol)| !symbol.is_empty());
    let (unaligned, all) = (all.clone().filter(|(words, _)| words.is_empty()).count(), all.count());
    match 100 * unaligned / all.max(1) {
        ..=50 => Ok(()),
        percent => Err(Error::Declined(format!(
            "the targets are no trees, and {percent}% of their symbols have no word of their own, so `archer` would get them wrong\n  help: use `--method grammar` or `--method swap`; --any-word-order goes on regardless"
        ))),
    }
}

fn sequence_model(
    units: &Units,
    factors: Factors,
    options: &mut ArcherOptions,
) -> Result<Box<dyn SequenceModel>> {
    if let Some(mut other) = options.sequence_model.take() {
        let alphabet = units.samples().map(|(words, symbol)| format!("{words}\t{symbol}"));
        other.fit(&Vec::from_iter(alphabet), &units.sequences)?;
        return Ok(other);
    }
    let automaton = || Automaton::new(factors, units.len(), &units.sequences);
    let trigrams = || NGram::new(3, units.len(), &units.sequences);
    Ok(match options.sequences {
        SequenceKind::Automaton => Box::new(automaton()),
        SequenceKind::NGram => Box::new(trigrams()),
        SequenceKind::Auto | SequenceKind::Mixture => Box::new(Mixture(automaton(), trigrams())),
    })
}

fn walker(model: Box<dyn SequenceModel>, units: &Units, options: &ArcherOptions) -> Walker {
    let mut lengths: Vec<usize> = units.sequences.iter().map(Vec::len).collect();
    lengths.sort_unstable();
    let (quartile, longest) = (lengths[lengths.len() / 4], lengths[lengths.len() - 1]);
    let max_length = options.max_length.unwrap_or(2 * longest.max(options.min_length.unwrap_or(0)));
    let min_length = options.min_length.unwrap_or(quartile.min(max_length));
    let has_both = |(words, symbol): (&str, &str)| !words.is_empty() && !symbol.is_empty();
    let is_placed = Vec::from_iter(units.samples().map(|it| options.word_order && has_both(it)));
    Walker {
        model,
        support: Support::new(options.window, &units.sequences, &is_placed, min_length),
        top_k: options.top_k,
        temperature: options.temperature_for(units.sequences.len()),
        min_length,
        max_length,
        lengthening: options.lengthening,
    }
}

fn triggers(units: &Units, search: &TreeSearch) -> Triggers {
    let is_leaf = units.samples().map(|(_, symbol)| search.is_leaf(symbol));
    let is_mark =
        |(words, symbol): (&str, &str)| symbol.is_empty() && !words.contains(char::is_alphanumeric);
    Triggers::new(&units.sequences, is_leaf.collect(), units.samples().map(is_mark).collect())
}
