//! What `fuzz/run` has found, and faults of the same kind.

use lexsym::Lexicon;

#[test]
fn a_meaning_with_a_decomposed_accent_is_read_back_as_it_was_written() {
    let counts = r#"{"cafe\u0301": {"cafe\u0301": 1}}"#;
    let json = Lexicon::parse(counts, "counts.json").unwrap().to_json();
    assert!(json.contains("\"text\":\"cafe\u{301}\""), "{json}");
    assert_eq!(Lexicon::parse(&json, "written.json").unwrap().to_json(), json);
}

#[test]
fn a_type_that_is_named_after_a_decomposed_word_keeps_its_name() {
    let counts = r#"{"lexicon": {"cafe\u0301": {"C": 1}}, "swapables": {"tea": []}}"#;
    let json = Lexicon::parse(counts, "counts.json").unwrap().to_json();
    assert!(json.contains("like_caf\u{e9}"), "{json}");
    assert_eq!(Lexicon::parse(&json, "written.json").unwrap().to_json(), json);
}
