//! ARCHER on GeoQuery and ATIS.

use lexsym::{BiSymbol, Dataset, ReadOptions, Reorderer, TreeSearch};

use super::{Bench, Test, at_least};

pub(super) const TESTS: &[Test] = &[
    ("archer::english_reaches_unseen_structure", english),
    ("archer::it_declines_where_rows_would_be_wrong", declines),
    ("archer::the_reorderer_restores_geoquery", |bench| {
        restores(bench, "geo/EN", [82.0, 98.0, 97.0]);
        restores(bench, "geo/IT", [82.0, 99.0, 96.4]);
        restores(bench, "geo/DE", [80.0, 98.0, 95.4]);
    }),
    ("archer::the_reorderer_restores_atis", |bench| restores(bench, "atis/EN", [62.9, 91.2, 93.3])),
];

/// The samples vary with the processor's rounding as with the seed, and the query split has only 47 chains.
fn english(bench: &Bench) {
    for (split, flags, floors) in [
        ("length", "--sequences mixture --composition funql", [99.0, 20.0, 50.0]),
        ("query", "--sequences mixture", [80.0, 63.0, 0.0]),
        ("length", "", [99.0, 22.0, 32.0]),
        ("query", "", [99.0, 65.0, 46.0]),
    ] {
        bench.judge("score.py", &format!("split data/geo/EN.csv {split} ."));
        bench
            .run(&format!("augment train.csv --method archer --count 15000 -o out.tsv {flags}"))
            .exits(0);
        let score = bench.score("funql out.tsv train.csv test.csv");
        at_least(&score, "novel", 15000.0);
        let keys = ["typed_percent", "unseen_templates_percent", "unseen_chains_percent"];
        keys.into_iter().zip(floors).for_each(|(key, floor)| at_least(&score, key, floor));
    }
}

fn declines(bench: &Bench) {
    for file in ["geo/DE.csv", "nl-rx/synth.tsv", "overnight/blocks.tsv"] {
        bench.run(&format!("augment data/{file} --method archer")).exits(3).says("held-out rows");
    }
}

/// The published bi-symbols of each row, with its target.
fn published(bench: &Bench, file: &str) -> Vec<(Vec<BiSymbol>, String)> {
    let mut options = ReadOptions::default();
    options.fields =
        vec![("source".into(), vec!["ALIGNMENT".into()]), ("target".into(), vec!["MR".into()])];
    let data = Dataset::read(bench.folder.path(file), &options).unwrap();
    let row = |texts: Vec<&str>| {
        let (mut rest, mut tokens) = (texts[0], Vec::new());
        while let Some(start) = rest.find(['\'', '"']) {
            let (token, after) = rest[start + 1..].split_once(&rest[start..=start]).unwrap();
            let unclosed = token.matches('(').count().saturating_sub(token.matches(')').count());
            tokens.push(token.replace('ε', "") + &")".repeat(unclosed));
            rest = after;
        }
        let pairs = tokens.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone()));
        (pairs.collect(), texts[1].to_owned())
    };
    data.examples().iter().map(|example| row(example.texts().collect())).collect()
}

fn restores(bench: &Bench, corpus: &str, floors: [f64; 3]) {
    for (split, floor) in ["length", "query", "question"].into_iter().zip(floors) {
        bench.judge("score.py", &format!("split data/{corpus}.csv {split} ."));
        let mut search = TreeSearch::default();
        search.fit(&published(bench, "train.csv")).unwrap();
        let exact = |file| {
            let (rows, targets): (Vec<_>, Vec<_>) = published(bench, file).into_iter().unzip();
            let found = search.reorder(&rows).unwrap();
            let right =
                found.iter().zip(&targets).filter(|(found, target)| found.as_ref() == Some(target));
            (1000.0 * right.count() as f64 / targets.len() as f64).round() / 10.0
        };
        let (dev, test) = (exact("dev.csv"), exact("test.csv"));
        println!("{corpus} {split}: {test}% of the test meanings, {dev}% of dev");
        assert!(test >= floor);
    }
}
