//! One derivation for each template.
//!
//! Rules without types derive a template in many ways: `(turn left) twice` and `turn (left twice)`
//! mean the same. Expectation maximisation finds the ways that fill each slot most uniformly.

use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;

use super::forest::{Constraints, Parses};
use super::pattern::{Pattern, Token, is_variable};
use super::ruleset::{Filler, Rules, START, Slot};
use super::splitting::Node;
use super::words::Templates;
use crate::learn::thresholds::grammar::{EM_ROUNDS, EM_TEMPLATES, OUTWARD_WEIGHT, UNSEEN_WEIGHT};

/// One rule of a derivation, or else the word at `start`.
#[derive(Clone, Copy)]
struct Step {
    rule: Option<u32>,
    start: usize,
    /// As in a [`Node`].
    parent: Option<(usize, usize)>,
}

/// Any rule in any slot, as long as its meaning is part of the target.
struct Untyped<'a> {
    target: &'a [Token],
    /// The later rules were only seen as whole sentences.
    constituents: usize,
}

impl Constraints for Untyped<'_> {
    fn meaning(&self, word: Token) -> Option<Token> {
        is_variable(word).then_some(word)
    }

    fn fits(&self, slot: Slot, filler: Filler) -> bool {
        slot == START || !matches!(filler, Filler::Rule(rule) if rule as usize >= self.constituents)
    }

    fn may_mean(&self, meaning: &[Token]) -> bool {
        let is_here = |part: &[Token]| part.iter().zip(meaning).all(|(a, b)| a == b);
        meaning.is_empty() || self.target.windows(meaning.len()).any(is_here)
    }
}

/// All derivations of a template.
struct Forest {
    parses: Parses,
    /// Each item's rule, or the rough class of its word.
    kinds: Vec<Filler>,
    rows: f64,
}

/// The nodes of the rows' derivations, row by row. A row that has none is left out.
pub(super) fn choose(
    rules: &Rules,
    constituents: usize,
    templates: &Templates,
    rows: &[&Pattern],
    vocabulary: usize,
) -> Vec<Node> {
    let classes = rough_classes(templates, rows, vocabulary);
    let mut is_literal = vec![false; vocabulary];
    let literals =
        rules.patterns.iter().flat_map(|rule| &rule.source).filter(|it| !is_variable(**it));
    literals.for_each(|&token| is_literal[token as usize] = true);
    let forest = |nth: usize| {
        let (template, members) = templates.get_index(nth)?;
        if !template.source.iter().all(|&token| is_variable(token) || is_literal[token as usize]) {
            return None;
        }
        let mut parses = Parses::parse(
            rules,
            &Untyped { target: &template.target, constituents },
            &template.source,
        )?;
        parses.restrict_to(&template.target);
        let kinds = parses.items.iter().map(|item| match item.filler {
            Filler::Word(_) => Filler::Word(classes.find(rows[members[0]].source[item.span.start])),
            rule => rule,
        });
        let (kinds, rows) = (kinds.collect(), members.len() as f64);
        (!parses.roots.is_empty()).then_some(Forest { parses, kinds, rows })
    };
    let mut order: Vec<usize> = (0..templates.len()).collect();
    order.sort_by_key(|&nth| usize::MAX - templates[nth].len());
    let sample: Vec<Option<Forest>> =
        order.iter().take(EM_TEMPLATES).map(|&nth| forest(nth)).collect();
    let weights = Weights::fit(rules, &sample.iter().flatten().collect::<Vec<_>>());

    let mut steps = vec![Vec::new(); templates.len()];
    let forests = sample.into_iter().chain(order.iter().skip(EM_TEMPLATES).map(|&nth| forest(nth)));
    for (&nth, forest) in order.iter().zip(forests) {
        steps[nth] = forest.map_or(Vec::new(), |forest| weights.best(rules, &forest));
    }
    let mut steps_of = vec![&[][..]; rows.len()];
    for (members, steps) in templates.values().zip(&steps) {
        members.iter().for_each(|&row| steps_of[row] = steps);
    }
    let mut nodes = Vec::new();
    for (row, steps) in steps_of.into_iter().enumerate() {
        let first = nodes.len();
        nodes.extend(steps.iter().map(|step| Node {
            row,
            filler: step.rule.map_or(Filler::Word(rows[row].source[step.start]), Filler::Rule),
            parent: step.parent.map(|(parent, nth)| (first + parent, nth)),
        }));
    }
    nodes
}

/// Joins the words that have stood in the same place of a template.
fn rough_classes(templates: &Templates, rows: &[&Pattern], vocabulary: usize) -> UnionFind<Token> {
    let mut classes = UnionFind::new(vocabulary);
    for members in templates.values() {
        for &row in &members[1..] {
            let pairs = rows[members[0]].source.iter().zip(&rows[row].source);
            pairs.for_each(|(&one, &other)| _ = classes.union(one, other));
        }
    }
    classes
}

type Edges = IndexSet<(Slot, Filler), FxBuildHasher>;

/// The probability of each kind of filler in each slot.
struct Weights {
    edges: Edges,
    values: Vec<f64>,
}

/// A forest as sums of products. Each term has its item, and the edge and the item of each child.
/// The last item is the sentence.
struct Terms {
    terms: Vec<(usize, Vec<(usize, usize)>)>,
    /// One for each word, and zero for each other item.
    leaves: Vec<f64>,
    rows: f64,
}

