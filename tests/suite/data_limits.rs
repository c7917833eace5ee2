//! Data files at and past the limits of `docs/reference/limits.md`.

use crate::common::Folder;

const ROWS: &str = "walk\tWALK\njump\tJUMP\nwalk twice\tWALK WALK\n";
const NEW: &str = "jump twice\tJUMP JUMP\n";

#[test]
fn a_line_over_the_limit_is_refused_in_every_format() {
    let long = "a".repeat(16_000_001);
    let folder = Folder::with(&[("short.txt", "A\nB\n")]);
    folder.write("a.txt", &format!("b\n{long}\n"));
    for flags in ["", "--format tsv", "--format csv", "--skip-bad", "--targets short.txt"] {
        let run = folder.run(&format!("augment a.txt {flags}"));
        run.exits(2).says("a.txt: line 2: the line is over the limit of 16 MB");
    }
    folder.run("augment short.txt --targets a.txt").exits(2).says("a.txt: line 2: the line is");
    folder.write("a.json", &format!("[\n[\"{long}\"]]"));
    folder.run("augment a.json").exits(2).says("line 2: the record is over the limit of 16 MB");
}

#[test]
fn a_text_over_the_limit_is_a_bad_row() {
    let folder = Folder::with(&[("a.tsv", &format!("{ROWS}{}\tA\n", "a".repeat(2_000_001)))]);
    let cause = "a.tsv: line 4: the source (column 1) is over the limit of 2 MB";
    folder.run("augment a.tsv").exits(2).says(cause);
    assert_eq!(folder.run("augment a.tsv --skip-bad").exits(0).says(cause).out, NEW);
}

#[test]
fn a_row_may_have_ten_thousand_columns_and_no_more() {
    let file = |name: &str, width: usize| {
        let row = |line: &str| {
            let cells = Vec::from_iter(line.split('\t').chain(vec!["x"; width - 2]));
            match name {
                "a.tsv" => cells.join("\t"),
                "a.csv" => cells.join(","),
                _ => serde_json::to_string(&cells).unwrap(),
            }
        };
        Folder::with(&[(name, &Vec::from_iter(ROWS.lines().map(row)).join("\n"))])
    };
    for name in ["a.tsv", "a.csv", "a.jsonl"] {
        let line = format!("augment {name}");
        file(name, 10_000).run(&line).exits(0).says("JUMP JUMP");
        let run = file(name, 10_001).run(&line);
        run.exits(2).says("line 1: the row is over the limit of 10,000 columns");
    }
}

#[test]
fn an_object_with_ever_new_keys_is_one_column() {
    let record = |(nth, line): (usize, &str)| {
        let (source, target) = line.split_once('\t').unwrap();
        let keys = Vec::from_iter((0..4000).map(|key| format!("\"k{nth}_{key}\":1"))).join(",");
        format!("{{\"n\":{{{keys}}},\"pair\":{{\"a\":\"{source}\",\"b\":\"{target}\"}}}}\n")
    };
    let records = Vec::from_iter(ROWS.lines().enumerate().map(record));
    let folder = Folder::with(&[("a.jsonl", &records.concat())]);
    let expected = records[2].replace("walk", "jump").replace("WALK", "JUMP");
    assert_eq!(folder.run("augment a.jsonl --carry n").exits(0).out, expected);
    folder.run("augment a.jsonl -o b.csv").exits(0);
    assert!(folder.read("b.csv").starts_with("n,pair.a,pair.b\n"));
}

#[test]
fn a_file_over_the_limit_is_not_read() {
    let folder = Folder::with(&[]);
    std::fs::File::create(folder.path("a.tsv")).unwrap().set_len(4_000_000_001).unwrap();
    folder.run("augment a.tsv").exits(2).says("a.tsv: the file is over the limit of 4,000 MB");
}

#[test]
fn a_file_with_too_many_lines_is_refused() {
    let folder = Folder::with(&[("a.tsv", &"\n".repeat(50_000_001))]);
    folder.run("augment a.tsv").exits(2).says("over the limit of 50,000,000 lines");
}

/// Runs the command in an address space of 300 MB, for a minute of CPU time at most.
#[cfg(target_os = "linux")]
pub(crate) fn in_little_memory(folder: &Folder, line: &str) -> crate::common::Run {
    let script = format!("ulimit -v 293000 && ulimit -t 60 && exec \"$0\" {line} --threads 1");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, crate::common::LEXSYM]).current_dir(folder.path(""));
    // By default, glibc sets 64 MB of addresses aside for each thread.
    let output = shell.env("MALLOC_ARENA_MAX", "1").output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    crate::common::Run { code: output.status.code().unwrap_or(-1), out, err }
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_that_needs_more_memory_than_it_may_have_is_refused() {
    let folder = Folder::with(&[]);
    let refuses = |name: &str, flags: &str, need: &str| {
        let run = in_little_memory(&folder, &format!("augment {name} {flags} -o new.tsv")).exits(2);
        run.says(&format!("{name}: the job needs {need}"))
            .says("MB of memory, and the process's limit (ulimit) is 300 MB");
        assert!(!folder.path("new.tsv").exists());
    };
    std::fs::File::create(folder.path("huge.tsv")).unwrap().set_len(400_000_000).unwrap();
    refuses("huge.tsv", "", "at least 400 MB");
    folder.write("long.tsv", &format!("{0}b\t{0}B\n", "a ".repeat(15_000)).repeat(1800));
    refuses("long.tsv", "", "about");
    folder.write("wide.tsv", &format!("a b\tA B{}\n", "\t1".repeat(4998)).repeat(3000));
    refuses("wide.tsv", "", "");
    for (name, row) in [("many.tsv", "a\tA\n"), ("many.csv", "a,A\n"), ("many.txt", "a\n")] {
        folder.write(name, &row.repeat(3_000_000));
        refuses(name, if name == "many.txt" { "--targets many.txt" } else { "" }, "at least");
    }
    folder.write("many.json", &format!("[{}1]", "1,".repeat(3_000_000)));
    refuses("many.json", "", "at least");
    let rows = vec![format!("[\"{}\"]", "a ".repeat(30_000)); 1800].join(",");
    let head = r#""version": 1, "method": "swap", "fields": ["source"], "learned": {}"#;
    folder.write("model.json", &format!("{{{head}, \"examples\": [{rows}]}}"));
    in_little_memory(&folder, "generate model.json").exits(2).says("the job needs about 324 MB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_that_fits_is_done_however_large_its_file() {
    let folder = Folder::with(&[("a.tsv", ROWS)]);
    assert_eq!(in_little_memory(&folder, "augment a.tsv").exits(0).out, NEW);
    // Six times this file would not fit, but little of it is the examples' texts.
    folder.write("b.tsv", &(ROWS.to_owned() + &format!("{}\n", " ".repeat(999)).repeat(60_000)));
    assert_eq!(in_little_memory(&folder, "augment b.tsv").exits(0).out, NEW);
}
