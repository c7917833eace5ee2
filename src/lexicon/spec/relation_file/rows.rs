//! A table with one row on each line. No name holds a line break, so no cell does.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::not_a_lexicon;
use crate::InputError;
use crate::error::line_of;
use crate::lexicon::Builder;
use crate::lexicon::spec::Source;
use crate::lexicon::spec::node::Checked;
use crate::wording::counted;

/// The rows from which a table's format is told.
const SAMPLE: usize = 1000;
const MAX_COLUMNS: usize = 10_000;
const MAX_TITLE_ROWS: usize = 10;
const ESCAPE: u8 = 0x1b;

pub(super) struct Row<'a> {
    source: Source<'a>,
    span: Range<usize>,
    /// Without the empty ones at the end, which come and go with the program that saved the table.
    pub(super) cells: SmallVec<[Cow<'a, str>; 4]>,
}

impl Row<'_> {
    pub(super) fn start(&self) -> usize {
        self.span.start
    }

    pub(super) fn line(&self) -> usize {
        line_of(self.source.text, self.span.start)
    }

    pub(super) fn fault(&self, cause: impl Into<String>) -> InputError {
        self.source.fault(self.span.clone(), cause)
    }

    pub(super) fn note(&self, remark: &str) -> String {
        format!("{}: line {}: {remark}", self.source.name, self.line())
    }

    /// The cell of this column, from 0, which must not be empty.
    pub(super) fn require(&self, column: usize, what: &str) -> Checked<&str> {
        let cell = self.cells.get(column).filter(|cell| !cell.is_empty());
        let cause = || format!("the row has no {what} in column {}", column + 1);
        cell.map(AsRef::as_ref).ok_or_else(|| self.fault(cause()))
    }

    pub(super) fn refuse_wider(&self, width: usize) -> Checked<()> {
        if self.cells.len() <= width {
            return Ok(());
        }
        let cause = format!("the row has {}, and not {width}", counted(self.cells.len(), "column"));
        Err(self.fault(cause))
    }

    fn has_one_cell(&self) -> bool {
        self.cells.iter().filter(|cell| !cell.is_empty()).count() == 1
    }
}

/// The rows that are neither blank nor comments, from the first that has several cells.
pub(super) struct Rows<'a> {
    /// The first rows. There is at least one.
    pub(super) sample: Vec<Row<'a>>,
    title: Option<Row<'a>>,
    rest: RowReader<'a>,
}

impl<'a> Rows<'a> {
    pub(super) fn of(source: Source<'a>) -> Checked<Self> {
        if let Some(at) = memchr::memchr(ESCAPE, source.text.as_bytes()) {
            let fault =
                source.fault(at..at + 1, "a terminal's colour code would be part of a name");
            let help = "write the file again without colours, as with `--color=never`";
            return Err(fault.with_help(help.to_owned()));
        }
        let mut rest = RowReader { source, delimiter: delimiter(source.text), at: 0 };
        // A row that cannot be cut ends the sample, so that the format is known before it is met.
        let mut sample = Vec::from_iter(rest.clone().map_while(Result::ok).take(SAMPLE));
        rest.at = sample.last().map_or(0, |row| row.span.end + 1);
        let Some(first) =
            sample.iter().take(MAX_TITLE_ROWS + 1).position(|row| !row.has_one_cell())
        else {
            return Err(not_a_lexicon(match sample.first() {
                Some(row) => row.fault("this is no spec, and no table with several columns"),
                None => match rest.next() {
                    Some(Err(fault)) => fault,
                    _ => InputError::in_file(source.name, "the file is empty"),
                },
            }));
        };
        let title = sample.drain(..first).next();
        Ok(Self { sample, title, rest })
    }

    pub(super) fn file(&self) -> &'a str {
        self.rest.source.name
    }

    /// A builder for the table. A title needs a header under it, or it may be a damaged row.
    pub(super) fn builder(&self, has_header: bool) -> Checked<Builder> {
        match &self.title {
            Some(title) if !has_header => Err(title
                .fault("the row has only one column")
                .with_help("if it is a title, put `# ` before it".to_owned())),
            _ => Ok(Builder::default()),
        }
    }

    /// The rows under the header, if there is one, and without its repeats where files were joined.
    pub(super) fn body(self, has_header: bool) -> impl Iterator<Item = Checked<Row<'a>>> {
        let header = has_header.then(|| self.sample[0].cells.clone());
        let is_header = move |row: &Row<'_>| header.as_ref().is_some_and(|it| *it == row.cells);
        let rows = self.sample.into_iter().map(Ok).chain(self.rest);
        rows.filter(move |row| !row.as_ref().is_ok_and(&is_header))
    }
}

