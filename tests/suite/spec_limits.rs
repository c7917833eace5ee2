//! The limits of specs and lexicons. Those of conditions and of rows are tested with them.

use lexsym::{Lexicon, Spec};

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let message = Spec::parse(text, "l").map(drop).unwrap_err().to_string();
    assert!(message.starts_with(&format!("l: line {line}: ")), "{message:.300}");
    assert!(message.contains(cause), "{message:.300}");
}

/// `count` items, in each of which `#` is its number.
fn repeated(item: &str, count: usize, between: &str) -> String {
    Vec::from_iter((0..count).map(|nth| item.replace('#', &nth.to_string()))).join(between)
}

#[test]
fn deep_nesting_is_refused() {
    let nested = "[".repeat(10_000) + &"]".repeat(10_000);
    assert_refused(&format!("\ntypes.t = {nested}"), 2, "depth");
    assert_refused(&format!("\n{}a = 1", "a.".repeat(10_000)), 2, "depth");
    assert_refused(&format!("{{\"symbols\":\n[{nested}]}}"), 2, "expected a string");
}

#[test]
fn a_tuple_has_up_to_64_members() {
    let toml =
        |arity| format!("types.t = ['a']\nrelations.r = [[{}]]", repeated("'a'", arity, ","));
    let json = |arity| {
        let tuple = repeated("\"a\"", arity, ",");
        format!("{{\"symbols\": [\"a\"],\n\"relations\": {{\"r\": {{\"tuples\": [[{tuple}]]}}}}}}")
    };
    let defined = |arity| {
        let over = repeated("v# = 't'", arity, ",");
        format!("types.t = ['a']\nrelations.r = {{ over = {{ {over} }}, where = '1 == 1' }}")
    };
    for text in [toml, json, defined] {
        assert!(Lexicon::parse(&text(64), "l").is_ok());
        assert_refused(&text(65), 2, "64");
    }
}

#[test]
fn ranges_share_one_limit() {
    let two = "types.a = { from = 1, to = 2 }\ntypes.b = { from = 1, to = 999_999 }";
    assert_refused(two, 2, "1,000,000 numbers in all");
    let widest = format!("types.a = {{ from = {}, to = {} }}", i64::MIN, i64::MAX);
    assert_refused(&widest, 1, "1,000,000 numbers in all");
}

#[test]
fn signatures_are_refused_before_they_are_written_out() {
    let sorts = repeated("'s#'", 100, ",");
    let start =
        format!("[signatures]\nsorts = [{sorts}]\nvariables = {{ A = [{sorts}], B = [{sorts}] }}");
    let shared = format!("{start}\noperators.'{}' = 'A, B -> A'", repeated("f#", 100, ","));
    assert_refused(&shared, 4, "over 1,000,000 sorts");
    let wide = format!("{start}\noperators.f = '{} -> A'", repeated("A, B", 100, ","));
    assert_refused(&wide, 4, "over 1,000,000 sorts");
    let variables = repeated("V# = 's'", 65, ",");
    assert_refused(
        &format!("signatures = {{ sorts = 's', variables = {{ {variables} }} }}"),
        1,
        "64",
    );
    assert_refused(&format!("signatures.sorts = [{}]", repeated("'s#'", 1025, ",")), 1, "1024");
}

#[test]
fn rules_have_a_greatest_size() {
    assert_refused(&format!("grammar.rules.s = '{}'", "a ".repeat(201)), 1, "200 tokens");
    let parts = repeated("p# = ''", 64, ",");
    assert_refused(&format!("grammar.rules.s = {{ source = 'a', {parts} }}"), 1, "64 parts");
    let side = "f(".repeat(64) + "a" + &")".repeat(64);
    assert_refused(
        &format!("grammar.rules.s = 'a'\nequations.rules.r = '{side} = a'"),
        2,
        "64 names",
    );
}

#[test]
fn a_huge_unknown_name_is_not_compared_letter_by_letter() {
    let [known, other] = ["a", "b"].map(|last| "a".repeat(100_000) + last);
    let text = format!("types.t = ['{known}']\nrelations.r = ['{other}']");
    let message = Lexicon::parse(&text, "l").unwrap_err().to_string();
    assert!(message.ends_with("add it to a list under [types]"));
}

#[test]
fn a_toml_file_has_up_to_100_mb() {
    let error = lexsym::Lexicon::parse(&"a".repeat(100_000_001), "l.toml").unwrap_err();
    assert!(error.to_string().starts_with("l.toml: the spec is over the limit of 100 MB"));
}
