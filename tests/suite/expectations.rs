//! `lexsym test`, and the bundled specs.

use crate::common::Folder;
use lexsym::{Group, Lexicon, Spec, TestVerdict};

/// Red and green may change places, and brown is fixed.
const PAINTS: &str = "[types]\ncolour = ['red', 'green', 'brown']\n\
    [meanings]\nred = 'R'\ngreen = 'G'\nbrown = 'B'\n\
    [relations]\nmix = [\n['red', 'green', 'brown'],\n['green', 'red', 'brown']]\n";

fn expecting(claim: &str) -> String {
    format!("{PAINTS}[[expect]]\n{claim}\n")
}

fn verdict(claim: &str) -> TestVerdict {
    Spec::parse(&expecting(claim), "p").unwrap().test(Group::DEFAULT_BUDGET).remove(0).verdict
}

#[test]
fn true_expectations_pass() {
    for claim in [
        "order = 2",
        "homomorphisms = '2'",
        "orbit = ['green', 'red']",
        "orbit = ['B']",
        "symmetric = ['R', 'G']",
        "not_symmetric = ['red', 'brown', 'R']",
        "holds = ['red', 'green']",
        "holds = [['red', 'green'], ['R', 'G']]",
        "holds = { red = 'green', green = 'red' }",
        "does_not_hold = ['red', 'green', 'brown']",
        "does_not_hold = { red = 'green', green = 'red', R = 'R', G = 'G' }",
    ] {
        assert_eq!(verdict(claim), TestVerdict::Passed, "{claim}");
    }
}

#[test]
fn false_expectations_fail_with_a_witness_or_a_tuple() {
    let blocked = "mix(red, green, brown) at p:9 holds, but mix(brown, green, red) does not";
    for (claim, why) in [
        ("order = 6", "the order is 2 (S2), not 6\norbits: {red, green}, {R, G}"),
        ("homomorphisms = 3", "there are 2, not 3"),
        ("orbit = ['red']", "red can become green, by (red green)(R G)"),
        ("orbit = ['green', 'red', 'brown']", blocked),
        ("symmetric = ['red', 'brown']", blocked),
        ("not_symmetric = ['R', 'brown', 'G']", "R can become G, by (red green)(R G)"),
        ("holds = ['red', 'brown']", blocked),
        ("does_not_hold = ['red', 'green']", "preserves every relation"),
    ] {
        let verdict = verdict(claim);
        assert!(
            matches!(&verdict, TestVerdict::Failed(text) if text.contains(why)),
            "{claim}: {verdict:?}"
        );
    }
}

#[test]
fn a_mistake_in_an_expectation_is_an_error() {
    for (claim, says) in [
        ("oder = 2", "did you mean `order`"),
        ("order = 0", "whole number from 1"),
        ("order = 2.0", "whole number from 1"),
        ("name = 'x'", "expects nothing"),
        ("orbit = ['gren']", "did you mean `green`"),
        ("symmetric = ['red']", "2 or more"),
        ("symmetric = ['red', 'red']", "already"),
        ("holds = []", "moves nothing"),
        ("holds = { rde = 'green' }", "did you mean `red`"),
        ("holds = [['red', 'green'], ['red', 'brown']]", "two of these lists"),
    ] {
        let message = Spec::parse(&expecting(claim), "p").unwrap_err().to_string();
        assert!(message.contains(says), "{message}");
    }
}

#[test]
fn a_lexicon_outlives_a_stale_expectation_but_not_a_stray_relation() {
    assert!(Lexicon::parse(&expecting("orbit = ['gone']"), "p").is_ok());
    assert!(Lexicon::parse(&expecting("warm = ['red']"), "p").is_err());
}

#[test]
fn folders_are_searched_and_the_worst_result_is_the_exit_code() {
    let folder = Folder::with(&[
        ("s/good.toml", &expecting("order = 2")),
        ("s/Cargo.toml", "[package]\nname = 'other'"),
        ("s/.hidden/bad.toml", "["),
    ]);
    folder.run("test s s/good.toml").exits(0).says("1 passed, 0 failed");
    folder.write("s/deep/er/bad.toml", &expecting("name = 'all alike'\norder = 6"));
    folder.run("test s").exits(1).says("FAILED   all alike (s/deep/er/bad.toml:13)");
    folder.write("s/broken.toml", "[types");
    folder
        .run("test s")
        .exits(2)
        .says("s/broken.toml: line 1")
        .says("1 passed, 1 failed, 1 broken");
}

