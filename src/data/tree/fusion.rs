//! Calls that are one symbol with their arguments, as `city(new york)` is.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Node;
use crate::data::{Split, tokens};

/// The arguments of the node at `at`, if it has brackets, is not the root, and all are leaves.
fn leaves<'a>(text: &str, nodes: &'a [Node], at: usize) -> Option<&'a [Node]> {
    let Node { span, arity } = &nodes[at];
    let arguments = &nodes[at + 1..=at + arity];
    let is_inner_call = at > 0 && *arity > 0 && !text[span.clone()].ends_with('=');
    (is_inner_call && arguments.iter().all(|node| node.arity == 0)).then_some(arguments)
}

pub(super) fn fuse(text: &str, nodes: &[Node], is_whole: impl Fn(&str, &str) -> bool) -> Vec<Node> {
    let (mut fused, mut at) = (Vec::with_capacity(nodes.len()), 0);
    while let Some(node) = nodes.get(at) {
        let whole = leaves(text, nodes, at).and_then(|arguments| {
            let last = arguments.last()?.span.end;
            let span = node.span.start..last + text[last..].find(')')? + 1;
            is_whole(&text[node.span.clone()], &text[span.clone()]).then_some(span)
        });
        at += 1 + if whole.is_some() { node.arity } else { 0 };
        fused.push(whole.map_or_else(|| node.clone(), |span| Node { span, arity: 0 }));
    }
    fused
}

/// Operators that hardly take anything but leaves, as in `city(boston)`, or whose leaves are always
/// the same, as in `city(all)`.
pub(super) fn fused_operators(trees: &[(&str, Vec<Node>)]) -> BTreeSet<String> {
    let mut uses: BTreeMap<&str, (usize, BTreeMap<&str, usize>)> = BTreeMap::new();
    for (text, nodes) in trees {
        for (at, node) in nodes.iter().enumerate().skip(1).filter(|(_, node)| node.arity > 0) {
            let (all, by_leaves) = uses.entry(&text[node.span.clone()]).or_default();
            *all += 1;
            if let Some([first, .., last] | [first @ last]) = leaves(text, nodes, at) {
                *by_leaves.entry(&text[first.span.start..last.span.end]).or_default() += 1;
            }
        }
    }
    let is_fused = |(all, by_leaves): &(usize, BTreeMap<&str, usize>)| {
        by_leaves.len() == 1 || 20 * by_leaves.values().sum::<usize>() >= 19 * all
    };
    uses.iter().filter(|(_, uses)| is_fused(uses)).map(|(&name, _)| name.to_owned()).collect()
}

/// Whether the operator has words of its own, as `red(ball)` has in `the red ball`: words that come
/// with it whatever its leaves are, and are in most of its rows. `rows` has each source's symbols.
pub(super) fn has_own_words(operator: &str, rows: &[(&str, Vec<&str>)]) -> bool {
    let is_call = |symbol: &&&str| {
        symbol.strip_prefix(operator).is_some_and(|rest| rest.trim_start().starts_with('('))
    };
    let words = |source| FxHashSet::from_iter(tokens(source, Split::Unspaced).map(|it| it.text));
    let calls = Vec::from_iter(rows.iter().map(|(_, symbols)| symbols.iter().find(is_call)));
    // For each word of its rows: how many of those have it, how many others, and with which calls.
    let mut uses: FxHashMap<&str, (usize, usize, FxHashSet<&str>)> = FxHashMap::default();
    let own = Vec::from_iter(
        rows.iter().zip(&calls).filter_map(|(row, call)| Some((words(row.0), *(*call)?))),
    );
    for (words, call) in &own {
        for word in words {
            let (with, _, calls) = uses.entry(word).or_default();
            *with += 1;
            calls.insert(call);
        }
    }
    if 3 * own.len() > 2 * rows.len() || own.iter().all(|row| row.1 == own[0].1) {
        return false;
    }
    for (row, _) in rows.iter().zip(&calls).filter(|(_, call)| call.is_none()) {
        words(row.0).iter().for_each(|word| _ = uses.get_mut(word).map(|it| it.1 += 1));
    }
    let is_its = |word: &&str| {
        let (with, without, calls) = &uses[word];
        *with >= 9 * without && calls.len() > 1
    };
    10 * own.iter().filter(|(words, _)| words.iter().any(is_its)).count() >= 9 * own.len()
}
