//! `verify`, `soundness`, and `--composition` on the other commands.

mod doubt;
mod invariants;
mod reasons;

use crate::common::{COLOURS, Folder, Run};
use serde_json::json;

const HOME: &str = include_str!("../../examples/home.tsv");
const JUDGE: &str = include_str!("../../examples/home_judge.py");
const TRAIN: &str = "walk twice\tI_WALK I_WALK\nrun left thrice and look\tI_TURN_LEFT I_RUN I_TURN_LEFT I_RUN I_TURN_LEFT I_RUN I_LOOK\n";
const COUNTS: &str = "types.count = ['twice', 'thrice']";

fn counts(run: &Run) -> [u64; 3] {
    ["valid", "invalid", "unknown"].map(|verdict| run.json()[verdict].as_u64().unwrap())
}

fn with_program(folder: &Folder, line: &str) -> Run {
    folder.run_with(
        &[line.split(' ').collect(), vec!["--composition-program", "python3 judge.py"]].concat(),
    )
}

#[test]
fn failures_are_grouped_marked_and_written() {
    let rows = ["walk twice\tI_WALK I_WALK\n", "run and look\tI_RUN I_JUMP\n", "dax\tI_DAX\n"];
    let folder = Folder::with(&[("d.tsv", &rows.concat())]);
    let verify = "verify d.tsv --composition scan";
    let text = folder
        .run(&format!("{verify} --valid-out 0.tsv --rejected-out 1.tsv --unknown-out 2.tsv"))
        .exits(1);
    text.says("1 valid, 1 invalid, 1 unknown")
        .says("line 2: run and look")
        .says("I_RUN [[I_LOOK]]")
        .says("I_RUN [[I_JUMP]]");
    assert_eq!(["0.tsv", "1.tsv", "2.tsv"].map(|name| folder.read(name)), rows);
    assert_eq!(
        folder.run(&format!("{verify} --json")).json()["failures"][0]["expected"],
        "I_RUN I_LOOK"
    );
    folder.run("verify 0.tsv --composition scan").exits(0);
    folder.run("verify 2.tsv --composition scan").exits(3);
    folder.run("verify d.tsv").exits(3).says("nothing could be checked");
}

#[test]
fn an_image_of_a_trusted_row_is_valid_and_any_other_row_unknown() {
    let rows = "Blue not  red\tBLUE - RED\nRed not red\tRED - RED\nBlue not red\tRED - BLUE\nRed not blue\tRED - BLUE\nred\tRED\n";
    let folder = Folder::with(&[
        ("l.toml", COLOURS),
        ("train.tsv", "no\tNO\nRed not blue\tRED - BLUE\n"),
        ("d.tsv", rows),
    ]);
    let run = folder.run("verify d.tsv --lexicon l.toml --against train.tsv --json").exits(3);
    assert_eq!(counts(&run), [2, 0, 3]);
    let map = json!({"red": "blue", "blue": "red", "RED": "BLUE", "BLUE": "RED"});
    assert_eq!(
        run.json()["witnesses"],
        json!([{"row": 0, "line": 1, "parent_line": 2, "map": map}, {"row": 3, "line": 4, "parent_line": 2, "map": {}}])
    );
}

#[test]
fn local_images_are_found_among_many_parents_of_one_shape() {
    let folder = Folder::with(&[
        ("train.txt", "1 + 2 = 9\n2 + 3 = 5\n"),
        ("d.txt", "1 + 6 = 7\n1 + 1 = 3\n"),
    ]);
    let run = folder.run("verify d.txt --lexicon arithmetic --against train.txt --json");
    assert_eq!((counts(&run), &run.json()["witnesses"][0]["parent_line"]), ([0, 0, 2], &json!(2)));
}

#[test]
fn no_witness_turns_a_word_into_a_meaning_or_passes_an_ambiguous_word() {
    let lexicon = "ambiguous = ['dark']\nmeanings = { red = 'R1', blue = 'B1' }";
    let files = [
        ("l.toml", lexicon),
        ("t.txt", "paint red\ndark red\n"),
        ("d.txt", "paint blue\npaint B1\ndark blue\n"),
    ];
    assert_eq!(
        counts(&Folder::with(&files).run("verify d.txt --lexicon l.toml --against t.txt --json")),
        [1, 0, 2]
    );
}

#[test]
fn refinement_says_when_nothing_was_confirmed() {
    Folder::with(&[("d.tsv", HOME)])
        .run("induce d.tsv --composition scan")
        .says("confirmed no swap");
}

