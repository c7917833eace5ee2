//! Types are learned from the places of a tree, and within a scope.

use serde_json::{Value, json};

use crate::common::{Folder, sorted};
use crate::records::{lines, parsed};

fn all(rows: &[(&str, &str)]) -> Vec<String> {
    let text =
        String::from_iter(rows.iter().map(|(source, target)| format!("{source}\t{target}\n")));
    let folder = Folder::with(&[("a.tsv", &text)]);
    let run = folder.run("augment a.tsv --all");
    assert!(matches!(run.code, 0 | 3), "{}", run.err);
    if run.code == 0 {
        for saved in ["l.toml", "l.json"] {
            folder.run(&format!("induce a.tsv -o {saved}")).exits(0);
            assert_eq!(folder.run(&format!("augment a.tsv --all --lexicon {saved}")).out, run.out);
        }
    }
    sorted(run.out.lines())
}

#[test]
fn a_literal_moves_within_its_column_and_is_quoted_for_its_place() {
    let made = all(&[
        ("Who chairs the Night Owls?", "SELECT a.chair FROM club a WHERE a.name = \"Night Owls\""),
        ("Where does O'Neil's meet?", "select room from Club where NAME = 'O''Neil''s'"),
        ("How big is Ely?", "SELECT a.area FROM town AS a WHERE a.name = 'Ely'"),
    ]);
    assert_eq!(
        made,
        [
            "Where does Night Owls meet?\tselect room from Club where NAME = 'Night Owls'",
            "Who chairs the O'Neil's?\tSELECT a.chair FROM club a WHERE a.name = \"O'Neil's\"",
        ]
    );
}

#[test]
fn a_literal_stays_unless_it_is_mentioned_once_and_plainly() {
    let peer =
        ("pets of kind ferret and over 40", "SELECT b FROM pet WHERE kind = 'ferret' AND age > 40");
    for (source, target) in [
        ("all the dogs", "SELECT a FROM pet WHERE kind = 'dog'"),
        ("dog pets and their dogs", "SELECT a FROM pet WHERE kind = 'dog'"),
        ("the 3 pets over 3", "SELECT a FROM pet WHERE age > 3 LIMIT 3"),
        ("2 names of pets over 2", "SELECT a, c FROM pet WHERE age > 2"),
        ("pets over 1 year", "SELECT a FROM pet WHERE age > 1"),
    ] {
        let made = all(&[peer, (source, target)]);
        assert!(made.iter().all(|row| row.contains("SELECT b")), "{made:?}");
    }
}

#[test]
fn bounds_keep_their_order() {
    let made = all(&[
        ("aged 20 to 30", "SELECT a FROM t WHERE age BETWEEN 20 AND 30"),
        ("over 25", "SELECT a FROM t WHERE age > 25"),
        ("under 9", "SELECT a FROM t WHERE age < 9"),
    ]);
    let ranges = made.iter().filter_map(|row| row.strip_prefix("aged ")?.split('\t').next());
    assert_eq!(Vec::from_iter(ranges), ["20 to 25", "25 to 30", "9 to 30"]);
}

#[test]
fn a_slip_of_case_in_a_literal_is_not_passed_on() {
    let made = all(&[
        ("speakers of Dutch", "SELECT a FROM t WHERE tongue = 'Dutch'"),
        ("books in Welsh", "SELECT b FROM t WHERE tongue = 'Welsh'"),
        ("films in Manx", "SELECT c FROM t WHERE tongue = 'manx'"),
    ]);
    assert!(made.len() == 2 && !made.concat().contains("anx"), "{made:?}");
}

#[test]
fn markup_is_no_copy_of_a_word() {
    let made = all(&[
        ("Play the song dry rain", "[IN:play Play the [SL:kind song ] [SL:song dry rain ] ]"),
        (
            "queue the album tin kites",
            "[IN:queue queue the [SL:kind album ] [SL:album tin kites ] ]",
        ),
        ("old maps next", "[IN:queue [SL:song old maps ] next ]"),
    ]);
    assert_eq!(
        made,
        [
            "Play the song old maps\t[IN:play Play the [SL:kind song ] [SL:song old maps ] ]",
            "dry rain next\t[IN:queue [SL:song dry rain ] next ]",
        ]
    );
}

#[test]
fn only_the_values_of_a_call_move() {
    let call = |verb: &str, key: &str, value: Value| {
        let said = value.as_str().map_or(value.to_string(), str::to_owned);
        json!({"input": format!("{verb} it with {key} {said}"), "output": {"name": verb, "arguments": {key: value}}})
    };
    let given = [
        call("open", "key", json!("a \"b\"")),
        call("open", "key", json!("brass")),
        call("shut", "key", json!("brass")),
        call("open", "force", json!(40)),
        call("shut", "speed", json!(7)),
    ];
    let run = Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all");
    assert_eq!(parsed(&run), [call("shut", "key", json!("a \"b\""))]);
}

