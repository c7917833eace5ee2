//! What checking witnesses adds to `verify`: the time to replay its certificate, beside the rest of its time.

mod common;

use std::fs;
use std::time::Instant;

use common::{data_folder, enter_scratch, lexsym, seconds};
use lexsym::Certificate;

const RUNS: usize = 9;

fn main() {
    let _scratch = enter_scratch();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    for (name, path) in [
        ("gen.tsv", "cogs/gen.tsv"),
        ("cogs.tsv", "cogs/train.tsv"),
        ("jump.txt", "scan/jump-train.txt"),
        ("test.txt", "scan/jump-test.txt"),
        ("scan.txt", "scan/length-train.txt"),
    ] {
        fs::copy(data_folder().join(path), name).unwrap();
    }
    fs::write("logic.toml", include_str!("../tests/stored/certificate-1/logic.toml")).unwrap();
    fs::write("logic.tsv", include_str!("../tests/stored/certificate-1/logic.tsv").repeat(1000))
        .unwrap();

    println!("| Rows | `verify` | Checking witnesses | It adds |\n|---|---|---|---|");
    for (rows, arguments) in [
        ("SCAN's length split, by its grammar", "scan.txt --composition scan"),
        (
            "COGS's generalisation set, by its grammar",
            "gen.tsv --composition cogs --against cogs.tsv",
        ),
        ("6,000 rows, most of which need equations", "logic.tsv --composition logic.toml"),
        ("SCAN's jump test set, as images", "test.txt --lexicon scan --against jump.txt"),
    ] {
        let verify = || {
            let mut command = lexsym();
            command
                .args(["verify", "--threads", "1", "--allow-unknown"])
                .args(arguments.split(' '));
            command
        };
        seconds(verify().args(["--certificate", "c.jsonl"]), 1);
        let (whole, certificate) =
            (seconds(&mut verify(), RUNS), Certificate::read("c.jsonl").unwrap());
        let mut times = [(); RUNS].map(|()| {
            let start = Instant::now();
            assert!(certificate.refuted_lines().is_empty());
            start.elapsed().as_secs_f64()
        });
        times.sort_by(f64::total_cmp);
        let checking = times[RUNS / 2];
        let added = 100.0 * checking / (whole - checking);
        println!("| {rows} | {whole:.3} s | {checking:.3} s | {added:.0}% |");
    }
}