#[test]
fn provenance_is_replayed_through_the_kernel() {
    let folder = Folder::with(&[("train.tsv", HOME)]);
    folder.run("induce train.tsv -o l.toml").exits(0);
    let unvouched = "verify d.tsv --against train.tsv --provenance p --json";
    let replay = || folder.run(&format!("{unvouched} --lexicon l.toml"));
    folder.run("augment train.tsv -o d.tsv --provenance p --all --method substitute").exits(0);
    assert!(matches!(counts(&replay().exits(3)), [valid, 0, unknown] if valid > 0 && unknown > 0));
    folder.write("p", &folder.read("p").replace("sampled", "preserves-lexicon"));
    replay().exits(1).says("the kernel refuses the map");
    folder.run(unvouched).exits(3).says("the map does not preserve the lexicon");

    folder.run("augment train.tsv -o d.tsv --provenance p --count 10").exits(0);
    assert_eq!(counts(&replay().exits(0)), [10, 0, 0]);
    let (rows, claims) = (folder.read("d.tsv"), folder.read("p"));
    folder.write("d.tsv", &rows.replacen('\t', "\tnot ", 1));
    assert_eq!(counts(&replay().exits(1).says("the map gives another row")), [9, 1, 0]);
    folder.write("p", claims.split_once('\n').unwrap().1);
    replay().exits(2).says("p: line 1");
    folder.write("p", &claims.replace("\"version\":1", "\"version\":2"));
    replay().exits(2).says("upgrade");
}

#[test]
fn version_1_provenance_opens() {
    let files = [
        ("l.toml", COLOURS),
        ("t.tsv", "no\tNO\na red\tRED\n"),
        ("d.tsv", "a blue\tBLUE\n"),
        ("p", include_str!("../stored/provenance-1.jsonl")),
    ];
    Folder::with(&files)
        .run("verify d.tsv --lexicon l.toml --against t.tsv --provenance p")
        .exits(0);
}

#[test]
fn augment_leaves_out_what_is_refuted_and_labels_the_rest() {
    let lexicon = format!(
        "{COUNTS}\ntypes.verb = ['walk', 'jump', 'dax']\nmeanings = {{ walk = 'I_WALK', jump = 'I_JUMP', dax = 'I_DAX' }}"
    );
    let folder = Folder::with(&[("l.toml", &lexicon), ("d.tsv", TRAIN)]);
    for amount in ["--all", "--count 2"] {
        let made = folder.run(&format!(
            "augment d.tsv --lexicon l.toml --composition scan --provenance p {amount}"
        ));
        assert_eq!(
            made.says("refuted").says("1 checked, 1 preserves-lexicon").rows(),
            ["dax twice\tI_DAX I_DAX", "jump twice\tI_JUMP I_JUMP"]
        );
        assert!(
            folder
                .read("p")
                .lines()
                .all(|line| line.contains("jump") == line.contains("\"checked\""))
        );
    }
    folder.write("l.toml", COUNTS);
    folder.run("augment d.tsv --lexicon l.toml --composition scan").exits(3).says("refutes all");
}

#[test]
fn a_counterexample_is_shrunk_below_any_example_in_the_data() {
    let folder = Folder::with(&[("l.toml", COUNTS), ("d.tsv", TRAIN.split_once('\n').unwrap().1)]);
    let found =
        folder.run("soundness d.tsv --lexicon l.toml --composition scan --json").exits(1).json();
    assert_eq!(found["counterexample"]["example"], json!(["run thrice", "I_RUN I_RUN I_RUN"]));
    assert_eq!(found["counterexample"]["image"], json!(["run twice", "I_RUN I_RUN I_RUN"]));
    assert!(found["obstacle"].as_str().unwrap().contains("ice"), "{found}");
}

#[test]
fn proved_tested_and_unknown_are_told_apart() {
    let folder = Folder::with(&[("d.tsv", TRAIN), ("home.tsv", HOME), ("judge.py", JUDGE)]);
    folder.run("soundness d.tsv --lexicon scan --composition scan").exits(0).says("proved");
    with_program(&folder, "soundness home.tsv").exits(0).says("tested: no counterexample in all");
    with_program(&folder, "soundness d.tsv --lexicon scan").exits(3).says("unknown: ");
}

