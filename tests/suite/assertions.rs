//! Expectations about the relations themselves, and about rows.

use std::collections::BTreeSet;

use crate::common::Folder;
use lexsym::{Group, Spec, TestVerdict};
use proptest::collection::btree_set;
use proptest::prelude::*;

const ZOO: &str = "[types]
kind = ['dog', 'cat', 'mammal', 'animal']
n = { from = 0, to = 3 }
[relations]
isa = [['dog', 'mammal'],
  ['cat', 'mammal'],
  ['mammal', 'animal'],
  ['dog', 'animal']]
includes = [['mammal', 'dog'], ['mammal', 'cat'], ['animal', 'mammal']]
chases = [['dog', 'cat'],
  ['cat', 'dog']]
legs = [['dog', 2, 2], ['cat', 2, 2]]
none = []
[meanings]
dog = 'DOG'
cat = 'CAT'
[grammar.rules]
s = { source = '{a:kind} runs', target = 'run({a})' }
[[expect]]
";

fn verdict_in(spec: &str, budget: u64) -> TestVerdict {
    Spec::parse(spec, "z").unwrap().test(budget).remove(0).verdict
}

fn verdict(claim: &str) -> TestVerdict {
    verdict_in(&format!("{ZOO}{claim}"), Group::DEFAULT_BUDGET)
}

#[test]
fn true_assertions_pass() {
    for claim in [
        "relation = 'isa'\nhas = [['dog', 'mammal'], ['cat', 'mammal']]",
        "relation = 'isa'\nlacks = ['mammal', 'dog']",
        "relation = 'kind'\nhas = ['dog', 'cat']",
        "relation = 'isa'\ncount = 4",
        "relation = 'isa'\ncount = { from = 4 }",
        "relation = 'legs'\nis = 'functional'",
        "relation = 'chases'\nis = 'symmetric'",
        "relation = 'isa'\nis = 'acyclic'",
        "relation = 'none'\nis = 'transitive'",
        "relation = 'none'\nlacks = [['dog', 'cat']]",
        "relation = 'chases'\ninverse_of = 'chases'",
        "for_all = 'includes(a, b)'\nthen = 'isa(b, a)'",
        "for_all = \"kind(a) and a != 'animal'\"\nthen = 'isa(a, _) and not none(_, a)'",
        "for_all = 'legs(_, front, back)'\nthen = 'front + back == 4'",
        "valid = [['dog runs', 'run(DOG)'], { target = 'run(CAT)', source = 'cat runs' }]",
        "invalid = [['dog runs', 'run(CAT)'], 'runs dog']",
    ] {
        assert_eq!(verdict(claim), TestVerdict::Passed, "{claim}");
    }
}

#[test]
fn a_failure_gives_its_facts_with_their_lines() {
    for (claim, why) in [
        (
            "relation = 'isa'\nhas = ['cat', 'animal']",
            "isa(cat, animal) does not hold, but isa(cat, mammal) at z:6 does",
        ),
        ("relation = 'isa'\nlacks = ['dog', 'animal']", "isa(dog, animal) at z:8 holds"),
        ("relation = 'isa'\ncount = { to = 3 }", "isa has 4 facts"),
        (
            "relation = 'isa'\nis = 'functional'",
            "isa(dog, mammal) at z:5 holds,\nand so does isa(dog, animal) at z:8",
        ),
        (
            "relation = 'isa'\nis = 'symmetric'",
            "isa(dog, mammal) at z:5 holds, but isa(mammal, dog) does not\nand 3 other cases like it",
        ),
        (
            "relation = 'isa'\nis = 'transitive'",
            "isa(cat, mammal) at z:6 holds,\nand so does isa(mammal, animal) at z:7,\nbut isa(cat, animal) does not",
        ),
        (
            "relation = 'chases'\nis = 'acyclic'",
            "there is a cycle of 2 facts:\nchases(dog, cat) at z:10\nchases(cat, dog) at z:11",
        ),
        (
            "relation = 'includes'\ninverse_of = 'isa'",
            "isa(dog, animal) at z:8 holds, but includes(animal, dog) does not",
        ),
        (
            "for_all = 'isa(a, b) and isa(b, _)'\nthen = 'legs(a, 1 + 2, _) or not chases(a, _)'",
            "it is false when a = dog, b = mammal\nisa(dog, mammal) at z:5 holds\nisa(mammal, animal) at z:7 holds\nchases(dog, cat) at z:10 holds\nlegs(dog, 3, _) does not hold",
        ),
        (
            "invalid = [['dog runs', 'run( DOG )'], 'zebra runs',\n['cat runs', 'run(CAT)']]",
            "`cat runs => run(CAT)` at z:21 is valid\nand 1 other case like it",
        ),
    ] {
        assert_eq!(verdict(claim), TestVerdict::Failed(why.to_owned()), "{claim}");
    }
}

