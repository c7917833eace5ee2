//! The whole `augment` job on COGS, as a ratio to `LC_ALL=C wc -w` in the same run.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{data_folder, lexsym, seconds};

fn word_count(file: &Path, runs: usize) -> f64 {
    seconds(Command::new("wc").env("LC_ALL", "C").arg("-w").arg(file), runs)
}

fn augment(input: &Path, output: &Path, count: Option<usize>) -> Command {
    let mut command = lexsym();
    command
        .arg("augment")
        .arg(input)
        .arg("-o")
        .arg(output)
        .args(count.map(|count| format!("--count={count}")));
    command
}

/// By GNU time, where that is installed.
fn peak_megabytes(command: &Command) -> Option<u64> {
    let output = Command::new("time")
        .args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args())
        .output()
        .ok()?;
    Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<u64>().ok()? / 1000)
}

fn main() {
    let train = data_folder().join("cogs/train.tsv");
    let scratch = tempfile::tempdir().unwrap();
    let (output, large) = (scratch.path().join("out.tsv"), scratch.path().join("large.tsv"));

    let (job, reading) = (seconds(&mut augment(&train, &output, None), 11), word_count(&train, 11));
    println!("whole job: {job:.3} s, {:.1} times wc of the input ({reading:.3} s)", job / reading);

    let mut million = augment(&train, &output, Some(1_000_000));
    let (writing, reading) = (seconds(&mut million, 5), word_count(&output, 5));
    let memory = peak_megabytes(&million).map_or("unknown".to_owned(), |peak| format!("{peak} MB"));
    println!(
        "a million rows: {writing:.2} s, {:.2} times wc of the output ({reading:.2} s), memory {memory}",
        writing / reading
    );

    // Repeated rows would be skipped, so the larger input is made of distinct ones.
    let text = fs::read_to_string(&train).unwrap();
    seconds(&mut augment(&train, &output, Some(9 * text.lines().count())), 1);
    fs::write(&large, text + &fs::read_to_string(&output).unwrap()).unwrap();
    let tenfold = seconds(&mut augment(&large, &output, None), 3);
    println!("ten times the input: {tenfold:.2} s, {:.1} times the whole job", tenfold / job);
}
