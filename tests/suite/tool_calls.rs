//! Conversations with tool calls: each layout, the schema, and what else depends on a value.

use serde_json::{Value, json};

use crate::common::{Folder, sorted};
use crate::records::{lines, parsed};

mod arguments;

fn says(role: &str, text: &str) -> Value {
    json!({"role": role, "content": text})
}

fn calls(name: &str, arguments: &Value) -> Value {
    let function = json!({"name": name, "arguments": arguments.to_string()});
    json!({"role": "assistant", "content": null, "tool_calls": [{"id": "c", "function": function}]})
}

fn chat(turns: &[Value]) -> Value {
    json!({"messages": turns})
}

fn request(text: &str, name: &str, arguments: Value) -> Value {
    chat(&[says("user", text), calls(name, &arguments)])
}

fn weather(frame: &str, city: &str) -> Value {
    request(&frame.replace("{}", city), "weather", json!({"city": city}))
}

/// All that can be made, which may be nothing.
#[track_caller]
fn all(given: &[Value]) -> Vec<Value> {
    let run = Folder::with(&[("a.jsonl", &lines(given))]).run("augment a.jsonl --all");
    if run.code == 3 { Vec::new() } else { parsed(&run) }
}

#[test]
fn each_layout_keeps_its_bytes_and_ends_at_the_changed_call() {
    // The user's turn, the call, and a result. `@` stands for the value as each layout escapes it.
    let layouts = [
        [
            r#"{"messages":[ {"role":"user", "content":"SAID @1"}"#,
            r#"{"role":"assistant","content":null,"tool_calls":[{"function":{"name":"f","arguments":"{ \"room\":\"@2\"}"}}]}"#,
            r#"{"role":"tool","content":"ok"}"#,
        ],
        [
            r#"{"messages":[{"role":"user","content":[{"type":"text","text":"caf\u00e9\n"},{"type":"text","text":" SAID @1"}]}"#,
            r#"{"role":"assistant","function_call":{"name":"f","arguments":{"room":"@1"}}}"#,
            r#"{"role":"function","name":"f","content":"ok"}"#,
        ],
        [
            r#"{"conversations":[{"from":"human","value":"SAID @1"}"#,
            r#"{"from":"function_call","value":"[{\"name\":\"g\"},{\"name\":\"f\",\"arguments\":{\"room\":\"@2\"}}]"}"#,
            r#"{"from":"observation","value":"ok"}"#,
        ],
        [
            r#"{"conversations":[{"from":"human","value":"SAID @1"}"#,
            r#"{"from":"function_call","value":"{\"name\":\"f\",\"arguments\":\"{\\\"room\\\":\\\"@3\\\"}\"}"}"#,
            r#"{"from":"observation","value":"ok"}"#,
        ],
        [
            r#"{"conversations":[{"from":"human","value":"SAID @1"}"#,
            r#"{"from":"gpt","value":"<tool_call>\n{\"name\":\"f\",\"arguments\":{\"room\":\"@2\"}}\n</tool_call>"}"#,
            r#"{"from":"tool","value":"ok"}"#,
        ],
        [
            r#"{"messages":[{"role":"user","content":"SAID @1"}"#,
            r#"{"role":"assistant","content":[{"type":"tool_use","name":"f","input":{"room":"@1"}}]}"#,
            r#"{"role":"user","content":[{"type":"tool_result","content":"ok"}]}"#,
        ],
    ];
    for turns in layouts {
        let row = |said: &str, room: &str, count: usize| {
            let mut row = turns[..count].join(" , ").replace("SAID", said) + " ], \"n\": 1.50}";
            let mut spelled = room.to_owned();
            for mark in ["@1", "@2", "@3"] {
                spelled = spelled.replace('\\', r"\\").replace('"', "\\\"");
                row = row.replace(mark, &spelled);
            }
            row
        };
        let odd = r#"big "red" den"#;
        let given = [row("dim", "hall", 3), row("warm", odd, 3)].join("\n");
        let made = Folder::with(&[("a.jsonl", &given)]).run("augment a.jsonl --all").rows();
        assert_eq!(made, sorted([row("dim", odd, 2), row("warm", "hall", 2)]));
    }
}

