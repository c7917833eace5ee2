//! The lines of a CoNLL file: which are comments, which are tokens, and where a sentence ends.

use std::ops::Range;

use super::super::lines::lines;
use super::super::table::SAMPLE;
use crate::data::kinds::is_chunk_tag;

/// What opens a document in the files of CoNLL-2003.
pub(super) const DOCUMENT_START: &str = "-DOCSTART-";

/// The lines of one sentence, each with its number.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub(super) comments: Vec<(usize, Range<usize>)>,
    pub(super) tokens: Vec<(usize, Range<usize>)>,
    /// The blank line after it.
    pub(super) end: Range<usize>,
}

/// How the lines of tokens are cut.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    pub(super) has_tabs: bool,
    pub(super) width: usize,
}

impl Shape {
    pub(super) fn of(text: &str) -> Self {
        let lines =
            || text.lines().filter(|it| !it.trim().is_empty() && !it.starts_with('#')).take(SAMPLE);
        let has_tabs =
            2 * lines().filter(|line| line.trim().contains('\t')).count() > lines().count();
        let widths = lines().map(|line| Self { has_tabs, width: 0 }.cells(line).len());
        Self { has_tabs, width: super::super::header::usual_width(widths) }
    }

    pub(super) fn cells(self, line: &str) -> Vec<&str> {
        match self.has_tabs {
            true => line
                .trim_end_matches(['\t', ' '])
                .split('\t')
                .map(|it| it.trim_matches(' '))
                .collect(),
            false => line.split_ascii_whitespace().collect(),
        }
    }

    /// A hashtag is a token.
    fn is_comment(self, line: &str) -> bool {
        let cells = self.cells(line);
        let is_token = cells.len() == self.width
            && !cells[0].contains(' ')
            && (self.has_tabs || cells[1..].iter().any(|it| is_chunk_tag(it)));
        line.starts_with('#') && !is_token
    }

    /// The sentences, and the first line that opens a document.
    pub(super) fn blocks(self, text: &str) -> (Vec<Block>, Option<Range<usize>>) {
        let (mut blocks, mut block, mut start) = (Vec::new(), Block::default(), None);
        for (number, bytes) in lines(text).chain([(0, text.len()..text.len())]) {
            let line = &text[bytes.clone()];
            if line.trim().is_empty() || line.starts_with(DOCUMENT_START) {
                block.end = if line.trim().is_empty() { bytes.clone() } else { 0..0 };
                start = start.or(line.starts_with(DOCUMENT_START).then_some(bytes));
                // Comments that stand alone are about the file.
                blocks.extend(Some(std::mem::take(&mut block)).filter(|it| !it.tokens.is_empty()));
            } else if block.tokens.is_empty() && self.is_comment(line) {
                block.comments.push((number, bytes));
            } else {
                block.tokens.push((number, bytes));
            }
        }
        (blocks, start)
    }
}

/// Whether the text has a token on each line, and blank lines between sentences. Unless its name says so
/// too, one column must hold chunk tags.
pub(in crate::data::files) fn is_conll(text: &str, is_named: bool) -> bool {
    const START: usize = 1 << 16;
    let start = &text
        [..text.match_indices('\n').map(|it| it.0).find(|&at| at >= START).unwrap_or(text.len())];
    let shape = Shape::of(start);
    let (blocks, _) = shape.blocks(start);
    let rows = Vec::from_iter(
        blocks.iter().flat_map(|it| &it.tokens).map(|it| shape.cells(&start[it.1.clone()])),
    );
    let mostly = |test: &dyn Fn(&[&str]) -> bool| {
        4 * rows.iter().filter(|cells| test(cells)).count() > 3 * rows.len()
    };
    let has_tags = |at: usize| {
        mostly(&|cells| cells.get(at).is_some_and(|it| is_chunk_tag(it)))
            && rows.iter().any(|cells| cells.get(at).is_some_and(|it| it.len() > 1))
    };
    // Tags with no prefixes are known by the one for no chunk.
    let has_background = |at: usize| {
        2 * rows.iter().filter(|cells| cells.get(at) == Some(&"O")).count() > rows.len()
    };
    let has_sentences = blocks.len() > 1 && rows.len() >= 2 * blocks.len();
    shape.width > 1
        && mostly(&|cells| cells.len() == shape.width && !cells[0].contains(' '))
        && (is_named
            || has_sentences && (1..shape.width).any(|at| has_tags(at) || has_background(at)))
}

/// The delimiter of a table that has a token and a chunk tag in each row, as a spreadsheet saves one.
pub(in crate::data::files) fn other_delimiter(text: &str) -> Option<char> {
    [',', ';'].into_iter().find(|&delimiter| {
        let lines =
            text.lines().take(SAMPLE).filter(|it| !it.trim_matches([delimiter, ' ']).is_empty());
        let tags = Vec::from_iter(lines.map(|line| {
            let (rest, tag) = line.trim_end().rsplit_once(delimiter)?;
            (is_chunk_tag(tag) && !rest.contains([' ', '\t'])).then_some(tag)
        }));
        4 * tags.iter().flatten().count() > 3 * tags.len()
            && tags.contains(&Some("O"))
            && tags.iter().flatten().any(|tag| tag.starts_with("B-"))
    })
}
