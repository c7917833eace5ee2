//! How often the rules are right about real sentences that they were not learned from.
//!
//! Rows are grouped by shape, without their names, and one row of each held-out shape is parsed.
//! The links, the names and the places to cut are learned from all the folds.

use rand::SeedableRng;
use rustc_hash::FxHashMap;

use super::cut::{Aligned, Treebank};
use super::grammar::Grammar;
use super::parse::Parser;
use super::rule::Derivation;
use super::sample::Sampler;
use super::thresholds::{
    FOLDS, LEAST_PARSED_PERCENT, LEAST_READ_BACK_PERCENT, LEAST_RIGHT_PERCENT, MOST_HELD_OUT, TRIAL,
};
use crate::augment::Random;

/// A row is written only with the likeliest parse of its sentence. So held-out sentences that the rules
/// could have written show how often such a parse is right.
#[derive(Debug, Default)]
pub(super) struct Estimate {
    held_out: usize,
    parsed: usize,
    right: usize,
    /// The trial samples, and those whose likeliest parse is their own target.
    drawn: usize,
    read_back: usize,
}

impl Estimate {
    /// Rows that differ only in names and articles are held out together, and count once.
    pub(super) fn new(bank: &Treebank, rows: &[Aligned]) -> Self {
        let mut firsts = FxHashMap::default();
        let group = |(at, row): (usize, &Derivation)| {
            let next = firsts.len();
            *firsts.entry(row.rules()).or_insert((next, at))
        };
        let groups = Vec::from_iter(bank.rows.iter().enumerate().map(group));
        let mut estimate = Self::default();
        for fold in 0..FOLDS {
            let is_held = |&at: &usize| groups[at].0 % FOLDS == fold;
            let kept = (0..rows.len()).filter(|at| !is_held(at)).map(|at| &bank.rows[at]);
            let grammar = Grammar::new(bank, kept);
            let parser = Parser::new(bank, &grammar);
            if fold == 0 {
                estimate.draw_trial(bank, &grammar, &parser);
            }
            let held = (0..rows.len()).filter(|&at| is_held(&at) && groups[at].1 == at);
            for row in held.take(MOST_HELD_OUT / FOLDS).map(|at| &rows[at]) {
                estimate.held_out += 1;
                let parse = parser.best(bank, &grammar, &row.words).filter(|parse| parse.is_safe);
                let Some(parse) = parse else { continue };
                let target = row.nodes.iter().map(|node| (node.symbol, node.part.arity()));
                estimate.parsed += 1;
                estimate.right += usize::from(target.eq(parse.tree));
            }
        }
        estimate
    }

    /// Real sentences use the common rules, and samples the rare ones too, so those are tried as well.
    fn draw_trial(&mut self, bank: &Treebank, grammar: &Grammar, parser: &Parser) {
        let (sampler, mut random) = (Sampler::new(bank, grammar), Random::seed_from_u64(0));
        for sample in (0..TRIAL).filter_map(|_| sampler.draw(bank, grammar, &mut random)) {
            let parse = parser.best(bank, grammar, &sample.words);
            self.drawn += 1;
            self.read_back += usize::from(parse.is_some_and(|it| it.tree == sample.tree));
        }
    }

    pub(super) fn note(&self) -> String {
        let Self { held_out, parsed, right, drawn, read_back } = *self;
        format!(
            "held-out rows of new shapes: the rules parse {parsed} of {held_out} ({}%), and {right} of those rightly ({}%); {}% of samples parse back",
            100 * parsed / held_out.max(1),
            100 * right / parsed.max(1),
            100 * read_back / drawn.max(1),
        )
    }

    /// Why no rows should be written, and what to try.
    pub(super) fn objection(&self) -> Option<String> {
        let Self { held_out, parsed, right, drawn, read_back } = *self;
        let floors = [
            (parsed, held_out.max(1), LEAST_PARSED_PERCENT, "of those rows must parse"),
            (right, parsed, LEAST_RIGHT_PERCENT, "of the parses must be right"),
            (read_back, drawn, LEAST_READ_BACK_PERCENT, "of samples must parse back"),
        ];
        let missed = floors.iter().filter(|(part, whole, floor, _)| 100 * part < floor * whole);
        let missed = Vec::from_iter(missed.map(|(_, _, floor, what)| format!("{floor}% {what}")));
        (!missed.is_empty()).then(|| format!(
            "`archer` cannot vouch for its rows here; {}; but {}\n  help: `--method auto` uses the methods that suit this data",
            self.note(),
            missed.join(", and ")
        ))
    }
}
