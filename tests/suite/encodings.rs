//! Text is UTF-8, or what its byte-order mark or `--encoding` says. Nothing is guessed.

use std::fs;

use crate::common::Folder;

fn save(folder: &Folder, name: &str, text: &str, label: &str) {
    let (bytes, _, is_lossy) =
        encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text);
    assert!(!is_lossy);
    fs::write(folder.path(name), bytes).unwrap();
}

fn rows(town: &str) -> String {
    format!("fly to oslo\tfly(oslo)\nfly to {town}\tfly({town})\nmap of oslo\tmap(oslo)\n")
}

#[test]
fn a_legacy_encoding_is_refused_until_it_is_named() {
    for (label, town) in [
        ("windows-1252", "Nîmes"),
        ("windows-1250", "Łódź"),
        ("iso-8859-2", "Plzeň"),
        ("windows-1254", "Iğdır"),
        ("koi8-r", "Тверь"),
        ("shift_jis", "東京"),
        ("euc-kr", "서울"),
    ] {
        let folder = Folder::with(&[]);
        save(&folder, "a.tsv", &rows(town), label);
        folder
            .run("augment a.tsv")
            .exits(2)
            .says("a.tsv: line 2: this is not valid UTF-8")
            .says("--encoding");
        let run = folder.run(&format!("augment a.tsv --encoding {label}")).exits(0);
        assert_eq!(run.out, format!("map of {town}\tmap({town})\n"));
    }
}

#[test]
fn it_holds_for_specs_in_every_command() {
    let folder = Folder::with(&[("a.txt", "fly to oslo\n")]);
    save(
        &folder,
        "l.toml",
        "[types]\ntown = ['oslo', 'Łódź']\n[[expect]]\norder = 2\n",
        "windows-1250",
    );
    for command in
        ["augment a.txt --lexicon l.toml", "symmetries l.toml", "test l.toml", "diff l.toml l.toml"]
    {
        folder.run(command).exits(2).says("l.toml: line 2").says("--encoding");
        folder.run(&format!("{command} --encoding cp1250")).exits(0);
    }
    folder.run("augment a.txt --lexicon l.toml --encoding cp1250").says("fly to Łódź");
}

#[test]
fn what_lexsym_wrote_is_read_beside_a_legacy_file() {
    let folder = Folder::with(&[]);
    save(&folder, "a.tsv", &rows("Łódź"), "windows-1250");
    folder.run("induce a.tsv --encoding cp1250 -o l.toml").exits(0);
    folder.run("augment a.tsv --encoding cp1250 --lexicon l.toml -o b.tsv").exits(0);
    assert_eq!(folder.read("b.tsv"), "map of Łódź\tmap(Łódź)\n");
    assert_eq!(folder.run("verify b.tsv --against a.tsv --encoding cp1250 --json").images(), 1);
}

#[test]
fn utf16_needs_its_mark_or_its_name() {
    let folder = Folder::with(&[]);
    let bytes = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(folder.path("marked.tsv"), bytes(format!("\u{feff}{}", rows("Łódź")))).unwrap();
    fs::write(folder.path("bare.tsv"), bytes(rows("rome"))).unwrap();
    folder.run("augment marked.tsv --encoding koi8-r").exits(0).says("map of Łódź");
    folder.run("augment bare.tsv").exits(2).says("line 1").says("--encoding");
    folder.run("augment bare.tsv --encoding utf-16le").exits(0).says("map of rome");
    folder.run("augment bare.tsv --encoding klingon").exits(2).says("names no encoding");
}
