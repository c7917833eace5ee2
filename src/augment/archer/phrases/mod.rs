//! The default sampler: a well-typed meaning, and then a safe wording of it. Start at [`Phrases::new`].
//!
//! `cut` splits the aligned rows into synchronous rules, which `rule` defines. The `grammar` says which
//! phrase may fill which slot, by its `sorts`, its `contexts` and the words at its `boundaries`.
//! `sample` draws a row, and `parse` reads it back. `thresholds` has the numbers.
//!
//! A sample is proposed only if its target is the likeliest parse of its sentence. `estimate` measures
//! on held-out rows how often such a parse is right, and the fit is declined where that is too seldom.
//!
//! Nothing is learned from a target with unbalanced brackets.

mod boundaries;
mod contexts;
mod cut;
mod estimate;
mod grammar;
mod parse;
mod rule;
mod sample;
mod sorts;
mod thresholds;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bisymbols::{Step, spell};
use super::filters::TrainingPairs;
use super::penalty::outline;
use super::reorder::key;
use super::units::{all_steps, kind};
use crate::augment::choice::Score;
use crate::augment::generator::{Draw, Generator, Proposal};
use crate::augment::linked::Linked;
use crate::augment::{AugmentOptions, Random};
use crate::data::tree::Notation;
use crate::data::{Examples, Vocabulary};
use crate::semantics::Signatures;
use crate::wording::counted;
use crate::{Error, Result};
use cut::{Aligned, Node, Treebank};
use estimate::Estimate;
use grammar::Grammar;
use parse::Parser;
use rule::Part;
use sample::Sampler;
use thresholds::FEW;

pub(super) use thresholds::MOST_ROWS;

pub(super) struct Phrases {
    texts: Vocabulary,
    notation: Notation,
    bank: Treebank,
    grammar: Grammar,
    parser: Parser,
    sampler: Sampler,
    signatures: Option<Signatures>,
    training: TrainingPairs,
    spread: f32,
    notes: Vec<String>,
}

impl Phrases {
    pub(super) fn new(
        examples: &Examples,
        notation: Notation,
        rows: Vec<Linked<'_>>,
        options: &AugmentOptions,
    ) -> Result<Self> {
        let (all, mut texts) = (rows.len(), Vocabulary::default());
        let rows = Vec::from_iter(rows.into_iter().step_by(all.div_ceil(MOST_ROWS).max(1)));
        let rows = aligned(&notation, &rows, &mut texts);
        let bank = Treebank::new(&rows);
        let estimate = Estimate::new(&bank, &rows);
        if let Some(objection) = estimate.objection() {
            return Err(Error::Declined(objection));
        }
        let declared = options.procedure.as_ref().and_then(|it| it.refuters.signatures.as_ref());
        let signatures = declared.filter(|it| it.field == examples.fields()[1]).cloned();
        let mut grammar = Grammar::new(&bank, bank.rows.iter());
        grammar.has_declared_sorts = signatures.is_some();
        let rules = counted(grammar.is_safe.iter().filter(|&&is_safe| is_safe).count(), "rule");
        Ok(Self {
            notes: vec![format!("{rules} from {}", counted(rows.len(), "row")), estimate.note()],
            parser: Parser::new(&bank, &grammar),
            sampler: Sampler::new(&bank, &grammar),
            training: TrainingPairs::of(examples),
            spread: options.archer.spread_for(all),
            texts,
            notation,
            bank,
            grammar,
            signatures,
        })
    }

    fn draw_one(&self, random: &mut Random) -> Draw {
        let Self { bank, grammar, texts, .. } = self;
        let sample = self.sampler.draw(bank, grammar, random).ok_or("dead end")?;
        let nodes = sample.tree.iter().map(|&(symbol, arity)| (texts.text(symbol), arity));
        let target = self.notation.write(nodes);
        let is_typed =
            |it: &Signatures| it.sorts_of(&target).is_some_and(|sorts| it.is_root(&sorts));
        if !self.signatures.as_ref().is_none_or(is_typed) {
            return Err("types");
        }
        if self.parser.best(bank, grammar, &sample.words).is_none_or(|it| it.tree != sample.tree) {
            return Err("round trip");
        }
        let source = String::from_iter(sample.words.iter().map(|&word| texts.text(word)));
        let source = source.trim_start().to_owned();
        if self.training.contradict(&source, &target) {
            return Err("contradiction");
        }
        let (shape, paths) = outline(&self.notation, &target);
        let score =
            Score { risk: sample.risk, shape, parts: paths.iter().map(|it| it[1]).collect() };
        Ok(Proposal { texts: vec![source, target], parent: None, score })
    }
}

impl Generator for Phrases {
    fn draw(&self, mut randoms: Vec<Random>) -> Result<Vec<Draw>> {
        Ok(randoms.par_iter_mut().map(|random| self.draw_one(random)).collect())
    }

    fn spread(&self) -> f32 {
        self.spread
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}

/// Numbers the rows' words and symbols. A word has the space before it, if there is one.
fn aligned(notation: &Notation, rows: &[Linked<'_>], texts: &mut Vocabulary) -> Vec<Aligned> {
    let mut steps = all_steps(notation, rows);
    let kind = |row, step: &Step| kind(row, step).filter(|_| !notation.is_flat());
    let mut names: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for (row, steps) in rows.iter().zip(&mut steps) {
        steps.retain(|step| step.node.is_some());
        steps.sort_by_key(|step| step.node);
        for (at, step) in steps.iter().enumerate() {
            kind(row, step)
                .inspect(|kind| _ = names.entry(kind).or_default().insert(row.symbol(at)));
        }
    }
    let mut all = Vec::new();
    for (row, steps) in rows.iter().zip(steps) {
        let word = |at| texts.intern(&spell(row, &Step { words: at..at + 1, node: None }).0);
        let words = (0..row.words.len()).map(word).collect();
        let node = |(at, step): (usize, Step)| {
            let (text, arity) = (row.symbol(at), row.nodes[at].arity);
            let (symbol, operator) =
                (texts.intern(text), texts.intern(key(text).trim_end_matches('(')));
            let part = match kind(row, &step).filter(|kind| names[kind].len() >= FEW) {
                Some(kind) if kind == key(text) => Part::Name(operator),
                // Its kind is the operator above it, and must not be taken for that.
                Some(kind) => Part::Name(texts.intern(&format!("({kind}"))),
                None => Part::Symbol { symbol, operator, arity },
            };
            Node { part, symbol, words: step.words }
        };
        all.push(Aligned { words, nodes: steps.into_iter().enumerate().map(node).collect() });
    }
    all
}
