//! Every column of a new row follows, is kept, is renewed or is emptied.

use serde_json::{Value, json};

use crate::common::{Folder, Run};

const TOWNS: [&str; 4] = ["Ely", "St Ives", "Åre", "Newport Pagnell"];
const FRAMES: [(&str, &str); 3] =
    [("trains to {} today", "trains"), ("is {} far", "distance"), ("show a map of {}", "map")];

/// The frames with every town, but for one town each. `more` gives the other columns.
fn trips(more: impl Fn(usize, &str, &str) -> Value) -> (Vec<Value>, Vec<Value>) {
    let (mut given, mut missing) = (Vec::new(), Vec::new());
    for (nth, (frame, operator)) in FRAMES.into_iter().enumerate() {
        for (at, town) in TOWNS.into_iter().enumerate() {
            let text = frame.replace("{}", town);
            let mut row = more(nth, town, &text);
            (row["text"], row["target"]) = (json!(text), json!(format!("{operator}({town})")));
            if at == nth + 1 { &mut missing } else { &mut given }.push(row);
        }
    }
    (given, missing)
}

pub(crate) fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

pub(crate) fn parsed(run: &Run) -> Vec<Value> {
    assert_eq!(run.code, 0, "{}", run.err);
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The missing rows must be made, as `more` would have made them. Gives the summary.
#[track_caller]
fn completes(more: impl Fn(usize, &str, &str) -> Value) -> String {
    let (given, missing) = trips(more);
    let run = Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all");
    assert_eq!(parsed(&run), missing, "{}", run.err);
    run.err
}

/// The column must be null or empty in all three new rows.
#[track_caller]
fn empties(column: &str, value: impl Fn(usize, &str) -> Value) {
    let (given, _) = trips(|nth, town, _| json!({column: value(nth, town)}));
    let folder = Folder::with(&[("a.jsonl", &lines(&given))]);
    let run = folder.run("augment a.jsonl --all").says(&format!("emptied: {column}"));
    let cells = Vec::from_iter(parsed(&run).into_iter().map(|row| row[column].clone()));
    assert!(cells.len() == 3 && cells.iter().all(|it| it.is_null() || it == ""), "{cells:?}");
    let carried = parsed(&folder.run(&format!("augment a.jsonl --all --carry {column}")));
    assert_eq!(carried[0][column], value(0, TOWNS[0]));
}

fn position(town: &str) -> usize {
    TOWNS.iter().position(|it| *it == town).unwrap()
}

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
fn what_nothing_bears_on_is_kept() {
    let summary = completes(|nth, _, _| {
        let tool = json!({"name": FRAMES[nth].1, "parameters": {"type": "object", "description": "such as Ely"}});
        json!({"intent": (["go", "ask", "show"][nth]), "class": nth, "lang": "en", "tools": [tool]})
    });
    assert!(summary.contains("kept: class, intent, lang, tools"), "{summary}");
    let (given, _) =
        trips(|nth, town, _| json!({"part": (["train", "dev"][(nth + position(town)) % 2])}));
    Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl").says("kept: part");
}

#[test]
fn a_label_that_the_word_decides_follows_it() {
    completes(
        |_, town, _| json!({"country": if town == "Åre" { "Sweden" } else if town == "Ely" { "Fens" } else { "England" }}),
    );
}

#[test]
fn what_cannot_be_worked_out_is_emptied_unless_carried() {
    empties("count", |nth, town| {
        json!(7 * position(town) * position(town) % 5 + 10 * nth * (position(town) + 3))
    });
    empties("found", |nth, town| json!((nth + position(town)).is_multiple_of(2)));
    empties("rows", |nth, town| json!([[town, 31 * position(town) + nth]]));
    empties("said", |nth, town| {
        json!(format!("There are {} ways to {town}.", 31 * position(town) + nth + 10))
    });
    empties("audio", |nth, town| json!(format!("clip-{nth}{}.wav", position(town))));
    empties("welsh", |nth, town| {
        json!(format!(
            "{} {}",
            ["trenau i", "pa mor bell yw", "map o"][nth],
            ["Elai", "Llanifes", "Arw", "Casnewydd"][position(town)]
        ))
    });
    let folder = Folder::with(&[("a.jsonl", &lines(&trips(|_, _, _| json!({"result": 1})).0))]);
    folder.run("augment a.jsonl --carry reslt").exits(2).says("did you mean `result`?");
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
fn ids_are_renewed_and_never_collide() {
    let (mut given, _) = trips(|_, _, _| json!({}));
    for (at, row) in given.iter_mut().enumerate() {
        (row["id"], row["uid"]) = (
            json!(100 - 3 * at),
            json!(if at == 1 { "q0~1".to_owned() } else { format!("q{at}") }),
        );
    }
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all"));
    let ids = Vec::from_iter(
        made.iter().map(|row| (row["id"].as_u64().unwrap(), row["uid"].as_str().unwrap())),
    );
    assert_eq!(ids, [(101, "q0~2"), (102, "q3~1"), (103, "q6~1")]);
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

fn whole() -> (Folder, Vec<Value>) {
    let (given, missing) = trips(
        |nth, town, text| json!({"tokens": Vec::from_iter(text.split(' ')), "intent": (["go", "ask", "show"][nth]), "note": format!("{town} is a town"), "result": position(town) * 7 + nth * 31}),
    );
    (Folder::with(&[("a.jsonl", &lines(&given))]), missing)
}

#[test]
fn a_model_makes_the_same_whole_rows() {
    let (folder, _) = whole();
    folder.run("fit a.jsonl -o m.json").exits(0);
    for flags in ["--all", "--all --carry result", "--count 2 --seed 4"] {
        let direct = folder.run(&format!("augment a.jsonl {flags}")).exits(0);
        assert_eq!(folder.run(&format!("generate m.json {flags}")).exits(0).out, direct.out);
    }
}

#[test]
fn rows_that_are_built_anew_have_no_stale_column() {
    let (folder, _) = whole();
    for method in ["geca", "scfg"] {
        let run = folder.run(&format!("augment a.jsonl --method {method} --count 3"));
        for row in parsed(&run) {
            assert_eq!(
                row["tokens"],
                json!(Vec::from_iter(row["text"].as_str().unwrap().split(' ')))
            );
            assert_eq!(
                [&row["intent"], &row["note"], &row["result"]],
                [&json!(""), &json!(""), &Value::Null]
            );
        }
    }
}

#[test]
fn a_row_with_a_stale_column_is_never_valid() {
    let (folder, _) = whole();
    folder.run("augment a.jsonl --all -o b.jsonl --provenance p.jsonl").exits(0);
    let made = Vec::from_iter(
        folder.read("b.jsonl").lines().map(|it| serde_json::from_str::<Value>(it).unwrap()),
    );
    for flags in ["", "--provenance p.jsonl"] {
        folder.run(&format!("verify b.jsonl --against a.jsonl {flags}")).exits(0).says("3 valid");
        for (column, stale, cause) in [
            ("tokens", json!(["trains", "to", "Ely", "today"]), "tokens does not follow the texts"),
            ("note", json!("Ely is a town"), "note does not follow the texts"),
            ("result", json!(0), "result may depend on what moved"),
            ("intent", json!("ask"), "intent is not that of the trusted row"),
            ("extra", json!("Ely"), "extra is in no trusted row"),
        ] {
            let mut rows = made.clone();
            rows[0][column] = stale;
            rows[1]["extra"] = Value::Null;
            folder.write("c.jsonl", &lines(&rows));
            folder
                .run(&format!("verify c.jsonl --against a.jsonl {flags}"))
                .exits(3)
                .says("2 valid")
                .says(cause);
        }
    }
}

#[test]
fn a_composition_does_not_vouch_for_a_stale_column() {
    let row = |source: &str, target: &str, tokens: &str| json!({"source": source, "target": target, "tokens": Vec::from_iter(tokens.split(' '))});
    let trusted = [
        row("walk twice", "I_WALK I_WALK", "walk twice"),
        row("run thrice", "I_RUN I_RUN I_RUN", "run thrice"),
    ];
    let new = [
        row("jump twice", "I_JUMP I_JUMP", "jump twice"),
        row("look twice", "I_LOOK I_LOOK", "walk twice"),
    ];
    let folder = Folder::with(&[("a.jsonl", &lines(&trusted)), ("b.jsonl", &lines(&new))]);
    let run = folder.run("verify b.jsonl --against a.jsonl --composition scan").exits(3);
    run.says("1 valid").says("tokens does not follow the texts");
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

const SHOPS: [(&str, [(&str, &str); 4]); 2] = [
    (
        "alps",
        [
            ("Graz", "Austria"),
            ("Bad Ischl", "Austria"),
            ("Bern", "Switzerland"),
            ("Zürich", "Switzerland"),
        ],
    ),
    (
        "coast",
        [("Nice", "France"), ("Le Havre", "France"), ("Porto", "Portugal"), ("Évora", "Portugal")],
    ),
];

/// Questions about the towns of two databases, but for one town each. `cell` gives a column of the
/// question, its town and its country. Gives how many new rows have the right cell; the rest have none.
#[track_caller]
fn right_or_empty(scope: &str, cell: impl Fn(&str, &str, &str) -> Value) -> usize {
    let questions = [
        "How many shops are in {}?",
        "List the shops of {} by size.",
        "Who owns shops in {}?",
        "Which shops in {} are open?",
        "Has {} any shops?",
    ];
    let (mut given, mut missing) = (Vec::new(), Vec::new());
    for (world, towns) in SHOPS {
        for (nth, question) in questions.iter().enumerate() {
            for (at, (town, country)) in towns.into_iter().enumerate() {
                let (question, query) = (
                    question.replace("{}", town),
                    format!("SELECT c{nth} FROM shop WHERE town = '{town}'"),
                );
                let row = json!({scope: world, "question": question, "query": query, "x": cell(&question, town, country)});
                if at == nth % 4 { &mut missing } else { &mut given }.push(row);
            }
        }
    }
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all"));
    assert_eq!(made.len(), missing.len(), "{made:?}");
    let is_right = |row: &&Value| {
        let right = missing.iter().find(|it| it["query"] == row["query"]).unwrap();
        assert!(
            row[scope] == right[scope]
                && [&right["x"], &json!(""), &Value::Null].contains(&&row["x"]),
            "{row}"
        );
        row["x"] == right["x"]
    };
    made.iter().filter(is_right).count()
}

#[test]
fn a_label_follows_its_word_in_every_scope() {
    for scope in ["db_id", "schema", "domain"] {
        assert_eq!(right_or_empty(scope, |_, _, country| json!(country)), 10);
    }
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
fn a_number_that_is_worked_out_from_a_moved_one_is_not_kept() {
    let rows = [("after", 1999, "year >= 2000"), ("in", 2010, "year = 2010")].map(|(word, year, rule)| {
        json!({"id": f64::from(year), "question": format!("songs {word} {year}"), "query": format!("SELECT {word}_title FROM song WHERE year > {year}"), "hint": format!("{word} {year} means {rule}")})
    });
    let made = parsed(&Folder::with(&[("a.jsonl", &lines(&rows))]).run("augment a.jsonl --all"));
    let cells = Vec::from_iter(made.iter().map(|row| json!([row["id"], row["hint"]])));
    assert_eq!(cells, [json!([2011.0, ""]), json!([2012.0, "in 1999 means year = 1999"])]);
}

#[test]
fn an_object_named_target_is_the_target_beside_a_reply() {
    let (mut given, mut missing) = trips(|_, _, _| json!({"response": "Done."}));
    for row in given.iter_mut().chain(&mut missing) {
        let call = row["target"].as_str().unwrap().to_owned();
        let (name, town) = call.trim_end_matches(')').split_once('(').unwrap();
        row["target"] = json!({"name": name, "arguments": {"town": town}});
    }
    assert_eq!(
        parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all")),
        missing
    );
}

#[test]
fn a_scope_is_one_however_its_accents_are_encoded() {
    let shops = include_str!("../../examples/shops.jsonl");
    let mixed = shops.replacen("alps", "alpe\u{301}", 1).replace("alps", "alpé");
    assert_eq!(parsed(&Folder::with(&[("a.jsonl", &mixed)]).run("augment a.jsonl --all")).len(), 8);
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
