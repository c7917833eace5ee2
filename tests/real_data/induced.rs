//! Grammars that are induced from the benchmarks' training rows.

use lexsym::{Dataset, Examples, InducedGrammar, ReadOptions};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Bench, Test, at_least};

pub(super) const TESTS: &[Test] = &[
    ("induced_scan_grammars_accept_the_test_sets_and_no_wrong_target", scan),
    ("induced_grammars_survive_wrong_targets", noise),
    ("induced_cogs_grammar_accepts_the_generalisation_set", cogs),
    ("induced_grammars_follow_variables_and_gaps", variables),
    ("induced_grammars_give_correct_samples", samples),
    ("induced_grammars_need_few_rows", subsamples),
    ("induced_colours_grammar_accepts_the_test_set", colours),
    ("induced_geo_grammars_are_declined", geo),
];

type Pair = (String, String);

fn pairs(path: std::path::PathBuf) -> Vec<Pair> {
    let dataset = Dataset::read(path, &ReadOptions::default()).unwrap();
    let rows =
        dataset.examples().iter().map(|row| row.texts().map(str::to_owned).collect::<Vec<_>>());
    rows.map(|texts| (texts[0].clone(), texts[1].clone())).collect()
}

fn data(bench: &Bench, name: &str) -> Vec<Pair> {
    pairs(bench.data.join(name))
}

/// Saves the grammar as `g.toml`.
fn fit(bench: &Bench, what: &str, rows: &[Pair]) -> InducedGrammar {
    let grammar = InducedGrammar::learn(&Examples::from_pairs(rows.iter().cloned()), 0).unwrap();
    println!("{what}: {}", grammar.notes().join("; "));
    bench.folder.write("g.toml", &grammar.to_toml());
    grammar
}

fn write(bench: &Bench, name: &str, rows: &[Pair]) {
    bench.folder.write(
        name,
        &rows.iter().map(|(source, target)| format!("{source}\t{target}\n")).collect::<String>(),
    );
}

/// The percentage of rows that `g.toml` accepts.
fn valid(bench: &Bench, what: &str, rows: &[Pair]) -> f64 {
    write(bench, "rows.tsv", rows);
    let counts = bench.run("verify rows.tsv --composition g.toml --json").json();
    let percent = 100.0 * counts["valid"].as_f64().unwrap() / rows.len() as f64;
    println!("{what}: {percent:.2}% of {} valid", rows.len());
    percent
}

/// Gives a share of the rows another row's target, or drops or changes one token of their own.
fn damaged(rows: &[Pair], share: f64) -> Vec<Pair> {
    let mut random = Pcg64::seed_from_u64(0);
    let mut damage = |(source, target): &Pair| {
        let mut wrong = target.clone();
        let is_chosen = random.random_bool(share);
        while is_chosen && (wrong == *target || wrong.is_empty()) {
            let mut tokens: Vec<&str> = target.split(' ').collect();
            let other: Vec<&str> = rows.choose(&mut random).unwrap().1.split(' ').collect();
            let at = random.random_range(0..tokens.len());
            match random.random_range(0..3) {
                0 => tokens = other,
                1 => _ = tokens.remove(at),
                _ => tokens[at] = other.choose(&mut random).unwrap(),
            }
            wrong = tokens.join(" ");
        }
        (source.clone(), wrong)
    };
    rows.iter().map(&mut damage).collect()
}

fn scan(bench: &Bench) {
    for split in ["jump", "around-right", "length", "mcd1"] {
        let grammar = fit(bench, split, &data(bench, &format!("scan/{split}-train.txt")));
        assert_eq!((grammar.objection(), grammar.unexplained()), (None, &[][..]));
        let test = data(bench, &format!("scan/{split}-test.txt"));
        assert_eq!(valid(bench, "test", &test), 100.0);
        assert_eq!(valid(bench, "wrong targets", &damaged(&test, 1.0)), 0.0);
    }
}

fn noise(bench: &Bench) {
    for (train, test, floor) in [
        ("scan/mcd1-train.txt", "scan/mcd1-test.txt", 99.0),
        ("cogs-variable-free/train.tsv", "cogs-variable-free/dev.tsv", 99.0),
    ] {
        let clean = data(bench, train);
        let rows = damaged(&clean, 0.05);
        let grammar = fit(bench, train, &rows);
        assert_eq!(grammar.objection(), None);
        assert!(valid(bench, test, &data(bench, test)) >= floor);
        let wrong = rows.iter().zip(&clean).filter(|(row, clean)| row != clean).count();
        let found = grammar.unexplained().iter().filter(|&&at| rows[at] != clean[at]).count();
        println!(
            "{found} of {wrong} wrong rows are among {} unexplained",
            grammar.unexplained().len()
        );
        assert!(found * 100 >= 99 * wrong.max(grammar.unexplained().len()));
    }
}

