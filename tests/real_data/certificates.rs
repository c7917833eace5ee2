//! Certificates of whole data sets, and of seeded changes to them, before both checkers and the judges.

use super::common::certificates::{Lines, refuted_by_both};
use super::{Bench, Test};

/// These are ignored unless `proofs/check` has built the Lean executable.
pub(super) const TESTS: &[Test] = &[("lean_and_rust_accept_no_wrong_row", no_wrong_row)];

fn no_wrong_row(bench: &Bench) {
    let folder = &bench.folder;
    folder.write(
        "scan.txt",
        &(bench.read("scan/length-train.txt") + &bench.read("scan/length-test.txt")),
    );
    let first = |text: String| String::from_iter(text.split_inclusive('\n').take(5000));
    folder.write("gen.tsv", &first(bench.read("cogs/gen.tsv")));
    let cases = [
        ("commands", "verify scan.txt --composition scan", ("valid", 20_910), "scan"),
        (
            "gen",
            "verify gen.tsv --composition cogs --against data/cogs/train.tsv --allow-unknown",
            ("valid", 4990),
            "cogs",
        ),
        (
            "swaps",
            "augment data/cogs/train.tsv --count 5000 -o swaps.tsv",
            ("preserves-lexicon", 5000),
            "cogs",
        ),
    ];
    for (name, line, (claim, least), judge) in cases {
        bench.run(&format!("{line} --certificate {name}")).exits(0);
        let report = bench.run(&format!("check-certificate {name} --json")).exits(0).json();
        assert!(report["claims"][claim].as_u64().unwrap() >= least, "{report}");

        let changed = Lines::of(&folder.read(name)).with_changed_rows(1700, 2);
        folder.write("changed", &changed.text());
        let refuted = refuted_by_both(folder, &[name.to_owned(), "changed".to_owned()]);
        let accepted = changed.accepted(&refuted[1]);
        println!("{name}: {}; of 1,700 changes {} are refuted", report["claims"], refuted[1].len());
        assert!(refuted[0].is_empty() && accepted.len() > 20);
        folder.write(
            "accepted.tsv",
            &String::from_iter(accepted.iter().map(|it| it.join("\t") + "\n")),
        );
        let train =
            if judge == "scan" { "data/scan/mcd1-train.txt" } else { "data/cogs/train.tsv" };
        let score = bench.score(&format!("pairs {judge} accepted.tsv {train}"));
        assert_eq!(score["correct_percent"], 100.0, "{score}");
    }
}
