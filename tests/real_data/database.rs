//! Literals from a database, and queries that are run.

use std::collections::{HashMap, HashSet};

use rusqlite::types::Value as Cell;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use crate::{Bench, Test, at_least};

pub(crate) const TESTS: &[Test] = &[
    ("geography_draws_from_its_database", geography),
    ("geography_results_are_worked_out", results),
    ("spider_queries_prepare", spider),
];

const QUESTIONS: &str = "data/geo-sql/questions.jsonl";
const DATABASE: &str = "data/geo-sql/geography.sqlite";

fn score(bench: &Bench, data: &str, database: &str, flags: &str) -> Value {
    let line =
        format!("augment {data} --database {database} {flags} -o out.jsonl --provenance p.jsonl");
    bench.run(&line).exits(0);
    let score = bench.judge("records.py", &format!("sql out.jsonl {data} p.jsonl {database}"));
    println!("{data}: {score}");
    serde_json::from_str(&score).unwrap()
}

fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn open(bench: &Bench) -> Connection {
    Connection::open_with_flags(&bench.arguments(DATABASE)[0], OpenFlags::SQLITE_OPEN_READ_ONLY)
        .unwrap()
}

/// The rows of a record's query, as JSON.
fn result(database: &Connection, record: &Value) -> Option<Value> {
    let mut statement = database.prepare(record["query"].as_str()?).ok()?;
    let width = statement.column_count();
    let cell = |cell| match cell {
        Cell::Integer(number) => json!(number),
        Cell::Real(number) => json!(number),
        Cell::Text(text) => json!(text),
        _ => Value::Null,
    };
    let rows = statement.query_map([], |row| (0..width).map(|at| row.get(at).map(cell)).collect());
    rows.ok()?.collect::<Result<Vec<Value>, _>>().ok().map(Value::from)
}

fn geography(bench: &Bench) {
    let score = score(bench, QUESTIONS, DATABASE, "--count 3000");
    at_least(&score, "right", 2700.0);
    at_least(&score, "right_percent", 99.5);
    at_least(&score, "distinct_values", 400.0);
    assert_eq!(score["newly_empty"], 0);

    let (text, database) = (bench.folder.read("out.jsonl"), open(bench));
    let mut queries = HashMap::<String, HashSet<String>>::new();
    for row in records(&text) {
        let [question, query] =
            ["question", "query"].map(|key| row[key].as_str().unwrap().to_owned());
        assert!(result(&database, &row).is_some(), "{query}");
        assert!(!question.contains("city city"), "{question}");
        // There is such a city, but no question means it.
        assert!(!query.contains("CITY_NAME = \"wyoming\""), "{question}");
        queries.entry(question).or_default().insert(query);
    }
    // The training questions have `washington` and `new york` in both senses.
    let ambiguous = queries.values().filter(|it| it.len() > 1).count();
    assert!(200 * ambiguous <= queries.len(), "{ambiguous}");

    let again =
        bench.run(&format!("augment {QUESTIONS} --database {DATABASE} --count 3000 --threads 7"));
    assert!(again.out == text);
    bench.run(&format!("induce {QUESTIONS} --database {DATABASE} -o l.toml")).exits(0);
    let line = format!(
        "verify out.jsonl --against {QUESTIONS} --provenance p.jsonl --lexicon l.toml --json"
    );
    assert_eq!(bench.run(&line).images(), 3000);
}

fn results(bench: &Bench) {
    let (database, mut rows) = (open(bench), records(&bench.read("geo-sql/questions.jsonl")));
    rows.iter_mut().for_each(|row| row["gold"] = result(&database, row).unwrap_or_default());
    bench.folder.write("in.jsonl", &String::from_iter(rows.iter().map(|row| format!("{row}\n"))));
    let run = bench.run(&format!("augment in.jsonl --database {DATABASE} --count 2000"));
    let made = records(&run.exits(0).says("follows: gold").out);
    assert_eq!(made.len(), 2000);
    for row in &made {
        // serde_json may read the last digit of a float otherwise, so both sides go through it.
        let expected = records(&result(&database, row).unwrap().to_string()).remove(0);
        assert_eq!(row["gold"], expected, "{row}");
    }
}

fn spider(bench: &Bench) {
    let score = score(bench, "data/spider/dev.json", "data/spider/tables.json", "--all");
    at_least(&score, "right", 600.0);
    assert_eq!(score["right"], score["rows"]);
}
