//! Choosing a folder for new pictures that no other file's rows point into.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use memchr::memmem;

use super::format::{Format, is_gzip};
use super::limits::ROW_BYTES;
use super::output::{folder, follow_links};

/// By this start of its name, a picture is known to be of an earlier run.
pub(super) const PREFIX: &str = "lexsym-";

/// `out.images` for `out.jsonl` and `out.csv.images` for `out.csv`, so that runs side by side do not
/// meet. Where the rows of another file need that folder, it is `out-2.images`, and so on.
pub(super) fn for_output(output: &Path) -> PathBuf {
    let is_usual = output.extension().is_some_and(|extension| extension == "jsonl");
    let stem = if is_usual { output.with_extension("") } else { output.to_owned() };
    let numbered = |nth: usize| {
        let mut path = stem.clone().into_os_string();
        path.push(if nth == 1 { ".images".to_owned() } else { format!("-{nth}.images") });
        PathBuf::from(path)
    };
    let is_free = |path: &PathBuf| !path.is_dir() || !is_needed(path, output);
    (1..).map(numbered).find(is_free).unwrap_or_default()
}

/// Whether a file beside the output names pictures in this folder. It may be a renamed output, or one
/// of a release in which `out.csv` and `out.jsonl` had one folder.
fn is_needed(pictures: &Path, output: &Path) -> bool {
    let name = pictures.file_name().unwrap_or_default().to_string_lossy();
    let replaced = follow_links(output).canonicalize().ok();
    let may_hold_rows = |path: &PathBuf| {
        (Format::of_path(path).is_some() || path.file_stem() == pictures.file_stem())
            && path.is_file()
            && path.canonicalize().ok() != replaced
    };
    let beside = fs::read_dir(folder(output)).into_iter().flatten().flatten();
    beside.map(|entry| entry.path()).filter(may_hold_rows).any(|path| points_into(&path, &name))
}

fn points_into(path: &Path, name: &str) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let stream: Box<dyn Read> =
        if is_gzip(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
    // pandas escapes the slash.
    let paths = ["/", "\\/"].map(|slash| format!("{name}{slash}{PREFIX}"));
    let finders = paths.each_ref().map(memmem::Finder::new);
    while stream.by_ref().take(ROW_BYTES as u64).read_until(b'\n', &mut line).unwrap_or(0) > 0 {
        let is_whole = |at: usize| at == 0 || b"\"'/,;|\t ".contains(&line[at - 1]);
        if finders.iter().any(|finder| finder.find_iter(&line).any(is_whole)) {
            return true;
        }
        line.clear();
    }
    false
}
