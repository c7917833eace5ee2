//! Cutting aligned rows into rules, only at phrases. So a relation stays with its noun, and
//! `states that border X` and `states border X` are two rules.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::rule::{Derivation, Id, Name, Part, Rule, Token};
use super::thresholds::{FEW, NOTABLE_SHARE};
use crate::data::tree::parents;

/// A row whose nodes know their words.
pub(super) struct Aligned {
    pub(super) words: Vec<Id>,
    pub(super) nodes: Vec<Node>,
}

pub(super) struct Node {
    pub(super) part: Part,
    pub(super) symbol: Id,
    pub(super) words: Range<usize>,
}

/// The training rows as derivations.
#[derive(Default)]
pub(super) struct Treebank {
    pub(super) rules: IndexSet<Rule, FxBuildHasher>,
    pub(super) names: IndexSet<Name, FxBuildHasher>,
    /// For each name, its uses.
    pub(super) name_counts: Vec<f32>,
    pub(super) rows: Vec<Derivation>,
    /// The operators that can be a leaf, as a noun can.
    pub(super) heads: FxHashSet<Id>,
    /// Words that may come before a phrase, or not, and add no symbol.
    pub(super) articles: FxHashSet<Id>,
}

/// A row's phrases, and the phrase that each node and each word belongs to.
struct Cuts<'a> {
    row: &'a Aligned,
    /// For each node, the first node of the smallest phrase that holds it.
    phrase_of: Vec<usize>,
    /// For each phrase, the one around it.
    outer: Vec<usize>,
    /// For each node, from the first word of its subtree to the last.
    spans: Vec<Range<usize>>,
    /// For each word, its node.
    links: Vec<Option<usize>>,
}

impl Treebank {
    pub(super) fn new(rows: &[Aligned]) -> Self {
        let leaves = rows.iter().flat_map(|row| &row.nodes).filter(|it| it.part.arity() == 0);
        let heads = leaves.filter_map(|node| node.part.operator()).collect();
        let mut starters = phrase_starters(rows, &heads);
        let cut = |starters: &_| Vec::from_iter(rows.iter().map(|row| Cuts::new(row, starters)));
        let mut bank = Self { articles: articles(&cut(&starters)), heads, ..Self::default() };
        starters.extend(modifiers(rows, &bank));
        let mut cuts = cut(&starters);
        attach_trailing_words(&mut cuts, &bank);
        bank.rows = cuts.iter().map(|cuts| bank.derive(cuts, 0, None)).collect();
        bank
    }

    fn derive(&mut self, cuts: &Cuts<'_>, top: usize, article: Option<Id>) -> Derivation {
        let Aligned { words, nodes } = cuts.row;
        let is_hole = |at: usize| at > top && cuts.phrase_of[at] == at && cuts.outer[at] == top;
        let own = (top..nodes.len()).filter(|&at| cuts.phrase_of[at] == top || is_hole(at));
        let holes = Vec::from_iter(own.clone().filter(|&at| is_hole(at)));
        let tree = own.map(|at| if is_hole(at) { Part::Hole } else { nodes[at].part }).collect();
        let mut rule = Rule { words: Vec::new(), tree, is_root: top == 0 };
        let (mut at, mut name, mut articles) =
            (cuts.spans[top].start, None, vec![None; holes.len()]);
        if let Part::Name(kind) = nodes[top].part {
            let (words, symbol) = (words[nodes[top].words.clone()].to_vec(), nodes[top].symbol);
            let known = *name.insert(self.names.insert_full(Name { kind, words, symbol }).0);
            self.name_counts.resize(self.names.len(), 0.0);
            self.name_counts[known] += 1.0;
            rule.words.push(Token::Name(kind));
            at = nodes[top].words.end;
        }
        let hole_at = |word: usize| holes.iter().position(|&hole| cuts.spans[hole].start == word);
        while at < cuts.spans[top].end {
            let is_article = cuts.links[at].is_none() && self.articles.contains(&words[at]);
            if let Some(hole) = hole_at(at) {
                rule.words.push(Token::Slot(hole));
                at = cuts.spans[holes[hole]].end;
                continue;
            }
            match hole_at(at + 1).filter(|_| is_article) {
                Some(hole) => articles[hole] = Some(words[at]),
                None => rule.words.push(Token::Word(words[at])),
            }
            at += 1;
        }
        let children = holes.into_iter().zip(articles).map(|it| self.derive(cuts, it.0, it.1));
        let children = children.collect();
        Derivation { rule: self.rules.insert_full(rule).0, name, article, children }
    }
}

