//! A table of examples, with no memory of the file that it came from.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::record::Cells;
use super::tree::Syntax;
use super::{Columns, Split};
use crate::{Error, Result};

/// The field that holds an example's input, unless a lexicon names others.
pub(crate) const SOURCE: &str = "source";
/// The field that holds an example's output.
pub(crate) const TARGET: &str = "target";

/// Examples that each have the same number of texts.
///
/// Each text belongs to a *field*, such as `source` or `target`. Several texts may share a field:
/// a premise and a hypothesis are both sources. Examples that were read from a file also have its other
/// columns, which follow the texts when new examples are made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Examples {
    fields: Vec<String>,
    text: String,
    /// Where each text starts, and where the last one ends.
    bounds: Vec<usize>,
    pub(super) columns: Arc<Columns>,
    pub(super) cells: Cells,
}

impl Examples {
    /// An empty table, given the field of each text.
    pub fn new(fields: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            fields: fields.into_iter().map(Into::into).collect(),
            text: String::new(),
            bounds: vec![0],
            columns: Arc::default(),
            cells: Cells::default(),
        }
    }

    /// An empty table with the same fields and columns.
    pub fn like(&self) -> Self {
        Self { columns: Arc::clone(&self.columns), ..Self::new(&self.fields) }
    }

    /// Examples with a `source` and a `target`.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let mut examples = Self::new([SOURCE, TARGET]);
        for (source, target) in pairs {
            examples.push_text(source.as_ref());
            examples.push_text(target.as_ref());
        }
        examples
    }

    /// Adds an example. It fails unless there is one text for each of [`Self::fields`].
    pub fn push(&mut self, texts: &[impl AsRef<str>]) -> Result<()> {
        if texts.len() != self.fields.len() {
            return Err(Error::Usage(format!(
                "the example has {} texts, but the fields are: {}",
                texts.len(),
                self.fields.join(", ")
            )));
        }
        texts.iter().for_each(|text| self.push_text(text.as_ref()));
        Ok(())
    }

    /// Adds the next text of the example under construction, which `write` appends to a buffer.
    pub(crate) fn push_with(&mut self, write: impl FnOnce(&mut String)) {
        write(&mut self.text);
        self.bounds.push(self.text.len());
    }

    /// Adds an example of a table with the same fields, and its cells if the columns are the same too.
    pub(crate) fn push_example(&mut self, example: Example<'_>) {
        example.texts().for_each(|text| self.push_text(text));
        if self.has_columns_of(example) {
            example.cells().for_each(|(column, cell)| self.push_cell(column, cell));
        }
    }

    /// Adds a row of another table, with its other columns if this table is [`Self::like`] that one.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if that table has other fields.
    pub fn push_row(&mut self, example: Example<'_>) -> Result<()> {
        example.table.check_fields(&self.fields).map(|()| self.push_example(example))
    }

    pub(crate) fn check_fields(&self, expected: &[String]) -> Result<()> {
        if self.fields == expected {
            return Ok(());
        }
        let (given, expected) = (self.fields.join(", "), expected.join(", "));
        Err(Error::Usage(format!(
            "these examples have the fields {given}, but the training examples have {expected}"
        )))
    }

    pub(crate) fn push_text(&mut self, text: &str) {
        self.push_with(|buffer| buffer.push_str(text));
    }

    /// Makes room for `rows` more examples that are about as long as those of `like`.
    pub(crate) fn reserve_like(&mut self, like: &Self, rows: usize) {
        self.text.reserve(like.text.len() / like.len().max(1) * (rows + rows / 4));
        self.bounds.reserve(self.fields.len() * rows);
    }

    pub(crate) fn clear(&mut self) {
        self.truncate(0);
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.bounds.truncate(rows * self.fields.len() + 1);
        self.text.truncate(self.bounds.last().copied().unwrap_or(0));
        self.cells.truncate(rows);
    }

    /// The field of each text.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }

    /// The number of examples.
    pub fn len(&self) -> usize {
        (self.bounds.len() - 1).checked_div(self.fields.len()).unwrap_or(0)
    }

    /// Whether there are no examples.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The example at `index`, from 0.
    pub fn get(&self, index: usize) -> Option<Example<'_>> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The examples in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Example<'_>> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// How a field is cut when no lexicon says. Where the sentences can tell, they decide for all
    /// fields: a name that is copied must be cut alike on both sides.
    pub(crate) fn split_of(&self, field: &str) -> Split {
        let mut fields = self.fields.iter().map(String::as_str).take(1).chain([field]);
        fields.find_map(|field| Split::detect(self.texts_in(field))).unwrap_or_default()
    }

    /// How the trees at this position are written, if its texts are trees.
    pub(crate) fn syntax_of(&self, position: usize) -> Option<Syntax> {
        const SAMPLE: usize = 300;
        let pairs =
            Vec::from_iter(self.sample(SAMPLE).map(|row| [row.text(0), row.text(position)]));
        (self.fields[position] != self.fields[0]).then(|| Syntax::detect(&pairs))?
    }

    /// Whether the texts at this position are formulas, and no sentences or labels.
    pub(crate) fn has_formulas(&self, position: usize) -> bool {
        const SAMPLE: usize = 100;
        let is_formula =
            |row: &Example<'_>| row.text(position).contains(['_', '(', '[', '{', '=', '<']);
        self.fields[position] != self.fields[0]
            && 2 * self.sample(SAMPLE).filter(is_formula).count() > self.sample(SAMPLE).count()
    }

    /// At most this many examples, from all over the table. They come in runs, since like rows do.
    pub(crate) fn sample(&self, most: usize) -> impl Iterator<Item = Example<'_>> {
        const RUN: usize = 10;
        let step = RUN * self.len().div_ceil(most.max(1)).max(1);
        let rows =
            (0..self.len()).step_by(step).flat_map(|first| first..self.len().min(first + RUN));
        rows.take(most).map(|row| self.at(row))
    }

    fn texts_in<'a>(&'a self, field: &'a str) -> impl Iterator<Item = &'a str> {
        let texts = self.iter().flat_map(|example| example.texts().zip(&self.fields));
        texts.filter(move |(_, name)| *name == field).map(|(text, _)| text)
    }

    pub(crate) fn at(&self, index: usize) -> Example<'_> {
        let width = self.fields.len();
        Example {
            table: self,
            row: index,
            bounds: &self.bounds[index * width..=(index + 1) * width],
        }
    }
}