fn two_requests(first: &str, second: &str, turns: usize) -> Value {
    let all = [
        says("user", &format!("Will it rain in {first}?")),
        calls("weather", &json!({"city": first})),
        says("tool", "dry"),
        says("assistant", "No."),
        says("user", &format!("And in {second}?")),
        calls("weather", &json!({"city": second})),
        says("tool", "wet"),
        says("user", "Thanks."),
    ];
    chat(&all[..turns])
}

fn trips() -> [Value; 3] {
    let joke = chat(&[says("user", "Tell me a joke."), says("assistant", "No.")]);
    [joke, two_requests("Bergen", "Porto", 8), weather("Is it warm in {}?", "Leeds")]
}

#[test]
fn an_unchanged_call_keeps_its_result_and_every_record_is_counted() {
    let folder = Folder::with(&[("a.jsonl", &lines(&trips()))]);
    let made = parsed(&folder.run("augment a.jsonl --all --provenance p.jsonl"));
    let expected = [
        two_requests("Porto", "", 2),
        two_requests("Leeds", "", 2),
        two_requests("Bergen", "Leeds", 6),
        weather("Is it warm in {}?", "Bergen"),
        weather("Is it warm in {}?", "Porto"),
    ];
    assert_eq!(sorted(lines(&made).lines()), sorted(lines(&expected).lines()));
    let origins = folder.read("p.jsonl");
    let parent = |line| serde_json::from_str::<Value>(line).unwrap()["parent"].clone();
    assert_eq!(Vec::from_iter(origins.lines().map(parent)), [1, 1, 1, 2, 2]);
}

#[test]
fn the_other_commands_take_conversations() {
    let held_out = lines(&[two_requests("Leeds", "Cork", 8), two_requests("Bergen", "Leeds", 8)]);
    let folder = Folder::with(&[("a.jsonl", &lines(&trips())), ("t.jsonl", &held_out)]);
    let made = folder.run("augment a.jsonl --all --provenance p.jsonl").exits(0).out;
    folder.write("b.jsonl", &made);
    folder.run("induce a.jsonl -o l.toml").exits(0);
    assert_eq!(folder.run("augment a.jsonl --all --lexicon l.toml").out, made);
    assert_eq!(folder.run("augment a.jsonl --all --source messages").out, made);
    folder.run("fit a.jsonl -o m.json").exits(0);
    assert_eq!(folder.run("generate m.json --all").out, made);
    folder.run("report b.jsonl --against a.jsonl --test t.jsonl").exits(0);
    assert_eq!(folder.run("verify b.jsonl --against a.jsonl --json").images(), 5);
    assert_eq!(
        folder.run("verify b.jsonl --against a.jsonl --provenance p.jsonl --json").images(),
        5
    );
    let kept = folder.run("augment a.jsonl --all --exclude t.jsonl").rows();
    assert_eq!(kept.len(), 3);
    assert!(!kept.concat().contains("Leeds"), "{kept:?}");

    // The parent's result, and a call that the words do not ask for.
    let wrong = request("Is it warm in Porto?", "weather", json!({"city": "Bergen"}));
    folder.write("c.jsonl", &lines(&[two_requests("Bergen", "Leeds", 8), wrong]));
    assert_eq!(
        folder.run("verify c.jsonl --against a.jsonl --json").json()["witnesses"],
        json!([])
    );
    assert_eq!(folder.run("augment a.jsonl --method geca").exits(3).out, "");
}

#[test]
fn a_broken_call_is_a_bad_row() {
    for (arguments, cause) in [
        (json!("{\"city\": \"Cork\""), "arguments that are no JSON: EOF"),
        (json!("{'city': 'Cork'}"), "arguments that are no JSON"),
        (json!(7), "arguments that are no JSON object"),
    ] {
        let mut rows = [
            weather("rain in {}", "Ely"),
            weather("sun in {}", "Cork"),
            weather("fog in {}", "Rye"),
        ];
        rows[1]["messages"][1]["tool_calls"][0]["function"]["arguments"] = arguments;
        let folder = Folder::with(&[("a.jsonl", &lines(&rows))]);
        folder.run("augment a.jsonl").exits(2).says("a.jsonl: line 2").says("turn 2").says(cause);
        let made = parsed(&folder.run("augment a.jsonl --all --skip-bad"));
        assert_eq!(made, [weather("rain in {}", "Rye"), weather("fog in {}", "Ely")]);
    }
}

