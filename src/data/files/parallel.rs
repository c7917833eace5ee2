//! Parallel files: the sources in one, line by line, their targets in another, and perhaps labels in a third.

use std::path::{Path, PathBuf};

use super::format::is_standard_stream;
use super::grid::{Grid, Kind};
use super::lines::{lines, refuse_long};
use super::log::Log;
use super::memory::Size;
use super::reader::read_filled;
use super::table::Table;
use super::{Format, ReadOptions, header, input_name, limits};
use crate::wording::counted;
use crate::{Error, InputError, Result};

/// Sets for slot filling are shared as `seq.in`, `seq.out` and `label`, perhaps after a prefix.
pub(super) fn beside(path: &Path) -> Option<[PathBuf; 2]> {
    let prefix = path.file_name()?.to_str()?.strip_suffix("seq.in")?;
    Some(["seq.out", "label"].map(|name| path.with_file_name(format!("{prefix}{name}"))))
}

/// The data file, and those that are parallel to it.
pub(super) fn files(path: &Path, options: &ReadOptions) -> Result<Vec<PathBuf>> {
    let [mut targets, mut labels] = [options.targets.clone(), options.labels.clone()];
    if let Some([tags, intents]) = beside(path).filter(|it| targets.is_none() && it[0].is_file()) {
        (targets, labels) = (Some(tags), labels.or(Some(intents).filter(|it| it.is_file())));
    }
    if labels.is_some() && targets.is_none() {
        return Err(Error::Usage("--labels goes with --targets".into()));
    }
    Ok([path.to_owned()].into_iter().chain(targets).chain(labels).collect())
}

pub(super) fn read(paths: &[PathBuf], options: &ReadOptions, log: &mut Log) -> Result<Table> {
    if options.format.is_some_and(|format| format != Format::Plain) {
        return Err(Error::Usage("with --targets, both files are plain: drop --format".into()));
    }
    if paths.iter().filter(|path| is_standard_stream(path)).count() > 1 {
        return Err(Error::Usage("only one of the two files can be standard input".into()));
    }
    let mut texts =
        paths.iter().map(|path| read_filled(path, options)).collect::<Result<Vec<_>>>()?;
    let bytes: usize = texts.iter().map(String::len).sum();
    limits::refuse_large(log.file(), "its text together with the targets", bytes as u64)?;
    // The other files are held twice while they are joined.
    Size::of_bytes((2 * bytes - texts[0].len()) as u64).check(log.file())?;
    let names = Vec::from_iter(paths.iter().map(|path| input_name(path)));
    texts.iter().zip(&names).try_for_each(|(text, name)| refuse_long(text, name))?;
    let grid = pair(&texts, &names, log)?;
    grid.check(bytes, log.file())?;
    let mut text = texts.remove(0);
    text.reserve_exact(bytes - text.len() + texts.len());
    texts.iter().for_each(|other| text.extend(["\n", other]));
    let mut table = Table::new(text, Format::Plain, grid);
    header::take_header(&mut table, options, log)?;
    Ok(table)
}

/// The spans are those of the texts one after another, with a line break between each two.
fn pair(texts: &[String], names: &[String], log: &mut Log) -> Result<Grid> {
    let starts = Vec::from_iter(
        texts.iter().scan(0, |start, text| Some(std::mem::replace(start, *start + text.len() + 1))),
    );
    let counts = Vec::from_iter(texts.iter().map(|text| lines(text.trim_end()).count()));
    let (mut all, mut grid) =
        (Vec::from_iter(texts.iter().map(|text| lines(text))), Grid::default());
    let (short, long) = (0..texts.len()).fold((0, 0), |(short, long), at| {
        (
            if counts[at] < counts[short] { at } else { short },
            if counts[at] > counts[long] { at } else { long },
        )
    });
    for line in 1..=counts[short] {
        let spans = Vec::from_iter(all.iter_mut().filter_map(|lines| Some(lines.next()?.1)));
        let first = |is_blank| {
            (0..spans.len())
                .find(|&at| texts[at][spans[at].clone()].trim_start().is_empty() == is_blank)
        };
        match (first(true), first(false)) {
            (Some(here), Some(there)) => {
                let cause = format!(
                    "the line is blank, but not in {}: later pairs may be shifted",
                    names[there]
                );
                log.reject(InputError::at_line(&names[here], line, cause))?;
            }
            (None, _) => {
                spans.iter().zip(&starts).for_each(|(it, start)| {
                    grid.push_cell(start + it.start..start + it.end, Kind::Bare)
                });
                grid.end_record(spans[0].clone(), line);
            }
            _ => {}
        }
    }
    // Not a bad row that could be skipped: nothing tells where the files part ways.
    if short != long {
        let (own, other) = (counted(counts[long], "line"), counts[short]);
        let cause = format!(
            "the line has no partner: this file has {own}, but {} has {other}",
            names[short]
        );
        return Err(InputError::at_line(&names[long], other + 1, cause).into());
    }
    Ok(grid)
}
