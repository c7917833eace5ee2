//! The entities that `scfg` abstracts, and their types.
//!
//! The paper takes both from a database. Here an entity is a name that the target copies from the
//! source, and its type is the way that the target wraps it. Data that copies no names has the words
//! and types of the induced lexicon instead.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::spans::{Row, SpanTrees};
use crate::data::{Examples, Split, TokenKind, tokens};
use crate::learn::Induction;
use crate::lexicon::Words;

/// Names are the entities if one row in this many has one.
const NAMED: usize = 10;

/// An entity, wherever it stands in one row.
pub(super) struct Mention {
    pub(super) words: Vec<Range<usize>>,
    pub(super) nodes: Vec<usize>,
    pub(super) kind: usize,
}

pub(super) struct Entities {
    /// By row. No two of a row overlap.
    pub(super) mentions: Vec<Vec<Mention>>,
    /// The words and the symbol of each entity, by type.
    pub(super) members: Vec<Vec<(String, String)>>,
    pub(super) are_names: bool,
}

impl Entities {
    pub(super) fn find(trees: &SpanTrees, examples: &Examples) -> Self {
        let mut kinds = IndexSet::new();
        let mut mentions: Vec<Vec<Mention>> = Vec::new();
        if !trees.notation.is_flat() {
            mentions.extend(trees.rows.iter().map(|row| names(row, &mut kinds)));
        }
        let named = mentions.iter().filter(|mentions| !mentions.is_empty()).count();
        let are_names = named > 0 && named * NAMED >= trees.rows.len();
        if !are_names {
            mentions = induced(trees, examples);
        }
        let mut members: Vec<IndexSet<(String, String)>> = Vec::new();
        for (row, mentions) in mentions.iter().enumerate() {
            for Mention { words, nodes, kind } in mentions {
                members.resize_with(members.len().max(kind + 1), IndexSet::new);
                let symbol = trees.rows[row].symbol(nodes[0]).to_owned();
                members[*kind].insert((trees.inner_text(row, &words[0]).into_owned(), symbol));
            }
        }
        Self { mentions, members: members.into_iter().map(Vec::from_iter).collect(), are_names }
    }
}

/// A type is a leaf without its name, and whether the name has a capital.
fn names(row: &Row, kinds: &mut IndexSet<(String, bool)>) -> Vec<Mention> {
    let mut leaves = IndexMap::<&str, Vec<usize>>::new();
    for node in (0..row.nodes.len()).filter(|&node| row.nodes[node].arity == 0) {
        leaves.entry(row.symbol(node)).or_default().push(node);
    }
    let source: Vec<String> = (0..row.len()).map(|at| row.word(at).to_lowercase()).collect();
    let mut mentions: Vec<Mention> = Vec::new();
    for (symbol, nodes) in leaves {
        let inside = symbol.find('(').map_or(0, |bracket| bracket + 1);
        let all = tokens(symbol, Split::Unspaced)
            .skip_while(|it| it.start < inside || it.kind != TokenKind::Word);
        let name: Vec<_> = all.take_while(|token| token.kind == TokenKind::Word).collect();
        let (Some(first), Some(last)) = (name.first(), name.last()) else { continue };
        let lowered: Vec<String> = name.iter().map(|token| token.text.to_lowercase()).collect();
        let starts = source.windows(name.len()).enumerate().filter(|(_, run)| **run == lowered);
        let words: Vec<Range<usize>> = starts.map(|(at, _)| at..at + name.len()).collect();
        let overlaps = |a: &Range<usize>| {
            mentions.iter().flat_map(|it| &it.words).any(|b| a.start < b.end && b.start < a.end)
        };
        // With more mentions than leaves, one of them means something else.
        if (1..=nodes.len()).contains(&words.len()) && !words.iter().any(overlaps) {
            let wrapper = format!("{}_{}", &symbol[..first.start], &symbol[last.end()..]);
            let (kind, _) =
                kinds.insert_full((wrapper, first.text.starts_with(char::is_uppercase)));
            mentions.push(Mention { words, nodes, kind });
        }
    }
    mentions
}

/// Each word of an induced type that has one meaning.
fn induced(trees: &SpanTrees, examples: &Examples) -> Vec<Vec<Mention>> {
    let induction = Induction::learn(examples).ok();
    let (mut kinds, mut meanings) = (FxHashMap::default(), FxHashMap::default());
    if let Some(lexicon) = induction.as_ref().map(Induction::lexicon) {
        let words = Words::of(lexicon);
        for (kind, members) in words.types().iter().enumerate() {
            for &word in members {
                let &[meaning] = words.meanings(word) else { continue };
                kinds.insert(lexicon.text(word), kind);
                meanings.insert(lexicon.text(word), lexicon.text(meaning));
            }
        }
    }
    let of_row = |row: &Row| {
        let mut by_meaning = IndexMap::<&str, Vec<usize>>::new();
        for (at, meaning) in
            (0..row.len()).filter_map(|at| Some((at, *meanings.get(row.word(at))?)))
        {
            by_meaning.entry(meaning).or_default().push(at);
        }
        let mention = |(meaning, words): (&str, Vec<usize>)| {
            let nodes: Vec<usize> =
                (0..row.nodes.len()).filter(|&node| row.symbol(node) == meaning).collect();
            let is_one_word = words.iter().all(|&at| row.word(at) == row.word(words[0]));
            (is_one_word && !nodes.is_empty()).then(|| Mention {
                kind: kinds[row.word(words[0])],
                words: words.iter().map(|&at| at..at + 1).collect(),
                nodes,
            })
        };
        by_meaning.into_iter().filter_map(mention).collect()
    };
    trees.rows.iter().map(of_row).collect()
}
