//! The likeliest meaning of a sentence, by a chart parser over the rules.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::cut::Treebank;
use super::grammar::{Grammar, Phrase};
use super::rule::{Id, Part, Token};
use super::thresholds::{BEAM, PARSE_STEPS};

/// A tree's symbols and their arities, each before its arguments.
pub(super) type Tree = Vec<(Id, usize)>;

pub(super) struct Parse {
    pub(super) tree: Tree,
    /// Whether all its rules are safe to write.
    pub(super) is_safe: bool,
    phrase: Phrase,
    end: usize,
    cost: f32,
}

#[derive(Default)]
pub(super) struct Parser {
    /// The rules and their costs, by their first token that is no slot, and whether a slot comes first.
    rules: FxHashMap<(Token, bool), Vec<(usize, f32)>>,
    /// The names and their costs, by their first word.
    names: FxHashMap<Id, Vec<(usize, f32)>>,
}

struct Chart<'a> {
    bank: &'a Treebank,
    grammar: &'a Grammar,
    words: &'a [Id],
    /// For each word, the phrases that start there.
    phrases: Vec<Vec<Parse>>,
    steps: Cell<usize>,
}

/// A rule whose first tokens have been matched.
#[derive(Clone)]
struct Partial<'a> {
    rule: usize,
    tokens: &'a [Token],
    at: usize,
    cost: f32,
    name: Id,
    children: Vec<(usize, &'a Parse)>,
}

impl Parser {
    pub(super) fn new(bank: &Treebank, grammar: &Grammar) -> Self {
        let (mut parser, all) = (Self::default(), grammar.counts.iter().sum::<f32>());
        for (at, rule) in bank.rules.iter().enumerate().filter(|it| grammar.counts[it.0] > 0.0) {
            let key = match rule.words[..] {
                [Token::Slot(_), Token::Word(word), ..] => (Token::Word(word), true),
                [Token::Slot(_), ..] | [] => (Token::Edge, true),
                [first, ..] => (first, false),
            };
            parser.rules.entry(key).or_default().push((at, (all / grammar.counts[at]).ln()));
        }
        let mut kinds: FxHashMap<Id, f32> = FxHashMap::default();
        let names = || bank.names.iter().zip(&bank.name_counts).enumerate();
        names().for_each(|(_, (name, count))| *kinds.entry(name.kind).or_default() += count);
        for (at, (name, count)) in names() {
            parser
                .names
                .entry(name.words[0])
                .or_default()
                .push((at, (kinds[&name.kind] / count).ln()));
        }
        parser
    }

    /// `None` if there is no parse, or the search for one is too long.
    pub(super) fn best(&self, bank: &Treebank, grammar: &Grammar, words: &[Id]) -> Option<Parse> {
        crate::interrupt::poll();
        let phrases = Vec::from_iter((0..=words.len()).map(|_| Vec::new()));
        let mut chart = Chart { bank, grammar, words, phrases, steps: Cell::new(0) };
        let mut best: Option<Parse> = None;
        for start in (0..words.len()).rev() {
            let rules = |token, has_slot| {
                let all = self.rules.get(&(token, has_slot)).into_iter().flatten();
                all.filter(|it| start == 0 || !bank.rules[it.0].is_root).map(|&(rule, cost)| {
                    let tokens = &bank.rules[rule].words;
                    Partial { rule, tokens, at: start, cost, name: 0, children: Vec::new() }
                })
            };
            let mut open = Vec::from_iter(rules(Token::Word(words[start]), false));
            for &(name, cost) in self.names.get(&words[start]).into_iter().flatten() {
                let name = &bank.names[name];
                let matches = words[start..].starts_with(&name.words);
                open.extend(rules(Token::Name(name.kind), false).filter(|_| matches).map(|it| {
                    let (tokens, at) = (&it.tokens[1..], start + name.words.len());
                    Partial { tokens, at, cost: it.cost + cost, name: name.symbol, ..it }
                }));
            }
            // Shortest first, since a rule may start with a slot.
            let mut found = chart.complete(open)?;
            while let Some(next) = (0..found.len()).min_by(|&a, &b| {
                found[a].end.cmp(&found[b].end).then(found[a].cost.total_cmp(&found[b].cost))
            }) {
                let parse = found.swap_remove(next);
                let rivals = chart.phrases[start].iter().filter(|it| it.end == parse.end);
                if bank.rules[parse.phrase.rule].is_root {
                    let is_best = best.as_ref().is_none_or(|best| parse.cost < best.cost);
                    best = if parse.end == words.len() && is_best { Some(parse) } else { best };
                } else if rivals.clone().count() < BEAM
                    && rivals.clone().all(|it| it.phrase != parse.phrase)
                {
                    let next = words.get(parse.end).map(|&word| Token::Word(word));
                    let longer =
                        next.into_iter().chain([Token::Edge]).flat_map(|it| rules(it, true));
                    let open = longer.filter_map(|it| chart.fill(&it, &parse)).collect();
                    found.extend(chart.complete(open)?);
                    chart.phrases[start].push(parse);
                }
            }
        }
        chart.step().and(best)
    }
}

impl<'a> Chart<'a> {
    fn step(&self) -> Option<()> {
        (self.steps.replace(self.steps.get() + 1) < PARSE_STEPS).then_some(())
    }

    fn fill(&self, partial: &Partial<'a>, child: &'a Parse) -> Option<Partial<'a>> {
        let [Token::Slot(hole), tokens @ ..] = partial.tokens else { return None };
        self.step()?;
        let risk = self.grammar.risk(self.bank, partial.rule, *hole, &child.phrase)?;
        let children = [&partial.children[..], &[(*hole, child)]].concat();
        let cost = partial.cost + child.cost + risk;
        Some(Partial { tokens, at: child.end, cost, children, ..*partial })
    }

    fn complete(&'a self, mut open: Vec<Partial<'a>>) -> Option<Vec<Parse>> {
        let mut found = Vec::new();
        while let Some(partial) = open.pop() {
            self.step()?;
            let (at, next) = (partial.at, self.words.get(partial.at));
            match partial.tokens {
                [] => found.push(self.finish(partial)),
                [Token::Slot(_), ..] => {
                    let has_article = next.is_some_and(|word| self.bank.articles.contains(word));
                    let children =
                        self.phrases[at..=at + usize::from(has_article)].iter().flatten();
                    open.extend(children.filter_map(|child| self.fill(&partial, child)));
                }
                [Token::Word(word), tokens @ ..] if next == Some(word) => {
                    open.push(Partial { tokens, at: at + 1, ..partial });
                }
                _ => {}
            }
        }
        Some(found)
    }

    fn finish(
        &self,
        Partial { rule, at: end, cost, name, mut children, .. }: Partial<'_>,
    ) -> Parse {
        children.sort_by_key(|child| child.0);
        let phrases = Vec::from_iter(children.iter().map(|child| child.1.phrase));
        let is_safe = self.grammar.is_safe[rule] && children.iter().all(|child| child.1.is_safe);
        let (mut tree, mut children) = (Tree::new(), children.iter());
        for &part in &self.bank.rules[rule].tree {
            match part {
                Part::Symbol { symbol, arity, .. } => tree.push((symbol, arity)),
                Part::Name(_) => tree.push((name, 0)),
                Part::Hole => tree.extend(children.next().into_iter().flat_map(|it| &it.1.tree)),
            }
        }
        Parse { tree, is_safe, phrase: self.grammar.phrase(self.bank, rule, &phrases), end, cost }
    }
}
