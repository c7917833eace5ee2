//! The models in `tests/stored/`, which must open for good, and damaged copies of them.

use std::path::Path;

use lexsym::{AugmentOptions, Augmenter, Examples, Method, Procedure};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::archer::{assert_right, pairs};
use crate::common::{Folder, seeded};

const KINDS: [&str; 10] =
    ["swap", "group", "local", "substitute", "codes", "geca", "subs", "scfg", "grammar", "archer"];

fn stored(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name))
        .unwrap()
}

fn model(kind: &str) -> String {
    stored(&format!("model-{kind}-1.json"))
}

fn changed(kind: &str, pointer: &str, value: Value) -> String {
    let mut model: Value = serde_json::from_str(&model(kind)).unwrap();
    // So that the cache is read by whichever release this is.
    if let Some(release) = model.pointer_mut("/cache/release") {
        *release = json!(env!("CARGO_PKG_VERSION"));
    }
    *model.pointer_mut(pointer).unwrap() = value;
    model.to_string()
}

fn refusal(text: &str) -> String {
    Augmenter::parse(text, "m.json", AugmentOptions::default()).unwrap_err().to_string()
}

fn all_of(text: &str) -> Vec<String> {
    Folder::with(&[("m", text)]).run("generate m --all").rows()
}

#[test]
fn a_model_with_other_columns_opens_and_so_do_its_lexicons() {
    let model = stored("model-records-2.json");
    let rows = all_of(&model);
    let last = r#"{"id": 13, "db_id": "coast", "question": "List the shops of Cork.", "query": "SELECT name FROM shop WHERE town = 'Cork'", "note": "Cork is a town.", "result": null}"#;
    assert_eq!((rows.len(), rows.iter().any(|row| row == last)), (8, true), "{rows:?}");

    let model: Value = serde_json::from_str(&model).unwrap();
    let data = model["layout"]["rows"]["text"].as_str().unwrap();
    for lexicon in ["spec-1-scoped.toml", "lexicon-1-scoped.json"] {
        let folder = Folder::with(&[("d.jsonl", data), ("l", &stored(lexicon))]);
        assert_eq!(folder.run("augment d.jsonl --lexicon l --all").rows(), rows);
    }
}

