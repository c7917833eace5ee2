//! Certificates: what is written is accepted, and what is damaged, foreign or forged is not.

use crate::common::certificates::{Lines, refuted_by_rust};
use crate::common::structures::structures;
use crate::common::{Folder, seeded};
use proptest::prelude::*;
use serde_json::json;

const LOGIC: &str = include_str!("../stored/certificate-1/logic.toml");
const FRUIT: &str = "[types]\nfruit = ['apple', 'pear', 'orange', 'plum', 'olive', 'fig']\n";

/// A folder with a certificate of each kind, and the names of those that have rows.
pub(crate) fn of_each_kind() -> (Folder, [&'static str; 7]) {
    let folder = Folder::with(&[
        ("scan.tsv", include_str!("../../examples/commands-train.tsv")),
        ("home.tsv", include_str!("../../examples/home.tsv")),
        ("logic.toml", LOGIC),
        ("logic.tsv", include_str!("../stored/certificate-1/logic.tsv")),
        ("sums.txt", "2 + 3 = 5\n4 + 4 = 8\n1 + 0 = 1\n"),
    ]);
    folder.run("generate spanish --count 30 -o es.txt").exits(0);
    for (name, line) in [
        ("commands", "verify scan.tsv --composition scan"),
        ("logic", "verify logic.tsv --composition logic.toml"),
        ("sums", "verify sums.txt --composition arithmetic"),
        ("swaps", "augment home.tsv --count 30 -o more.tsv"),
        ("agreeing", "augment es.txt --lexicon spanish -o más.txt"),
        ("sentences", "verify más.txt --composition spanish"),
        ("images", "verify más.txt --lexicon spanish --against es.txt --allow-unknown"),
        ("group", "symmetries kinship"),
    ] {
        folder.run(&format!("{line} --certificate {name}")).exits(0);
    }
    (folder, ["commands", "logic", "sums", "swaps", "agreeing", "sentences", "images"])
}

fn scan() -> Folder {
    let rows =
        "jump twice\tI_JUMP I_JUMP\nwalk left\tI_TURN_LEFT I_WALK\nrun\tI_WALK\nhop\tI_JUMP\n";
    let folder =
        Folder::with(&[("rows.tsv", rows), ("scan.toml", include_str!("../../specs/scan.toml"))]);
    folder.run("verify rows.tsv --composition scan.toml --certificate c").exits(1);
    folder
}

#[test]
fn each_kind_is_accepted_and_most_changes_are_refuted() {
    let (folder, names) = of_each_kind();
    for name in names {
        let report = folder.run(&format!("check-certificate {name} --json")).exits(0).json();
        assert!(
            report["claims"]["sampled"].is_null() && report["inputs"][1].is_array(),
            "{report}"
        );
        let changed = Lines::of(&folder.read(name)).with_changed_rows(100, 0);
        folder.write("changed", &changed.text());
        let refuted = refuted_by_rust(&folder, &["changed".to_owned()]).remove(0);
        assert!(refuted.len() > 50, "{name}: {}", refuted.len());
        if matches!(name, "agreeing" | "images") {
            let rows =
                String::from_iter(changed.accepted(&refuted).iter().map(|it| it.join("\t") + "\n"));
            folder.write("accepted.txt", &rows);
            folder.run("verify accepted.txt --composition spanish").exits(0);
        }
    }
}

#[test]
fn stored_certificates_are_accepted() {
    for name in ["derivations", "images", "group"] {
        let path =
            format!("{}/tests/stored/certificate-1/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
        Folder::with(&[]).run_with(&["check-certificate", &path]).exits(0).says("certificate-1/");
    }
}

#[test]
fn damage_is_refuted_with_its_line() {
    let folder = scan();
    let whole = folder.read("c");
    folder.run("check-certificate c").exits(0).says("2 rows valid").says("1 row called invalid");
    let lines = Vec::from_iter(whole.lines().map(|it| format!("{it}\n")));
    for (damaged, expected) in [
        (whole.replace("I_JUMP I_JUMP", "I_JUMP"), "line 3: refuted: the derived meaning is not"),
        (whole.replace(r#""invalid""#, r#""valid""#), "line 5: refuted: the claim has no witness"),
        (whole.replace(r#"["hop""#, r#"["skip""#), "line 6: refuted: the row is not the one in"),
        (whole.replace("I_LOOK", "I_SEE"), "line 2: refuted: the grammar is not the spec's"),
        (lines[..5].concat(), "line 1: refuted: the header says 4 rows, and there are 3"),
        ([&lines[..2], &lines[3..]].concat().concat(), "line 3: refuted: the line is out of place"),
        (whole[..whole.len() - 9].to_owned(), "line 6: refuted: the line is malformed"),
        (lines[1..].concat(), "line 1: refuted: this is no certificate's header"),
        (String::new(), "line 1: refuted"),
        ("[".repeat(100_000), "line 1: refuted"),
    ] {
        folder.write("damaged", &damaged);
        folder.run("check-certificate damaged").exits(1).says(expected);
    }
    std::fs::write(folder.path("damaged"), [lines[0].as_bytes(), b"\xff\xfe\n"].concat()).unwrap();
    folder.run("check-certificate damaged").exits(1).says("line 2: refuted");
    folder.write("later", &whole.replace(r#""version":1"#, r#""version":2"#));
    folder.run("check-certificate later").exits(2).says("upgrade lexsym");
    // Another program may space and order JSON otherwise.
    folder.write(
        "resaved",
        &format!("\u{feff}{}\r\n", Lines::of(&whole).text().replace('\n', "\r\n")),
    );
    folder.run("check-certificate resaved").exits(0);
}

#[test]
fn inputs_are_found_by_their_hashes() {
    let folder = scan();
    std::fs::rename(folder.path("rows.tsv"), folder.path("moved.tsv")).unwrap();
    folder.run("check-certificate c").exits(3).says("no file has the hash of `rows.tsv`");
    folder.run("check-certificate c --alone").exits(0).says("were not compared");
    folder.run("check-certificate c --input moved.tsv").exits(0);
    folder.write("rows.tsv", "walk\tI_WALK\n");
    folder
        .run("check-certificate c")
        .exits(1)
        .says("line 1: refuted: it was not made from this rows.tsv");
    folder.run("check-certificate c --input moved.tsv --input rows.tsv").exits(1);

    let mut unnamed = Lines::of(&folder.read("c"));
    unnamed.0[0]["certificate"]["inputs"] = json!([]);
    folder.write("unnamed", &unnamed.text());
    folder.run("check-certificate unnamed").exits(3).says("a premise of no input");
}

#[test]
fn no_input_is_listed_that_was_not_compared() {
    let folder = scan();
    folder.write("bad.tsv", "run\tI_LOOK\n");
    folder.run("verify bad.tsv --composition scan.toml --certificate bad").exits(1);
    for (role, code) in [("rows", 1), ("part", 3)] {
        let (mut lines, mut input) = (
            Lines::of(&folder.read("c")),
            Lines::of(&folder.read("bad")).0[0]["certificate"]["inputs"][1].take(),
        );
        input["role"] = role.into();
        lines.0[0]["certificate"]["inputs"].as_array_mut().unwrap().push(input);
        folder.write("forged", &lines.text());
        folder.run("check-certificate forged --input bad.tsv").exits(code);
    }
    folder.write("whole.toml", "include = 'scan.toml'\n");
    folder.run("symmetries whole.toml --certificate group").exits(0);
    folder.run("check-certificate group").exits(0).says("part of another input: scan.toml");
    folder.write("copy.toml", &folder.read("scan.toml"));
    folder.write("scan.toml", &(folder.read("scan.toml") + "# changed"));
    folder.run("check-certificate group --input copy.toml").exits(1).says("this scan.toml");

    folder.write("wide.csv", "source,target,x\nrun,I_LOOK,I_RUN\n");
    folder.run("verify wide.csv --target x --composition scan --certificate wide").exits(0);
    folder.run("check-certificate wide").exits(0).says("the columns `source` and `x`");
}

#[test]
fn a_map_must_keep_what_the_parent_pins() {
    let spec = format!("{}[spellings]\nred = ['crimson']\n", crate::common::COLOURS);
    let rows = "paint it red\tpaint(RED)\npaint it now\tpaint(RED)\n";
    let folder = Folder::with(&[
        ("l.toml", &spec),
        ("train.tsv", rows),
        ("new.tsv", "paint it blue\tpaint(BLUE)\npaint it now\tpaint(RED)\n"),
    ]);
    folder.run("verify new.tsv --lexicon l.toml --against train.tsv --certificate c").exits(0);
    let mut lines = Lines::of(&folder.read("c"));
    let [.., swapped, copied] = &mut lines.0[..] else { panic!() };
    copied["row"]["texts"][1] = "paint(BLUE)".into();
    copied["row"]["image"]["map"] = swapped["row"]["image"]["map"].clone();
    copied["row"]["image"]["edits"] = json!([[1, 1, "BLUE"]]);
    folder.write("forged", &lines.text());
    folder.run("check-certificate forged --alone").exits(1).says("moves what must stay");
}

#[test]
fn no_change_to_a_premise_is_accepted() {
    let (folder, names) = of_each_kind();
    for name in names {
        let lines = Lines::of(&folder.read(name));
        let write = |seed| {
            folder.write(&format!("{name}{seed}"), &lines.with_changed_premise(seed).text());
            format!("{name}{seed}")
        };
        let files = Vec::from_iter((0..6).map(write)).join(" ");
        let run = folder.run(&format!("check-certificate {files}")).exits(1);
        assert!(!run.out.contains(": accepted") && !run.out.contains(": unknown: "), "{run:?}");
    }
}

#[test]
fn a_meaning_that_doubles_without_end_is_refuted() {
    let folder = Folder::with(&[
        (
            "twice.toml",
            "[grammar.rules]\ns = [{source='a', target='A'}, {source='{x:s} b', target='{x} {x}'}]",
        ),
        ("rows.tsv", "a b\tA A\n"),
    ]);
    folder.run("verify rows.tsv --composition twice.toml --certificate c").exits(0);
    let mut lines = Lines::of(&folder.read("c"));
    let row = &mut lines.0[2]["row"];
    row["texts"][0] = format!("a{}", " b".repeat(99)).into();
    let nodes = row["derivation"].as_array_mut().unwrap();
    nodes.resize(100, nodes[1].clone());
    folder.write("c", &lines.text());
    folder.run("check-certificate c").exits(1).says("line 3: refuted: the witness is too large");
}

#[test]
fn an_image_may_change_an_article_and_use_another_spelling() {
    let rows = "I ate an apple\nI ate a pear\nI ate an orange\nI ate a plum\nI ate an olive\nI ate a fig\nBuy a fig now\n";
    let folder = Folder::with(&[
        ("fruit.toml", FRUIT),
        ("train.txt", rows),
        ("new.txt", "Buy an apple now\n"),
    ]);
    folder.run("verify new.txt --lexicon fruit.toml --against train.txt --certificate c").exits(0);
    assert!(folder.read("c").contains(r#""Buy an ""#));
    folder.run("check-certificate c").exits(0).says("1 row valid");

    folder.write("fruit.toml", &format!("{FRUIT}[spellings]\nplum = ['damson']\n"));
    folder.write("new.txt", "Buy a damson now\n");
    folder.run("verify new.txt --lexicon fruit.toml --against train.txt --certificate c").exits(0);
    folder.run("check-certificate c").exits(0).says("1 row valid");

    folder.write("towns.toml", "[types]\ntown = ['boston', 'new york']\n");
    folder.write("train.txt", "Boston is big\n");
    folder.write("new.txt", "New York is big\n");
    folder.run("verify new.txt --lexicon towns.toml --against train.txt").exits(0);
}

#[test]
fn new_rows_are_certified_in_each_layout() {
    let folder = Folder::with(&[
        ("travel.conll", include_str!("../../examples/travel.conll")),
        ("chats.jsonl", include_str!("../../examples/chats.jsonl")),
        ("shops.jsonl", include_str!("../../examples/shops.jsonl")),
        ("scan.tsv", include_str!("../../examples/commands-train.tsv")),
    ]);
    for (line, expected) in [
        ("travel.conll -o more.conll", "more.conll"),
        ("chats.jsonl -o more.jsonl", "more.jsonl"),
        ("shops.jsonl -o more.csv", "more.csv"),
        ("scan.tsv --lexicon scan -o a.txt --targets-out b.txt", "part of another input: b.txt"),
        ("scan.tsv --lexicon scan", "it names no file of rows"),
        (
            "scan.tsv --lexicon scan --composition scan -o more.tsv.gz",
            "checked, each by a derivation",
        ),
    ] {
        folder.run(&format!("augment {line} --count 5 --certificate c.jsonl")).exits(0);
        let run = folder.run("check-certificate c.jsonl").exits(0).says(expected);
        assert!(!run.out.contains("sampled"), "{line}: {run:?}");
    }
    folder
        .run("augment scan.tsv --method substitute --lexicon scan --certificate c.jsonl")
        .exits(0);
    folder.run("check-certificate c.jsonl").exits(0).says("sampled, with no evidence");
}

#[test]
fn a_certificate_needs_witnesses_and_a_file_of_its_own() {
    let folder = scan();
    let refused = |line: &str, cause| _ = folder.run(line).exits(2).says(cause);
    refused("verify rows.tsv --composition-program cat --certificate d", "gives no witness");
    refused("verify rows.tsv --composition scan --certificate rows.tsv", "rows.tsv");
    refused("augment rows.tsv -o d --certificate d", "d");
    refused("symmetries scan.toml --certificate scan.toml", "scan.toml");
    assert_eq!(folder.names(), ["c", "rows.tsv", "scan.toml"]);
}

/// A triangle and a square, in which refinement cannot tell the seven points apart.
pub(crate) const CYCLES: &str = "p edge 7 7\ne 1 2\ne 2 3\ne 3 1\ne 4 5\ne 5 6\ne 6 7\ne 7 4\n";

#[test]
fn a_group_is_exact_only_where_refinement_shows_it() {
    let folder = Folder::with(&[("cycles.dimacs", CYCLES)]);
    folder.run("symmetries cycles.dimacs --certificate c").exits(0).says("from below only");
    folder.run("check-certificate c").exits(0).says("the order is at least 48");
    folder.run("symmetries scan --certificate c").exits(0).says("the order is exact");
    let whole = Lines::of(&folder.read("c"));
    folder.run("check-certificate c").exits(0).says("the order is exactly 48");

    let (last, check) = (whole.0.len() - 1, |change: &dyn Fn(&mut Vec<serde_json::Value>)| {
        let mut lines = Lines(whole.0.clone());
        change(&mut lines.0);
        folder.write("d", &lines.text());
        folder.run("check-certificate d")
    });
    check(&|it| it[last]["group"]["order"] = "96".into()).exits(1).says("another order");
    check(&|it| it[2]["generator"] = json!([[0, 1], [1, 0]])).exits(1).says("line 3: refuted");
    check(&|it| _ = it.pop()).exits(1).says("ends before its group");
    check(&|it| it[last]["group"] = json!({"base": [], "order": "1"})).exits(0).says("at least 1:");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_certificate_bears_out_the_whole_order(structure in structures(7)) {
        let folder = Folder::with(&[("l.json", &structure.to_json())]);
        let found = folder.run("symmetries l.json --json --certificate c").exits(0).json();
        let shown = folder.run("check-certificate c --json").exits(0).json();
        prop_assert_eq!(&shown["order"], &found["order"]);
    }
}
