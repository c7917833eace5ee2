//! Symmetry groups, and augmentation with them.

use super::{Bench, Test, at_least};

pub(super) const TESTS: &[Test] =
    &[("known_groups_are_exact", known_groups), ("alchemy_is_recoloured_correctly", alchemy)];

fn known_groups(bench: &Bench) {
    bench.judge("make_lexicons.py", "cases --seed 1 --no-dimacs");
    let expected = bench.folder.read("cases/expected.tsv");
    assert_eq!(expected.lines().count(), 1 + 56);
    for case in expected.lines().skip(1) {
        let [name, _, _, order, orbits, homomorphisms, _] =
            case.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{case}")
        };
        let answer = bench.run(&format!("symmetries cases/{name}.json --json")).exits(0).json();
        assert_eq!(answer["orbit_count"].to_string(), orbits, "{name}");
        for (key, number) in [("order", order), ("homomorphisms", homomorphisms)] {
            match number.strip_prefix("log10:").map(|log10| log10.parse::<f64>().unwrap()) {
                Some(log10) => assert!(
                    (answer[format!("{key}_log10")].as_f64().unwrap() - log10).abs() < 1e-4,
                    "{key} of {name}"
                ),
                None => assert!(number == "NA" || answer[key] == number, "{key} of {name}"),
            }
        }
    }
}

fn alchemy(bench: &Bench) {
    bench.run("augment data/alchemy/train.tsv --lexicon alchemy --method group --count 20000 -o out.tsv").exits(0).says("alone");
    assert!(bench.folder.read("out.tsv").lines().all(|row| row.split('\t').count() == 12));
    let score = bench.score("alchemy out.tsv data/alchemy/train.tsv");
    at_least(&score, "novel", 20_000.0);
    at_least(&score, "correct_percent", 99.9);
}