#[test]
fn a_mistake_is_an_error_with_a_suggestion() {
    for (claim, says) in [
        ("relation = 'isaa'\ncount = 1", "did you mean `isa`"),
        ("relation = 'isa'\nhas = ['dgo', 'cat']", "did you mean `dog`"),
        ("relation = 'isa'\nlacks = [['dog']]", "1 member, but `isa` has arity 2"),
        ("relation = 'isa'\nlacks = []", "list is empty"),
        ("relation = 'isa'\nis = 'transitve'", "did you mean `transitive`"),
        ("relation = 'legs'\nis = 'acyclic'", "`legs` has arity 3"),
        ("relation = 'isa'\ninverse_of = 'kind'", "`kind` has arity 1"),
        ("relation = 'isa'\ncount = { from = 0 }", "every count"),
        ("relation = 'isa'\ncount = -1", "0 or more"),
        ("relation = 'isa'\nsymmetric = true\ncount = 4", "`is = \"symmetric\"`"),
        ("relation = 'isa'\norder = 1", "`relation` needs `has` or"),
        ("count = 1", "needs `relation`"),
        ("then = '1 == 1'\norder = 1", "needs `for_all`"),
        ("for_all = 'chase(a, b)'\nthen = 'a != b'", "did you mean `chases`"),
        ("for_all = 'isa(a, b)'\nthen = 'isa(b, c)'", "no variable `c`"),
        ("for_all = 'isa(a, mammal)'\nthen = 'kind(a)'", "in quotes: 'mammal'"),
        ("for_all = 'isa(a, upper) and isa(uper, a)'\nthen = 'kind(upper)'", "mean `upper`"),
        ("for_all = 'isa(a, _) or kind(a)'\nthen = 'kind(a)'", "first named under `or`"),
        ("for_all = 'not kind(a)'\nthen = 'n(a)'", "first named under `or` or `not`"),
        ("valid = [['a', 'b', 'c']]", "has no field"),
        ("valid = [{ sorce = 'a' }]", "did you mean `source`"),
    ] {
        let message = Spec::parse(&format!("{ZOO}{claim}"), "z").unwrap_err().to_string();
        assert!(message.starts_with("z: line 2") && message.contains(says), "{message}");
    }
    let message = Spec::parse("types.a = ['x']\nexpect.valid = 'x'", "z").unwrap_err().to_string();
    assert!(message.contains("nothing that judges rows"), "{message}");
}

