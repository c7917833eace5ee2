//! Links that came with the data: in one of its columns, or as lists in memory.

use super::super::table::SAMPLE;
use super::positions::{between_words, number_pairs, pharaoh};
use super::word_pairs;
use crate::data::kinds::links::{self as cells, Style};
use crate::data::{Dataset, Examples, Links, SpanLinks};
use crate::wording::counted;
use crate::{Error, InputError, Result};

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
