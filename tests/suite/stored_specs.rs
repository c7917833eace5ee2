//! The specs, lexicons and provenance in `tests/stored/`, which must keep their meaning for good.

use lexsym::{Composition, Examples, Group, Judgement, Lexicon, Procedure, Spec, TestVerdict};

use crate::common::Folder;

const SPEC_1: &str = include_str!("../stored/spec-1.toml");
const JSON_1: &str = include_str!("../stored/lexicon-1.json");

/// Each case is a source, a target, and `valid` or else the cause.
#[track_caller]
fn assert_judged(procedure: &Procedure, cases: &[(&str, &str, &str)]) {
    let rows = Examples::from_pairs(cases.iter().map(|case| (case.0, case.1)));
    for (case, judgement) in cases.iter().zip(procedure.judge(&rows).unwrap()) {
        let cause = Judgement::finding(&judgement).map_or("valid", |finding| &finding.cause);
        assert_eq!(cause, case.2, "{case:?}: {judgement:?}");
    }
}

#[test]
fn version_1_files_open_whole() {
    for text in [SPEC_1, JSON_1] {
        assert_eq!(Lexicon::parse(text, "stored").unwrap().to_json(), JSON_1);
    }
}

#[test]
fn version_1_expectations_keep_their_meaning() {
    let outcomes = Spec::parse(SPEC_1, "stored").unwrap().test(Group::DEFAULT_BUDGET);
    assert_eq!(
        Vec::from_iter(outcomes.into_iter().map(|it| it.verdict)),
        vec![TestVerdict::Passed; 7]
    );
}

