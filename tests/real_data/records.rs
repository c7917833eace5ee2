//! Whole records: SQL with its other columns, trees in each notation, and the small awkward files.

use serde_json::Value;

use crate::common::sorted;
use crate::{Bench, Test, at_least};

pub(crate) const TESTS: &[Test] = &[
    ("spider_rows_are_right_in_every_column", spider),
    ("geography_queries_are_right", geography),
    ("each_notation_gives_right_swaps", notations),
    ("columns_that_depend_on_each_other_follow", dependent_columns),
];

fn right_queries(bench: &Bench, data: &str, flags: &str, database: &str, floor: f64) {
    bench.run(&format!("augment {data} {flags} -o out.json --provenance p.jsonl")).exits(0);
    let score = bench.judge("records.py", &format!("sql out.json {data} p.jsonl {database}"));
    let score: Value = serde_json::from_str(&score).unwrap();
    println!("{data}: {score}");
    at_least(&score, "right", floor);
    at_least(&score, "right_percent", 99.5);
    assert!(score["reasons"]["does not run"].is_null());
    // A new sentence may read as another word, as `mount` before `mckinley` does, and is then unknown.
    let verdicts = bench.run(&format!("verify out.json --against {data} --json"));
    assert!(verdicts.images() as f64 >= 0.999 * score["rows"].as_f64().unwrap());
}

fn spider(bench: &Bench) {
    right_queries(bench, "data/spider/dev.json", "--all", "data/spider/tables.json", 600.0);
    let read = |text: &str| serde_json::from_str::<Vec<Value>>(text).unwrap();
    let (mut made, given) =
        (read(&bench.folder.read("out.json")), read(&bench.read("spider/dev.json")));
    for (row, origin) in made.iter_mut().zip(bench.folder.read("p.jsonl").lines()) {
        let parent = serde_json::from_str::<Value>(origin).unwrap()["parent"].as_u64().unwrap();
        row["sql"] = given[parent as usize]["sql"].clone();
    }
    bench.folder.write("stale.json", &Value::from(made).to_string());
    let verdicts = bench.run("verify stale.json --against data/spider/dev.json --json").json();
    assert_eq!(verdicts["witnesses"], Value::Array(Vec::new()));
}

fn geography(bench: &Bench) {
    right_queries(
        bench,
        "data/geo-sql/questions.jsonl",
        "--all",
        "data/geo-sql/geography.sqlite",
        800.0,
    );
}

fn notations(bench: &Bench) {
    const TRAIN: &str = "data/cogs-variable-free/train.tsv";
    for notation in ["lists", "json", "calls"] {
        bench.judge("notation.py", &format!("to {notation} {TRAIN} in.tsv"));
        bench.run("augment in.tsv --count 10000 -o out.tsv").exits(0);
        bench.judge("notation.py", &format!("from {notation} out.tsv back.tsv"));
        let score = bench.score(&format!("pairs cogs-variable-free back.tsv {TRAIN}"));
        at_least(&score, "novel", 10_000.0);
        at_least(&score, "correct_percent", 99.9);
    }
}

fn dependent_columns(bench: &Bench) {
    let augment = |file: &str| bench.run(&format!("augment data/../inputs/records/{file} --all"));
    for file in ["offsets.jsonl", "tag-column.tsv"] {
        let expected =
            bench.read(&format!("../inputs/records/{}", file.replace('.', ".expected.")));
        assert_eq!(augment(file).rows(), sorted(expected.lines()), "{file}");
    }
    augment("two-databases.jsonl").exits(3);
    augment("evidence-and-result.jsonl")
        .exits(0)
        .says("Southby refers to town = 'Southby'")
        .says("emptied: result");
    let rows = |file| {
        Vec::from_iter(
            augment(file).rows().iter().map(|it| serde_json::from_str::<Value>(it).unwrap()),
        )
    };
    for row in rows("passage.jsonl") {
        let start = row["answers"]["answer_start"][0].as_u64().unwrap() as usize;
        assert!(
            row["context"].as_str().unwrap()[start..]
                .starts_with(row["answers"]["text"][0].as_str().unwrap())
        );
    }
    for row in rows("label-beside-parse.jsonl") {
        assert_eq!(
            row["label"],
            row["semantic_parse"].as_str().unwrap().split('(').next().unwrap()
        );
    }
    for row in rows("intent.jsonl") {
        assert_eq!(
            row["intent"] == "turn_on",
            row["text"].as_str().unwrap().starts_with("switch on")
        );
    }
}
