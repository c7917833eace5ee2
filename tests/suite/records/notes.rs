//! Further texts follow the words, unless they say something of the old word alone.

use serde_json::json;

use super::{TOWNS, completes, lines, parsed, position, right_or_empty, trips};
use crate::common::Folder;

#[test]
fn notes_second_parses_and_choices_follow() {
    completes(|nth, town, _| {
        let number = 17 + nth;
        json!({
            "hint": format!("{} means town = \"{town}\"", town.to_uppercase()),
            "sql": format!("SELECT a FROM t{nth} WHERE town = '{town}'"),
            "ast": [[number, "=", town], [number + 1, null]],
            "uri": format!("ex:{} ex:near ?x", town.replace(' ', "_")),
            "town": town,
        })
    });
    let (given, _) =
        trips(|_, town, _| json!({"choices": [town, TOWNS[(position(town) + 1) % 4]]}));
    for row in parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all")) {
        assert!(row["text"].as_str().unwrap().contains(row["choices"][0].as_str().unwrap()));
        assert_ne!(row["choices"][0], row["choices"][1]);
    }
}

#[test]
fn a_note_that_has_the_word_in_another_form_is_emptied_in_that_row() {
    let note = |nth, town: &str| {
        if nth == 0 { format!("the {town}ites are near") } else { format!("the {town} map is far") }
    };
    let (mut given, _) = trips(|nth, town, _| json!({"note": note(nth, town)}));
    given
        .retain(|row| row["text"] != "trains to Ely today" && row["text"] != "trains to Åre today");
    let run = Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all");
    for row in parsed(&run) {
        let town = TOWNS.iter().find(|it| row["text"].as_str().unwrap().contains(**it)).unwrap();
        let is_train = row["text"].as_str().unwrap().starts_with("trains");
        assert_eq!(row["note"], if is_train { String::new() } else { note(1, town) });
    }
    run.says("follows: note; emptied: note in 3 rows");
}

#[test]
fn a_note_that_calls_the_word_by_another_name_is_emptied() {
    let note = |nth: usize, town: &str| match (nth, town) {
        (0, "Ely") => "the Isle of Eels is stored as Ely".to_owned(),
        _ => format!("it is stored as {town}"),
    };
    // Only the row with that name has this frame.
    let (mut given, _) = trips(|nth, town, _| json!({"note": note(nth, town)}));
    given.retain(|row| {
        !row["text"].as_str().unwrap().starts_with("trains") || row["text"] == "trains to Ely today"
    });
    let folder = Folder::with(&[
        ("a.jsonl", &lines(&given)),
        ("l.toml", &format!("types.town = {TOWNS:?}")),
    ]);
    let rows = parsed(&folder.run("augment a.jsonl --all --lexicon l.toml").says("follows: note"));
    assert_eq!(rows.len(), 5);
    for row in rows {
        let (operator, town) = row["target"].as_str().unwrap().split_once('(').unwrap();
        let expected =
            if operator == "trains" { String::new() } else { note(1, town.trim_end_matches(')')) };
        assert_eq!(row["note"], expected);
    }
}

#[test]
fn an_object_keeps_only_what_may_be_said_of_the_new_word() {
    completes(|_, town, _| json!({"entities": [{"value": town, "type": "town"}]}));

    let rows = [("trains", "Ely", "Q1"), ("map", "Bath", "Q2")].map(|(job, town, link)| {
        json!({"text": format!("{job} for {town}"), "target": format!("{job}({town})"), "entities": [{"value": town, "link": link}]})
    });
    let folder =
        Folder::with(&[("a.jsonl", &lines(&rows)), ("l.toml", "types.town = ['Ely', 'Bath']")]);
    let made = parsed(&folder.run("augment a.jsonl --all --lexicon l.toml"));
    assert!(made.len() == 2 && made.iter().all(|row| row["entities"].is_null()), "{made:?}");
}

#[test]
fn a_fact_about_one_word_is_not_said_of_another() {
    right_or_empty("db_id", |_, town, country| json!(format!("{town} is in {country}.")));
    right_or_empty("db_id", |_, town, country| {
        json!(format!("{town} is a {} town", if country.len() < 8 { "warm" } else { "cold" }))
    });
    right_or_empty("db_id", |question, _, _| {
        json!(question.replace("Nice", "Nizza").replace("shops", "stores"))
    });
    right_or_empty("db_id", |_, town, _| json!(town.to_lowercase().replace(' ', "-")));
    right_or_empty("db_id", |_, town, _| {
        json!(if ["Graz", "Nice"].contains(&town) { "code 100" } else { "" })
    });
    right_or_empty("db_id", |question, _, _| {
        json!(question.replace('ü', "u").replace('É', "E").replace("shops", "stores"))
    });
}

#[test]
fn a_paraphrase_of_the_same_length_and_a_length_follow() {
    assert_eq!(
        right_or_empty("db_id", |question, _, _| json!(question.replace("shops", "stores"))),
        10
    );
    assert_eq!(right_or_empty("db_id", |question, _, _| json!(question.to_uppercase())), 10);
    assert_eq!(right_or_empty("db_id", |question, _, _| json!(question.chars().count())), 10);
    assert_eq!(right_or_empty("db_id", |question, _, _| json!(question.split(' ').count())), 10);
}

#[test]
fn a_number_that_is_worked_out_from_a_moved_one_is_not_kept() {
    let rows = [("after", 1999, "year >= 2000"), ("in", 2010, "year = 2010")].map(|(word, year, rule)| {
        json!({"id": f64::from(year), "question": format!("songs {word} {year}"), "query": format!("SELECT {word}_title FROM song WHERE year > {year}"), "hint": format!("{word} {year} means {rule}")})
    });
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&rows))]).run("augment a.jsonl --all"));
    let cells = Vec::from_iter(made.iter().map(|row| json!([row["id"], row["hint"]])));
    assert_eq!(cells, [json!([2011.0, ""]), json!([2012.0, "in 1999 means year = 1999"])]);
}

#[test]
fn a_note_that_is_always_as_long_as_its_text_follows() {
    completes(
        |nth, town, _| json!({"note": format!("{} {town}.", ["Asked the way", "Asked about", "Asked for directions into"][nth])}),
    );
}

#[test]
fn a_cell_with_the_stem_of_a_moved_word_is_emptied() {
    let rows = [("red jokes", "red joke"), ("old fish", "old fish")]
        .map(|(text, lemmas)| json!({"source": text, "target": "list", "lemmas": lemmas}));
    let folder =
        Folder::with(&[("a.jsonl", &lines(&rows)), ("l.toml", "types.thing = ['jokes', 'fish']")]);
    let made = parsed(&folder.run("augment a.jsonl --all --lexicon l.toml"));
    assert_eq!((&made[0]["source"], &made[0]["lemmas"]), (&json!("red fish"), &json!("")));
}
