//! The derivations of a sentence in a grammar that is still being learned.
//!
//! Such a grammar has no nonterminals yet: each slot takes its own set of words and rules. So an item
//! is a span with its top rule and its meaning, and a meaning that cannot be right ends it at once.

use std::ops::Range;

use super::pattern::{Token, number_of};
use super::ruleset::{Filler, Rules, START, Slot};
use crate::learn::thresholds::grammar::{MOST_SENTENCE_STEPS, SENTENCE_STEPS};
use crate::semantics::chart::{self, Children, Completed, Element, Forest};

/// What the parser may build.
pub(super) trait Constraints {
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

#[derive(Default)]
pub(super) struct Parses {
    pub(super) items: Vec<Item>,
    /// Each way to make an item from others. Those for its children come before it.
    pub(super) ways: Vec<(usize, Children)>,
    /// The items that are a whole sentence.
    pub(super) roots: Vec<usize>,
    meanings: Vec<Token>,
}

impl Parses {
    /// `None` if the steps run out.
    pub(super) fn parse(
        rules: &Rules,
        constraints: &impl Constraints,
        source: &[Token],
    ) -> Option<Self> {
        let steps = MOST_SENTENCE_STEPS.min(SENTENCE_STEPS + rules.reserve.get());
        let mut builder =
            ForestBuilder { rules, constraints, parses: Self::default(), first: 0, steps };
        let outcome = chart::parse(&mut builder, source, None);
        rules
            .reserve
            .set(rules.reserve.get() - (steps - builder.steps).saturating_sub(SENTENCE_STEPS));
        rules.spent.set(rules.spent.get() + steps - builder.steps);
        outcome.ok()?;
        let ForestBuilder { mut parses, first, .. } = builder;
        let items = &parses.items;
        let is_root = |&at: &usize| {
            items[at].span.end == source.len() && constraints.fits(START, items[at].filler)
        };
        parses.roots = (first..items.len()).filter(is_root).collect();
        parses
            .ways
            .sort_by_key(|&(item, _)| (items[item].span.len(), rules.is_unary(items[item].filler)));
        Some(parses)
    }

    pub(super) fn meaning(&self, item: usize) -> &[Token] {
        &self.meanings[self.items[item].meaning.clone()]
    }

    /// Forgets all that is in no derivation of this meaning.
    pub(super) fn restrict_to(&mut self, target: &[Token]) {
        self.roots = self.roots.iter().copied().filter(|&it| self.meaning(it) == target).collect();
        let mut is_used = vec![false; self.items.len()];
        self.roots.iter().for_each(|&root| is_used[root] = true);
        for (item, children) in self.ways.iter().rev() {
            if is_used[*item] {
                children.iter().for_each(|&child| is_used[child] = true);
            }
        }
        self.ways.retain(|&(item, _)| is_used[item]);
        self.meanings = Vec::new();
    }

    /// The slot and the item of each child of a way.
    pub(super) fn links<'a>(
        &self,
        rules: &Rules,
        (item, children): &'a (usize, Children),
    ) -> impl Iterator<Item = (Slot, usize)> + use<'a> {
        let slots = match self.items[*item].filler {
            Filler::Rule(rule) => rules.slots(rule),
            Filler::Word(_) => 0..0,
        };
        slots.zip(children.iter().copied())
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
            let known = &mut best[way.0];
            if known.1.is_none() || product > known.0 {
                *known = (product, Some(nth));
            }
        }
        best
    }
}

struct ForestBuilder<'a, L> {
    rules: &'a Rules,
    constraints: &'a L,
    parses: Parses,
    /// The first item that starts at the current token.
    first: usize,
    steps: usize,
}

struct OutOfSteps;

