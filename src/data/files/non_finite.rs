//! `NaN` and `Infinity`, which Python writes into JSON although JSON has no such values.

use memchr::memmem;

/// pandas means a missing value by `NaN`. A number this large is read back as infinite.
const SPELLINGS: [(&str, &str); 2] = [("NaN", "null"), ("Infinity", "1e999")];

/// The text with JSON's own spellings of them, if it looks like JSON and has any outside its strings.
pub(super) fn as_json(text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    let has = |(word, _): &(&str, &str)| memmem::find(bytes, word.as_bytes()).is_some();
    if !text.trim_start().starts_with(['{', '[']) || !SPELLINGS.iter().any(has) {
        return None;
    }
    let (mut json, mut copied) = (String::new(), 0);
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            // A broken line must not spoil the next.
            b'\n' => is_in_string = false,
            b'"' if !is_escaped => is_in_string = !is_in_string,
            b'N' | b'I' if !is_in_string && at >= copied => {
                if let Some((old, new)) = SPELLINGS.iter().find(|it| text[at..].starts_with(it.0)) {
                    json.extend([&text[copied..at], new]);
                    copied = at + old.len();
                }
            }
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    (copied > 0).then(|| json + &text[copied..])
}
