//! Learned lexicons and swaps.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng};

use super::common::sorted;
use super::{Bench, Test, at_least};

pub(super) const TESTS: &[Test] = &[
    ("cogs_swaps_are_correct_and_reach_rare_words", cogs),
    ("cogs_survives_wrong_rows", noisy_cogs),
    ("variable_free_cogs_swaps_are_correct", variable_free_cogs),
    ("scan_swaps_cover_the_test_sets", scan),
    ("geo_swaps_are_typed_and_named", geo),
    ("other_data_gives_sensible_types", other_data),
    ("worked_problems_get_no_swaps", worked_problems),
    ("awkward_files_give_their_expected_records", awkward_files),
];

fn source_words(rows: &str) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for source in rows.lines().filter_map(|row| row.split('\t').next()) {
        source.split(' ').for_each(|word| *counts.entry(word).or_default() += 1);
    }
    counts
}

fn cogs(bench: &Bench) {
    let made = bench.run("augment data/cogs/train.tsv --count 50000").exits(0).out;
    bench.folder.write("out.tsv", &made);
    let score = bench.score("pairs cogs out.tsv data/cogs/train.tsv");
    at_least(&score, "novel", 50_000.0);
    at_least(&score, "correct_percent", 99.9);

    bench.folder.write("types.json", &bench.run("induce data/cogs/train.tsv --json -o l.toml").out);
    at_least(
        &bench.score("reach types.json data/cogs/train.tsv data/cogs/gen.tsv"),
        "reached",
        14_500.0,
    );
    assert!(
        made == bench
            .run("augment data/cogs/train.tsv --count 50000 --lexicon l.toml --threads 1")
            .out
    );

    // A word is tested when a whole category of 1,000 sentences is about it.
    let (train, test) = (bench.read("cogs/train.tsv"), bench.read("cogs/gen.tsv"));
    let (train, test, made) = (source_words(&train), source_words(&test), source_words(&made));
    let tested = test.iter().filter(|&(word, &count)| count >= 900 && train.get(word) == Some(&1));
    let shares: Vec<(&str, usize)> =
        tested.map(|(&word, _)| (word, made.get(word).copied().unwrap_or(0))).collect();
    println!("rows for the words seen once: {shares:?}");
    assert!(shares.len() == 15 && shares.iter().all(|&(_, rows)| rows >= 10));
}

fn noisy_cogs(bench: &Bench) {
    let train = bench.read("cogs/train.tsv");
    let mut rows: Vec<(&str, &str)> =
        train.lines().map(|row| row.split_once('\t').unwrap()).collect();
    let mut random = rand_pcg::Pcg64::seed_from_u64(0);
    for row in rand::seq::index::sample(&mut random, rows.len(), rows.len() / 200) {
        rows[row].1 = rows[random.random_range(0..rows.len())].1;
    }
    bench.folder.write(
        "noisy.tsv",
        &rows.iter().map(|(source, rest)| format!("{source}\t{rest}\n")).collect::<String>(),
    );
    bench.run("augment noisy.tsv --count 50000 -o out.tsv").exits(0);
    at_least(&bench.score("pairs cogs out.tsv data/cogs/train.tsv"), "correct_percent", 99.0);
    bench.folder.write("types.json", &bench.run("induce noisy.tsv --json").out);
    at_least(
        &bench.score("reach types.json data/cogs/train.tsv data/cogs/gen.tsv"),
        "typed_words",
        700.0,
    );
}

fn variable_free_cogs(bench: &Bench) {
    bench.run("augment data/cogs-variable-free/train.tsv --count 50000 -o out.tsv").exits(0);
    at_least(
        &bench.score("pairs cogs-variable-free out.tsv data/cogs-variable-free/train.tsv"),
        "correct_percent",
        99.9,
    );
}

fn scan(bench: &Bench) {
    for (split, hits) in [("jump", 7706.0), ("around-right", 3756.0)] {
        bench.run(&format!("augment data/scan/{split}-train.txt --all -o out.txt")).exits(0);
        let score = bench.score(&format!(
            "pairs scan out.txt data/scan/{split}-train.txt data/scan/{split}-test.txt"
        ));
        assert_eq!(score["reasons"]["ok"], score["rows"]);
        at_least(&score, "test_hits", hits);
    }
}

fn geo(bench: &Bench) {
    for language in ["EN", "IT", "DE"] {
        bench.score(&format!("split data/geo/{language}.csv query {language}"));
        bench
            .run(&format!("augment {language}/train.csv --count 2000 -o out.tsv"))
            .exits(0)
            .says("ALIGNMENT");
        let score = bench.score(&format!("funql out.tsv {language}/train.csv {language}/test.csv"));
        at_least(&score, "novel", 2000.0);
        at_least(&score, "typed_and_named_percent", 99.0);
    }
}

fn other_data(bench: &Bench) {
    let type_of = |file: &str, word: &str| {
        let types: Vec<Vec<String>> = serde_json::from_value(
            bench.run(&format!("induce data/{file} --json")).json()["types"].take(),
        )
        .unwrap();
        sorted(
            types
                .into_iter()
                .find(|words| words.iter().any(|other| other == word))
                .unwrap_or_default(),
        )
    };
    assert_eq!(type_of("colors/train.tsv", "zup"), ["dax", "lug", "wif", "zup"]);
    let cities = type_of("atis/EN.csv", "boston");
    assert!(cities.contains(&"san francisco".to_owned()) && !cities.contains(&"monday".to_owned()));
    assert_eq!(type_of("en-zh/train.tsv", "Canada"), ["Canada", "Singapore"]);
    assert!(type_of("en-zh/train.tsv", "mine").is_empty());
}

fn worked_problems(bench: &Bench) {
    bench.run("augment data/gsm8k/test.jsonl").exits(3).says("too little evidence");
}

fn awkward_files(bench: &Bench) {
    let augment = |file: &str| {
        bench.run(&format!(
            "augment data/../inputs/{file} --lexicon data/../inputs/lexicon.json --all"
        ))
    };
    let good = [
        "clean.tsv",
        "tight-separator.txt",
        "spacing.tsv",
        "punctuation-and-case.tsv",
        "quotes.csv",
        "escapes.jsonl",
        "sentences-only.txt",
        "stray-quote.tsv",
    ];
    for file in good {
        let expected = bench.read(&format!("../inputs/{}", file.replace('.', ".expected.")));
        assert_eq!(augment(file).rows(), sorted(expected.lines()), "{file}");
    }
    augment("empty-side.txt -o out").exits(2).says("empty-side.txt: line 2");
    augment("empty-side.txt --skip-bad").exits(0).says("line 2");
    augment("shifted.src --targets data/../inputs/shifted.tgt -o out")
        .exits(2)
        .says("shifted.src: line 2");
    assert!(bench.folder.names().is_empty());
}