impl<'a, L: Constraints> Forest<'a> for ForestBuilder<'a, L> {
    type Stop = OutOfSteps;

    fn element(&self, rule: usize, at: usize) -> Option<Element> {
        let token = *self.rules.patterns[rule].source.get(at)?;
        let slot = |nth| Element::Hole(self.rules.slots(rule as u32).start + nth);
        Some(number_of(token).map_or(Element::Token(token), slot))
    }

    fn fits(&self, slot: Slot, item: usize) -> bool {
        let filler = self.parses.items[item].filler;
        self.constraints.fits(slot, filler)
            && !(self.rules.is_unary(filler) && self.rules.is_in_unary(slot))
    }

    fn scan(&mut self, token: Token, start: usize) -> Result<&'a [usize], OutOfSteps> {
        let Parses { items, meanings, .. } = &mut self.parses;
        self.first = items.len();
        if let Some(meaning) = self.constraints.meaning(token) {
            let (span, filler) = (start..start + 1, Filler::Word(token));
            items.push(Item { span, filler, meaning: meanings.len()..meanings.len() + 1 });
            meanings.push(meaning);
        }
        Ok(self.rules.starting_with(Some(token)))
    }

    fn derive(
        &mut self,
        rule: usize,
        span: Range<usize>,
        children: &Children,
    ) -> Result<(), OutOfSteps> {
        let Parses { items, ways, meanings, .. } = &mut self.parses;
        let at = meanings.len();
        for &token in &self.rules.patterns[rule].target {
            let part = number_of(token).map(|nth| items[children[nth]].meaning.clone());
            self.steps =
                self.steps.checked_sub(part.as_ref().map_or(1, Range::len)).ok_or(OutOfSteps)?;
            match part {
                Some(part) => meanings.extend_from_within(part),
                None => meanings.push(token),
            }
        }
        if !self.constraints.may_mean(&meanings[at..]) {
            meanings.truncate(at);
            return Ok(());
        }
        let (filler, mut peers) = (Filler::Rule(rule as u32), self.first..items.len());
        self.steps = self.steps.checked_sub(peers.len()).ok_or(OutOfSteps)?;
        let same = peers.find(|&peer| {
            let peer = &items[peer];
            (peer.filler, &peer.span) == (filler, &span)
                && meanings[peer.meaning.clone()] == meanings[at..]
        });
        ways.push((same.unwrap_or(items.len()), children.clone()));
        match same {
            Some(_) => meanings.truncate(at),
            None => items.push(Item { span, filler, meaning: at..meanings.len() }),
        }
        Ok(())
    }

    fn complete(&mut self, item: usize, _: usize) -> Result<Completed<'a>, OutOfSteps> {
        let Some(end) = self.parses.items.get(item).map(|it| it.span.end) else { return Ok(None) };
        let rules = self.rules.starting_with(None);
        self.spend(rules.len())?;
        Ok(Some((end, rules)))
    }

    fn spend(&mut self, steps: usize) -> Result<(), OutOfSteps> {
        self.steps = self.steps.checked_sub(steps).ok_or(OutOfSteps)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::pairs::Pairs;

    const RULE: &str = "$0 or $1 => ( $0 $1 )";
    const ROWS: [&str; 2] = ["a or a or a => ( ( A A ) A )", "a or a or a => ( A ( A A ) )"];

    #[test]
    fn each_meaning_is_a_root_and_restricting_drops_the_others() {
        let pairs = Pairs::tiny(&ROWS);
        let (model, row) = (pairs.observed(&[RULE]), &pairs.distinct[0]);
        let mut parses = Parses::parse(&model.rules, &model, &row.source).unwrap();
        assert_eq!((parses.roots.len(), parses.ways.len()), (2, 4));
        parses.restrict_to(&row.target);
        assert_eq!((parses.roots.len(), parses.ways.len()), (1, 2));
    }

    #[test]
    fn ambiguous_sentences_use_up_the_shared_steps_and_not_each_others() {
        let pairs = Pairs::tiny(&ROWS);
        let model = pairs.observed(&[RULE]);
        let parses = |ors| {
            let row = pairs.pattern(&format!("a{} => A", " or a".repeat(ors)));
            Parses::parse(&model.rules, &model, &row.source).is_some()
        };
        assert!(parses(6));
        assert!((0..50).all(|_| !parses(30)));
        assert!(parses(2) && !parses(6));
    }
}
