//! Drawing a row from the top down: for each hole a meaning, and then a safe wording of it.
//!
//! Of the samples that parse back, those with new shapes and few rare rules are preferred.

use std::sync::OnceLock;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::cut::Treebank;
use super::grammar::{Grammar, Phrase};
use super::parse::Tree;
use super::rule::{Id, Part, Token};
use super::thresholds::{
    DRAW_STEPS, EMBEDDING, MEANING_POWER, RULE_RISK, THIN_RISK, TRIES, WORDING_POWER,
};
use crate::augment::Random;

pub(super) struct Sample {
    pub(super) words: Vec<Id>,
    pub(super) tree: Tree,
    pub(super) risk: f32,
    phrase: Phrase,
    /// The name that it starts with.
    name: Option<usize>,
}

/// Rules, each with the sum of the weights up to it.
type Choices = Vec<(usize, f32)>;

pub(super) struct Sampler {
    roots: Choices,
    /// For each hole of each rule, what may fill it.
    fillers: Vec<Vec<OnceLock<Choices>>>,
    names: FxHashMap<Id, Vec<usize>>,
}

/// One row's draw.
struct Draw<'a> {
    sampler: &'a Sampler,
    bank: &'a Treebank,
    grammar: &'a Grammar,
    random: &'a mut Random,
    steps: usize,
}

impl Sampler {
    pub(super) fn new(bank: &Treebank, grammar: &Grammar) -> Self {
        let mut names: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
        let mut commonest: FxHashMap<Id, f32> = FxHashMap::default();
        for (name, &count) in bank.names.iter().zip(&bank.name_counts) {
            commonest.entry(name.symbol).and_modify(|it| *it = it.max(count)).or_insert(count);
        }
        // A rare spelling of a name is mostly a part of it that lost a link.
        for (at, (name, &count)) in bank.names.iter().zip(&bank.name_counts).enumerate() {
            if 2.0 * count > commonest[&name.symbol] {
                names.entry(name.kind).or_default().push(at);
            }
        }
        let holes = |holes| vec![OnceLock::new(); holes];
        Self {
            roots: choices(grammar, |rule| bank.rules[rule].is_root.then_some(0.0)),
            fillers: bank.rules.iter().map(|rule| holes(rule.holes())).collect(),
            names,
        }
    }

    pub(super) fn draw(
        &self,
        bank: &Treebank,
        grammar: &Grammar,
        random: &mut Random,
    ) -> Option<Sample> {
        let rule = choose(&self.roots, random)?;
        Draw { sampler: self, bank, grammar, random, steps: DRAW_STEPS }.expand(rule)
    }
}

/// The safe rules that have a `risk`. Those of one meaning share its weight.
fn choices(grammar: &Grammar, risk: impl Fn(usize) -> Option<f32>) -> Choices {
    let safe = (0..grammar.counts.len()).filter(|&rule| grammar.is_safe[rule]);
    let weight = |rule: usize, risk: f32| grammar.counts[rule].powf(WORDING_POWER) * (-risk).exp();
    let rules = Vec::from_iter(safe.filter_map(|rule| Some((rule, weight(rule, risk(rule)?)))));
    let mut totals: FxHashMap<usize, (f32, f32)> = FxHashMap::default();
    for &(rule, weight) in &rules {
        let total = totals.entry(grammar.meanings[rule].id).or_default();
        *total = (total.0 + grammar.counts[rule], total.1 + weight);
    }
    let add = |sum: &mut f32, (rule, weight): (usize, f32)| {
        let (count, wordings) = totals[&grammar.meanings[rule].id];
        *sum += count.powf(MEANING_POWER) * weight / wordings;
        Some((rule, *sum))
    };
    rules.into_iter().scan(0.0, add).collect()
}

fn choose(choices: &Choices, random: &mut Random) -> Option<usize> {
    let point = random.random::<f32>() * choices.last()?.1;
    choices.get(choices.partition_point(|choice| choice.1 < point)).map(|choice| choice.0)
}

impl Draw<'_> {
    fn expand(&mut self, at: usize) -> Option<Sample> {
        self.steps = self.steps.checked_sub(1)?;
        let Self { bank, grammar, .. } = *self;
        let rule = &bank.rules[at];
        let children = (0..rule.holes()).map(|hole| (0..TRIES).find_map(|_| self.fill(at, hole)));
        let children: Vec<Sample> = children.collect::<Option<_>>()?;
        let (mut words, mut tree, mut name) = (Vec::new(), Tree::new(), None);
        for &token in &rule.words {
            match token {
                Token::Word(word) => words.push(word),
                Token::Name(kind) => {
                    let chosen = *name.insert(*self.sampler.names.get(&kind)?.choose(self.random)?);
                    words.extend(&bank.names[chosen].words);
                }
                Token::Slot(hole) => {
                    let (child, before) = (&children[hole], rule.before(hole));
                    if !rule.starts_with(hole) {
                        words.extend(grammar.boundaries.article(
                            before,
                            child.phrase.first,
                            child.name,
                        ));
                    }
                    words.extend(&child.words);
                }
                Token::Edge => {}
            }
        }
        let mut trees = children.iter().map(|child| &child.tree);
        for &part in &rule.tree {
            match part {
                Part::Symbol { symbol, arity, .. } => tree.push((symbol, arity)),
                Part::Name(_) => tree.push((bank.names[name?].symbol, 0)),
                Part::Hole => tree.extend(trees.next()?),
            }
        }
        let own = RULE_RISK + THIN_RISK / grammar.counts[at];
        let risk = own + children.iter().map(|child| child.risk).sum::<f32>();
        let phrases = Vec::from_iter(children.iter().map(|child| child.phrase));
        Some(Sample { words, tree, risk, phrase: grammar.phrase(bank, at, &phrases), name })
    }

    fn fill(&mut self, rule: usize, hole: usize) -> Option<Sample> {
        let Self { sampler, bank, grammar, .. } = *self;
        let fillers = sampler.fillers[rule][hole].get_or_init(|| {
            let risk = |child| grammar.risk(bank, rule, hole, &grammar.phrase(bank, child, &[]));
            choices(grammar, |child| if bank.rules[child].is_root { None } else { risk(child) })
        });
        let filler = choose(fillers, self.random)?;
        let mut child = self.expand(filler)?;
        // What follows a long phrase may be read as part of it.
        child.risk *= if bank.rules[rule].around(hole)[1] == Token::Edge { 1.0 } else { EMBEDDING };
        child.risk += grammar.risk(bank, rule, hole, &child.phrase)?;
        Some(child)
    }
}
