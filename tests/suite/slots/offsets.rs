//! Spans as offsets, under any keys.

use std::ops::Range;

use serde_json::{Value, json};

use super::{Sentence, completes, completes_json, trips};
use crate::common::Folder;
use crate::records::{lines, parsed};

fn each(
    spans: Vec<(Range<usize>, &str, &str)>,
    span: impl Fn(usize, usize, &str, &str) -> Value,
) -> Value {
    spans.into_iter().map(|(at, label, words)| span(at.start, at.end, label, words)).collect()
}

#[test]
fn tuples_and_objects_have_any_keys_and_depth() {
    completes_json(
        |it| json!({"text": it.text(), "label": each(it.letter_spans(), |a, b, label, _| json!([a, b, label]))}),
    );
    completes_json(
        |it| json!([it.text(), {"entities": each(it.letter_spans(), |a, b, label, _| json!([a, b, label]))}]),
    );
    completes_json(|it| {
        let spans = each(
            it.letter_spans(),
            |a, b, label, words| json!({"von": a, "lang": b - a, "art": label, "wort": words}),
        );
        json!({"satz": it.text(), "teile": spans})
    });
    completes_json(|it| {
        let spans = each(
            it.spans(|words| words.encode_utf16().count(), 1),
            |a, b, label, words| json!({"from_name": "ner", "type": "labels", "value": {"start": a, "end": b, "text": words, "labels": [label]}}),
        );
        json!({"id": it.id, "data": {"text": it.text()}, "annotations": [{"result": spans}]})
    });
}

#[test]
fn a_label_may_be_a_number_or_a_key_and_a_value_may_be_a_key() {
    completes_json(|it| {
        let spans = each(
            it.letter_spans(),
            |a, b, label, _| json!({"start_offset": a, "end_offset": b, "label": label.len()}),
        );
        json!({"text": it.text(), "annotations": spans})
    });
    let keyed = |it: &Sentence, value: fn(Range<usize>, &str) -> Value| {
        Value::from_iter(
            it.letter_spans().into_iter().map(|(at, label, words)| (label, value(at, words))),
        )
    };
    completes_json(
        |it| json!({"text": it.text(), "slots": keyed(it, |at, _| json!({"start": at.start, "end": at.end}))}),
    );
    completes_json(
        |it| json!({"text": it.text(), "label": keyed(it, |at, words| json!({words: [[at.start, at.end - 1]]}))}),
    );
}

#[test]
fn spans_may_count_tokens() {
    for last in [0, 1] {
        completes_json(
            |it| json!({"tokens": it.tokens(), "ner": each(it.token_spans(), |a, b, label, _| json!([a, b - last, label]))}),
        );
    }
    completes_json(|it| {
        let token = |(id, token): (usize, &str)| json!({"surface": token, "id": id, "lemma": token.to_lowercase() + "-"});
        let spans = each(
            it.token_spans(),
            |a, b, label, _| json!({"span": Vec::from_iter(a..b), "type": label}),
        );
        let tokens = Vec::from_iter(it.tokens().into_iter().enumerate().map(token));
        json!({"sentence": it.text(), "intent": it.intent, "tokens": tokens, "entities": spans})
    });
}

#[test]
fn the_offsets_and_numbers_of_tokens_follow() {
    let offsets = |it: &Sentence| {
        let ends = it.tokens().into_iter().scan(0, |at, token| {
            let length = token.chars().count();
            *at += length + 1;
            Some([*at - length - 1, *at - 1])
        });
        Vec::from_iter(ends)
    };
    completes_json(|it| {
        let all = it.tokens().into_iter().zip(offsets(it)).enumerate();
        let tokens = all.map(|(id, (text, [start, end]))| json!({"text": text, "start": start, "end": end, "id": id}));
        let spans = it.letter_spans().into_iter().zip(it.token_spans()).map(|((at, label, _), (run, ..))| {
            json!({"start": at.start, "end": at.end, "token_start": run.start, "token_end": run.end - 1, "label": label})
        });
        json!({"text": it.text(), "tokens": Vec::from_iter(tokens), "spans": Vec::from_iter(spans)})
    });
    completes_json(
        |it| json!({"text": it.text(), "offsets": offsets(it), "tags": it.tags("BBII")}),
    );
}

