//! Marks inside sentences, Rasa's YAML, and the other commands.

use serde_json::json;

use super::{Sentence, completes, completes_json};
use crate::common::Folder;

fn spaced(it: &Sentence) -> String {
    it.marked(|label, words| format!("[{label} : {words}]"))
}

#[test]
fn marks_may_be_a_target_a_column_or_the_only_text() {
    completes_json(|it| json!({"intent": it.intent, "utt": it.text(), "annot_utt": spaced(it)}));
    completes("a.txt", "", |it| spaced(it) + "\n");
    completes("a.csv", "text,intent\n", |it| {
        format!("{},{}\n", it.marked(|label, words| format!("[{words}]({label})")), it.intent)
    });
    completes("a.tsv", "utterance\tparse\ttags\n", |it| {
        let parse = it.marked(|label, words| format!("[SL:{label} {words} ]"));
        format!("{}\t[IN:{} {parse} ]\t{}\n", it.text(), it.intent, it.tags("BBII").join(" "))
    });
}

#[test]
fn a_parse_may_have_only_the_slots_or_spaces_of_its_own() {
    completes("a.tsv", "", |it| {
        let slots = it
            .letter_spans()
            .into_iter()
            .map(|(_, label, words)| format!("[SL:{label} {words} ] "));
        format!("{}\t[IN:{} {}]\n", it.text(), it.intent, String::from_iter(slots))
    });
    let text = "wake me at 9:30!\t[IN:SET wake me at [SL:TIME 9 : 30 ] ! ]\nring at 7, ok\t[IN:SET ring at [SL:TIME 7 ] , ok ]\n";
    let made = Folder::with(&[("a.tsv", text)]).run("augment a.tsv --all").rows();
    assert_eq!(
        made,
        [
            "ring at 9:30, ok\t[IN:SET ring at [SL:TIME 9 : 30 ] , ok ]",
            "wake me at 7!\t[IN:SET wake me at [SL:TIME 7 ] ! ]"
        ]
    );
}

const RASA: &str = r#"version: "3.1"
nlu:
  # Travel
  - intent: fly
    metadata:
      tone: calm
    examples: |
      - fly from [Oslo]{"entity": "city", "role": "from"} today
      - hello
  - synonym: New York
    examples: |
      - NYC
  - intent: "weather: now"
    examples:
      - text: |
          rain in [Lima](city)?
        metadata:
          seen: 3
      - text: sun in [Oslo](city)
  - intent: visit
    examples: |
      - I love [NYC]{"entity": "city", "value": "New York"}
      - see [Big Apple](city:New York) # twice
  - lookup: city
    examples: |
      - L'Aquila "Nord": #1
"#;

#[test]
fn rasa_keeps_intents_roles_synonyms_and_metadata() {
    let folder = Folder::with(&[("nlu.yml", RASA)]);
    let run = folder.run("augment nlu.yml --all").exits(0).says("1 lookup table");
    let expected = r#"version: "3.1"
nlu:
  - intent: fly
    metadata: {"tone":"calm"}
    examples: |
      - fly from [Lima]{"entity": "city", "role": "from"} today
  - intent: "weather: now"
    examples:
    - text: "rain in [Oslo](city)?"
      metadata: {"seen":null}
  - intent: "weather: now"
    examples: |
      - sun in [Lima](city)
  - intent: visit
    examples: |
      - I love [Big Apple]{"entity": "city", "value": "New York"}
      - see [NYC](city:New York) # twice
"#;
    assert_eq!(run.out, expected);
    folder.write("new.yml", &run.out);
    assert_eq!(folder.run("verify new.yml --against nlu.yml --json").images(), 5);
    folder.run("fit nlu.yml -o model.json").exits(0);
    assert_eq!(folder.run("generate model.json --all").out, expected);
}

#[test]
fn a_lookup_table_gives_new_values_which_stay_text() {
    let folder = Folder::with(&[("nlu.yml", RASA), ("city.txt", "Rome\nA [b]\n")]);
    let made = folder.run("augment nlu.yml --values nlu.yml --all").exits(0).out;
    assert!(made.contains("      - fly from [L'Aquila \"Nord\": #1]{\"entity\""), "{made}");
    assert!(made.contains(r#"- text: "rain in [L'Aquila \"Nord\": #1](city)?""#), "{made}");
    folder
        .run("augment nlu.yml --values city.txt")
        .exits(2)
        .says("city.txt: line 2: `A [b]` cannot be a value of `city`");
}

#[test]
fn bad_yaml_is_an_error_with_its_line() {
    for (text, fault) in [
        (
            "nlu:\n- intent: a\n  examples: |\n    - one\n    two\n",
            "line 5: the example does not start with `- `",
        ),
        ("nlu:\n- intent: a\n  examples: [\n", "not valid YAML"),
        ("stories:\n- story: a\n", "no list under the key `nlu`"),
        ("nlu:\n- &a {intent: a}\n- *a\n", "line 3: YAML's aliases are not read"),
    ] {
        Folder::with(&[("a.yml", text)]).run("augment a.yml").exits(2).says(fault);
    }
}

#[test]
fn a_saved_lexicon_gives_the_same_rows_and_a_report_shows_its_types() {
    let folder = Folder::with(&[("nlu.yml", RASA)]);
    let made = folder.run("augment nlu.yml --all").exits(0).out;
    for lexicon in ["l.toml", "l.json"] {
        let types = folder.run(&format!("induce nlu.yml -o {lexicon} --json")).json();
        assert_eq!(types["types"], json!([["Oslo", "Lima"], ["NYC", "Big Apple"]]));
        assert_eq!(folder.run(&format!("augment nlu.yml --all --lexicon {lexicon}")).out, made);
    }
    folder.write("new.yml", &made);
    folder
        .run("report new.yml --against nlu.yml --html r.html")
        .exits(0)
        .says("in city: Oslo, Lima");
}

#[test]
fn a_column_with_one_value_is_no_text() {
    let row = |it: &Sentence| format!("en-US,train,{},{},{}\n", it.intent, it.text(), spaced(it));
    completes("a.csv", "locale,partition,intent,utt,annot_utt\n", row)
        .says("`annot_utt` as the target");
}

#[test]
fn rasa_with_no_entities_has_nothing_to_move() {
    let text = "nlu:\n- intent: glad\n  examples: |\n    - so happy\n- intent: glum\n  examples: |\n    - so sad\n";
    Folder::with(&[("a.yml", text)])
        .run("augment a.yml")
        .exits(3)
        .says("no example of a.yml has an entity");
}
