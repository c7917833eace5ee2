//! Which values an argument may take.

use serde_json::{Value, json};

use super::{all, request, weather};
use crate::common::Folder;
use crate::records::lines;

fn tools(name: &str, schema: &Value) -> Value {
    let parameters = json!({"type": "object", "properties": {"value": schema}, "$defs": {"small": {"maximum": 4}}});
    json!([{"type": "function", "function": {"name": name, "parameters": parameters}}])
}

fn spelled(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), str::to_owned)
}

/// Whether `new` takes the place of `old` under this schema. It must in all layouts or in none.
#[track_caller]
fn takes(schema: Value, old: Value, new: Value) -> bool {
    let layouts: [fn(&str, &Value, Value) -> Value; 4] = [
        |text, arguments, tools| json!({"messages": request(text, "set", arguments.clone())["messages"], "tools": tools}),
        |text, arguments, tools| {
            let functions = json!([tools[0]["function"]]).to_string();
            json!({"messages": request(text, "set", arguments.clone())["messages"], "functions": functions})
        },
        |text, arguments, tools| json!({"input": text, "output": {"name": "set", "arguments": arguments}, "tools": tools}),
        |text, arguments, tools| json!({"input": text, "output": {"name": "set", "arguments": arguments}, "spec": tools[0]["function"]}),
    ];
    let outcomes = layouts.map(|layout| {
        let row = |verb: &str, value: &Value, schema: &Value| {
            layout(
                &format!("{verb} {} now", spelled(value)),
                &json!({"value": value}),
                tools("set", schema),
            )
        };
        let made = all(&[row("use", &old, &schema), row("try", &new, &json!({}))]);
        assert!(made.contains(&row("try", &old, &json!({}))), "{schema}: {made:?}");
        made.iter().any(|it| it.to_string().contains(&format!("use {} now", spelled(&new))))
    });
    assert!(outcomes.iter().all(|it| *it == outcomes[0]), "{schema}: {outcomes:?}");
    outcomes[0]
}

#[test]
fn a_value_stays_within_its_schema() {
    for (schema, old, fitting, unfitting) in [
        (json!({"type": "integer"}), json!(3), json!(4), json!(2.5)),
        (json!({"type": "float", "exclusiveMaximum": 5}), json!(3), json!(4.5), json!(5)),
        (json!({"$ref": "#/$defs/small"}), json!(3), json!(4), json!(5)),
        (json!({"enum": ["red", "teal"]}), json!("red"), json!("teal"), json!("blue")),
        (json!({"pattern": "^[A-Z]{3}$"}), json!("LHR"), json!("OSL"), json!("Oslo")),
        (json!({"format": "date"}), json!("2024-03-05"), json!("2024-02-29"), json!("2023-02-29")),
        (json!({"description": "From 2 to 6."}), json!(3), json!(5), json!(7)),
        // The parent's own fault lets no other through.
        (json!({"maximum": 4}), json!(6), json!(4), json!(5)),
    ] {
        assert!(takes(schema.clone(), old.clone(), fitting), "{schema}");
        assert!(!takes(schema.clone(), old, unfitting), "{schema}");
    }
}

#[test]
fn a_value_that_the_user_adds_is_checked_too() {
    let mut row = request("use red now", "set", json!({"value": "red"}));
    row["tools"] = tools("set", &json!({"enum": ["red", "teal"]}));
    let lexicon = r#"
        paired = true
        fields.target.syntax = "json"
        types.hue = { after = ["set.value"], words = ["red", "teal", "blue"] }
        meanings = { red = "red", teal = "teal", blue = "blue" }"#;
    let folder = Folder::with(&[("a.jsonl", &row.to_string()), ("l.toml", lexicon)]);
    let made = folder.run("augment a.jsonl --all --lexicon l.toml").says("schema does not allow");
    assert_eq!(made.rows(), [row.to_string().replacen("red", "teal", 2)]);
}

#[test]
fn a_schema_that_cannot_be_used_lets_nothing_through() {
    // If this file were read, it would allow anything.
    let folder = Folder::with(&[("open.json", "{}")]);
    let address = format!("file://{}", folder.path("open.json").display());
    for schema in [
        json!({"$ref": address}),
        json!({"$ref": "#/$defs/missing"}),
        json!({"$ref": "#/properties/value"}),
        json!({"type": "colour"}),
        json!({"pattern": "("}),
    ] {
        assert!(!takes(schema.clone(), json!("red"), json!("teal")), "{schema}");
    }
}

/// What the user says in each new row that starts so.
fn images(start: &str, given: &[(&str, Value)]) -> Vec<String> {
    let given = Vec::from_iter(given.iter().map(|(text, it)| request(text, "f", it.clone())));
    let made = all(&given);
    let texts = made.iter().filter_map(|row| row["messages"][0]["content"].as_str());
    crate::common::sorted(texts.filter(|it| it.starts_with(start)))
}