/// One row of [`Examples`].
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub(super) table: &'a Examples,
    pub(super) row: usize,
    bounds: &'a [usize],
}

impl<'a> Example<'a> {
    /// The texts, in the order of [`Examples::fields`].
    pub fn texts(self) -> impl ExactSizeIterator<Item = &'a str> + DoubleEndedIterator {
        self.bounds.windows(2).map(move |at| &self.table.text[at[0]..at[1]])
    }

    /// A hash of the texts, by which repeats are told. It ignores spacing, and how accents are encoded.
    /// Another release may give other numbers, so do not store them.
    pub fn fingerprint(self) -> u64 {
        fingerprint(self.texts())
    }

    pub(crate) fn fields(self) -> &'a [String] {
        &self.table.fields
    }

    pub(crate) fn text(self, position: usize) -> &'a str {
        &self.table.text[self.bounds[position]..self.bounds[position + 1]]
    }
}

impl std::fmt::Debug for Example<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.texts()).finish()
    }
}

/// A hash that is equal for examples that differ only in spacing or in how accents are encoded.
pub(crate) fn fingerprint<'a>(texts: impl Iterator<Item = &'a str>) -> u64 {
    texts.fold(0, |seed, text| {
        let text = text.trim();
        if is_plain(text.as_bytes()) {
            return xxh3_64_with_seed(text.as_bytes(), seed);
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        xxh3_64_with_seed(super::composed(&words.join(" ")).as_bytes(), seed)
    })
}

/// Whether the text is printable ASCII with single spaces. Blocks of one size and no branches let
/// it vectorise, and the last block overlaps the one before.
fn is_plain(text: &[u8]) -> bool {
    const BLOCK: usize = 16;
    let is_printable = |byte: &u8| (b' '..=b'~').contains(byte);
    let has_fault = |bytes: &[u8], next: &[u8]| {
        let is_fault = |(a, b): (&u8, &u8)| !is_printable(b) | ((*a == b' ') & (*b == b' '));
        bytes.iter().zip(next).fold(false, |any, pair| any | is_fault(pair))
    };
    let block = |at: usize| has_fault(&text[at..at + BLOCK], &text[at + 1..at + 1 + BLOCK]);
    text.first().is_none_or(is_printable)
        && !match text.len().checked_sub(BLOCK + 1) {
            Some(last) => (0..last).step_by(BLOCK).any(block) || block(last),
            None => has_fault(text, text.get(1..).unwrap_or_default()),
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fingerprints_ignore_spacing_but_not_field_boundaries() {
        let examples = Examples::from_pairs([
            ("caf\u{e9} noir", "x"),
            (" cafe\u{301}  noir", "x "),
            ("caf\u{e9}", "noir x"),
        ]);
        let prints: Vec<u64> =
            examples.iter().map(|example| fingerprint(example.texts())).collect();
        assert_eq!(prints[0], prints[1]);
        assert_ne!(prints[0], prints[2]);
    }

    #[test]
    fn an_odd_byte_or_a_double_space_is_found_anywhere() {
        for length in 0..70 {
            let text = "x".repeat(length);
            assert!(is_plain(text.as_bytes()));
            for (at, odd) in (0..=length).flat_map(|at| [(at, "\t"), (at, "  ")]) {
                assert!(!is_plain([&text[..at], odd, &text[at..]].concat().as_bytes()));
            }
        }
    }

    #[test]
    fn an_example_of_the_wrong_width_is_refused() {
        let mut examples = Examples::new([SOURCE, TARGET]);
        assert!(examples.push(&["alone"]).is_err());
        assert!(examples.is_empty());
    }
}
