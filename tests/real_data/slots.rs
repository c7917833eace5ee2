//! Annotated sentences.

use serde_json::Value;

use crate::common::LEXSYM;
use crate::{Bench, Test, at_least};

pub(crate) const TESTS: &[Test] = &[
    ("english_xsid_rows_are_right", |bench| right_rows(bench, "xsid/en.conll", 500.0)),
    ("german_xsid_rows_are_right", |bench| right_rows(bench, "xsid/de.conll", 500.0)),
    ("wnut_rows_are_right", |bench| right_rows(bench, "wnut/train.conll", 3394.0)),
    ("slurp_rows_are_right", |bench| right_rows(bench, "slurp/devel.jsonl", 2033.0)),
    ("topv2_rows_are_right", |bench| right_rows(bench, "topv2/train.tsv", 2993.0)),
    ("rasa_rows_are_right", |bench| right_rows(bench, "rasa/nlu.yml", 300.0)),
    ("new_rows_help_a_tagger", tagger),
];

fn right_rows(bench: &Bench, file: &str, floor: f64) {
    let out = file.replace('/', "-");
    bench.run(&format!("augment data/{file} -o {out} --provenance p.jsonl")).exits(0);
    let score = bench.judge("records.py", &format!("slots {out} data/{file}"));
    let score: Value = serde_json::from_str(&score).unwrap();
    println!("{file}: {score}");
    at_least(&score, "rows", floor);
    at_least(&score, "right_percent", 99.0);
    let verdicts =
        bench.run(&format!("verify {out} --against data/{file} --provenance p.jsonl --json"));
    assert!(verdicts.images() as f64 >= 0.99 * floor);
}

fn tagger(bench: &Bench) {
    let score: Value =
        serde_json::from_str(&bench.judge("tagger.py", &format!("data/snips/ {LEXSYM}"))).unwrap();
    println!("SNIPS: {score}");
    at_least(&score, "lexsym", score["none"].as_f64().unwrap() + 2.0);
}
