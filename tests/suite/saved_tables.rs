//! Tables as pandas and R save them give the rows of the clean file.

use serde_json::{Value, json};

use crate::common::{Folder, sorted};

const VERBS: [&str; 3] = ["brew", "pour", "order"];
const DRINKS: [&str; 4] = ["tea", "cocoa", "mate", "chai"];

/// Each verb with each drink but one, or with `missing` that one alone.
fn pairs(missing: bool) -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = (0..3).flat_map(|verb| (0..4).map(move |drink| (verb, drink)));
    all.filter(move |(verb, drink)| (verb == drink) == missing).map(|(v, d)| (VERBS[v], DRINKS[d]))
}

/// `$s` is the source, `$t` the usual target, `$v` and `$d` their words, and `$n` the row's number.
fn spelled(pattern: &str, nth: usize, (verb, drink): (&str, &str)) -> String {
    let texts = pattern.replace("$s", "$v some $d").replace("$t", "$v($d)");
    texts.replace("$v", verb).replace("$d", drink).replace("$n", &nth.to_string())
}

fn joined(pattern: &str, separator: &str) -> String {
    let rows = pairs(false).enumerate().map(|(nth, pair)| spelled(pattern, nth, pair));
    Vec::from_iter(rows).join(separator)
}

fn table(header: &str, pattern: &str) -> String {
    format!("{header}{}\n", joined(pattern, "\n"))
}

fn by_column(key: &str) -> String {
    let column = |text: &str| joined(&format!("\"{key}\":\"{text}\""), ",");
    format!("{{\"question\":{{{}}},\"parse\":{{{}}}}}", column("$s"), column("$t"))
}

/// The new rows are those that the file lacks, also when they are saved in its layout and read back.
#[track_caller]
fn assert_gives(name: &str, content: &str, target: &str) -> String {
    let (folder, own) = (Folder::with(&[(name, content)]), format!("new-{name}"));
    folder.run(&format!("augment {name} -o {own}")).exits(0);
    let wanted = sorted(pairs(true).map(|pair| spelled(&format!("$s => {target}"), 0, pair)));
    let data = lexsym::Dataset::read(folder.path(&own), &Default::default()).unwrap();
    let rows = data.examples().iter().map(|row| Vec::from_iter(row.texts()).join(" => "));
    assert_eq!(sorted(rows), wanted, "{name}: {content}");
    folder.read(&own)
}

