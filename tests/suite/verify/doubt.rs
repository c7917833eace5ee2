//! What a right row may have is never invalid, though a wrong row beside it is.

use serde_json::json;

use super::invariants::{brief, failures, query, rows};
use crate::common::Folder;

#[test]
fn short_names_synonyms_and_formats() {
    let other_database = query("Bonn")
        .replace("FROM shop WHERE town", "FROM shops WHERE town = 'Bonn' AND shops.town_id");
    let new = [query("Jose").replace("'Jose'", "'San Jose'"), other_database];
    assert_eq!(
        brief(&failures("tsv", &rows(|_, town| query(town)), &new.join("\n"))),
        ["unknown"; 2]
    );
    let synonym =
        |nth: usize| format!("- go to [LA]{{\"entity\": \"town\", \"value\": \"L {nth}\"}}");
    let examples = rows(|nth, town| match nth % 20 {
        0 => format!("    {}", synonym(nth)),
        _ => format!("    - {}go to [{town}](town)", "now ".repeat(nth % 4)),
    });
    let schema = json!({"properties": {"at": {"type": "string", "format": "time"}}});
    let call = json!({"source": "at ten", "target": {"name": "wake", "arguments": {"at": "10:00"}}, "tools": [{"name": "wake", "parameters": schema}]});
    let folder = Folder::with(&[
        ("nlu.yml", &format!("nlu:\n- intent: go\n  examples: |\n{examples}")),
        ("call.jsonl", &call.to_string()),
        ("chats.jsonl", include_str!("../../../examples/chats.jsonl")),
    ]);
    folder.run("verify nlu.yml").exits(3);
    folder.run("verify call.jsonl").exits(3).says("may break");
    assert!(!folder.run("induce chats.jsonl --json").out.contains(r#""kind":"spans""#));
}

#[test]
fn a_multiword_token_of_conllu_stands_for_its_words() {
    let sentence = |text: &str, words: &[(&str, &str)]| {
        let line = |(number, form): &(&str, &str)| match number.contains('-') {
            true => format!("{number}\t{form}\t_\t_\t_\t_\t_\t_\t_\t_\n"),
            false => format!(
                "{number}\t{form}\t{}\tX\t_\t_\t0\tdep\t_\t_\n",
                form.replace("casa7", "casa")
            ),
        };
        format!("# text = {text}\n{}", String::from_iter(words.iter().map(line)))
    };
    let trusted = rows(|nth, _| {
        let words = [("1", "voy"), ("2", &*format!("casa{nth}"))];
        sentence(&format!("voy casa{nth}"), &words)
    });
    let words = [("1", "voy"), ("2-3", "al"), ("2", "a"), ("3", "el"), ("4", "mar")];
    let new = [sentence("voy al mar", &words), sentence("voy al bar", &words)].join("\n");
    assert_eq!(
        brief(&failures("conllu", &trusted, &new)),
        ["unknown", "tokens-spell-text mar bar"]
    );
}

#[test]
fn a_value_may_come_from_the_system_prompt_or_be_a_code() {
    let chat = |system: &str, said: &str, town: &str| {
        let call = json!({"function": {"name": "weather", "arguments": {"town": town}}});
        json!({"messages": [
            {"role": "system", "content": system},
            {"role": "user", "content": format!("How is the weather {said}?")},
            {"role": "assistant", "tool_calls": [call]},
        ]})
        .to_string()
    };
    let trusted = rows(|_, town| chat("Be brief.", &format!("in {town}"), town));
    let new = [
        chat("The user lives in Bonn.", "at home", "Bonn"),
        chat("Be brief.", "in the Big Apple", "NYC"),
        chat("Be brief.", "in 北京", "Beijing"),
        chat("Be brief.", "in Graz", "Bonn"),
    ];
    let expected = ["unknown", "unknown", "unknown", "literals-are-said Bonn Graz"];
    assert_eq!(brief(&failures("jsonl", &trusted, &new.join("\n"))), expected);
}

#[test]
fn a_query_may_be_in_another_dialect_or_for_another_build_of_sqlite() {
    let new = [
        "SELECT title FROM shop.dbo.book WITH (NOLOCK)",
        "SELECT title FROM book WHERE title = N'Emma'",
        "SELECT title FROM book OFFSET 2",
        "SELECT sqrt(4) FROM book",
        "SELECT sqrtt(4) FROM book",
    ];
    let folder = Folder::with(&[("new.tsv", &new.map(|it| format!("which\t{it}\n")).concat())]);
    std::fs::write(folder.path("l.sqlite"), include_bytes!("../../../examples/library.sqlite"))
        .unwrap();
    folder.run("verify new.tsv").exits(3);
    let found = folder.run("verify new.tsv --database l.sqlite --json").exits(1).json();
    let found = brief(found["failures"].as_array().unwrap());
    assert_eq!(found[3], "unknown");
    assert!(found[4].starts_with("query-runs"), "{found:?}");
}

#[test]
fn a_bracket_of_prose_may_stand_alone() {
    let trusted =
        rows(|_, town| format!("where is {town}\tIt is far (see the map of {town}) away."));
    let new =
        "how\tFirst a) look, then b) go.\nwhich\tAll x in [0, 1) do.\nwhere\tIt is (far away.\n";
    assert_eq!(brief(&failures("tsv", &trusted, new)), ["unknown", "unknown", "balanced ( -"]);
}

#[test]
fn a_new_answer_is_no_fault_but_a_new_class_is() {
    let labelled = |end: &str| {
        rows(|nth, town| format!("is {town} {nth}{end}\t{}", ["good", "poor"][nth % 2]))
    };
    let many = |end: &str| labelled(end).repeat(2) + &labelled(end).replace("is ", "was ");
    assert_eq!(brief(&failures("tsv", &many("?"), "is Bonn 3?\tmiddling\n")), ["unknown"]);
    assert_eq!(brief(&failures("tsv", &many("."), "is Bonn 3.\tmiddling\n")), ["known middling -"]);
}

#[test]
fn a_span_may_leave_a_suffix_of_its_word_out() {
    let row =
        |text: &str, end: usize| json!({"text": text, "label": [[0, end, "TOWN"]]}).to_string();
    let trusted = rows(|nth, town| row(&format!("{town} is {nth}"), town.len()));
    let new = [row("İzmirde kaldım", 5), row("Cardiff is far", 5)].join("\n");
    assert_eq!(brief(&failures("jsonl", &trusted, &new)), ["unknown", "spans 0 -"]);
}
