//! `explain`: its symmetries and its reasons against brute force, and the command.

use std::collections::BTreeSet;

use crate::common::Folder;
use crate::common::structures::{Small, structures, tuples};
use lexsym::{ExplainOptions, Explanation};
use proptest::collection::btree_set;
use proptest::prelude::*;

type Fact = (usize, Vec<usize>);

fn linked(facts: &[Fact], start: usize) -> Vec<Fact> {
    let mut found: Vec<Fact> = Vec::new();
    let touches = |found: &[Fact], fact: &Fact| {
        fact.1.iter().any(|s| *s == start || found.iter().any(|other| other.1.contains(s)))
    };
    while let Some(next) = facts.iter().find(|fact| !found.contains(fact) && touches(&found, fact))
    {
        found.push(next.clone());
    }
    found
}

fn check_every_pair(small: &Small) -> Result<(), TestCaseError> {
    let lexicon = small.lexicon();
    let all = Vec::from_iter(0..small.size);
    let permutations: Vec<Vec<usize>> = tuples(&all, small.size)
        .filter(|map| BTreeSet::from_iter(map).len() == small.size)
        .collect();
    let symmetries = Vec::from_iter(permutations.iter().filter(|map| small.preserves(map, &all)));
    let number = |symbol| lexicon.name(symbol).parse::<usize>().unwrap();
    for (from, to) in lexicon.symbols().flat_map(|a| lexicon.symbols().map(move |b| (a, b))) {
        let mut taking = symmetries.iter().filter(|map| map[number(from)] == number(to));
        let obstacle = match lexicon.explain(from, to, &ExplainOptions::default()).unwrap() {
            Explanation::Symmetry(found) => {
                let found = Vec::from_iter(lexicon.symbols().map(|s| number(found.apply(s))));
                let moved =
                    |map: &[usize]| BTreeSet::from_iter(all.iter().filter(|&&at| map[at] != at));
                prop_assert!(taking.clone().any(|map| **map == found));
                prop_assert!(taking.all(
                    |map| moved(map) == moved(&found) || !moved(map).is_subset(&moved(&found))
                ));
                continue;
            }
            Explanation::Forbidden(Some(obstacle)) => obstacle,
            other => panic!("{other:?}"),
        };
        prop_assert!(taking.next().is_none() && obstacle.is_minimal);
        prop_assert!([(from, to), (to, from)].contains(&(obstacle.symbol, obstacle.replacement)));
        let (symbol, replacement) = (number(obstacle.symbol), number(obstacle.replacement));
        let facts = obstacle.facts.iter().map(|fact| {
            (fact.relation[1..].parse().unwrap(), fact.tuple.iter().copied().map(number).collect())
        });
        let facts: Vec<Fact> = facts.collect();
        let keeps = |map: &Vec<usize>, facts: &[Fact]| {
            facts.iter().all(|(relation, tuple)| {
                small.relations[*relation]
                    .1
                    .contains(&Vec::from_iter(tuple.iter().map(|&s| map[s])))
            })
        };
        let can_keep = |facts: &[Fact]| {
            permutations.iter().any(|map| map[symbol] == replacement && keeps(map, facts))
        };
        prop_assert!(keeps(&all, &facts) && !can_keep(&facts), "{:?}", obstacle);
        prop_assert_eq!(&linked(&facts, symbol), &facts);
        for dropped in 0..facts.len() {
            let rest = [&facts[..dropped], &facts[dropped + 1..]].concat();
            prop_assert!(can_keep(&linked(&rest, symbol)), "{:?}", obstacle);
        }
    }
    Ok(())
}

