//! Columns that count in a text: tokens, tags, spans and links.

use serde_json::{Value, json};

use super::{FRAMES, completes, lines, parsed, trips};
use crate::common::Folder;

/// The token at which the town starts, and how many it has.
fn token_span(town: &str, text: &str) -> (usize, usize) {
    (text[..text.find(town).unwrap()].split_whitespace().count(), town.split(' ').count())
}

#[test]
fn tokens_follow_as_lists_or_between_spaces() {
    let summary = completes(|_, _, text| {
        let words = Vec::from_iter(text.split(' '));
        let letters = Vec::from_iter(text.chars().filter(|it| *it != ' ').map(String::from));
        json!({"words": words, "lower": text.to_lowercase(), "letters": letters})
    });
    assert!(summary.contains("follows: letters, lower, words"), "{summary}");
}

#[test]
fn tags_follow_in_every_scheme() {
    for (first, inner, last, lone, outside) in [
        (json!("B-to"), json!("I-to"), json!("I-to"), json!("B-to"), json!("O")),
        (json!("I-to"), json!("I-to"), json!("I-to"), json!("I-to"), json!("O")),
        (json!("B-to"), json!("I-to"), json!("L-to"), json!("U-to"), json!("O")),
        (json!("B_to"), json!("I_to"), json!("E_to"), json!("S_to"), json!("O")),
        (json!(1), json!(2), json!(2), json!(1), json!(0)),
        (json!("PROPN"), json!("PROPN"), json!("PROPN"), json!("PROPN"), json!("X")),
    ] {
        completes(|_, town, text| {
            let (start, length) = token_span(town, text);
            let tags = (0..text.split(' ').count()).map(|at| match at.checked_sub(start) {
                Some(0) => {
                    if length == 1 {
                        &lone
                    } else {
                        &first
                    }
                }
                Some(at) if at + 1 == length => &last,
                Some(at) if at < length => &inner,
                _ => &outside,
            });
            json!({"marks": Vec::from_iter(tags)})
        });
    }
}

#[test]
fn spans_follow_however_they_are_laid_out() {
    type Layout = fn(usize, usize, &str) -> Value;
    let layouts: [Layout; 6] = [
        |start, end, town| json!({"ents": [{"from": start, "to": end, "what": "town", "surface": town}]}),
        |start, end, _| json!({"label": [[start, end, "town"]]}),
        |start, end, _| json!({"begin": start, "last": end - 1}),
        |start, _, town| json!({"answers": {"text": [town], "answer_start": [start]}}),
        |start, end, town| json!({"head": {"name": town, "pos": [start, end]}}),
        |start, end, _| json!({"deep": [{"parts": [{"offset": start, "length": end - start}]}]}),
    ];
    for layout in layouts {
        completes(|_, town, text| {
            let start = text[..text.find(town).unwrap()].chars().count();
            layout(start, start + town.chars().count(), town)
        });
    }
    completes(|_, town, text| {
        let (byte, (token, length)) = (text.find(town).unwrap(), token_span(town, text));
        json!({"spans": [{"b": byte, "e": byte + town.len(), "t": token, "u": token + length}]})
    });
}

#[test]
fn a_span_follows_a_passage_that_follows_the_question() {
    completes(|nth, town, _| {
        let passage = format!("From {town} the line runs {}.", ["north", "south", "east"][nth]);
        let start = passage[..passage.find("runs").unwrap()].chars().count();
        json!({"passage": passage, "hit": {"text": "runs", "start": start}})
    });
}

#[test]
fn lists_that_pandas_put_into_cells_follow_too() {
    let row = |row: &Value| {
        let words =
            Vec::from_iter(row["text"].as_str().unwrap().split(' ').map(|it| format!("'{it}'")));
        format!(
            "{},{},\"[{}]\"\n",
            row["text"].as_str().unwrap(),
            row["target"].as_str().unwrap(),
            words.join(", ")
        )
    };
    let (given, missing) = trips(|_, _, _| json!({}));
    let [given, missing] = [given, missing]
        .map(|rows| format!("text,target,tokens\n{}", String::from_iter(rows.iter().map(row))));
    assert_eq!(Folder::with(&[("a.csv", &given)]).run("augment a.csv --all").exits(0).out, missing);
}

/// The third column of each row that exchanging `san jose` and `rome` makes.
fn third_columns(rows: &str) -> Vec<String> {
    let lexicon =
        "types.city = ['san jose', 'rome']\nmeanings = { 'san jose' = 'SJ', rome = 'RO ME' }";
    let folder = Folder::with(&[("a.tsv", rows), ("l.toml", lexicon)]);
    let run = folder.run("augment a.tsv --lexicon l.toml --all --no-header").exits(0);
    run.out.lines().map(|row| row.split('\t').nth(2).unwrap().to_owned()).collect()
}

#[test]
fn links_follow_the_words() {
    let rows = "from san jose to rome\tgo SJ RO ME\t0-0 1-1 2-1 4-2 4-3\nsee rome now\tsee RO ME\t0-0 1?1\n";
    assert_eq!(third_columns(rows), ["0-0 1-1 1-2 3-3 4-3", "0-0 1?1 2?1"]);
}

#[test]
fn links_that_cannot_follow_are_emptied() {
    for links in ["('see', 'see'), ('rome', 'RO')", "0-0 1-7"] {
        let rows = format!("see rome\tsee RO ME\t{links}\nsee rome now\tsee RO ME\t{links}\n");
        assert_eq!(third_columns(&rows), ["", ""]);
    }
    assert_eq!(
        third_columns("see rome\tsee RO ME\t3-1\nsee rome now\tsee RO ME\t3-1\n"),
        ["3-1", "3-1"]
    );
}

#[test]
fn a_column_may_be_derived_from_the_value_of_a_span() {
    completes(|_, town, text| {
        let start = text[..text.find(town).unwrap()].chars().count();
        json!({"loud": town.to_uppercase(), "value": town, "start": start})
    });
}

#[test]
fn a_token_may_be_a_whole_value() {
    completes(|nth, town, _| json!({"tokens": [FRAMES[nth].1, "(", town, ")"]}));
}

#[test]
fn a_phrase_with_as_many_words_as_its_text_is_no_list_of_tags() {
    let row = |colour| json!({"source": format!("one {colour} box"), "target": "box", "note": "from a log", "batch": 12_345_678_901_234_567_890_u64});
    let folder = Folder::with(&[
        ("a.jsonl", &lines(&[row("red")])),
        ("l.toml", "types.colour = ['red', 'blue']"),
    ]);
    assert_eq!(parsed(&folder.run("augment a.jsonl --all --lexicon l.toml")), [row("blue")]);
}
