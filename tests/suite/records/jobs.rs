//! Reading, models, methods that build rows, and `verify`, on whole records.

use serde_json::{Value, json};

use super::{lines, parsed, position, trips};
use crate::common::Folder;

fn whole() -> (Folder, Vec<Value>) {
    let (given, missing) = trips(
        |nth, town, text| json!({"tokens": Vec::from_iter(text.split(' ')), "intent": (["go", "ask", "show"][nth]), "note": format!("{town} is a town"), "result": position(town) * 7 + nth * 31}),
    );
    (Folder::with(&[("a.jsonl", &lines(&given))]), missing)
}

#[test]
fn a_model_makes_the_same_whole_rows() {
    let (folder, _) = whole();
    folder.run("fit a.jsonl -o m.json").exits(0);
    for flags in ["--all", "--all --carry result", "--count 2 --seed 4"] {
        let direct = folder.run(&format!("augment a.jsonl {flags}")).exits(0);
        assert_eq!(folder.run(&format!("generate m.json {flags}")).exits(0).out, direct.out);
    }
}

#[test]
fn rows_that_are_built_anew_have_no_stale_column() {
    let (folder, _) = whole();
    for method in ["geca", "scfg"] {
        let run = folder.run(&format!("augment a.jsonl --method {method} --count 3"));
        for row in parsed(&run) {
            assert_eq!(
                row["tokens"],
                json!(Vec::from_iter(row["text"].as_str().unwrap().split(' ')))
            );
            assert_eq!(
                [&row["intent"], &row["note"], &row["result"]],
                [&json!(""), &json!(""), &Value::Null]
            );
        }
    }
}

#[test]
fn a_row_with_a_stale_column_is_never_valid() {
    let (folder, _) = whole();
    folder.run("augment a.jsonl --all -o b.jsonl --provenance p.jsonl").exits(0);
    let made = Vec::from_iter(
        folder.read("b.jsonl").lines().map(|it| serde_json::from_str::<Value>(it).unwrap()),
    );
    folder.run("induce a.jsonl -o l.toml").exits(0);
    for flags in ["--lexicon l.toml", "--lexicon l.toml --provenance p.jsonl"] {
        folder.run(&format!("verify b.jsonl --against a.jsonl {flags}")).exits(0).says("3 valid");
        for (column, stale, cause) in [
            ("tokens", json!(["trains", "to", "Ely", "today"]), "`tokens` spells the source"),
            ("note", json!("Ely is a town"), "note does not follow the texts"),
            ("result", json!(0), "result may depend on what moved"),
            ("intent", json!("ask"), "intent is not that of the trusted row"),
            ("extra", json!("Ely"), "extra is in no trusted row"),
        ] {
            let mut rows = made.clone();
            rows[0][column] = stale;
            rows[1]["extra"] = Value::Null;
            folder.write("c.jsonl", &lines(&rows));
            folder
                .run(&format!("verify c.jsonl --against a.jsonl {flags}"))
                .exits(if column == "tokens" { 1 } else { 3 })
                .says("2 valid")
                .says(cause);
        }
    }
}

#[test]
fn a_composition_does_not_vouch_for_a_stale_column() {
    let row = |source: &str, target: &str, tokens: &str| json!({"source": source, "target": target, "tokens": Vec::from_iter(tokens.split(' '))});
    let trusted = [
        row("walk twice", "I_WALK I_WALK", "walk twice"),
        row("run thrice", "I_RUN I_RUN I_RUN", "run thrice"),
    ];
    let new = [
        row("jump twice", "I_JUMP I_JUMP", "jump twice"),
        row("look twice", "I_LOOK I_LOOK", "walk twice"),
    ];
    let folder = Folder::with(&[("a.jsonl", &lines(&trusted)), ("b.jsonl", &lines(&new))]);
    let run = folder.run("verify b.jsonl --against a.jsonl --composition scan").exits(1);
    run.says("1 valid").says("`tokens` spells the source");
}

#[test]
fn an_object_named_target_is_the_target_beside_a_reply() {
    let (mut given, mut missing) = trips(|_, _, _| json!({"response": "Done."}));
    for row in given.iter_mut().chain(&mut missing) {
        let call = row["target"].as_str().unwrap().to_owned();
        let (name, town) = call.trim_end_matches(')').split_once('(').unwrap();
        row["target"] = json!({"name": name, "arguments": {"town": town}});
    }
    assert_eq!(
        parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all")),
        missing
    );
}