#[test]
fn a_language_without_spaces_has_its_values_exchanged() {
    let given =
        [weather("明天{}的天气怎么样？", "北京"), weather("请告诉我{}现在的温度。", "上海")];
    assert_eq!(
        all(&given),
        [weather("明天{}的天气怎么样？", "上海"), weather("请告诉我{}现在的温度。", "北京")]
    );
}

#[test]
fn the_assistant_follows_only_where_it_repeats_a_value() {
    let row = |city: &str, prompt: &str, reply: &str| {
        chat(&[
            says("system", prompt),
            says("user", &format!("I fly to {city}.")),
            says("assistant", &reply.replace("{}", city)),
            says("user", "The weather."),
            calls("weather", &json!({"city": city})),
        ])
    };
    let images = |prompt: &str, reply: &str| {
        let made = all(&[row("Bergen", prompt, reply), weather("Is it warm in {}?", "Leeds")]);
        Vec::from_iter(made.into_iter().filter(|it| it["messages"][0]["role"] == "system"))
    };
    for reply in ["What do you need in {}?", "What do you need?"] {
        assert_eq!(images("Be brief.", reply), [row("Leeds", "Be brief.", reply)]);
    }
    for (prompt, reply) in [
        ("Be brief.", "{} is rainy. What do you need?"),
        ("Be brief.", "What do you need in Norway?"),
        ("The user lives in Bergen.", "What do you need?"),
        ("We do not serve Leeds.", "What do you need?"),
    ] {
        assert_eq!(images(prompt, reply), [] as [Value; 0], "{prompt} {reply}");
    }
}

#[test]
fn a_system_prompt_in_a_column_is_kept_and_heeded() {
    let row = |text: &str, nights: u32, system: &str| {
        let mut row =
            request(&format!("{text} {nights} nights"), "book", json!({"nights": nights}));
        row["system"] = json!(system);
        row
    };
    let (strict, free) = ("Book at most 5 nights.", "Be kind to all of our guests.");
    let made = all(&[row("stay", 3, strict), row("book", 7, free)]);
    assert_eq!(made, [row("book", 3, free)]);
}

/// The first row gives its value to the second, and takes none.
#[track_caller]
fn keeps_its_value(first: Value, second: Value) {
    let text = |row: &Value| {
        row["messages"].as_array().unwrap().iter().find(|it| it["role"] == "user").unwrap()["content"].to_string()
    };
    let made = all(&[first, second.clone()]);
    assert!(made.len() == 1 && text(&made[0])[..5] == text(&second)[..5], "{made:?}");
}

#[test]
fn a_value_that_is_said_in_another_way_too_stays() {
    let book = |text: &str, guests: u32| request(text, "book", json!({"guests": guests}));
    for text in ["Table for four (4)", "Table for 4: 1 adult and 3 kids"] {
        keeps_its_value(book(text, 4), book("Seats for 6", 6));
    }
    let asked = [
        says("user", "Table for 4"),
        says("assistant", "Four, at which time?"),
        says("user", "Soon"),
    ];
    keeps_its_value(
        chat(&[&asked[..], &[calls("book", &json!({"guests": 4}))]].concat()),
        book("Seats for 6", 6),
    );
    let with = |text: &str, value: Value| request(text, "f", json!({"it": value}));
    keeps_its_value(with("Log 8 km (about 5 miles)", json!(8)), with("I ran 12 km", json!(12)));
    keeps_its_value(
        with("Meet on Monday 2024-03-04", json!("2024-03-04")),
        with("Lunch on 2024-03-08", json!("2024-03-08")),
    );
    keeps_its_value(
        with("How is Apple doing? Try AAPL", json!("AAPL")),
        with("Quote MSFT", json!("MSFT")),
    );
    keeps_its_value(with("Wake me at 7 in the morning", json!(7)), with("Alarm at 15", json!(15)));
}

#[test]
fn a_schema_in_the_system_prompt_counts() {
    let row = |text: &str, guests: u32, most: u32| {
        let schema = json!({"type": "object", "properties": {"guests": {"type": "integer", "multipleOf": most}}});
        let prompt = format!(
            "Use {{these}} if need be:\n{:#}",
            json!({"name": "book", "parameters": schema})
        );
        chat(&[
            says("system", &prompt),
            says("user", text),
            calls("book", &json!({"guests": guests})),
        ])
    };
    keeps_its_value(row("Table for 4", 4, 2), row("Seats for 5", 5, 1));
}
