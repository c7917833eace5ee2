//! `verify` with no spec.

use crate::{Bench, Test};

pub(crate) const TESTS: &[Test] = &[
    ("damaged_conll_is_found", |bench| damage(bench, "conll", "conll")),
    ("damaged_parses_are_found", |bench| damage(bench, "top", "tsv")),
    ("damaged_slots_are_found", |bench| damage(bench, "slurp", "jsonl")),
    ("damaged_calls_are_found", |bench| damage(bench, "calls", "jsonl")),
    ("damaged_queries_are_found", |bench| damage(bench, "sql", "jsonl")),
    ("damaged_sums_are_found", |bench| damage(bench, "sums", "jsonl")),
    ("new_uses_of_words_break_no_invariant", generalisation),
];

/// With saved invariants, which are much quicker than a search for images.
fn damage(bench: &Bench, kind: &str, extension: &str) {
    let database = if kind == "sql" { "--database data/geo-sql/geography.sqlite" } else { "" };
    for seed in 0..3 {
        bench.judge("damage.py", &format!("{kind} . {seed}"));
        bench.run(&format!("induce train.{extension} --invariants-out i.toml")).exits(0);
        let [damaged, clean] = ["damaged", "clean"].map(|part| {
            let found = bench
                .run(&format!("verify {part}.{extension} --invariants i.toml {database} --json"))
                .json();
            println!(
                "{kind}, seed {seed}: {} of {} {part} rows are invalid",
                found["invalid"], found["rows"]
            );
            assert_eq!(found["valid"], 0);
            found["invalid"].as_f64().unwrap() / found["rows"].as_f64().unwrap()
        });
        assert!(damaged >= 0.95 && clean <= 0.025);
    }
}

fn generalisation(bench: &Bench) {
    let data = "data/cogs-variable-free";
    bench.run(&format!("verify {data}/gen.tsv --against {data}/dev.tsv --allow-unknown")).exits(0);
}