#[test]
fn a_list_is_a_target_too() {
    let row = |verb: &str, town: &str| json!({"question": format!("{verb} to {town}"), "answers": [format!("{verb}({town})")]});
    let given = [row("fly", "ely"), row("fly", "rye"), row("walk", "ely")];
    assert_eq!(
        parsed(&Folder::with(&[("a.jsonl", &lines(&given))]).run("augment a.jsonl --all")),
        [row("walk", "rye")]
    );
}

/// Two worlds with one schema, in each of which one row is missing.
fn worlds(column: &str) -> (Vec<Value>, Vec<Value>) {
    let (mut given, mut missing) = (Vec::new(), Vec::new());
    for (world, names) in [("north", ["Ada", "Bo", "Cy"]), ("south", ["Dee", "Eve", "Flo"])] {
        for (nth, field) in ["age", "town", "pay"].into_iter().enumerate() {
            for (at, name) in names.into_iter().enumerate() {
                let row = json!({column: world, "question": format!("What is the {field} of {name}?"), "query": format!("SELECT {field} FROM staff WHERE name = '{name}'")});
                if (nth, at) == (2, 2) { &mut missing } else { &mut given }.push(row);
            }
        }
    }
    (given, missing)
}

#[test]
fn no_word_moves_from_one_scope_to_another() {
    let (given, missing) = worlds("tenant");
    let folder = Folder::with(&[("a.jsonl", &lines(&given))]);
    let run = folder.run("augment a.jsonl --all").says("one value of tenant to another");
    assert_eq!(parsed(&run), missing);
    for saved in ["l.toml", "l.json"] {
        folder.run(&format!("induce a.jsonl -o {saved}")).exits(0);
        assert_eq!(folder.run(&format!("augment a.jsonl --all --lexicon {saved}")).out, run.out);
    }
    folder.run("fit a.jsonl -o m.json").exits(0);
    assert_eq!(folder.run("generate m.json --all").out, run.out);
    for row in parsed(&folder.run("augment a.jsonl --method geca --all")) {
        assert!(missing.contains(&row), "{row}");
    }

    let mut stray = missing.clone();
    stray[0]["tenant"] = json!("south");
    folder.write("b.jsonl", &lines(&stray));
    assert_eq!(folder.run("verify b.jsonl --against a.jsonl --json").images(), 1);
}

#[test]
fn the_scope_can_be_named_or_turned_off() {
    // Each name is seen once, so nothing shows that the column confines it.
    let row = |shop: &str, field: &str, name: &str| json!({"shop": shop, "question": format!("the {field} of {name}"), "query": format!("SELECT {field} FROM staff WHERE name = '{name}'")});
    let given = [
        row("a", "age", "Ada"),
        row("a", "pay", "Bob"),
        row("b", "town", "Cyd"),
        row("b", "rank", "Dee"),
    ];
    let folder = Folder::with(&[("a.jsonl", &lines(&given))]);
    assert_eq!(parsed(&folder.run("augment a.jsonl --all --scope shop")).len(), 4);
    assert_eq!(parsed(&folder.run("augment a.jsonl --all --no-scope")).len(), 12);
    folder.run("augment a.jsonl --scope shp").exits(2).says("did you mean `shop`?");
    folder.run("augment a.jsonl --scope query").exits(2).says("cannot be their scope");
}

#[test]
fn a_training_source_gets_no_other_target() {
    let made = all(&[
        ("the site of Ely", "SELECT site FROM town WHERE name = 'Ely'"),
        ("the site of Owls", "SELECT site FROM club WHERE name = 'Owls'"),
        ("who chairs Ely", "SELECT chair FROM club WHERE name = 'Ely'"),
    ]);
    assert_eq!(made, ["who chairs Owls\tSELECT chair FROM club WHERE name = 'Owls'"]);
}

#[test]
fn the_tokens_of_a_formula_in_a_list_are_not_all_of_one_type() {
    let mut rows = Vec::new();
    for (nth, (words, operator)) in
        [("map of", "map"), ("weather in", "weather"), ("fly to", "go")].iter().enumerate()
    {
        for (at, town) in ["Oslo", "Lima", "Rome", "Bern"].iter().enumerate() {
            let row = (format!("{words} {town}"), json!([operator, "(", town, ")"]).to_string());
            rows.extend((at != nth).then_some(row));
        }
    }
    assert_eq!(
        all(&Vec::from_iter(rows.iter().map(|it| (&*it.0, &*it.1)))),
        [
            "fly to Rome\t[\"go\",\"(\",\"Rome\",\")\"]",
            "map of Oslo\t[\"map\",\"(\",\"Oslo\",\")\"]",
            "weather in Lima\t[\"weather\",\"(\",\"Lima\",\")\"]",
        ]
    );
}
