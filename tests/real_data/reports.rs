//! `report` beside the scorers.

use serde_json::Value;

use super::{Bench, Test};

pub(super) const TESTS: &[Test] = &[
    ("report_counts_test_hits_as_the_scorer_does", test_hits),
    ("report_covers_geo_as_the_scorer_does", geo_coverage),
];

fn report(bench: &Bench, line: &str) -> Value {
    let run = bench.run(&format!("report {line} --diversity-rows 20 --json"));
    run.exits(0).json()["outputs"][0].take()
}

fn test_hits(bench: &Bench) {
    for (judge, train, test, categories) in [
        ("scan", "data/scan/jump-train.txt", "data/scan/jump-test.txt", 0),
        ("cogs", "data/cogs/train.tsv", "data/cogs/gen.tsv", 21),
    ] {
        bench.run(&format!("augment {train} --count 5000 -o more.tsv")).exits(0);
        // Swaps alone would hit few of COGS's test rows.
        let held = bench.read(&test["data/".len()..]);
        let copied = held.lines().filter(|line| line.contains('\t')).step_by(50);
        let rows = bench.folder.read("more.tsv");
        bench.folder.write("out.tsv", &copied.fold(rows, |rows, line| rows + line + "\n"));

        let score = bench.score(&format!("pairs {judge} out.tsv {train} {test}"));
        let output = report(bench, &format!("out.tsv --against {train} --test {test}"));
        assert!(score["test_hits"].as_u64().unwrap() > 400);
        assert_eq!(output["novel"]["count"], score["novel"]);
        assert_eq!(output["coverage"]["rows"]["count"], score["test_hits"]);
        assert_eq!(output["coverage"]["rows"]["of"], score["test_rows"]);
        assert_eq!(output["categories"].as_array().unwrap().len(), categories);
    }
}

fn geo_coverage(bench: &Bench) {
    bench.score("split data/geo/EN.csv query geo");
    bench
        .run("augment geo/train.csv --method archer --sequences mixture --count 3000 -o out.tsv")
        .exits(0);
    let score = bench.score("funql out.tsv geo/train.csv geo/test.csv");
    // The scorer's templates have no word types.
    bench.folder.write("untyped.toml", "version = 1\n");
    let line = "out.tsv --against geo/train.csv --test geo/test.csv --composition funql";
    let output = report(bench, &format!("{line} --lexicon untyped.toml"));
    for key in ["unseen_templates", "unseen_chains"] {
        let ours = output["coverage"]["fields"][1][key]["percent"].as_f64().unwrap();
        let theirs = score[format!("{key}_percent")].as_f64().unwrap();
        println!("{key}: {ours}%");
        assert!(theirs > 10.0 && (ours - theirs).abs() < 3.0, "{key}: {ours}, not {theirs}");
    }
}
