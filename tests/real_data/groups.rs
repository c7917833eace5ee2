//! Symmetry groups, and augmentation with them.

use super::{Bench, Test, at_least};

pub(super) const TESTS: &[Test] = &[
    ("known_groups_are_exact", known_groups),
    ("standard_graphs_are_exact_within_few_steps", standard_graphs),
    ("alchemy_is_recoloured_correctly", alchemy),
];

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

/// The orders are those that Traces or bliss gives.
fn standard_graphs(bench: &Bench) {
    for (name, order) in [
        ("CHH_cc_5_4_440_1", 1.907924332881e27),
        ("Lattice_20_400", 1.183802436278e37),
        ("cfi-50", 67108864.0),
        ("latin_21_441", 31752.0),
        ("paley_prime_337", 56616.0),
        ("sat_cfi_mult_4000", 1.0),
        ("sts_43_301", 3.0),
        ("sts_61_610", 3.0),
        ("tnn_16_416_1", 2.272996159456e60),
        ("usr_7_203_1", 36.0),
    ] {
        let line = format!("symmetries data/graphs/{name}.dimacs.gz --json --budget 10000000");
        let log10 = bench.run(&line).exits(0).json()["order_log10"].as_f64().unwrap();
        assert!((log10 - f64::log10(order)).abs() < 1e-9, "{name}");
    }
}

fn alchemy(bench: &Bench) {
    bench.run("augment data/alchemy/train.tsv --lexicon alchemy --method group --count 20000 -o out.tsv").exits(0).says("alone");
    assert!(bench.folder.read("out.tsv").lines().all(|row| row.split('\t').count() == 12));
    let score = bench.score("alchemy out.tsv data/alchemy/train.tsv");
    at_least(&score, "novel", 20_000.0);
    at_least(&score, "correct_percent", 99.9);
}
