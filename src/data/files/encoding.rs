//! From bytes as people save them to UTF-8 with LF line ends.

use encoding_rs::{DecoderResult, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::{memchr, memchr_iter, memmem};

use crate::error::line_of;
use crate::{Error, InputError, Result};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Files that people mistake for text, by their first bytes.
const CONTAINERS: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip archive or a spreadsheet"),
    (b"\xd0\xcf\x11\xe0", "a spreadsheet or an office document"),
    (b"PAR1\x15", "a Parquet file"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd"),
    (b"\xfd7zXZ", "compressed with xz"),
    (b"BZh91AY&SY", "compressed with bzip2"),
    (b"\xff\xfe\0\0", "in UTF-32"),
];

pub(super) struct Decoded {
    pub(super) text: String,
    pub(super) notice: Option<String>,
}

pub(super) fn decode(bytes: Vec<u8>, name: &str) -> Result<Decoded> {
    if let Some((_, kind)) = CONTAINERS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        let fault = InputError::in_file(name, format!("it is {kind}, which cannot be read"));
        return Err(fault.with_help("save it as UTF-8 text, plain or gzipped".to_owned()).into());
    }
    let mut notice = None;
    let text = match utf16_kind(&bytes) {
        Some(encoding) => decode_utf16(encoding, &bytes, name)?,
        None => match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) => {
                notice = Some(format!("{name}: not UTF-8, so read as Windows-1252"));
                decode_western(error.as_bytes(), error.utf8_error().valid_up_to(), name)?
            }
        },
    };
    if let Some(at) = memchr(0, text.as_bytes()) {
        return Err(binary(name, line_of(&text, at)));
    }
    Ok(Decoded { text: without_marks(with_line_feeds(text)), notice })
}

fn binary(name: &str, line: usize) -> Error {
    InputError::at_line(name, line, "this is binary data, not text").into()
}

fn utf16_kind(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return (encoding != encoding_rs::UTF_8).then_some(encoding);
    }
    // With no mark, the zero half of each ASCII character gives it away.
    let units = bytes.chunks_exact(2).take(2000);
    let zeros = |half: usize| units.clone().filter(|unit| unit[half] == 0).count();
    let shows = |half: usize| zeros(half) > 1 + units.len() / 10 + 4 * zeros(1 - half);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(half, _)| shows(half)).map(|found| found.1)
}

fn decode_utf16(encoding: &'static Encoding, bytes: &[u8], name: &str) -> Result<String> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true).0 {
        DecoderResult::InputEmpty => Ok(text),
        _ => {
            let cause = "the UTF-16 text is damaged or cut short";
            Err(InputError::at_line(name, line_of(&text, text.len()), cause).into())
        }
    }
}

/// Windows-1252 gives every byte a meaning, so other readings are ruled out first.
fn decode_western(bytes: &[u8], first_invalid: usize, name: &str) -> Result<String> {
    if let Some(at) = bytes.iter().position(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)) {
        return Err(binary(name, line_of(bytes, at)));
    }
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    // Western accents come one or two at a time; other scripts fill whole words with high bytes.
    let runs = bytes.split(u8::is_ascii).map(<[u8]>::len);
    let in_long_runs: usize = runs.clone().filter(|&run| run >= 4).sum();
    let cause = if valid >= invalid {
        "this line is not valid UTF-8, although other parts of the file are"
    } else if 3 * in_long_runs > runs.sum() {
        "the encoding is none of UTF-8, UTF-16 and Windows-1252"
    } else {
        return Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned());
    };
    let fault = InputError::at_line(name, line_of(bytes, first_invalid), cause);
    Err(fault.with_help("save the whole file as UTF-8".to_owned()).into())
}

fn with_line_feeds(text: String) -> String {
    let count = |byte| memchr_iter(byte, text.as_bytes()).count();
    if memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    let mut lines = String::with_capacity(text.len());
    let mut start = 0;
    for end in memchr_iter(b'\n', text.as_bytes()) {
        lines.push_str(text[start..end].trim_end_matches('\r'));
        lines.push('\n');
        start = end + 1;
    }
    lines.push_str(&text[start..]);
    // A stray CR inside a line is text: ending the line there would shift parallel files.
    let lone_returns = memchr_iter(b'\r', lines.as_bytes()).count();
    if lone_returns > count(b'\n') { lines.replace('\r', "\n") } else { lines }
}

/// Drops byte-order marks, also where files were joined, and DOS's end-of-file mark.
fn without_marks(mut text: String) -> String {
    text.truncate(text.trim_end_matches('\x1a').len());
    text.drain(..text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len());
    let joint = "\n\u{feff}";
    match memmem::find(text.as_bytes(), joint.as_bytes()) {
        Some(_) => text.replace(joint, "\n"),
        None => text,
    }
}
