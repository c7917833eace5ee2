//! Every method on SCAN, COGS and GeoQuery: the table of `docs/measurements/new-shapes.md`.

mod common;

use common::{cpu_seconds, data_folder, enter_scratch, lexsym, score};
use serde_json::Value;

const METHODS: [&str; 9] =
    ["swap", "group", "local", "archer", "grammar", "substitute", "geca", "subs", "scfg"];

fn main() {
    let _scratch = enter_scratch();
    let data = |name| data_folder().join(name).display().to_string();
    score(&["split", &data("geo/EN.csv"), "query", "."]);
    println!(
        "| Data | Method | Rows | Correct | Test rows | Unseen templates | Inter | Intra | CPU |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let (scan, cogs) = (
        ["scan/mcd1-train.txt", "scan/mcd1-test.txt"],
        ["cogs-variable-free/train.tsv", "cogs-variable-free/gen.tsv"],
    );
    for (name, judge, [train, test]) in [
        ("SCAN", "scan", scan.map(data)),
        ("COGS", "cogs-variable-free", cogs.map(data)),
        ("GEO", "funql", ["train.csv", "test.csv"].map(String::from)),
    ] {
        for method in METHODS {
            let cells = measure(method, judge, &train, &test);
            println!(
                "| {name} | `{method}` | {} |",
                cells.unwrap_or("declines | | | | | |".into())
            );
        }
    }
}

fn measure(method: &str, judge: &str, train: &str, test: &str) -> Option<String> {
    let flags = ["--method", method, "--count", "10000", "-o", "out.tsv"];
    let seconds = cpu_seconds(lexsym().args(["augment", train]).args(flags))?;
    let correct = match judge {
        "funql" => score(&[judge, "out.tsv", train, test])["typed_and_named_percent"].take(),
        _ => score(&["pairs", judge, "out.tsv", train])["correct_percent"].take(),
    };
    let report =
        lexsym().args(["report", "out.tsv", "--against", train, "--test", test, "--json"]).output();
    let report: Value = serde_json::from_slice(&report.unwrap().stdout).unwrap();
    let (made, coverage) = (&report["outputs"][0], &report["outputs"][0]["coverage"]);
    let percent = |value: &Value| value.as_f64().map_or("-".to_owned(), |it| format!("{it:.1}%"));
    let diversity = |kind: &str| made["fields"][0]["diversity"][kind].as_f64().unwrap_or(f64::NAN);
    Some(format!(
        "{} | {} | {} | {} | {:.2} | {:.2} | {seconds:.1} s",
        made["rows"],
        percent(&correct),
        percent(&coverage["rows"]["percent"]),
        percent(&coverage["fields"][1]["unseen_templates"]["percent"]),
        diversity("inter"),
        diversity("intra"),
    ))
}
