//! Putting a text into a cell of each format, or saying why it cannot go there.

use memchr::{memchr, memchr2, memchr3, memmem};

use super::Format;
use super::grid::Kind;
use super::lines::{BARS, OUT};

/// Something in a text that the output's format has no way to write.
pub(super) struct Obstacle {
    pub(super) column: usize,
    pub(super) what: &'static str,
}

/// What keeps `text` out of a format that has no quoting.
///
/// `held` is the text that the same cell had in the input: what it holds evidently does no harm.
pub(super) fn obstacle(format: Format, text: &str, held: &str) -> Option<&'static str> {
    let bytes = text.as_bytes();
    let is_new = |part: &str| text.contains(part) && !held.contains(part);
    if memchr3(b'\t', b'\n', b'\r', bytes).is_some() {
        if is_new("\n") || is_new("\r") {
            return Some("a line break");
        }
        if format == Format::Tsv && is_new("\t") {
            return Some("a tab");
        }
    }
    match format {
        Format::Plain if text.trim_start().is_empty() => Some("no text"),
        Format::Bitext if memchr(b'|', bytes).is_some() && is_new(BARS) => Some("`|||`"),
        Format::Scan if memchr(b':', bytes).is_some() && has_out(text) && !has_out(held) => {
            Some("`OUT:`")
        }
        _ => None,
    }
}

fn has_out(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), OUT)
        .any(|at| at == 0 || text[..at].ends_with(char::is_whitespace))
}

pub(super) fn needs_quotes(text: &str, delimiter: u8) -> bool {
    let bytes = text.as_bytes();
    memchr2(delimiter, b'"', bytes).is_some() || memchr2(b'\n', b'\r', bytes).is_some()
}

/// Whether a spreadsheet would run `text` as a formula, and it is not what the cell `held`.
pub(super) fn becomes_formula(text: &str, held: &str) -> bool {
    text.starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err() && text != held
}

/// Appends the text as it is written between CSV's quotes.
fn push_csv_content(text: &str, out: &mut String) {
    for part in text.split_inclusive('"') {
        out.push_str(part);
        if part.ends_with('"') {
            out.push('"');
        }
    }
}

/// The same for a cell of this kind.
pub(super) fn push_quoted_content(text: &str, kind: Kind, out: &mut String) {
    match kind {
        Kind::Escaped => out.push_str(&text.replace('"', "\\\"")),
        _ => push_csv_content(text, out),
    }
}

pub(super) fn push_csv(text: &str, delimiter: u8, out: &mut String) {
    if needs_quotes(text, delimiter) {
        out.push('"');
        push_csv_content(text, out);
        out.push('"');
    } else {
        out.push_str(text);
    }
}

/// Appends the text as it is written between JSON's quotes.
pub(super) fn push_json_content(text: &str, out: &mut String) {
    let is_special = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    // Branch-free, so that the usual text with nothing to escape is scanned in vectors.
    if !text.bytes().fold(false, |found, byte| found | is_special(byte)) {
        return out.push_str(text);
    }
    for letter in text.chars() {
        match letter {
            '"' | '\\' => out.extend(['\\', letter]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '\0'..' ' => {
                let code = u32::from(letter);
                out.push_str("\\u00");
                out.extend([code / 16, code % 16].iter().flat_map(|&d| char::from_digit(d, 16)));
            }
            _ => out.push(letter),
        }
    }
}

pub(super) fn push_json(text: &str, out: &mut String) {
    out.push('"');
    push_json_content(text, out);
    out.push('"');
}

/// Joins the lines of JSON text. Its strings hold no raw line breaks, so they are safe.
pub(super) fn on_one_line(json: &str) -> String {
    json.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
