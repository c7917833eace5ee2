//! `verify`, `soundness` and `induce --composition`, through the command.

use super::{Bench, Test, at_least};

pub(super) const TESTS: &[Test] = &[
    ("refinement_mends_the_papers_recipe", refinement),
    ("twice_and_thrice_get_a_counterexample_of_two_words", counterexample),
    ("every_swap_is_traced_to_a_parent", tracing),
    ("checked_substitutions_are_all_correct", checked),
];

fn refinement(bench: &Bench) {
    let typed_words = |flags: &str| {
        bench.folder.write(
            "types.json",
            &bench
                .run(&format!("induce data/cogs/train.tsv --recipe paper --json -o l.toml {flags}"))
                .exits(0)
                .out,
        );
        bench
            .run(
                "augment data/cogs/train.tsv --lexicon l.toml --count 50000 --seed 1000 -o out.tsv",
            )
            .exits(0);
        let words =
            bench.score("reach types.json data/cogs/train.tsv data/cogs/gen.tsv")["typed_words"]
                .as_f64()
                .unwrap();
        (words, bench.score("pairs cogs out.tsv data/cogs/train.tsv"))
    };
    let ((before, _), (after, score)) = (typed_words(""), typed_words("--composition cogs"));
    at_least(&score, "correct_percent", 99.9);
    assert!(after >= 0.9 * before, "{after} of {before} words keep a peer");
}

fn counterexample(bench: &Bench) {
    bench.folder.write("l.toml", "types.count = ['twice', 'thrice']");
    for split in ["jump", "mcd1"] {
        let found = bench
            .run(&format!(
                "soundness data/scan/{split}-train.txt --lexicon l.toml --composition scan --json"
            ))
            .exits(1)
            .json();
        assert_eq!(
            found["counterexample"]["example"][0].as_str().unwrap().split(' ').count(),
            2,
            "{found}"
        );
    }
    bench.run("soundness data/scan/jump-train.txt --composition scan").exits(0).says("proved");
}

fn tracing(bench: &Bench) {
    bench.run("augment data/cogs/train.tsv -o out.tsv --provenance p").exits(0);
    for flags in ["", "--provenance p"] {
        let run = bench.run(&format!("verify out.tsv --against data/cogs/train.tsv {flags}"));
        run.exits(3).says("under a learned lexicon: 24,155 rows");
    }
}

fn checked(bench: &Bench) {
    bench
        .run("induce data/scan/jump-train.txt --recipe paper --aligner simple --window 0 -o l.toml")
        .exits(0);
    let augment = "augment data/scan/jump-train.txt --lexicon l.toml --method substitute --count 5000 -o out.txt";
    bench
        .run(&format!("{augment} --composition scan"))
        .exits(0)
        .says("refuted")
        .says("trust: checked");
    assert_eq!(bench.score("pairs scan out.txt data/scan/jump-train.txt")["reasons"]["ok"], 5000);
}