/// The one that the most of the first lines hold. Names hold commas more often than tabs, and the
/// tags of UniMorph hold semicolons.
fn delimiter(text: &str) -> u8 {
    let lines = Vec::from_iter(text.lines().filter(|line| !is_comment(line)).take(SAMPLE));
    let count = |delimiter: u8, least: usize| {
        let has_enough =
            |line: &&&str| line.matches(char::from(delimiter)).nth(least - 1).is_some();
        lines.iter().filter(has_enough).count()
    };
    if 2 * count(b'\t', 1) >= lines.iter().filter(|line| !line.trim().is_empty()).count() {
        return b'\t';
    }
    let ranked = |&delimiter: &u8| (count(delimiter, 2), count(delimiter, 1));
    b"|;,\t".iter().copied().max_by_key(ranked).unwrap_or(b'\t')
}

/// A name may start with `#`, as a hashtag does.
fn is_comment(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|rest| {
        rest.trim_start_matches('#').starts_with(' ') || !rest.contains(['\t', ',', ';', '|'])
    })
}

#[derive(Clone)]
struct RowReader<'a> {
    source: Source<'a>,
    delimiter: u8,
    /// The start of the next line.
    at: usize,
}

impl<'a> Iterator for RowReader<'a> {
    type Item = Checked<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = self.source.text.get(self.at..).filter(|rest| !rest.is_empty())?;
            let line = until(rest, b'\n');
            let span = self.at..self.at + line.len();
            self.at = span.end + 1;
            if is_comment(line) {
                continue;
            }
            let mut row = Row { source: self.source, span, cells: SmallVec::new() };
            match self.read_cells(line, &mut row) {
                Ok(()) if row.cells.is_empty() => {}
                outcome => return Some(outcome.map(|()| row)),
            }
        }
    }
}

impl<'a> RowReader<'a> {
    fn read_cells(&self, line: &'a str, row: &mut Row<'a>) -> Checked<()> {
        let mut rest = Some(line);
        while let Some(text) = rest {
            let opened = text.trim_start_matches(' ').strip_prefix('"');
            let (cell, after) = match opened.map(|inside| self.quoted(inside)) {
                Some(Some(found)) => found,
                // Between tabs, a quote that does not enclose the cell is part of the name.
                Some(None) if self.delimiter != b'\t' => {
                    return Err(row.fault("a quote opens a cell here, and does not close it"));
                }
                _ => {
                    let bare = until(text, self.delimiter);
                    (bare.trim().into(), &text[bare.len()..])
                }
            };
            row.cells.push(cell);
            if row.cells.len() > MAX_COLUMNS {
                return Err(
                    row.fault(format!("a row has at most {}", counted(MAX_COLUMNS, "column")))
                );
            }
            rest = after.get(1..);
        }
        row.cells.truncate(row.cells.iter().rposition(|it| !it.is_empty()).map_or(0, |at| at + 1));
        Ok(())
    }

    /// The cell whose opening quote is just before `text`, and the rest from its delimiter on.
    fn quoted(&self, text: &'a str) -> Option<(Cow<'a, str>, &'a str)> {
        let mut end = text.find('"')?;
        while text[end..].starts_with("\"\"") {
            end += 2 + text[end + 2..].find('"')?;
        }
        let (inside, after) = (text[..end].trim(), text[end + 1..].trim_start_matches([' ', '\r']));
        let is_closed = after.bytes().next().is_none_or(|next| next == self.delimiter);
        (is_closed && !text[..end].contains('\t'))
            .then(|| (inside.replace("\"\"", "\"").into(), after))
    }
}

fn until(text: &str, ascii: u8) -> &str {
    &text[..memchr::memchr(ascii, text.as_bytes()).unwrap_or(text.len())]
}