impl<'a> Cuts<'a> {
    fn new(row: &'a Aligned, starters: &FxHashSet<Id>) -> Self {
        let parents = parents(row.nodes.iter().map(|node| node.part.arity()));
        let parent = |at: usize| parents[at].map_or(0, |parent| parent.0);
        let mut links = vec![None; row.words.len()];
        let mut spans = Vec::from_iter(row.nodes.iter().map(|node| node.words.clone()));
        let mut linked = Vec::from_iter(spans.iter().map(Range::len));
        for (at, node) in row.nodes.iter().enumerate().rev() {
            links[node.words.clone()].fill(Some(at));
            let (inner, outer) = (spans[at].clone(), spans[parent(at)].clone());
            if at > 0 && !inner.is_empty() {
                let both = inner.start.min(outer.start)..inner.end.max(outer.end);
                spans[parent(at)] = if outer.is_empty() { inner } else { both };
                linked[parent(at)] += linked[at];
            }
        }
        spans[0] = 0..row.words.len();
        let (mut phrase_of, mut outer) = (vec![0; spans.len()], vec![0; spans.len()]);
        for (at, node) in row.nodes.iter().enumerate().skip(1) {
            outer[at] = phrase_of[parent(at)];
            let is_whole = links[spans[at].clone()].iter().flatten().count() == linked[at];
            let is_phrase = linked[at] > 0
                && is_whole
                && node.part.operator().is_some_and(|it| starters.contains(&it));
            phrase_of[at] = if is_phrase { at } else { outer[at] };
        }
        Self { row, phrase_of, outer, spans, links }
    }

    /// All but the whole row, each before those inside it.
    fn phrases(&self) -> impl DoubleEndedIterator<Item = usize> {
        (1..self.spans.len()).filter(|&at| self.phrase_of[at] == at)
    }

    fn unlinked(&self, at: usize) -> Option<Id> {
        self.links.get(at)?.is_none().then(|| self.row.words[at])
    }

    /// A linked word with its operator. All the names of one kind are alike.
    fn cue(&self, at: usize) -> Option<(Option<Id>, Id)> {
        let part = self.row.nodes[self.links[at]?].part;
        Some(((!matches!(part, Part::Name(_))).then_some(self.row.words[at]), part.operator()?))
    }
}

/// The heads, and the operators that mostly stand in places where leaves often do, as `largest` does.
fn phrase_starters(rows: &[Aligned], heads: &FxHashSet<Id>) -> FxHashSet<Id> {
    let mut uses = Vec::new();
    for Aligned { nodes, .. } in rows {
        for (node, parent) in nodes.iter().zip(parents(nodes.iter().map(|it| it.part.arity()))) {
            uses.extend(parent.map(|(at, nth)| (node.part, (nodes[at].part.operator(), nth), at)));
        }
    }
    let is_argument = shares(uses.iter().map(|&(part, place, _)| (place, part.arity() == 0)));
    let is_argument = |place: (Option<Id>, usize)| {
        is_argument[&place] >= NOTABLE_SHARE && place.0.is_none_or(|it| !heads.contains(&it))
    };
    // Nearly anything can stand under the root, so that tells nothing against an operator.
    let uses = uses.iter().filter(|&&(_, place, parent)| parent > 0 || is_argument(place));
    let shares = shares(uses.map(|&(part, place, _)| (part.operator(), is_argument(place))));
    let others = shares.into_iter().filter(|it| it.1 >= 0.5).filter_map(|it| it.0);
    others.chain(heads.iter().copied()).collect()
}

/// The operators that mostly follow an article and take a noun, and never a name: `the longest river`.
fn modifiers(rows: &[Aligned], bank: &Treebank) -> Vec<Id> {
    let pairs = || rows.iter().flat_map(|row| row.nodes.windows(2).map(move |pair| (row, pair)));
    let unary = || pairs().filter(|(_, pair)| pair[0].part.arity() == 1);
    let named = unary().filter(|(_, pair)| matches!(pair[1].part, Part::Name(_)));
    let named = FxHashSet::from_iter(named.map(|(_, pair)| pair[0].part.operator()));
    let uses = unary().map(|(row, pair)| {
        let before = row.words.get(pair[0].words.start.wrapping_sub(1));
        let modifies = before.is_some_and(|word| bank.articles.contains(word))
            && pair[1].part.operator().is_some_and(|it| bank.heads.contains(&it));
        (pair[0].part.operator(), modifies)
    });
    let found = shares(uses).into_iter().filter(|it| it.1 >= 0.5 && !named.contains(&it.0));
    found.filter_map(|it| it.0).collect()
}

