//! Seeded changes to certificates, and what the two checkers say of them.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use super::Folder;

/// `proofs/check` builds it.
pub const LEAN_CHECKER: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/proofs/.lake/build/bin/check-certificate");

/// A certificate's lines: the header, the premises and the claims.
pub struct Lines(pub Vec<Value>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|line| format!("{line}\n")).collect()
    }

    fn first_row(&self) -> usize {
        self.0.iter().position(|line| line.get("row").is_some()).unwrap_or(self.0.len())
    }

    /// The same premises with so many rows that have a witness, each changed. One that is not comes
    /// first, since a malformed line there would stop the check.
    pub fn with_changed_rows(&self, count: usize, seed: u64) -> Self {
        let (start, rows) = self.0.split_at(self.first_row());
        let rows =
            Vec::from_iter(rows.iter().map(|it| &it["row"]).filter(|it| it["cause"].is_null()));
        let (mut lines, random) = (start.to_vec(), &mut Pcg64::seed_from_u64(seed));
        lines[0]["certificate"]["rows"] = (count + 1).into();
        for index in 0..=count {
            let old = *rows.choose(random).unwrap();
            let mut row = old.clone();
            while index > 0 && row == *old {
                change_row(&mut row, rows.choose(random).unwrap(), random);
                row["index"] = old["index"].clone();
            }
            row["index"] = index.into();
            lines.push(json!({ "row": row }));
        }
        Self(lines)
    }

    /// With one change to a line that is neither the header nor a row.
    pub fn with_changed_premise(&self, seed: u64) -> Self {
        let (mut lines, random) = (self.0.clone(), &mut Pcg64::seed_from_u64(seed));
        let at = random.random_range(1..self.first_row());
        while lines[at] == self.0[at] {
            let other = &self.0[random.random_range(1..self.first_row())];
            change(lines[at].as_object_mut().unwrap().values_mut().next().unwrap(), other, random);
        }
        Self(lines)
    }

    /// The texts of the rows that claim to have evidence, and are on none of these lines.
    pub fn accepted(&self, refuted: &BTreeSet<usize>) -> Vec<Vec<String>> {
        let rows = (1..).zip(&self.0).filter(|it| !refuted.contains(&it.0)).map(|it| &it.1["row"]);
        let has_evidence = |row: &&Value| {
            matches!(row["claim"].as_str(), Some("valid" | "checked" | "preserves-lexicon"))
        };
        rows.filter(has_evidence)
            .map(|row| serde_json::from_value(row["texts"].clone()).unwrap())
            .collect()
    }
}

/// Half of the changes are what a forger would try: the row and its witness change together.
fn change_row(row: &mut Value, other: &Value, random: &mut Pcg64) {
    let text = random.random_range(0..row["texts"].as_array().unwrap().len());
    let edit = row["image"]["edits"].as_array().and_then(|it| it.choose(random)).cloned();
    let is_image = edit.is_some();
    match (random.random_range(0..10), edit) {
        (0, _) => row["texts"][text] = other["texts"][text].clone(),
        (1, _) => (row["texts"], row["claim"]) = (other["texts"].clone(), "valid".into()),
        // Another word in one place, with an edit that says so.
        (2 | 3, Some(edit)) => {
            let (position, old) = (edit[0].as_u64().unwrap() as usize, edit[2].as_str().unwrap());
            let new = other["image"]["edits"][0][2].as_str().unwrap_or("x");
            row["texts"][position] =
                row["texts"][position].as_str().unwrap().replacen(old, new, 1).into();
            let edits = row["image"]["edits"].as_array_mut().unwrap();
            edits.iter_mut().find(|it| **it == edit).unwrap()[2] = new.into();
        }
        // Another source with its own tree, and the old target.
        (2 | 3, None) => {
            (row["texts"][0], row["derivation"]) =
                (other["texts"][0].clone(), other["derivation"].clone())
        }
        (4, _) => {
            row["claim"] =
                (*["valid", "checked", "preserves-lexicon"].choose(random).unwrap()).into()
        }
        (5, _) => change(&mut row["texts"], &other["texts"], random),
        _ if is_image => change(&mut row["image"], &other["image"], random),
        (6 | 7, _) if row["steps"].is_array() => change(&mut row["steps"], &other["steps"], random),
        (6, _) => change(row, other, random),
        _ => change(&mut row["derivation"], &other["derivation"], random),
    }
}

