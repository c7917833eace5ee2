//! A chart parser over numbered tokens, for grammars that are still being learned.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pattern::{Pattern, Token, is_variable, number_of};

/// The steps that every sentence gets, and the most. Writing a token of a meaning is one.
const STEPS: (usize, usize) = (5_000, 200_000);
/// What all the sentences that one set of rules parses may take beyond their own steps.
const RESERVE: usize = 8_000_000;

/// One variable of one rule, or [`START`].
pub(super) type Slot = usize;
/// The place of the whole sentence.
pub(super) const START: Slot = 0;

/// What stands in a slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Filler {
    Word(Token),
    Rule(u32),
}

pub(super) struct Rules {
    pub(super) patterns: Vec<Pattern>,
    /// Each rule's first slot, and then the number of slots.
    first_slots: Vec<Slot>,
    /// The rules by their first literal, or `None` if they start with a variable.
    by_first: FxHashMap<Option<Token>, Vec<u32>>,
    reserve: Cell<usize>,
    /// The steps that all sentences have taken.
    pub(super) spent: Cell<usize>,
}

impl Rules {
    pub(super) fn new(patterns: Vec<Pattern>) -> Self {
        let (mut first_slots, mut by_first) = (vec![START + 1], FxHashMap::<_, Vec<_>>::default());
        for (rule, pattern) in patterns.iter().enumerate() {
            first_slots.push(first_slots[rule] + pattern.arity());
            let first = pattern.source.first().copied().filter(|&token| !is_variable(token));
            by_first.entry(first).or_default().push(rule as u32);
        }
        Self { patterns, first_slots, by_first, reserve: Cell::new(RESERVE), spent: Cell::new(0) }
    }

    pub(super) fn slot_count(&self) -> usize {
        self.first_slots[self.patterns.len()]
    }

    pub(super) fn slots(&self, rule: u32) -> Range<Slot> {
        self.first_slots[rule as usize]..self.first_slots[rule as usize + 1]
    }

    pub(super) fn owner(&self, slot: Slot) -> Option<u32> {
        self.first_slots.partition_point(|&first| first <= slot).checked_sub(1).map(|it| it as u32)
    }

    /// One such rule never stands in another, so that no phrase consists of itself alone.
    pub(super) fn is_unary(&self, filler: Filler) -> bool {
        matches!(filler, Filler::Rule(rule) if self.patterns[rule as usize].is_unary())
    }
}

/// What the parser may build.
pub(super) trait Licence {
    fn meaning(&self, word: Token) -> Option<Token>;
    fn fits(&self, slot: Slot, filler: Filler) -> bool;
    fn may_mean(&self, meaning: &[Token]) -> bool;
}

/// A span that is one word, or has one rule at its top, with one meaning.
pub(super) struct Item {
    pub(super) span: Range<usize>,
    pub(super) filler: Filler,
    meaning: Range<usize>,
}

pub(super) type Children = SmallVec<[u32; 4]>;

#[derive(Default)]
pub(super) struct Chart {
    pub(super) items: Vec<Item>,
    /// Each way to make an item from others. Those for its children come before it.
    pub(super) ways: Vec<(u32, Children)>,
    /// The items that are a whole sentence.
    pub(super) roots: Vec<u32>,
    meanings: Vec<Token>,
}

impl Chart {
    /// `None` if the steps run out.
    pub(super) fn parse(rules: &Rules, licence: &impl Licence, source: &[Token]) -> Option<Self> {
        let starting_at = vec![0..0; source.len() + 1];
        let (chart, steps) = (Self::default(), STEPS.1.min(STEPS.0 + rules.reserve.get()));
        let mut parser = Parser { rules, licence, source, chart, starting_at, steps };
        let outcome = (0..source.len()).rev().try_for_each(|start| parser.fill(start));
        rules.reserve.set(rules.reserve.get() - (steps - parser.steps).saturating_sub(STEPS.0));
        rules.spent.set(rules.spent.get() + steps - parser.steps);
        outcome?;
        let Parser { mut chart, starting_at, .. } = parser;
        let items = &chart.items;
        let is_root = |&at: &usize| {
            items[at].span.end == source.len() && licence.fits(START, items[at].filler)
        };
        chart.roots = starting_at[0].clone().filter(is_root).map(|at| at as u32).collect();
        chart.ways.sort_by_key(|&(item, _)| {
            (items[item as usize].span.len(), rules.is_unary(items[item as usize].filler))
        });
        Some(chart)
    }

    pub(super) fn meaning(&self, item: u32) -> &[Token] {
        &self.meanings[self.items[item as usize].meaning.clone()]
    }

    /// Forgets all that is in no derivation of this meaning.
    pub(super) fn restrict_to(&mut self, target: &[Token]) {
        self.roots = self.roots.iter().copied().filter(|&it| self.meaning(it) == target).collect();
        let mut is_used = vec![false; self.items.len()];
        self.roots.iter().for_each(|&root| is_used[root as usize] = true);
        for (item, children) in self.ways.iter().rev() {
            if is_used[*item as usize] {
                children.iter().for_each(|&child| is_used[child as usize] = true);
            }
        }
        self.ways.retain(|&(item, _)| is_used[item as usize]);
        self.meanings = Vec::new();
    }

