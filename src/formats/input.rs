//! The one place where a file becomes text.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::encoding::{self, Decoded};
use super::format::is_standard_stream;
use crate::{Error, InputError, Result};

/// A small gzip file can unpack to more than the machine's memory.
const MAX_UNPACKED_BYTES: u64 = 1_000_000_000;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// The file's text, unpacked, in UTF-8, with LF line ends and no byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(read_decoded(path)?.text)
}

/// As [`read_text`], with a notice if the encoding was a guess.
pub(super) fn read_decoded(path: &Path) -> Result<Decoded> {
    let name = input_name(path);
    let mut bytes = read_bytes(path).map_err(|error| Error::io(&name, error))?;
    if bytes.starts_with(GZIP_MAGIC) {
        bytes = unpack(&bytes, MAX_UNPACKED_BYTES, &name)?;
    }
    encoding::decode(bytes, &name)
}

pub(crate) fn input_name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if !is_standard_stream(path) {
        return fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().lock().read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unpack(packed: &[u8], limit: u64, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let cause = match MultiGzDecoder::new(packed).take(limit + 1).read_to_end(&mut bytes) {
        Ok(size) if size as u64 <= limit => return Ok(bytes),
        Ok(_) => {
            let cause = format!("it unpacks to more than the limit of {} MB", limit / 1_000_000);
            let help = "unpack it first: files that are not compressed have no limit".to_owned();
            return Err(InputError::in_file(name, cause).with_help(help).into());
        }
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
            return Err(Error::io(name, error));
        }
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            "the gzip data is cut short".to_owned()
        }
        Err(error) => format!("the gzip data is damaged ({error})"),
    };
    Err(InputError::at_line(name, encoding::line_at(&bytes, bytes.len()), cause).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_stops_at_the_limit() {
        let mut packed = Vec::new();
        let mut packer = flate2::read::GzEncoder::new(&[b'a'; 100][..], Default::default());
        packer.read_to_end(&mut packed).unwrap();
        assert_eq!(unpack(&packed, 100, "a.gz").unwrap().len(), 100);
        assert!(unpack(&packed, 99, "a.gz").unwrap_err().to_string().contains("limit"));
    }
}