#[test]
fn what_cannot_be_told_is_neither_passed_nor_failed() {
    for (claim, says) in [
        ("valid = [['zebra runs', 'run(Z)']]", "z.toml:20 is unknown: unknown word"),
        ("invalid = [['zebra runs', 'run(Z)']]", "is unknown: unknown word"),
        ("for_all = 'isa(a, b) and n(b)'\nthen = 'kind(a)'", "true in no case"),
        ("for_all = 'n(a)'\nthen = '6 / a > 1'", "divides by zero when a = 0"),
    ] {
        let folder = Folder::with(&[("z.toml", &format!("{ZOO}{claim}"))]);
        assert!(!folder.run("test z.toml").exits(3).says(says).err.contains("budget"));
        folder.run("test z.toml --junit -").says(r#"failures="0" errors="1""#);
    }
    let spec = format!("{ZOO}for_all = 'isa(a, b)'\nthen = 'a != b'");
    assert_eq!(verdict_in(&spec, 1), TestVerdict::Unknown);
}

#[test]
fn each_property_is_reported_and_needs_no_search() {
    let claim = "name = 'order'\nrelation = 'isa'\nis = ['acyclic', 'symmetric']";
    let run = Folder::with(&[("z.toml", &format!("{ZOO}{claim}"))]).run("test z.toml --budget 0");
    run.exits(1).says("ok       order (acyclic)").says("FAILED   order (symmetric) (z.toml:22)");
}

#[test]
fn an_included_fact_is_cited_in_its_own_file() {
    let spec = "include = ['f.tsv']\nexpect = { relation = 'isa', is = 'acyclic' }";
    let folder = Folder::with(&[("z.toml", spec), ("f.tsv", "a\tisa\tb\nb\tisa\ta\n")]);
    folder.run("test z.toml").exits(1).says("(z.toml:2)").says("isa(b, a) at f.tsv:2");
    folder.write("g.tsv", "a\tisa\tb\n");
    folder.run("diff z.toml g.tsv").says("- isa(b, a) at f.tsv:2");
}

fn graph(size: usize, edges: impl IntoIterator<Item = (usize, usize)>, claim: &str) -> String {
    let edges = String::from_iter(edges.into_iter().map(|(a, b)| format!("[{a}, {b}],")));
    format!("types.n = {{ from = 0, to = {size} }}\nrelations.r = [{edges}]\n[[expect]]\n{claim}")
}

/// A search that took quadratic time would pass this budget many times over.
#[test]
fn the_steps_grow_with_the_facts() {
    let (size, budget) = (3000, 600_000);
    let ring = || (0..size).map(|at| (at, (at + 1) % size));
    let join = "for_all = 'r(a, b) and r(c, d) and r(b, d)'\nthen = 'b == c and r(_, a)'";
    assert_eq!(verdict_in(&graph(size, ring(), join), budget), TestVerdict::Passed);
    let acyclic = graph(size, ring().chain([(9, 2000)]), "relation = 'r'\nis = 'acyclic'");
    for (budget, says) in [(budget, "cycle of 1,010 facts"), (0, "one may be shorter")] {
        let TestVerdict::Failed(why) = verdict_in(&acyclic, budget) else { panic!() };
        assert!(why.contains(says) && why.contains("budget") == (budget == 0), "{why}");
    }
}

proptest! {
    #![proptest_config(crate::common::seeded(200))]

    #[test]
    fn verdicts_agree_with_brute_force(edges in btree_set((0..7usize, 0..7usize), 0..12), loops: bool) {
        let edges = BTreeSet::from_iter(edges.into_iter().filter(|(a, b)| loops || a != b));
        let verdict = |claim: &str| verdict_in(&graph(6, edges.clone(), claim), u64::MAX);
        let then_one = |paths: &BTreeSet<(usize, usize)>| -> BTreeSet<_> {
            let onward = |&(a, b): &(usize, usize)| edges.iter().filter(move |e| e.0 == b).map(move |e| (a, e.1));
            paths.iter().flat_map(onward).collect()
        };
        let starts = BTreeSet::from_iter(edges.iter().map(|edge| edge.0));
        for (property, premise, conclusion, truth) in [
            ("functional", "r(a, b) and r(a, c)", "b == c", starts.len() == edges.len()),
            ("symmetric", "r(a, b)", "r(b, a)", edges.iter().all(|&(a, b)| edges.contains(&(b, a)))),
            ("transitive", "r(a, b) and r(b, c)", "r(a, c)", then_one(&edges).is_subset(&edges)),
        ] {
            let has_case = !if property == "transitive" { then_one(&edges) } else { edges.clone() }.is_empty();
            for (claim, passes) in [
                (format!("relation = 'r'\nis = '{property}'"), truth),
                (format!("for_all = '{premise}'\nthen = '{conclusion}'"), truth && has_case),
            ] {
                let verdict = verdict(&claim);
                let found = (verdict == TestVerdict::Passed, matches!(verdict, TestVerdict::Failed(_)));
                prop_assert_eq!(found, (passes, !truth), "{}", claim);
            }
        }
        let mut walks = std::iter::successors(Some(edges.clone()), |paths| Some(then_one(paths))).take(7);
        match (walks.position(|paths| paths.iter().any(|(a, b)| a == b)), verdict("relation = 'r'\nis = 'acyclic'")) {
            (Some(at), TestVerdict::Failed(why)) => prop_assert_eq!(why.matches(" at z:2").count(), at + 1, "{}", why),
            (girth, verdict) => prop_assert_eq!((girth, verdict), (None, TestVerdict::Passed)),
        }
    }
}
