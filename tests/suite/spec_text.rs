//! Specs and lexicons as people save them, and their names in what is written.

use std::io::Read;

use lexsym::{Group, Lexicon};

use crate::common::Folder;

const TOML: &str = "[types]\nhue = ['rosé', 'café', 'bleu']\n[relations]\n\
    'près' = [['rosé', 'café'], ['café', 'rosé']]\n[[expect]]\norder = 2\n";

fn decomposed(text: &str) -> String {
    text.replace('é', "e\u{301}").replace('è', "e\u{300}").replace('É', "E\u{301}")
}

fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let mut packed = Vec::new();
    let mut packer = flate2::read::GzEncoder::new(text.as_bytes(), Default::default());
    packer.read_to_end(&mut packed).unwrap();
    vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        decomposed(text).into(),
        packed,
    ]
}

#[test]
fn every_way_to_save_a_lexicon_gives_the_same_one() {
    let json = Lexicon::parse(TOML, "l").unwrap().to_json();
    let folder = Folder::with(&[]);
    for (name, text) in [("L.TOML", TOML), ("L.JSON", &json)] {
        for (nth, bytes) in as_saved(text).into_iter().enumerate() {
            std::fs::write(folder.path(name), bytes).unwrap();
            assert_eq!(Lexicon::read(folder.path(name)).unwrap().to_json(), json, "{name} {nth}");
        }
        assert_eq!(Lexicon::parse(&format!("\u{feff}{text}"), "l").unwrap().to_json(), json);
    }
}

#[test]
fn a_folder_is_searched_for_specs_however_they_are_saved() {
    let folder = Folder::with(&[]);
    for (nth, bytes) in as_saved(TOML).into_iter().enumerate() {
        let extension = if bytes.starts_with(b"\x1f\x8b") { "toml.gz" } else { "TOML" };
        std::fs::write(folder.path(&format!("{nth}.{extension}")), bytes).unwrap();
    }
    folder.run("test .").exits(0).says("8 passed");
}

#[test]
fn accents_match_within_a_spec_and_on_the_command_line() {
    let mixed = decomposed("types.'été' = ['rosé', 'café']\n")
        + "meanings = { 'rosé' = 'R', 'café' = 'C' }\ngrammar.rules.s = '{été}'";
    let twice = format!("[meanings]\n'é' = 'A'\n{} = 'B'", decomposed("'é'"));
    let folder = Folder::with(&[("l.toml", &mixed), ("twice.toml", &twice), ("d.txt", "café\n")]);
    folder.run(&decomposed("explain l.toml rosé café")).exits(0).says("(rosé café)(R C)");
    folder.run("verify d.txt --composition l.toml").exits(0);
    folder.run("symmetries twice.toml").exits(2).says("line 3: duplicate key");
}

#[test]
fn accents_match_between_a_spec_and_its_data() {
    let senses = "types.t = { after = 'près', words = ['café', 'thé'] }";
    let terms = "types.t = ['café', 'thé']\n\
        grammar.rules.s = { source = '{a:t} près {b:t}', target = 'près({a}, {b})' }\n\
        equations.commutative = 'près'\n\
        [signatures]\nsorts = 'é'\nconstants.'café, thé' = 'é'\noperators.'près' = 'é, é -> é'";
    let states =
        "transitions = { field = ['source', 'target'], actions.a = { from = 'thé', to = 'café' } }";
    for (spec, row, command, result) in [
        (senses, "près café\tx", "augment d.tsv --lexicon s.toml", "thé\tx"),
        (terms, "café près thé\tprès(thé, café)", "verify d.tsv --composition s.toml", "1 valid"),
        (states, "thé\tcafé", "verify d.tsv --composition s.toml", "legal steps"),
    ] {
        for (spec, row) in [(spec, &*decomposed(row)), (&decomposed(spec), row)] {
            Folder::with(&[("s.toml", spec), ("d.tsv", row)]).run(command).says(result);
        }
    }
}

#[test]
fn a_script_without_spaces_needs_no_setting() {
    let spec = "types.verb = ['走路', '跳']\nmeanings = { '走路' = 'WALK', '跳' = 'JUMP' }\n\
        grammar.rules.s = { source = '{verb}两次', target = '{verb} {verb}' }";
    let folder = Folder::with(&[
        ("s.toml", spec),
        ("d.tsv", "走路两次\tWALK WALK\n"),
        ("cut.tsv", "走路 两次\tWALK WALK\n"),
    ]);
    assert_eq!(folder.run("augment d.tsv --lexicon s.toml").rows(), ["跳两次\tJUMP JUMP"]);
    folder.run("verify d.tsv --composition s.toml").exits(0);
    folder.run("verify cut.tsv --composition s.toml").exits(0);
}

const ODD: &str = r#""\"'\\N <&> ]]> (assert false)|\n\r\u0000\u001b.""#;

#[test]
fn odd_names_stay_text_in_dot() {
    let lexicon = Lexicon::parse(&format!("types.t = [{ODD}]"), "l").unwrap();
    let label = r#"label = "\"'\\N <&amp;> ]]> (assert false)|\n   .\nt" "#;
    let dot = Group::of(&lexicon).to_dot(&lexicon);
    assert!(dot.contains(label), "{dot}");
}

#[test]
fn odd_names_stay_text_in_junit() {
    let spec = format!("types.t = [{ODD}, 'b']\nexpect = {{ name = {ODD}, orbit = ['b'] }}");
    let xml = Folder::with(&[("l.toml", &spec)]).run("test l.toml --junit -").exits(1).out;
    let escaped = "&quot;'\\N &lt;&amp;&gt; ]]&gt; (assert false)|&#10;&#13;\u{fffd}\u{fffd}.";
    assert!(xml.contains(&format!("name=\"{escaped}\"")), "{xml}");
    assert!(xml.contains(&format!(">b can become {escaped}")), "{xml}");
    assert!(!xml.contains("]]>") && !xml.contains(|c: char| c.is_control() && c != '\n'), "{xml}");
}

/// A ring of five has no map to a pair, which only the solver can show.
#[cfg(feature = "z3")]
#[test]
fn odd_names_do_not_reach_the_solver() {
    let ring = |size: usize| {
        let name = |nth: usize| ODD.replace('.', &(nth % size).to_string());
        let names = Vec::from_iter((0..size).map(name)).join(",");
        let pair = |nth| format!("[{0}, {1}], [{1}, {0}]", name(nth), name(nth + 1));
        let pairs = Vec::from_iter((0..size).map(pair)).join(",");
        Lexicon::parse(&format!("types.t = [{names}]\nrelations.{ODD} = [{pairs}]"), "l").unwrap()
    };
    let mut options = lexsym::MapOptions::default();
    options.one_way = true;
    let maps = |size| ring(size).maps(Some(&ring(2)), &options).unwrap().maps.len();
    assert_eq!([maps(5), maps(6)], [0, 2]);
}