fn cogs(bench: &Bench) {
    let grammar = fit(bench, "cogs", &data(bench, "cogs-variable-free/train.tsv"));
    assert_eq!(grammar.objection(), None);
    let test = data(bench, "cogs-variable-free/gen.tsv");
    assert!(valid(bench, "gen", &test) >= 99.5);
    assert_eq!(valid(bench, "wrong targets", &damaged(&test, 1.0)), 0.0);
    let lines = bench.read("cogs-variable-free/gen.tsv");
    for category in ["obj_pp_to_subj_pp", "pp_recursion", "cp_recursion"] {
        let rows = lines.lines().zip(&test).filter(|(line, _)| line.ends_with(category));
        assert!(
            valid(bench, category, &rows.map(|(_, row)| row.clone()).collect::<Vec<_>>()) >= 98.0
        );
    }
}

fn variables(bench: &Bench) {
    let train = "data/cogs/train.tsv";
    bench.run(&format!("fit {train} --method grammar -o g.toml")).exits(0);
    let test = data(bench, "cogs/gen.tsv");
    assert!(valid(bench, "gen", &test) >= 99.5);
    bench.run(&format!("generate g.toml --against {train} --count 10000 -o new.tsv")).exits(0);
    at_least(&bench.score(&format!("pairs cogs new.tsv {train}")), "correct_percent", 99.5);

    for (train, test, floor) in
        [("slog/train.tsv", "slog/dev.tsv", 99.5), ("recogs/a.tsv", "recogs/b.tsv", 97.0)]
    {
        bench.run(&format!("fit data/{train} --method grammar -o g.toml")).exits(0);
        assert!(valid(bench, test, &data(bench, test)) >= floor);
        bench
            .run(&format!("generate g.toml --against data/{train} --count 2000 -o new.tsv"))
            .exits(0);
        // The judge refuses `TV`, whose predicate is `tv`, also in ReCOGS's own rows.
        let name = train.split('/').next().unwrap();
        let score = bench.judge("structure.py", &format!("{name} new.tsv"));
        at_least(&serde_json::from_str(&score).unwrap(), "passing_percent", floor.max(98.0));
    }
}

fn subsamples(bench: &Bench) {
    for (train, test, floors) in [
        ("scan/mcd1-train.txt", "scan/mcd1-test.txt", [99.0, 99.0, 100.0]),
        ("cogs-variable-free/train.tsv", "cogs-variable-free/dev.tsv", [35.0, 80.0, 97.0]),
    ] {
        let (mut rows, test) = (data(bench, train), data(bench, test));
        for (size, floor) in [300, 1000, 5000].into_iter().zip(floors) {
            for seed in 0..3 {
                rows.shuffle(&mut Pcg64::seed_from_u64(seed));
                assert_eq!(
                    fit(bench, &format!("{size} of {train}"), &rows[..size]).objection(),
                    None
                );
                assert!(valid(bench, "test", &test) >= floor);
            }
        }
    }
}

fn colours(bench: &Bench) {
    let grammar = fit(bench, "colors", &data(bench, "colors/train.tsv"));
    assert_eq!((grammar.held_out().1, grammar.objection()), (14, None));
    assert!(grammar.held_out().0 >= 9);
    assert_eq!(valid(bench, "test", &data(bench, "colors/test.tsv")), 100.0);
}

fn geo(bench: &Bench) {
    for split in ["question", "query", "length"] {
        bench.score(&format!("split data/geo/EN.csv {split} {split}"));
        let rows = pairs(bench.folder.path(&format!("{split}/train.csv")));
        assert!(fit(bench, split, &rows).objection().unwrap().contains("--method auto"));
    }
}

fn samples(bench: &Bench) {
    let noisy = damaged(&data(bench, "scan/mcd1-train.txt"), 0.05);
    write(bench, "noisy.tsv", &noisy);
    let splits = ["jump", "around-right", "length", "mcd1"];
    let trains = splits.map(|split| (format!("data/scan/{split}-train.txt"), split));
    for (train, split) in trains.into_iter().chain([("noisy.tsv".to_owned(), "mcd1")]) {
        bench
            .run(&format!("augment {train} --method grammar --all -o new.tsv"))
            .exits(0)
            .says("trust: sampled");
        let score = bench.score(&format!("pairs scan new.tsv {train} data/scan/{split}-test.txt"));
        at_least(&score, "correct_percent", 100.0);
        assert_eq!(score["test_hits"], score["test_rows"]);
    }

    let train = "data/cogs-variable-free/train.tsv";
    bench.run(&format!("augment {train} --method grammar --count 50000 -o new.tsv")).exits(0);
    let score = bench.score(&format!("pairs cogs-variable-free new.tsv {train}"));
    at_least(&score, "correct_percent", 99.5);
    at_least(&score["reasons"], "ok", 37_500.0);
    let depth = |row: &str| {
        let steps = row.chars().map(|c| i32::from(c == '(') - i32::from(c == ')'));
        steps.fold((0, 0), |(now, most), step| (now + step, most.max(now + step))).1
    };
    let most = bench.read(&train[5..]).lines().map(depth).max().unwrap();
    let deeper = bench.folder.read("new.tsv").lines().filter(|row| depth(row) > most).count();
    println!("{deeper} of 50,000 are deeper than {most}");
    assert!(deeper >= 2500);

    bench.run(&format!("fit {train} --method grammar -o g.toml")).exits(0);
    bench.run("generate g.toml --count 5000 -o alone.tsv").exits(0);
    at_least(
        &bench.score(&format!("pairs cogs-variable-free alone.tsv {train}")),
        "correct_percent",
        99.5,
    );
}