#[test]
fn a_value_brings_its_link_and_its_synonym() {
    completes_json(|it| {
        let spans = each(it.letter_spans(), |a, b, label, words| {
            let value = words.replace("St ", "Saint ");
            json!({"start": a, "end": b, "entity": label, "value": value, "kb": format!("Q{}", words.len())})
        });
        json!({"text": it.text(), "intent": it.intent, "entities": spans})
    });
}

#[test]
fn a_span_past_the_end_is_a_bad_row() {
    let row = |it: &Sentence| json!({"text": it.text(), "spans": each(it.letter_spans(), |a, b, label, _| json!([a, b, label]))});
    let [mut given, missing] = trips().map(|rows| Vec::from_iter(rows.iter().map(row)));
    given.push(json!({"text": "go to Rye", "spans": [[6, 12, "town"]]}));
    let folder = Folder::with(&[("a.jsonl", &lines(&given))]);
    folder
        .run("augment a.jsonl")
        .exits(2)
        .says("a.jsonl: line 10: a span goes to 12, past the end of its text at 9");
    assert_eq!(parsed(&folder.run("augment a.jsonl --all --skip-bad")), missing);
}

#[test]
fn spans_that_overlap_stay() {
    let rows = [
        json!({"text": "at Bank of Ely today", "spans": [[3, 14, "firm"], [11, 14, "town"]]}),
        json!({"text": "to Rye", "spans": [[3, 6, "town"]]}),
        json!({"text": "see Bath now", "spans": [[4, 8, "town"]]}),
    ];
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&rows))]).run("augment a.jsonl --all"));
    assert_eq!(Vec::from_iter(made.iter().map(|it| &it["text"])), ["to Bath", "see Rye now"]);
}

#[test]
fn a_gap_may_be_a_token_and_a_slot_may_be_part_of_a_word() {
    let row = |words: [&str; 4], gap: &str| {
        let text = format!("{} {gap}{} {}", words[0], words[2], words[3]);
        let token = |(id, word): (usize, &str)| {
            let start = if id == 1 { words[0].len() + 1 } else { text.rfind(word).unwrap() };
            json!({"text": word, "start": start, "end": start + word.len(), "id": id})
        };
        let tokens =
            Vec::from_iter([words[0], gap, words[2], words[3]].into_iter().enumerate().map(token));
        let spans = json!([{"start": tokens[2]["start"], "end": tokens[2]["end"], "token_start": 2, "label": "town"}]);
        json!({"text": text, "tokens": tokens, "spans": spans, "answer": "accept"})
    };
    let given =
        [row(["Visit", "", "Ely", "now"], "\n"), row(["Leave", "", "Norwich", "soon"], " ")];
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all"));
    assert_eq!(
        made,
        [row(["Visit", "", "Norwich", "now"], "\n"), row(["Leave", "", "Ely", "soon"], " ")]
    );

    let row = |town: &str, rest: &str| json!({"text": format!("{town}{rest}"), "spans": [{"start": 0, "value": town, "label": "town"}]});
    let given = [row("서울", "에 가요"), row("부산", "에 살아요"), row("대구", "가 좋아요")];
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all"));
    assert_eq!(Vec::from_iter(made.iter().map(|it| &it["text"])), ["부산에 가요", "서울에 살아요"]);
}

fn triples(it: &Sentence) -> Value {
    each(it.letter_spans(), |a, b, label, _| json!([a, b, label]))
}

#[test]
fn spans_may_be_a_string_or_lists_of_their_own() {
    let quoted = |it: &Sentence| triples(it).to_string().replace('"', "\"\"");
    completes("a.csv", "text,label\n", |it| format!("{},\"{}\"\n", it.text(), quoted(it)));
    completes_json(|it| {
        let column = |nth: usize| {
            Value::from_iter(triples(it).as_array().unwrap().iter().map(|it| it[nth].clone()))
        };
        json!({"text": it.text(), "spans": {"start": column(0), "end": column(1), "label": column(2)}})
    });
}

