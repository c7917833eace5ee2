//! A new row, while its columns follow the edits to its texts.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::list::List;
use super::token_objects::Objects;
use crate::data::{Cell, Edit, Example, Replacement, edited, edits_in};

/// A text that a column is derived from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Anchor {
    /// One of the example's own, by position.
    Text(usize),
    /// Another column, such as a passage.
    Cell(usize),
}

impl Anchor {
    pub(crate) fn text(self, row: Example<'_>) -> &str {
        match self {
            Self::Text(position) => row.text(position),
            Self::Cell(column) => row.cell(column).map_or("", |cell| cell.text),
        }
    }

    /// What is there, unless nothing is.
    pub(crate) fn cell(self, row: Example<'_>) -> Option<Cell<'_>> {
        match self {
            Self::Text(position) => Some(Cell { text: row.text(position), is_json: false }),
            Self::Cell(column) => row.cell(column).filter(|cell| !cell.is_blank()),
        }
    }

    /// The items of the list that is there, or with a key, what its objects have under that.
    pub(crate) fn items<'a>(
        self,
        key: Option<&str>,
        row: Example<'a>,
    ) -> Option<Vec<Cow<'a, str>>> {
        match key {
            Some(key) => Some(Objects::read(self.cell(row)?)?.values(key)),
            None => Some(List::read(self.cell(row)?)?.items),
        }
    }

    /// Where one of those is written.
    pub(crate) fn locate(
        self,
        key: Option<&str>,
        row: Example<'_>,
        nth: usize,
    ) -> Option<Range<usize>> {
        match key {
            Some(key) => Objects::read(self.cell(row)?)?.bytes_of(key, nth),
            None => {
                let list = List::read(self.cell(row)?).filter(|it| nth < it.items.len())?;
                Some(list.bytes_of(&(nth..nth + 1)))
            }
        }
    }
}

pub(super) enum Change {
    Edited(Vec<Edit<'static>>),
    Emptied,
}

pub(super) struct Draft<'a> {
    pub(super) parent: Example<'a>,
    pub(super) edits: &'a [Edit<'a>],
    /// The texts of the new row, if a column cuts them short.
    pub(super) texts: Vec<String>,
    /// Whether a column is emptied whatever it holds.
    is_emptied: &'a dyn Fn(usize) -> bool,
    /// In the order of the columns.
    changes: SmallVec<[(usize, Change); 4]>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        parent: Example<'a>,
        edits: &'a [Edit<'a>],
        is_emptied: &'a dyn Fn(usize) -> bool,
    ) -> Self {
        Self { parent, edits, texts: Vec::new(), is_emptied, changes: SmallVec::new() }
    }

    /// The parent's cell, if there is anything in it.
    pub(super) fn cell(&self, column: usize) -> Option<Cell<'a>> {
        self.parent.cell(column).filter(|cell| !cell.is_blank())
    }

    pub(super) fn replacements(&self) -> impl Iterator<Item = Replacement<'a>> + use<'a> {
        self.edits.iter().filter_map(|edit| edit.word)
    }

    /// `None` if the anchor was emptied.
    pub(super) fn edits_of(&self, anchor: Anchor) -> Option<&[Edit<'a>]> {
        match anchor {
            Anchor::Text(position) => Some(edits_in(self.edits, position)),
            Anchor::Cell(column) => match self.change(column) {
                Some(Change::Edited(edits)) => Some(edits),
                Some(Change::Emptied) => None,
                None => Some(&[]),
            },
        }
    }

    pub(super) fn new_text(&self, anchor: Anchor) -> Option<String> {
        Some(edited(anchor.text(self.parent), self.edits_of(anchor)?))
    }

    /// `None` empties the cell.
    pub(super) fn set(&mut self, column: usize, edits: Option<Vec<Edit<'static>>>) {
        let at = self.changes.partition_point(|it| it.0 < column);
        self.changes.insert(at, (column, edits.map_or(Change::Emptied, Change::Edited)));
    }

    pub(super) fn replace(&mut self, column: usize, new: String) {
        let old = self.cell(column).map_or(0, |cell| cell.text.len());
        self.set(column, Some(vec![Edit::new(0..old, new)]));
    }

    pub(super) fn change(&self, column: usize) -> Option<&Change> {
        let found = self.changes.binary_search_by_key(&column, |it| it.0).ok();
        found
            .map(|at| &self.changes[at].1)
            .or((self.is_emptied)(column).then_some(&Change::Emptied))
    }
}
