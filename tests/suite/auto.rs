//! `--method auto`.

use std::collections::BTreeSet;

use crate::archer::{assert_right, pairs};
use crate::common::Folder;
use lexsym::{AugmentOptions, Augmenter, Dataset, Method, ReadOptions, Trust};
use serde_json::{Value, json};

/// Commands of which both `swap` and `grammar` can make more, each with an id.
fn commands() -> Folder {
    let folder = Folder::with(&[]);
    let rows = folder.run("generate scan --count 400").exits(0).out;
    let short = folder.run("generate scan --all --max-depth 3").exits(0).out;
    let rows = BTreeSet::from_iter(rows.lines().chain(short.lines().take(200)));
    let record = |(id, row): (usize, &&str)| {
        let (source, target) = row.split_once('\t').unwrap();
        format!("{}\n", json!({"id": id, "source": source, "target": target}))
    };
    folder.write("train.jsonl", &String::from_iter(rows.iter().enumerate().map(record)));
    folder
}

#[test]
fn swaps_and_samples_are_mixed_and_each_row_names_its_method() {
    let folder = commands();
    let run =
        folder.run("augment train.jsonl --method auto --count 40 -o more.jsonl --provenance p");
    run.exits(0).says("chose `swap` and `grammar`").says("20 swaps and 20 samples of `grammar`");
    folder.run("verify more.jsonl --composition scan").exits(0).says("40 valid");
    let values = |file: &str, key: &str| {
        let value = |line| serde_json::from_str::<Value>(line).unwrap()[key].to_string();
        BTreeSet::from_iter(folder.read(file).lines().map(value))
    };
    assert_eq!([values("more.jsonl", "id").len(), values("more.jsonl", "source").len()], [40, 40]);
    assert_eq!(Vec::from_iter(values("p", "method")), ["\"grammar\"", "\"swap\""]);

    folder.run("fit train.jsonl --method auto -o model").exits(0);
    assert_eq!(folder.run("generate model --count 40").exits(0).out, folder.read("more.jsonl"));
    folder.run("generate model --all").exits(2).says("--count");
}

#[test]
fn a_loader_gets_rows_of_both_methods() {
    let data = Dataset::read(commands().path("train.jsonl"), &ReadOptions::default()).unwrap();
    let mut options = AugmentOptions::default();
    options.method = Method::Auto;
    let augmenter = Augmenter::fit(data.examples(), options).unwrap();
    let texts = Vec::from_iter(data.examples().get(0).unwrap().texts());
    let trusts = (0..40).map(|index| augmenter.apply(&texts, index, 0).unwrap().unwrap().1.trust());
    let swaps = trusts.filter(|&it| it == Trust::PreservesLexicon).count();
    assert!((10..=30).contains(&swaps), "{swaps}");
}

#[test]
fn a_method_that_fails_its_test_is_left_out_with_the_reason() {
    let folder = Folder::with(&[
        ("travel.conll", include_str!("../../examples/travel.conll")),
        ("two.tsv", "good morning\tbonjour\nthank you\tmerci\n"),
    ]);
    let auto = folder.run("augment travel.conll --method auto").exits(0);
    let auto = auto
        .says("chose `swap` alone")
        .says("`grammar` is left out: ")
        .says("`archer` is left out: ");
    assert_eq!(auto.out, folder.run("augment travel.conll").out);
    folder.run("augment two.tsv --method auto").exits(3).says("no method suits this data");
    folder.run("augment two.tsv --method auto --keep you").exits(2).says("has no effect on `auto`");
}

#[test]
fn a_loose_grammar_gives_way_to_archer_and_stored_mixtures_open() {
    let folder = Folder::with(&[
        ("atlas.tsv", include_str!("../../examples/atlas.tsv")),
        ("mixture", include_str!("../stored/model-auto-1.json")),
        ("phrases", include_str!("../stored/model-archer-phrases-1.json")),
    ]);
    let run = folder.run("augment atlas.tsv --method auto").says("chose `swap` and `archer`");
    assert_right(&pairs(run.says("join words as no row does")));
    assert_right(&pairs(folder.run("generate phrases --count 20")));
    let stored =
        folder.run("generate mixture --count 20").says("10 swaps and 10 samples of `grammar`");
    folder.write("made.tsv", &stored.exits(0).out);
    folder.run("verify made.tsv --composition scan").exits(0);
}

#[test]
fn a_grammar_that_would_say_the_the_is_declined() {
    let folder = Folder::with(&[("atlas.tsv", include_str!("../../examples/atlas.tsv"))]);
    folder.run("augment atlas.tsv --method grammar").exits(3).says("join words as no row does");
}

/// The commands, each with these further members.
fn with_members(members: impl Fn(usize) -> Value) -> Folder {
    let folder = commands();
    let record = |(row, line): (usize, &str)| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record.as_object_mut().unwrap().append(members(row).as_object_mut().unwrap());
        format!("{record}\n")
    };
    let text = String::from_iter(folder.read("train.jsonl").lines().enumerate().map(record));
    folder.write("train.jsonl", &text);
    folder
}

#[test]
fn a_sample_from_several_splits_is_in_none() {
    let job = "augment train.jsonl --method grammar --count 5";
    let mixed = with_members(|row| json!({"split": if row % 9 == 0 { "test" } else { "train" }}));
    assert_eq!(mixed.run(job).exits(0).out.matches(r#""split":"""#).count(), 5);
    let one = with_members(|_| json!({"split": "train"}));
    assert_eq!(one.run(job).exits(0).out.matches(r#""split":"train""#).count(), 5);
}

#[test]
fn a_sampler_that_makes_no_whole_row_takes_no_share() {
    let folder = with_members(|row| json!({"db_id": if row % 2 == 0 { "a" } else { "b" }}));
    let run = folder.run("augment train.jsonl --method auto --count 40").exits(0);
    assert_eq!(run.says("none of its samples makes a whole row").rows().len(), 40);
}

#[test]
fn the_induced_grammar_judges_the_swaps_and_not_its_own_samples() {
    let folder = commands();
    folder.run("fit train.jsonl --method grammar -o g.toml").exits(0);
    let run = folder.run("augment train.jsonl --method auto --count 40 --composition g.toml");
    run.exits(0).says("20 checked").says("a sample of the same grammar (20)");
}

#[test]
fn all_three_methods_are_mixed_where_all_pass() {
    let things = ["cat", "dog", "owl", "fox"].map(|it| (it.to_owned(), it.to_uppercase()));
    let mut phrases = Vec::from(things);
    for at in 0..52 {
        let (words, term) = phrases[at].clone();
        let outer = ["friend", "parent", "rival"];
        phrases.extend(outer.map(|it| (format!("{it} of {words}"), format!("{it}({term})"))));
    }
    let rows = phrases.iter().flat_map(|(words, term)| {
        ["name", "count"].map(|verb| format!("{verb} {words}\t{verb}({term})\n"))
    });
    let rows = rows.enumerate().filter(|it| it.0 % 5 != 4).map(|it| it.1);
    let folder = Folder::with(&[("d.tsv", &String::from_iter(rows))]);
    let run = folder.run("augment d.tsv --method auto --count 30 -o more.tsv").exits(0);
    run.says("10 swaps and 10 samples of `grammar` and 10 samples of `archer`");
    folder.run("fit d.tsv --method auto -o model").exits(0);
    assert_eq!(folder.run("generate model --count 30").exits(0).out, folder.read("more.tsv"));
}
