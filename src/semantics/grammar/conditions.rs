//! A rule's conditions, which are looked up among the facts of the spec's lexicon.

use super::Condition;
use super::limits::{Budget, Limit};
use crate::lexicon::{Lexicon, Symbol};

/// The word of each of a rule's variables, if it has one.
pub(super) type Binding = Vec<Option<Symbol>>;

/// Each way to complete `given` so that all conditions hold, or else the first that cannot.
pub(super) fn solve(
    lexicon: &Lexicon,
    conditions: &[Condition],
    given: Binding,
    budget: &mut Budget,
) -> Result<Result<Vec<Binding>, String>, Limit> {
    let mut bindings = vec![given];
    for condition in conditions {
        let mut extended = Vec::new();
        for binding in &bindings {
            extend(lexicon, condition, binding, budget, &mut extended)?;
        }
        if extended.is_empty() {
            return Ok(Err(describe(lexicon, condition, &bindings[0])));
        }
        bindings = extended;
    }
    Ok(Ok(bindings))
}

fn extend(
    lexicon: &Lexicon,
    condition: &Condition,
    binding: &Binding,
    budget: &mut Budget,
    extended: &mut Vec<Binding>,
) -> Result<(), Limit> {
    let structure = lexicon.structure();
    let known: Vec<Symbol> = condition.variables.iter().filter_map(|&at| binding[at]).collect();
    budget.spend(binding.len() + known.len())?;
    if known.len() == condition.variables.len() {
        extended.extend(structure.holds(condition.relation, &known).then(|| binding.clone()));
        return Ok(());
    }
    let mut try_tuple = |tuple: &[Symbol]| {
        let mut binding = binding.clone();
        budget.spend(binding.len())?;
        let mut members = condition.variables.iter().zip(tuple);
        if members.all(|(&at, &word)| *binding[at].get_or_insert(word) == word) {
            extended.push(binding);
        }
        Ok(())
    };
    let around = known.iter().map(|&word| structure.facts_in(condition.relation, word));
    match around.min_by_key(|facts| facts.len()) {
        Some(facts) => facts.iter().try_for_each(|&fact| try_tuple(structure.tuple(fact))),
        None => structure.relations()[condition.relation as usize].tuples().try_for_each(try_tuple),
    }
}

fn describe(lexicon: &Lexicon, condition: &Condition, binding: &Binding) -> String {
    let name = |&variable: &usize| binding[variable].map_or("_", |word| lexicon.name(word));
    let members: Vec<&str> = condition.variables.iter().map(name).collect();
    let relation = &lexicon.structure().relations()[condition.relation as usize];
    format!("{}({})", relation.name, members.join(", "))
}
