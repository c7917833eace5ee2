//! `verify` with no spec: each invariant, on a right row and a wrong one.

use serde_json::{Value, json};

use crate::common::Folder;

const TOWNS: [&str; 6] = ["Oslo", "New York", "Graz", "San Jose", "Lyon", "Cork"];

/// Sixty rows, each made of its number and a town.
pub(super) fn rows(row: impl Fn(usize, &str) -> String) -> String {
    (0..60).map(|nth| row(nth, TOWNS[nth % 6]) + "\n").collect()
}

pub(super) fn tagged(nth: usize, town: &str) -> Value {
    let text = format!("{}go to {town}", "now ".repeat(nth % 4));
    let tokens = Vec::from_iter(text.split(' '));
    let first = nth % 4 + 2;
    let tag = |at: usize| ["O", "B-town", "I-town"][(at + 1).saturating_sub(first).min(2)];
    let span =
        json!({"start": text.len() - town.len(), "end": text.len(), "label": "town", "text": town});
    let tags = Vec::from_iter((0..tokens.len()).map(tag));
    json!({"text": text, "tokens": tokens, "tags": tags, "entities": [span], "length": tokens.len()})
}

pub(super) fn query(town: &str) -> String {
    format!("How many shops are in {town}?\tSELECT count(*) FROM shop WHERE town = '{town}'")
}

/// The failure of each row against the trusted ones, which must be the same from their saved invariants.
#[track_caller]
pub(super) fn failures(name: &str, trusted: &str, new: &str) -> Vec<Value> {
    let folder =
        Folder::with(&[(&format!("train.{name}"), trusted), (&format!("new.{name}"), new)]);
    folder.run(&format!("induce train.{name} --invariants-out i.toml")).exits(0);
    let [learned, saved] =
        [format!("--against train.{name}"), "--invariants i.toml".into()].map(|with| {
            folder.run(&format!("verify new.{name} {with} --json")).json()["failures"].take()
        });
    let [learned, saved] = [learned, saved].map(|it| it.as_array().unwrap().clone());
    let broken =
        |all: &[Value]| Vec::from_iter(all.iter().filter(|it| it["place"].is_object()).cloned());
    assert_eq!(broken(&learned), broken(&saved));
    learned
}

/// For each row, the kind that it breaks, with what is found and expected there, or else its verdict.
pub(super) fn brief(failures: &[Value]) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
    let each =
        failures.iter().map(|it| match (text(&it["verdict"]), text(&it["place"]["found"])) {
            (verdict, _) if verdict != "invalid" => verdict,
            (_, found) if found.len() > 24 => text(&it["invariant"]["kind"]),
            (_, found) => format!(
                "{} {found} {}",
                text(&it["invariant"]["kind"]),
                text(&it["place"]["expected"])
            ),
        });
    each.collect()
}

#[test]
fn tokens_tags_spans_and_lengths_agree() {
    let changes = [
        ("/length", json!(4)),
        ("/tags", json!(["O", "O", "B-town"])),
        ("/tags/2", json!("I-town")),
        ("/tags", json!(["O", "O", "B-towns", "I-towns"])),
        ("/tokens/1", json!("into")),
        ("/entities/0/start", json!(7)),
        ("/entities/0/end", json!(15)),
        ("/entities/0/label", json!("dish")),
        ("/tags/3", json!("O")),
        ("/length", json!(3)),
    ];
    let new = changes.map(|(at, value)| {
        let mut row = tagged(0, "Cape Verde");
        *row.pointer_mut(at).unwrap() = value;
        format!("{row}\n")
    });
    let found = failures("jsonl", &rows(|nth, town| tagged(nth, town).to_string()), &new.concat());
    let expected = [
        "unknown",
        r#"one-per-token ["O","O","B-town"] -"#,
        "well-formed-tags I-town B-town",
        "known towns town",
        "tokens-spell-text into to",
        "spans 7 6",
        "spans 15 16",
        "known dish -",
        "same-slots Cape -",
        "derived 3 4",
    ];
    assert_eq!(brief(&found), expected);
    assert_eq!((&found[2]["line"], &found[2]["invariant"]["holds_in"]), (&json!(3), &json!(60)));
}

