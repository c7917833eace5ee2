//! The rules of some training rows, and which phrases may fill their slots.
//!
//! A rule that one row has is not written if a commoner one says the same, or if no other rule has
//! its pairs of words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::boundaries::Boundaries;
use super::contexts::{AFTER_ARTICLE, Context, Contexts, context};
use super::cut::Treebank;
use super::rule::{Derivation, Id, Token};
use super::sorts::{Meaning, Shape, Sorts, meanings};
use super::thresholds::{CONTEXT_RISK, FEW, MOST_EXPECTED, NEW_BIGRAM, NEW_SORT, SAFE_LIFT};

/// What the rule around a phrase needs to know of it. Parts that depend on an empty hole are absent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Phrase {
    pub(super) rule: usize,
    /// The rule below any modifiers such as `major X`, which tells where the phrase may stand.
    pub(super) core: Option<usize>,
    pub(super) sort: Option<Id>,
    pub(super) first: Token,
    pub(super) last: Token,
}

/// A phrase in a slot, in a training row.
pub(super) struct Join {
    pub(super) rule: usize,
    pub(super) hole: usize,
    pub(super) child: Phrase,
    pub(super) article: Option<Id>,
    /// The name that the phrase is.
    pub(super) name: Option<usize>,
}

#[derive(Default)]
pub(super) struct Grammar {
    pub(super) meanings: Vec<Meaning>,
    /// For each rule, the rows that use it.
    pub(super) counts: Vec<f32>,
    /// For each rule, whether it is safe to write. The others are only read.
    pub(super) is_safe: Vec<bool>,
    pub(super) boundaries: Boundaries,
    /// Whether a spec has the last word on sorts, so that an unseen one is only a risk.
    pub(super) has_declared_sorts: bool,
    sorts: Sorts,
    contexts: Contexts,
    /// For each rule, whether it takes only the fillers that it has had, as `in the state of X` should.
    is_closed: Vec<bool>,
    /// For each slot, the rules that have filled it.
    fillers: FxHashMap<(usize, usize), FxHashSet<usize>>,
    /// For each rule, its uses without a modifier, and with one before it or after it.
    modified: Vec<[f32; 2]>,
    /// The rules that have stood where a name could.
    noun_phrases: FxHashSet<usize>,
    /// The rules that have stood right in each context. Those of modifiers count as one.
    tops: FxHashSet<(Option<Context>, usize)>,
}

