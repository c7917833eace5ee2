//! The checks on a grammar that need all of its rules. `nodes` are the rules as they are written.
//!
//! It is an error to take a part that some rule of the phrase lacks, or to state one that nothing
//! takes.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::rule::{RULE_KEYS, RuleReader};
use crate::error::suggest;
use crate::lexicon::spec::node::{Checked, Node};
use crate::semantics::grammar::{Category, Element, Piece, Rule, TARGET_PART, Template};

/// Every part that a rule states must be used, and every part that is used must be there.
pub(super) fn check_parts(
    reader: &RuleReader<'_>,
    rules: &[Rule],
    nodes: &[Node<'_>],
) -> Checked<()> {
    let mut is_used = vec![false; reader.parts.len()];
    is_used[TARGET_PART] = true;
    reader.taken.iter().for_each(|&(_, _, part)| is_used[part] = true);
    for node in nodes.iter().filter(|node| node.is_table()) {
        for entry in node.entries()? {
            if reader.parts.get_index_of(entry.key).is_some_and(|part| !is_used[part]) {
                let used = reader.parts.keys().zip(&is_used).filter(|(_, used)| **used);
                let help = suggest(entry.key, used.map(|(name, _)| *name).chain(RULE_KEYS));
                let cause = format!("no template uses the part `{}`", entry.key);
                return Err(entry.fault(cause).with_help(help));
            }
        }
    }
    for (part, (name, _)) in reader.parts.iter().enumerate() {
        let lacking = lacking(part, reader.categories.len(), rules);
        for &(reference, category, _) in reader.taken.iter().filter(|taken| taken.2 == part) {
            if let Some(rule) = lacking[category] {
                let phrase = &reader.categories[category].name;
                return Err(reference
                    .fault(format!("not every `{phrase}` has a `{name}`"))
                    .with_help(format!(
                        "give one to the rule `{}` on line {}",
                        rule.written, rule.line
                    )));
            }
        }
    }
    Ok(())
}

/// For each category, a rule by which it may be without this part.
fn lacking(part: usize, categories: usize, rules: &[Rule]) -> Vec<Option<&Rule>> {
    let mut lacking = vec![None; categories];
    let mut parents = vec![Vec::new(); categories];
    let mut pending = Vec::new();
    for rule in rules {
        match (&rule.parts[part], rule.pattern.as_slice()) {
            (None, _) => pending.push((rule.category, rule)),
            (Some(templates), &[Element::Hole(only)]) if takes(templates, part) => {
                parents[only].push(rule.category);
            }
            _ => {}
        }
    }
    while let Some((category, rule)) = pending.pop() {
        if lacking[category].is_none() {
            lacking[category] = Some(rule);
            pending.extend(parents[category].iter().map(|&parent| (parent, rule)));
        }
    }
    lacking
}

fn takes(templates: &[Template], part: usize) -> bool {
    templates.iter().flatten().any(|piece| *piece == Piece::Part { hole: 0, part })
}

/// Ranks each category above those that it can consist of alone. A cycle of such rules would give
/// a sentence endless derivations.
pub(super) fn rank_categories(
    categories: &mut [Category],
    rules: &[Rule],
    nodes: &[Node<'_>],
) -> Checked<()> {
    let mut graph = DiGraph::<(), usize, usize>::default();
    categories.iter().for_each(|_| _ = graph.add_node(()));
    for (index, rule) in rules.iter().enumerate() {
        if let [Element::Hole(only)] = rule.pattern[..] {
            graph.add_edge(only.into(), rule.category.into(), index);
        }
    }
    for (rank, component) in kosaraju_scc(&graph).iter().rev().enumerate() {
        component.iter().for_each(|member| categories[member.index()].rank = rank);
    }
    let rank = |category: NodeIndex<usize>| categories[category.index()].rank;
    match graph.raw_edges().iter().find(|edge| rank(edge.source()) == rank(edge.target())) {
        None => Ok(()),
        Some(edge) => {
            let (node, name) = (nodes[edge.weight], &categories[edge.target().index()].name);
            Err((node.get("source").unwrap_or(node))
                .fault(format!("by this rule, a `{name}` can consist of itself alone"))
                .with_help("add a word to one rule of the circle, or merge its phrases".to_owned()))
        }
    }
}