#[test]
fn counterexamples_split_the_types_of_a_learned_lexicon() {
    let rows = [
        "walk\tI_WALK",
        "run\tI_RUN",
        "turn left\tI_TURN_LEFT",
        "turn right\tI_TURN_RIGHT",
        "walk and run\tI_WALK I_RUN",
    ];
    let folder = Folder::with(&[("d.tsv", &rows.join("\n"))]);
    let types = |flags: &str| {
        folder
            .run(&format!("induce d.tsv --json --recipe paper --aligner simple --window 0 {flags}"))
            .json()["types"]
            .take()
    };
    assert_eq!(types(""), json!([["walk", "run", "left", "right"]]));
    assert_eq!(types("--composition scan"), json!([["walk", "run"], ["left", "right"]]));
}

#[test]
fn a_program_judges_in_batches() {
    let folder = Folder::with(&[
        ("d.tsv", &(HOME.repeat(30) + "Call Bo.\tcall(who=Al)\nHello.\thi()\n")),
        ("judge.py", JUDGE),
    ]);
    assert_eq!(
        counts(&with_program(&folder, "verify d.tsv --json").exits(1).says("call(who=Bo)")),
        [600, 1, 1]
    );
}

#[test]
fn a_program_that_fails_ends_the_run_and_validates_nothing() {
    let reply = |judgements: &str| {
        format!("input(); print('{{\"id\": 0, \"judgements\": [{judgements}]}}')")
    };
    for (program, cause) in [
        ("raise SystemExit(7)".to_owned(), "exit status: 7"),
        ("import time; time.sleep(600)".to_owned(), "no answer within 2 s"),
        ("input(); print('hello')".to_owned(), "\"hello\", which is not a reply"),
        ("input(); print('{\"id\": 0, \"error\": \"no model\"}')".to_owned(), "reported: no model"),
        ("input(); print('{\"id\": 5}')".to_owned(), "answered request 5"),
        (reply("{\"verdict\": \"valid\"}"), "1 judgements for 20 examples"),
        (reply("{\"verdict\": \"fine\"}"), "not a reply"),
    ] {
        let folder = Folder::with(&[("d.tsv", HOME), ("judge.py", &program)]);
        let timeout = if program.contains("sleep") { 2 } else { 60 };
        let run =
            with_program(&folder, &format!("verify d.tsv --timeout {timeout} --valid-out v.tsv"))
                .exits(2)
                .says(cause);
        assert!(run.out.is_empty() && folder.names() == ["d.tsv", "judge.py"]);
    }
    Folder::with(&[("d.tsv", HOME)])
        .run("augment d.tsv --composition-program no-such-program")
        .exits(2)
        .says("could not be started");
}

#[test]
fn long_and_deep_rows_get_a_verdict() {
    let long = format!("{}run\t{}I_RUN\n", "walk and ".repeat(1500), "I_WALK ".repeat(1500));
    let deep = format!("walk\t{}I_WALK{}\n", "f(".repeat(10_000), ")".repeat(10_000));
    let folder = Folder::with(&[("d.tsv", &(long + &deep))]);
    folder.run("verify d.tsv --composition scan").exits(1).says("too long").says("wrong meaning");
    folder.run("verify d.tsv --composition funql").says("too deeply nested");
    folder.run("verify d.tsv --against d.tsv --lexicon scan").exits(0);
    folder.run("soundness d.tsv --composition funql --lexicon scan").exits(3).says("unknown:");
}

#[test]
fn a_difference_is_marked_however_late_it_comes() {
    let start = "A ".repeat(5000);
    let spec = format!("grammar.rules.s = {{ source = 'go', target = '{start}B' }}");
    let folder = Folder::with(&[("g.toml", &spec), ("d.tsv", &format!("go\t{start}C\n"))]);
    folder.run("verify d.tsv --composition g.toml").exits(1).says("A [[B]]").says("A [[C]]");
}

#[test]
fn flags_that_name_the_training_columns_do_not_keep_a_converted_output_from_being_read() {
    let rows = HOME.lines().map(|row| format!("x;{}\n", row.replace('\t', ";")));
    let folder = Folder::with(&[("d.csv", &format!("a;b;c\n{}", String::from_iter(rows)))]);
    folder.run("augment d.csv --source b --target c -o new.tsv").exits(0);
    let run = folder.run("verify new.tsv --against d.csv --source b --target c");
    run.exits(3)
        .says("under a learned lexicon: 20 rows")
        .says("new.tsv: --source and --target do not fit it");
}