#[test]
fn a_mistake_in_a_grammar_fails_the_test_but_leaves_the_lexicon_usable() {
    let spec = "types.hue = ['red', 'blue']\ngrammar.rules.s = '{heu}'\nexpect = { order = 2 }";
    let folder = Folder::with(&[("l.toml", spec), ("s/g.toml", "grammar.rules.s = '{'")]);
    folder.run("test l.toml").exits(2).says("line 2").says("did you mean `hue`");
    folder.run("test s").exits(2).says("no partner");
    folder.run("symmetries l.toml").exits(0).says("order: 2");
}

#[test]
fn testing_nothing_is_no_success() {
    let folder = Folder::with(&[("plain.toml", PAINTS), ("empty/notes.txt", "")]);
    for path in ["plain.toml", "empty"] {
        folder.run_with(&["test", path]).exits(3).says("nothing was tested");
    }
}

#[test]
fn a_spent_budget_settles_nothing_that_needs_the_group() {
    let folder = Folder::with(&[]);
    folder.run("test weekdays --budget 1").exits(3).says("2 passed, 0 failed, 2 unknown");
}

#[test]
fn junit_is_escaped_and_never_written_over_a_spec() {
    let spec = expecting("name = \"<a> & \\\"b\\\"\\u0001\"\norder = 6\n[[expect]]\norder = 2");
    let folder = Folder::with(&[("s/p.toml", &spec), ("s/q.toml", "[")]);
    folder.run("test s --junit out.xml").exits(2);
    let xml = folder.read("out.xml");
    for part in [
        r#"<testsuites name="lexsym" tests="3" failures="1" errors="1">"#,
        "<testcase name=\"&lt;a&gt; &amp; &quot;b&quot;\u{fffd}\" classname=\"s/p.toml\" file=\"s/p.toml\" line=\"13\">",
        r#"<failure message="the order is 2 (S2), not 6">"#,
        r#"<error message="s/q.toml: line 1"#,
    ] {
        assert!(xml.contains(part), "{xml}");
    }
    assert_eq!(folder.run("test s --junit -").out, xml);
    folder.run("test s --junit s/p.toml").exits(2).says("overwrite");
    assert_eq!(folder.read("s/p.toml"), spec);
}

#[test]
fn every_file_in_specs_is_bundled_and_meets_its_expectations() {
    let folder = Folder::with(&[]);
    for entry in std::fs::read_dir("specs").unwrap() {
        let path = entry.unwrap().path();
        folder.run_with(&["test", path.file_stem().unwrap().to_str().unwrap()]).exits(0);
    }
}

#[test]
fn a_file_hides_a_bundled_spec_and_a_folder_does_not() {
    let folder = Folder::with(&[("weekdays", PAINTS), ("scan/train.txt", "")]);
    folder.run("symmetries weekdays").exits(0).says("order: 2\n");
    folder.run("symmetries scan").exits(0).says("order: 48\n");
    folder.run("test scan").exits(0);
    folder.run("symmetries alchmey").exits(2).says("did you mean `alchemy`");
    folder.run("test nothing.toml").exits(2).says("no such file");
}

#[test]
fn alchemy_knows_its_columns() {
    let row = |word: &str, unit: char| {
        format!("id\t1:{unit}{unit}{}", format!("\tdrain {word}\t1:{unit}").repeat(5))
    };
    let folder = Folder::with(&[("d.tsv", &row("purple", 'p'))]);
    let rows = folder.run("augment d.tsv --lexicon alchemy --all").rows();
    assert!(rows.contains(&row("red", 'r')), "{rows:?}");
}

#[test]
fn a_spec_with_a_misspelt_table_is_not_skipped_in_a_folder() {
    for table in ["expects", "Expect", "expcet", "expectations"] {
        let folder = Folder::with(&[
            ("good.toml", "types.t = ['a', 'b']\n[[expect]]\norder = 2\n"),
            ("tool.toml", "type = 'library'\nexpected_rows = 5\n"),
            ("bad.toml", &format!("include = ['good.toml']\n[[{table}]]\norder = 3\n")),
        ]);
        folder.run("test .").exits(2).says(table).says("1 broken spec");
    }
}