#[test]
fn models_of_version_2_give_rows_in_their_own_layouts() {
    for (layout, expected) in [
        ("keys", r#"{"pair": {"en": "jump twice ", "act": "JUMP JUMP"}, "note": " one "}"#),
        ("frame", r#"{"question": {"3": "jump twice"}, "answer": {"3": "JUMP JUMP"}}"#),
        ("conll", "# intent = book\nto\tO\nBad\tB-town\nIschl\tI-town\n"),
        ("rasa", "    - trains to [Linz](town)\n"),
        ("chat", r#"{"role": "assistant", "content": "For how many in Bergen?"}"#),
    ] {
        let folder = Folder::with(&[("m", &stored(&format!("model-{layout}-2.json")))]);
        folder.run("generate m --all").exits(0).says(expected);
    }
}

#[test]
fn a_model_keeps_the_values_that_it_drew_from_a_database() {
    let folder = Folder::with(&[("m", &stored("model-database-2.json"))]);
    let run = folder.run("generate m --all").exits(0).says("fitted with a database");
    run.says(r#"author = 'Tom O''Dowd'", "result": null}"#);
}

#[test]
fn damaged_columns_of_a_model_are_refused() {
    for (pointer, value) in [
        ("/records/columns/scope", json!(9)),
        ("/records/cells/0/0/0", json!(9)),
        ("/records/cells", json!([])),
        ("/layout/rows/text", json!("{}")),
        ("/layout/rows/columns", json!([9, 2])),
    ] {
        let mut model: Value = serde_json::from_str(&stored("model-records-2.json")).unwrap();
        *model.pointer_mut(pointer).unwrap() = value;
        Folder::with(&[("m.json", &model.to_string())])
            .run("generate m.json")
            .exits(2)
            .says("m.json");
    }
}

#[test]
fn models_that_map_symbols_open() {
    let swapped = ["jump twice\tI_JUMP I_JUMP", "run twice\tI_RUN I_RUN"];
    for kind in ["swap", "substitute"] {
        // They were fitted with `--keep look`, so `look twice` is not among them.
        assert_eq!(all_of(&model(kind)), swapped);
    }
    let turns = all_of(&model("group"));
    // A header, and the 4 verbs with 2 directions but for the row that it was fitted on.
    assert!(turns.len() == 8 && turns.contains(&"question,answer".to_owned()), "{turns:?}");
    assert!(turns.contains(&"jump right,I_TURN_RIGHT I_JUMP".to_owned()), "{turns:?}");
    let sums = all_of(&model("local"));
    let is_right = |sum: &String| {
        let numbers = Vec::from_iter(sum.split(' ').filter_map(|it| it.parse::<u32>().ok()));
        numbers[0] + numbers[1] == numbers[2]
    };
    assert!(sums.len() == 25 && sums.iter().all(is_right), "{sums:?}");
    assert_eq!(
        all_of(&model("codes")),
        [r#"{"question": "Is the ball blue?", "codes": "0 3 3 4", "answer": "yes"}"#]
    );
}

#[test]
fn codes_that_were_an_array_are_generated_as_one() {
    let lexicon = "meanings_in = 'codes'\nfields.codes.split = 'words'\n\
        types.colour = ['red', 'blue']\nmeanings = { red = [1], blue = [3] }";
    let row = r#"{"question": "Is it red?", "codes": [0, 1, 1], "answer": "yes"}"#;
    let folder = Folder::with(&[("l.toml", lexicon), ("d.jsonl", row)]);
    let direct = folder.run("augment d.jsonl --lexicon l.toml").exits(0).says("[0, 3, 3]").out;
    folder.run("fit d.jsonl --lexicon l.toml -o m.json").exits(0);
    assert_eq!(folder.run("generate m.json").exits(0).out, direct);
}

#[test]
fn models_that_build_rows_open() {
    for kind in ["archer", "geca", "subs", "scfg"] {
        let mut made = pairs(Folder::with(&[("m", &model(kind))]).run("generate m --count 20"));
        assert_eq!(made.len(), 20, "{kind}");
        // The baselines that follow links may drop an article, or double it.
        for (source, _) in made.iter_mut().filter(|_| matches!(kind, "subs" | "scfg")) {
            *source = source.replace("the ", "");
            for noun in ["longest", "rivers", "cities", "countries", "capital"] {
                *source = source.replace(noun, &format!("the {noun}"));
            }
        }
        assert_right(&made);
    }
    assert_eq!(all_of(&model("grammar")), ["look twice\tL L"]);
    assert!(all_of(&stored("induced-grammar-1.toml")).contains(&"look twice\tL L".to_owned()));
}

#[test]
fn the_cache_of_another_release_is_not_read() {
    let other = changed("archer", "/cache", json!({"release": "9.9.9", "content": [true]}));
    let run = Folder::with(&[("m", &other)]).run("generate m --count 20").says("learned again");
    let made = pairs(run);
    assert_eq!(made.len(), 20);
    assert_right(&made);
}

#[test]
fn a_newer_model_asks_for_an_upgrade() {
    for kind in KINDS {
        assert!(refusal(&changed(kind, "/version", json!(3))).contains("upgrade lexsym"));
    }
    assert!(refusal(r#"{"version": 5000000000, "other": 1}"#).contains("upgrade lexsym"));
    assert!(refusal(&changed("geca", "/method", json!("novel"))).contains("upgrade lexsym"));
    assert!(refusal(&changed("swap", "/lexicon/version", json!(2))).contains("upgrade"));
}

#[test]
fn a_damaged_model_is_refused() {
    for (pointer, value, message) in [
        ("/version", json!(0), "no model"),
        ("/fields", json!([]), "no fields"),
        ("/examples/0", json!(["alone"]), "1 texts"),
        ("/learned/links", json!([[]]), "links for 1 examples"),
        ("/learned/links/1/0/1", json!(999), "example 2 misses its text"),
        ("/learned/links/1/0/2", json!(u64::MAX), "example 2 misses its text"),
        ("/learned/rank", json!(u64::MAX), "rank must be"),
        ("/cache/content/automaton/prefixes", json!([[]]), "do not fit"),
        ("/cache/content/automaton/suffixes/1", json!([1, 2, 3, 4]), "do not fit"),
        ("/cache/content/automaton/left/columns", json!(0), "short row"),
        ("/cache/content/automaton/left/values", json!("!"), "Base64"),
    ] {
        let refusal = refusal(&changed("archer", pointer, value));
        assert!(refusal.contains(message), "{pointer}: {refusal}");
    }
    let broken = model("archer").replacen("\"fields\"", "\"fields\"\n\n?", 1);
    assert!(refusal(&broken).starts_with("m.json: line 3"));
}

#[test]
fn a_model_of_a_given_grammar_needs_it_again() {
    let options = || {
        let mut options = AugmentOptions::default();
        options.method = Method::Grammar;
        options.procedure = Some(Procedure::read("scan").unwrap());
        options
    };
    let examples = Examples::from_pairs([("walk", "I_WALK")]);
    let json = Augmenter::fit(&examples, options()).unwrap().to_json();
    assert!(refusal(&json).contains("does not hold"));
    assert_eq!(Augmenter::parse(&json, "m.json", options()).unwrap().grammar(), None);
}

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    // A few members of each list stand for the rest.
    let members: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..3).map(|at| at.to_string()).zip(items).collect(),
        Value::Object(members) => members.iter().take(9).map(|it| (it.0.clone(), it.1)).collect(),
        _ => Vec::new(),
    };
    members.into_iter().for_each(|(key, member)| pointers(member, format!("{here}/{key}"), all));
    all.push(here);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_model_with_any_value_changed_works_or_says_why_not(
        kind in prop::sample::select(&KINDS[..]),
        place in any::<prop::sample::Index>(),
        value in prop::sample::select(vec![
            json!(0), json!(7), json!(u32::MAX), json!(u64::MAX), json!(1e38), json!(""),
            json!("source"), json!("f(é"), json!([]), json!([[]]), json!({}), json!(null),
        ]),
    ) {
        let mut all = Vec::new();
        pointers(&serde_json::from_str(&model(kind)).unwrap(), String::new(), &mut all);
        let text = changed(kind, place.get::<String>(&all), value);
        match Augmenter::parse(&text, "m.json", AugmentOptions::default()) {
            Ok(augmenter) => {
                let width = augmenter.examples().fields().len();
                for example in augmenter.examples().iter().take(2) {
                    let made = augmenter.apply(&Vec::from_iter(example.texts()), 0, 0).unwrap();
                    prop_assert!(made.is_none_or(|(texts, _)| texts.len() == width));
                }
            }
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
