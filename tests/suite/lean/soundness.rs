//! The condition of `soundness` against its Lean model, which `image_derivable` is about.

mod cases;
mod overlay;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::{env, thread};

use serde_json::{Value, json};

use crate::common::Folder;
use cases::{Case, Piece};

const CASES: usize = 2000;
/// Of each outcome that is counted.
const FEWEST: usize = 20;
/// Set for the run of this test that only prints what the command says.
const PRINT_RESULTS: &str = "LEXSYM_TEST_PRINT_RESULTS";
const PROVED: &str = "proved";

/// Each of the model's obstacles, after a part of the message that names it.
const OBSTACLES: [(&str, &str); 7] = [
    ("which the lexicon can move", "literal"),
    ("depends on", "relation"),
    ("writes a word that", "solved"),
    ("as another symbol", "solved"),
    ("has a condition on a word that", "hidden"),
    ("can turn one into the other", "word"),
    ("which is not its meaning", "meaning"),
];

/// Runs the command on each case, in this process. A process for each would take most of the time.
fn print_results() {
    let cases: Vec<(String, String, bool)> =
        serde_json::from_str(&fs::read_to_string("specs.json").unwrap()).unwrap();
    // The test runner has begun a line.
    println!();
    for (spec, lexicon, is_whole) in cases {
        fs::write("g.toml", spec).unwrap();
        fs::write("l.toml", lexicon).unwrap();
        let line = "lexsym soundness d.tsv --lexicon l.toml --composition g.toml --count 0 --json --threads 1";
        lexsym::run_command(line.split(' ').chain((!is_whole).then_some("--local")));
    }
}

/// For each case, the first obstacle that the command meets. This test runs itself to get its output.
fn rust_obstacles(folder: &Folder) -> Vec<Option<String>> {
    let output = Command::new(env::current_exe().unwrap())
        .args(["lean::soundness::", "--ignored", "--nocapture"])
        .env(PRINT_RESULTS, "1")
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let results = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let obstacles = Vec::from_iter(results.map(|it| it["obstacle"].as_str().map(str::to_owned)));
    assert_eq!(obstacles.len(), CASES, "{}", String::from_utf8_lossy(&output.stderr));
    obstacles
}

/// For each case, a line with all of the model's obstacles.
fn lean_obstacles(folder: &Folder) -> String {
    let output = Command::new("lake")
        .args(["env", "lean", "--run"])
        .arg(folder.path("Main.lean"))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/proofs"))
        .stdin(File::open(folder.path("overlays.jsonl")).unwrap())
        .stderr(Stdio::inherit())
        .output()
        .expect("cannot start `lake`: run this test through proofs/check");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.lines().count() == CASES, "Lean failed:\n{text}");
    text
}

#[test]
#[ignore = "needs Lean: run proofs/check"]
fn the_condition_of_soundness_and_its_lean_model_give_the_same_verdicts() {
    if env::var_os(PRINT_RESULTS).is_some() {
        return print_results();
    }
    let cases = Vec::from_iter((0..).filter_map(Case::generate).take(CASES));
    let specs = cases.iter().map(|it| json!([it.spec, it.lexicon, it.is_whole]));
    let folder = Folder::with(&[
        ("d.tsv", "a\tb\n"),
        ("specs.json", &Value::from_iter(specs).to_string()),
        ("overlays.jsonl", &String::from_iter(cases.iter().map(|it| format!("{}\n", it.overlay)))),
        ("Main.lean", "import Tools.Obstacles\ndef main := Lexsym.Soundness.Obstacles.main"),
    ]);
    let (messages, model) = thread::scope(|scope| {
        let model = scope.spawn(|| lean_obstacles(&folder));
        (rust_obstacles(&folder), model.join().unwrap())
    });

    let mut counts = BTreeMap::<String, usize>::new();
    for ((case, message), all) in cases.iter().zip(&messages).zip(model.lines()) {
        let outcome = message.as_ref().map_or(PROVED, |message| {
            OBSTACLES.iter().find(|it| message.contains(it.0)).map_or("text", |it| it.1)
        });
        assert!(
            if outcome == PROVED { all.is_empty() } else { all.split(' ').any(|it| it == outcome) },
            "Rust: {message:?}\nLean: {all}\nwhole: {}\n\n{}\n\n{}",
            case.is_whole,
            case.spec,
            case.lexicon
        );
        let mut count =
            |name: String, holds| *counts.entry(name).or_default() += usize::from(holds);
        // An obstacle that is never the only one could be left out of either side.
        for (_, name) in OBSTACLES.iter().filter(|it| it.0 != "writes a word that") {
            count(format!("refused: {name}"), outcome == *name);
            count(format!("refused: {name} alone"), all == *name);
        }
        for (name, holds) in traits(case) {
            count(format!("proved: {name}"), outcome == PROVED && holds);
        }
    }

    // Agreement means little unless the corpus reaches every verdict, by every route.
    let proved = messages.iter().filter(|it| it.is_none()).count();
    println!("{proved:5} proved, of {CASES}");
    counts.iter().for_each(|(name, count)| println!("{count:5} {name}"));
    assert!((30..=70).contains(&(100 * proved / CASES)));
    assert!(counts.values().all(|&count| count >= FEWEST), "an outcome is too rare");
}

fn traits(case: &Case) -> [(&'static str, bool); 10] {
    let has = |test: &dyn Fn(&Piece) -> bool| {
        case.rules.iter().flat_map(|it| it.parts.iter().flatten().flatten().flatten()).any(test)
    };
    let mut conditions = case.rules.iter().flat_map(|rule| {
        rule.conditions.iter().map(|(name, variables)| {
            let is_hidden = |&it: &usize| it >= rule.holes().len() && !rule.writes(it);
            (["gender", "number"].contains(&name.as_str()), variables.iter().any(is_hidden))
        })
    });
    [
        ("whole", case.is_whole),
        ("local", !case.is_whole),
        ("another lexicon", !case.spec.starts_with(&format!("{}grammar", case.lexicon))),
        ("several parts", has(&|it| matches!(it, Piece::Part(_, 1..)))),
        ("positions", has(&|it| matches!(it, Piece::Position(_)))),
        ("solved variables", has(&|it| matches!(it, Piece::Solved(_)))),
        ("agree", case.rules.iter().any(|it| it.agrees)),
        ("conditions on the row", conditions.clone().any(|it| !it.1)),
        ("hidden attributes", conditions.clone().any(|it| it == (true, true))),
        ("other hidden variables", conditions.any(|it| it == (false, true))),
    ]
}
