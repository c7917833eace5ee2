//! CoNLL: a token on each line with its tags, and comments above each sentence.
//!
//! `blocks` cuts the text into sentences. [`Conll::read`] then makes a record of each, in which a
//! comment is a key and a column is a list. A new sentence is written in the layout of its parent, and
//! a token's line keeps its bytes unless one of its cells changes.

mod blocks;

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::document::{Members, Sentences, TEXT, text_of};
use super::log::Log;
use super::names::{folded, is_among, is_id, is_name_like};
use crate::Result;
use crate::data::kinds::is_chunk_tag;
use crate::wording::counted;
use blocks::{Block, Shape};
pub(super) use blocks::{is_conll, other_delimiter};

/// What stands for a value that is not known.
const UNKNOWN: &str = "_";
/// The columns of Universal Dependencies.
const CONLLU: [&str; 10] =
    ["number", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"];
const UPOS: usize = 3;

#[derive(Debug)]
pub(super) struct Conll {
    text: String,
    shape: Shape,
    blocks: Vec<Block>,
    /// The lines that name the columns, and that open a document.
    preamble: Vec<Range<usize>>,
    /// The key of each column.
    keys: Vec<String>,
}

impl Conll {
    pub(super) fn read(
        text: &str,
        log: &mut Log,
        add: &mut dyn FnMut(usize, Members),
    ) -> Result<Self> {
        let shape = Shape::of(text);
        let (mut found, start) = shape.blocks(text);
        let is_header = |(_, bytes): &(usize, Range<usize>)| {
            let cells = shape.cells(&text[bytes.clone()]);
            cells.iter().any(|it| is_among("token tokens word words form", it))
                && cells.iter().any(|it| {
                    is_among("tag tags label labels ner nertag nertags slot slots pos", it)
                })
        };
        let first = found.first_mut().filter(|it| is_header(&it.tokens[0]));
        let header = first.map(|block| block.tokens.remove(0).1);
        let mut blocks = Vec::new();
        for block in found.into_iter().filter(|it| !it.tokens.is_empty()) {
            let widths = block
                .tokens
                .iter()
                .map(|(line, bytes)| (*line, shape.cells(&text[bytes.clone()]).len()));
            match { widths }.find(|it| it.1 != shape.width) {
                Some((line, width)) => log.bad_row(
                    line,
                    format!(
                        "the line has {}, but most have {}",
                        counted(width, "column"),
                        shape.width
                    ),
                )?,
                None => blocks.push(block),
            }
        }
        let preamble = header.into_iter().chain(start).collect();
        let mut conll = Self { text: text.to_owned(), shape, blocks, preamble, keys: Vec::new() };
        let are_of_sentences = conll.name_columns();
        for block in &conll.blocks {
            add(
                block.comments.first().unwrap_or(&block.tokens[0]).0,
                conll.record(block, &are_of_sentences),
            );
        }
        Ok(conll)
    }

    fn rows(&self, block: &Block) -> impl Iterator<Item = Vec<&str>> {
        block.tokens.iter().map(|(_, bytes)| self.shape.cells(&self.text[bytes.clone()]))
    }

    /// Gives for each column whether it says one thing of the whole sentence, such as its intent.
    fn name_columns(&mut self) -> Vec<bool> {
        let width = self.shape.width;
        let (mut is_even, mut tags, mut numbers) =
            (vec![true; width], vec![0; width], vec![0; width]);
        let mut all = 0;
        for block in &self.blocks {
            let first = self.rows(block).next().unwrap_or_default();
            for cells in self.rows(block) {
                all += 1;
                for (at, cell) in cells.iter().enumerate() {
                    is_even[at] &= *cell == first[at];
                    tags[at] += usize::from(is_chunk_tag(cell));
                    numbers[at] += usize::from(cell.starts_with(|c: char| c.is_ascii_digit()));
                }
            }
        }
        let has_tags = |at: usize| 2 * tags[at] > all;
        let is_plain = |&at: &usize| 10 * numbers[at] < 9 * all && !has_tags(at);
        let tokens = (0..width).filter(is_plain).find(|&at| !is_even[at]).unwrap_or(0);
        let is_conllu = width == CONLLU.len() && tokens == 1 && 2 * numbers[6] > all;
        let last_tags = (0..width).rfind(|&at| has_tags(at)).unwrap_or(if is_conllu {
            UPOS
        } else {
            width - 1
        });
        let is_even =
            Vec::from_iter((0..width).map(|at| is_even[at] && at != tokens && at != last_tags));
        let key = |at: usize| match at {
            _ if at == tokens => "tokens".to_owned(),
            _ if at == last_tags => "tags".to_owned(),
            _ if is_conllu => CONLLU[at].to_owned(),
            _ if is_even[at] => format!("label_{}", at + 1),
            _ => format!("column_{}", at + 1),
        };
        self.keys = (0..width).map(key).collect();
        is_even
    }

    /// The key of each comment, and the bytes of its value.
    fn comments(&self, block: &Block) -> Vec<(String, Range<usize>)> {
        let mut comments = Vec::<(String, Range<usize>)>::new();
        for (nth, (_, bytes)) in block.comments.iter().enumerate() {
            let line = self.text[bytes.clone()].trim_end();
            let body = line.trim_start_matches('#').trim_start();
            let is_key = |key: &str| {
                let key = key.trim();
                is_name_like(key)
                    && key.split_whitespace().all(|word| word.starts_with(char::is_alphabetic))
            };
            let numbered = body
                .split_once(' ')
                .filter(|it| is_id(it.0) && !it.1.trim_start().starts_with(['=', ':']));
            let pair = numbered.or(body.split_once(['=', ':', '\t']).filter(|it| is_key(it.0)));
            let (key, rest) =
                pair.map_or(("comment", body), |(key, rest)| (key.trim(), rest.trim_start()));
            // More may follow an id on its line.
            let value = if numbered.is_some() {
                rest.split_whitespace().next().unwrap_or_default()
            } else {
                rest
            };
            let key = if folded(key) == TEXT { TEXT } else { key };
            let is_taken =
                self.keys.iter().chain(comments.iter().map(|it| &it.0)).any(|it| it == key);
            let key = if is_taken { format!("{key}_{}", nth + 1) } else { key.to_owned() };
            let start = bytes.start + line.len() - rest.len();
            comments.push((key, start..start + value.len()));
        }
        comments
    }

    fn record(&self, block: &Block, are_of_sentences: &[bool]) -> Members {
        let rows = Vec::from_iter(self.rows(block));
        let mut record = Members::new();
        for (key, bytes) in self.comments(block) {
            let value = &self.text[bytes];
            let number =
                value.parse::<u64>().ok().filter(|it| key != TEXT && it.to_string() == value);
            record.insert(key, number.map_or_else(|| value.into(), Value::from));
        }
        for (at, key) in self.keys.iter().enumerate() {
            let column = Vec::from_iter(rows.iter().map(|cells| cells[at]));
            if key == "tokens" && record.get(TEXT).is_none_or(|text| text == "") {
                record.insert(TEXT.to_owned(), column.join(" ").into());
            }
            record.insert(
                key.clone(),
                if are_of_sentences[at] { column[0].into() } else { column.into() },
            );
        }
        record
    }
}

impl Sentences for Conll {
    fn target(&self) -> Option<&'static str> {
        None
    }

    fn preamble(&self) -> String {
        let line = |bytes: &Range<usize>| &self.text[bytes.clone()];
        let gap = |line: &str| if line.starts_with(blocks::DOCUMENT_START) { "\n\n" } else { "\n" };
        self.preamble.iter().map(line).flat_map(|line| [line, gap(line)]).collect()
    }

    fn write(
        &self,
        nth: usize,
        record: &Members,
        _: &mut String,
        out: &mut String,
    ) -> Result<(), &'static str> {
        let block = &self.blocks[nth];
        for ((_, line), (key, old)) in block.comments.iter().zip(self.comments(block)) {
            let new = record.get(&key).map(text_of).unwrap_or_default();
            if new.contains('\n') {
                return Err("a line break");
            }
            out.extend([
                &self.text[line.start..old.start],
                &new,
                &self.text[old.end..line.end],
                "\n",
            ]);
        }
        let list = |key: &str| record.get(key).and_then(Value::as_array);
        let count =
            list("tokens").filter(|_| list("tags").is_some()).ok_or("no tokens or no tags")?.len();
        let line = |(_, bytes): &(usize, Range<usize>)| &self.text[bytes.clone()];
        let old = FxHashMap::from_iter(
            block.tokens.iter().map(line).map(|it| (self.shape.cells(it), it)),
        );
        for at in 0..count {
            let cell = |key: &String| match record.get(key) {
                Some(Value::Array(items)) => items.get(at).map(text_of),
                other => other.map(text_of).filter(|it| !it.is_empty()),
            };
            let cells =
                Vec::from_iter(self.keys.iter().map(|key| cell(key).unwrap_or(UNKNOWN.to_owned())));
            let new = cells.join(if self.shape.has_tabs { "\t" } else { " " });
            let read = self.shape.cells(&new);
            if read != cells || new.contains('\n') || new.starts_with(blocks::DOCUMENT_START) {
                return Err("a token with a gap in it");
            }
            out.extend([old.get(&read).copied().unwrap_or(&new), "\n"]);
        }
        out.extend([&self.text[block.end.clone()], "\n"]);
        Ok(())
    }
}
