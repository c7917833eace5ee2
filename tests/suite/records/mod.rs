//! Every column of a new row follows, is kept, is renewed or is emptied.

mod jobs;
mod labels;
mod notes;
mod positions;

use serde_json::{Value, json};

use crate::common::{Folder, Run};

const TOWNS: [&str; 4] = ["Ely", "St Ives", "Åre", "Newport Pagnell"];
const FRAMES: [(&str, &str); 3] =
    [("trains to {} today", "trains"), ("is {} far", "distance"), ("show a map of {}", "map")];

/// The frames with every town, but for one town each. `more` gives the other columns.
fn trips(more: impl Fn(usize, &str, &str) -> Value) -> (Vec<Value>, Vec<Value>) {
    let (mut given, mut missing) = (Vec::new(), Vec::new());
    for (nth, (frame, operator)) in FRAMES.into_iter().enumerate() {
        for (at, town) in TOWNS.into_iter().enumerate() {
            let text = frame.replace("{}", town);
            let mut row = more(nth, town, &text);
            (row["text"], row["target"]) = (json!(text), json!(format!("{operator}({town})")));
            if at == nth + 1 { &mut missing } else { &mut given }.push(row);
        }
    }
    (given, missing)
}

pub(crate) fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

pub(crate) fn parsed(run: &Run) -> Vec<Value> {
    assert_eq!(run.code, 0, "{}", run.err);
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The missing rows must be made, as `more` would have made them. Gives the summary.
#[track_caller]
fn completes(more: impl Fn(usize, &str, &str) -> Value) -> String {
    let (given, missing) = trips(more);
    let run = Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all");
    assert_eq!(parsed(&run), missing, "{}", run.err);
    run.err
}

fn position(town: &str) -> usize {
    TOWNS.iter().position(|it| *it == town).unwrap()
}

const SHOPS: [(&str, [(&str, &str); 4]); 2] = [
    (
        "alps",
        [
            ("Graz", "Austria"),
            ("Bad Ischl", "Austria"),
            ("Bern", "Switzerland"),
            ("Zürich", "Switzerland"),
        ],
    ),
    (
        "coast",
        [("Nice", "France"), ("Le Havre", "France"), ("Porto", "Portugal"), ("Évora", "Portugal")],
    ),
];

/// Questions about the towns of two databases, but for one town each. `cell` gives a column of the
/// question, its town and its country. Gives how many new rows have the right cell; the rest have none.
#[track_caller]
fn right_or_empty(scope: &str, cell: impl Fn(&str, &str, &str) -> Value) -> usize {
    let questions = [
        "How many shops are in {}?",
        "List the shops of {} by size.",
        "Who owns shops in {}?",
        "Which shops in {} are open?",
        "Has {} any shops?",
    ];
    let (mut given, mut missing) = (Vec::new(), Vec::new());
    for (world, towns) in SHOPS {
        for (nth, question) in questions.iter().enumerate() {
            for (at, (town, country)) in towns.into_iter().enumerate() {
                let (question, query) = (
                    question.replace("{}", town),
                    format!("SELECT c{nth} FROM shop WHERE town = '{town}'"),
                );
                let row = json!({scope: world, "question": question, "query": query, "x": cell(&question, town, country)});
                if at == nth % 4 { &mut missing } else { &mut given }.push(row);
            }
        }
    }
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all"));
    assert_eq!(made.len(), missing.len(), "{made:?}");
    let is_right = |row: &&Value| {
        let right = missing.iter().find(|it| it["query"] == row["query"]).unwrap();
        assert!(
            row[scope] == right[scope]
                && [&right["x"], &json!(""), &Value::Null].contains(&&row["x"]),
            "{row}"
        );
        row["x"] == right["x"]
    };
    made.iter().filter(is_right).count()
}
