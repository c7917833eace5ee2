//! The one place where a file becomes text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::encoding::{Encoding, decode};
use super::format::is_standard_stream;
use super::limits::{ROWS, STREAM_BYTES, over, refuse_large, too_many_rows};
use super::memory::Size;
use crate::error::line_of;
use crate::{Error, InputError, Result};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// The file's text, unpacked, in UTF-8, with LF line ends and no byte-order mark.
pub(crate) fn read_text(path: &Path, encoding: Encoding) -> Result<String> {
    let name = input_name(path);
    let mut bytes = read_bytes(path, &name)?;
    if bytes.starts_with(GZIP_MAGIC) {
        bytes = unpack(&bytes, STREAM_BYTES, &name)?;
    }
    let mut text = decode(bytes, encoding, &name)?;
    text.shrink_to_fit();
    let last = text.len().saturating_sub(1);
    if last >= ROWS && line_of(&text, last) > ROWS {
        return Err(InputError::in_file(name, too_many_rows("line")).into());
    }
    Ok(text)
}

pub(crate) fn input_name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

fn read_bytes(path: &Path, name: &str) -> Result<Vec<u8>> {
    if is_standard_stream(path) {
        return read_stream(io::stdin().lock(), STREAM_BYTES, name);
    }
    let fault = |error| Error::io(name, error);
    let mut file = File::open(path).map_err(fault)?;
    let about = file.metadata().map_err(fault)?;
    if !about.is_file() {
        return read_stream(file, STREAM_BYTES, name);
    }
    refuse_large(name, "the file", about.len())?;
    Size::of_bytes(about.len()).check(name)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(fault)?;
    Ok(bytes)
}

fn read_stream(stream: impl Read, limit: u64, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match stream.take(limit + 1).read_to_end(&mut bytes) {
        Ok(size) if size as u64 <= limit => Ok(bytes),
        Ok(_) => Err(long_stream(name, "the stream", limit)),
        Err(error) => Err(Error::io(name, error)),
    }
}

fn long_stream(name: &str, what: &str, limit: u64) -> Error {
    let help = "save it as a plain file, which may be larger".to_owned();
    InputError::in_file(name, format!("{what} is {}", over(limit))).with_help(help).into()
}

fn unpack(packed: &[u8], limit: u64, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let cause = match MultiGzDecoder::new(packed).take(limit + 1).read_to_end(&mut bytes) {
        Ok(size) if size as u64 <= limit => return Ok(bytes),
        Ok(_) => return Err(long_stream(name, "the unpacked data", limit)),
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
            return Err(Error::io(name, error));
        }
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            "the gzip data is cut short".to_owned()
        }
        Err(error) => format!("the gzip data is damaged ({error})"),
    };
    Err(InputError::at_line(name, line_of(&bytes, bytes.len()), cause).into())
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

    #[test]
    fn an_endless_stream_stops_at_the_limit() {
        let error = read_stream(io::repeat(b'a'), 2_000_000, "pipe").unwrap_err();
        assert!(error.to_string().starts_with("pipe: the stream is over the limit of 2 MB"));
        assert_eq!(read_stream(&b"abc"[..], 3, "pipe").unwrap(), b"abc");
    }
}