/// For each key, the share of its cases that hold.
pub(super) fn shares<K: Eq + std::hash::Hash>(
    cases: impl Iterator<Item = (K, bool)>,
) -> FxHashMap<K, f32> {
    let mut counts: FxHashMap<K, (f32, f32)> = FxHashMap::default();
    for (key, holds) in cases {
        let count = counts.entry(key).or_default();
        *count = (count.0 + f32::from(holds), count.1 + 1.0);
    }
    counts.into_iter().map(|(key, (some, all))| (key, some / all)).collect()
}

/// An article mostly comes right before a linked word. It opens phrases, after words that also take
/// a phrase without it.
fn articles(all: &[Cuts<'_>]) -> FxHashSet<Id> {
    let (mut direct, mut between, mut uses) =
        (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for cuts in all {
        let starts = FxHashSet::from_iter(cuts.phrases().map(|at| cuts.spans[at].start));
        for (at, &word) in cuts.row.words.iter().enumerate() {
            let opens = starts.contains(&(at + 1));
            uses.push((
                word,
                cuts.links[at].is_none() && matches!(cuts.links.get(at + 1), Some(Some(_))),
            ));
            direct.extend(opens.then_some(word));
            between.extend((opens && at > 0).then(|| (word, cuts.row.words[at - 1])));
        }
    }
    let (shares, mut optional) = (shares(uses.into_iter()), FxHashMap::<Id, usize>::default());
    for (word, before) in between {
        *optional.entry(word).or_default() += usize::from(direct.contains(&before));
    }
    optional.into_iter().filter(|it| it.1 >= FEW && shares[&it.0] >= 0.5).map(|it| it.0).collect()
}

/// An unlinked word after a phrase goes to the phrase whose own words predict it best, as `through`
/// does in `states does X run through`. The row itself is left out of the counts.
fn attach_trailing_words(all: &mut [Cuts<'_>], bank: &Treebank) {
    let (mut alone, mut together) = (FxHashMap::default(), FxHashMap::default());
    for cuts in all.iter() {
        let mut trailing = FxHashSet::default();
        for end in cuts.phrases().map(|at| cuts.spans[at].end) {
            trailing.extend((end..).map_while(|at| cuts.unlinked(at)));
        }
        for cue in FxHashSet::from_iter((0..cuts.links.len()).filter_map(|at| cuts.cue(at))) {
            *alone.entry(cue).or_insert(0.0) += 1.0;
            trailing.iter().for_each(|&word| *together.entry((cue, word)).or_insert(0.0) += 1.0);
        }
    }
    for cuts in all {
        for phrase in Vec::from_iter(cuts.phrases().rev()) {
            while let end = cuts.spans[phrase].end
                && let Some(word) = cuts.unlinked(end).filter(|it| !bank.articles.contains(it))
            {
                let score = |phrase: usize| {
                    let is_own =
                        |&at: &usize| cuts.links[at].is_some_and(|it| cuts.phrase_of[it] == phrase);
                    let cues = (0..cuts.links.len()).filter(is_own).filter_map(|at| cuts.cue(at));
                    let chance =
                        |cue| (together.get(&(cue, word)).unwrap_or(&0.0) - 1.0) / alone[&cue];
                    cues.map(chance).fold(0.0, f32::max)
                };
                // The phrases that end here too, and the one that the word is in.
                let mut around = vec![cuts.outer[phrase]];
                while let Some(&last) =
                    around.last().filter(|&&it| it > 0 && cuts.spans[it].end <= end)
                {
                    around.push(cuts.outer[last]);
                }
                let is_noun = matches!(cuts.row.nodes[phrase].part, Part::Symbol { arity: 0, .. })
                    && cuts.spans[around[0]].start == cuts.spans[phrase].start;
                let own = score(phrase);
                if is_noun || own < NOTABLE_SHARE || around.iter().any(|&it| score(it) > own) {
                    break;
                }
                around.pop();
                around.into_iter().chain([phrase]).for_each(|it| cuts.spans[it].end = end + 1);
            }
        }
    }
}
