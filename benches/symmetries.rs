//! `lexsym symmetries` beside bliss, nauty and Traces, on the judges' lexicons, in one run.
//!
//! It needs `bliss`, `dreadnaut` and `timeout` on the path. The peers get each lexicon as a coloured
//! graph, and making that graph is not counted against them.

mod common;

use std::fmt::Write as _;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use common::{data_folder, lexsym, seconds};

const LIMIT_SECONDS: &str = "10";

/// The time of a run that finished within the limit and printed `done`.
fn solve(command: &Command, input: Option<&Path>, done: &str) -> Option<f64> {
    let mut limited = Command::new("timeout");
    limited
        .arg(LIMIT_SECONDS)
        .arg(command.get_program())
        .args(command.get_args())
        .stderr(Stdio::null());
    limited.stdin(input.map_or(Stdio::null(), |path| File::open(path).unwrap().into()));
    let start = Instant::now();
    let output = limited.output().unwrap();
    let time = start.elapsed().as_secs_f64();
    assert_ne!(output.status.code(), Some(127), "{command:?} is not installed");
    (output.status.success() && String::from_utf8_lossy(&output.stdout).contains(done))
        .then_some(time)
}

/// A DIMACS graph as a script for dreadnaut, with nothing printed but the result.
fn dreadnaut_script(dimacs: &str, mode: &str) -> String {
    let (mut colours, mut neighbours) = (Vec::new(), Vec::<Vec<usize>>::new());
    for line in dimacs.lines() {
        let numbers: Vec<usize> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
        match (line.as_bytes()[0], &numbers[..]) {
            (b'p', &[size, _]) => (colours, neighbours) = (vec![0; size], vec![Vec::new(); size]),
            (b'n', &[vertex, colour]) => colours[vertex - 1] = colour,
            (b'e', &[a, b]) => neighbours[a - 1].push(b - 1),
            _ => panic!("not DIMACS: {line}"),
        }
    }
    let list = |vertices: &[usize]| {
        vertices.iter().fold(String::new(), |mut text, vertex| {
            write!(text, "{vertex} ").unwrap();
            text
        })
    };
    let mut by_colour: Vec<usize> = (0..colours.len()).collect();
    by_colour.sort_by_key(|&vertex| colours[vertex]);
    let cells: Vec<String> =
        by_colour.chunk_by(|&a, &b| colours[a] == colours[b]).map(list).collect();
    let rows: Vec<String> = neighbours.iter().map(|row| list(row)).collect();
    format!(
        "{mode} -a -m n={} g\n{}.\nf=[{}]\nx\nq\n",
        colours.len(),
        rows.join(";\n"),
        cells.join("|\n")
    )
}

fn main() {
    for name in ["alchemy", "scan"] {
        println!(
            "symmetries {name}: {:.1} ms",
            1000.0 * seconds(lexsym().args(["symmetries", name]), 21)
        );
    }
    let scratch = tempfile::tempdir().unwrap();
    let (folder, script) = (scratch.path(), scratch.path().join("script"));
    seconds(
        Command::new("python3")
            .arg("-B")
            .arg(data_folder().join("../judges/make_lexicons.py"))
            .arg(folder),
        1,
    );

    let mut times: Vec<[Option<f64>; 4]> = Vec::new();
    println!("{:20} {:>8} {:>8} {:>8} {:>8}", "seconds", "lexsym", "bliss", "nauty", "Traces");
    for case in fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let name = case.split('\t').next().unwrap();
        let (lexicon, graph) =
            (folder.join(format!("{name}.json")), folder.join(format!("{name}.dimacs")));
        let dreadnaut = |mode: &str| {
            fs::write(&script, dreadnaut_script(&fs::read_to_string(&graph).unwrap(), mode))
                .unwrap();
            solve(&Command::new("dreadnaut"), Some(&script), "grpsize=")
        };
        let row = [
            solve(
                lexsym().arg("symmetries").arg(&lexicon).arg("--json"),
                None,
                "\"complete\":true",
            ),
            solve(Command::new("bliss").arg(&graph), None, "|Aut|"),
            dreadnaut("As"),
            dreadnaut("At"),
        ];
        println!(
            "{name:20} {}",
            row.map(|time| time.map_or(format!("{:>8}", "-"), |time| format!("{time:8.3}")))
                .join(" ")
        );
        times.push(row);
    }
    for (column, program) in ["lexsym", "bliss", "nauty", "Traces"].into_iter().enumerate() {
        let solved = || times.iter().filter(|row| row[column].is_some());
        let total =
            |column: usize| solved().map(|row| row[column].unwrap_or(f64::INFINITY)).sum::<f64>();
        println!(
            "{program}: solves {} in {:.2} s; lexsym takes {:.2} s on those, {:.3} times as long",
            solved().count(),
            total(column),
            total(0),
            total(0) / total(column)
        );
    }
}