impl Weights {
    fn fit(rules: &Rules, forests: &[&Forest]) -> Self {
        let mut edges = Edges::default();
        let mut flatten = |Forest { parses, kinds, rows }: &Forest| {
            let mut link =
                |(slot, item): (Slot, usize)| (edges.insert_full((slot, kinds[item])).0, item);
            let mut terms: Vec<(usize, Vec<_>)> = (parses.ways.iter())
                .map(|way| (way.0, parses.links(rules, way).map(&mut link).collect()))
                .collect();
            terms.extend(parses.roots.iter().map(|&it| (kinds.len(), vec![link((START, it))])));
            let leaves = kinds.iter().map(|kind| f64::from(matches!(kind, Filler::Word(_))));
            Terms { terms, leaves: leaves.chain([0.0]).collect(), rows: *rows }
        };
        let forests: Vec<Terms> = forests.iter().map(|forest| flatten(forest)).collect();
        let is_inward = |&(slot, filler): &(Slot, Filler)| match (rules.owner(slot), filler) {
            (Some(outer), Filler::Rule(inner)) => inner <= outer,
            _ => true,
        };
        let fits = [OUTWARD_WEIGHT, 1.0].map(|outward| {
            let start = edges.iter().map(|edge| if is_inward(edge) { 1.0 } else { outward });
            maximise(&forests, &edges, start.collect(), rules.slot_count())
        });
        let [inward, even] = fits;
        Self { edges, values: if inward.0 >= even.0 { inward.1 } else { even.1 } }
    }

    fn best(&self, rules: &Rules, Forest { parses, kinds, .. }: &Forest) -> Vec<Step> {
        let weight = |slot, item: usize| {
            UNSEEN_WEIGHT
                + self.edges.get_index_of(&(slot, kinds[item])).map_or(0.0, |at| self.values[at])
        };
        let best = parses.best(rules, weight);
        let whole = |root: usize| weight(START, root) * best[root].0;
        let roots = parses.roots.iter().copied();
        let root = roots.max_by(|&a, &b| whole(a).total_cmp(&whole(b)));
        let mut pending = Vec::from_iter(root.map(|root| (None, root)));
        let mut steps = Vec::new();
        while let Some((parent, item)) = pending.pop() {
            let rule = match kinds[item] {
                Filler::Rule(rule) => Some(rule),
                Filler::Word(_) => None,
            };
            let children = best[item].1.into_iter().flat_map(|way| &parses.ways[way].1).enumerate();
            pending.extend(children.map(|(nth, &child)| (Some((steps.len(), nth)), child)));
            steps.push(Step { rule, start: parses.items[item].span.start, parent });
        }
        steps
    }
}

/// The log likelihood that these weights lead to, and the weights that have it.
fn maximise(
    forests: &[Terms],
    edges: &Edges,
    mut weights: Vec<f64>,
    slots: usize,
) -> (f64, Vec<f64>) {
    let mut likelihood = 0.0;
    for _ in 0..EM_ROUNDS {
        let mut counts = vec![0.0; edges.len()];
        likelihood = forests.iter().map(|forest| forest.expect(&weights, &mut counts)).sum();
        let mut totals = vec![0.0_f64; slots];
        edges.iter().zip(&counts).for_each(|(&(slot, _), count)| totals[slot] += count);
        let share = |(&(slot, _), count): (&(Slot, Filler), f64)| {
            count / totals[slot].max(f64::MIN_POSITIVE)
        };
        weights = edges.iter().zip(counts).map(share).collect();
    }
    (likelihood, weights)
}

impl Terms {
    /// Adds the expected uses of each edge, by the inside-outside algorithm. Returns the log likelihood.
    fn expect(&self, weights: &[f64], counts: &mut [f64]) -> f64 {
        let product = |links: &[(usize, usize)], inside: &[f64]| -> f64 {
            links.iter().map(|&(edge, child)| weights[edge] * inside[child]).product()
        };
        let mut inside = self.leaves.clone();
        self.terms.iter().for_each(|(item, links)| inside[*item] += product(links, &inside));
        let mut uses = vec![0.0; inside.len()];
        uses[inside.len() - 1] = self.rows;
        for (item, links) in self.terms.iter().rev().filter(|(item, _)| inside[*item].is_normal()) {
            let share = uses[*item] * (product(links, &inside) / inside[*item]);
            for &(edge, child) in links {
                counts[edge] += share;
                uses[child] += share;
            }
        }
        self.rows * inside[inside.len() - 1].max(f64::MIN_POSITIVE).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::fixtures::with_each;
    use crate::learn::grammar::pairs::Pairs;

    const RULES: [&str; 3] = ["$0 please => $0 P", "not $0 => N $0", "maybe $0 => $0 M"];

    /// The top rule of `not a please`, which means the same in both bracketings.
    fn top_rule(others: [&str; 2]) -> &'static str {
        let pairs =
            Pairs::tiny(&with_each("a b c", &["not @ please => N @ P", others[0], others[1]]));
        let (rules, rows) = (Rules::new(RULES.map(|it| pairs.pattern(it)).into()), pairs.rows());
        let nodes = choose(&rules, 3, &pairs.meanings().templates(&rows), &rows, pairs.roles.len());
        let Filler::Rule(rule) = nodes[0].filler else { panic!("a word is at the top") };
        RULES[rule as usize]
    }

    #[test]
    fn the_bracketing_that_fills_slots_most_uniformly_wins() {
        assert_eq!(top_rule(["@ please => @ P", "not maybe @ => N @ M"]), RULES[1]);
        assert_eq!(top_rule(["not @ => N @", "maybe @ please => @ M P"]), RULES[0]);
    }
}