#[test]
fn offsets_with_no_value_are_whole_words() {
    let row = |town: &str, start: usize, end: usize| {
        json!({"text": format!("fly to {town} now"), "label": [[start, end, "TOWN"]]}).to_string()
    };
    let new = [row("Bonn", 7, 11), row("Bonn", 8, 12), row("Bonn", 7, 40)].join("\n");
    let found = failures("jsonl", &rows(|_, town| row(town, 7, 7 + town.len())), &new);
    assert_eq!(brief(&found), ["unknown", "spans 8 -", "spans 40 -"]);
}

#[test]
fn a_parse_has_its_sentence_and_balances() {
    let trusted = rows(|_, town| format!("go to {town}\t[IN:GO go to [SL:TOWN {town} ] ]"));
    let new = "run to Bonn :)\t[IN:GO run to [SL:TOWN Bonn ] :) ]\ngo to Bonn\t[IN:GO go to [SL:TOWN Bern ] ]\n\
        go to Bonn\t[IN:GO go to [SL:TOWN Bonn ] ] ]\ngo to Bonn\t[IN:FLY go to [SL:TOWN Bonn ] ]\n";
    let expected = ["unknown", "parse-has-words Bern Bonn", "balanced ] -", "known IN:FLY -"];
    assert_eq!(brief(&failures("tsv", &trusted, new)), expected);
}

#[test]
fn an_operator_is_known_unless_a_new_word_brings_it() {
    let trusted = rows(|_, town| format!("how big is {town}\tanswer(size_1(cityid({town})))"));
    let new = "how big is Bonn\tanswer(size_1(cityid(Bonn)))\nhow big is Oslo\tanswer(area_1(cityid(Oslo)))\n\
        the mayor of Oslo\tanswer(mayor(cityid(Oslo)))\nhow big is Oslo\tanswer(size_1(cityid(Graz)))\n";
    let expected = ["unknown", "known area_1 -", "unknown", "literals-are-said Graz Oslo"];
    assert_eq!(brief(&failures("tsv", &trusted, new)), expected);
    let verbs =
        rows(|nth, town| format!("we {0} {town}\t{0}(theme={town})", ["see", "like"][nth % 2]));
    assert_eq!(brief(&failures("tsv", &verbs, "we left Oslo\tleave(theme=Oslo)")), ["unknown"]);
}

#[test]
fn a_few_trusted_rows_do_not_show_that_labels_are_complete() {
    let trusted = "go to Oslo\tO O B-town\nfly to Graz\tO O B-town\n";
    let found = failures("tsv", trusted, "go by Friday\tO O B-day\ngo to Bonn\tO O B-Town\n");
    assert_eq!(brief(&found), ["unknown", "known Town town"]);
    assert!(found[0]["cause"].as_str().unwrap().starts_with("may break"));
}

#[test]
fn a_query_parses_and_has_the_values_of_its_question() {
    let new = [
        query("Bonn"),
        query("Graz").replace("'Graz'", "'Oslo'"),
        query("Bonn").replace("FROM", "FORM"),
        query("Graz").replace(" WHERE town = 'Graz'", ""),
        query("Bonn").replace("= 'Bonn'", "ILIKE 'Bonn'"),
        query("Bonn").replace("FROM shop", "FROM shops"),
    ];
    let found = failures("tsv", &rows(|_, town| query(town)), &new.join("\n"));
    let expected = [
        "unknown",
        "literals-are-said Oslo Graz",
        "query-parses shop -",
        "named-values-are-used Graz -",
        "unknown",
        "known shops shop",
    ];
    assert_eq!(brief(&found), expected);
    assert_eq!(found[1]["expected"], query("Graz").split_once('\t').unwrap().1);
}

#[test]
fn three_trusted_queries_show_a_wrong_literal_but_no_wrong_synonym() {
    let trusted = ["Oslo", "Graz", "Oslo"].map(query).join("\n");
    let new =
        [query("Graz").replace("'Graz'", "'Oslo'"), query("Wien").replace("'Wien'", "'Vienna'")];
    assert_eq!(
        brief(&failures("tsv", &trusted, &new.join("\n"))),
        ["literals-are-said Oslo Graz", "unknown"]
    );
}

