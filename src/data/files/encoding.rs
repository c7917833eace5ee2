//! From bytes as people save them to UTF-8 with LF line ends.

use std::str::FromStr;
use std::string::FromUtf8Error;

use encoding_rs::UTF_8;
use memchr::{memchr, memchr_iter, memmem};

use super::memory::Size;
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

/// The encoding of files that are not UTF-8 and have no byte-order mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) fn label(self) -> &'static str {
        self.0.name()
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

/// From a label of the WHATWG Encoding Standard, such as `windows-1250` or `shift_jis`.
impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(|| {
            Error::Usage(format!(
                "`{label}` names no encoding; some that do are windows-1252, windows-1250, iso-8859-2, koi8-r, shift_jis, gbk, big5, euc-kr and utf-16le"
            ))
        })
    }
}

pub(super) fn decode(bytes: Vec<u8>, Encoding(given): Encoding, name: &str) -> Result<String> {
    if let Some((_, kind)) = CONTAINERS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        let fault = InputError::in_file(name, format!("it is {kind}, which cannot be read"));
        return Err(fault.with_help("save it as UTF-8 text, plain or gzipped".to_owned()).into());
    }
    let fault = |line: usize, cause: &str| {
        let help = "if it is text, say which encoding it has, such as --encoding windows-1252, or save it as UTF-8";
        Error::from(InputError::at_line(name, line, cause).with_help(help.to_owned()))
    };
    // One run may read a legacy file beside what lexsym wrote of it, which is UTF-8.
    let text = match String::from_utf8(bytes) {
        Ok(text) if given.is_ascii_compatible() || !text.contains(['\0', '\x1b']) => text,
        other => {
            let bytes = other.map_or_else(FromUtf8Error::into_bytes, String::into_bytes);
            // Beside the bytes, the decoder may set aside three for each.
            Size::of_bytes(4 * bytes.len() as u64).check(name)?;
            let (text, used, is_damaged) = given.decode(&bytes);
            if is_damaged {
                let line = line_of(&*text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
                return Err(fault(line, &format!("this is not valid {}", used.name())));
            }
            text.into_owned()
        }
    };
    if let Some(at) = memchr(0, text.as_bytes()) {
        return Err(fault(line_of(&text, at), "this is binary data, not text"));
    }
    Ok(without_marks(with_line_feeds(text)))
}

/// It works in place, since a copy would double the memory.
fn with_line_feeds(text: String) -> String {
    if memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    let mut bytes = text.into_bytes();
    let (mut start, mut kept, mut lines) = (0, 0, 0);
    while let Some(end) = memchr(b'\n', &bytes[start..]).map(|length| start + length) {
        let length = bytes[start..end].iter().rposition(|&it| it != b'\r').map_or(0, |at| at + 1);
        bytes.copy_within(start..start + length, kept);
        bytes[kept + length] = b'\n';
        (start, kept, lines) = (end + 1, kept + length + 1, lines + 1);
    }
    bytes.drain(kept..start);
    // A stray CR inside a line is text: ending the line there would shift parallel files.
    if memchr_iter(b'\r', &bytes).count() > lines {
        bytes.iter_mut().filter(|it| **it == b'\r').for_each(|it| *it = b'\n');
    }
    // Only ASCII has changed.
    String::from_utf8(bytes).unwrap_or_default()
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
