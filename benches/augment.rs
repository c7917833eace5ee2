//! The whole `augment` job on COGS and on whole records, as a ratio to `LC_ALL=C wc -w` in the same run, and how
//! its time and memory grow. `verify` with no spec, as a ratio to that job.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{cost, data_folder, lexsym, seconds};

/// Slots, tool calls and SQL.
const RECORDS: [&str; 10] = [
    "xsid/en.conll",
    "xsid/de.conll",
    "wnut/train.conll",
    "slurp/devel.jsonl",
    "topv2/train.tsv",
    "rasa/nlu.yml",
    "snips/train.seq.in",
    "toolcalls/bfcl.jsonl",
    "toolcalls/glaive.json",
    "geo-sql/questions.jsonl",
];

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

/// Rows in which each of so many names fills some of five frames.
fn names(count: usize, frames_each: usize) -> String {
    const FRAMES: [(&str, &str); 5] = [
        ("call @ now", "call"),
        ("where is @", "find"),
        ("send @ a note", "note"),
        ("block @", "block"),
        ("invite @ to lunch", "invite"),
    ];
    let row = |(name, frame): (usize, usize)| {
        let (source, verb) = FRAMES[frame % FRAMES.len()];
        format!("{}\t{verb}(n{name})\n", source.replace('@', &format!("n{name}")))
    };
    // With three frames each, all names have the same ones, and no swap is left.
    let first = |name: usize| if frames_each == 3 { 0 } else { name };
    (0..count)
        .flat_map(|name| (0..frames_each).map(move |nth| (name, first(name) + nth)))
        .map(row)
        .collect()
}

/// The least CPU seconds and peak megabytes of three runs, by GNU time.
fn least_cost(command: &Command) -> (f64, f64) {
    let runs = [(); 3].map(|()| cost(command));
    runs.into_iter()
        .fold((f64::MAX, f64::MAX), |least, run| (least.0.min(run.0), least.1.min(run.1)))
}

fn main() {
    let train = data_folder().join("cogs/train.tsv");
    let scratch = tempfile::tempdir().unwrap();
    let (output, large) = (scratch.path().join("out.tsv"), scratch.path().join("large.tsv"));

    let (job, reading) = (seconds(&mut augment(&train, &output, None), 11), word_count(&train, 11));
    println!("whole job: {job:.3} s, {:.1} times wc of the input ({reading:.3} s)", job / reading);

    let mut million = augment(&train, &output, Some(1_000_000));
    let (writing, reading) = (seconds(&mut million, 5), word_count(&output, 5));
    let memory = cost(&million).1;
    println!(
        "a million rows: {writing:.2} s, {:.2} times wc of the output ({reading:.2} s), memory {memory:.0} MB",
        writing / reading
    );

    let database = data_folder().join("geo-sql/geography.sqlite");
    for file in RECORDS {
        let input = data_folder().join(file);
        let mut job = augment(&input, &scratch.path().join(input.file_name().unwrap()), None);
        if file.starts_with("geo-sql") {
            job.arg("--count=3000").arg("--database").arg(&database);
        }
        let (time, reading) = (least_cost(&job).0, word_count(&input, 11));
        println!("{file}: {time:.2} CPU s, {:.0} times wc", time / reading);
    }

    for file in
        ["cogs/train.tsv", "cogs-variable-free/train.tsv", "topv2/train.tsv", "wnut/train.conll"]
    {
        let input = data_folder().join(file);
        let made = scratch.path().join(input.file_name().unwrap());
        let making = least_cost(&augment(&input, &made, Some(100_000))).0;
        let verifying =
            least_cost(lexsym().arg("verify").arg(&made).arg("--against").arg(&input)).0;
        println!(
            "{file}: 100,000 rows are verified in {verifying:.2} CPU s, {:.1} times their making",
            verifying / making
        );
    }

    fs::write(&large, names(4000, 3)).unwrap();
    println!("no swap left: {:.2} CPU s", least_cost(&augment(&large, &output, Some(1))).0);

    // Repeated rows would be skipped, so larger inputs are made of new ones.
    let seed = data_folder().join("cogs-variable-free/train.tsv");
    let rows = |count| {
        seconds(&mut augment(&seed, &large, Some(count)), 1);
    };
    let words = |count| fs::write(&large, names(count, 2)).unwrap();
    for (what, usual, write) in
        [("rows", 60_000, &rows as &dyn Fn(usize)), ("words", 10_000, &words)]
    {
        let [small, big] = [usual, 10 * usual].map(|size| {
            write(size);
            least_cost(&augment(&large, &output, None))
        });
        println!(
            "{} {what}: {:.2} CPU s, {:.1} times a tenth's; {:.0} MB, {:.1} times a tenth's and {:.1} times the file",
            10 * usual,
            big.0,
            big.0 / small.0,
            big.1,
            big.1 / small.1,
            big.1 * 1e6 / fs::metadata(&large).unwrap().len() as f64
        );
    }
}
