//! Reading lexicons: every format, and mistakes.

use crate::common::Folder;
use lexsym::{Group, Lexicon, Spec};
use proptest::prelude::*;

const SPEC_1: &str = include_str!("../stored/spec-1.toml");
const JSON_1: &str = include_str!("../stored/lexicon-1.json");

#[track_caller]
fn assert_fault(text: &str, parts: &[&str]) {
    let message = Lexicon::parse(text, "l").unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_mistake_in_a_spec_gets_its_line_a_pointer_and_a_suggestion() {
    let message = Lexicon::parse(
        "[types]\nday = ['mon', 'tues']\n[relations]\nnext = [['mon', 'teus']]",
        "l",
    )
    .unwrap_err();
    let expected = "\
l: line 4: `teus` is in no type, and is not a meaning
  | next = [['mon', 'teus']]
  |                 ^^^^^^
  help: did you mean `tues`?";
    assert_eq!(message.to_string(), expected);
    assert_fault("\n[typse]", &["line 2", "did you mean `types`"]);
    assert_fault("[types]\nhue = 'red, blue'", &["line 2", "expected a list"]);
    assert_fault("[types]\nhue = [red]", &["line 2"]);
    assert_fault("fields.a.split = 'charcters'", &["did you mean `characters`"]);
    assert_fault("words_in = 'sorce'", &["did you mean `source`"]);
    assert_fault("types.a = [1, 2]\nrelations.r = [[1, 2], [1]]", &["line 2", "has 1 members"]);
    assert_fault("types.n = { from = 0, to = 99999999999 }", &["at most"]);
    assert_fault("types.n = { from = 2, to = 1 }", &["counts up"]);
    assert_fault("[meanings]\nnew york = 'NY'", &["line 2", "a key goes in quotes"]);
    assert_fault("[meanings]\nrosé = 'R'", &["line 2", "a key goes in quotes"]);
    assert_fault("types.hue = [“red”]", &["quotes must be straight"]);
    assert_fault("[[expect]]\norder = 1\nfixed = ['a']", &["line 3", "above the file's first"]);
    assert_fault("", &["empty"]);
}

#[test]
fn another_kind_of_file_is_called_what_it_is() {
    assert_fault(include_str!("../stored/model-swap-1.json"), &["this is a model"]);
    let message = Lexicon::parse("walk\tWALK", "train.tsv").unwrap_err().to_string();
    assert!(message.contains("`lexsym induce"), "{message}");
}

#[test]
fn a_mistake_in_json_gets_its_line() {
    let with = |relations: &str| {
        format!("{{\"version\": 1, \"symbols\": [\"ab\"],\n\"relations\": {{{relations}}}}}")
    };
    assert_fault(
        &with(r#""r": {"arity": 1, "tuples": [["ac"]]}"#),
        &["line 2", "did you mean `ab`"],
    );
    assert_fault(&with(r#""r": {"arity": 2, "tuples": [["ab"]]}"#), &["line 2", "arity 2"]);
    assert_fault(&with(r#""r": {"arity": 0, "tuples": []}"#), &["line 2", "arity 0"]);
    assert_fault(&with(r#""r": {"tuples": []}, "r": {"tuples": []}"#), &["line 2", "twice"]);
    assert_fault(&with(r#""r": {"tuples": [[1]]}"#), &["line 2", "expected a string"]);
    assert_fault("{\"symbols\": [\"a\",\n\"a\"]}", &["line 2", "twice"]);
    assert_fault("{\"types\": [[\"a\"]]}", &["not a lexicon"]);
}

#[test]
fn the_authors_files_load() {
    let counts = r#"{"hop": {"HOP": 9}, "run": {"RUN": 4}, "up": {"UP": 2}, "down": {"DOWN": 2}, "and": {}}"#;
    let wrapped =
        format!(r#"{{"lexicon": {counts}, "swapables": {{"hop": ["run"], "run": ["hop"]}}}}"#);
    let data = "hop\tHOP\nrun\tRUN\ngo up\tT UP\ngo down\tT DOWN\nhop and go up\tHOP T UP\n";
    let folder =
        Folder::with(&[("counts.json", counts), ("wrapped.json", &wrapped), ("d.tsv", data)]);
    assert_eq!(
        folder.run("augment d.tsv --all --lexicon wrapped.json").rows(),
        ["run and go up\tRUN T UP"]
    );
    // With no types in the file, the data's own keep `hop` from becoming `up`.
    assert_eq!(
        folder.run("augment d.tsv --all --lexicon counts.json").rows(),
        ["hop and go down\tHOP T DOWN", "run and go up\tRUN T UP"]
    );
}

proptest! {
    #![proptest_config(crate::common::seeded(1500))]

    #[test]
    fn a_damaged_file_never_panics(text in prop::sample::select(vec![SPEC_1, JSON_1]), at: prop::sample::Index, cut in 0..12usize, patch in "[\\[\\]{}\"=,.0-9a-z\u{e9}\n-]{0,3}") {
        let mut letters: Vec<char> = text.chars().collect();
        let start = at.index(letters.len());
        letters.splice(start..letters.len().min(start + cut), patch.chars());
        match Spec::parse(&String::from_iter(letters), "damaged") {
            Ok(spec) => {
                spec.test(Group::DEFAULT_BUDGET);
                let json = spec.lexicon().to_json();
                prop_assert_eq!(Lexicon::parse(&json, "again").unwrap().to_json(), json)
            }
            Err(error) => prop_assert!(error.to_string().starts_with("damaged: ")),
        }
    }
}
