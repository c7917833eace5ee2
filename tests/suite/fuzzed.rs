//! What `fuzz/run` has found: one test for each fault.

use lexsym::Lexicon;

#[test]
fn a_meaning_with_a_decomposed_accent_is_read_back_as_it_was_written() {
    let counts = r#"{"cafe\u0301": {"cafe\u0301": 1}}"#;
    let json = Lexicon::parse(counts, "counts.json").unwrap().to_json();
    assert!(json.contains("\"text\":\"cafe\u{301}\""), "{json}");
    assert_eq!(Lexicon::parse(&json, "written.json").unwrap().to_json(), json);
}
