//! `lexsym diff`.

use std::collections::BTreeSet;

use crate::common::Folder;
use crate::common::structures::{Small, structures, tuples};
use lexsym::{Edit, Group, GroupDiff, NamedFact};
use proptest::prelude::*;
use serde_json::json;

const PLAIN: &str = "[types]\nhue = ['red', 'blue', 'green']\n";

fn edited(new: &str) -> Folder {
    Folder::with(&[("old.toml", PLAIN), ("new.toml", new)])
}

#[test]
fn an_added_tuple_loses_what_its_removal_gains() {
    let folder = edited(&format!("{PLAIN}[relations]\nwarm = ['red']"));
    let lost = "order: 6 -> 2\nlost (red blue)\n  because warm(red) at new.toml:4 was added\n\
        added 1 fact\n  + warm(red) at new.toml:4\n";
    assert_eq!(folder.run("diff old.toml new.toml").exits(1).out, lost);
    let fact = json!({"relation": "warm", "tuple": ["red"], "file": "new.toml", "line": 4});
    let gained = json!({"map": {"red": "blue", "blue": "red"}, "cycles": "(red blue)", "cause": {"removed_fact": fact}});
    assert_eq!(
        folder.run("diff new.toml old.toml --json").exits(1).json(),
        json!({"changed": true, "complete": true, "old_order": "2", "new_order": "6", "lost": [], "gained": [gained],
            "facts_changed": true, "removed_facts": [fact], "added_facts": []})
    );
}

#[test]
fn other_files_with_the_same_group_are_no_change() {
    let new = "[types]\nsize = ['big']\ncolour = ['green', 'red', 'blue']\n\
        [relations.differ]\nover = { a = 'colour', b = 'colour' }\nwhere = 'a != b'";
    edited(new).run("diff old.toml new.toml").exits(0).says("the same (order 6)");
}

#[test]
fn changed_facts_are_shown_and_a_flag_makes_them_fail() {
    let ring = |pairs| format!("{PLAIN}[relations]\nbeats = [{pairs}]");
    let folder = Folder::with(&[
        ("old.toml", &ring("['red', 'blue'], ['blue', 'green'], ['green', 'red']")),
        ("same.toml", &ring("['green', 'red'], ['red', 'blue'], ['blue', 'green']")),
        ("new.toml", &ring("['blue', 'red'], ['green', 'blue'], ['red', 'green']")),
    ]);
    let run = folder.run("diff old.toml new.toml").exits(0).says("the same (order 3)");
    run.says("removed 3 facts\n  - beats(red, blue) at old.toml:4").says("+ beats(blue, red) at");
    folder.run("diff old.toml new.toml --fail-on-facts").exits(1);
    folder.run("diff old.toml new.toml --fail-on-facts --budget 1").exits(1);
    folder.run("diff old.toml same.toml --fail-on-facts").exits(0).says("the facts are the same");
}

#[test]
fn equal_orders_do_not_hide_a_renamed_symbol() {
    edited("types.hue = ['pink', 'blue', 'green']")
        .run("diff old.toml new.toml")
        .exits(1)
        .says("order: 6 -> 6\nlost (red blue)\n  because the symbol `red` was removed")
        .says("gained (pink blue)\n  because the symbol `pink` was added");
}

#[test]
fn a_removed_symbol_does_not_hide_another_edit() {
    edited("types.hue = ['blue', 'green']\nrelations.cold = ['blue']")
        .run("diff old.toml new.toml")
        .exits(1)
        .says("lost (blue green)\n  because cold(blue) at new.toml:2 was added");
}

#[test]
fn a_defined_relation_is_blamed_at_its_condition() {
    edited(&format!("{PLAIN}[relations.first]\nover.a = 'hue'\nwhere = 'position(a) == 0'"))
        .run("diff old.toml new.toml")
        .says("first(red) at new.toml:5");
}

#[test]
fn a_spent_budget_is_not_taken_for_sameness() {
    edited("").run("diff weekdays weekdays --budget 1").exits(3).says("budget");
}

/// By brute force, with the symbols that the structure lacks fixed.
fn symmetries(small: &Small, size: usize) -> BTreeSet<Vec<usize>> {
    let all = Vec::from_iter(0..small.size);
    let permutations =
        tuples(&all, small.size).filter(|map| all.iter().all(|image| map.contains(image)));
    let kept = permutations.filter(|map| small.preserves(map, &all));
    kept.map(|map| map.into_iter().chain(small.size..size).collect()).collect()
}

fn has(small: &Small, fact: &NamedFact) -> bool {
    let tuple = Vec::from_iter(fact.tuple.iter().map(|name| name.parse().unwrap()));
    let relation = small.relations.get(fact.relation[1..].parse::<usize>().unwrap());
    relation.is_some_and(|(_, tuples)| tuples.contains(&tuple))
}

proptest! {
    #![proptest_config(crate::common::seeded(300))]

    #[test]
    fn changes_are_real_and_none_is_missed(old in structures(4), new in structures(4)) {
        let diff = GroupDiff::between(&old.lexicon(), &new.lexicon(), Group::DEFAULT_BUDGET);
        let own = NamedFact::only_in(&old.lexicon(), &new.lexicon());
        let shared = |at: usize| new.relations.get(at).map_or(0, |it| it.1.intersection(&old.relations[at].1).count());
        prop_assert_eq!(own.len(), old.relations.iter().enumerate().map(|(at, it)| it.1.len() - shared(at)).sum::<usize>());
        prop_assert!(own.iter().all(|fact| has(&old, fact) && !has(&new, fact)));
        let (before, after) = (symmetries(&old, 4), symmetries(&new, 4));
        for (changes, from, to) in [(&diff.lost, &before, &after), (&diff.gained, &after, &before)] {
            prop_assert_eq!(changes.is_empty(), from.is_subset(to));
            for change in changes {
                let mut map = Vec::from_iter(0..4);
                change.map.iter().for_each(|(from, to)| map[from.parse::<usize>().unwrap()] = to.parse().unwrap());
                prop_assert!(from.contains(&map) && !to.contains(&map));
                let is_real = match &change.cause {
                    Edit::AddedFact(fact) => has(&new, fact) && !has(&old, fact),
                    Edit::RemovedFact(fact) => has(&old, fact) && !has(&new, fact),
                    Edit::AddedSymbol(name) => (old.size..new.size).contains(&name.parse().unwrap()),
                    Edit::RemovedSymbol(name) => (new.size..old.size).contains(&name.parse().unwrap()),
                    _ => false,
                };
                prop_assert!(is_real, "{:?}", change.cause);
            }
        }
    }
}
