//! The bundled grammars, on correct rows, on damaged ones, and against the judges.

use std::path::Path;

use lexsym::{Composition, Dataset, Examples, Judgement, Procedure, ReadOptions};
use rand::{RngExt, SeedableRng};

use super::{Bench, Test};

pub(super) const TESTS: &[Test] = &[
    ("scan_grammar_accepts_every_row_and_no_damaged_one", scan),
    ("cogs_grammar_accepts_the_generalisation_set_and_no_damaged_row", cogs),
    ("cogs_grammar_refutes_frames_that_a_verb_lacks", cogs_frames),
    ("cogs_grammar_is_learned_despite_wrong_rows", noisy_cogs),
    ("grammars_agree_with_the_judges_on_faulty_augmentation", agreement),
];

fn rows(path: impl AsRef<Path>) -> Examples {
    Dataset::read(path, &ReadOptions::default()).unwrap().examples().clone()
}

fn pairs(examples: &Examples) -> Vec<(&str, &str)> {
    let texts = examples.iter().map(|example| example.texts());
    texts.map(|mut texts| (texts.next().unwrap(), texts.next().unwrap())).collect()
}

fn trained(name: &str, train: &Examples) -> Procedure {
    let mut procedure = Procedure::read(name).unwrap();
    procedure.learn(train).unwrap();
    procedure
}

/// The percentages of valid and of invalid rows.
fn shares(what: &str, procedure: &Procedure, examples: &Examples) -> (f64, f64) {
    let judgements = procedure.judge(examples).unwrap();
    let percent = |test: fn(&&Judgement) -> bool| {
        100.0 * judgements.iter().filter(test).count() as f64 / examples.len() as f64
    };
    let valid = percent(|judgement| matches!(judgement, Judgement::Valid));
    let invalid = percent(|judgement| matches!(judgement, Judgement::Invalid(_)));
    println!("{what}: {} rows, {valid:.3}% valid, {invalid:.3}% invalid", examples.len());
    (valid, invalid)
}

/// Drops one target token of each row, or replaces it with one from another row.
fn assert_damage_is_found(procedure: &Procedure, examples: &Examples) {
    let pairs = pairs(examples);
    let mut random = rand_pcg::Pcg64::seed_from_u64(0);
    let pool: Vec<&str> = pairs.iter().step_by(7).flat_map(|pair| pair.1.split(' ')).collect();
    let damaged = Examples::from_pairs(pairs.iter().map(|&(source, target)| {
        let mut tokens: Vec<&str> = target.split(' ').collect();
        let at = random.random_range(0..tokens.len());
        let old = tokens.remove(at);
        if random.random_bool(0.5) {
            let mut others = pool[random.random_range(0..pool.len())..].iter().chain(&pool);
            tokens.insert(at, others.find(|other| **other != old).unwrap());
        }
        (source, tokens.join(" "))
    }));
    let (valid, invalid) = shares("damaged", procedure, &damaged);
    assert!(valid == 0.0 && invalid >= 99.0);
}

fn scan(bench: &Bench) {
    let procedure = Procedure::read("scan").unwrap();
    for split in ["around-right", "jump", "length", "mcd1"] {
        for half in ["train", "test"] {
            let name = format!("scan/{split}-{half}.txt");
            let examples = rows(bench.data.join(&name));
            assert_eq!(shares(&name, &procedure, &examples).0, 100.0);
            assert_damage_is_found(&procedure, &examples);
        }
    }
}

fn cogs(bench: &Bench) {
    let [train, test] = ["cogs/train.tsv", "cogs/gen.tsv"].map(|name| rows(bench.data.join(name)));
    let started = std::time::Instant::now();
    let procedure = trained("cogs", &train);
    assert!(shares("gen.tsv", &procedure, &test).0 >= 99.5);
    println!("learning and judging took {:?}", started.elapsed());
    assert_eq!(shares("train.tsv", &procedure, &train).0, 100.0);
    assert_damage_is_found(&procedure, &test);
}