fn graph(size: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Small {
    Small { size, relations: vec![(2, edges.into_iter().map(|(a, b)| vec![a, b]).collect())] }
}

proptest! {
    #![proptest_config(crate::common::seeded(100))]

    #[test]
    fn every_answer_holds_and_is_minimal(small in structures(5)) {
        check_every_pair(&small)?;
    }

    /// Here few symbols differ by one fact, so the reasons are longer.
    #[test]
    fn so_does_every_answer_about_a_dense_graph(edges in btree_set((0..5usize, 0..5usize), 5..16)) {
        let edges = edges.into_iter().filter(|(a, b)| a != b);
        check_every_pair(&graph(5, edges.flat_map(|(a, b)| [(a, b), (b, a)])))?;
    }
}

const PAINTS: &str = r#"[types]
colour = ["red", "green", "brown"]
[meanings]
red = "r"
green = "g"
brown = "b"
[relations]
mix = [
    ["r", "g", "b"],
    ["g", "r", "b"],
]
"#;

#[test]
fn the_reason_is_given_with_its_lines() {
    let folder = Folder::with(&[("l.toml", PAINTS)]);
    let run = folder.run("explain l.toml red brown").exits(1);
    let run = run.says("red cannot become brown: means(red, r), mix(r, g, b)\n");
    run.says("l.toml:4: means(red, r)\n").says("l.toml:9: mix(r, g, b)\n");
    let json = folder.run("explain l.toml red brown --json").exits(1).json();
    let fact = serde_json::json!({"relation": "mix", "tuple": ["r", "g", "b"], "file": "l.toml", "line": 9});
    assert_eq!((&json["symmetric"], &json["obstacle"]["facts"][1]), (&false.into(), &fact));
}

#[test]
fn an_included_fact_is_cited_in_its_own_file() {
    let folder = Folder::with(&[("l.toml", "include = ['paints.toml']"), ("paints.toml", PAINTS)]);
    folder.run("explain l.toml red brown").exits(1).says("paints.toml:9: mix(r, g, b)\n");
}

#[test]
fn a_symmetry_is_given_as_cycles() {
    let folder = Folder::with(&[("l.toml", PAINTS)]);
    folder.run("explain l.toml red green").exits(0).says("(red green)(r g)");
    assert_eq!(folder.run("explain l.toml red green --json").exits(0).json()["symmetry"]["r"], "g");
    folder.run("explain l.toml red gren").exits(2).says("did you mean `green`?");
}

fn facts_against(small: &Small, pair: &str) -> usize {
    let run =
        Folder::with(&[("l.json", &small.to_json())]).run(&format!("explain l.json {pair} --json"));
    let json = run.exits(1).json();
    assert_eq!(json["obstacle"]["minimal"], true);
    json["obstacle"]["facts"].as_array().unwrap().len()
}

#[test]
fn a_distant_difference_is_reached() {
    let path = graph(5000, (1..5000).map(|at| (at - 1, at)));
    assert_eq!(facts_against(&path, "60 61"), 61);
}

#[test]
fn counting_does_not_stall_the_solver() {
    let stars = (2..83).map(|leaf| (leaf % 2, leaf)).chain([(83, 0), (84, 1)]);
    let stars = graph(85, stars);
    assert_eq!(facts_against(&stars, "1 0"), 41);
    assert_eq!(facts_against(&stars, "84 83"), 42);
}

#[test]
fn a_hub_does_not_hide_the_reason() {
    let spokes = (1..20_000).map(|leaf| (leaf, 0));
    let tails = [(20_000, 1), (20_001, 2), (20_002, 20_001)];
    assert_eq!(facts_against(&graph(20_003, spokes.chain(tails)), "1 2"), 2);
}

#[test]
fn a_spent_budget_says_what_is_known() {
    let folder = Folder::with(&[("ring.json", &rings(&[50]).to_json())]);
    folder.run("explain ring.json 0 7 --budget 0").exits(3).says("unknown");
    folder.write("two.json", &rings(&[3, 4]).to_json());
    let run = folder.run("explain two.json 0 3 --budget 100").exits(1);
    run.says("0 cannot become 3\n").says("--budget");
}

fn rings(sizes: &[usize]) -> Small {
    let start = |nth: usize| sizes[..nth].iter().sum::<usize>();
    let edges = sizes.iter().enumerate().flat_map(|(nth, &size)| {
        (0..size).map(move |at| (start(nth) + at, start(nth) + (at + 1) % size))
    });
    graph(start(sizes.len()), edges)
}

/// A sound, a feature and a value in each fact, with the sounds' values in rows.
fn table(rows: &[(&str, &str)]) -> Folder {
    let facts = rows.iter().flat_map(|(sound, values)| {
        values.chars().enumerate().map(move |(at, it)| format!("['{sound}', 'f{at}', '{it}'],\n"))
    });
    let features = (0..rows[0].1.len()).map(|at| format!("f{at}"));
    let sounds = rows.iter().map(|row| row.0.to_owned());
    let all = Vec::from_iter(sounds.chain(features).chain(["+", "-"].map(str::to_owned)));
    let spec = format!("types.all = {all:?}\nrelations.has = [\n{}]", String::from_iter(facts));
    Folder::with(&[("t.toml", &spec)])
}

#[test]
fn a_table_of_features_gets_the_cell_that_differs() {
    let folder = table(&[
        ("p", "-++--+--------------"),
        ("b", "+++--+--------------"),
        ("t", "-+-+-+--------------"),
        ("d", "++-+-+-------------+"),
        ("s", "-+-+++-------------+"),
    ]);
    // Far too few steps to try the features in every order.
    let explain =
        |rest: &str| folder.run(&format!("explain t.toml {rest} --budget 1000000")).exits(1);
    explain("p b")
        .says("p cannot become b: has(p, f0, -)\n  t.toml:3: has(p, f0, -)\n")
        .says("  f0 is fixed\n  - is fixed\n17 facts of the form has(p, _, -) prove it");
    assert_eq!(explain("p b --json").json()["obstacle"]["minimal"], true);
    // These two have equally many of each value.
    let contrast = &explain("p t --json").json()["contrast"];
    assert_eq!(contrast["fact"]["tuple"], serde_json::json!(["p", "f2", "+"]));
    assert_eq!(contrast["orbits"], serde_json::json!({"f2": ["f2"], "+": ["+"]}));
}

#[test]
fn a_contrast_does_not_rest_on_the_orbits_in_question() {
    let folder = Folder::with(&[("two.json", &rings(&[6, 7]).to_json())]);
    assert!(folder.run("explain two.json 0 6 --json").exits(1).json()["contrast"].is_null());
    folder.run("explain two.json 0 6").says("0 cannot become 6: 6 facts\n");
}
