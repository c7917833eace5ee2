//! What a grammar can derive: which rules lead to a sentence, how deep, and how many ways.
//!
//! A word has depth 0. A rule of several elements is one deeper than its deepest hole, and a rule of
//! one element adds nothing. No cycle has only such rules, so each depth has finitely many rows.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::{Dfs, Reversed, Walker};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::conditions::{self, Binding};
use super::super::dictionary::Entry;
use super::super::limits::{Budget, MAX_TOKENS};
use super::super::{Element, Grammar, Kind, Piece, Rule, TARGET_PART};
use crate::lexicon::{Lexicon, Symbol};
use crate::{Error, Result};

/// The depth of what derives nothing.
const NEVER: usize = usize::MAX / 2;
/// Solving the conditions of all rules may take as many steps as judging this many rows.
const SOLVING: usize = 10;

pub(super) struct Language {
    pub(super) grammar: Grammar,
    pub(super) lexicon: Lexicon,
    /// The dictionary's entries in each class.
    pub(super) words: Vec<Vec<usize>>,
    pub(super) words_by_symbol: FxHashMap<(usize, Symbol), Vec<usize>>,
    /// The rules of each phrase that derive something.
    pub(super) rules: Vec<Vec<usize>>,
    pub(super) holes: Vec<Vec<usize>>,
    /// For each rule with conditions, the words of its holes that make them true.
    pub(super) solutions: Vec<Vec<Binding>>,
    pub(super) least_depth: Vec<usize>,
    pub(super) least_rule_depth: Vec<usize>,
    /// Whether each rule can stand inside itself.
    pub(super) is_recursive: Vec<bool>,
    /// For each cycle of rules that a sentence can hold, whether each category can hold it.
    pub(super) cycles: Vec<Vec<bool>>,
    /// The categories, each after those that it can consist of alone.
    pub(super) by_rank: Vec<usize>,
}

impl Language {
    pub(super) fn new(grammar: &Grammar, lexicon: &Lexicon) -> Result<Self> {
        if grammar.needs_examples() {
            let cause = "the grammar learns its words from training rows, and none were given";
            return Err(Error::Usage(cause.to_owned()));
        }
        let (categories, rules) = (grammar.categories.len(), grammar.rules.len());
        let mut language = Self {
            grammar: grammar.clone(),
            lexicon: lexicon.clone(),
            words: vec![Vec::new(); categories],
            words_by_symbol: FxHashMap::default(),
            rules: vec![Vec::new(); categories],
            holes: grammar.rules.iter().map(|rule| rule.holes().collect()).collect(),
            solutions: Vec::new(),
            least_depth: vec![NEVER; categories],
            least_rule_depth: vec![NEVER; rules],
            is_recursive: vec![false; rules],
            cycles: Vec::new(),
            by_rank: (0..categories).collect(),
        };
        language.by_rank.sort_by_key(|&category| grammar.categories[category].rank);
        for (at, entry) in grammar.dictionary().entries.iter().enumerate() {
            language.words[entry.class].push(at);
            language.least_depth[entry.class] = 0;
            if let Some(symbol) = entry.symbol {
                language.words_by_symbol.entry((entry.class, symbol)).or_default().push(at);
            }
        }
        let mut budget = Budget::for_rows(SOLVING);
        let solutions = (0..rules).map(|rule| language.solve(rule, &mut budget));
        language.solutions = solutions.collect::<Result<_>>()?;
        language.find_depths();
        if language.least_depth[grammar.start] == NEVER {
            let name = &grammar.categories[grammar.start].name;
            return Err(Error::Usage(format!("no rule for `{name}` leads to a whole sentence")));
        }
        language.find_cycles();
        Ok(language)
    }

    pub(super) fn entry(&self, at: usize) -> &Entry {
        &self.grammar.dictionary().entries[at]
    }

    pub(super) fn is_phrase(&self, category: usize) -> bool {
        self.grammar.categories[category].kind == Kind::Phrase
    }

    /// The phrase that is a rule's whole source, as `b` is in the unit rule `a -> b`.
    pub(super) fn unit_rule_child(&self, rule: usize) -> Option<usize> {
        match self.grammar.rules[rule].pattern[..] {
            [Element::Hole(only)] if self.is_phrase(only) => Some(only),
            _ => None,
        }
    }

    pub(super) fn is_infinite(&self) -> bool {
        !self.cycles.is_empty()
    }

    /// The greatest depth that some rule cannot do without.
    pub(super) fn deepest_rule(&self) -> usize {
        self.rules.iter().flatten().map(|&rule| self.least_rule_depth[rule]).max().unwrap_or(0)
    }

    /// For each category, the number of its derivations, up to a depth.
    pub(super) fn derivations(&self, max_depth: Option<usize>) -> Vec<f64> {
        let mut counts = vec![0.0; self.words.len()];
        for depth in 0..=max_depth.unwrap_or(MAX_TOKENS).min(MAX_TOKENS) {
            let shallower = counts.clone();
            for &category in &self.by_rank {
                let rules = self.rules[category].iter();
                let ways =
                    rules.filter(|&&rule| self.least_rule_depth[rule] <= depth).map(|&rule| {
                        self.ways(
                            rule,
                            if self.grammar.rules[rule].nests() { &shallower } else { &counts },
                        )
                    });
                // Infinity times 0 would be no number.
                counts[category] =
                    (ways.sum::<f64>() + self.words[category].len() as f64).min(f64::MAX);
            }
            if depth > self.deepest_rule() && counts == shallower {
                break;
            }
        }
        counts
    }

