//! A table of examples: the texts of each row, and the field of each text.

use std::sync::Arc;

use super::record::Cells;
use super::texts::Texts;
use super::tree::Syntax;
use super::{Columns, Split, fingerprint};
use crate::{Error, Result};

/// The field that holds an example's input, unless a lexicon names others.
pub(crate) const SOURCE: &str = "source";
/// The field that holds an example's output.
pub(crate) const TARGET: &str = "target";

/// Examples that each have the same number of texts.
///
/// Each text belongs to a *field*, such as `source` or `target`. Several texts may share a field:
/// a premise and a hypothesis are both sources. Examples that were read from a file also have its other
/// columns, which follow the texts when new examples are made. A clone shares the rows until either changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Examples {
    fields: Vec<String>,
    /// Row after row.
    texts: Arc<Texts>,
    pub(super) columns: Arc<Columns>,
    pub(super) cells: Arc<Cells>,
}

impl Examples {
    /// An empty table, given the field of each text.
    pub fn new(fields: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            fields: fields.into_iter().map(Into::into).collect(),
            texts: Arc::default(),
            columns: Arc::default(),
            cells: Arc::default(),
        }
    }

    /// An empty table with the same fields and columns.
    pub fn like(&self) -> Self {
        Self { columns: Arc::clone(&self.columns), ..Self::new(&self.fields) }
    }

    /// Empties the table, and makes room for `rows` examples with `cells` cells in all. From then on, a
    /// text or cell that is a slice of `file` is not copied.
    pub(super) fn share(&mut self, file: &Arc<String>, rows: usize, cells: usize) {
        self.texts = Arc::new(Texts::sharing(file, rows * self.fields.len()));
        self.cells = Arc::new(Cells::sharing(file, rows, cells));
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
        Arc::make_mut(&mut self.texts).push_with(write);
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
        Arc::make_mut(&mut self.texts).push(text);
    }

    /// Makes room for `rows` more examples that are about as long as those of `like`.
    pub(crate) fn reserve_like(&mut self, like: &Self, rows: usize) {
        Arc::make_mut(&mut self.texts).reserve_like(&like.texts, self.fields.len() * rows);
        if !like.columns().is_empty() {
            Arc::make_mut(&mut self.cells).reserve_like(&like.cells, rows);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.truncate(0);
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        Arc::make_mut(&mut self.texts).truncate(rows * self.fields.len());
        Arc::make_mut(&mut self.cells).truncate(rows);
    }

    /// The field of each text.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }

    /// The number of examples.
    pub fn len(&self) -> usize {
        self.texts.len().checked_div(self.fields.len()).unwrap_or(0)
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
        // The calls of a conversation are never terms, however deeply their arguments nest.
        let is_list = || self.iter().take(1).any(|row| row.text(position).starts_with('['));
        if self.fields[position] == TARGET && is_list() && self.conversation_column().is_some() {
            return Some(Syntax::Json);
        }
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

    /// At most this many examples, from all over the table. They come in runs, since similar rows are
    /// often neighbours.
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
        crate::interrupt::poll();
        Example { table: self, row: index }
    }
}

/// One row of [`Examples`].
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub(super) table: &'a Examples,
    pub(super) row: usize,
}

impl<'a> Example<'a> {
    /// The texts, in the order of [`Examples::fields`].
    pub fn texts(self) -> impl ExactSizeIterator<Item = &'a str> + DoubleEndedIterator + Clone {
        (0..self.fields().len()).map(move |position| self.text(position))
    }

    /// A hash of the texts, by which repeats are told. It ignores spacing, and how accents are encoded.
    /// Another release may give other numbers, so do not store them.
    pub fn fingerprint(self) -> u64 {
        fingerprint(self.texts())
    }

    /// Its place in its table, from 0.
    pub(crate) fn index(self) -> usize {
        self.row
    }

    pub(crate) fn fields(self) -> &'a [String] {
        &self.table.fields
    }

    #[inline]
    pub(crate) fn text(self, position: usize) -> &'a str {
        debug_assert!(position < self.fields().len());
        self.table.texts.at(self.row * self.fields().len() + position)
    }
}

impl std::fmt::Debug for Example<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.texts()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_is_not_changed_with_its_original() {
        let mut examples = Examples::from_pairs([("a", "A")]);
        let clone = examples.clone();
        examples.clear();
        examples.push(&["b", "B"]).unwrap();
        assert_eq!([clone.at(0).text(0), examples.at(0).text(0)], ["a", "b"]);
    }

    #[test]
    fn an_example_of_the_wrong_width_is_refused() {
        let mut examples = Examples::new([SOURCE, TARGET]);
        assert!(examples.push(&["alone"]).is_err());
        assert!(examples.is_empty());
    }
}
