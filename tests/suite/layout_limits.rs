//! The parser of each layout, past its limit and under a cap on memory and time.

use serde_json::{Value, json};

use crate::common::{Folder, Run};
use crate::data_limits::in_little_memory;

const PAIRS: &str =
    "go to Graz\tgo(town=Graz)\ngo to Linz\tgo(town=Linz)\nsee Graz\tsee(town=Graz)\n";

fn augment(name: &str, text: &str, flags: &str) -> Run {
    let folder = Folder::with(&[(name, text), ("pairs.tsv", PAIRS)]);
    in_little_memory(&folder, &format!("augment {flags} {name}"))
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// Two conversations that ask for a town, with this beside it in the arguments and the schema.
fn chats(extra: &str, schema: &Value) -> String {
    let chat = |(verb, town): (&str, &str)| {
        let arguments = format!(r#"{{"town": "{town}", "extra": {extra}}}"#);
        let call = json!({"type": "function", "function": {"name": "go", "arguments": arguments}});
        let properties = json!({"town": {"type": "string"}, "extra": schema});
        let tool =
            json!({"name": "go", "parameters": {"type": "object", "properties": properties}});
        let messages = json!([
            {"role": "user", "content": format!("{verb} to {town}")},
            {"role": "assistant", "content": null, "tool_calls": [call]},
        ]);
        format!(
            "{}\n",
            json!({"messages": messages, "tools": [{"type": "function", "function": tool}]})
        )
    };
    [("go", "Graz"), ("ride", "Linz")].map(chat).concat()
}

#[test]
fn conll_and_yaml_past_their_limits_are_refused() {
    let wide = format!("go{}\tO\n\n", "\tx".repeat(10_000)).repeat(2);
    augment("a.conll", &wide, "").exits(2).says("10,000 columns");
    let deep = format!("nlu:\n- intent: go\n  metadata: {}\n", nested("[", "", "]", 40));
    augment("a.yml", &deep, "").exits(2).says("nested too deeply: the limit is 32");
    let examples = "    - go\n".repeat(50_000);
    let long = format!("nlu:\n- intent: {}\n  examples: |\n{examples}", "x".repeat(200_000));
    augment("a.yml", &long, "").exits(2).says("line 2: the intent's name is over the limit");
}

#[test]
fn deep_arguments_are_refused_and_a_deep_schema_keeps_its_calls() {
    let schema = |depth| (0..depth).fold(json!({}), |inner, _| json!({"items": inner}));
    assert_eq!(augment("a.jsonl", &chats("[]", &schema(28)), "").exits(0).rows().len(), 2);
    augment("a.jsonl", &chats("[]", &schema(50)), "").exits(3);
    let deep = chats(&nested("[", "", "]", 300), &json!({}));
    augment("a.jsonl", &deep, "").exits(2).says("nested too deeply: the limit is 200");
}

#[test]
fn a_tree_past_its_limit_ends_no_run() {
    let queries = "go to Graz\tSELECT a FROM t WHERE b = 'Graz'\nsee Linz\tSELECT c FROM t WHERE b = 'Linz'\n";
    for (rows, target, new) in [
        (PAIRS, nested("f(", "a", ")", 5000), "see Linz\tsee(town=Linz)"),
        (queries, nested("SELECT * FROM (", "SELECT 1", ")", 2000), "see Graz\tSELECT c"),
    ] {
        let text = format!("{}nest\t{target}\n", rows.repeat(10));
        assert!(augment("a.tsv", &text, "--all").exits(0).out.contains(new));
    }
}

#[test]
fn values_past_their_limits_are_refused() {
    let values = |name, text: String| augment(name, &text, "pairs.tsv --values").exits(2);
    values("v.csv", format!("town\n{}\n", "x".repeat(10_001)))
        .says("line 2: the value is over the limit of 10,000 bytes");
    values("v.csv", format!("town{0}\nWels{0}\n", ",x".repeat(10_000))).says("10,000 columns");
    values("v.json", json!({"note": "x".repeat(9000), "town": vec!["Wels"; 50_000]}).to_string())
        .says("over the limit of 160 MB");
}