    /// The ways to fill a rule's holes, given the derivations of each category.
    pub(super) fn ways(&self, rule: usize, counts: &[f64]) -> f64 {
        let solutions = &self.solutions[rule];
        let is_free = |hole: usize| solutions.first().is_none_or(|words| words[hole].is_none());
        let free = self.holes[rule].iter().enumerate().filter(|&(hole, _)| is_free(hole));
        free.map(|(_, &category)| counts[category]).product::<f64>() * solutions.len().max(1) as f64
    }

    fn solve(&self, at: usize, budget: &mut Budget) -> Result<Vec<Binding>> {
        let (rule, holes) = (&self.grammar.rules[at], &self.holes[at]);
        if rule.conditions.is_empty() {
            return Ok(Vec::new());
        }
        let unbound = vec![None; rule.variables];
        let Ok(solved) = conditions::solve(&self.lexicon, &rule.conditions, unbound, budget) else {
            return Err(Error::Usage(format!(
                "the conditions of the rule `{}` on line {} have too many solutions to sample from",
                rule.written, rule.line
            )));
        };
        let fits = |(&class, word): (&usize, &Option<Symbol>)| {
            word.is_none_or(|word| self.words_by_symbol.contains_key(&(class, word)))
        };
        let (mut solutions, mut seen) = (solved.unwrap_or_default(), FxHashSet::default());
        solutions.retain_mut(|words| {
            words.truncate(holes.len());
            holes.iter().zip(&*words).all(fits) && seen.insert(words.clone())
        });
        Ok(solutions)
    }

    fn find_depths(&mut self) {
        let mut users = vec![Vec::new(); self.words.len()];
        for (rule, holes) in self.holes.iter().enumerate() {
            holes.iter().for_each(|&category| users[category].push(rule));
        }
        let mut pending: std::collections::VecDeque<usize> = (0..self.holes.len()).collect();
        while let Some(at) = pending.pop_front() {
            let rule = &self.grammar.rules[at];
            let below = rule.holes().map(|category| self.least_depth[category]).max().unwrap_or(0);
            if below == NEVER || !rule.conditions.is_empty() && self.solutions[at].is_empty() {
                continue;
            }
            self.least_rule_depth[at] = below + usize::from(rule.nests());
            if self.least_rule_depth[at] < self.least_depth[rule.category] {
                self.least_depth[rule.category] = self.least_rule_depth[at];
                pending.extend(&users[rule.category]);
            }
        }
        for (at, rule) in self.grammar.rules.iter().enumerate() {
            if self.least_rule_depth[at] < NEVER {
                self.rules[rule.category].push(at);
            }
        }
    }

    fn find_cycles(&mut self) {
        let mut graph = DiGraph::<(), (), usize>::default();
        self.rules.iter().for_each(|_| _ = graph.add_node(()));
        for (category, rules) in self.rules.iter().enumerate() {
            for &hole in rules.iter().flat_map(|&rule| &self.holes[rule]) {
                graph.add_edge(category.into(), hole.into(), ());
            }
        }
        for component in kosaraju_scc(&graph) {
            let members: FxHashSet<usize> = component.iter().map(|node| node.index()).collect();
            let mut is_cycle = false;
            for &rule in component.iter().flat_map(|node| &self.rules[node.index()]) {
                self.is_recursive[rule] = self.holes[rule].iter().any(|it| members.contains(it));
                is_cycle |= self.is_recursive[rule];
            }
            if is_cycle {
                let mut holds = vec![false; self.rules.len()];
                let above = Dfs::new(&graph, component[0]).iter(Reversed(&graph));
                above.for_each(|node| holds[node.index()] = true);
                self.cycles.extend(holds[self.grammar.start].then_some(holds));
            }
        }
    }
}

impl Rule {
    /// Whether it adds to the depth.
    pub(super) fn nests(&self) -> bool {
        self.pattern.len() > 1
    }
}

impl Grammar {
    /// Whether some rows have a target, and whether some have none.
    pub(super) fn kinds_of_row(&self) -> (bool, bool) {
        let words = self.categories.iter().map(|category| (category.kind != Kind::Phrase, false));
        let mut kinds: Vec<(bool, bool)> = words.collect();
        let mut rules: Vec<&Rule> = self.rules.iter().collect();
        rules.sort_by_key(|rule| self.categories[rule.category].rank);
        let inherited = Piece::Part { hole: 0, part: TARGET_PART };
        for rule in rules {
            let (with, without) = match (&rule.parts[TARGET_PART], &rule.pattern[..]) {
                (None, _) => (false, true),
                (Some(target), &[Element::Hole(only)]) if target.concat().contains(&inherited) => {
                    kinds[only]
                }
                (Some(_), _) => (true, false),
            };
            let known = kinds[rule.category];
            kinds[rule.category] = (known.0 || with, known.1 || without);
        }
        kinds[self.start]
    }
}
