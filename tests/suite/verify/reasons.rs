//! What `verify` says and when it passes, and invariants in a spec.

use serde_json::json;

use super::counts;
use super::invariants::{rows, tagged};
use crate::common::Folder;

fn folder() -> Folder {
    let mut wrong = tagged(0, "<b>Bonn</b>");
    wrong["tags"][2] = "B-city".into();
    let new = format!("{}\n{wrong}\n", tagged(1, "Bern"));
    Folder::with(&[
        ("t.jsonl", &rows(|nth, town| tagged(nth, town).to_string())),
        ("n.jsonl", &new),
    ])
}

#[test]
fn the_summary_tells_consistent_from_unchecked_and_a_flag_lets_a_build_pass() {
    let folder = folder();
    folder.write("ok.jsonl", &tagged(1, "Bern").to_string());
    folder.write("plain.tsv", "hello\tbonjour\n");
    let run = folder.run("verify ok.jsonl --against t.jsonl").exits(3).says("consistent with all ");
    assert!(!run.out.contains("nothing could be checked"));
    folder.run("verify plain.tsv").exits(3).says("nothing could be checked: 1 unknown row");
    folder.run("verify ok.jsonl --against t.jsonl --allow-unknown").exits(0);
    folder
        .run("verify n.jsonl --against t.jsonl --allow-unknown")
        .exits(1)
        .says("true of 60 of 60 trusted rows");
    folder.write("bare.jsonl", r#"{"text": "go to Bern"}"#);
    folder
        .run("verify bare.jsonl --against t.jsonl")
        .exits(3)
        .says("the rows have no such column: entities");
}

#[test]
fn a_spec_of_invariants_can_be_edited_and_its_mistakes_are_named() {
    let folder = folder();
    folder
        .run("induce t.jsonl --invariants-out i.toml")
        .exits(0)
        .says("`tags` is well-formed IOB2");
    let spec = folder.read("i.toml");
    let verify = |spec: &str| {
        folder.write("i.toml", spec);
        folder.run("verify n.jsonl --invariants i.toml")
    };
    verify(&spec).exits(1).says("no trusted row has `city`");
    let edited = spec.replace(r#"["town"]"#, r#"["town", "city"]"#).replace("labels = true\n", "");
    verify(&edited).exits(3);
    let tags = "[[invariants]]\nkind = 'well-formed-tags'\ntags = 'tags'\nscheme = 'IOB2'\n";
    verify(tags).exits(3).says("consistent with the 1 invariant: 2 unknown rows");
    for (old, new, line, cause) in [
        ("well-formed", "wellformed", "line 2", "did you mean `well-formed-tags`"),
        ("'tags'", "'tag'", "line 1", "did you mean `tags`"),
        ("scheme", "schema", "line 4", "unknown key `schema`"),
        ("IOB2", "BIO", "line 4", "unknown choice `BIO`"),
        ("tags = 'tags'\n", "", "line 1", "missing key `tags`"),
    ] {
        verify(&tags.replace(old, new)).exits(2).says(&format!("i.toml: {line}")).says(cause);
    }
    verify("types.a = ['x']").exits(2).says("no [[invariants]]");
}

#[test]
fn version_1_invariants_open() {
    let (folder, stored) = (folder(), include_str!("../../stored/invariants-1.toml"));
    let settings = |spec: &str| {
        let lines = spec.lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
        Vec::from_iter(lines.map(str::to_owned))
    };
    let read = lexsym::Invariants::parse(stored, "stored").unwrap();
    assert_eq!(settings(&read.to_toml()), settings(stored));
    folder.write("i.toml", stored.split_once("# The rest").unwrap().0);
    assert_eq!(counts(&folder.run("verify n.jsonl --invariants i.toml --json")), [0, 1, 1]);
}

#[test]
fn a_report_shows_the_same_failures_as_text() {
    let folder = folder();
    let run = folder.run("report n.jsonl --against t.jsonl --html r.html --json").exits(0);
    assert_eq!(run.json()["outputs"][0]["invariants"]["invalid"]["count"], 1);
    let page = folder.read("r.html");
    assert!(page.contains("line 2: go to &lt;b&gt;Bonn") && !page.contains("<b>Bonn"));
    assert!(page.contains("<del>city</del>") && page.contains("true of 60 of 60 trusted rows"));
}

#[test]
fn repeats_copies_conflicts_and_leaks_are_no_verdicts() {
    let folder = Folder::with(&[
        ("t.tsv", "a b\tX\nsame\tsame\n"),
        ("n.tsv", "c d\tY\nc  d\tY\na b\tX\na b\tZ\nc d\tZ\nheld out\tW\nother\tother\n"),
        ("test.tsv", "Held out!\tV\n"),
    ]);
    let found = folder.run("verify n.tsv --against t.tsv --test test.tsv --json").exits(3).json();
    assert_eq!(found["repeats"], json!([{"row": 1, "line": 2, "other_line": 1}]));
    assert_eq!(found["copies"], json!([{"row": 2, "line": 3, "trusted_line": 1}]));
    let conflicts =
        json!([{"row": 3, "line": 4, "trusted_line": 1}, {"row": 4, "line": 5, "other_line": 1}]);
    assert_eq!(
        (&found["conflicts"], &found["in_test"]),
        (&conflicts, &json!([{"row": 5, "line": 6}]))
    );
}

#[test]
fn only_a_symmetry_of_the_whole_lexicon_makes_a_row_valid() {
    let gender = "types.noun = ['gato', 'perro', 'casa']\nrelations.gender = [['gato', 'm'], ['perro', 'm'], ['casa', 'f']]\ntypes.g = ['m', 'f']";
    let folder = Folder::with(&[
        ("l.toml", gender),
        ("t.txt", "el gato\n"),
        ("n.txt", "el perro\nel casa\n"),
        ("days.txt", "Monday comes before Tuesday\nMonday and Wednesday\n"),
        ("more.txt", "Friday comes before Saturday\nFriday and Sunday\nMonday and Thursday\n"),
        (
            "days.toml",
            &format!(
                "types.day = {DAYS:?}\nrelations.next = {:?}",
                Vec::from_iter((0..7).map(|it| [DAYS[it], DAYS[(it + 1) % 7]]))
            ),
        ),
    ]);
    let run = folder.run("verify n.txt --against t.txt --lexicon l.toml").exits(3);
    run.says("1 valid, 0 invalid, 1 unknown")
        .says("under a local map")
        .says("from line 1, gato -> casa");
    assert_eq!(
        counts(&folder.run("verify more.txt --against days.txt --lexicon days.toml --json")),
        [2, 0, 1]
    );
}

const DAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[test]
fn an_image_under_a_learned_lexicon_is_unknown_with_its_witness() {
    let folder = Folder::with(&[
        ("t.tsv", "walk\tWALK\njump\tJUMP\nwalk twice\tWALK WALK\n"),
        ("n.tsv", "jump twice\tJUMP JUMP\n"),
    ]);
    let run = folder.run("verify n.tsv --against t.tsv").exits(3);
    run.says("under a learned lexicon").says("from line 3, walk -> jump");
}

#[test]
fn an_induced_grammar_calls_no_row_invalid_but_makes_none_that_it_doubts() {
    let stored = include_str!("../../stored/induced-grammar-1.toml");
    let folder = Folder::with(&[
        ("g.toml", stored),
        (
            "own.toml",
            &stored.replace("[grammar.rules]", "[grammar]\ninduced = false\n[grammar.rules]"),
        ),
        ("n.tsv", "run twice\tR R\ntwice run\tR R\nrun twice\tR\n"),
        ("l.toml", "as_written = true\ntypes.word = ['run', 'twice']"),
    ]);
    assert_eq!(
        counts(
            &folder
                .run("verify n.tsv --composition g.toml --json")
                .says("no parse in an induced grammar")
        ),
        [1, 0, 2]
    );
    assert_eq!(counts(&folder.run("verify n.tsv --composition own.toml --json")), [1, 2, 0]);
    folder.write("n.tsv", "run\tR\n");
    folder.run("augment n.tsv --lexicon l.toml --composition g.toml").exits(3).says("refutes all");
}

#[test]
fn a_learned_word_in_a_new_class_is_unknown() {
    let grammar = "[grammar]\nopen = ['noun', 'verb']\nrules.s = { source = 'the {noun} will {verb}', target = '{verb} ( {noun} )' }";
    let folder = Folder::with(&[
        ("g.toml", grammar),
        ("t.tsv", "the cat will walk\twalk ( cat )\nthe dog will end\tend ( dog )\n"),
        (
            "n.tsv",
            "the walk will end\tend ( walk )\nthe walk will end\tend ( cat )\nwalk the cat\twalk ( cat )\n",
        ),
    ]);
    let run = folder.run("verify n.tsv --composition g.toml --against t.tsv").exits(1);
    run.says("0 valid, 2 invalid, 1 unknown").says("`walk` was never seen as noun");
}
