//! No held-out sentence is written, and `report --test` finds the same ones.

use crate::common::{COLOURS, Folder};

const DATA: &str = "a red van\tvan(RED)\nthe red straße\troad(RED)\nmy red hat\that(RED)\n";
const AUGMENT: &str = "augment d.tsv --lexicon l.toml";
const LEFT: [&str; 1] = ["my blue hat\that(BLUE)"];

fn folder() -> Folder {
    Folder::with(&[("d.tsv", DATA), ("l.toml", COLOURS)])
}

/// Each holds `a blue van` and `the blue straße`.
const FILES: [(&str, &str); 15] = [
    ("t.tsv", "7\ta blue van\tvan(BLUE)\n8\tthe blue straße\troad(BLUE)\n"),
    ("t.tsv", "van(BLUE)\ta blue van\nroad(BLUE)\tthe blue straße\n"),
    ("t.tsv", "A Blue Van!\tvan(BLUE)\nTHE  BLUE STRASSE ?\troad(BLUE)\n"),
    ("t.tsv", "a blue van\tanswer\nthe blue straße\t2\n"),
    ("t.tsv", "a blue van\n\nthe blue straße\troad(BLUE)\nthe sea\tsea()\n"),
    ("t.tsv", "a blue van\tvan(BLUE)\nthe blue straße\t\nthe sea\tsea()\n"),
    ("t.txt", "“A blue van.”\nthe blue straße。\n"),
    ("t.txt", "a blue van -> van(BLUE)\nthe blue straße -> road(BLUE)\n"),
    ("t.txt", "IN: a blue van OUT: V\nIN: the blue straße OUT: R\n"),
    ("t.csv", "source,text,wunsch\nweb,a van,a blue van\nweb,a road,the blue straße\n"),
    ("t.jsonl", "{\"source\": \"web\", \"q\": \"a blue van\"}\n{\"source\": \"the blue straße\"}"),
    ("t.jsonl", r#"{"id": "x", "turns": [{"says": "a blue van"}, {"says": "the blue straße"}]}"#),
    (
        "t.jsonl",
        "{\"id\": \"x\", \"text\": \"a van\", \"tokens\": [\"a\", \"blue\", \"van\"]}\n{\"text\": \"the blue straße\"}",
    ),
    (
        "t.json",
        r#"{"text": {"0": "a blue van", "1": "the blue straße"}, "lf": {"0": "V", "1": NaN}}"#,
    ),
    ("t.txt", "\"V1\" \"V2\"\n\"1\" \"a blue van\" \"V\"\n\"2\" \"the blue straße\" \"R\"\n"),
];

#[test]
fn a_sentence_is_held_out_in_any_column_and_spelling() {
    let folder = folder();
    folder.run(&format!("{AUGMENT} -o all.tsv")).exits(0);
    for (name, content) in FILES {
        folder.write(name, content);
        let made = folder.run(&format!("{AUGMENT} --exclude {name}"));
        assert_eq!(made.says("excluded 2").rows(), LEFT, "{content}");
        if !content.contains("turns") {
            let report = format!("report all.tsv --against d.tsv --test {name} --skip-bad");
            let out = folder.run(&report).exits(0).out;
            let says = |it| out.contains(it);
            assert!(says("all.tsv holds 2 of the") || says("and 2 of their"), "{content}{out}");
        }
    }
}

#[test]
fn a_test_row_in_other_capitals_is_covered() {
    let folder = folder();
    folder.write("t.tsv", FILES[2].1);
    folder.run(&format!("{AUGMENT} -o all.tsv")).exits(0);
    let report = folder.run("report all.tsv --against d.tsv --test t.tsv --json").json();
    assert_eq!(report["outputs"][0]["coverage"]["rows"]["count"], 2);
}

#[test]
fn models_and_parallel_files_hold_out_the_same() {
    let folder = folder();
    folder.write("t.tsv", FILES[2].1);
    folder.run("fit d.tsv --lexicon l.toml -o m.json").exits(0);
    assert_eq!(folder.run("generate m.json --exclude t.tsv").rows(), LEFT);
    folder.write("d.src", "a red van\nmy red hat\n");
    folder.write("d.tgt", "van(RED)\nhat(RED)\n");
    let job = "augment d.src --targets d.tgt --lexicon l.toml --exclude";
    assert_eq!(folder.run(&format!("{job} t.tsv")).rows(), LEFT);
    folder.run(&format!("{job} d.tgt")).exits(2).says("like the data's targets");
}

#[test]
fn several_sources_are_held_out_by_one_row_that_has_them_all() {
    let data = "p,h,y\na red van,it is red,yes\na red hat,it is red,yes\n";
    let test = "n,h,p\n1,It is blue.,A blue van.\n2,it is wet,a blue hat\n";
    let lexicon = "[types]\ncolour = ['red', 'blue']\n";
    let folder = Folder::with(&[("d.csv", data), ("t.csv", test), ("l.toml", lexicon)]);
    let made = folder.run("augment d.csv --lexicon l.toml --source p,h --exclude t.csv");
    assert_eq!(made.rows(), ["a blue hat,it is blue,yes", "p,h,y"]);
}

#[test]
fn a_file_with_nothing_in_common_is_an_error() {
    let folder = folder();
    for (name, content) in [
        ("t.txt", "17\n4\n"),
        ("t.tsv", "a\tDET\nblue\tADJ\nvan\tNOUN\n"),
        ("t.csv", "title,year\nMoby Dick,1851\n"),
        ("t.jsonl", r#"{"source": "web", "n": 3}"#),
    ] {
        folder.write(name, content);
        for job in [format!("{AUGMENT} --exclude"), "report d.tsv --against d.tsv --test".into()] {
            let run = folder.run(&format!("{job} {name}")).exits(2);
            run.says(&format!("{name}: it has nothing in common"));
        }
    }
    folder.write("t.tsv", "other words only\tother()\n");
    assert_eq!(folder.run(&format!("{AUGMENT} --exclude t.tsv")).rows().len(), 3);
}

#[test]
fn a_broken_held_out_row_is_never_skipped() {
    let folder = folder();
    folder.write("t.jsonl", "{\"text\": \"a blue van\"}\n{\"text\": \"my blue hat\"\n");
    let run = folder.run(&format!("{AUGMENT} --exclude t.jsonl --skip-bad")).exits(2);
    run.says("t.jsonl: line 2").says("no row of a held-out file is skipped");
}

#[test]
fn a_keep_that_matches_nothing_gets_a_notice() {
    let folder = folder();
    let run = folder.run(&format!("{AUGMENT} --keep VAN --keep va --keep van,hat")).exits(0);
    assert!(!run.err.contains("`VAN`"), "{}", run.err);
    run.says("--keep `va` matches nothing").says("each word or phrase by itself");
    folder.run("fit d.tsv --lexicon l.toml --keep bus").exits(0).says("`bus` matches nothing");
}
