//! Rule splitting: telling apart rules that only look alike.
//!
//! A grammar claims that what fills one slot says nothing about the others. Where the uses of a
//! rule fall into groups that share no filler in two of its slots, the rule is really several.

use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;

use super::pattern::Pattern;
use super::ruleset::{Filler, Rules, START, Slot};
use crate::learn::thresholds::grammar::{LEAST_DENSITY, MOST_SPLITS};

/// One word or rule of a row's derivation.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) row: usize,
    pub(super) filler: Filler,
    /// The node above it, and which of that rule's variables it stands for.
    pub(super) parent: Option<(usize, usize)>,
}

impl Node {
    pub(super) fn slot(&self, nodes: &[Self], rules: &Rules) -> Slot {
        match self.parent.map(|(parent, nth)| (nodes[parent].filler, nth)) {
            Some((Filler::Rule(rule), nth)) => rules.slots(rule).start + nth,
            _ => START,
        }
    }
}

/// Adds a copy of a rule for each further group of its uses, and gives the nodes their copies.
pub(super) fn split(mut patterns: Vec<Pattern>, nodes: &mut [Node]) -> Rules {
    let most = patterns.len() + MOST_SPLITS;
    loop {
        let rules = Rules::new(patterns.clone());
        let uses = uses(&rules, nodes);
        for (rule, RuleUses { nodes: users, columns }) in uses.iter().enumerate() {
            let mut pairs = (0..columns.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let group = pairs.find_map(|(a, b)| second_group(&columns[a], &columns[b]));
            if let Some(group) = group.filter(|_| patterns.len() < most) {
                group
                    .iter()
                    .for_each(|&at| nodes[users[at]].filler = Filler::Rule(patterns.len() as u32));
                patterns.push(patterns[rule].clone());
            }
        }
        if patterns.len() == rules.patterns.len() {
            return rules;
        }
    }
}

/// The nodes that have one rule. A column numbers what they have in one of its slots, and the last
/// column the slots that they stand in.
struct RuleUses {
    nodes: Vec<usize>,
    columns: Vec<Vec<usize>>,
}

fn uses(rules: &Rules, nodes: &[Node]) -> Vec<RuleUses> {
    let empty = |rule: &Pattern| RuleUses {
        nodes: Vec::new(),
        columns: vec![Vec::new(); rule.arity() + 1],
    };
    let mut uses: Vec<RuleUses> = rules.patterns.iter().map(empty).collect();
    let mut fillers = IndexSet::<Filler, FxBuildHasher>::default();
    // Each node's place among the uses of its rule. Parents come before their children.
    let mut places = vec![0; nodes.len()];
    for (at, node) in nodes.iter().enumerate() {
        if let Filler::Rule(rule) = node.filler {
            let RuleUses { nodes: users, columns } = &mut uses[rule as usize];
            places[at] = users.len();
            users.push(at);
            let slot = node.slot(nodes, rules);
            columns.iter_mut().for_each(|column| column.push(slot));
        }
        if let Some((parent, nth)) = node.parent
            && let Filler::Rule(rule) = nodes[parent].filler
        {
            uses[rule as usize].columns[nth][places[parent]] = fillers.insert_full(node.filler).0;
        }
    }
    uses
}

/// The uses in the second largest connected part of a table, if that is dense.
fn second_group(one: &[usize], other: &[usize]) -> Option<Vec<usize>> {
    let offset = one.iter().max()? + 1;
    let size = offset + other.iter().max()? + 1;
    let (mut parts, mut is_seen) = (UnionFind::new(size), vec![false; size]);
    for (&a, &b) in one.iter().zip(other) {
        parts.union(a, offset + b);
        (is_seen[a], is_seen[offset + b]) = (true, true);
    }
    let part_of = parts.into_labeling();
    let (mut uses, mut fillers) = (vec![0; size], vec![0; size]);
    one.iter().for_each(|&a| uses[part_of[a]] += 1);
    (0..size).filter(|&at| is_seen[at]).for_each(|at| fillers[part_of[at]] += 1);
    let mut dense: Vec<usize> =
        (0..size).filter(|&it| uses[it] > LEAST_DENSITY * fillers[it]).collect();
    dense.sort_by_key(|&part| usize::MAX - uses[part]);
    let &second = dense.get(1)?;
    Some((0..one.len()).filter(|&at| part_of[one[at]] == second).collect())
}

#[cfg(test)]
mod tests {
    use crate::learn::grammar::fixtures::with_each;
    use crate::learn::grammar::pairs::Pairs;

    /// How many rules `$0 $1` becomes, if each group's nouns are seen with each of its verbs.
    fn rules_for(groups: &[(&str, &str)]) -> usize {
        let mut rows = Vec::new();
        for (nouns, verbs) in groups {
            for verb in verbs.split(' ') {
                rows.extend(with_each(nouns, &[&format!("@ {verb} => @ {}", verb.to_uppercase())]));
            }
        }
        Pairs::tiny(&rows).observed(&["$0 $1 => $0 $1"]).rules.patterns.len()
    }

    #[test]
    fn a_rule_is_split_where_its_slots_agree() {
        assert_eq!(rules_for(&[("a b c d e", "f g h i j"), ("k l m n o", "p q r s t")]), 2);
    }

    #[test]
    fn it_is_not_if_one_word_joins_the_groups_or_they_are_sparse() {
        assert_eq!(rules_for(&[("a b c d e", "f g h i j"), ("a l m n o", "p q r s t")]), 1);
        assert_eq!(rules_for(&[("a b c d e f g h i j k", "x"), ("l m n o p q r s t u v", "y")]), 1);
    }
}
