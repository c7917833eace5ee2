//! A file of links that goes with a data file.

use std::path::Path;

use super::giza;
use super::positions::{Tokenised, between, between_words, pharaoh};
use crate::data::files::lines::BARS;
use crate::data::files::{input_name, read_text};
use crate::data::{Dataset, Format, Links, SpanLinks};
use crate::wording::counted;
use crate::{InputError, Result};

/// A line's number, from 1, and what is wrong with it.
type Fault = (usize, String);

enum Record<'a> {
    /// Over the tokens between whitespace.
    Bare(Links),
    Tokenised(Tokenised<'a>),
}

impl Dataset {
    /// Each example's links, from a file with one record for each: Pharaoh's `i-j`, GIZA++'s A3 in
    /// either direction, or `source tokens ||| target tokens ||| i-j`. It may also have records for
    /// the rows that were skipped.
    pub fn read_links(&self, path: impl AsRef<Path>) -> Result<Vec<SpanLinks>> {
        let texts = self.text_pairs()?;
        let (name, text) =
            (input_name(path.as_ref()), read_text(path.as_ref(), self.options.encoding)?);
        let at_line = |(line, cause): Fault| InputError::at_line(&name, line, cause);
        let lines: Vec<(usize, &str)> = (1..).zip(text.lines()).collect();
        let is_giza = text.trim_start().starts_with(giza::HEADING);
        let records =
            if is_giza { giza_records(&lines) } else { line_records(&lines) }.map_err(at_line)?;
        let mut records = self.select(records, &name)?;
        if is_giza && is_reversed(&records, &texts) {
            records = records.into_iter().map(|(line, record)| (line, record.reversed())).collect();
        }
        let locate = |(index, (line, record)): (usize, &(usize, Record<'_>))| {
            record.spans(texts[index]).map_err(|cause| {
                let help =
                    format!("these are the links of {}, line {}", self.name(), self.line(index));
                at_line((*line, cause)).with_help(help).into()
            })
        };
        records.iter().enumerate().map(locate).collect()
    }

    /// The records of the examples. Their number tells whether there are some for other rows too.
    fn select<'a>(
        &self,
        records: Vec<(usize, Record<'a>)>,
        name: &str,
    ) -> Result<Vec<(usize, Record<'a>)>> {
        let filled =
            records.iter().rposition(|(_, record)| !record.is_blank()).map_or(0, |at| at + 1);
        let fits = |layout: &Vec<bool>| (filled..=records.len()).contains(&layout.len());
        if let Some(layout) = self.layouts().into_iter().filter(fits).max_by_key(Vec::len) {
            return Ok(records
                .into_iter()
                .zip(layout)
                .filter_map(|(record, kept)| kept.then_some(record))
                .collect());
        }
        let examples = self.examples().len();
        let skipped = match self.skipped_lines.len() {
            0 => String::new(),
            rows => format!(" and {}", counted(rows, "skipped row")),
        };
        let cause = format!(
            "the file has links for {}, but {} has {}{skipped}",
            counted(if filled > examples { filled } else { records.len() }, "pair"),
            self.name(),
            counted(examples, "example")
        );
        let line = records.get(examples).or(records.last()).map_or(1, |&(line, _)| line);
        Err(InputError::at_line(name, line, cause).into())
    }

    /// What another program may have aligned: the examples, all rows, or all lines. For each of
    /// those, whether it is an example.
    fn layouts(&self) -> Vec<Vec<bool>> {
        let examples = self.examples().len();
        let mut rows: Vec<(usize, bool)> =
            (0..examples).map(|index| (self.line(index), true)).collect();
        rows.extend(self.skipped_lines.iter().map(|&line| (line, false)));
        rows.sort_unstable();
        let mut layouts = vec![vec![true; examples]];
        // In a JSON array on one line, nothing tells which rows were skipped.
        if rows.windows(2).all(|pair| pair[0].0 < pair[1].0) {
            layouts.push(rows.iter().map(|&(_, kept)| kept).collect());
            if self.table.header.is_none()
                && !matches!(self.table.format, Format::Csv | Format::Json)
            {
                let is_example = |line| rows.binary_search(&(line, true)).is_ok();
                layouts
                    .push((1..=rows.last().map_or(0, |&(line, _)| line)).map(is_example).collect());
            }
        }
        layouts
    }
}

impl Record<'_> {
    fn is_blank(&self) -> bool {
        matches!(self, Self::Bare(links) if links.is_empty())
    }