impl Grammar {
    pub(super) fn new<'a>(bank: &Treebank, rows: impl Iterator<Item = &'a Derivation>) -> Self {
        let counts = vec![0.0; bank.rules.len()];
        let mut grammar = Self {
            meanings: meanings(bank),
            modified: vec![[0.0; 2]; counts.len()],
            counts,
            ..Self::default()
        };
        let (mut joins, mut uses, mut shapes) = (Vec::new(), Vec::new(), FxHashSet::default());
        for row in rows {
            let (rules, first) = (row.rules(), joins.len());
            grammar.read(bank, row, &mut joins);
            FxHashSet::from_iter(&rules).into_iter().for_each(|&it| grammar.counts[it] += 1.0);
            // Rows that differ only in their names would drown the others.
            if shapes.insert(rules) {
                for Join { rule, hole, child, article, .. } in &joins[first..] {
                    let Some(core) = child.core else { continue };
                    if let Some(context) = grammar.context(bank, *rule, *hole) {
                        uses.push((context, core));
                        uses.extend(article.map(|_| (AFTER_ARTICLE, core)));
                    }
                }
            }
        }
        for Join { rule, hole, child, .. } in &joins {
            grammar.fillers.entry((*rule, *hole)).or_default().insert(child.rule);
            let is_modified = grammar.modifies(bank, *rule, *hole);
            grammar.modified[child.rule][usize::from(is_modified)] += 1.0;
            grammar.tops.insert((grammar.context(bank, *rule, *hole), child.rule));
        }
        let is_bridge =
            Vec::from_iter((0..bank.rules.len()).map(|it| !grammar.is_bare_noun(bank, it)));
        grammar.contexts = Contexts::new(&uses, &is_bridge);
        grammar.sorts = Sorts::new(&grammar.meanings, &joins);
        let takes_names =
            |it: &Join| grammar.sorts.takes_names(&grammar.meanings[it.rule], it.hole);
        grammar.boundaries = Boundaries::new(bank, &joins, takes_names);
        let is_free = |it: &&Join| takes_names(it) && !bank.rules[it.rule].starts_with(it.hole);
        grammar.noun_phrases =
            joins.iter().filter(is_free).filter_map(|it| it.child.core).collect();
        grammar.prune(bank);
        grammar
    }

    fn read(&self, bank: &Treebank, used: &Derivation, joins: &mut Vec<Join>) -> Phrase {
        let children = Vec::from_iter(used.children.iter().map(|it| self.read(bank, it, joins)));
        for (hole, (&child, it)) in children.iter().zip(&used.children).enumerate() {
            joins.push(Join { rule: used.rule, hole, child, article: it.article, name: it.name });
        }
        self.phrase(bank, used.rule, &children)
    }

    /// Finds the rules that a better one makes needless, and those whose words mostly mean something else.
    fn prune(&mut self, bank: &Treebank) {
        let (mut synonyms, mut commonest) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        let mut bigrams = FxHashMap::default();
        for (at, rule) in bank.rules.iter().enumerate() {
            synonyms.entry(self.meanings[at].id).or_default().push(at);
            let most = commonest.entry((&rule.words, rule.is_root)).or_insert(0.0);
            *most = self.counts[at].max(*most);
            rule.bigrams().for_each(|it| {
                *bigrams.entry((it, rule.is_root)).or_insert(0.0) += self.counts[at]
            });
        }
        for (at, rule) in bank.rules.iter().enumerate() {
            let count = self.counts[at];
            let is_better = |&other: &usize| {
                let are_noun_phrases =
                    self.noun_phrases.contains(&at) && self.noun_phrases.contains(&other);
                self.counts[other] >= 2.0 * count
                    && (are_noun_phrases || self.contexts.covers(other, at))
            };
            let is_minor = count > 0.0 && synonyms[&self.meanings[at].id].iter().any(is_better);
            let is_misaligned = commonest[&(&rule.words, rule.is_root)] > FEW as f32 * count;
            // One row may be a slip of the aligner, unless other rules have such words side by side.
            let lone =
                Vec::from_iter(rule.bigrams().filter(|it| bigrams[&(*it, rule.is_root)] < 2.0));
            let is_odd = lone.len() > usize::from(rule.words.len() > FEW)
                || lone.iter().flatten().any(|&token| token == Token::Edge);
            let is_thin = count < 2.0 && (is_minor || is_odd && !rule.is_root);
            let has_few = |hole| {
                let fillers = self.fillers.get(&(at, hole)).into_iter().flatten();
                FxHashSet::from_iter(fillers.map(|&it| self.meanings[it].id)).len() < FEW
            };
            self.is_closed.push((is_minor || is_odd) && (0..rule.holes()).all(has_few));
            self.is_safe.push(count > 0.0 && !is_thin && !is_misaligned);
        }
    }

    fn is_modifier(&self, bank: &Treebank, rule: usize) -> bool {
        let words = &bank.rules[rule].words;
        self.meanings[rule].sort.is_none()
            && !bank.rules[rule].is_root
            && words.len() > 1
            && words.last() == Some(&Token::Slot(0))
    }

    /// A modifier has no context of its own: its phrase stands where it does.
    fn context(&self, bank: &Treebank, rule: usize, hole: usize) -> Option<Context> {
        (!self.is_modifier(bank, rule)).then(|| context(&bank.rules[rule], hole))
    }

    fn modifies(&self, bank: &Treebank, rule: usize, hole: usize) -> bool {
        self.is_modifier(bank, rule) || bank.rules[rule].starts_with(hole)
    }

    fn is_bare_noun(&self, bank: &Treebank, rule: usize) -> bool {
        bank.rules[rule].tree.len() == 1 && self.meanings[rule].shape == Shape::Noun
    }

    /// What a rule makes of the phrases in its holes, which may all be left out.
    pub(super) fn phrase(&self, bank: &Treebank, rule: usize, children: &[Phrase]) -> Phrase {
        let (words, inner) = (&bank.rules[rule].words, children.first());
        let end = |token: Option<&Token>, of: fn(&Phrase) -> Token| match token {
            Some(&Token::Slot(hole)) => children.get(hole).map_or(Token::Edge, of),
            _ => token.copied().unwrap_or(Token::Edge),
        };
        Phrase {
            rule,
            core: if self.is_modifier(bank, rule) {
                inner.and_then(|it| it.core)
            } else {
                Some(rule)
            },
            sort: self.meanings[rule].sort.or(inner.and_then(|it| it.sort)),
            first: end(words.first(), |it| it.first),
            last: end(words.last(), |it| it.last),
        }
    }

    /// The risk of putting a phrase in a slot, if it may go there.
    pub(super) fn risk(
        &self,
        bank: &Treebank,
        rule: usize,
        hole: usize,
        child: &Phrase,
    ) -> Option<f32> {
        let (outer, inner) = (&self.meanings[rule], &self.meanings[child.rule]);
        let has_sort = self.sorts.takes_sort(outer, hole, child);
        if !(has_sort || self.has_declared_sorts)
            || !self.sorts.takes_shape(outer, hole, inner.shape)
        {
            return None;
        }
        let (before, after) = (bank.rules[rule].before(hole), bank.rules[rule].around(hole)[1]);
        let is_first = bank.rules[rule].starts_with(hole);
        let takes_noun_phrases = self.sorts.takes_names(outer, hole) && !is_first;
        // A bare noun is no noun phrase unless these very words make it one, as `with a river` does.
        let is_bare = self.is_bare_noun(bank, child.rule);
        let is_closed = (self.is_closed[rule] || takes_noun_phrases && is_bare)
            && !self.fillers.get(&(rule, hole))?.contains(&child.rule);
        let context = self.context(bank, rule, hole);
        if is_closed
            || child.last != Token::Edge && !self.boundaries.may_end(child.last, after)
            || !self.modifies(bank, rule, hole) && self.boundaries.disagrees(bank, before, child)
            || is_bare && !self.tops.contains(&(context, child.rule))
        {
            return None;
        }
        let is_known = !is_first && child.first != Token::Edge;
        let expected =
            if is_known { self.boundaries.expected_if_unseen(before, child.first) } else { None };
        let lift = child.core.zip(context).map_or(Some(SAFE_LIFT), |(core, context)| {
            let contexts = [context].into_iter().chain(takes_noun_phrases.then_some(AFTER_ARTICLE));
            let seen =
                (takes_noun_phrases && self.noun_phrases.contains(&core)).then_some(SAFE_LIFT);
            contexts.filter_map(|it| self.contexts.lift(it, core)).chain(seen).reduce(f32::max)
        })?;
        // People ask for `the longest river in X`, and hardly for `the river in X` or `the major capital`.
        let uses = self.modified[child.rule].map(|count| count + 0.5);
        let rarity = uses[0].max(uses[1]) / uses[usize::from(self.modifies(bank, rule, hole))];
        let risk = NEW_SORT * f32::from(!has_sort)
            + expected.map_or(0.0, |expected| NEW_BIGRAM + expected)
            + rarity.ln()
            + CONTEXT_RISK * (SAFE_LIFT / lift).ln().max(0.0);
        expected.is_none_or(|expected| expected < MOST_EXPECTED).then_some(risk)
    }
}
