//! Labels, results, ids and scopes.

use serde_json::{Value, json};

use super::{FRAMES, TOWNS, completes, lines, parsed, position, right_or_empty, trips};
use crate::common::Folder;

/// The column must be null or empty in all three new rows.
#[track_caller]
fn empties(column: &str, value: impl Fn(usize, &str) -> Value) {
    let (given, _) = trips(|nth, town, _| json!({column: value(nth, town)}));
    let folder = Folder::with(&[("a.jsonl", &lines(&given))]);
    let run = folder.run("augment a.jsonl --all").says(&format!("emptied: {column}"));
    let cells = Vec::from_iter(parsed(&run).into_iter().map(|row| row[column].clone()));
    assert!(cells.len() == 3 && cells.iter().all(|it| it.is_null() || it == ""), "{cells:?}");
    let carried = parsed(&folder.run(&format!("augment a.jsonl --all --carry {column}")));
    assert_eq!(carried[0][column], value(0, TOWNS[0]));
}

#[test]
fn what_nothing_bears_on_is_kept() {
    let summary = completes(|nth, _, _| {
        let tool = json!({"name": FRAMES[nth].1, "parameters": {"type": "object", "description": "such as Ely"}});
        json!({"intent": (["go", "ask", "show"][nth]), "class": nth, "lang": "en", "tools": [tool]})
    });
    assert!(summary.contains("kept: class, intent, lang, tools"), "{summary}");
    let (given, _) =
        trips(|nth, town, _| json!({"part": (["train", "dev"][(nth + position(town)) % 2])}));
    Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl").says("kept: part");
}

#[test]
fn a_label_that_the_word_decides_follows_it() {
    completes(
        |_, town, _| json!({"country": if town == "Åre" { "Sweden" } else if town == "Ely" { "Fens" } else { "England" }}),
    );
}

#[test]
fn what_cannot_be_worked_out_is_emptied_unless_carried() {
    empties("count", |nth, town| {
        json!(7 * position(town) * position(town) % 5 + 10 * nth * (position(town) + 3))
    });
    empties("found", |nth, town| json!((nth + position(town)).is_multiple_of(2)));
    empties("rows", |nth, town| json!([[town, 31 * position(town) + nth]]));
    empties("said", |nth, town| {
        json!(format!("There are {} ways to {town}.", 31 * position(town) + nth + 10))
    });
    empties("audio", |nth, town| json!(format!("clip-{nth}{}.wav", position(town))));
    empties("welsh", |nth, town| {
        json!(format!(
            "{} {}",
            ["trenau i", "pa mor bell yw", "map o"][nth],
            ["Elai", "Llanifes", "Arw", "Casnewydd"][position(town)]
        ))
    });
    let folder = Folder::with(&[("a.jsonl", &lines(&trips(|_, _, _| json!({"result": 1})).0))]);
    folder.run("augment a.jsonl --carry reslt").exits(2).says("did you mean `result`?");
}

#[test]
fn ids_are_renewed_and_never_collide() {
    let (mut given, _) = trips(|_, _, _| json!({}));
    for (at, row) in given.iter_mut().enumerate() {
        (row["id"], row["uid"]) = (
            json!(100 - 3 * at),
            json!(if at == 1 { "q0~1".to_owned() } else { format!("q{at}") }),
        );
    }
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all"));
    let ids = Vec::from_iter(
        made.iter().map(|row| (row["id"].as_u64().unwrap(), row["uid"].as_str().unwrap())),
    );
    assert_eq!(ids, [(101, "q0~2"), (102, "q3~1"), (103, "q6~1")]);
}

#[test]
fn a_label_follows_its_word_in_every_scope() {
    for scope in ["db_id", "schema", "domain"] {
        assert_eq!(right_or_empty(scope, |_, _, country| json!(country)), 10);
    }
}

#[test]
fn a_scope_is_one_however_its_accents_are_encoded() {
    let shops = include_str!("../../../examples/shops.jsonl");
    let mixed = shops.replacen("alps", "alpe\u{301}", 1).replace("alps", "alpé");
    assert_eq!(parsed(&Folder::with(&[("a.jsonl", &mixed)]).run("augment a.jsonl --all")).len(), 8);
}
