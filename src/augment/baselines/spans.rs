//! Span trees: the runs of words that express a subtree of the target, and rows made of such parts.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::splice::{distinct_rows, splice};
use crate::Result;
use crate::augment::generator::Proposal;
use crate::augment::linked::{self, Linked, link};
use crate::augment::{AugmentOptions, Learned};
use crate::data::tree::{Node, Notation, subtree_ends};
use crate::data::{Case, Casing, Examples, Links, Split, TokenKind, lower_first};

/// An unlinked word that opens a span is part of it, as an article is, unless more than this share
/// of its uses are in one place of the tree, as with the `by` before an agent.
const BOUND: f64 = 0.7;

/// A symbol, and the number of its arguments.
pub(super) type Symbol<'a> = (&'a str, usize);
/// The symbol that takes a subtree, and which of its arguments that is.
pub(super) type Place<'a> = (&'a str, usize);

pub(super) struct Row {
    pub(super) parent: usize,
    source: String,
    words: Vec<(Range<usize>, TokenKind)>,
    target: String,
    pub(super) nodes: Vec<Node>,
    /// From words to nodes, sorted.
    pub(super) links: Links,
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn word(&self, at: usize) -> &str {
        self.text(&(at..at + 1))
    }

    pub(super) fn text(&self, words: &Range<usize>) -> &str {
        &self.source[self.bytes(words)]
    }

    pub(super) fn symbol(&self, node: usize) -> &str {
        &self.target[self.nodes[node].span.clone()]
    }

    pub(super) fn symbols(&self, nodes: Range<usize>) -> impl Iterator<Item = Symbol<'_>> {
        nodes.map(|node| (self.symbol(node), self.nodes[node].arity))
    }

    /// The place of each node. The root's is under an empty symbol.
    pub(super) fn places(&self) -> Vec<Place<'_>> {
        let (ends, mut places) = (subtree_ends(&self.nodes), vec![("", 0); self.nodes.len()]);
        for (parent, node) in self.nodes.iter().enumerate() {
            (0..node.arity).fold(parent + 1, |child, nth| {
                places[child] = (self.symbol(parent), nth);
                ends[child]
            });
        }
        places
    }

    /// Whether a node is the `key =` of an argument, which names a place and is no phrase.
    fn is_key(&self, node: usize) -> bool {
        self.nodes[node].arity == 1 && self.symbol(node).ends_with('=')
    }

    fn bytes(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].0.start..self.words[words.end - 1].0.end
    }

    /// The least run of words that holds all links to these nodes, if it holds no other.
    fn words_of(&self, nodes: &Range<usize>) -> Option<Range<usize>> {
        let mut inside = self.links.iter().filter(|(_, node)| nodes.contains(node));
        let first = inside.next()?.0;
        let words = first..inside.next_back().map_or(first, |link| link.0) + 1;
        let strays = |(word, node): &(usize, usize)| words.contains(word) && !nodes.contains(node);
        (!self.links.iter().any(strays)).then_some(words)
    }

    /// Links may give a name only its first word. The rest of `new york` joins it, and so does the
    /// `river` beside a `riverid`, or else an exchange would leave them behind.
    fn link_whole_names(&mut self) {
        const SHORTEST_STEM: usize = 4;
        for (word, node) in self.links.clone() {
            if self.nodes[node].arity > 0 {
                continue;
            }
            let symbol = self.symbol(node).to_lowercase();
            let is_spelt = |&at: &usize| {
                let word = self.word(at).to_lowercase();
                let spells = |part: &str| {
                    part == word || (word.len() >= SHORTEST_STEM && part.starts_with(&word))
                };
                self.is_unlinked(at) && symbol.split(|c: char| !c.is_alphanumeric()).any(spells)
            };
            let before = (0..word).rev().take_while(is_spelt);
            let others = Vec::from_iter(before.chain((word + 1..self.len()).take_while(is_spelt)));
            self.links.extend(others.into_iter().map(|other| (other, node)));
        }
        self.links.sort_unstable();
    }

    fn is_unlinked(&self, word: usize) -> bool {
        self.words[word].1 == TokenKind::Word && self.links.iter().all(|link| link.0 != word)
    }
}

/// A run of words, and the run of nodes that they express.
#[derive(Clone)]
pub(super) struct Span {
    pub(super) row: usize,
    pub(super) words: Range<usize>,
    pub(super) nodes: Range<usize>,
}

