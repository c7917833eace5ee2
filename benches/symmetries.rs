//! `lexsym symmetries` beside Traces and bliss, in one run: on the graphs in the data's `graphs/`, and on
//! the judges' lexicons. An argument, `graphs` or `lexicons`, picks one of the two.
//!
//! It needs `bash`, `bliss` and `dreadnaut` on the path. Times are CPU times of whole processes. The
//! peers get each lexicon as a coloured graph, and making that graph is not counted against them.

mod common;

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Command;

use common::{data_folder, lexsym, seconds};
use flate2::read::GzDecoder;

const PROGRAMS: [&str; 3] = ["lexsym", "Traces", "bliss"];
const LIMIT_SECONDS: u32 = 10;

/// The CPU seconds of each program, if it finished within the limit.
type Row = [Option<f64>; 3];

/// The mean CPU seconds of some runs, if all succeed, and what the last one printed.
fn run(command: &Command, input: &Path, runs: u32) -> Option<(f64, String)> {
    let printed = tempfile::NamedTempFile::new().unwrap();
    let script = format!(
        r#"ulimit -c 0 -t {LIMIT_SECONDS}
        for _ in {{1..{runs}}}; do "$@" < "$INPUT" > "$OUTPUT" || exit; done; times"#
    );
    let mut shell = Command::new("bash");
    shell.args(["-c", &script, "bash"]).arg(command.get_program()).args(command.get_args());
    let shell = shell.env("INPUT", input).env("OUTPUT", printed.path()).output().unwrap();
    assert_ne!(shell.status.code(), Some(127), "{command:?} is not installed");
    let seconds = |time: &str| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m')?;
        Some(60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?)
    };
    let times = String::from_utf8(shell.stdout).unwrap();
    let total: f64 = times.lines().nth(1)?.split(' ').map(seconds).sum::<Option<f64>>()?;
    Some((total / f64::from(runs), fs::read_to_string(printed).unwrap()))
}

/// As [`run`], with enough runs for the shell's clock.
fn solve(command: &Command, input: &Path) -> Option<(f64, String)> {
    let once = run(command, input, 1)?;
    match (0.3 / once.0.max(0.001)) as u32 {
        0 | 1 => Some(once),
        runs => run(command, input, runs),
    }
}

/// The logarithm of the number after `label`, which may be too large for a float.
fn log10_after(text: &str, label: &str) -> f64 {
    let rest = text.split_once(label).expect(label).1;
    let number = rest.split([';', ' ', '\t', '\n']).find(|word| !word.is_empty()).unwrap();
    let (digits, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa: f64 = format!("0.{whole}{fraction}").parse().unwrap();
    mantissa.log10() + whole.len() as f64 + exponent.parse::<f64>().unwrap()
}

/// Times the programs on one input, prints the times, and checks that they agree on the order.
fn compare(name: &str, lexicon: &Path, graph: &Path) -> Row {
    let script = graph.with_extension("dre");
    fs::write(&script, traces_script(&fs::read_to_string(graph).unwrap())).unwrap();
    let ours = solve(lexsym().arg("symmetries").arg(lexicon).arg("--json"), lexicon);
    let (ours, report) = ours.unwrap_or_else(|| panic!("lexsym does not finish {name}"));
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let peer = |command: &Command, label: &str| {
        let (time, printed) = solve(command, &script)?;
        let (theirs, ours) =
            (log10_after(&printed, label), report["order_log10"].as_f64().unwrap());
        assert!(
            (theirs - ours).abs() < 1e-4,
            "{name}: {command:?} gives 10^{theirs}, not 10^{ours}"
        );
        Some(time)
    };
    let row = [
        Some(ours),
        peer(&Command::new("dreadnaut"), "grpsize="),
        peer(Command::new("bliss").arg(graph), "|Aut|:"),
    ];
    let cell = |time: Option<f64>| time.map_or("-".to_owned(), |time| format!("{:.1}", 1e3 * time));
    print_row(name, row.map(cell));
    row
}

fn print_row(name: &str, cells: [impl std::fmt::Display; 3]) {
    let [lexsym, traces, bliss] = cells;
    println!("{name:20} {lexsym:>8} {traces:>8} {bliss:>8}");
}

fn summarise(rows: &[Row]) {
    for (column, program) in PROGRAMS.into_iter().enumerate() {
        let pairs: Vec<(f64, f64)> =
            rows.iter().filter_map(|row| row[0].zip(row[column])).collect();
        let logarithms: f64 = pairs.iter().map(|(ours, theirs)| (ours / theirs).ln()).sum();
        println!(
            "{program} solves {} in {:.2} s; on those lexsym takes {:.2} s, and by geometric mean {:.2} times as long",
            pairs.len(),
            pairs.iter().map(|pair| pair.1).sum::<f64>(),
            pairs.iter().map(|pair| pair.0).sum::<f64>(),
            (logarithms / pairs.len() as f64).exp(),
        );
    }
}

/// A DIMACS graph as a script for dreadnaut, with nothing printed but the result.
fn traces_script(dimacs: &str) -> String {
    let (mut colours, mut neighbours) = (Vec::new(), Vec::<Vec<usize>>::new());
    for line in dimacs.lines() {
        let numbers: Vec<usize> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
        match (line.bytes().next(), &numbers[..]) {
            (Some(b'p'), &[size, _]) => {
                (colours, neighbours) = (vec![0; size], vec![Vec::new(); size])
            }
            (Some(b'n'), &[vertex, colour]) => colours[vertex - 1] = colour,
            (Some(b'e'), &[a, b]) => neighbours[a - 1].push(b - 1),
            (Some(b'c') | None, _) => {}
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
        "At -a -m n={} g\n{}.\nf=[{}]\nx\nq\n",
        colours.len(),
        rows.join(";\n"),
        cells.join("|\n")
    )
}

fn graphs(scratch: &Path) -> Vec<Row> {
    let entries = fs::read_dir(data_folder().join("graphs")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let time = |path: &Path| {
        let name = path.file_name()?.to_str()?.strip_suffix(".dimacs.gz")?;
        let graph = scratch.join(format!("{name}.dimacs"));
        let mut text = GzDecoder::new(File::open(path).unwrap());
        io::copy(&mut text, &mut File::create(&graph).unwrap()).unwrap();
        Some(compare(name, &graph, &graph))
    };
    paths.iter().filter_map(|path| time(path)).collect()
}

fn lexicons(scratch: &Path) -> Vec<Row> {
    let maker = data_folder().join("../judges/make_lexicons.py");
    seconds(Command::new("python3").arg("-B").arg(maker).arg(scratch), 1);
    let cases = fs::read_to_string(scratch.join("expected.tsv")).unwrap();
    let time = |name: &str| {
        let file = |extension| scratch.join(name).with_extension(extension);
        compare(name, &file("json"), &file("dimacs"))
    };
    cases.lines().skip(1).filter_map(|case| case.split('\t').next()).map(time).collect()
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, time) in [("graphs", graphs as fn(&Path) -> Vec<Row>), ("lexicons", lexicons)] {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            print_row("CPU milliseconds", PROGRAMS);
            summarise(&time(tempfile::tempdir().unwrap().path()));
        }
    }
}
