//! Conversations with tool calls.

use serde_json::Value;

use crate::{Bench, Test, at_least};

pub(crate) const TESTS: &[Test] = &[
    ("bfcl_calls_are_right", |bench| right_calls(bench, "bfcl.jsonl", "messages", 400.0)),
    ("glaive_conversations_are_right", |bench| {
        right_calls(bench, "glaive.json", "conversations", 200.0)
    }),
    ("no_ticker_is_guessed", stocks),
];

fn rows(text: &str) -> Vec<Value> {
    serde_json::from_str(text)
        .unwrap_or_else(|_| text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn right_calls(bench: &Bench, file: &str, key: &str, floor: f64) {
    let data = format!("data/toolcalls/{file}");
    bench.run(&format!("augment {data} -o {file} --provenance p.jsonl")).exits(0);
    let score = bench.judge("records.py", &format!("tools {file} {data} p.jsonl"));
    let score: Value = serde_json::from_str(&score).unwrap();
    println!("{file}: {score}");
    at_least(&score, "rows", floor);
    at_least(&score, "right_percent", 99.0);

    let (made, given) = (rows(&bench.folder.read(file)), rows(&bench.read(&data["data/".len()..])));
    let is_call = |turn: &Value| turn["from"] == "function_call" || turn["tool_calls"].is_array();
    for (row, origin) in made.iter().zip(rows(&bench.folder.read("p.jsonl"))) {
        let parent = &given[origin["parent"].as_u64().unwrap() as usize];
        let (new, old) = (row[key].as_array().unwrap(), parent[key].as_array().unwrap());
        let changed = new.iter().zip(old).position(|(new, old)| is_call(new) && new != old);
        assert_eq!(changed, Some(new.len() - 1), "{row}");
        assert_eq!(row["tools"], parent["tools"]);
    }
    let images = bench.run(&format!("verify {file} --against {data} --json")).images();
    println!("{file}: {images} traced");
    assert!(100 * images >= 97 * made.len());
}

/// Each company is seen once, so nothing shows which of the user's words a ticker stands for.
fn stocks(bench: &Bench) {
    assert_eq!(bench.run("augment data/toolcalls/stocks.jsonl --all").exits(3).out, "");
}
