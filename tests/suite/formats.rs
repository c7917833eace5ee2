//! Reading and writing data files, through the library.

use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;

use lexsym::{Dataset, Examples, Format, ReadOptions, Result, WriteOptions, Writer};
use proptest::prelude::*;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    fn get(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn to(&self, name: &str) -> WriteOptions {
        let mut options = WriteOptions::default();
        options.path = Some(self.path(name));
        options
    }

    fn count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

fn with(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

fn fields(fields: &[(&str, &[&str])]) -> ReadOptions {
    let owned = |columns: &[&str]| columns.iter().map(|&column| column.to_owned()).collect();
    with(|o| o.fields = fields.iter().map(|&(field, at)| (field.to_owned(), owned(at))).collect())
}

fn read_with(name: &str, content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Dataset> {
    Dataset::read(Folder::new().put(name, content), options)
}

#[track_caller]
fn read(name: &str, content: impl AsRef<[u8]>) -> Dataset {
    read_with(name, content, &ReadOptions::default()).unwrap()
}

/// Each example's texts, joined by ` => `.
fn rows(data: &Dataset) -> Vec<String> {
    data.examples().iter().map(|example| example.texts().collect::<Vec<_>>().join(" => ")).collect()
}

/// Writes each example with these replacements made, and returns the notices.
fn write(data: &Dataset, options: &WriteOptions, changes: &[(&str, &str)]) -> Result<String> {
    let mut children = Examples::new(data.examples().fields());
    let change = |text: &str| {
        changes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
    };
    let mut writer = Writer::create(data, options)?;
    for (parent, example) in data.examples().iter().enumerate() {
        children.push(&example.texts().map(change).collect::<Vec<_>>())?;
        writer.write(parent, children.get(parent).unwrap())?;
    }
    let notices = writer.notices().join("\n");
    writer.finish().map(|()| notices)
}

#[track_caller]
fn rewritten(name: &str, content: &str, out: &str, changes: &[(&str, &str)]) -> String {
    let folder = Folder::new();
    write(&read(name, content), &folder.to(out), changes).unwrap();
    folder.get(out)
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().unwrap_or_else(|| panic!("no error with {parts:?}")).to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} not in: {message}");
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

const TEA: &str = "pour the thé\tpour(TEA)\nstir it\tstir()\n";
const TEA_ROWS: [&str; 2] = ["pour the thé => pour(TEA)", "stir it => stir()"];

#[test]
fn every_layout_gives_the_same_examples() {
    let comma = "pour the thé,pour(TEA)\nstir it,stir()\n";
    let objects = [
        r#"{"in_id":1,"NL":"pour the th\u00e9","MR":"pour(TEA)"}"#,
        r#"{"MR":"stir()","NL":"stir it"}"#,
    ];
    for (name, content) in [
        ("a.tsv", TEA.to_owned()),
        ("a.TSV", TEA.replace('\n', "\r\n")),
        ("a.tsv", TEA.replace('\n', "\r")),
        ("a.tsv", TEA.replace('\n', "\t\n\n\t\n")),
        ("a.tsv", format!("\u{feff}{}", TEA.trim_end())),
        ("a.tsv", format!("My data\n\n{TEA}")),
        ("a.tsv", format!("phrase\tmeaning\n{TEA}phrase\tmeaning\n")),
        ("a.tsv", format!("My data\t\n\t\n{TEA}")),
        ("a.tsv", "\"pour the thé\"\t\"pour(TEA)\"\n\"stir it\"\t\"stir()\"".into()),
        ("a", TEA.to_owned()),
        ("a.txt", TEA.replace('\t', "|||")),
        ("a.txt", "IN: pour the thé OUT: pour(TEA)\nIN: stir it OUT: stir()".to_owned()),
        ("a.csv", comma.to_owned()),
        ("a.csv", TEA.to_owned()),
        ("a.csv", format!("first,second\n{comma}")),
        ("a.csv", format!("sep=;\nInput;Output\n{}", comma.replace(',', ";"))),
        ("a.csv", format!("Export,\n,\nSource,Target\n{comma}")),
        ("a.csv", format!("Tea, second draft\nSource,Target\n{comma}")),
        ("a.csv", format!("Tea\nSaved,Friday,by me\n\nSource,Target\n{comma}")),
        ("a.tsv", format!("Saved:\t2026-01-01\ninput\toutput\n{TEA}")),
        (
            "a.csv",
            "Datum;Frage;Sinn\n1.3.2026;pour the thé;pour(TEA)\n2.3.2026;stir it;stir()".into(),
        ),
        ("a.csv", "instruction,input,output\npour the thé,,pour(TEA)\nstir it,,stir()".into()),
        ("a.csv", ",Logical Form,UTTERANCE\n0,pour(TEA),pour the thé\n1,stir(),\"stir it\"".into()),
        ("a.csv", "row_id,asked,done\n1,pour the thé,pour(TEA)\n2,stir it,stir()".into()),
        ("a", format!("src,tgt\n{comma}")),
        ("a", comma.to_owned()),
        ("a.jsonl", objects.join("\n\n")),
        ("a.json", objects.join("\n")),
        ("a", objects.join("\n").replace(',', ",\n")),
        ("a", format!("[\n{}\n]", objects.join(",\n"))),
        ("a.jsonl", "[\"pour the thé\", \"pour(TEA)\"]\n[\"stir it\", \"stir()\"]".into()),
        (
            "a.json",
            r#"[{"p":{"a":"pour the thé","b":"pour(TEA)"}},{"p":{"a":"stir it","b":"stir()"}}]"#
                .into(),
        ),
    ] {
        assert_eq!(rows(&read(name, &content)), TEA_ROWS, "{name}: {content}");
    }
}

#[test]
fn every_encoding_gives_the_same_examples() {
    let marked = format!("\u{feff}{TEA}");
    let (first, second) = TEA.split_at(5);
    for bytes in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [gzip(first), gzip(second)].concat(),
    ] {
        assert_eq!(rows(&read("a.tsv", bytes)), TEA_ROWS);
    }
}

#[test]
fn a_spreadsheet_quotes_only_the_cells_of_a_tsv_that_hold_quotes() {
    let saved = "tea\t\"f(\"\"tea\"\")\"\nstop\tg()\n";
    assert_eq!(rows(&read("a.tsv", saved)), ["tea => f(\"tea\")", "stop => g()"]);
    let written = rewritten("a.tsv", saved, "b.tsv", &[("g()", "g(\"x\")")]);
    assert_eq!(rows(&read("b.tsv", written))[1], "stop => g(\"x\")");
    assert_eq!(rows(&read("a.tsv", "say\t\"tea\"\nnone\tf(\"\")"))[0], "say => \"tea\"");
}

#[test]
fn a_guess_at_the_columns_gets_a_notice() {
    let notices = |name, content| read(name, content).notices().join("\n");
    let guess = notices("a.jsonl", r#"{"a": "stir it", "b": "stir()", "c": "fine"}"#);
    assert!(guess.contains("read key `a` as the source and key `b` as the target"), "{guess}");
    assert_eq!(notices("a.jsonl", r#"{"id": "7", "a": "stir it", "b": "stir()"}"#), "");
    assert!(notices("a.txt", "stir it -> stir()").contains("sentences with no targets"));
}

#[test]
fn an_output_is_not_named_for_a_format_that_it_does_not_have() {
    for name in ["b.xlsx", "b.PARQUET", "b.tsv.zst"] {
        assert_fails(write(&read("a.tsv", TEA), &Folder::new().to(name), &[]), &["cannot write"]);
    }
}

#[test]
fn a_first_example_is_not_taken_for_a_header() {
    for first in ["hop\tHOP", "answer\tANSWER", "Hello\tHallo", "Text!\tLabel!"] {
        assert_eq!(read("a.tsv", format!("{first}\n{TEA}")).examples().len(), 3, "{first}");
    }
    assert_eq!(rows(&read("a.tsv", "question\tFrage\nhouse\tHaus\n")).len(), 2);
    assert_eq!(rows(&read("a.csv", "hop,HOP\nskip twice,SKIP SKIP\n")).len(), 2);
    let forced = |header, text| read_with("a.tsv", text, &with(|o| o.header = Some(header)));
    assert_eq!(forced(false, "source\ttarget\na\tb").unwrap().examples().len(), 2);
    assert_eq!(forced(true, TEA).unwrap().line(0), 2);
}

#[test]
fn sentences_are_not_taken_for_tables() {
    for text in [
        "[laughs] well, no\n{name} came, too\n",
        "[1] is a source\n[2] is not\n",
        "{\"a\"} is a set\nso it is\n",
        "it costs 1,000 now\nit cost 2,500 then\n",
        "the f(a,b) case\nthe g(c,d) case\n",
    ] {
        assert_eq!(rows(&read("a.txt", text)), text.lines().collect::<Vec<_>>());
    }
    let plain = with(|o| o.format = Some("plain".parse::<Format>().unwrap()));
    assert_eq!(read_with("a.tsv", TEA, &plain).unwrap().examples().fields(), ["source"]);
}

#[test]
fn fields_choose_columns() {
    let text = "id,question,query,extra\n1,q,s,e\n";
    let chosen = |given: &[(&str, &[&str])]| read_with("a.csv", text, &fields(given));
    assert_eq!(rows(&chosen(&[]).unwrap()), ["q => s"]);
    assert_eq!(rows(&chosen(&[("source", &["Extra"])]).unwrap()), ["e => s"]);
    assert_eq!(rows(&chosen(&[("target", &["4"])]).unwrap()), ["q => e"]);
    assert_eq!(rows(&chosen(&[("target", &[])]).unwrap()), ["q"]);
    let custom = chosen(&[("state", &["4", "2"]), ("step", &["3"])]).unwrap();
    assert_eq!(custom.examples().fields(), ["state", "state", "step"]);
    assert_eq!(rows(&custom), ["e => q => s"]);
    assert_fails(chosen(&[("source", &["qestion"])]), &["did you mean `question`"]);
    assert_fails(chosen(&[("source", &["0"])]), &["no column 0"]);
    assert_fails(chosen(&[("source", &["2"]), ("target", &["2"])]), &["twice"]);
}

#[test]
fn bad_rows_are_named_or_skipped() {
    let good = r#"{"source": "a", "target": "b"}"#;
    for (name, good, bad, cause) in [
        ("a.tsv", "a\tb", "c", "1 column"),
        ("a.tsv", "a\tb", "c\td\te", "3 columns"),
        ("a.tsv", "a\tb", "c\t ", "target (column 2) is empty"),
        ("a.txt", "a ||| b", " ||| d", "source (column 1) is empty"),
        ("a.txt", "IN: a OUT: b", "IN: c", "no `OUT:`"),
        ("a.csv", "a,b", "\"c,d", "never closed"),
        ("a.csv", "\"a\",b", "\"c,d", "never closed"),
        ("a.csv", "a,b", "\"c\"c,d", "closing quote"),
        ("a.jsonl", good, r#"{"source": "c""#, "not valid JSON"),
        ("a.jsonl", good, r#"{"source": "c"}"#, "missing"),
        ("a.jsonl", good, r#"["c", "d"]"#, "an array"),
        ("a.jsonl", good, r#"{"source": 1, "target": "d"}"#, "not a string"),
        ("a.jsonl", good, r#"{"source": ["c"], "target": "d"}"#, "not a string"),
        ("a.jsonl", good, r#"{"source": "\ud800", "target": "d"}"#, "surrogate"),
        ("a.jsonl", good, r#"{"source": "c", "source": "c", "target": "d"}"#, "twice"),
    ] {
        let text = format!("{good}\n{bad}\n{good}\n");
        assert_fails(read_with(name, &text, &ReadOptions::default()), &[name, "line 2", cause]);
        let data = read_with(name, &text, &with(|o| o.skip_bad = true)).unwrap();
        assert_eq!((rows(&data), data.line(1)), (vec!["a => b".to_owned(); 2], 3), "{bad}");
        assert!(data.notices()[0].contains("line 2"));
    }
}

#[test]
fn bad_files_are_refused() {
    for (content, cause) in [
        (&b" \n"[..], "empty"),
        (b"source\ttarget\n", "no examples"),
        (b"some\ttext\n\x00\x01\x02", "line 2: this is binary"),
        (b"PK\x03\x04", "zip"),
        (br#"{"by": "me", "data": [{"text": "a"}]}"#, "inside key `data`"),
        (b"th\xc3\xa9\tb\nth\xe9\td\n", "line 2: this is not valid UTF-8"),
        (b"\xef\xf0\xe8\xe2\xe5\xf2\thello\n", "encoding"),
        (&gzip(TEA)[..30], "cut short"),
    ] {
        assert_fails(read_with("a.tsv", content, &ReadOptions::default()), &["a.tsv", cause]);
    }
}

#[test]
fn parallel_files_stay_in_step() {
    let folder = Folder::new();
    let pair = |sources: &str, targets: &str| {
        let options = with(|o| o.targets = Some(folder.put("a.tgt", targets)));
        Dataset::read(folder.put("a.src", sources), &options)
    };
    assert_fails(pair("a\n\nb\n", "A\nB\n"), &["a.src: line 2", "blank"]);
    assert_fails(pair("a\nb\n", "A\nB\nC\n"), &["a.tgt: line 3", "has 2"]);
    let data = pair("a, b\n\nc\n\n", "A\n\nC").unwrap();
    write(&data, &folder.to("out.txt"), &[("c", "d")]).unwrap();
    assert_eq!(folder.get("out.txt"), "a, b\tA\nd\tC\n");
    let mut both = folder.to("out.src");
    both.targets_path = Some(folder.path("out.tgt"));
    write(&data, &both, &[("C", "D")]).unwrap();
    assert_eq!([folder.get("out.src"), folder.get("out.tgt")], ["a, b\nc\n", "A\nD\n"]);
    assert_fails(Writer::create(&data, &folder.to("a.tgt")), &["overwrite"]);
    both.targets_path = Some(folder.path("new"));
    both.path = Some(folder.path("./new"));
    assert_fails(Writer::create(&data, &both), &["two outputs"]);
}

#[test]
fn only_the_changed_text_is_rewritten() {
    for (name, content) in [
        ("a.tsv", " a 2\" tea\u{a0} cup \t  \"tea\tkept\n"),
        ("a.txt", "tea|||x|||kept\nsome tea  |||tea ||| kept\n"),
        ("a.txt", "IN:  tea OUT: tea \n"),
        ("a.csv", "n;source;target\n\"7\"; \" a \"\"tea\"\",\nhot\" ;\"x\"\n"),
        ("a.jsonl", "{ \"n\":1e400,\"source\" :\"a\\ttea\", \"target\":\"\\u00e9\"}\n"),
        ("a.json", "{\"source\": \"tea\", \"target\": true}\n"),
        ("a.json", "[\n  {\n    \"text\": \"tea\"\n  },\n  {\"text\": \"tea pot\"}\n]\n"),
    ] {
        let out = rewritten(name, content, name, &[("tea", "cocoa")]);
        assert_eq!(out, content.replace("tea", "cocoa"));
    }
}

#[test]
fn new_text_is_escaped() {
    let csv = |to| rewritten("a.csv", "x, tea \n", "b.csv", &[("tea", to)]);
    assert_eq!(csv("a,\"b\""), "x,\" a,\"\"b\"\" \"\n");
    assert_eq!(rewritten("a.csv", "x,tea\n", "b.csv", &[("tea", "=A1")]), "x, =A1\n");
    assert_eq!(rewritten("a.csv", "=tea,=1\n", "b.csv", &[("tea", "A1")]), " =A1,=1\n");
    let converted = rewritten("a.tsv", "=tea\t =1\t-1\n", "b.csv", &[("tea", "A1")]);
    assert_eq!(converted, "source,target,column_3\n =A1, =1,-1\n");
    let json = |to| rewritten("a.jsonl", r#"{"text":"x","answer":3}"#, "b", &[("3", to)]);
    assert_eq!(json("-4.5"), "{\"text\":\"x\",\"answer\":-4.5}\n");
    assert_eq!(json("4\x01\\"), "{\"text\":\"x\",\"answer\":\"4\\u0001\\\\\"}\n");
}

#[test]
fn conversion_carries_the_other_columns() {
    let csv = "id,target,source\n7,\"f(a,b)\",do it\n";
    assert_eq!(rewritten("a.csv", csv, "b.TSV", &[]), "do it\tf(a,b)\t7\n");
    let object = r#"{"id": "7", "target": "f(a,b)", "source": "do it"}"#;
    assert_eq!(rewritten("a.csv", csv, "b.ndjson", &[]), format!("{object}\n"));
    assert_eq!(rewritten("a.csv", csv, "b.json", &[]), format!("[\n  {object}\n]\n"));
    assert_eq!(rewritten("a.jsonl", object, "b.csv", &[]), csv);
    assert_eq!(rewritten("a.tsv", "a\tb\tc", "b.csv", &[]), "source,target,column_3\na,b,c\n");
    let array = "[{\n \"text\": \"a\",\n \"n\": [1]\n}]";
    assert_eq!(rewritten("a.json", array, "b.jsonl", &[]), "{ \"text\": \"a\", \"n\": [1] }\n");
}

#[test]
fn text_that_a_format_cannot_hold_leaves_the_old_file() {
    let folder = Folder::new();
    folder.put("out.tsv", "old");
    for (name, content, out, new, what) in [
        ("a.tsv", "x\ty\ntea\tz", "out.tsv", "a\tb", "a tab"),
        ("a.csv", "x,y\n\"a\nb\",z", "out.tsv", "", "a line break"),
        ("a.txt", "x|||y\ntea|||z", "out", "a|||b", "`|||`"),
        ("a.txt", "IN: x OUT: y\nIN: tea OUT: z", "out", "a OUT: b", "`OUT:`"),
    ] {
        let result = write(&read(name, content), &folder.to(out), &[("tea", new)]);
        assert_fails(result, &["line 2", what, ".jsonl"]);
    }
    assert_eq!((folder.get("out.tsv").as_str(), folder.count()), ("old", 1));
}

#[test]
fn bare_texts_get_no_stale_column() {
    let rows = "id,source,target,links,lang\n1,a b,c,0-0 1-0,en\n2,b d,e,1-0 0-0,en\n";
    let expected = "id,source,target,links,lang\n3,a x y,c,,en\n4,x y d,e,,en\n";
    assert_eq!(rewritten("a.csv", rows, "b", &[("b", "x y")]), expected);
}

#[test]
fn a_gz_output_is_compressed() {
    let folder = Folder::new();
    write(&read("a.tsv", TEA), &folder.to("b.tsv.GZ"), &[]).unwrap();
    let mut text = String::new();
    let file = fs::File::open(folder.path("b.tsv.GZ")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    assert_eq!(text, TEA);
}

#[cfg(unix)]
#[test]
fn outputs_respect_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    let data = Dataset::read(folder.put("a.tsv", TEA), &ReadOptions::default()).unwrap();
    symlink("a.tsv", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("a.tsv"), folder.path("hard")).unwrap();
    for name in ["a.tsv", "soft", "hard"] {
        assert_fails(Writer::create(&data, &folder.to(name)), &["overwrite"]);
    }
    symlink("real", folder.path("link")).unwrap();
    write(&data, &folder.to("link"), &[]).unwrap();
    assert_eq!((folder.get("real").as_str(), mode("real")), (TEA, mode("a.tsv")));
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    write(&data, &folder.to("link"), &[]).unwrap();
    assert!(folder.path("link").is_symlink() && mode("real") == 0o640);
}

/// The pieces that the parsers give a meaning to.
fn junk() -> impl Strategy<Value = String> {
    let pieces = "a~é~ ~\u{a0}~\n~\n~\r~\t~,~;~\"~\"a\"~\\~|||~|~IN: ~ OUT: ~{~}~[~]~:~1~0-0 1-0~source~target\
        ~{\"source\":\"a\",\"align\":\"0-1\"}~[\"a\",\"b\"]~\u{feff}";
    let pieces = prop::sample::select(pieces.split('~').collect::<Vec<_>>());
    prop::collection::vec(pieces, 0..24).prop_map(|pieces| pieces.concat())
}

fn file_name() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["a", "a.tsv", "a.csv", "a.jsonl", "a.json"][..])
}

proptest! {
    #![proptest_config(crate::common::seeded(256))]
    #[test]
    fn no_input_panics(text in junk(), new in junk(), name in file_name(), out in file_name()) {
        if let Ok(data) = read_with(name, text, &with(|o| o.skip_bad = true)) {
            let _ = write(&data, &Folder::new().to(out), &[("a", &new)]);
        }
    }

    #[test]
    fn what_is_written_reads_back(new in junk(), name in file_name(), out in file_name()) {
        let new = format!("x{}x", new.replace(['\r', '\u{feff}'], ""));
        let folder = Folder::new();
        write(&read("a.tsv", TEA), &folder.to(name), &[]).unwrap();
        let data = Dataset::read(folder.path(name), &ReadOptions::default()).unwrap();
        let out = format!("out-{out}");
        if write(&data, &folder.to(&out), &[("it", &new)]).is_ok() {
            let back = Dataset::read(folder.path(&out), &ReadOptions::default()).unwrap();
            prop_assert_eq!(rows(&back), TEA_ROWS.map(|row| row.replace("it", &new)));
        }
    }
}