#[test]
fn what_stands_beside_the_spans_marks_no_slots() {
    completes_json(|it| {
        let entities =
            each(it.token_spans(), |a, b, label, _| json!({"start": a, "end": b, "type": label}));
        json!({"tokens": it.tokens(), "entities": entities, "relations": [{"type": "rel", "head": 0, "tail": 1}]})
    });
    completes_json(|it| {
        let entities = each(
            it.letter_spans(),
            |a, b, label, _| json!({"startOffset": a, "endOffset": b, "label": label}),
        );
        json!({"text": it.text(), "jobs": [{"entities": entities, "labels": [{"label": "day"}, {"label": "town"}]}]})
    });
    completes_json(
        |it| json!({"text": it.text(), "ents": triples(it), "sents": [[0, it.text().chars().count()]]}),
    );
    completes_json(
        |it| json!({"text": it.text(), "n_tokens": it.tokens().len(), "label": triples(it)}),
    );
}

#[test]
fn a_span_before_the_start_or_back_to_front_is_a_bad_row() {
    for (span, cause) in
        [([-1, 2], "a span has the offset -1"), ([9, 6], "a span ends before it starts")]
    {
        let mut given = Vec::from_iter(
            trips()[0].iter().map(|it| json!({"text": it.text(), "spans": triples(it)})),
        );
        given.push(json!({"text": "go to Rye", "spans": [[span[0], span[1], "town"]]}));
        Folder::with(&[("a.jsonl", &lines(&given))])
            .run("augment a.jsonl")
            .exits(2)
            .says("line 10")
            .says(cause);
    }
}

#[test]
fn no_space_against_formulas_shifts_an_offset() {
    let text = "text,label\n@al in Rye,\"[[7, 10, \"\"town\"\"]]\"\nsee Bath now,\"[[4, 8, \"\"town\"\"]]\"\n";
    let rows = [
        json!({"text": "@al in Rye", "label": [[7, 10, "town"]]}),
        json!({"text": "to Bath", "label": [[3, 7, "town"]]}),
    ];
    let folder = Folder::with(&[("a.csv", text), ("a.jsonl", &lines(&rows))]);
    assert_eq!(
        folder.run("augment a.csv --all").exits(0).out,
        "text,label\nsee Rye now,\"[[4, 7, \"\"town\"\"]]\"\n"
    );
    folder.run("augment a.jsonl --all -o b.csv").exits(2).says("offsets").says(".jsonl");
}

#[test]
fn offsets_in_a_string_are_no_source() {
    completes("a.tsv", "", |it| {
        let spans = it
            .letter_spans()
            .into_iter()
            .map(|(at, label, _)| format!("{}:{}:{label}", at.start, at.end));
        format!("{}\t{}\t{}\n", Vec::from_iter(spans).join(","), it.text(), it.intent)
    });
}

#[test]
fn a_parse_of_numbers_has_no_spans() {
    let row = |age: u32, verb: &str, table: u32| {
        let parse = json!({"from": [["table", table], [0, 1, "unit"]], "select": [[3, [0, 9, 0]], [4, [0, 7, 2]]], "where": [[3, 17, age]]});
        json!({"question": format!("{verb} those over {age}"), "query": format!("SELECT {verb} FROM t WHERE age > {age}"), "sql": parse})
    };
    let given = [row(30, "list", 1), row(45, "count", 1)];
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all"));
    assert_eq!(made, [row(45, "list", 1), row(30, "count", 1)]);
}

#[test]
fn spans_count_listed_tokens_though_the_target_has_a_word_like_a_tag() {
    let row = |nth: usize| {
        let town = ["oslo", "graz", "lyon"][nth % 3];
        let (words, mut tokens) = match nth {
            0 => ("whats on in".to_owned(), vec!["what", "s", "on", "in"]),
            1 => ("one o clock in".to_owned(), vec!["one", "o", "clock", "in"]),
            _ => ("go ".repeat(nth) + "to", [vec!["go"; nth], vec!["to"]].concat()),
        };
        tokens.push(town);
        let entities = json!([{"span": [tokens.len() - 1], "type": "town"}]);
        let (source, target) = (format!("{words} {town}"), format!("{words} [town : {town}]"));
        format!(
            "{}\n",
            json!({"source": source, "target": target, "tokens": tokens, "entities": entities})
        )
    };
    let folder = Folder::with(&[("d.jsonl", &String::from_iter((0..30).map(row)))]);
    folder.run("augment d.jsonl --all").exits(0).says("whats on in [town : graz]");
}
