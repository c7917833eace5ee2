//! Rows that are too long for a method are counted in a note, and change nothing else.

use crate::common::Folder;

const ATLAS: &str = include_str!("../../examples/atlas.tsv");

fn numbered(stem: &str, count: usize, between: &str) -> String {
    Vec::from_iter((0..count).map(|at| format!("{stem}{at}"))).join(between)
}

fn varied(count: usize) -> String {
    format!("{}\tlist({})\n", numbered("w", count, " "), numbered("W", count, ", "))
}

#[test]
fn a_method_that_builds_rows_leaves_out_long_ones_and_says_so() {
    let wide = format!("{0}\tlist({0})\n", "a".repeat(20_001));
    let long = [varied(600), wide].concat();
    let folder = Folder::with(&[("d.tsv", &[ATLAS, &long].concat()), ("long.tsv", &long)]);
    for method in ["archer", "geca", "subs", "scfg"] {
        let note = format!("`{method}` leaves out 2 rows of over");
        let run = |file| folder.run(&format!("augment {file} --method {method} --count 5"));
        let rows = run("d.tsv").says(&note).rows();
        assert!(rows.len() == 5 && rows.iter().all(|row| row.len() < 500), "{rows:?}");
        run("long.tsv").exits(3).says(&note);
    }
    let note = "nothing is learned from 1 row of over 120 words";
    folder.run("augment long.tsv --method grammar").exits(3).says(note);
}

#[test]
fn a_long_row_teaches_no_lexicon_but_is_swapped() {
    let endless = format!("{}peru\tlist(country(peru))\n", "so ".repeat(10_000));
    let folder = Folder::with(&[
        ("plain.tsv", ATLAS),
        ("d.tsv", &[ATLAS, &varied(1001), &endless].concat()),
    ]);
    let note = "the lexicon is not learned from 2 rows";
    for recipe in ["default", "paper"] {
        let learn = |file| folder.run(&format!("induce {file} --json --recipe {recipe}"));
        let [mut long, mut plain] = [learn("d.tsv").says(note).json(), learn("plain.tsv").json()];
        assert_ne!(long["invariants"].take(), plain["invariants"].take());
        assert_eq!(long, plain);
    }
    folder.run("augment d.tsv --all").exits(0).says(note).says("so so laos\tlist(country(laos))");
    folder.run("align d.tsv --aligner ibm2").exits(2).says("example 25 has 1,001 tokens");
}

#[test]
fn local_maps_move_thousands_of_symbols_at_once() {
    let words = format!("[types]\nword = [\"{}\"]\n", numbered("w", 6000, "\", \""));
    let folder = Folder::with(&[("l.toml", &words), ("d.txt", &numbered("w", 3000, " "))]);
    let rows = folder.run("augment d.txt --lexicon l.toml --method local --count 1").rows();
    assert_eq!(std::collections::BTreeSet::from_iter(rows[0].split(' ')).len(), 3000);
}
