//! Records as people save them: each gives what a clean file does, or a message that names the cause.

use serde_json::{Value, json};

use crate::common::Folder;

const TOWNS: [&str; 6] = ["Graz", "Linz", "Bad Ischl", "Porto", "Oslo", "Bern"];

fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|it| format!("{it}\n")).collect()
}

/// Each town after one of three phrases, with where it starts.
fn sentences() -> impl Iterator<Item = (String, usize)> {
    let phrases = ["weather in ", "hotels in ", "a map of "].into_iter().cycle();
    TOWNS.iter().zip(phrases).map(|(town, phrase)| (format!("{phrase}{town}"), phrase.len()))
}

#[test]
fn one_offset_that_is_no_number_costs_no_other_row_its_spans() {
    for bad in [json!(null), json!(""), json!("n/a")] {
        let record = |(text, start): (String, Value)| json!({"entities": [{"start": start, "end": text.len(), "label": "town"}], "text": text});
        let rows = sentences().map(|(text, start)| (text, json!(start)));
        let rows = lines(rows.chain([("go to Wels".to_owned(), bad)]).map(record));
        let folder = Folder::with(&[("d.jsonl", &rows)]);
        let made = folder.run("augment d.jsonl --skip-bad").exits(0).rows();
        assert!(
            made.iter().all(|row| row.contains("\"label\"") && !row.contains("go to")),
            "{made:?}"
        );
    }
}

#[test]
fn a_label_beside_offsets_is_named_as_a_doubtful_target() {
    let rows = sentences().map(|(text, start)| format!("{text},{start},{},town\n", text.len()));
    let folder =
        Folder::with(&[("d.csv", &format!("text,start,end,label\n{}", String::from_iter(rows)))]);
    folder.run("augment d.csv").exits(3).says("if it is that of a span, give --no-target");
}

#[test]
fn a_token_in_each_row_of_a_spreadsheet_is_named_as_the_cause() {
    let rows = "go,O\nto,O\nGraz,B-town\n,\nsee,O\nLinz,B-town\n";
    for (name, rows) in [("d.conll", rows), ("d.csv", &rows.replace(',', ";"))] {
        Folder::with(&[(name, rows)])
            .run(&format!("augment {name}"))
            .exits(2)
            .says("one token and its tag");
    }
}

#[test]
fn a_record_of_nulls_is_an_empty_row() {
    let rows = [("walk", "WALK"), ("jump", "JUMP"), ("walk twice", "WALK WALK")];
    let rows = rows.map(|(source, target)| json!({"source": source, "target": target}));
    let rows = lines([json!({"source": null, "target": null})].into_iter().chain(rows));
    Folder::with(&[("d.jsonl", &rows)]).run("augment d.jsonl").exits(0).says("jump twice");
}

#[test]
fn a_call_is_one_target_whatever_the_source_is_named() {
    let rows = [("fly to", "Oslo"), ("go to", "Lima")].map(|(verb, city)| {
        json!({"q": format!("{verb} {city}"), "target": {"name": "fly", "arguments": {"city": city}}})
    });
    Folder::with(&[("d.jsonl", &lines(rows))]).run("augment d.jsonl").exits(0).says("fly to Lima");
}

#[test]
fn an_object_beside_two_texts_is_no_target() {
    let rows = [("walk", "WALK"), ("jump", "JUMP"), ("walk twice", "WALK WALK")];
    let rows = rows.map(|(en, fr)| json!({"en": en, "fr": fr, "label": {"by": "a", "quality": 3}}));
    Folder::with(&[("d.jsonl", &lines(rows))])
        .run("augment d.jsonl")
        .exits(0)
        .says("target = `fr`");
}

#[test]
fn trusted_columns_are_found_in_any_case() {
    let folder = Folder::with(&[
        ("t.csv", "id,source,target\n1,a red van,van(RED)\n"),
        ("n.csv", "ID,Source,Target\n2,a blue van,van(BLUE)\n"),
        ("l.toml", crate::common::COLOURS),
    ]);
    folder.run("verify n.csv --against t.csv --lexicon l.toml").exits(0).says("1 valid");
}

#[test]
fn a_held_out_conversation_is_kept_out_however_many_rounds_it_has() {
    let chat = |town: &str, is_longer: bool| {
        let round = |(text, name, arguments): (String, &str, Value)| {
            let call =
                json!({"type": "function", "function": {"name": name, "arguments": arguments}});
            [
                json!({"role": "user", "content": text}),
                json!({"role": "assistant", "tool_calls": [call]}),
            ]
        };
        let idle = ("ping".to_owned(), "ping", json!({}));
        let rounds = vec![idle.clone(); 40].into_iter();
        let rounds = rounds.chain([(format!("go to {town}"), "go", json!({"town": town}))]);
        json!({"messages": Vec::from_iter(rounds.chain(is_longer.then_some(idle)).flat_map(round))})
    };
    let mut other = chat("Linz", false);
    other["messages"][0]["content"] = json!("pong");
    let (data, held) = (lines([chat("Graz", false), other]), lines([chat("Linz", true)]));
    let folder = Folder::with(&[("d.jsonl", &data), ("h.jsonl", &held)]);
    assert_eq!(folder.run("augment d.jsonl --all").exits(0).rows().len(), 2);
    assert_eq!(folder.run("augment d.jsonl --all --exclude h.jsonl").exits(0).rows().len(), 1);
}

#[test]
fn a_total_below_new_values_is_no_value() {
    let folder = Folder::with(&[
        ("d.tsv", "go to Graz\tgo to [town : Graz]\n"),
        ("v.csv", "town\nWels\nLinz\nTotal\n"),
    ]);
    let run = folder.run("augment d.tsv --values v.csv --all").exits(0);
    assert_eq!(run.says("line 4: passed over as a total").rows().len(), 2);
}