#[test]
fn a_minimum_stays_below_its_maximum() {
    let given = [
        ("pick from 10 to 20", json!({"min": 10, "max": 20})),
        ("draw from 25 to 30", json!({"min": 25, "max": 30})),
    ];
    assert_eq!(images("", &given), ["draw from 10 to 30", "pick from 10 to 30"]);
    let stay = |from: &str, to: &str| json!({"start_date": from, "end_date": to});
    let given = [
        ("stay from May 3 to May 9", stay("May 3", "May 9")),
        ("rent from June 2 to June 8", stay("June 2", "June 8")),
    ];
    assert_eq!(images("", &given), [""; 0]);
}

#[test]
fn a_number_keeps_its_role_and_its_unit() {
    let other = ("show 4 inns", json!({"count": 4}));
    assert_eq!(
        images("list", &[("list 5 inns", json!({"count": 5})), other.clone()]),
        ["list 4 inns"]
    );
    for (text, arguments) in [
        ("list 5 inns", json!({"count": 5, "radius": 5})),
        ("list 5 inns with 5 stars", json!({"count": 5})),
        ("list five inns at 5% off", json!({"count": 5, "discount": 0.05})),
        ("list 5 inns for the fifth of March", json!({"count": 5, "date": "2024-03-05"})),
    ] {
        let radius = ("search 4 miles", json!({"radius": 4}));
        assert_eq!(images("list", &[(text, arguments), other.clone(), radius]), [""; 0], "{text}");
    }
    let given = [
        ("I am 180 cm tall", json!({"height": 180})),
        ("he is 1.7 m tall", json!({"height": 1.7})),
        ("she is 165 cm tall", json!({"height": 165})),
    ];
    assert_eq!(images("", &given), ["I am 165 cm tall", "she is 180 cm tall"]);
}

#[test]
fn a_value_stays_with_what_depends_on_it() {
    let other = ("go to Leeds", json!({"city": "Leeds"}));
    let free = ("see Austin on foot", json!({"city": "Austin", "mode": "foot", "adults": 2}));
    assert_eq!(images("see", &[free, other.clone()]), ["see Leeds on foot"]);
    for (text, arguments) in [
        ("see Austin", json!({"city": "Austin", "state": "TX"})),
        ("see Austin", json!({"city": "Austin", "latitude": 30.27})),
        ("see Austin, Texas", json!({"city": "Austin"})),
        ("see Austin when I am in Texas", json!({"city": "Austin", "state": "Texas"})),
        ("see Austin", json!({"city": "Austin, TX"})),
        ("see Austin", json!({"city": "Austin", "note": "trip to Austin"})),
    ] {
        let known = ("fly to Austin", json!({"city": "Austin"}));
        assert_eq!(
            images("see", &[(text, arguments.clone()), other.clone(), known]),
            [""; 0],
            "{arguments}"
        );
    }
    let given = [
        ("translate good day from English", json!({"text": "good day", "from_lang": "English"})),
        ("render bonne nuit from French", json!({"text": "bonne nuit", "from_lang": "French"})),
    ];
    assert_eq!(images("", &given), [""; 0]);
    let given = [
        ("draw the circle of radius 4", json!({"shape": "circle", "radius": 4})),
        ("fill the square of side 9", json!({"shape": "square", "side": 9})),
    ];
    assert_eq!(images("", &given), [""; 0]);
}

#[test]
fn an_article_suits_its_value() {
    let given = [
        ("find a Thai place", json!({"cuisine": "Thai"})),
        ("I like Indian food", json!({"cuisine": "Indian"})),
        ("we want Greek food", json!({"cuisine": "Greek"})),
    ];
    assert_eq!(images("find", &given), ["find a Greek place"]);
}

#[test]
fn tools_share_names_under_a_key_that_says_what_they_are() {
    let given = [
        weather("rain in {}", "Bergen"),
        request("inns in Leeds", "inns", json!({"city": "Leeds"})),
        request("call in Maria", "staff", json!({"name": "Maria"})),
        request("log in Firefox", "apps", json!({"name": "Firefox"})),
    ];
    let types = Folder::with(&[("a.jsonl", &lines(&given))]).run("induce a.jsonl --json").json();
    assert_eq!(types["types"], json!([["Bergen", "Leeds"]]));
}

#[test]
fn a_condition_keeps_its_field_and_its_value_together() {
    let conditions = [("age", "25"), ("job", "engineer")]
        .map(|(field, value)| json!({"field": field, "value": value}));
    let find = |table: &str, verb: &str| {
        let text = format!("{verb} {table} where age is 25 and job is engineer");
        request(&text, "find", json!({"table": table, "conditions": conditions}))
    };
    let made = all(&[find("staff", "search"), find("guests", "list")]);
    assert!(made.len() == 2 && made.contains(&find("guests", "search")), "{made:?}");
}