/// New words and symbols for a part of a row.
#[derive(Default)]
pub(super) struct Edits<'a> {
    pub(super) words: Vec<(Range<usize>, Cow<'a, str>)>,
    pub(super) nodes: Vec<(Range<usize>, Vec<Symbol<'a>>)>,
}

pub(crate) struct SpanTrees {
    pub(super) notation: Notation,
    pub(super) rows: Vec<Row>,
    split: Split,
    /// Words that stand after the first in some row, where a capital is their own.
    inner: FxHashSet<String>,
}

impl SpanTrees {
    pub(crate) fn new(
        examples: &Examples,
        learned: &mut Learned,
        options: &AugmentOptions,
    ) -> Result<Self> {
        let (notation, linked) = link(examples, learned, options, linked::ALIGNED)?;
        let distinct: FxHashSet<usize> = distinct_rows(examples).into_iter().collect();
        let is_usable = |row: &Linked<'_>| distinct.contains(&row.row) && !row.words.is_empty();
        let own = |row: Linked<'_>| Row {
            parent: row.row,
            source: row.source.to_owned(),
            words: row.words.iter().map(|word| (word.start..word.end(), word.kind)).collect(),
            target: row.target.to_owned(),
            nodes: row.nodes,
            links: row.links,
        };
        let rows: Vec<Row> = linked.into_iter().filter(is_usable).map(own).collect();
        let inner: FxHashSet<&str> =
            rows.iter().flat_map(|row| (1..row.len()).map(|at| row.word(at))).collect();
        let inner = inner.into_iter().map(str::to_owned).collect();
        let mut trees =
            Self { notation, rows, split: examples.split_of(&examples.fields()[0]), inner };
        if !trees.notation.is_flat() {
            for row in &mut trees.rows {
                let links = std::mem::take(&mut row.links);
                row.links = links.into_iter().filter(|&(_, node)| !row.is_key(node)).collect();
                row.link_whole_names();
            }
        }
        Ok(trees)
    }

    /// Each subtree but the whole that a run of words expresses, with its place.
    pub(super) fn subtrees(&self) -> Vec<(Span, Place<'_>)> {
        let mut spans = Vec::new();
        for (at, row) in self.rows.iter().enumerate() {
            let (ends, places) = (subtree_ends(&row.nodes), row.places());
            let mut is_unlinked_leaf: Vec<bool> =
                row.nodes.iter().map(|node| node.arity == 0).collect();
            row.links.iter().for_each(|&(_, node)| is_unlinked_leaf[node] = false);
            for nodes in
                (1..ends.len()).filter(|&node| !row.is_key(node)).map(|node| node..ends[node])
            {
                if let Some(words) = row
                    .words_of(&nodes)
                    .filter(|_| !is_unlinked_leaf[nodes.clone()].contains(&true))
                {
                    spans
                        .push((Span { row: at, words, nodes: nodes.clone() }, places[nodes.start]));
                }
            }
        }
        let opener = |span: &Span| {
            let row = &self.rows[span.row];
            let before = span.words.start.checked_sub(1).filter(|&word| row.is_unlinked(word))?;
            Some(row.word(before).to_lowercase())
        };
        let mut places = FxHashMap::<String, FxHashMap<Place<'_>, usize>>::default();
        // Of spans that start together, the word opens the widest, which comes first.
        let mut starts = FxHashSet::default();
        let widest = spans.iter().filter(|(span, _)| starts.insert((span.row, span.words.start)));
        for (word, place) in widest.filter_map(|(span, place)| Some((opener(span)?, *place))) {
            *places.entry(word).or_default().entry(place).or_default() += 1;
        }
        places.retain(|_, counts| {
            let all: usize = counts.values().sum();
            counts.values().all(|&count| count as f64 <= BOUND * all as f64)
        });
        for (span, _) in &mut spans {
            span.words.start -=
                usize::from(opener(span).is_some_and(|word| places.contains_key(&word)));
        }
        spans
    }

    /// The words of a span as they are written inside a sentence.
    pub(super) fn inner_text(&self, row: usize, words: &Range<usize>) -> Cow<'_, str> {
        let (row, text) = (&self.rows[row], self.rows[row].text(words));
        let is_borrowed = |lowered: String| {
            words.start == 0 && !self.inner.contains(row.word(0)) && self.inner.contains(&lowered)
        };
        match lower_first(row.word(0)).is_some_and(is_borrowed) {
            true => lower_first(text).map_or(Cow::Borrowed(text), Cow::Owned),
            false => Cow::Borrowed(text),
        }
    }

    /// The words and symbols of a span, after edits inside it.
    pub(super) fn edit<'a>(
        &'a self,
        span: &Span,
        mut edits: Edits<'a>,
    ) -> (String, Vec<Symbol<'a>>) {
        let row = &self.rows[span.row];
        let start = row.bytes(&span.words).start;
        let words = edits.words.iter().map(|(words, text)| {
            let bytes = row.bytes(words);
            (bytes.start - start..bytes.end - start, &**text)
        });
        let text = splice(row.text(&span.words), words.collect(), self.split);
        edits.nodes.sort_by_key(|(nodes, _)| nodes.start);
        let (mut symbols, mut from) = (Vec::new(), span.nodes.start);
        for (nodes, new) in edits.nodes {
            symbols.extend(row.symbols(from..nodes.start).chain(new));
            from = nodes.end;
        }
        symbols.extend(row.symbols(from..span.nodes.end));
        (text, symbols)
    }

    /// A whole row after edits. It keeps its capital.
    pub(super) fn rewrite<'a>(&'a self, at: usize, edits: Edits<'a>) -> Proposal {
        let row = &self.rows[at];
        let whole = Span { row: at, words: 0..row.len(), nodes: 0..row.nodes.len() };
        let (mut source, mut symbols) = self.edit(&whole, edits);
        if row.word(0).starts_with(char::is_uppercase) {
            let rest = source.split_off(source.find(' ').unwrap_or(source.len()));
            source = Casing::Common.write(Case::Capitalised, &source).into_owned();
            source.push_str(&rest);
        }
        if self.notation.is_flat() {
            let last = symbols.len().saturating_sub(1);
            symbols
                .iter_mut()
                .enumerate()
                .for_each(|(at, symbol)| symbol.1 = usize::from(at < last));
        }
        Proposal::new(vec![source, self.notation.write(symbols)], Some(row.parent))
    }
}