/// Changes one part, chosen by walking down. `other` gives the words that may come in.
fn change(value: &mut Value, other: &Value, random: &mut Pcg64) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            let [at, to] = [(); 2].map(|()| random.random_range(0..items.len()));
            match random.random_range(0..12) {
                0 => _ = items.remove(at),
                1 => items.insert(to, items[at].clone()),
                2 => items.swap(at, to),
                _ => change(&mut items[at], other, random),
            }
        }
        Value::Object(fields) if !fields.is_empty() => {
            let key = fields.keys().nth(random.random_range(0..fields.len())).unwrap().clone();
            match random.random_range(0..15) {
                0 => _ = fields.remove(&key),
                _ => change(&mut fields[&key], other, random),
            }
        }
        Value::Number(number) => {
            let old = number.as_i64().unwrap();
            let small = random.random_range(0..30);
            *value = (*[old + 1, old - 1, small, small, 1 << 31].choose(random).unwrap()).into();
        }
        Value::String(text) => {
            let (mut words, other) = (Vec::from_iter(text.split(' ')), other.to_string());
            let others = Vec::from_iter(
                other.split([' ', '"']).filter(|it| it.starts_with(char::is_alphanumeric)),
            );
            let [at, to] = [(); 2].map(|()| random.random_range(0..words.len()));
            match random.random_range(0..6) {
                0 => _ = words.remove(at),
                1 => words.insert(at, words[to]),
                2 => words.swap(at, to),
                3 => words.insert(at, ""),
                _ => words[at] = others.choose(random).unwrap_or(&"x"),
            }
            *value = words.join(" ").into();
        }
        Value::Bool(truth) => *truth = !*truth,
        _ => *value = [json!(0), json!([]), json!([0])].choose(random).unwrap().clone(),
    }
}

/// For each file, the lines that `check-certificate --alone` refutes.
pub fn refuted_by_rust(folder: &Folder, names: &[String]) -> Vec<BTreeSet<usize>> {
    let run = folder.run(&format!("check-certificate --alone --json {}", names.join(" ")));
    assert!(matches!(run.code, 0 | 1), "{run:?}");
    let lines = |report: &str| {
        let report: Value = serde_json::from_str(report).unwrap();
        report["refuted"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["line"].as_u64().unwrap() as usize)
            .collect()
    };
    run.out.lines().map(lines).collect()
}

/// What the Lean executable prints.
pub fn said_by_lean(folder: &Folder, names: &[String]) -> String {
    assert!(Path::new(LEAN_CHECKER).exists(), "run this test through proofs/check");
    let run = Command::new(LEAN_CHECKER).args(names).current_dir(folder.path("")).output().unwrap();
    assert!(matches!(run.status.code(), Some(0 | 1)), "{run:?}");
    String::from_utf8(run.stdout).unwrap()
}

/// For each file, the lines that both checkers refute. They must be the same.
#[track_caller]
pub fn refuted_by_both(folder: &Folder, names: &[String]) -> Vec<BTreeSet<usize>> {
    let (of_rust, said) = (refuted_by_rust(folder, names), said_by_lean(folder, names));
    assert_eq!(of_rust.len(), names.len());
    for (name, of_rust) in names.iter().zip(&of_rust) {
        let own =
            Vec::from_iter(said.lines().filter_map(|it| it.strip_prefix(name)?.strip_prefix(": ")));
        let number = |it: &&str| it.strip_prefix("line ")?.split(':').next()?.parse().ok();
        let of_lean = BTreeSet::<usize>::from_iter(own.iter().filter_map(number));
        assert_eq!(of_lean.is_empty(), own[0].starts_with("accepted"), "{own:?}");
        if let Some(line) = of_lean.symmetric_difference(of_rust).next() {
            let text = folder
                .read(name)
                .lines()
                .nth(line - 1)
                .map(|it| String::from_iter(it.chars().take(2000)));
            panic!(
                "{name}: line {line}: Rust refutes {:?}, and Lean {:?}: {text:?}",
                of_rust.first(),
                own.iter().find(|it| number(it) == Some(*line))
            );
        }
    }
    of_rust
}