#[test]
fn row_names_and_ids_are_no_texts() {
    for (name, header, row) in [
        ("a.csv", ",question,parse\n", "$n,$s,$t"),
        ("a.csv", ",0,1\n", "$n,$s,$t"),
        ("a.csv", "0,1\n", "$s,$t"),
        ("a.csv", ",Unnamed: 0,0,1\n", "$n,$n,$s,$t"),
        ("a.csv", "", "$n,$s,$t"),
        ("a.tsv", "\twunsch\tsinn\n", "$n\t$s\t$t"),
        ("a.tsv", "", "kitchen\t$s\t$t"),
        ("a.tsv", "", "cup-$n\t$s\t$t"),
        ("a.tsv", "question\tparse\n", "$n\t$s\t$t"),
        ("a.tsv", "\"V1\"\t\"V2\"\n", "\"$s\"\t\"$t\""),
        ("a.tsv", "\"the.wish\"\t\"its.sense\"\n", "\"row $n\"\t\"$s\"\t\"$t\""),
        ("a.csv", "\"\";\"V1\";\"V2\";\"V3\"\n", "\"$n\";\"$s\";\"$t\";NA"),
        ("a.txt", "\"V1\" \"V2\" \"cost\"\n", "\"$n\" \"$s\" \"$t\" 2.5"),
        ("a.jsonl", "", r#"["a$n", "$s", "$t"]"#),
    ] {
        assert!(assert_gives(name, &table(header, row), "$t").starts_with(header));
    }
    let from_r = table("\"question\"\t\"parse\"\n", "\"$n\"\t\"$s\"\t\"$t\"");
    assert_gives("a.tsv", &from_r.replace('\n', "\t\n"), "$t");
    assert_gives("a.tsv", &format!("Drinks\nSaved:\tFriday\n{from_r}"), "$t");
    let broken = Folder::with(&[("a.tsv", &format!("{from_r}\"9\"\t\"brew it\"\n"))]);
    broken.run("augment a.tsv").exits(2).says("line 11: the row has 2 columns");
    assert!(assert_gives("a.tsv", &from_r, "$t").contains("\n\"9\"\t\""));
}

#[test]
fn a_header_that_only_lacks_a_name_is_refused() {
    let folder = Folder::with(&[("a.tsv", &table("question\tparse\n", "$s\t$t\tdrinks"))]);
    folder
        .run("augment a.tsv")
        .exits(2)
        .says("line 2: the row has 3 columns, but the header has 2");
}

#[test]
fn bars_part_columns_unless_they_are_in_a_text() {
    for (name, header, row, target) in [
        ("a.csv", "question|parse\n", "$s|$t", "$t"),
        ("a.txt", "|question|parse\n", "$n|$s|$t", "$t"),
        ("a.psv", "", "$s | $t", "$t"),
        ("a.csv", "", "$s|$v($d, hot)", "$v($d, hot)"),
        ("a.csv", "", "$s,$v($d)|stop()", "$v($d)|stop()"),
        ("a.csv", "question|parse\n", "$s|\"$t|stop()\"", "$t|stop()"),
    ] {
        assert!(assert_gives(name, &table(header, row), target).starts_with(header));
    }
}

#[test]
fn quoted_cells_are_read_as_their_writers_meant_them() {
    let quoted = "\"question\"\t\"parse\"\n";
    for (name, header, row, target) in [
        ("a.tsv", "question\tparse\n", "$s\t\"$v(\n  $d)\"", "$v(\n  $d)"),
        ("a.tsv", "", "$s\t\"$v(\t$d)\"", "$v(\t$d)"),
        ("a.tsv", "", "$n\t$s\t\"$v(\n\"\"$d\"\")\"\thot", "$v(\n\"$d\")"),
        ("a.tsv", quoted, "\"$s\"\t\"$v(\\\"$d\\\")\"", "$v(\"$d\")"),
        ("a.tsv", quoted, "\"$s\"\t\"$v \\\"$d\\\" \\\"", "$v \"$d\" \\"),
        ("a.csv", "", r#""$s","$v(\"$d\",1)""#, "$v(\"$d\",1)"),
        ("a.txt", "\"V1\" \"V2\"\n", r#""$n" "$s" "$v \"$d\" now""#, "$v \"$d\" now"),
    ] {
        let content = table(header, row);
        assert_gives(name, &content, target);
        let folder = Folder::with(&[(name, &content)]);
        folder.run(&format!("augment {name} -o b.jsonl")).exits(0);
        let wanted = json!(spelled(target, 0, ("brew", "tea"))).to_string();
        assert!(folder.read("b.jsonl").contains(&wanted), "{content}");
    }
}

#[test]
fn two_stray_quotes_swallow_no_rows() {
    let folder = Folder::with(&[("a.tsv", "\"so\tA\nit goes\tB\non\"\tC\n")]);
    let data = lexsym::Dataset::read(folder.path("a.tsv"), &Default::default()).unwrap();
    assert_eq!(data.examples().len(), 3);
}

#[test]
fn a_missing_text_is_a_bad_row() {
    let from_r = table("\"text\",\"parse\"\n", "\"$s\",\"$t\"") + "\"brew it\",NA\n";
    let line = r#"{"text": "$s", "parse": "$t"}"#;
    let from_python = table("", line) + r#"{"text": "brew it", "parse": NaN}"#;
    let folder = Folder::with(&[("a.csv", &from_r), ("a.jsonl", &from_python)]);
    folder.run("augment a.csv").exits(2).says("line 11: the target (column `parse`) is NA");
    folder.run("augment a.jsonl").exits(2).says("line 10: the target (key `parse`) is null");
}

#[test]
fn nan_is_null_outside_strings() {
    let row = r#"{"text": "$s", "parse": "$t", "a": NaN, "b": -Infinity, "c": "\"NaN"}"#;
    let made = assert_gives("a.jsonl", &table("", row), "$t");
    assert!(made.contains(r#""a": null, "b": -1e999, "c": "\"NaN""#), "{made}");
    assert_gives("a.json", &format!("[{}]", joined(row, ", ")), "$t");
}

#[test]
fn json_by_column_is_written_by_column() {
    let parsed = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    let made = parsed(assert_gives("a.json", &by_column("$n"), "$t"));
    assert_eq!(sorted(made["parse"].as_object().unwrap().keys()), ["10", "11", "9"]);
    assert_gives("a.json", &by_column("$v-$d"), "$t");
    assert_gives("a.json", &by_column("$n").replacen('{', "{\"by\": \"me\", ", 1), "$t");
    assert_gives("a.json", &by_column("$n").replace("question", "0").replace("parse", "1"), "$t");

    let lists = ["$s", "$t"].map(|text| joined(&format!("\"{text}\""), ",\n"));
    let lists = format!("{{\"text\": [{}], \"parse\": [{}]}}", lists[0], lists[1]);
    assert!(parsed(assert_gives("a.json", &lists, "$t"))["text"].is_array());
    let by_row = format!("{{{}}}", joined(r#""$n": {"text": "$s", "parse": "$t"}"#, ","));
    assert!(parsed(assert_gives("a.json", &by_row, "$t"))["9"]["text"].is_string());

    let folder = Folder::with(&[("a.json", &by_column("$n"))]);
    folder.run("augment a.json -o b.jsonl").exits(0);
    assert!(
        folder.read("b.jsonl").contains(r#"{"question": "brew some tea", "parse": "brew(tea)"}"#)
    );
    folder.run("verify a.json --against a.json --unknown-out same.json").exits(3);
    assert_eq!(parsed(folder.read("same.json")), parsed(by_column("$n")));
}

#[test]
fn an_object_whose_keys_may_be_rows_or_columns_is_refused() {
    let content = by_column("$v-$d").replace("question", "wunsch").replace("parse", "sinn");
    Folder::with(&[("a.json", &content)]).run("augment a.json").exits(2).says("columns or rows");
}

#[test]
fn a_model_writes_the_layout_that_it_was_fitted_on() {
    for content in [
        by_column("$n"),
        table("question|parse\n", "$s|$t"),
        table("question\tparse\n", "$s\t\"$v(\n$d)\""),
        table("\"V1\" \"V2\"\n", r#""$n" "$s" "$t""#),
    ] {
        let folder = Folder::with(&[("a", &content)]);
        folder.run("fit a -o model.json").exits(0);
        assert_eq!(folder.run("generate model.json").exits(0).out, folder.run("augment a").out);
    }
}

#[test]
fn a_column_named_source_may_say_where_a_row_is_from() {
    for row in [
        r#"{"source": "Tea Weekly", "question": "$s", "answer": "$t"}"#,
        r#"{"source": "menu$n.pdf", "text": "$s", "target": "$t"}"#,
        r#"{"source": "menu", "wunsch": "$s", "sinn": "$t"}"#,
    ] {
        assert_gives("a.jsonl", &table("", row), "$t");
    }
    let words = table("", r#"{"source": "$d$n", "target": "$n", "text": "$v some $d$n"}"#);
    let folder = Folder::with(&[("a.jsonl", &words)]);
    let data = lexsym::Dataset::read(folder.path("a.jsonl"), &Default::default()).unwrap();
    assert_eq!(data.examples().get(0).unwrap().texts().next(), Some("cocoa0"));
}

#[test]
fn a_marked_up_source_is_a_better_target_than_a_class() {
    let row = r#"{"sentence": "$s", "action": "$v", "notes": "$v some [drink : $d]"}"#;
    let folder = Folder::with(&[("a.jsonl", &table("", row))]);
    folder.run("augment a.jsonl").says("read key `notes` as the target");
}

#[test]
fn cells_that_would_be_formulas_are_counted() {
    let folder = Folder::with(&[("a.tsv", &table("", "+1 $s\t$t"))]);
    folder.write("a.csv", &table("text,parse\n", "@cafe $s,=$t"));
    folder.run("augment a.csv").exits(0).says("6 cells got a space").says("JSON Lines");
    folder.run("augment a.tsv -o b.csv").exits(0).says("3 cells got a space");
    assert!(!folder.run("augment a.csv -o b.jsonl").exits(0).err.contains("space"));
}
