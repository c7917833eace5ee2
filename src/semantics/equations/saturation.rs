//! Applying the rules in rounds, until two terms meet, nothing is new, or the budget is spent.
//!
//! The search itself shows that two terms differ only if all rules go both ways and add nothing
//! more.

use super::graph::{Class, Graph, Node, Value};
use super::matching::{Binding, Match, Search};
use super::snapshot::Snapshot;
use super::{Equations, Law, Laws, NoProof, Pattern, Rule};

/// `Ok` if the two terms are equal.
pub(super) fn run(
    equations: &Equations,
    graph: &mut Graph<'_>,
    from: Class,
    to: Class,
) -> Result<(), NoProof> {
    let outcome = saturate(equations, graph, from, to);
    // The terms may have met in the very round that spent the budget.
    graph.rebuild();
    if graph.are_equal(from, to) { Ok(()) } else { outcome.and(Err(NoProof::Different)) }
}

fn saturate(
    equations: &Equations,
    graph: &mut Graph<'_>,
    from: Class,
    to: Class,
) -> Result<(), NoProof> {
    // Trying every group of arguments is exponential, so it waits until nothing else helps.
    let mut thorough = false;
    loop {
        let snapshot = graph.snapshot()?;
        if graph.are_equal(from, to) {
            return Ok(());
        }
        let progress = graph.progress();
        let has_cycle = rearrange(graph, &snapshot)?;
        if graph.progress() != progress {
            continue;
        }
        for (number, rule) in equations.rules.iter().enumerate() {
            for &class in snapshot.all.keys() {
                let mut search = Search { graph, snapshot: &snapshot, thorough };
                for found in search.at_top(&rule.from, class)? {
                    apply(graph, (number, rule), &found)?;
                }
            }
        }
        if graph.progress() != progress {
            continue;
        }
        if !thorough {
            thorough = true;
            continue;
        }
        let regroups = |rule: &Rule| rule.two_way && is_associative(&rule.from, &equations.laws);
        if has_cycle && equations.rules.iter().any(regroups) {
            return Err(NoProof::Undecided("an equation gives endlessly many groupings"));
        }
        if equations.rules.iter().any(|rule| !rule.two_way) {
            return Err(NoProof::Undecided("the terms may meet by a `->` rule read backwards"));
        }
        return Ok(());
    }
}

/// Restores sorted and flat forms, which merges undo. Says whether one was left out as endless:
/// once `and(x, true)` is `x`, it could be flattened into itself for ever.
fn rearrange(graph: &mut Graph<'_>, snapshot: &Snapshot) -> Result<bool, NoProof> {
    let mut has_cycle = false;
    for (class, node) in
        snapshot.all.iter().flat_map(|(id, nodes)| nodes.iter().map(move |n| (id, n)))
    {
        let law = graph.law(node);
        if law == Law::Fixed {
            continue;
        }
        let mut values: Vec<Value> = node.arguments.iter().map(|&class| class.into()).collect();
        if !node.arguments.is_sorted() {
            graph.build(&node.name, &values)?;
            continue;
        }
        // Plain groups are opened one at a time, or there would be a node for each subset of them.
        let first = snapshot.first_group(*class, node);
        let places = node.arguments.iter().enumerate();
        for (place, argument) in places.filter(|&(place, _)| first.is_none_or(|at| at == place)) {
            let forms = snapshot.canonical(*argument);
            for inner in forms.iter().filter(|inner| inner.name == node.name) {
                if graph.law(inner) != Law::AssociativeCommutative {
                    continue;
                }
                graph.spend(forms.len())?;
                let holds_itself = inner.arguments.contains(argument)
                    || forms.iter().any(|form| extends(inner, form));
                if argument == class || holds_itself {
                    has_cycle = true;
                    continue;
                }
                values[place] = graph.group(inner)?;
                graph.build(&node.name, &values)?;
            }
            values[place] = (*argument).into();
        }
    }
    Ok(has_cycle)
}

/// Whether one sorted node has all the arguments of another, and more.
fn extends(long: &Node, short: &Node) -> bool {
    let mut arguments = long.arguments.iter();
    long.name == short.name
        && (2..long.arguments.len()).contains(&short.arguments.len())
        && short.arguments.iter().all(|wanted| arguments.any(|argument| argument == wanted))
}

fn apply(
    graph: &mut Graph<'_>,
    (number, rule): (usize, &Rule),
    found: &Match,
) -> Result<(), NoProof> {
    let from = instantiate(graph, &rule.from, found)?;
    let to = instantiate(graph, &rule.to, found)?;
    graph.merge(from.class, to.class, Some(number));
    if let (Pattern::Apply(name, _), [_, ..]) = (&rule.from, &found.rest[..]) {
        // The arguments that the rule left alone go beside each side.
        for side in [from, to] {
            let rest = found.rest.iter().map(|&class| class.into());
            graph.build(name, &Vec::from_iter([side].into_iter().chain(rest)))?;
        }
    }
    Ok(())
}

fn instantiate(graph: &mut Graph<'_>, pattern: &Pattern, found: &Match) -> Result<Value, NoProof> {
    match pattern {
        Pattern::Variable(variable) => match found.binding(*variable) {
            Some(Binding::One(class)) => Ok((*class).into()),
            Some(Binding::Group(node)) => graph.group(node),
            None => Err(NoProof::Undecided("a rule has an unbound variable")),
        },
        Pattern::Apply(name, patterns) => {
            let arguments = patterns.iter().map(|pattern| instantiate(graph, pattern, found));
            let arguments: Vec<Value> = arguments.collect::<Result<_, _>>()?;
            graph.build(name, &arguments)
        }
    }
}

fn is_associative(pattern: &Pattern, laws: &Laws) -> bool {
    let Pattern::Apply(name, patterns) = pattern else { return false };
    laws.of(name, patterns.len()) == Law::AssociativeCommutative
        || patterns.iter().any(|pattern| is_associative(pattern, laws))
}