#[test]
fn a_query_runs_in_its_database() {
    let new = "a\tSELECT title FROM book\nb\tSELECT titel FROM book\nc\tDELETE FROM book\nd\tSELECT random() FROM book\n";
    let folder = Folder::with(&[("new.tsv", new)]);
    std::fs::write(folder.path("l.sqlite"), include_bytes!("../../../examples/library.sqlite"))
        .unwrap();
    let found = folder.run("verify new.tsv --database l.sqlite --json").exits(1).json();
    let expected = ["unknown", "query-runs titel title", "unknown", "unknown"];
    assert_eq!(brief(found["failures"].as_array().unwrap()), expected);
    folder
        .run("verify new.tsv --database l.sqlite --rejected-out l.sqlite")
        .exits(2)
        .says("overwrite");
}

#[test]
fn calls_are_checked_with_no_trusted_rows_and_a_broken_one_is_a_verdict() {
    let schema = json!({"type": "object", "required": ["room"], "properties": {"room": {"type": "string"}, "level": {"type": "integer"}}});
    let chat = |(name, arguments): (&str, &str)| {
        let call = json!({"type": "function", "function": {"name": name, "arguments": arguments}});
        let turns = json!([{"role": "user", "content": "dim the hall"}, {"role": "assistant", "tool_calls": [call]}]);
        format!(
            "{}\n",
            json!({"messages": turns, "tools": [{"name": "dim", "parameters": schema}]})
        )
    };
    let rows = [
        ("dim", r#"{"room": "hall""#),
        ("dim", r#"{"room": "hall", "level": null}"#),
        ("dim_v2", r#"{"room": "hall"}"#),
        ("dim", r#"{"room": "hall", "levle": 3}"#),
        ("dim", r#"{"room": "hall", "level": "low"}"#),
        ("dim", "{}"),
    ]
    .map(chat);
    let folder = Folder::with(&[("new.jsonl", &rows.concat())]);
    let found = folder
        .run("verify new.jsonl --json --rejected-out bad.jsonl --unknown-out rest.jsonl")
        .exits(1)
        .json();
    let expected = [
        "conversation",
        "unknown",
        "declared-tool dim_v2 dim",
        "declared-arguments levle level",
        "schema level -",
        "schema dim -",
    ];
    assert_eq!(brief(found["failures"].as_array().unwrap()), expected);
    assert_eq!(folder.read("rest.jsonl"), rows[1]);
    assert_eq!(folder.read("bad.jsonl"), rows.concat().replace(&rows[1], ""));
}

#[test]
fn arithmetic_is_checked_in_answers_but_not_in_questions() {
    let chat = |reply: &str| json!({"messages": [{"role": "user", "content": "Is 2 + 2 = 5?"}, {"role": "assistant", "content": reply}]});
    let folder = Folder::with(&[
        (
            "a.tsv",
            "Is 2 + 2 = 5?\tNo, 2 + 2 = 4.\nHow many?\tThere are 3*4 = <<3*4=13>>13.\n7 + 5\t13\n",
        ),
        ("b.jsonl", &format!("{}\n{}\n", chat("No: 2 + 2 = 4."), chat("No: 2 + 2 = 6."))),
        ("clock.txt", "7 + 8 = 3\n9 + 5 = 2\n"),
    ]);
    let found = |line: &str| brief(folder.run(line).json()["failures"].as_array().unwrap());
    assert_eq!(found("verify a.tsv --json"), ["unknown", "arithmetic 13 12", "arithmetic 13 12"]);
    assert_eq!(found("verify b.jsonl --json"), ["unknown", "arithmetic 6 4"]);
    assert_eq!(found("verify clock.txt --against clock.txt --json"), ["unknown"; 2]);
}

#[test]
fn rows_that_are_all_wrong_are_read_as_the_trusted_ones_are() {
    let row = |town: &str, shift: usize| {
        json!({"text": format!("fly to {town}"), "spans": [{"start": 7 + shift, "text": town, "label": "TOWN"}], "note": "from a log"}).to_string()
    };
    let found = failures("jsonl", &rows(|_, town| row(town, 0)), &rows(|_, town| row(town, 1)));
    assert_eq!(brief(&found), ["spans 8 7"; 60]);
}

#[test]
fn conll_keeps_its_layout_and_its_lines() {
    let (right, wrong) =
        ("# text = go home\ngo\tO\nhome\tB-place\n\n", "# text = go up\ngo\tO\nup\tI-place\n\n");
    let folder = Folder::with(&[("new.conll", &[right, wrong, right].concat())]);
    let run =
        folder.run("verify new.conll --rejected-out bad.conll --unknown-out rest.conll").exits(1);
    run.says("line 5: go up").says("[[I-place]]").says("[[B-place]]");
    assert_eq!(
        [folder.read("bad.conll"), folder.read("rest.conll")],
        [wrong.to_owned(), right.repeat(2)]
    );
}

#[test]
fn augment_makes_nothing_of_a_row_that_breaks_an_invariant() {
    let row = |nth: usize, town: &str| format!("visit {nth} to {town}\tvisit({nth}, to={town})");
    let folder = Folder::with(&[("d.tsv", &(rows(row) + "fly to Oslo\tfly(to=Oslo))\n"))]);
    let run = folder.run("augment d.tsv --all -o new.tsv").exits(0);
    assert!(!folder.read("new.tsv").contains("fly"), "{}", run.err);
    let tags = rows(|nth, town| {
        format!("trip {nth} to {town}\tO O O B-town{}", " I-town".repeat(town.matches(' ').count()))
    });
    folder.write("d.tsv", &(tags + "fly to Oslo\tO O I-town\n"));
    folder.run("augment d.tsv --all -o new.tsv").exits(0).says("tags that are not well formed");
    folder.run("verify new.tsv --against d.tsv --allow-unknown").exits(0);
}

#[test]
fn the_keys_of_a_json_target_are_known() {
    let row = |key: &str, town: &str| {
        json!({"source": format!("go to {town}"), "target": {key: town, "by": "train"}}).to_string()
    };
    let new = [row("place", "Bonn"), row("plcae", "Bonn")].join("\n");
    let found = failures("jsonl", &rows(|_, town| row("place", town)), &new);
    assert_eq!(brief(&found), ["unknown", "known plcae place"]);
}

#[test]
fn the_last_token_of_a_span_is_checked_where_every_span_has_one() {
    let row = |town: &str, last: usize| {
        let span = json!({"start": 6, "end": 6 + town.len(), "token_start": 2, "token_end": last, "label": "TOWN"});
        json!({"text": format!("go to {town}"), "tokens": Vec::from_iter(format!("go to {town}").split(' ')), "spans": [span]})
            .to_string()
    };
    let trusted = rows(|nth, _| row(&format!("Oslo{}", "o".repeat(nth)), 2));
    let found =
        failures("jsonl", &trusted, &[row("Cape Verde", 3), row("Cape Verde", 2)].join("\n"));
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it["verdict"])), ["unknown", "invalid"]);
}

#[test]
fn rows_in_another_layout_show_their_own_and_a_spec_must_name_what_is_there() {
    let other = rows(|nth, town| {
        let start = 7 + usize::from(nth == 9);
        json!({"text": format!("fly to {town}"), "spans": [{"start": start, "text": town, "label": "town"}]}).to_string()
    });
    let trusted = rows(|nth, town| tagged(nth, town).to_string());
    let folder = Folder::with(&[("train.jsonl", &trusted), ("new.jsonl", &other)]);
    folder.run("verify new.jsonl --against train.jsonl").exits(1).says("line 10:");
    folder.run("induce train.jsonl --invariants-out i.toml").exits(0);
    folder.write("i.toml", &folder.read("i.toml").replace("entities[].label", "entities[].lable"));
    folder
        .run("verify train.jsonl --invariants i.toml")
        .exits(2)
        .says("no cell of `entities` has `lable`");
}

#[test]
fn spans_may_count_the_tokens_of_a_passage() {
    let row = |town: &str, span: usize| {
        let passage = format!("we all went to the town of {town} today");
        let entities = serde_json::json!([{"span": [span], "type": "city", "text": town}]);
        let (question, answer) = (format!("go {town}"), town.to_uppercase());
        let row = serde_json::json!({
            "question": question, "passage": passage, "answer": answer, "entities": entities
        });
        format!("{row}\n")
    };
    let towns = ["Oslo", "Lima", "Bern", "Graz", "Rome", "Kiev"];
    let trusted = String::from_iter(towns.map(|town| row(town, 7)));
    let new = row("Linz", 7) + &row("Riga", 70);
    let folder = Folder::with(&[("t.jsonl", &trusted), ("n.jsonl", &new)]);
    folder.run("verify n.jsonl --against t.jsonl").exits(1).says("1 invalid").says("token 70");
}