    fn reversed(self) -> Self {
        match self {
            Self::Tokenised(record) => Self::Tokenised(record.reversed()),
            bare => bare,
        }
    }

    fn spans(&self, texts: [&str; 2]) -> Result<SpanLinks, String> {
        match self {
            Self::Bare(links) => between_words(links, texts),
            Self::Tokenised(record) => {
                let tokens = record.locate(texts);
                between(
                    &record.links,
                    &tokens
                        .map_err(|cause| format!("the tokens are not the example's: {cause}"))?,
                )
            }
        }
    }
}

/// The first record that fits its example one way only decides.
fn is_reversed(records: &[(usize, Record<'_>)], texts: &[[&str; 2]]) -> bool {
    let direction = |((_, record), &[source, target]): (&(usize, Record<'_>), &[&str; 2])| {
        let [straight, reversed] =
            [[source, target], [target, source]].map(|texts| record.spans(texts).is_ok());
        (straight != reversed).then_some(reversed)
    };
    records.iter().zip(texts).find_map(direction).unwrap_or(false)
}

fn line_records<'a>(lines: &[(usize, &'a str)]) -> Result<Vec<(usize, Record<'a>)>, Fault> {
    let record = |text: &'a str| {
        let Some((tokens, links)) = text.rsplit_once(BARS) else {
            return pharaoh(text).map(Record::Bare);
        };
        let (source, target) =
            tokens.split_once(BARS).ok_or("the line is not `source ||| target ||| links`")?;
        let tokens = [source, target].map(|side| side.split_whitespace().collect());
        Ok(Record::Tokenised(Tokenised { tokens, links: pharaoh(links)? }))
    };
    // A blank line says "no links" only where a line is nothing but links.
    let has_tokens = lines.iter().any(|(_, text)| text.contains(BARS));
    let lines = lines.iter().filter(|(_, text)| !has_tokens || !text.trim().is_empty());
    lines.map(|&(line, text)| Ok((line, record(text).map_err(|cause| (line, cause))?))).collect()
}

fn giza_records<'a>(lines: &[(usize, &'a str)]) -> Result<Vec<(usize, Record<'a>)>, Fault> {
    let filled: Vec<_> =
        lines.iter().copied().filter(|(_, text)| !text.trim().is_empty()).collect();
    let mut numbered = Vec::new();
    for record in filled.chunk_by(|_, (_, next)| !next.trim_start().starts_with(giza::HEADING)) {
        let &[(_, heading), (_, produced), (line, producing)] = record else {
            let cause = format!("a record of GIZA++ has 3 lines, but this has {}", record.len());
            return Err((record[0].0, cause));
        };
        let number =
            heading.split(['(', ')']).nth(1).and_then(|number| number.parse::<usize>().ok());
        let links = giza::parse(produced, producing).map_err(|cause| (line, cause))?;
        numbered.push((number, (line, Record::Tokenised(links))));
    }
    // MGIZA's threads each write a part, and those may have been joined end to end.
    let mut numbers: Vec<_> = numbered.iter().map(|&(number, _)| number).collect();
    numbers.sort_unstable();
    if numbers.windows(2).all(|pair| pair[0].is_some() && pair[0] < pair[1]) {
        numbered.sort_by_key(|&(number, _)| number);
    }
    Ok(numbered.into_iter().map(|(_, record)| record).collect())
}
