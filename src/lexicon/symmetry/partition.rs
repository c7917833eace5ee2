//! An ordered partition of the vertices into cells, whose splits can be undone.
//!
//! Cells are numbered in an order that depends only on the splits, so two states that an
//! isomorphism relates have the same numbers.

use std::ops::Range;

use crate::lexicon::Symbol;

pub(super) type Cell = u32;

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

struct Split {
    cell: Cell,
    was: Span,
    first_new: usize,
}

pub(super) struct Partition {
    /// The vertices, cell by cell.
    order: Vec<Symbol>,
    place: Vec<u32>,
    cell_of: Vec<Cell>,
    cells: Vec<Span>,
    trail: Vec<Split>,
}

impl Partition {
    pub(super) fn by_colour(colours: &[u32]) -> Self {
        let mut sorted: Vec<(u32, Symbol)> =
            colours.iter().copied().zip((0..).map(Symbol)).collect();
        sorted.sort_unstable();
        let (mut place, mut cell_of, mut cells) =
            (vec![0; sorted.len()], vec![0; sorted.len()], Vec::new());
        let mut start = 0;
        for alike in sorted.chunk_by(|a, b| a.0 == b.0) {
            for (at, &(_, vertex)) in (start..).zip(alike) {
                (place[vertex.index()], cell_of[vertex.index()]) = (at, cells.len() as Cell);
            }
            cells.push(Span { start, len: alike.len() as u32 });
            start += alike.len() as u32;
        }
        Self {
            order: sorted.into_iter().map(|(_, vertex)| vertex).collect(),
            place,
            cell_of,
            cells,
            trail: Vec::new(),
        }
    }

    pub(super) fn cell_of(&self, vertex: Symbol) -> Cell {
        self.cell_of[vertex.index()]
    }

    pub(super) fn size(&self, cell: Cell) -> usize {
        self.cells[cell as usize].len as usize
    }

    pub(super) fn members(&self, cell: Cell) -> &[Symbol] {
        &self.order[self.cells[cell as usize].range()]
    }

    pub(super) fn is_fixed(&self, vertex: Symbol) -> bool {
        self.size(self.cell_of(vertex)) == 1
    }

    /// A state for [`Self::undo`] to return to.
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        for Split { cell, was, first_new } in self.trail.drain(mark..).rev() {
            for span in self.cells.drain(first_new..) {
                self.order[span.range()]
                    .iter()
                    .for_each(|vertex| self.cell_of[vertex.index()] = cell);
            }
            self.cells[cell as usize] = was;
        }
    }

    /// Gives some of a cell's vertices a new cell, unless they are all of it.
    pub(super) fn detach(&mut self, cell: Cell, vertices: impl ExactSizeIterator<Item = Symbol>) {
        let (all, count) = (self.size(cell), vertices.len());
        if count < all {
            self.move_to_end(cell, vertices);
            self.cut(cell, &[(all - count) as u32, count as u32], 0);
        }
    }

    /// Splits a cell into pieces of these sizes, of which `last` are the last vertices, in order.
    /// The largest piece keeps the cell's number, so that a vertex is seldom renumbered. Gives the new cells.
    pub(super) fn split(
        &mut self,
        cell: Cell,
        last: impl ExactSizeIterator<Item = Symbol>,
        sizes: &[u32],
    ) -> Range<Cell> {
        self.move_to_end(cell, last);
        let largest = (0..sizes.len()).rev().max_by_key(|&piece| sizes[piece]).unwrap_or(0);
        let first_new = self.cells.len() as Cell;
        self.cut(cell, sizes, largest);
        first_new..self.cells.len() as Cell
    }

    fn move_to_end(&mut self, cell: Cell, vertices: impl ExactSizeIterator<Item = Symbol>) {
        let first = self.cells[cell as usize].range().end - vertices.len();
        for (to, vertex) in (first..).zip(vertices) {
            let (from, displaced) = (self.place[vertex.index()], self.order[to]);
            self.order.swap(from as usize, to);
            self.place[displaced.index()] = from;
            self.place[vertex.index()] = to as u32;
        }
    }

    fn cut(&mut self, cell: Cell, sizes: &[u32], kept: usize) {
        let was = self.cells[cell as usize];
        self.trail.push(Split { cell, was, first_new: self.cells.len() });
        let mut start = was.start;
        for (piece, &len) in sizes.iter().enumerate() {
            let span = Span { start, len };
            start += len;
            if piece == kept {
                self.cells[cell as usize] = span;
            } else {
                let new = self.cells.len() as Cell;
                self.order[span.range()]
                    .iter()
                    .for_each(|vertex| self.cell_of[vertex.index()] = new);
                self.cells.push(span);
            }
        }
    }
}