fn assert_frames_are_refuted(procedure: &Procedure) {
    let wrong = Examples::from_pairs([
        ("Emma helped .", "help . agent ( x _ 1 , Emma )"),
        ("A cake was ate .", "cake ( x _ 1 ) AND eat . theme ( x _ 3 , x _ 1 )"),
        ("Emma eaten Ava .", "eat . agent ( x _ 1 , Emma ) AND eat . theme ( x _ 1 , Ava )"),
        ("Emma froze .", "freeze . agent ( x _ 1 , Emma )"),
        ("Emma slept Ava .", "sleep . agent ( x _ 1 , Emma ) AND sleep . theme ( x _ 1 , Ava )"),
        ("Emma ate .", "eat . agent ( x _ 1 , Liam )"),
    ]);
    // A word may be of a class that it was never seen in, so only the last is shown to be wrong.
    let (valid, invalid) = shares("wrong frames", procedure, &wrong);
    assert_eq!((valid, invalid.round()), (0.0, 17.0));
}

fn cogs_frames(bench: &Bench) {
    assert_frames_are_refuted(&trained("cogs", &rows(bench.data.join("cogs/train.tsv"))));
}

fn noisy_cogs(bench: &Bench) {
    let [train, test] = ["cogs/train.tsv", "cogs/gen.tsv"].map(|name| rows(bench.data.join(name)));
    let mut noisy = pairs(&train);
    let mut random = rand_pcg::Pcg64::seed_from_u64(0);
    for row in rand::seq::index::sample(&mut random, noisy.len(), noisy.len() / 100) {
        noisy[row].1 = noisy[random.random_range(0..noisy.len())].1;
    }
    noisy.push(("Emma helped .", "help . agent ( x _ 1 , Emma )"));
    noisy.push(("Emma ate .", "eat . agent ( x _ 1 , Liam )"));
    let procedure = trained("cogs", &Examples::from_pairs(noisy));
    assert!(shares("gen.tsv", &procedure, &test).0 >= 99.0);
    assert_frames_are_refuted(&procedure);
    assert_damage_is_found(&procedure, &test);
}

fn agreement(bench: &Bench) {
    for (name, train) in [("cogs", "cogs/train.tsv"), ("scan", "scan/jump-train.txt")] {
        let procedure = trained(name, &rows(bench.data.join(train)));
        bench.run(&format!("induce data/{train} --recipe paper -o paper.toml")).exits(0);
        let methods = [
            "--lexicon paper.toml",
            "--method substitute",
            "--method substitute --lexicon paper.toml",
        ];
        for method in methods {
            bench.run(&format!("augment data/{train} {method} --count 10000 -o out.tsv")).exits(0);
            let made = rows(bench.folder.path("out.tsv"));
            let disputed = disputed(bench, name, train, &procedure, &made);
            println!("{name} {method}: {disputed} of {} verdicts differ", made.len());
            assert!(disputed * 100 <= made.len());
        }
    }
}

/// The judge gives only counts, so it is shown the rows of each verdict apart.
fn disputed(
    bench: &Bench,
    name: &str,
    train: &str,
    procedure: &Procedure,
    made: &Examples,
) -> usize {
    let mut files = [String::new(), String::new(), String::new()];
    for ((source, target), judgement) in pairs(made).into_iter().zip(procedure.judge(made).unwrap())
    {
        let verdict = match judgement {
            Judgement::Valid => 0,
            Judgement::Invalid(_) => 1,
            // The judge takes the training rows to show all of a word's classes.
            Judgement::Unknown(it) if it.cause == "a learned word in a new class" => 1,
            Judgement::Unknown(_) => 2,
        };
        files[verdict] += &format!("{source}\t{target}\n");
    }
    let mut disputed = 0;
    for (verdict, file) in files.iter().enumerate().filter(|(_, file)| !file.is_empty()) {
        bench.folder.write("part.tsv", file);
        let score = bench.score(&format!("pairs {name} part.tsv data/{train}"));
        for (reason, count) in score["reasons"].as_object().unwrap() {
            let theirs = match reason.as_str() {
                "ok" | "selection" => 0,
                "oov" => 2,
                _ => 1,
            };
            disputed += if theirs == verdict { 0 } else { count.as_u64().unwrap() as usize };
        }
    }
    disputed
}
