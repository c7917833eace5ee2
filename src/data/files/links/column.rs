//! Links that came with the data, and what all formats of links share.

use std::ops::Range;

use super::super::table::SAMPLE;
use super::{locate, word_pairs};
use crate::data::kinds::links::{self as cells, Style};
use crate::data::{Dataset, Examples, Links, SOURCE, SpanLinks, TARGET, word_spans};
use crate::wording::counted;
use crate::{Error, InputError, Result};

pub(super) const SIDES: [&str; 2] = [SOURCE, TARGET];

impl Dataset {
    /// Each example's links, if the file has a column of them: `i-j` over the tokens between
    /// whitespace, or Python's pairs of a word and a symbol.
    pub fn links(&self) -> Result<Option<Vec<SpanLinks>>> {
        let located = |(row, links): (usize, Result<SpanLinks, String>)| {
            links.map_err(|cause| InputError::at_line(self.name(), self.line(row), cause).into())
        };
        let all = self.links_or_faults()?;
        all.map(|all| all.into_iter().enumerate().map(located).collect()).transpose()
    }

    /// Leaves out the rows whose links cannot be read, if bad rows are to be skipped.
    pub(crate) fn skip_bad_links(&mut self) -> Result<()> {
        let Some(all) =
            self.options.skip_bad.then(|| self.links_or_faults()).transpose()?.flatten()
        else {
            return Ok(());
        };
        let faults = all.into_iter().enumerate().filter_map(|(row, links)| {
            Some((row, InputError::at_line(self.name(), self.line(row), links.err()?)))
        });
        self.reject_rows(faults.collect())
    }

    fn links_or_faults(&self) -> Result<Option<Vec<Result<SpanLinks, String>>>> {
        // A column that starts later is no column of links, and a file may have thousands like it.
        const SEARCHED_ROWS: usize = 10_000;
        let mut samples = vec![Vec::new(); self.examples.columns().len()];
        for row in self.examples.iter().take(SEARCHED_ROWS) {
            for (column, cell) in row.cells().filter(|(_, cell)| !cell.is_blank()) {
                let has_room = samples[column].len() < SAMPLE;
                samples[column].extend(has_room.then_some((row, cell.text)));
            }
        }
        let mut columns = self.examples.columns().iter().zip(&samples);
        let Some((column, style)) =
            columns.find_map(|(it, sample)| Some((it.number - 1, cells::style(&it.name, sample)?)))
        else {
            return Ok(None);
        };
        let read = |(texts, record)| {
            let cell = self.table.value(record, column);
            match style {
                Style::Pharaoh => pharaoh(&cell).and_then(|links| between_words(&links, texts)),
                Style::Lists if !cell.contains(char::is_alphabetic) => {
                    number_pairs(&cell).and_then(|links| between_words(&links, texts))
                }
                Style::Lists | Style::WordPairs => word_pairs::read(&cell, texts),
            }
        };
        Ok(Some(self.text_pairs()?.into_iter().zip(&self.table.grid.records).map(read).collect()))
    }

    /// Each example's source and target. Links need just those two texts.
    pub(crate) fn text_pairs(&self) -> Result<Vec<[&str; 2]>> {
        if self.columns.len() != 2 {
            let cause = format!(
                "links join a source and a target, but each example has {}",
                counted(self.columns.len(), "text")
            );
            let help =
                "--source and --target choose one column each; --targets names a parallel file";
            return Err(InputError::in_file(self.name(), cause).with_help(help.to_owned()).into());
        }
        Ok(self.examples().iter().map(|example| [example.text(0), example.text(1)]).collect())
    }
}

impl Examples {
    /// Each example's links between the tokens that whitespace parts, as links between bytes.
    pub fn span_links(&self, links: &[Links]) -> Result<Vec<SpanLinks>> {
        if self.fields().len() != 2 {
            return Err(Error::Usage("links need one source and one target".to_owned()));
        }
        if links.len() != self.len() {
            let (count, all) = (links.len(), self.len());
            return Err(Error::Usage(format!("there are links for {count} examples, of {all}")));
        }
        let spans = |(at, links)| {
            between_words(links, [0, 1].map(|side| self.at(at).text(side)))
                .map_err(|cause| Error::Usage(format!("example {at}: {cause}")))
        };
        links.iter().enumerate().map(spans).collect()
    }
}

/// Links with the tokens that they count.
pub(super) struct Tokenised<'a> {
    pub(super) tokens: [Vec<&'a str>; 2],
    pub(super) links: Links,
}

impl Tokenised<'_> {
    pub(super) fn reversed(self) -> Self {
        let [sources, targets] = self.tokens;
        Self {
            tokens: [targets, sources],
            links: self.links.iter().map(|&(i, j)| (j, i)).collect(),
        }
    }

    /// The bytes of the tokens in the texts, or what the text does instead of having them.
    pub(super) fn locate(&self, texts: [&str; 2]) -> Result<[Vec<Range<usize>>; 2], String> {
        let side = |side: usize| {
            locate::in_order(&self.tokens[side], texts[side], self.tokens[1 - side].len())
                .map_err(|cause| format!("its {} {cause}", SIDES[side]))
        };
        Ok([side(0)?, side(1)?])
    }
}

/// `0-0 2-1`. A possible link, `2?1` or `2p1`, counts as a link.
pub(super) fn pharaoh(text: &str) -> Result<Links, String> {
    let link = |(word, link): (&str, Option<cells::Link>)| {
        let start: String = word.chars().take(40).collect();
        link.map(|link| (link.source, link.target))
            .ok_or_else(|| format!("`{start}` is not a link such as `2-1`"))
    };
    text.split_whitespace().zip(cells::parse(text)).map(link).collect()
}

/// `(0, 0), (2, 1)` or `[[0, 0], [2, 1]]`.
fn number_pairs(text: &str) -> Result<Links, String> {
    let pairs = text
        .split(['(', ')', '[', ']', '"', '\''])
        .filter(|pair| pair.contains(|c: char| c != ',' && !c.is_whitespace()));
    let link = |pair: &str| {
        let (i, j) = pair.split_once([',', '-'])?;
        Some((i.trim().parse().ok()?, j.trim().parse().ok()?))
    };
    pairs
        .map(|pair| link(pair).ok_or_else(|| format!("`{pair}` is not a pair of positions")))
        .collect()
}

pub(super) fn between_words(links: &Links, texts: [&str; 2]) -> Result<SpanLinks, String> {
    between(links, &texts.map(word_spans))
}

pub(super) fn between(links: &Links, tokens: &[Vec<Range<usize>>; 2]) -> Result<SpanLinks, String> {
    let spans = |&(i, j): &(usize, usize)| {
        let span = |side: usize, at: usize| {
            tokens[side].get(at).cloned().ok_or_else(|| {
                let size = counted(tokens[side].len(), "token");
                format!(
                    "the link {i}-{j} is out of range: the {} has {size}, counted from 0",
                    SIDES[side]
                )
            })
        };
        Ok((span(0, i)?, span(1, j)?))
    };
    links.iter().map(spans).collect()
}