#[test]
fn version_1_senses_spellings_and_fields_apply_to_rows() {
    let data = "question\tnote\thint\n\
        is nyc big\t-\tbig\nis ohio long\t-\tlong\nis ohio like washington\t-\tlike\n";
    let with_targets = |text: &str| text.replace(r#""target":{"#, r#""target":{"columns":[2],"#);
    let data = data.replacen('-', "state new york", 1).replace('-', "river ohio");
    let folder = Folder::with(&[("l.json", &with_targets(JSON_1)), ("d.tsv", &data)]);
    assert_eq!(
        folder.run("augment d.tsv --all --lexicon l.json").rows(),
        [
            "is ohio big\tstate ohio\tbig",
            "is rhône long\triver rhône\tlong",
            "question\tnote\thint"
        ]
    );
}

#[test]
fn version_1_lets_a_lexicon_leave_out_what_follows_from_the_rest() {
    let short = include_str!("../stored/lexicon-1-short.json");
    let folder = Folder::with(&[("l.json", short), ("d.tsv", "a red box\tBOX RED\n")]);
    assert_eq!(folder.run("augment d.tsv --all --lexicon l.json").rows(), ["a blue box\tBOX BLUE"]);
}

#[test]
fn version_1_grammars_signatures_and_equations_keep_their_meaning() {
    let text = include_str!("../stored/spec-1-procedure.toml");
    let mut procedure = Procedure::parse(text, "stored").unwrap();
    let trusted = [
        ("bring tea and milk", "all(TEA, MILK)"),
        ("bring rum with salt and tea", "all(RUM, SALT, TEA)"),
        ("open milk", "MILK"),
        ("open rum", "RUM"),
        ("warm rum", "RUM"),
    ];
    procedure.learn(&Examples::from_pairs(trusted)).unwrap();
    assert_judged(
        &procedure,
        &[
            ("Bring milk and no rum and tea", "all(all(TEA, MILK), not(RUM))", "valid"),
            ("bring tea with milk and rum", "all(TEA, MILK, RUM)", "valid"),
            ("bring milk with tea and rum", "all(MILK, TEA, RUM)", "a learned word in a new class"),
            ("bring milk with rum and tea", "all(MILK, RUM, TEA)", "a learned word in a new class"),
            ("neither tea nor rum", "all(not(RUM), not(TEA))", "valid"),
            ("not without tea", "TEA", "valid"),
            ("mix tea { rum }", "mix(RUM, TEA)", "valid"),
            ("mix tea { rum }", "mix(RUM, RUM)", "wrong meaning"),
            ("table after 2", "table(3, 2)", "valid"),
            ("table after 3", "table(4, 2)", "false condition"),
            ("open milk", "nil", "wrong root"),
            ("open milk", "mix(not(TEA), RUM)", "ill typed"),
        ],
    );
    let folder = Folder::with(&[
        ("g.toml", text),
        ("d.tsv", "Bring tea and milk\tall(TEA, MILK)\nBring milk and tea\tall(MILK, TEA)\n"),
    ]);
    let rows = folder.run("augment d.tsv --method grammar --composition g.toml --count 5").rows();
    assert!(
        rows.len() == 5 && rows.iter().all(|row| row.starts_with(char::is_uppercase)),
        "{rows:?}"
    );
}

#[test]
fn version_1_transitions_keep_their_meaning() {
    let text = include_str!("../stored/spec-1-transitions.toml");
    assert_judged(
        &Procedure::parse(text, "stored").unwrap(),
        &[
            ("C:rg B:r", "C:r B:rg", "legal steps"),
            ("B:rg C:r", "B:r C:rg", "illegal step"),
            ("A:rrg", "A:grr", "legal steps"),
            ("A:rg", "A:xx", "legal steps"),
            ("A:rr", "A:xx", "illegal step"),
            ("A:r B:rrr", "A: B:rrrr", "illegal state"),
        ],
    );
}

#[test]
fn version_1_features_included_files_and_assertions_keep_their_meaning() {
    let folder = Folder::with(&[
        ("l.toml", include_str!("../stored/spec-1-features.toml")),
        ("l.json", include_str!("../stored/lexicon-1-features.json")),
        ("relations-1.tsv", include_str!("../stored/relations-1.tsv")),
        ("d.tsv", "el gato\tTHE(CAT)\n"),
    ]);
    folder.run("test l.toml").exits(0).says("9 passed, 0 failed");
    for lexicon in ["l.toml", "l.json"] {
        let rows = folder.run(&format!("augment d.tsv --all --lexicon {lexicon}")).rows();
        assert_eq!(rows, ["la vaca\tTHE(COW)"]);
    }
}

#[test]
fn version_1_annotated_words_move_only_in_their_slots() {
    let folder = Folder::with(&[
        ("l.toml", include_str!("../stored/spec-1-annotated.toml")),
        ("d.conll", "to\tO\nGraz\tB-town\n\ncall\tO\nGraz\tB-person\n"),
    ]);
    let run = folder.run("augment d.conll --all --lexicon l.toml").exits(0);
    assert_eq!(run.out.trim_end(), "to\tO\nBad\tB-town\nIschl\tI-town");
}

#[test]
fn version_1_invariants_of_targets_keep_their_meaning() {
    let folder = Folder::with(&[
        ("json.toml", include_str!("../stored/invariants-1-json.toml")),
        ("terms.toml", include_str!("../stored/invariants-1-terms.toml")),
        ("sum.jsonl", r#"{"question": "add 2 and 2", "answer": "{\"steps\": \"<<2+2=5>>\"}"}"#),
        ("cut.jsonl", r#"{"question": "add 2 and 2", "answer": "{\"steps\": \"<<2+2=4>>\""}"#),
        ("open.tsv", "name the rivers in peru\tlist(river(in(country(peru)))\n"),
    ]);
    for (line, broken) in [
        ("verify sum.jsonl --invariants json.toml", "breaks \"the arithmetic"),
        ("verify cut.jsonl --invariants json.toml", "breaks \"the target is JSON"),
        ("verify open.tsv --invariants terms.toml", "breaks \"the brackets"),
    ] {
        folder.run(line).exits(1).says(broken);
    }
}

#[test]
fn version_1_provenance_may_have_no_parent() {
    let folder = Folder::with(&[
        ("p", include_str!("../stored/provenance-1-sampled.jsonl")),
        ("t.tsv", include_str!("../../examples/atlas.tsv")),
        ("n.tsv", "name the cities in new zealand\tlist(city(in(country(new zealand))))\n"),
    ]);
    folder.run("verify n.tsv --against t.tsv --provenance p").exits(3).says("0 invalid, 1 unknown");
}

#[test]
fn a_later_version_asks_for_an_upgrade_whatever_else_it_holds() {
    for text in [
        "new_key = 1\nversion = 2",
        "\nversion = 2\n[grammar]\nnew_key = 1",
        "{\"new_key\": 1,\n\"version\": 2}",
        "{\"symbols\": [{\"new_key\": 1}],\n\"version\": 2}",
    ] {
        let message = Lexicon::parse(text, "l").unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains("upgrade"), "{message}");
    }
    let message = Procedure::parse("version = 2\nnew_key = 1", "g").unwrap_err().to_string();
    assert!(message.contains("upgrade"), "{message}");
}