    /// The slot and the item of each child of a way.
    pub(super) fn links<'a>(
        &self,
        rules: &Rules,
        (item, children): &'a (u32, Children),
    ) -> impl Iterator<Item = (Slot, usize)> + use<'a> {
        let slots = match self.items[*item as usize].filler {
            Filler::Rule(rule) => rules.slots(rule),
            Filler::Word(_) => 0..0,
        };
        slots.zip(children.iter().map(|&child| child as usize))
    }

    /// For each item, the weight of its best derivation and the last way in that.
    pub(super) fn best(
        &self,
        rules: &Rules,
        weight: impl Fn(Slot, usize) -> f64,
    ) -> Vec<(f64, Option<usize>)> {
        let mut best = vec![(1.0, None); self.items.len()];
        for (nth, way) in self.ways.iter().enumerate() {
            let links = self.links(rules, way);
            let product: f64 =
                links.map(|(slot, child)| weight(slot, child) * best[child].0).product();
            let known = &mut best[way.0 as usize];
            if known.1.is_none() || product > known.0 {
                *known = (product, Some(nth));
            }
        }
        best
    }
}

struct Parser<'a, L> {
    rules: &'a Rules,
    licence: &'a L,
    source: &'a [Token],
    chart: Chart,
    starting_at: Vec<Range<usize>>,
    steps: usize,
}

impl<L: Licence> Parser<'_, L> {
    /// Finds all that starts here. All that starts later is in the chart already.
    fn fill(&mut self, start: usize) -> Option<()> {
        let (rules, token, first) = (self.rules, self.source[start], self.chart.items.len());
        self.starting_at[start] = first..first;
        if let Some(meaning) = self.licence.meaning(token) {
            let at = self.chart.meanings.len();
            self.chart.meanings.push(meaning);
            let (span, filler) = (start..start + 1, Filler::Word(token));
            self.chart.items.push(Item { span, filler, meaning: at..at + 1 });
        }
        for &rule in rules.by_first.get(&Some(token)).into_iter().flatten() {
            self.extend(rule, 1, start..start + 1, &mut Children::new())?;
        }
        let open = rules.by_first.get(&None).map_or(&[][..], Vec::as_slice);
        let mut next = first;
        while let Some(item) = self.chart.items.get(next) {
            let (span, filler) = (item.span.clone(), item.filler);
            let (mut children, is_unary) =
                (Children::from_slice(&[next as u32]), rules.is_unary(filler));
            self.steps = self.steps.checked_sub(open.len())?;
            for &rule in open {
                let is_chain = is_unary && rules.is_unary(Filler::Rule(rule));
                if !is_chain && self.licence.fits(rules.slots(rule).start, filler) {
                    self.extend(rule, 1, span.clone(), &mut children)?;
                }
            }
            next += 1;
        }
        self.starting_at[start].end = next;
        Some(())
    }

    /// Matches the rest of a rule, whose first `matched` tokens cover `span`.
    fn extend(
        &mut self,
        rule: u32,
        matched: usize,
        span: Range<usize>,
        children: &mut Children,
    ) -> Option<()> {
        let Some(&token) = self.rules.patterns[rule as usize].source.get(matched) else {
            return self.add(rule, span, children);
        };
        self.steps = self.steps.checked_sub(1)?;
        if !is_variable(token) {
            return match self.source.get(span.end) == Some(&token) {
                true => self.extend(rule, matched + 1, span.start..span.end + 1, children),
                false => Some(()),
            };
        }
        let slot = self.rules.slots(rule).start + children.len();
        self.steps = self.steps.checked_sub(self.starting_at[span.end].len())?;
        for at in self.starting_at[span.end].clone() {
            let item = &self.chart.items[at];
            if self.licence.fits(slot, item.filler) {
                children.push(at as u32);
                self.extend(rule, matched + 1, span.start..item.span.end, children)?;
                children.pop();
            }
        }
        Some(())
    }

    fn add(&mut self, rule: u32, span: Range<usize>, children: &Children) -> Option<()> {
        let Chart { items, ways, meanings, .. } = &mut self.chart;
        let at = meanings.len();
        for &token in &self.rules.patterns[rule as usize].target {
            let part = number_of(token).map(|nth| items[children[nth] as usize].meaning.clone());
            self.steps = self.steps.checked_sub(part.as_ref().map_or(1, Range::len))?;
            match part {
                Some(part) => meanings.extend_from_within(part),
                None => meanings.push(token),
            }
        }
        if !self.licence.may_mean(&meanings[at..]) {
            meanings.truncate(at);
            return Some(());
        }
        let (filler, peers) = (Filler::Rule(rule), self.starting_at[span.start].start..items.len());
        self.steps = self.steps.checked_sub(peers.len())?;
        let same = peers.into_iter().find(|&peer| {
            let peer = &items[peer];
            (peer.filler, &peer.span) == (filler, &span)
                && meanings[peer.meaning.clone()] == meanings[at..]
        });
        ways.push((same.unwrap_or(items.len()) as u32, children.clone()));
        match same {
            Some(_) => meanings.truncate(at),
            None => items.push(Item { span, filler, meaning: at..meanings.len() }),
        }
        Some(())
    }
}
